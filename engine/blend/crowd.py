"""What the ratings say of the most-rated few thousand films, the head: which go together, and who has seen them."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints, Mask, best
from engine.blend.network import feature_table, standardised
from engine.blend.profile import Profile
from engine.blend.traits import Traits
from engine.blend.users import Users
from engine.ease import ease_weights
from engine.picks import DISLIKED_STARS, LIKED_STARS

_HEAD = 3000
_FEWEST_RATERS = 3
_RECENT_YEARS = 8
_HEAD_SHARE_OF_A_RECENT_YEAR = 0.015
_MOST_USERS = 50_000
_MOST_PEERS = 2500
_RIDGE = 100
_DROPOUT = 0.5
_DOUBT_RATERS = 3
_FAINT_PULL = 0.04

Steps = NDArray[np.int16]
"""Values between −1 and 1 as multiples of `_STEP`. The three head × head matrices are most of a model's memory."""
_STEP = np.float32(1 / 32767)


@dataclass(frozen=True, eq=False)
class Crowd:
    """Films of the head are numbered by slot. The three square matrices lead from a rated film to a candidate."""

    films: Ints
    """Each slot's position in the catalogue, ascending."""
    watch_weights: Steps
    """EASE on who rated what."""
    like_weights: Steps
    """EASE on who liked what."""
    cosines: Steps
    """Damped cosine of who rated what."""
    norms: Floats
    shares: Floats
    """4 × slots: the share of users who rated it and who liked it, and of its raters who liked and disliked it."""
    raters_histories: Floats
    """The mean ln(number of ratings) of each film's raters: some films are seen only by people who see everything."""
    peers: Ints
    """slots × a sample of users: 0 unrated, 1 rated, 2 liked."""
    peer_histories: Floats
    peer_years: Floats
    """The year of each peer's newest films, which is about when they were rating."""

    @classmethod
    def fit(cls, users: Users, traits: Traits) -> Self | None:
        """None where too few films have raters enough."""
        films = _head(users, traits, _HEAD)
        if len(films) < 2:
            return None
        users = users.only(users.histories > 1).only(slice(_MOST_USERS))
        if not len(users):
            return None
        # Someone who rates everything says little about which two films go together.
        say = (users.histories + 10.0) ** -0.5
        usual_say = np.average(say, weights=users.histories)
        watched, liked = (np.zeros((len(films), len(films)), np.float32) for _ in range(2))
        counts = np.zeros((4, len(films)), np.float32)
        for chunk in users.chunks():
            roots = np.sqrt((np.diff(chunk.indptr) + 10.0) ** -0.5 / usual_say).astype(np.float32)[:, None]
            head_stars = chunk[:, films]
            for row, kind in enumerate((head_stars.data > 0, head_stars.data >= LIKED_STARS)):
                counts[row] += np.bincount(head_stars.indices[kind], minlength=len(films))
            counts[2] += np.bincount(head_stars.indices[head_stars.data < DISLIKED_STARS], minlength=len(films))
            counts[3] += np.log(np.diff(chunk.indptr)) @ (head_stars > 0)
            stars = head_stars.toarray()
            for gram, cells in ((watched, stars > 0), (liked, stars >= LIKED_STARS)):
                weighted = cells * roots
                gram += weighted.T @ weighted
        raters, likes, dislikes, histories = counts
        shares = [(raters + 0.5) / len(users), (likes + 0.5) / len(users), (likes + 2) / (raters + 4)]
        norms = np.sqrt(watched.diagonal() + _DOUBT_RATERS)
        cosines = watched / norms / norms[:, None]
        peers = users.only(np.argsort(users.histories < 10, kind="stable")[:_MOST_PEERS])
        peer_stars = peers.matrix()[:, films].T.tocsr()
        peer_stars.data = 1 + (peer_stars.data >= LIKED_STARS).astype(np.uint8)
        return cls(
            films,
            _in_steps(ease_weights(watched, _RIDGE + _DROPOUT * watched.diagonal())),
            _in_steps(ease_weights(liked, _RIDGE + _DROPOUT * liked.diagonal())),
            _in_steps(cosines),
            norms,
            np.array([*shares, (dislikes + 1) / (raters + 6)]),
            (histories + 3 * histories.sum() / raters.sum()) / (raters + 3),
            peer_stars.toarray(),
            peers.histories.astype(np.float32),
            np.array([_late_year(traits.years[peers.member(peer).positions]) for peer in range(len(peers))]),
        )

    def find(self, positions: Ints) -> tuple[Mask, Ints]:
        """Which of these films are in the head, and the slots of those."""
        slots = np.minimum(np.searchsorted(self.films, positions), len(self.films) - 1)
        inside: Mask = self.films[slots] == positions
        return inside, slots[inside]

    @cached_property
    def log_shares(self) -> Floats:
        return np.log(self.shares)


class CrowdView:
    """The head as one member's ratings light it up."""

    def __init__(self, crowd: Crowd, profile: Profile) -> None:
        self.crowd, self.profile = crowd, profile
        self.known, self.slots = crowd.find(profile.positions)
        """Which of the member's films are in the head, and their slots."""
        self._interest, self._liked = profile.interest[self.known], profile.liked[self.known]
        self._warmth = 0.75 * self._liked + 0.25 * (profile.dislike[self.known] == 0)
        self._weight = float(self._interest.sum()) + 0.1
        matrices = (crowd.watch_weights, crowd.like_weights, crowd.cosines)
        self._rows = [matrix[self.slots] * _STEP for matrix in matrices]
        watch_rows, like_rows, cosine_rows = self._rows
        self._warmth = self._warmth.astype(np.float32)
        self._watch, self._like = self._interest @ watch_rows, self._warmth @ like_rows
        # cos(i, j) · norm(j) / norm(i) is the damped share of i's raters who rated j.
        followers = (self._interest / crowd.norms[self.slots]) @ cosine_rows * crowd.norms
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
        watch, like, cosines = (rows.take(slots, axis=1) for rows in self._rows)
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

    def _peer_features(self, slots: Ints) -> tuple[list[Floats], list[float]]:
        """How many of the member's nearest users rated and liked each film, in circles of three widths."""
        crowd, histories = self.crowd, self.crowd.peer_histories
        shared = (crowd.peers[self.slots] > 0).astype(np.float32)
        rarity = -crowd.log_shares[0, self.slots] + 1
        overlap, rare_overlap = np.array([self._interest, self._interest * rarity]) @ shared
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
        watch, like, cosines = (rows.take(slots, axis=1) for rows in self._rows)
        terms: Floats = self._interest[:, None] * (watch + cosines / 100) + self._warmth[:, None] * like
        return terms

    def aversion(self, slots: Ints) -> Floats:
        """For each slot, the share of its pull from the member's films that comes from ones they disliked."""
        pulls = np.square(np.maximum(self._rows[0].take(slots, axis=1), 0))
        share: Floats = self.profile.dislike[self.known] @ pulls / (pulls.sum(axis=0) + _FAINT_PULL**2)
        return share


def _late_year(years: Floats) -> np.float32:
    return np.float32(np.sort(years)[int(0.95 * len(years))])


def _head(users: Users, traits: Traits, size: int) -> Ints:
    """The most-rated films. Recent ones have had little time to be rated, so each recent year has places kept."""
    enough, ages = users.raters >= _FEWEST_RATERS, traits.ages(slice(None))
    priority = users.raters.copy()
    for age in range(_RECENT_YEARS):
        priority[best(users.raters, ages == age, int(size * _HEAD_SHARE_OF_A_RECENT_YEAR))] += len(users)
    return np.sort(best(priority, enough, size))


def _in_steps(values: Floats) -> Steps:
    steps: Steps = np.rint(values.clip(-1, 1) / _STEP).astype(np.int16)
    return steps
