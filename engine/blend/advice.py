"""What the blend makes of one member: candidates, their chances and stars, and the reasons."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints, Mask, best
from engine.blend.crowd_view import CrowdView
from engine.blend.focus import Focus
from engine.blend.model import Blend
from engine.blend.network import chances
from engine.blend.outskirts import ContentView, likeness
from engine.catalogue import Member
from engine.library import Library
from engine.picks import DISLIKED_STARS, LIKED_STARS, MAX_STARS, MIN_STARS, Depth

CANDIDATES = 120
_DISLIKE_COST = 2.0
_DISLIKE_DOUBT = 20
"""A dislike is hard to foresee from few ratings, so its cost is half at this many."""
_SECOND_OPINION = 0.42
_SECOND_OPINION_ENDS = 50
"""The autoencoder's say is `_SECOND_OPINION` at first, and falls evenly to nothing at this many ratings."""
_AVERSION = 1.2
_STRAYING_COST = 2.8
_SOFT_CEILING = 4.5
_OUTSKIRTS_SHARE = 4
_MOST_REASONS = 2
_BARE_KINSHIP = 0.25
"""A film that adds to a score makes a better reason the more it also resembles the pick."""
_WEAKEST_REASON = 0.3
"""Of the strongest."""
_MOST_FILMS_COMPARED = 300
_AT_ONCE = 2000


@dataclass(frozen=True, eq=False)
class Appraisal:
    """One value for each film asked about."""

    chance: Floats
    """That the member goes on to watch the film and gives it four stars or more."""
    score: Floats
    """What lists are ordered by: `chance`, lowered by the risk of a dislike. Between 0 and 1."""
    stars: Floats
    acceptable: Mask
    """False where the stars are under both three and the member's own mean."""


class Advice:
    """Made for one request and one thread. Films are positions in the catalogue."""

    def __init__(self, blend: Blend, library: Library, member: Member) -> None:
        self.blend, self.library, self.member = blend, library, member
        self._profile = blend.signals.profile(member)
        self._focus = Focus(self._profile)
        self._floor = min(DISLIKED_STARS, float(member.stars.mean())) if len(member.stars) else MIN_STARS

    @cached_property
    def _crowd(self) -> CrowdView | None:
        crowd = self.blend.signals.crowd
        return CrowdView(crowd, self._profile) if crowd else None

    @cached_property
    def _content(self) -> ContentView:
        return ContentView(self.library, self._profile)

    @cached_property
    def _trust(self) -> float:
        """How far the head's ratings speak for this member: wholly, once half of their films are in it."""
        if self._crowd is None:
            return 0.0
        return min(1.0, 2 * float(self._crowd.known.mean())) if len(self.member.stars) else 1.0

    def candidates(self, allowed: Mask, count: int = CANDIDATES, depth: Depth = "balanced") -> Ints:
        """The allowed films that are worth appraising: at least `count` of them, if there are as many."""
        allowed = allowed & self.blend.gems if depth == "hidden-gems" else allowed
        found = self._candidates(allowed, count)
        if self._focus.strength < 0.5:
            return found
        in_focus = self._focus.straying(np.arange(len(allowed))) < self._focus.strength / 2
        return np.union1d(found, self._candidates(allowed & in_focus, count // 2))

    def _candidates(self, allowed: Mask, count: int) -> Ints:
        blend = self.blend
        inside = self._crowd.candidates(allowed, count) if self._crowd else np.empty(0, np.intp)
        if self._trust < 1:
            return np.union1d(inside, self._content.candidates(allowed, count))
        # An obscure film cannot outscore a full list of the head's best, so it is not worth the time.
        narrow = len(inside) < count or np.count_nonzero(~blend.gems[inside]) < count // _OUTSKIRTS_SHARE
        outside = allowed & (blend.outskirts if narrow else blend.famous_outskirts)
        if not outside.any():
            return inside
        wanted = max(count - len(inside), count // _OUTSKIRTS_SHARE)
        return np.concatenate([inside, self._content.candidates(outside, wanted)])

    def appraise(self, positions: Ints) -> Appraisal:
        """Any films, whether or not they were candidates."""
        features = self._profile.features(positions)
        logits, aversion = np.zeros((len(positions), 3), np.float32), np.zeros(len(positions), np.float32)
        trust = np.zeros(len(positions), np.float32)
        if self._crowd:
            inside, slots = self._crowd.crowd.find(positions)
            trust[inside] = self._trust
            logits[inside] = self._trust * self._crowd_logits(self._crowd, slots, features[inside])
            aversion[inside] = self._crowd.aversion(slots)
        if (rest := trust < 1).any():
            logits[rest] += (1 - trust[rest, None]) * self._content_logits(positions[rest], features[rest])
        liked, rated, disliked = chances(logits.astype(np.float64)).T
        risk = disliked / (np.maximum(rated, liked + disliked) + 1e-12)
        stars = self._corrected(features)
        caution = _DISLIKE_COST * len(self.member.stars) / (len(self.member.stars) + _DISLIKE_DOUBT)
        costs = caution * risk + _AVERSION * aversion + _STRAYING_COST * self._focus.straying(positions)
        return Appraisal(liked, liked * np.exp(-costs), stars, stars >= self._floor)

    def _crowd_logits(self, view: CrowdView, slots: Ints, features: Floats) -> Floats:
        if not (ranker := self.blend.crowd_ranker):
            return _untrained(np.arcsinh(view.rough[slots]) - 2)
        logits = ranker(np.hstack([features, view.features(slots)]))
        say = _SECOND_OPINION * (1 - len(view.slots) / _SECOND_OPINION_ENDS)
        if self.blend.autoencoder and say > 0:
            second_opinion = self.blend.autoencoder.logits(view.slots, self.member.stars[view.known])[slots]
            # All three move together, which keeps the risk of a dislike as the ranker saw it.
            logits += say * (second_opinion - logits[:, 0])[:, None]
        return logits

    def _content_logits(self, positions: Ints, features: Floats) -> Floats:
        if ranker := self.blend.content_ranker:
            return ranker(np.hstack([features, self._content.features(positions)]))
        return _untrained(self._content.rough(positions) / 2)

    def stars(self, positions: Ints) -> Floats:
        parts = np.array_split(positions, len(positions) // _AT_ONCE + 1)
        return np.concatenate([self._corrected(self._profile.features(part)) for part in parts])

    def _corrected(self, features: Floats) -> Floats:
        corrector = self.blend.star_corrector
        stars = features[:, 0] + corrector(features)[:, 0] if corrector else features[:, 0]
        # Nobody is sure to give five, so the top of the scale is neared and never reached.
        room = MAX_STARS - _SOFT_CEILING
        held: Floats = np.clip(stars, MIN_STARS, _SOFT_CEILING) + room * np.tanh(
            np.maximum(stars - _SOFT_CEILING, 0) / room
        )
        return held

    def reasons(self, positions: Ints) -> list[Ints]:
        """For each film, the member's liked films that add most to its score, strongest first."""
        member = self.member
        # Someone who has given no four has still told us their favourites.
        liked = member.stars >= max(min(LIKED_STARS, member.stars.max(initial=0)), DISLIKED_STARS)
        if not liked.any():
            return [np.empty(0, np.intp)] * len(positions)
        pulls = np.zeros((len(liked), len(positions)), np.float32)
        if self._crowd:
            inside, slots = self._crowd.crowd.find(positions)
            pulls[np.ix_(self._crowd.known, inside)] = self._crowd.contributions(slots)
            pulls *= self._profile.kinship(positions) + _BARE_KINSHIP
        pulls *= liked[:, None] & (member.positions[:, None] != positions)
        if (unexplained := pulls.max(axis=0) <= 0).any():
            rows = best(member.stars, liked, _MOST_FILMS_COMPARED)
            rated, films = member.positions[rows], positions[unexplained]
            alike = likeness(self.library, self._profile, rated, films)
            pulls[np.ix_(rows, unexplained)] = alike * (rated[:, None] != films)
        strongest = np.argsort(-pulls, axis=0, kind="stable")[:_MOST_REASONS]
        strengths = np.take_along_axis(pulls, strongest, axis=0)
        telling = strengths > np.maximum(_WEAKEST_REASON * strengths[0], 0)
        return [films[kept] for films, kept in zip(member.positions[strongest].T, telling.T, strict=True)]


def _untrained(liking: Floats) -> Floats:
    """Logits for a dataset too small to train a network: it is rated if liked, and no dislike is foreseen."""
    return np.column_stack([liking, liking, np.full_like(liking, -30)])
