"""Turns advice into one member's page of picks."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from engine.arrays import Floats, Ints, Mask, best
from engine.blend.advice import CANDIDATES, Advice, Appraisal
from engine.catalogue import Member
from engine.picks import Depth, Pick

_CANDIDATES_PER_PICK = 4
_TELLING_LIFT = 1.15
_WIDENING = 5
_MOST_CANDIDATES = 2000


def personal_picks(advice: Advice, allowed: Mask, n: int, depth: Depth, beside: Iterable[int]) -> list[Pick]:
    """The best `n` of the allowed films. Candidates are widened until the page is full or none are left."""
    series, beside = advice.library.series, list(beside)
    allowed = allowed & ~series.entries_of(advice.member.positions)
    count = max(CANDIDATES, _CANDIDATES_PER_PICK * n)
    while True:
        positions = advice.candidates(allowed, count, depth)
        appraisal = advice.appraise(positions)
        scores = scores_at(depth, advice, positions, appraisal)
        ranked = best(scores, appraisal.acceptable, len(positions))
        page = series.page(positions[ranked], n, beside)
        if len(page) >= n or len(positions) < count or count >= _MOST_CANDIDATES:
            break
        count *= _WIDENING
    places = dict(zip(positions.tolist(), range(len(positions)), strict=True))
    rows = [places[position] for position in page.tolist()]
    return _picks(advice, page, scores[rows], appraisal.stars[rows])


def explained(advice: Advice, position: int) -> Pick:
    """Any one film. It has reasons only if it would score clearly lower had the member not rated them."""
    positions = np.array([position])
    appraisal = advice.appraise(positions)
    (pick,) = _picks(advice, positions, appraisal.score, appraisal.stars)
    member, reasons = advice.member, advice.library.catalogue.known(pick.because)
    others = ~np.isin(member.positions, reasons)
    without = Advice(advice.blend, advice.library, Member(member.positions[others], member.stars[others]))
    if not appraisal.acceptable[0] or appraisal.score[0] < _TELLING_LIFT * without.appraise(positions).score[0]:
        return replace(pick, because=())
    return replace(pick, shares=advice.library.shared(position, reasons))


def scores_at(depth: Depth, advice: Advice, positions: Ints, appraisal: Appraisal) -> Floats:
    """Crowd-pleasers lean towards films that are famous and well rated by all."""
    if depth != "crowd-pleasers":
        return appraisal.score
    signals = advice.blend.signals
    appeal = signals.traits.fame[positions] + signals.factors.films[positions, 0]
    scores: Floats = appraisal.score * np.exp(appeal - appeal.max(initial=0))
    return scores


def _picks(advice: Advice, positions: Ints, scores: Floats, stars: Floats) -> list[Pick]:
    ids = advice.library.catalogue.movie_ids
    columns = (ids[positions].tolist(), scores.tolist(), stars.tolist(), advice.reasons(positions))
    return [
        Pick(movie_id, score, predicted, tuple(ids[because].tolist()))
        for movie_id, score, predicted, because in zip(*columns, strict=True)
    ]
