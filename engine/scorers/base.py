"""The interface of every scorer. Films are positions in the catalogue."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from engine.arrays import Floats, Ints, Mask
from engine.catalogue.films import Member
from engine.catalogue.frames import RatingTable
from engine.config import Config
from engine.index import FilmIndex
from engine.picks import DISLIKED_STARS, LIKED_STARS, MAX_STARS, MIN_STARS, Depth, Similarity

_SOFT_CEILING = 4.5


@dataclass(frozen=True)
class Query:
    """Who is asking. The fields after `member` are options of the neighbours method."""

    member: Member
    similarity: Similarity = "pearson"
    complete_only: bool = False
    everything: bool = False
    user: int | str | None = None


@dataclass(frozen=True, eq=False)
class Scores:
    """One value for each film asked about."""

    score: Floats
    """Never negative. Lists are ordered by it."""
    stars: Floats
    acceptable: Mask
    """False for a film that must not be recommended, whatever its score."""
    probability: Floats
    """That the member goes on to watch the film and likes it, or anything proportional to that."""
    doubtful: Mask | bool = False
    """Such films go after all the others."""


class MemberScorer(ABC):
    """A scorer's view of one member, made for one request and one thread. Only `score` has to be written."""

    is_textbook = False
    """A textbook method's list is shown as it is, with no limit on the films of one series."""
    appeal_powers: ClassVar[dict[Depth, float]] = {"crowd-pleasers": 1}
    """At these depths, a score is multiplied by the film's mass appeal to this power."""

    def __init__(self, index: FilmIndex, member: Member) -> None:
        self.index, self.member = index, member

    @abstractmethod
    def score(self, positions: Ints) -> Scores:
        """Any films, whether or not they were candidates."""

    def candidates(self, allowed: Mask, count: int) -> Ints:
        """The allowed films that are worth scoring: at least `count` of them, if there are as many."""
        return np.flatnonzero(allowed)

    def stars(self, positions: Ints) -> Floats:
        return self.score(positions).stars

    def contributions(self, positions: Ints) -> Floats | None:
        """rated films × positions: what each adds to each score. A column of zeros is explained by `similarity`."""
        return None

    def similarity(self, rated: Ints, positions: Ints) -> Floats | None:
        """rated × positions. None leaves such films without a reason."""
        return self.index.content.pairwise(rated, positions)

    def hidden_gems(self) -> Mask:
        return self.index.little_known

    def mass_appeal(self, positions: Ints) -> Floats:
        """As a logarithm."""
        return np.log1p(self.index.catalogue.votes[positions])

    def cold_start(self, positions: Ints) -> Mask:
        """Which films are newer than the ratings, so that their scores are not on the scale of the others'."""
        return np.zeros(len(positions), bool)

    def at_depth(self, depth: Depth, allowed: Mask) -> Mask:
        return allowed & self.hidden_gems() if depth == "hidden-gems" else allowed

    @cached_property
    def liked(self) -> Mask:
        """Which of the member's films can be a reason. Someone who has given no four still has favourites."""
        stars = self.member.stars
        return stars >= max(min(LIKED_STARS, stars.max(initial=0)), DISLIKED_STARS)

    @property
    def least_stars(self) -> float:
        """A film predicted under both three stars and the member's own mean is not worth recommending."""
        stars = self.member.stars
        return min(DISLIKED_STARS, float(stars.mean())) if len(stars) else MIN_STARS


class Scorer(ABC):
    """A fitted method: a frozen dataclass that `engine.storage` can save. Only `for_member` has to be written."""

    @classmethod
    def fit(
        cls, index: FilmIndex, table: RatingTable, config: Config, progress: Callable[[float], None]
    ) -> Self | None:
        """None if the method does not suit this data."""
        return cls()

    def extended(self, index: FilmIndex) -> Self:
        """With the films at the end of the index that it was not fitted on."""
        return self

    def is_current(self, index: FilmIndex) -> bool:
        """Whether this code computes what the code that fitted it did. If not, a saved model is built again."""
        return True

    @abstractmethod
    def for_member(self, index: FilmIndex, query: Query) -> MemberScorer: ...


def on_star_scale(stars: Floats) -> Floats:
    """Nobody is sure to give five, so the top of the scale is neared and never reached."""
    room = MAX_STARS - _SOFT_CEILING
    above = room * np.tanh(np.maximum(stars - _SOFT_CEILING, 0) / room)
    held: Floats = np.clip(stars, MIN_STARS, _SOFT_CEILING) + above
    return held
