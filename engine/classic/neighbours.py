"""User-based collaborative filtering."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints, Mask, best, divide
from engine.catalogue import Member
from engine.classic.audience import STEPS_PER_STAR, Audience
from engine.errors import UnsupportedError
from engine.picks import Similarity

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
    raters = audience.histories[:users] > 0
    sums = np.zeros((6, users))
    for position, mine in zip(member.positions.tolist(), member.stars.tolist(), strict=True):
        rows, steps = audience.raters(position)
        rows, theirs = rows[rows < users], steps[rows < users] / STEPS_PER_STAR
        if not complete_only or len(rows) == np.count_nonzero(raters):
            sums[:, rows] += np.broadcast_arrays(1, mine, theirs, mine * mine, theirs * theirs, mine * theirs)
    overlap, x, y, xx, yy, xy = sums
    if complete_only and len(member.positions) and not overlap.any():
        raise UnsupportedError("None of these films was rated by everyone, so there is nothing complete to compare.")

    if similarity == "pearson":
        # Rounding keeps ratings that do not vary from looking as if they did.
        spreads = np.round(overlap * xx - x * x, 6) * np.round(overlap * yy - y * y, 6)
        values = divide(np.round(overlap * xy - x * y, 6), np.sqrt(np.maximum(spreads, 0)))
    elif similarity == "cosine":
        values = divide(xy, np.sqrt(xx * yy))
    elif similarity == "euclidean":
        values = 1 / (1 + np.sqrt(np.maximum(xx + yy - 2 * xy, 0)))
    else:
        either = len(member.positions) + audience.histories[:users] - overlap
        values = divide(overlap, overlap if complete_only else either)
    usable = (overlap > 0) & (values > 0)
    own = audience.rows_of(user)
    usable[own[own < users]] = False
    rows = best(values * overlap / (overlap + _TRUSTED_OVERLAP), usable, MOST_NEIGHBOURS)
    return Neighbours(rows, values[rows])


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
    predictions = np.round(divide(weighted, rated @ neighbours.similarities), 10)
    support = rated @ np.ones(len(neighbours.rows))
    supported = (support >= math.sqrt(len(neighbours.rows))) & (
        np.diff(audience.by_film.indptr) >= math.sqrt(audience.whole) / 2
    )
    unseen = allowed.copy()
    unseen[member.positions] = False
    wanted = unseen[: len(support)] & (support > 0 if everything else supported & (predictions > member.stars.mean()))
    positions = best(predictions + 10 * supported, wanted, n)
    return positions, predictions[positions]
