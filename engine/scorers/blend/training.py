"""Fits the signals, and trains the networks on users whom the signals never saw, each shown a part of their ratings."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

import numpy as np

from engine.arrays import Floats, Ints, Mask, best, sigmoid
from engine.catalogue.films import Member
from engine.catalogue.users import Users
from engine.config import Config, ExampleConfig
from engine.index import FilmIndex
from engine.picks import DISLIKED_STARS, LIKED_STARS
from engine.scorers.blend.collaborative import Collaborative, CollaborativeScores
from engine.scorers.blend.content import ContentScores
from engine.scorers.blend.factors import Factors
from engine.scorers.blend.features import FilmFeatures
from engine.scorers.blend.network import Features, Network
from engine.scorers.blend.profile import Profile

_LIST, _LEADING, _LONG_LIST = 80, 64, 300
"""A training list is the leading candidates and a few from further down, such as other members of a group bring."""
_STARS_ASKED = 24
_FEWEST_LISTS = 100
_DISCOUNTS = np.cumsum(1 / np.log2(np.arange(2, 12)))
POINTWISE_WEIGHTS = np.array([0.06, 0.03, 0.03], np.float32)

Networks = tuple[Network | None, Network | None, Network | None]
"""The head's ranker, the content ranker and the star corrector."""


@dataclass(frozen=True, eq=False)
class Signals:
    """Everything that is learnt straight from the ratings, before any network weighs it."""

    traits: FilmFeatures
    factors: Factors
    collaborative: Collaborative | None

    @classmethod
    def fit(cls, index: FilmIndex, everyone: Users, users: Users, config: Config, start: Self | None) -> Self:
        """Only `users` go in: the votes of everyone else are taken out too. `start` is an earlier fit to build on."""
        catalogue = index.catalogue
        votes, bias = catalogue.votes - everyone.raters + users.raters, _prior_bias(index, np.arange(len(catalogue)))
        if everyone.histories.sum() >= min(400, 2 * len(catalogue)):
            # A mean that these very ratings made would tell the factors what they are meant to predict.
            bias *= catalogue.votes > 2 * everyone.raters
            traits = FilmFeatures.fit(catalogue, users, votes, bias, config.factors)
            factors = Factors.fit(users, traits, config.factors, start.factors if start else None)
        else:
            traits = FilmFeatures.fit(catalogue, users, votes, bias, config.factors)
            factors = Factors.of_genres(traits, index.popularity.mean_stars)
        return cls(traits, factors, Collaborative.fit(users, traits, config.collaborative))

    def extended(self, index: FilmIndex) -> Self:
        late = np.arange(len(self.traits), len(index.catalogue))
        traits = self.traits.extended(index.catalogue, _prior_bias(index, late))
        return replace(self, traits=traits, factors=self.factors.extended(traits))

    def profile(self, member: Member) -> Profile:
        return Profile(self.traits, self.factors, member)


def _prior_bias(index: FilmIndex, positions: Ints) -> Floats:
    return index.popularity.typical_stars(index.catalogue, positions) - index.popularity.mean_stars


def probe(index: FilmIndex, signals: Signals) -> dict[str, float]:
    """Every feature's mean size over some well-known films, for a member who has rated a few of them."""
    head = signals.collaborative
    films = head.films if head else np.arange(len(signals.traits))
    films = np.sort(films[best(signals.traits.fame[films], np.ones(len(films), bool), 64)])
    profile = signals.profile(Member(films[::8], np.linspace(5, 1, len(films[::8]))))
    features = profile.features(films).joined(ContentScores(index, profile).features(films))
    if head:
        features = features.joined(CollaborativeScores(head, profile).features(head.find(films)[1]))
    return dict(zip(features.names, np.abs(features.values).mean(axis=0).tolist(), strict=True))


def fit_networks(
    index: FilmIndex, everyone: Users, config: Config, progress: Callable[[float], None]
) -> tuple[Networks, Signals]:
    """The networks, and the signals fitted on everyone."""
    folds, signals = _folds(everyone, config.examples), None
    count = min(config.examples.examples, config.examples.examples_per_user * sum(map(len, folds)))
    examples = TrainingSet(index, config)
    for done, held_out in enumerate(folds):
        progress(done / (len(folds) + 1))
        signals = Signals.fit(index, everyone, everyone.without(held_out), config, None)
        examples.add(held_out, signals, count // len(folds))
        signals = replace(signals, collaborative=None)
    progress(len(folds) / (len(folds) + 1))
    networks = examples.head.ranker(config), examples.content.ranker(config), examples.stars.corrector(config)
    del examples
    return networks, Signals.fit(index, everyone, everyone, config, signals)


def _folds(everyone: Users, config: ExampleConfig) -> list[Users]:
    """Groups of users to hold out in turn: those with 20 ratings or, if they are few, 10. A large dataset needs one."""
    users = everyone.only(everyone.histories >= 20)
    if len(users) < 400:
        users = everyone.only(everyone.histories >= 10)
    if len(users) < config.fewest_users:
        return []
    size = min(math.ceil(len(users) / config.folds), config.enough_users)
    count = min(config.folds, round(config.enough_users / size))
    return [users.only(slice(fold * size, (fold + 1) * size)) for fold in range(count)]


def ranking_gradient(outcomes: Floats, weights: Floats, logits: Floats, lists: Ints) -> Floats:
    """Of Σ_list (Σ POINTWISE_WEIGHTS · cross-entropy − weight · Σ_liked ln softmax(logits of liking)).

    `outcomes` and `logits` are lists × films × (liked, rated, disliked); `logits` has only the given `lists`.
    """
    outcomes = outcomes[lists]
    gradients: Floats = (sigmoid(logits) - outcomes) * POINTWISE_WEIGHTS
    shares = np.exp(logits[..., 0] - logits[..., 0].max(axis=1, keepdims=True))
    expected = shares * (outcomes[..., 0].sum(axis=1) / shares.sum(axis=1))[:, None]
    gradients[..., 0] += (expected - outcomes[..., 0]) * weights[lists, None]
    return gradients


@dataclass
class Examples:
    """Lists of films: their features, and the stars that the user had given each (0 for none)."""

    features: list[Floats] = field(default_factory=list)
    stars: list[Floats] = field(default_factory=list)
    likes: list[int] = field(default_factory=list)
    """How many liked films there were to find."""
    weights: list[float] = field(default_factory=list)

    def add(self, features: Features, stars: Floats, weight: float = 1, likes: int = 0) -> None:
        self.weights.append(weight)
        self.features.append(features.values)
        self.stars.append(stars)
        self.likes.append(likes)

    def ranker(self, config: Config) -> Network | None:
        """Gives the logits that a film is liked, rated and disliked. Lists are weighted as NDCG@10 weighs users."""
        if len(self.features) < _FEWEST_LISTS:
            return None
        stars = np.array(self.stars)
        targets = np.stack([stars >= LIKED_STARS, stars > 0, (stars > 0) & (stars < DISLIKED_STARS)], -1)
        outcomes, hits = targets.astype(np.float32), targets[..., 0].sum(axis=1, dtype=np.float32)
        if np.count_nonzero(hits) < _FEWEST_LISTS:
            return None
        weights = 1 / _DISCOUNTS[np.clip(self.likes, 1, 10) - 1] / np.sqrt(np.maximum(hits, 3))
        weights = (weights / np.mean(weights * hits)).astype(np.float32)
        gradient = partial(ranking_gradient, outcomes, weights)
        usual = outcomes.mean(axis=(0, 1)).clip(1e-3, 1 - 1e-3)
        return Network.fit(np.array(self.features), gradient, np.log(usual / (1 - usual)), config)

    def corrector(self, config: Config) -> Network | None:
        """Gives what to add to the first feature, the factors' stars, by least squares."""
        if len(self.features) < _FEWEST_LISTS:
            return None
        features, importance = np.array(self.features), np.array(self.weights, np.float32)[:, None, None]
        errors = (np.array(self.stars) - features[..., 0])[..., None]
        return Network.fit(features, lambda out, lists: (out - errors[lists]) * importance[lists], np.zeros(1), config)


class TrainingSet:
    """The three networks' examples. One in eight is of hidden gems, and one in five serves the content ranker too."""

    def __init__(self, index: FilmIndex, config: Config) -> None:
        self.head, self.content, self.stars = Examples(), Examples(), Examples()
        self._index, self._config, self._random = index, config.examples, np.random.default_rng(config.seed)

    def add(self, users: Users, signals: Signals, count: int) -> None:
        """`count` examples from `users`, whom `signals` must not have seen."""
        gems = self._index.little_known
        for number, place in enumerate(self._random.choice(len(users), count, p=users.sampling_weights)):
            shown, hidden = self._split(users.member(place))
            profile = signals.profile(shown)
            # Those who rate much make most of the ratings that are ever predicted.
            asked, weight = self._random.integers(len(hidden.stars), size=_STARS_ASKED), users.histories[place] ** 0.5
            self.stars.add(profile.features(hidden.positions[asked]), hidden.stars[asked], weight)

            allowed = ~self._index.catalogue.guessed & (gems if number % 8 == 0 else True)
            allowed[shown.positions] = False
            if signals.collaborative:
                self._add_head(CollaborativeScores(signals.collaborative, profile), allowed, hidden)
            if number % 5 == 0:
                self._add_content(profile, allowed, hidden)

    def _add_head(self, head: CollaborativeScores, allowed: Mask, hidden: Member) -> None:
        positions = head.candidates(allowed, _LONG_LIST)
        if len(positions) >= _LIST:
            further = self._random.choice(positions[_LEADING:], _LIST - _LEADING, replace=False)
            positions = np.concatenate([positions[:_LEADING], further])
            self._add_list(self.head, head.profile, positions, head.features(head.model.find(positions)[1]), hidden)

    def _add_content(self, profile: Profile, allowed: Mask, hidden: Member) -> None:
        # Half the lists stand for new releases: famous, but with no audience known. The rest stand for the tail.
        as_new = self._random.random() < 0.5
        kept = self._random.random(len(allowed), np.float32) < 0.3 if as_new else self._index.little_known
        content = ContentScores(self._index, profile, use_audience=not as_new)
        positions = content.candidates(allowed & kept, _LIST)
        if len(positions) == _LIST:
            self._add_list(self.content, profile, positions, content.features(positions), hidden)

    def _add_list(self, to: Examples, profile: Profile, positions: Ints, features: Features, hidden: Member) -> None:
        places = np.minimum(np.searchsorted(hidden.positions, positions), len(hidden.stars) - 1)
        stars = hidden.stars[places] * (hidden.positions[places] == positions)
        likes = int(np.count_nonzero(hidden.stars >= LIKED_STARS))
        to.add(profile.features(positions).joined(features), stars, likes=likes)

    def _split(self, user: Member) -> tuple[Member, Member]:
        """Shows most of their ratings, up to 400; or from one to 40, evenly on a log scale."""
        size, random = len(user.stars), self._random
        if random.random() < self._config.long_history_share:
            shown = min(int(size * random.uniform(0.5, 0.9)), 400)
        else:
            shown = int(math.exp(random.uniform(0.4, math.log(min(40, 0.8 * size)))))
        chosen = random.permutation(size) < shown
        return Member(user.positions[chosen], user.stars[chosen]), Member(user.positions[~chosen], user.stars[~chosen])
