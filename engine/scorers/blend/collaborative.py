"""Item-to-item and user-based signals over the head: the few thousand most-rated films."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints, Mask, best, ease_weights, standardised
from engine.catalogue.users import Users, filled
from engine.config import CollaborativeConfig
from engine.picks import DISLIKED_STARS, LIKED_STARS
from engine.scorers.blend.features import FilmFeatures
from engine.scorers.blend.network import Features
from engine.scorers.blend.profile import Profile

_ROWS_AT_ONCE = 48
_NEIGHBOUR_SHARES = [
    f"{kernel} neighbours who {did}" for did in ("rated", "liked") for kernel in ("wide", "close", "cosine")
]

Quantised = NDArray[np.int16]
"""Values between −1 and 1 as multiples of `STEP`. The three head × head matrices are most of a model's memory."""
STEP = np.float32(1 / 32767)


@dataclass(frozen=True, eq=False)
class Collaborative:
    """Films of the head are numbered by slot. The three square matrices lead from a rated film to a candidate."""

    films: Ints
    """Each slot's position in the catalogue, ascending."""
    watch_weights: Quantised
    """EASE on who rated what."""
    like_weights: Quantised
    """EASE on who liked what."""
    cosines: Quantised
    """Damped cosine of who rated what."""
    norms: Floats
    shares: Floats
    """4 × slots: the share of users who rated it and who liked it, and of its raters who liked and disliked it."""
    raters_histories: Floats
    """The mean ln(number of ratings) of each film's raters: some films are seen only by people who see everything."""
    trends: Floats
    """ln(likes with recent raters counting for more / likes)."""
    neighbours: Ints
    """slots × a sample of users: 0 unrated, 1 rated, 2 liked."""
    neighbour_histories: Floats
    neighbour_years: Floats
    """The year of each neighbour's newest films, which is about when they were rating."""

    @classmethod
    def fit(cls, users: Users, traits: FilmFeatures, config: CollaborativeConfig) -> Self | None:
        """None where too few films have raters enough."""
        films = _head(users, traits, config)
        if len(films) < 2:
            return None
        users = users.only(users.histories > 1).only(slice(config.most_users))
        if not len(users):
            return None
        # Someone who rates everything says little about which two films go together.
        weight = (users.histories + 10.0) ** -0.5
        mean_weight = np.average(weight, weights=users.histories)
        watched, liked = (np.zeros((len(films), len(films)), np.float32) for _ in range(2))
        counts = np.zeros((5, len(films)), np.float32)
        for part in users.parts():
            chunk = part.matrix()
            roots = np.sqrt((np.diff(chunk.indptr) + 10.0) ** -0.5 / mean_weight).astype(np.float32)[:, None]
            head_stars = chunk[:, films]
            for row, kind in enumerate((head_stars.data > 0, head_stars.data >= LIKED_STARS)):
                counts[row] += np.bincount(head_stars.indices[kind], minlength=len(films))
            counts[2] += np.bincount(head_stars.indices[head_stars.data < DISLIKED_STARS], minlength=len(films))
            counts[3] += np.log(np.diff(chunk.indptr)) @ (head_stars > 0)
            counts[4] += part.weights @ filled(head_stars, head_stars.data >= LIKED_STARS)
            stars = head_stars.toarray()
            for gram, cells in ((watched, stars > 0), (liked, stars >= LIKED_STARS)):
                weighted = cells * roots
                gram += weighted.T @ weighted
        raters, likes, dislikes, histories, recent_likes = counts
        shares = [(raters + 0.5) / len(users), (likes + 0.5) / len(users), (likes + 2) / (raters + 4)]
        norms = np.sqrt(watched.diagonal() + 3)
        cosines = watched / norms / norms[:, None]
        neighbours = users.only(np.argsort(users.histories < 10, kind="stable")[: config.most_neighbours])
        neighbour_stars = neighbours.matrix()[:, films].T.tocsr()
        neighbour_stars.data = 1 + (neighbour_stars.data >= LIKED_STARS).astype(np.uint8)
        return cls(
            films,
            _quantised(ease_weights(watched, config.ridge + config.dropout * watched.diagonal())),
            _quantised(ease_weights(liked, config.ridge + config.dropout * liked.diagonal())),
            _quantised(cosines),
            norms,
            np.array([*shares, (dislikes + 1) / (raters + 6)]),
            (histories + 3 * histories.sum() / raters.sum()) / (raters + 3),
            np.log((recent_likes + 3) / (likes + 3)),
            neighbour_stars.toarray(),
            neighbours.histories.astype(np.float32),
            np.array(
                [
                    _late_year(traits.years[neighbours.member(neighbour).positions])
                    for neighbour in range(len(neighbours))
                ]
            ),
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


def _head(users: Users, traits: FilmFeatures, config: CollaborativeConfig) -> Ints:
    """The most-rated films, with places kept for each recent year."""
    enough, ages = users.raters >= config.fewest_raters, traits.ages(slice(None))
    priority = users.raters.copy()
    for age in range(config.recent_years):
        priority[best(users.raters, ages == age, int(config.head * config.recent_share))] += len(users)
    return np.sort(best(priority, enough, config.head))


def _quantised(values: Floats) -> Quantised:
    steps: Quantised = np.rint(values.clip(-1, 1) / STEP).astype(np.int16)
    return steps


class CollaborativeScores:
    """One member's collaborative scores for the head."""

    def __init__(self, model: Collaborative, profile: Profile) -> None:
        self.model, self.profile = model, profile
        self.known, self.slots = model.find(profile.positions)
        """Which of the member's films are in the head, and their slots."""
        self._interest, self._liked = profile.interest[self.known], profile.liked[self.known]
        self._preference = (0.75 * self._liked + 0.25 * (profile.dislike[self.known] == 0)).astype(np.float32)
        self._weight = float(self._interest.sum()) + 0.1
        self._watch = _weighted_rows(self._interest * STEP, model.watch_weights, self.slots)
        self._like = _weighted_rows(self._preference * STEP, model.like_weights, self.slots)
        # cos(i, j) · norm(j) / norm(i) is the damped share of i's raters who rated j.
        followers = _weighted_rows(self._interest * STEP / model.norms[self.slots], model.cosines, self.slots)
        followers *= model.norms
        self._follow = (followers + 0.1 * model.shares[0]) * model.shares[2] / self._weight
        self._standard = [standardised(scores) for scores in (self._watch, self._like, self._follow)]
        self.stars = profile.stars(model.films)
        self.retrieval_score = self._standard[0] + self._standard[1] + self._standard[2] + standardised(self.stars) / 2
        """A first score for every slot, good enough to choose candidates by."""

    def candidates(self, allowed: Mask, count: int) -> Ints:
        """The positions of the most promising allowed films."""
        return self.model.films[best(self.retrieval_score, allowed[self.model.films], count)]

    def features(self, slots: Ints) -> Features:
        profile, root = self.profile, math.sqrt(self._weight)
        watch, like, cosines = self._links(slots)
        above_mean, residuals = profile.above_mean[self.known], profile.posterior.residuals[self.known]
        interest, liked = self._interest[:, None], self._liked[:, None]
        close, drawn = cosines * cosines * cosines, np.maximum(watch, 0)
        unrated = self.retrieval_score.copy()
        unrated[self.slots] = -np.inf
        follow, log_shares = np.log(self._follow[slots]), self.model.log_shares.take(slots, axis=1)
        histories = self.model.raters_histories
        raters_history = float(histories[self.slots].sum() + histories.mean()) / (len(self.slots) + 1)
        norms, trends = self.model.norms, self.model.trends
        own_trend = float(trends[self.slots].sum()) / (len(self.slots) + 1)
        lifts = np.log(cosines * (float(norms.max()) ** 2 / norms[slots]) / norms[self.slots, None] + 0.3)
        among_neighbours, of_neighbours = self._neighbour_features(slots)
        of_films = {
            "retrieval score": np.arcsinh(self.retrieval_score[slots]),
            "retrieval rank": np.log1p(len(unrated) - np.searchsorted(np.sort(unrated), self.retrieval_score[slots])),
            "watch EASE, standardised": np.arcsinh(self._standard[0][slots]),
            "like EASE, standardised": np.arcsinh(self._standard[1][slots]),
            "co-rating, standardised": np.arcsinh(self._standard[2][slots]),
            "watch EASE": self._watch[slots] / root,
            "like EASE": self._like[slots] / root,
            "co-rating": follow,
            "co-rating over likes": follow - log_shares[1],
            "mean lift": self._interest @ lifts / self._weight,
            "lift by stars": above_mean @ lifts / self._weight,
            "watch EASE by stars": above_mean @ watch / root,
            "like EASE by stars": above_mean @ like / root,
            "greatest watch weight": (watch * interest).max(axis=0, initial=0),
            "greatest like weight": (like * liked).max(axis=0, initial=0),
            "greatest cosine": (cosines * interest).max(axis=0, initial=0),
            "greatest cosine to a liked film": (cosines * liked).max(axis=0, initial=0),
            "mean cosine": self._interest @ cosines / self._weight,
            "residuals by cosine": residuals @ close / (close.sum(axis=0) + 0.05),
            "residuals by EASE": residuals @ drawn / (drawn.sum(axis=0) + 0.05),
            **dict(
                zip(
                    ("users who rated", "users who liked", "raters who liked", "raters who disliked"),
                    log_shares,
                    strict=True,
                )
            ),
            "raters' histories": histories[slots],
            "trend": trends[slots],
            "trend of both": trends[slots] * own_trend,
        }
        of_member = {"ratings in the head": math.log(self._weight), "own films' raters' histories": raters_history}
        return Features.of(of_films | among_neighbours, of_member | of_neighbours | {"own films' trend": own_trend})

    def _links(self, slots: Ints) -> list[Floats]:
        """The member's head films × slots, from the watch, like and cosine matrices."""
        cells, model = self._cells(slots), self.model
        return [matrix.take(cells) * STEP for matrix in (model.watch_weights, model.like_weights, model.cosines)]

    def _cells(self, slots: Ints) -> Ints:
        return self.slots[:, None] * len(self.model.films) + slots

    def _neighbour_features(self, slots: Ints) -> tuple[dict[str, Floats], dict[str, float]]:
        """How many of the member's nearest users rated and liked each film, under three kernels."""
        model, histories = self.model, self.model.neighbour_histories
        rarity = -model.log_shares[0, self.slots] + 1
        weights = np.array([self._interest, self._interest * rarity])
        overlap, rare_overlap = _weighted_rows(weights, model.neighbours, self.slots, presence=True)
        # About the log-likelihood that the member's films were drawn from each neighbour's: rare films and short
        # histories count for more.
        usual_history = float(model.shares[0].sum())
        evidence = np.maximum(rare_overlap + overlap * np.log(usual_history / (histories + 20)), 0)
        evidence = (evidence - evidence.max()) / math.sqrt(self._weight + 1)
        cosine = rare_overlap / np.sqrt(histories + 5)
        kernels = np.array([np.exp(0.7 * evidence), np.exp(2 * evidence), (cosine / (cosine.max() + 1e-6)) ** 4])
        kernels += 1e-9
        kernels /= kernels.sum(axis=1, keepdims=True)
        states = model.neighbours[slots]
        shares = [cells.astype(np.float32) @ kernels.T for cells in (states > 0, states > 1)]
        of_neighbours = {
            "neighbours' histories": float(kernels[0] @ np.log(histories)),
            "neighbours' concentration": math.log(float(kernels[0] @ kernels[0])),
        }
        years = self.profile.traits.years[model.films[slots]]
        of_films = dict(zip(_NEIGHBOUR_SHARES, np.log(np.hstack(shares).T + 0.003), strict=True))
        of_films["years before the neighbours rated"] = np.arcsinh(kernels[0] @ model.neighbour_years - years)
        return of_films, of_neighbours

    def contributions(self, slots: Ints) -> Floats:
        """The member's head films × slots: each film's term in the two EASE scores, and a little of its cosine."""
        watch, like, cosines = self._links(slots)
        terms: Floats = self._interest[:, None] * (watch + cosines / 100) + self._preference[:, None] * like
        return terms

    def aversion(self, slots: Ints) -> Floats:
        """For each slot, the share of its squared positive EASE weights that comes from films the member disliked."""
        pulls = np.square(np.maximum(self.model.watch_weights.take(self._cells(slots)) * STEP, 0))
        share: Floats = self.profile.dislike[self.known] @ pulls / (pulls.sum(axis=0) + 0.04**2)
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
