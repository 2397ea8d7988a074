"""Keeps places in a list for films that came out after the ratings were gathered."""

import numpy as np

from engine.arrays import Ints, Mask
from engine.blend.advice import Advice
from engine.blend.lists import personal_picks
from engine.picks import Depth, Pick

_MOST_KEPT = 0.5
_RECENT_YEARS = 10


def picks_with_releases(advice: Advice, allowed: Mask, n: int, depth: Depth, beside: Ints) -> list[Pick]:
    """`personal_picks`, where new films have at least the share that they have of the member's ratings, up to half.

    Nothing but content speaks for a new film, so on score alone it loses to classics that thousands have rated.
    """
    picks = personal_picks(advice, allowed, n, depth, beside)
    catalogue, rated = advice.library.catalogue, advice.member.positions
    share = min(float(_are_new(advice, rated).mean()), _MOST_KEPT) if len(rated) else 0
    if not (kept := int(share * (n + len(beside)))):
        return picks
    page = np.concatenate([beside, catalogue.known(pick.movie_id for pick in picks)]).astype(np.intp)
    is_new = _are_new(advice, page)
    if (missing := min(kept - int(is_new.sum()), n)) <= 0:
        return picks
    others = allowed & _are_new(advice, np.arange(len(allowed))) & ~advice.library.series.entries_of(page)
    releases = personal_picks(advice, others, missing, depth, page)
    # The weakest of the older films make room.
    older = np.flatnonzero(~is_new[len(beside) :])[::-1]
    dropped = set(older[: max(len(picks) + len(releases) - n, 0)].tolist())
    staying = [pick for place, pick in enumerate(picks) if place not in dropped]
    return sorted([*staying, *releases], key=lambda pick: -pick.score)[:n]


def _are_new(advice: Advice, positions: Ints) -> Mask:
    traits = advice.blend.signals.traits
    age = traits.scales.newest_year - traits.years[positions]
    new: Mask = (age < 0) | (advice.library.catalogue.guessed[positions] & (age < _RECENT_YEARS))
    return new
