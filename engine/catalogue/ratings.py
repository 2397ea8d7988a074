"""The ratings that a saved model keeps, for nearest users and item-to-item cosine."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints, divide
from engine.catalogue.frames import RatingTable
from engine.catalogue.postings import term_keys

STEPS_PER_STAR = 40
"""A rating is kept in one byte. Halves, quarters and tenths of a star are exact."""
MOST_RATINGS = 3_000_000
FEWEST_RATERS = 50
_USERS_AT_ONCE = 4096


@dataclass(frozen=True, eq=False)
class RatingSample:
    """Users in random order, so that every run of first rows is a fair sample.

    The first `whole` users keep all their ratings; up to `MOST_RATINGS` that is everyone. Later users keep only
    ratings of films that still lack `FEWEST_RATERS`, so the long tail loses nothing. Film j has every rating by
    the rows before `horizons[j]` and none after, which lets sums over two films be scaled back up without bias.
    """

    by_user: csr_array
    """users × films, uint8."""
    by_film: csr_array
    """films × users, uint8."""
    whole: int
    horizons: Ints
    norms: Floats
    """Each film's ‖ratings‖ over all users, in the units of `by_user`."""
    user_keys: Ints
    histories: Ints
    """How many films each user rated, kept or not."""

    @classmethod
    def fit(cls, table: RatingTable, most_ratings: int = MOST_RATINGS, fewest_raters: int = FEWEST_RATERS) -> Self:
        users, films = table.stars.shape
        order = np.random.default_rng(0).permutation(users)
        histories = np.diff(table.stars.indptr)[order]
        whole = int(np.searchsorted(np.cumsum(histories), most_ratings, side="right"))
        horizons, raters = np.full(films, users, np.int32), np.zeros(films, np.int64)
        entries = [(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.uint8))]
        for start in range(0, users, _USERS_AT_ONCE):
            chunk = table.stars[order[start : start + _USERS_AT_ONCE]].tocsc()
            counts, rows = np.diff(chunk.indptr), chunk.indices.astype(np.int32) + start
            columns = np.repeat(np.arange(films, dtype=np.int32), counts)
            # For each rating, how many users before this one rated its film.
            earlier_raters = np.arange(chunk.nnz) + np.repeat(raters - chunk.indptr[:-1], counts)
            kept = (rows < whole) | (earlier_raters < fewest_raters)
            np.minimum.at(horizons, columns[~kept], rows[~kept])
            entries.append((rows[kept], columns[kept], np.rint(chunk.data[kept] * STEPS_PER_STAR).astype(np.uint8)))
            raters += counts
        rows, columns, steps = map(np.concatenate, zip(*entries, strict=True))
        by_user = csr_array((steps, (rows, columns)), shape=(users, films))
        norms = np.sqrt(table.per_film(table.stars.data, power=2)) * STEPS_PER_STAR
        user_keys = term_keys(map(str, table.user_ids[order]))
        return cls(by_user, by_user.T.tocsr(), whole, horizons, norms.astype(np.float32), user_keys, histories)

    def rows_of(self, user: int | str | None) -> Ints:
        """The row of the dataset's user with this id, if there is one."""
        return np.empty(0, int) if user is None else np.flatnonzero(self.user_keys == term_keys([str(user)])[0])

    def raters(self, position: int) -> tuple[Ints, Ints]:
        """The rows that rated a film, ascending, and their ratings. A film added after fitting has none."""
        start, end = self.by_film.indptr[position : position + 2] if position < len(self.norms) else (0, 0)
        return self.by_film.indices[start:end], self.by_film.data[start:end]

    def cosines(self, position: int) -> Floats:
        """Item-to-item cosine with every fitted film: Σ_u r_ui · r_uj / (‖r_i‖ ‖r_j‖)."""
        rows, steps = self.raters(position)
        if not len(rows):
            return np.zeros(len(self.norms))
        products = self.by_user[rows].T @ steps.astype(np.float64)
        sampled = np.minimum(self.horizons, self.horizons[position]) / len(self.user_keys)
        return np.minimum(divide(products, sampled * self.norms * self.norms[position]), 1)
