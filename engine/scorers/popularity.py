"""The baseline that is the same for everyone, and the smallest example of a scorer."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Ints
from engine.index import FilmIndex
from engine.scorers.base import MemberScorer, Query, Scorer, Scores


@dataclass(frozen=True)
class MostLiked(Scorer):
    def for_member(self, index: FilmIndex, query: Query) -> MemberScorer:
        return _MostLikedScorer(index, query.member)


class _MostLikedScorer(MemberScorer):
    def score(self, positions: Ints) -> Scores:
        popular, stars = self.index.ranking("popular")[positions], self.index.typical_stars(positions)
        return Scores(popular, stars, np.ones(len(positions), bool), popular)
