"""User-based collaborative filtering."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints, Mask, best, divide
from engine.catalogue import Member
from engine.classic.audience import STEPS_PER_STAR, Audience
from engine.errors import UnsupportedError
from engine.picks import MAX_STARS, Similarity

MOST_NEIGHBOURS = 100
_TRUSTED_OVERLAP = 25


@dataclass(frozen=True, eq=False)
class Neighbours:
    """The users most like a member."""

    rows: Ints
    similarities: Floats


def nearest_users(
    audience: Audience,
    member: Member,
    similarity: Similarity = "pearson",
    complete_only: bool = False,
    user: int | str | None = None,
) -> Neighbours:
    """Up to `MOST_NEIGHBOURS` users of positive similarity, over the films that both they and the member rated.

    pearson    the correlation of the two sets of ratings
    cosine     Σ xy / √(Σ x² Σ y²)
    euclidean  1 / (1 + √Σ (x − y)²)
    jaccard    films rated by both / films rated by either

    Agreeing on two films is mostly luck, so users are chosen by similarity · overlap / (overlap + 25).
    `complete_only` compares only on films that every user rated.
    """
    if not audience.by_user.nnz:
        raise UnsupportedError("This catalogue has no ratings, so there are no neighbours to ask.")
    users = audience.whole
    sums = _sums_over_shared_films(audience, member, complete_only)
    overlap = sums[0]
    if complete_only and len(member.positions) and not overlap.any():
        raise UnsupportedError("None of these films was rated by everyone, so there is nothing complete to compare.")
    rated_by_either = overlap if complete_only else len(member.positions) + audience.histories[:users] - overlap
    values = _similarities(similarity, sums, rated_by_either)
    usable = (overlap > 0) & (values > 0)
    own_rows = audience.rows_of(user)
    usable[own_rows[own_rows < users]] = False
    rows = best(values * overlap / (overlap + _TRUSTED_OVERLAP), usable, MOST_NEIGHBOURS)
    return Neighbours(rows, values[rows])


def _sums_over_shared_films(audience: Audience, member: Member, complete_only: bool) -> Floats:
    """6 × users: Σ 1, Σ x, Σ y, Σ x², Σ y² and Σ xy, with x the member's stars and y the user's."""
    users = audience.whole
    everyone = np.count_nonzero(audience.histories[:users])
    sums = np.zeros((6, users))
    for position, x in zip(member.positions.tolist(), member.stars.tolist(), strict=True):
        rows, steps = audience.raters(position)
        rows, y = rows[rows < users], steps[rows < users] / STEPS_PER_STAR
        if not complete_only or len(rows) == everyone:
            sums[:, rows] += np.broadcast_arrays(1, x, y, x * x, y * y, x * y)
    return sums


def _similarities(similarity: Similarity, sums: Floats, rated_by_either: Floats) -> Floats:
    overlap, x, y, xx, yy, xy = sums
    match similarity:
        case "pearson":
            # Rounding keeps ratings that do not vary from looking as if they did.
            spreads = np.round(overlap * xx - x * x, 6) * np.round(overlap * yy - y * y, 6)
            return divide(np.round(overlap * xy - x * y, 6), np.sqrt(np.maximum(spreads, 0)))
        case "cosine":
            return divide(xy, np.sqrt(xx * yy))
        case "euclidean":
            distances: Floats = np.sqrt(np.maximum(xx + yy - 2 * xy, 0))
            return 1 / (1 + distances)
        case "jaccard":
            return divide(overlap, rated_by_either)


def neighbour_picks(
    audience: Audience, member: Member, neighbours: Neighbours, allowed: Mask, n: int, everything: bool = False
) -> tuple[Ints, Floats]:
    """Unseen films and their predictions, Σ similarity · rating / Σ similarity over the neighbours who rated each.

    A film is recommended if it is predicted above the member's mean and has support: ratings by √neighbours of
    the neighbours, and by ½√users of all users. `everything` lists every prediction, those with support first.
    """
    if not len(neighbours.rows):
        return np.empty(0, int), np.empty(0)
    theirs = audience.by_user[neighbours.rows]
    rated = theirs.astype(bool).T
    weighted = theirs.T @ neighbours.similarities / STEPS_PER_STAR
    # Rounded, so that equal predictions tie whatever the order of summing.
    predictions = np.round(divide(weighted, rated @ neighbours.similarities), 10)
    support = rated @ np.ones(len(neighbours.rows))
    all_raters = np.diff(audience.by_film.indptr)
    supported = (support >= math.sqrt(len(neighbours.rows))) & (all_raters >= math.sqrt(audience.whole) / 2)
    unseen = allowed.copy()
    unseen[member.positions] = False
    wanted = unseen[: len(support)] & (support > 0 if everything else supported & (predictions > member.stars.mean()))
    # No prediction is above MAX_STARS, so this puts every supported film first.
    positions = best(predictions + 2 * MAX_STARS * supported, wanted, n)
    return positions, predictions[positions]
