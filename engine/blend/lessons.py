"""Trains the networks on users whom the signals never saw, each shown a part of their ratings as a member would be."""

import math
from dataclasses import dataclass, field

import numpy as np

from engine.arrays import Floats, Ints, Mask
from engine.blend.crowd_view import CrowdView
from engine.blend.network import Network, chances
from engine.blend.outskirts import ContentView
from engine.blend.profile import Profile
from engine.blend.signals import Signals
from engine.blend.users import FULL_VOICE, Users
from engine.catalogue import Member
from engine.library import Library
from engine.picks import DISLIKED_STARS, LIKED_STARS

_LIST = 80
_LEADING = 64
_LONG_LIST = 300
"""A training list is the leading candidates and a few from further down, such as other members of a group bring."""
_STARS_ASKED = 24
_MOST_SHOWN = 400
_FEW = 40
_SHARE_SHOWN_MOST = 0.35
_GEMS_EVERY = 8
_CONTENT_EVERY = 5
_FEWEST_LISTS = 100
_RUNS = 3
_FIRST_LIST_RATINGS = range(3, 13)
_FIRST_LIST_WEIGHT = 3
"""Members judge by their first list, which comes after a handful of ratings."""
_DISCOUNTS = np.cumsum(1 / np.log2(np.arange(2, 12)))


@dataclass
class Lists:
    """Rows of features, and the stars that the user had given each row's film (0 for none)."""

    features: list[Floats] = field(default_factory=list)
    stars: list[Floats] = field(default_factory=list)
    likes: list[int] = field(default_factory=list)
    """How many liked films there were to find."""
    weights: list[float] = field(default_factory=list)

    def add(self, features: Floats, stars: Floats, weight: float, likes: int = 0) -> None:
        self.weights.append(weight)
        self.features.append(features)
        self.stars.append(stars)
        self.likes.append(likes)

    def ranker(self) -> Network | None:
        """Gives the logits that a film is liked, rated and disliked; None if there is too little to learn from.

        The loss is cross-entropy on the three, which makes them chances, plus a softmax loss over each list's
        liked films, weighted as NDCG@10 would weigh that user.
        """
        if len(self.features) < _FEWEST_LISTS:
            return None
        stars = np.array(self.stars)
        targets = np.stack([stars >= LIKED_STARS, stars > 0, (stars > 0) & (stars < DISLIKED_STARS)], -1)
        outcomes, hits = targets.astype(np.float32), targets[..., 0].sum(axis=1, dtype=np.float32)
        if np.count_nonzero(hits) < _FEWEST_LISTS:
            return None
        weights = 1 / _DISCOUNTS[np.clip(self.likes, 1, 10) - 1] / np.sqrt(np.maximum(hits, 3))
        weights = (weights / np.mean(weights * hits)).astype(np.float32)
        emphasis, importance = np.array([0.06, 0.03, 0.03], np.float32), self._importance()

        def gradient(logits: Floats, lists: Ints) -> Floats:
            slopes: Floats = (chances(logits) - outcomes[lists]) * emphasis
            shares = np.exp(logits[..., 0] - logits[..., 0].max(axis=1, keepdims=True))
            expected = shares * (hits[lists] / shares.sum(axis=1))[:, None]
            slopes[..., 0] += (expected - outcomes[lists, :, 0]) * weights[lists, None]
            slopes *= importance[lists]
            return slopes

        usual = outcomes.mean(axis=(0, 1)).clip(1e-3, 1 - 1e-3)
        return Network.fit(np.array(self.features), gradient, np.log(usual / (1 - usual)), _RUNS)

    def corrector(self) -> Network | None:
        """Gives what to add to the first feature, the factors' stars, by least squares."""
        if len(self.features) < _FEWEST_LISTS:
            return None
        features = np.array(self.features)
        errors = (np.array(self.stars) - features[..., 0])[..., None]
        importance = self._importance()
        return Network.fit(
            features, lambda outputs, lists: (outputs - errors[lists]) * importance[lists], np.zeros(1), _RUNS
        )

    def _importance(self) -> Floats:
        return np.array(self.weights, np.float32)[:, None, None]


class Lessons:
    """Collects the three networks' examples."""

    def __init__(self, library: Library, gems: Mask) -> None:
        self.crowd, self.content, self.stars = Lists(), Lists(), Lists()
        self._library, self._gems, self._random = library, gems, np.random.default_rng(0)

    def learn_from(self, users: Users, signals: Signals, count: int) -> None:
        """`count` examples from `users`, whom `signals` must not have seen."""
        voices = np.minimum(users.histories, FULL_VOICE)
        for number, place in enumerate(self._random.choice(len(users), count, p=voices / voices.sum())):
            shown, hidden = self._split(users.member(place))
            profile = signals.profile(shown)
            # Those who rate much make most of the ratings that are ever predicted.
            asked = self._random.integers(len(hidden.stars), size=_STARS_ASKED)
            self.stars.add(
                profile.features(hidden.positions[asked]), hidden.stars[asked], math.sqrt(users.histories[place])
            )

            allowed = self._gems.copy() if number % _GEMS_EVERY == 0 else np.ones_like(self._gems)
            allowed &= ~self._library.catalogue.guessed
            allowed[shown.positions] = False
            if signals.crowd:
                view = CrowdView(signals.crowd, profile)
                positions = view.candidates(allowed, _LONG_LIST)
                if len(positions) >= _LIST:
                    further = self._random.choice(positions[_LEADING:], _LIST - _LEADING, replace=False)
                    positions = np.concatenate([positions[:_LEADING], further])
                    _add(self.crowd, profile, positions, view.features(signals.crowd.find(positions)[1]), hidden)
            if number % _CONTENT_EVERY == 0:
                self._learn_content(profile, allowed, hidden)

    def _learn_content(self, profile: Profile, allowed: Mask, hidden: Member) -> None:
        # Half the lists stand for new releases: famous, but with no audience known. The rest stand for the tail.
        as_new = self._random.random() < 0.5
        kept = self._random.random(len(allowed), np.float32) < 0.3 if as_new else self._gems
        view = ContentView(self._library, profile, use_audience=not as_new)
        positions = view.candidates(allowed & kept, _LIST)
        if len(positions) == _LIST:
            _add(self.content, profile, positions, view.features(positions), hidden)

    def _split(self, user: Member) -> tuple[Member, Member]:
        """Shows most of their ratings, or from one to a few dozen, evenly on a log scale."""
        size, random = len(user.stars), self._random
        if random.random() < _SHARE_SHOWN_MOST:
            shown = min(int(size * random.uniform(0.5, 0.9)), _MOST_SHOWN)
        else:
            shown = int(math.exp(random.uniform(0.4, math.log(min(_FEW, 0.8 * size)))))
        chosen = random.permutation(size) < shown
        return Member(user.positions[chosen], user.stars[chosen]), Member(user.positions[~chosen], user.stars[~chosen])


def _add(lists: Lists, profile: Profile, positions: Ints, features: Floats, hidden: Member) -> None:
    places = np.minimum(np.searchsorted(hidden.positions, positions), len(hidden.stars) - 1)
    stars = hidden.stars[places] * (hidden.positions[places] == positions)
    likes = int(np.count_nonzero(hidden.stars >= LIKED_STARS))
    weight = _FIRST_LIST_WEIGHT if len(profile.positions) in _FIRST_LIST_RATINGS else 1
    lists.add(np.hstack([profile.features(positions), features]), stars, weight, likes)
