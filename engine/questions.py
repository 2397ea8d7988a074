"""Which film to ask a member about next."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.arrays import Floats, Ints, Mask, best
from engine.catalogue import Member
from engine.content.series import MOST_OF_A_SERIES
from engine.frames import RatingTable
from engine.library import Library
from engine.picks import LIKED_STARS

ROUND = 10
"""Questions between one list of picks and the next."""
MOST_OF_A_DECADE = 7

_POOL = 400
_TARGETS = 200
_MOST_USERS = 20_000
_FEWEST_RATERS = 5
_LIGHT_USER = 20
_UNSEEN_NOISE = 3.0
"""A film missing from somebody's ratings is weaker evidence than one that is there."""
_PLACES = 1 / np.log2(np.arange(2, 12, dtype=np.float32))


@dataclass(frozen=True, eq=False)
class Questions:
    """Asks about the film whose rating is expected to improve the member's top ten most.

    Over the most-rated films, "has seen j" (x) and "likes k" (l) are taken as jointly Gaussian. Conditioning on the
    answers gives p_j, the chance that the member has seen j; conditioning on their ratings gives μ, their chances of
    liking each film, and μ_j, the same had they also rated j. With DCG taken under μ_j:

        worth_j = p_j² · (DCG of the top ten by μ_j − DCG of the top ten by μ)

    One p_j makes that an expectation; the other counts a "Haven't seen" as a wasted tap.
    """

    pool: Ints
    """Catalogue positions, most rated first. Empty without ratings."""
    seen: Floats
    """E[x], one for each film of the pool."""
    liked: Floats
    """E[l], one for each of the pool's first films."""
    seen_seen: Floats
    """Cov(x, x)."""
    seen_liked: Floats
    """Cov(x, l)."""

    @classmethod
    def fit(cls, table: RatingTable) -> Self:
        counts, sizes = table.per_film(), np.diff(table.stars.indptr)
        pool = best(counts, counts >= _FEWEST_RATERS, _POOL)
        users = np.sort(np.random.default_rng(0).permutation(len(sizes))[:_MOST_USERS])
        stars = table.stars[users][:, pool].toarray()
        # Heavy raters have seen everything, and would drown what sets one film's viewers apart.
        weights = np.maximum(sizes[users], _LIGHT_USER).astype(np.float32) ** -0.5
        weights /= weights.sum()
        seen, liked = (stars > 0).astype(np.float32), (stars[:, :_TARGETS] >= LIKED_STARS).astype(np.float32)
        mean_seen, mean_liked = weights @ seen, weights @ liked
        centred = (seen - mean_seen).T * weights
        return cls(pool, mean_seen, mean_liked, centred @ seen, centred @ liked)

    def next(self, library: Library, member: Member, asked: Ints, allowed: Mask) -> int | None:
        """The position to ask about. `asked` holds the earlier questions in order; the unrated ones were not seen."""
        unseen = np.setdiff1d(asked, member.positions)
        allowed = allowed & ~library.series.entries_of(np.concatenate([member.positions, unseen]))
        varied = allowed & ~_overdone(library, asked[-(ROUND - 1) :], unseen)
        allowed = varied if varied.any() else allowed
        if allowed[self.pool].any():
            worth = self._worth(np.isin(self.pool, member.positions), np.isin(self.pool, unseen))
            if len(chosen := best(worth, allowed[self.pool] & (worth > 0), 1)):
                return int(self.pool[chosen[0]])
        return _famous_and_different(library, member, asked[-ROUND:], allowed)

    def _worth(self, rated: Mask, unseen: Mask) -> Floats:
        variance = np.maximum(np.diag(self.seen_seen), 1e-4)
        noise = variance * np.where(unseen, _UNSEEN_NOISE, 1)
        answered = rated | unseen
        chance = self.seen + self._regression(answered, noise) @ (rated - self.seen)[answered]

        slopes, surprise = self._regression(rated, noise), (1 - self.seen)[rated]
        now = self.liked + np.linalg.solve(self._gram(rated, noise), surprise) @ self.seen_liked[rated]
        left = variance - (slopes * self.seen_seen[:, rated]).sum(axis=1)
        step = np.clip(1 - self.seen - slopes @ surprise, 0, 1) / (left + noise)
        after = now + (self.seen_liked - slopes @ self.seen_liked[rated]) * step[:, None]

        # A film that the member has rated is no use as a pick, so finding one among the top ten is a gain too.
        open_targets = ~rated[: len(now)]
        np.fill_diagonal(after, 0)
        top = best(now, open_targets, len(_PLACES))
        best_after = np.sort(after[:, open_targets], axis=1)[:, ::-1][:, : len(top)]
        worth: Floats = np.clip(chance, 1e-3, 1) ** 2 * ((best_after - after[:, top]) @ _PLACES[: len(top)])
        return worth

    def _gram(self, known: Mask, noise: Floats) -> Floats:
        gram: Floats = self.seen_seen[np.ix_(known, known)] + np.diag(noise[known])
        return gram

    def _regression(self, known: Mask, noise: Floats) -> Floats:
        """pool × known: how far each known x moves every other."""
        return np.linalg.solve(self._gram(known, noise), self.seen_seen[known]).T


def _overdone(library: Library, recent: Ints, unseen: Ints) -> Mask:
    """Films of a series or a decade that the latest questions have had enough of."""
    series, decades = library.series.series, library.catalogue.years // 10
    names, counts = np.unique(series[recent], return_counts=True)
    tired = np.concatenate([names[counts >= MOST_OF_A_SERIES], series[unseen]])
    names, counts = np.unique(decades[recent], return_counts=True)
    return np.isin(series, tired) | np.isin(decades, names[counts >= MOST_OF_A_DECADE])


def _famous_and_different(library: Library, member: Member, recent: Ints, allowed: Mask) -> int | None:
    """Where ratings have nothing more to say: the best-known film, marked down for resembling a recent question."""
    fame = library.catalogue.votes if library.catalogue.votes.any() else library.popularity.popular
    famous = best(fame + 1.0, allowed, _POOL)
    if not len(famous) or not len(recent):
        return int(famous[0]) if len(famous) else None
    # A film like one that they have not seen is a worse question than a film like one that they have rated.
    likeness = library.content.pairwise(famous, recent) * np.where(np.isin(recent, member.positions), 1, 2)
    return int(famous[np.argmax(np.log(fame[famous] + 1.0) - likeness.clip(0).sum(axis=1))])
