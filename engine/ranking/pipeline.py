"""One member's page of picks, whatever the scorer: filter, candidates, score, adjust, page, reasons."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from engine.arrays import Floats, Ints, Mask, best
from engine.catalogue.films import Member
from engine.content.series import MOST_OF_A_SERIES
from engine.index import FilmIndex
from engine.picks import LIKED_STARS, Depth, Pick
from engine.scorers.base import MemberScorer, Scores
from engine.search.relevance import Relevance

_CANDIDATES = 120
_CANDIDATES_PER_PICK = 4
_CANDIDATES_IF_WEIGHTED = 600
_WIDENING = 5
_MOST_CANDIDATES = 2000

_MOST_KEPT_FOR_NEW = 0.5
_ALWAYS_OPEN_TO_NEW = 0.2

_MOST_REASONS = 2
_WEAKEST_REASON = 0.3
"""Of the strongest."""
_MOST_FILMS_COMPARED = 300
_LEAST_LIFT = 1.15
_MOST_THEMES = 3


@dataclass(frozen=True, eq=False)
class Wanted:
    """How a list is to be made."""

    n: int
    depth: Depth
    beside: Ints
    """The films that are on the page already."""
    weights: Floats | None = None
    """What each film's score is multiplied by."""
    relevance: Relevance | None = None
    """With it, the member said what they want, so no film that fits is held back for being unlike their taste."""


def recommend(scorer: MemberScorer, allowed: Mask, wanted: Wanted) -> list[Pick]:
    """The best of the allowed films."""
    allowed = scorer.at_depth(wanted.depth, allowed & ~scorer.index.series.entries_of(scorer.member.positions))
    allowed, wanted = shortlisted(scorer.index, allowed, wanted)
    picks = _best_page(scorer, allowed, wanted)
    picks = picks if wanted.relevance else _with_share_of_new_films(scorer, picks, allowed, wanted)
    picks = _with_reasons(scorer, picks)
    # Without a guide, two films seldom share more than a genre.
    return _with_shares(scorer, picks) if scorer.index.guide else picks


def explain(scorer_for: Callable[[Member], MemberScorer], member: Member, position: int) -> Pick:
    """Any one film. It has reasons only if it would score clearly lower had the member not rated them."""
    scorer, positions = scorer_for(member), np.array([position])
    index, scores = scorer.index, scorer.score(positions)
    (pick,) = _with_reasons(scorer, _picks(scorer, positions, scores.score, scores.stars))
    because = index.catalogue.known(pick.because)
    others = ~np.isin(member.positions, because)
    without = scorer_for(Member(member.positions[others], member.stars[others])).score(positions)
    if not scores.acceptable[0] or scores.score[0] < _LEAST_LIFT * without.score[0]:
        return replace(pick, because=())
    return _with_shares(scorer, [pick])[0]


def shortlisted(index: FilmIndex, allowed: Mask, wanted: Wanted) -> tuple[Mask, Wanted]:
    """For a search, only the films that fit best, each weighted by how well it does."""
    if not wanted.relevance:
        return allowed, wanted
    allowed, weights = wanted.relevance.shortlist(allowed, index.appeal, wanted.n)
    return allowed, replace(wanted, weights=weights if wanted.weights is None else weights * wanted.weights)


def adjusted(scorer: MemberScorer, positions: Ints, depth: Depth) -> Scores:
    """The scores at a depth: crowd-pleasers lean towards films that are famous and well rated by all."""
    scores = scorer.score(positions)
    if not (power := scorer.appeal_powers.get(depth)):
        return scores
    appeal = power * scorer.mass_appeal(positions)
    return replace(scores, score=scores.score * np.exp(appeal - appeal.max(initial=0)))


def _best_page(scorer: MemberScorer, allowed: Mask, wanted: Wanted) -> list[Pick]:
    """Candidates are widened until the page is full or none are left."""
    n, weights, relevance = wanted.n, wanted.weights, wanted.relevance
    count = max(_CANDIDATES if weights is None else _CANDIDATES_IF_WEIGHTED, _CANDIDATES_PER_PICK * n)
    while True:
        positions = scorer.candidates(allowed, count)
        scores = adjusted(scorer, positions, wanted.depth)
        if weights is not None:
            scores = replace(scores, score=scores.score * weights[positions])
        order = scores.score - scores.doubtful * (scores.score.max(initial=0) + 1)
        ranked = best(order, scores.acceptable | bool(relevance), len(positions))
        page = positions[ranked]
        most = n + len(wanted.beside) if relevance and relevance.whole_series else MOST_OF_A_SERIES
        page = page[: max(n, 0)] if scorer.is_textbook else scorer.index.series.page(page, n, wanted.beside, most)
        if len(page) >= n or len(positions) < count or count >= _MOST_CANDIDATES:
            break
        count *= _WIDENING
    rows = ranked[np.isin(positions[ranked], page)]
    return _picks(scorer, page, scores.score[rows], scores.stars[rows])


def _with_share_of_new_films(scorer: MemberScorer, picks: list[Pick], allowed: Mask, wanted: Wanted) -> list[Pick]:
    """Holds cold-start films' share of the list near their share s of the member's ratings.

    It is from min(s, 0.5) to s + 0.2, where there are films enough of both kinds. Nothing but content speaks for such a
    film, so on score alone they tend to take none of a list or all of it.
    """
    n, beside = wanted.n, wanted.beside
    index, rated, size = scorer.index, scorer.member.positions, n + len(beside)
    share = float(scorer.cold_start(rated).mean()) if len(rated) else 0
    page = np.concatenate([beside, index.catalogue.known(pick.movie_id for pick in picks)]).astype(np.intp)
    is_new = scorer.cold_start(page)
    count, least = int(is_new.sum()), int(min(share, _MOST_KEPT_FOR_NEW) * size)
    fair = min(max(count, least), max(1, round((share + _ALWAYS_OPEN_TO_NEW) * size)))
    giving_way = np.flatnonzero(is_new[len(beside) :] != (fair > count))[::-1]  # weakest first
    if not (swaps := min(abs(fair - count), len(giving_way))):
        return picks
    others = allowed & (scorer.cold_start(np.arange(len(allowed))) == (fair > count))
    added = _best_page(scorer, others & ~index.series.entries_of(page), replace(wanted, n=swaps, beside=page))
    dropped = set(giving_way[: max(len(picks) + len(added) - n, 0)].tolist())
    staying = [pick for place, pick in enumerate(picks) if place not in dropped]
    return sorted([*staying, *added], key=lambda pick: -pick.score)


def _with_shares(scorer: MemberScorer, picks: list[Pick]) -> list[Pick]:
    """What each has in common with its reasons or, with a guide and no reason, with the member's liked films."""
    index, member = scorer.index, scorer.member
    named = [film for pick in picks for film in (pick.movie_id, *pick.because)]
    positions = dict(zip(named, index.catalogue.positions(named).tolist(), strict=True))
    usual: set[str] = set()
    if index.guide and not all(pick.because for pick in picks):
        usual = index.guide.usual_themes(member.positions[member.stars >= LIKED_STARS])

    def shares(pick: Pick) -> tuple[str, ...]:
        film = positions[pick.movie_id]
        if pick.because:
            return index.shared(film, [positions[other] for other in pick.because])
        return tuple(theme for theme in index.traits(film)["themes"] if theme in usual)[:_MOST_THEMES]

    return [Pick(pick.movie_id, pick.score, pick.stars, pick.because, shares(pick)) for pick in picks]


def _picks(scorer: MemberScorer, positions: Ints, scores: Floats, stars: Floats) -> list[Pick]:
    ids = scorer.index.catalogue.movie_ids[positions]
    return [Pick(*row) for row in zip(ids.tolist(), scores.tolist(), stars.tolist(), strict=True)]


def _with_reasons(scorer: MemberScorer, picks: list[Pick]) -> list[Pick]:
    """Each with the member's liked films that add most to its score, strongest first."""
    member, liked, catalogue = scorer.member, scorer.liked, scorer.index.catalogue
    positions = catalogue.known(pick.movie_id for pick in picks)
    if not liked.any() or (terms := scorer.contributions(positions)) is None:
        return picks
    terms *= liked[:, None] & (member.positions[:, None] != positions)
    if (unexplained := terms.max(axis=0) <= 0).any():
        rows = best(member.stars, liked, _MOST_FILMS_COMPARED)
        rated, films = member.positions[rows], positions[unexplained]
        if (alike := scorer.similarity(rated, films)) is not None:
            terms[np.ix_(rows, unexplained)] = alike * (rated[:, None] != films)
    strongest = np.argsort(-terms, axis=0, kind="stable")[:_MOST_REASONS]
    strengths = np.take_along_axis(terms, strongest, axis=0)
    kept = strengths > np.maximum(_WEAKEST_REASON * strengths[0], 0)
    ids = catalogue.movie_ids[member.positions[strongest]]
    reasons = map(compress, ids.T.tolist(), kept.T.tolist())
    return [Pick(pick.movie_id, pick.score, pick.stars, tuple(own)) for pick, own in zip(picks, reasons, strict=True)]
