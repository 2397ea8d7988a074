"""Gives films that came out after the ratings were gathered a fair share of a list."""

import numpy as np

from engine.arrays import Ints, Mask
from engine.blend.advice import Advice
from engine.blend.lists import personal_picks
from engine.picks import Depth, Pick

_MOST_KEPT = 0.5
_ALWAYS_ALLOWED = 0.2
_RECENT_YEARS = 10


def picks_with_releases(advice: Advice, allowed: Mask, n: int, depth: Depth, beside: Ints) -> list[Pick]:
    """`personal_picks`, with new films' share of the list near their share s of the member's ratings.

    It is from min(s, 0.5) to s + 0.2, where there are films enough of both kinds. Nothing but content speaks for a new
    film, so on score alone new films tend to take none of a list or all of it.
    """
    picks = personal_picks(advice, allowed, n, depth, beside)
    rated, size = advice.member.positions, n + len(beside)
    share = float(_are_new(advice, rated).mean()) if len(rated) else 0
    page = np.concatenate([beside, advice.library.catalogue.known(pick.movie_id for pick in picks)]).astype(np.intp)
    is_new = _are_new(advice, page)
    count = int(is_new.sum())
    fair = min(max(count, int(min(share, _MOST_KEPT) * size)), max(1, round((share + _ALWAYS_ALLOWED) * size)))
    if fair == count or not picks:
        return picks
    wants_new = fair > count
    giving_way = np.flatnonzero(is_new[len(beside) :] != wants_new)[::-1]  # weakest first
    if not (swaps := min(abs(fair - count), len(giving_way))):
        return picks
    others = allowed & (_are_new(advice, np.arange(len(allowed))) == wants_new)
    added = personal_picks(advice, others & ~advice.library.series.entries_of(page), swaps, depth, page)
    dropped = set(giving_way[: max(len(picks) + len(added) - n, 0)].tolist())
    staying = [pick for place, pick in enumerate(picks) if place not in dropped]
    return sorted([*staying, *added], key=lambda pick: -pick.score)


def _are_new(advice: Advice, positions: Ints) -> Mask:
    traits = advice.blend.signals.traits
    age = traits.scales.newest_year - traits.years[positions]
    new: Mask = (age < 0) | (advice.library.catalogue.guessed[positions] & (age < _RECENT_YEARS))
    return new
