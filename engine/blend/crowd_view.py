"""The head of the catalogue, scored for one member."""

import math

import numpy as np

from engine.arrays import Floats, Ints, Mask, best
from engine.blend.crowd import STEP, Crowd
from engine.blend.network import feature_table, standardised
from engine.blend.profile import Profile

_FAINT_PULL = 0.04
_ROWS_AT_ONCE = 48


class CrowdView:
    """The head as one member's ratings light it up."""

    def __init__(self, crowd: Crowd, profile: Profile) -> None:
        self.crowd, self.profile = crowd, profile
        self.known, self.slots = crowd.find(profile.positions)
        """Which of the member's films are in the head, and their slots."""
        self._interest, self._liked = profile.interest[self.known], profile.liked[self.known]
        self._warmth = (0.75 * self._liked + 0.25 * (profile.dislike[self.known] == 0)).astype(np.float32)
        self._weight = float(self._interest.sum()) + 0.1
        self._watch = _weighted_rows(self._interest * STEP, crowd.watch_weights, self.slots)
        self._like = _weighted_rows(self._warmth * STEP, crowd.like_weights, self.slots)
        # cos(i, j) · norm(j) / norm(i) is the damped share of i's raters who rated j.
        followers = _weighted_rows(self._interest * STEP / crowd.norms[self.slots], crowd.cosines, self.slots)
        followers *= crowd.norms
        self._follow = (followers + 0.1 * crowd.shares[0]) * crowd.shares[2] / self._weight
        self._standard = [standardised(scores) for scores in (self._watch, self._like, self._follow)]
        self.stars = profile.stars(crowd.films)
        self.rough = self._standard[0] + self._standard[1] + self._standard[2] + standardised(self.stars) / 2
        """A first score for every slot, good enough to choose candidates by."""

    def candidates(self, allowed: Mask, count: int) -> Ints:
        """The positions of the most promising allowed films."""
        return self.crowd.films[best(self.rough, allowed[self.crowd.films], count)]

    def features(self, slots: Ints) -> Floats:
        """slots × features."""
        profile, root = self.profile, math.sqrt(self._weight)
        watch, like, cosines = self._links(slots)
        above_mean, surprises = profile.above_mean[self.known], profile.leaning.surprises[self.known]
        interest, liked = self._interest[:, None], self._liked[:, None]
        close, drawn = cosines * cosines * cosines, np.maximum(watch, 0)
        unrated = self.rough.copy()
        unrated[self.slots] = -np.inf
        follow, log_shares = np.log(self._follow[slots]), self.crowd.log_shares.take(slots, axis=1)
        histories = self.crowd.raters_histories
        company = float(histories[self.slots].sum() + histories.mean()) / (len(self.slots) + 1)
        norms = self.crowd.norms
        lifts = np.log(cosines * (float(norms.max()) ** 2 / norms[slots]) / norms[self.slots, None] + 0.3)
        among_peers, of_peers = self._peer_features(slots)
        of_films = [
            np.arcsinh(self.rough[slots]),
            np.log1p(len(unrated) - np.searchsorted(np.sort(unrated), self.rough[slots])),
            *(np.arcsinh(scores[slots]) for scores in self._standard),
            self._watch[slots] / root,
            self._like[slots] / root,
            follow,
            follow - log_shares[1],
            self._interest @ lifts / self._weight,
            above_mean @ lifts / self._weight,
            above_mean @ watch / root,
            above_mean @ like / root,
            (watch * interest).max(axis=0, initial=0),
            (like * liked).max(axis=0, initial=0),
            (cosines * interest).max(axis=0, initial=0),
            (cosines * liked).max(axis=0, initial=0),
            self._interest @ cosines / self._weight,
            surprises @ close / (close.sum(axis=0) + 0.05),
            surprises @ drawn / (drawn.sum(axis=0) + 0.05),
            *log_shares,
            histories[slots],
            *among_peers,
        ]
        return feature_table(of_films, [math.log(self._weight), company, *of_peers])

    def _links(self, slots: Ints) -> list[Floats]:
        """The member's head films × slots, from the watch, like and cosine matrices."""
        cells, crowd = self._cells(slots), self.crowd
        return [matrix.take(cells) * STEP for matrix in (crowd.watch_weights, crowd.like_weights, crowd.cosines)]

    def _cells(self, slots: Ints) -> Ints:
        return self.slots[:, None] * len(self.crowd.films) + slots

    def _peer_features(self, slots: Ints) -> tuple[list[Floats], list[float]]:
        """How many of the member's nearest users rated and liked each film, in circles of three widths."""
        crowd, histories = self.crowd, self.crowd.peer_histories
        rarity = -crowd.log_shares[0, self.slots] + 1
        weights = np.array([self._interest, self._interest * rarity])
        overlap, rare_overlap = _weighted_rows(weights, crowd.peers, self.slots, presence=True)
        # About the log-likelihood that the member's films were drawn from each peer's: rare films and short
        # histories count for more.
        usual_history = float(crowd.shares[0].sum())
        evidence = np.maximum(rare_overlap + overlap * np.log(usual_history / (histories + 20)), 0)
        evidence = (evidence - evidence.max()) / math.sqrt(self._weight + 1)
        cosine = rare_overlap / np.sqrt(histories + 5)
        circles = np.array([np.exp(0.7 * evidence), np.exp(2 * evidence), (cosine / (cosine.max() + 1e-6)) ** 4])
        circles += 1e-9
        circles /= circles.sum(axis=1, keepdims=True)
        states = crowd.peers[slots]
        shares = [cells.astype(np.float32) @ circles.T for cells in (states > 0, states > 1)]
        of_peers = [float(circles[0] @ np.log(histories)), math.log(float(circles[0] @ circles[0]))]
        years = self.profile.traits.years[crowd.films[slots]]
        out_in_time = np.arcsinh(circles[0] @ crowd.peer_years - years)
        return [*np.log(np.hstack(shares).T + 0.003), out_in_time], of_peers

    def contributions(self, slots: Ints) -> Floats:
        """The member's head films × slots: each film's term in the two EASE scores, and a little of its cosine."""
        watch, like, cosines = self._links(slots)
        terms: Floats = self._interest[:, None] * (watch + cosines / 100) + self._warmth[:, None] * like
        return terms

    def aversion(self, slots: Ints) -> Floats:
        """For each slot, the share of its pull from the member's films that comes from ones they disliked."""
        pulls = np.square(np.maximum(self.crowd.watch_weights.take(self._cells(slots)) * STEP, 0))
        share: Floats = self.profile.dislike[self.known] @ pulls / (pulls.sum(axis=0) + _FAINT_PULL**2)
        return share


def _weighted_rows(weights: Floats, matrix: Ints, rows: Ints, *, presence: bool = False) -> Floats:
    """`weights @ matrix[rows]`; with `presence`, a cell counts as 1 if it is positive.

    A few rows at a time stay in the processor's cache, and a history of thousands of films takes no more memory.
    """
    total = np.zeros((*weights.shape[:-1], matrix.shape[1]), np.float32)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        cells = matrix[rows[part]]
        total += weights[..., part] @ (cells > 0 if presence else cells).astype(np.float32)
    return total
