"""The fitted blend: its signals, and the networks that weigh them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Mask
from engine.blend.autoencoder import Autoencoder
from engine.blend.lessons import Lessons
from engine.blend.network import Network
from engine.blend.signals import Signals
from engine.blend.users import Users
from engine.library import Library

FAMOUS_FILMS = 1000
_FAMOUS_SHARE = 0.3
"""In a small catalogue, at most this share of films is too famous to be a hidden gem."""
_FOLDS = 4
_TEACHERS = range(40, 1400)
"""How many users must be left out for the networks to learn at all, and how many are enough."""
_TEACHER_RATINGS = range(10, 20)
"""The fewest ratings that a left-out user needs, and how many make a good teacher."""
_PLENTY = 400
_EXAMPLES = 4800
_EXAMPLES_PER_TEACHER = 12


@dataclass(frozen=True, eq=False)
class Blend:
    """A network is None where the dataset was too small to train it; the signals' rough scores then stand."""

    signals: Signals
    crowd_ranker: Network | None
    content_ranker: Network | None
    star_corrector: Network | None
    famous_above: float
    """The fame that a hidden gem does not exceed."""
    autoencoder: Autoencoder | None = None

    @classmethod
    def fit(cls, library: Library, stars: csr_array, progress: Callable[[float], None]) -> Self:
        """`stars` is users × films. `progress` hears the share done."""
        everyone, votes = Users.of(stars), library.catalogue.votes
        famous = min(FAMOUS_FILMS, int(_FAMOUS_SHARE * len(votes)))
        gems = votes <= np.sort(votes)[-famous - 1]
        lessons, folds, signals = Lessons(library, gems), _folds(everyone), None
        examples = min(_EXAMPLES, _EXAMPLES_PER_TEACHER * sum(map(len, folds)))
        for done, teachers in enumerate(folds):
            progress(done / (len(folds) + 1))
            signals = Signals.fit(library, everyone, teachers)
            lessons.learn_from(teachers, signals, examples // len(folds))
            signals = replace(signals, crowd=None)
        progress(len(folds) / (len(folds) + 1))
        ranker, content_ranker, corrector = lessons.crowd.ranker(), lessons.content.ranker(), lessons.stars.corrector()
        del lessons
        signals = Signals.fit(library, everyone, start=signals)
        autoencoder = Autoencoder.fit(everyone, signals, signals.crowd) if ranker and signals.crowd else None
        return cls(signals, ranker, content_ranker, corrector, float(signals.traits.fame[gems].max()), autoencoder)

    def extended(self, library: Library) -> Self:
        return replace(self, signals=self.signals.extended(library))

    @cached_property
    def gems(self) -> Mask:
        """The films outside the thousand or so best known."""
        return self.signals.traits.fame <= self.famous_above

    @cached_property
    def outskirts(self) -> Mask:
        """The films outside the head."""
        outside = np.ones(len(self.signals.traits), bool)
        if self.signals.crowd:
            outside[self.signals.crowd.films] = False
        return outside

    @cached_property
    def famous_outskirts(self) -> Mask:
        """Well known, though the ratings say next to nothing of them: mostly new releases."""
        return self.outskirts & ~self.gems


def _folds(everyone: Users) -> list[Users]:
    """Groups of users to leave out in turn. A large dataset needs only one."""
    teachers = everyone.only(everyone.histories >= _TEACHER_RATINGS.stop)
    if len(teachers) < _PLENTY:
        teachers = everyone.only(everyone.histories >= _TEACHER_RATINGS.start)
    if len(teachers) < _TEACHERS.start:
        return []
    size = min(math.ceil(len(teachers) / _FOLDS), _TEACHERS.stop)
    count = min(_FOLDS, round(_TEACHERS.stop / size))
    return [teachers.only(slice(fold * size, (fold + 1) * size)) for fold in range(count)]
