"""The fitted blend, and one member's scores from it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from engine.arrays import Floats, Ints, Mask, sigmoid
from engine.catalogue.films import Member
from engine.catalogue.frames import RatingTable
from engine.catalogue.users import Users
from engine.config import AdjustmentConfig, Config
from engine.index import FilmIndex
from engine.scorers.base import MemberScorer, Query, Scorer, Scores, on_star_scale
from engine.scorers.blend.autoencoder import Autoencoder
from engine.scorers.blend.collaborative import CollaborativeScores
from engine.scorers.blend.content import ContentScores
from engine.scorers.blend.network import Features, Network
from engine.scorers.blend.profile import GenreFocus
from engine.scorers.blend.training import Signals, fit_networks, probe

_TAIL_SHARE = 4
"""One candidate in this many may come from outside the head."""
_COLD_START_YEARS = 10
_FILMS_AT_ONCE = 2000


@dataclass(frozen=True, eq=False)
class Blend(Scorer):
    """A network is None where the dataset was too small to train it; the retrieval scores then stand."""

    signals: Signals
    head_ranker: Network | None
    content_ranker: Network | None
    star_corrector: Network | None
    autoencoder: Autoencoder | None
    adjustments: AdjustmentConfig
    famous_above: float
    """The fame that a hidden gem does not exceed."""
    probe: dict[str, float]
    """Each feature's value for a fixed example, which shows whether the code still computes the same."""

    @classmethod
    def fit(
        cls, index: FilmIndex, table: RatingTable, config: Config, progress: Callable[[float], None]
    ) -> Self | None:
        if index.guide:
            return None  # its networks would learn the tastes of the dataset's time
        everyone = Users.of(table, config)
        networks, signals = fit_networks(index, everyone, config, progress)
        head = signals.collaborative
        autoencoder = Autoencoder.fit(everyone, signals, head, config) if networks[0] and head else None
        famous_above = float(signals.traits.fame[index.little_known].max())
        return cls(signals, *networks, autoencoder, config.adjustments, famous_above, probe(index, signals))

    def extended(self, index: FilmIndex) -> Self:
        signals = self.signals.extended(index)
        return replace(self, signals=signals, probe=probe(index, signals))

    def is_current(self, index: FilmIndex) -> bool:
        now = probe(index, self.signals)
        return list(now) == list(self.probe) and np.allclose([*now.values()], [*self.probe.values()], 0.01, 0.01)

    def for_member(self, index: FilmIndex, query: Query) -> "BlendScorer":
        return BlendScorer(self, index, query.member)

    @cached_property
    def gems(self) -> Mask:
        return self.signals.traits.fame <= self.famous_above

    @cached_property
    def tail(self) -> Mask:
        """The films outside the head."""
        outside = np.ones(len(self.signals.traits), bool)
        if self.signals.collaborative:
            outside[self.signals.collaborative.films] = False
        return outside

    @cached_property
    def famous_tail(self) -> Mask:
        """Well known, though the ratings say next to nothing of them: mostly new releases."""
        return self.tail & ~self.gems


class BlendScorer(MemberScorer):
    def __init__(self, blend: Blend, index: FilmIndex, member: Member) -> None:
        super().__init__(index, member)
        self._blend, self._traits, self._profile = blend, blend.signals.traits, blend.signals.profile(member)
        self._focus = GenreFocus(self._profile)

    @cached_property
    def _head(self) -> CollaborativeScores | None:
        collaborative = self._blend.signals.collaborative
        return CollaborativeScores(collaborative, self._profile) if collaborative else None

    @cached_property
    def _content(self) -> ContentScores:
        return ContentScores(self.index, self._profile)

    @cached_property
    def _head_weight(self) -> float:
        """How far the head's ranker speaks for this member: wholly, once half of their films are in the head."""
        if self._head is None:
            return 0.0
        return min(1.0, 2 * float(self._head.known.mean())) if len(self.member.stars) else 1.0

    def candidates(self, allowed: Mask, count: int) -> Ints:
        found = self._candidates(allowed, count)
        if self._focus.strength < 0.5:
            return found
        in_focus = self._focus.mismatch(np.arange(len(allowed))) < self._focus.strength / 2
        return np.union1d(found, self._candidates(allowed & in_focus, count // 2))

    def _candidates(self, allowed: Mask, count: int) -> Ints:
        blend = self._blend
        inside = self._head.candidates(allowed, count) if self._head else np.empty(0, np.intp)
        if self._head_weight < 1:
            return np.union1d(inside, self._content.candidates(allowed, count))
        # An obscure film cannot outscore a full list of the head's best, so it is not worth the time.
        narrow = len(inside) < count or np.count_nonzero(~blend.gems[inside]) < count // _TAIL_SHARE
        outside = allowed & (blend.tail if narrow else blend.famous_tail)
        if not outside.any():
            return inside
        wanted = max(count - len(inside), count // _TAIL_SHARE)
        return np.concatenate([inside, self._content.candidates(outside, wanted)])

    def score(self, positions: Ints) -> Scores:
        features, costs = self._profile.features(positions), self._blend.adjustments
        logits = np.zeros((len(positions), 3), np.float32)
        weight, aversion = np.zeros((2, len(positions)), np.float32)
        if self._head:
            inside, slots = self._head.model.find(positions)
            weight[inside] = self._head_weight
            logits[inside] = self._head_weight * self._head_logits(self._head, slots, features.rows(inside))
            aversion[inside] = self._head.aversion(slots)
        if (rest := weight < 1).any():
            logits[rest] += (1 - weight[rest, None]) * self._content_logits(positions[rest], features.rows(rest))
        liked, rated, disliked = sigmoid(logits.astype(np.float64)).T
        risk = disliked / (np.maximum(rated, liked + disliked) + 1e-12)
        stars, count = self._stars(features), len(self.member.stars)
        cost = costs.dislike_cost * count / (count + 20) * risk + costs.aversion_cost * aversion
        cost += costs.focus_cost * self._focus.mismatch(positions)
        return Scores(liked * np.exp(-cost), stars, stars >= self.least_stars, liked)

    def _head_logits(self, head: CollaborativeScores, slots: Ints, features: Features) -> Floats:
        blend, adjustments = self._blend, self._blend.adjustments
        if not blend.head_ranker:
            return _untrained(np.arcsinh(head.retrieval_score[slots]) - 2)
        logits = blend.head_ranker(features.joined(head.features(slots)).values)
        weight = adjustments.autoencoder_weight * (1 - len(head.slots) / adjustments.autoencoder_until)
        if blend.autoencoder and weight > 0:
            encoded = blend.autoencoder.logits(head.slots, self.member.stars[head.known])[slots]
            # All three move together, which keeps the risk of a dislike as the ranker saw it.
            logits += weight * (encoded - logits[:, 0])[:, None]
        return logits

    def _content_logits(self, positions: Ints, features: Features) -> Floats:
        if ranker := self._blend.content_ranker:
            return ranker(features.joined(self._content.features(positions)).values)
        return _untrained(self._content.retrieval_score(positions) / 2)

    def stars(self, positions: Ints) -> Floats:
        parts = np.array_split(positions, len(positions) // _FILMS_AT_ONCE + 1)
        return np.concatenate([self._stars(self._profile.features(part)) for part in parts])

    def _stars(self, features: Features) -> Floats:
        corrector, stars = self._blend.star_corrector, features["stars"]
        return on_star_scale(stars + corrector(features.values)[:, 0] if corrector else stars)

    def contributions(self, positions: Ints) -> Floats:
        terms = np.zeros((len(self.member.stars), len(positions)), np.float32)
        if self._head:
            inside, slots = self._head.model.find(positions)
            terms[np.ix_(self._head.known, inside)] = self._head.contributions(slots)
            # A film that adds to a score makes a better reason the more it also resembles the pick.
            terms *= self._profile.similarity(positions) + 0.25
        return terms

    def similarity(self, rated: Ints, positions: Ints) -> Floats:
        same_audience = np.maximum(self._traits.audience[rated] @ self._traits.audience[positions].T, 0)
        alike: Floats = self.index.content.pairwise(rated, positions) + 0.3 * same_audience**2
        return alike

    def hidden_gems(self) -> Mask:
        return self._blend.gems

    def mass_appeal(self, positions: Ints) -> Floats:
        appeal: Floats = self._traits.fame[positions] + self._blend.signals.factors.vectors[positions, 0]
        return appeal

    def cold_start(self, positions: Ints) -> Mask:
        age = self._traits.scales.newest_year - self._traits.years[positions]
        new: Mask = (age < 0) | (self.index.catalogue.guessed[positions] & (age < _COLD_START_YEARS))
        return new


def _untrained(liking: Floats) -> Floats:
    """Logits for a dataset too small to train a network: it is rated if liked, and no dislike is foreseen."""
    return np.column_stack([liking, liking, np.full_like(liking, -30)])
