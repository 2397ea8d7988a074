"""User-based collaborative filtering."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints, Mask, best, divide
from engine.catalogue.films import Member
from engine.catalogue.ratings import STEPS_PER_STAR, RatingSample
from engine.errors import UnsupportedError
from engine.index import FilmIndex
from engine.picks import Similarity
from engine.scorers.base import MemberScorer, Query, Scorer, Scores

MOST_NEIGHBOURS = 100
_TRUSTED_OVERLAP = 25


@dataclass(frozen=True, eq=False)
class Neighbours:
    """The users most like a member."""

    rows: Ints
    similarities: Floats


def nearest_users(
    audience: RatingSample,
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


def _sums_over_shared_films(audience: RatingSample, member: Member, complete_only: bool) -> Floats:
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


@dataclass(frozen=True)
class UserKNN(Scorer):
    """It needs nothing beyond the ratings that the index keeps."""

    def for_member(self, index: FilmIndex, query: Query) -> MemberScorer:
        return _UserKNNScorer(index, query)


class _UserKNNScorer(MemberScorer):
    """prediction = Σ similarity · rating / Σ similarity, over the neighbours who rated the film.

    A film is recommended if it is predicted above the member's mean and has support: ratings by √neighbours of
    the neighbours, and by ½√users of all users. `everything` lists every prediction, those with support first.
    """

    is_textbook = True

    def __init__(self, index: FilmIndex, query: Query) -> None:
        super().__init__(index, query.member)
        ratings, self._everything = index.audience, query.everything
        neighbours = nearest_users(ratings, query.member, query.similarity, query.complete_only, query.user)
        theirs, late = ratings.by_user[neighbours.rows], (0, len(index.catalogue) - len(ratings.norms))
        rated = theirs.astype(bool).T
        weighted = theirs.T @ neighbours.similarities / STEPS_PER_STAR
        # Rounded, so that equal predictions tie whatever the order of summing. Zero where there is none.
        self._predictions = np.pad(np.round(divide(weighted, rated @ neighbours.similarities), 10), late)
        support, all_raters = rated @ np.ones(len(neighbours.rows)), np.diff(ratings.by_film.indptr)
        supported = (support >= math.sqrt(len(neighbours.rows))) & (all_raters >= math.sqrt(ratings.whole) / 2)
        self._supported = np.pad(supported, late)

    def candidates(self, allowed: Mask, count: int) -> Ints:
        return np.flatnonzero(allowed & (self._predictions > 0) & (self._supported | self._everything))

    def score(self, positions: Ints) -> Scores:
        predictions, mean = self._predictions[positions], self.member.stars.sum() / max(len(self.member.stars), 1)
        typical = self.index.typical_stars(positions)
        stars, acceptable = np.where(predictions > 0, predictions, typical), (predictions > mean) | self._everything
        return Scores(predictions, stars, acceptable, predictions, doubtful=~self._supported[positions])
