"""What the ratings say of the most-rated few thousand films, the head: which go together, and who has seen them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints, Mask, best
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

Steps = NDArray[np.int16]
"""Values between −1 and 1 as multiples of `STEP`. The three head × head matrices are most of a model's memory."""
STEP = np.float32(1 / 32767)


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
    steps: Steps = np.rint(values.clip(-1, 1) / STEP).astype(np.int16)
    return steps
