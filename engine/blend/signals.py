"""Everything that is learnt straight from the ratings, before any network weighs it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.arrays import Floats, Ints
from engine.blend.crowd import Crowd
from engine.blend.factors import Factors
from engine.blend.profile import Profile
from engine.blend.traits import Traits
from engine.blend.users import Users
from engine.catalogue import Member
from engine.library import Library

_ENOUGH_RATINGS = 400
_ENOUGH_RATINGS_PER_FILM = 2


@dataclass(frozen=True, eq=False)
class Signals:
    traits: Traits
    factors: Factors
    crowd: Crowd | None

    @classmethod
    def fit(cls, library: Library, everyone: Users, left_out: Users | None = None, start: Self | None = None) -> Self:
        """Nothing of the `left_out` users goes in, not even their votes. `start` is an earlier fit to build on."""
        catalogue = library.catalogue
        users = everyone if left_out is None else everyone.without(left_out)
        votes = catalogue.votes - everyone.raters + users.raters
        learnable = everyone.histories.sum() >= min(_ENOUGH_RATINGS, _ENOUGH_RATINGS_PER_FILM * len(catalogue))
        reputation = _reputation(library, np.arange(len(catalogue)))
        if learnable:
            # A mean that these very ratings made would tell the factors what they are meant to predict.
            traits = Traits.fit(catalogue, users, votes, reputation * (catalogue.votes > 2 * everyone.raters))
            factors = Factors.fit(users, traits, start.factors if start else None)
        else:
            traits = Traits.fit(catalogue, users, votes, reputation)
            factors = Factors.of_genres(traits, library.popularity.mean_stars)
        return cls(traits, factors, Crowd.fit(users, traits))

    def extended(self, library: Library) -> Self:
        """With the films at the end of the library that it lacks."""
        late = np.arange(len(self.traits), len(library.catalogue))
        traits = self.traits.extended(library.catalogue, _reputation(library, late))
        return replace(self, traits=traits, factors=self.factors.extended(traits))

    def profile(self, member: Member) -> Profile:
        return Profile(self.traits, self.factors, member)


def _reputation(library: Library, positions: Ints) -> Floats:
    return library.popularity.typical_stars(library.catalogue, positions) - library.popularity.mean_stars
