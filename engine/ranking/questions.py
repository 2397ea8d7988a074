"""Which film to ask a member about next."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.arrays import Floats, Ints, Mask, best, divide
from engine.catalogue.films import Member
from engine.catalogue.frames import RatingTable
from engine.index import FilmIndex
from engine.picks import LIKED_STARS
from engine.scorers.base import MemberScorer

ROUND = 10
"""Questions between one list of picks and the next."""
MOST_OF_A_SERIES = 3
MOST_OF_A_DECADE = 8

_POOL = 400
"""The most-rated films, which can be asked about."""
_TARGETS = 200
"""The first of them, among which the answers are to find a top ten."""
_MOST_USERS = 20_000
_FEWEST_RATERS = 5
_USUAL_HISTORY = 20
_DOMINANT_SHARE = 2 / 3
_SERIES_DISCOUNT = 0.5
_DECADE_DISCOUNT = 0.7
"""For each miss in a series or a decade. Ratings understate these: people rate only some of what they have seen."""
_ERAS = (1985, 2015)
"""Three eras: before, between and after these years."""
_ERA_DISCOUNT = 0.35
_FREE_MISSES = 2
_UNSEEN_NOISE = 3.0
"""A film missing from somebody's ratings is weaker evidence than one that is there."""
_STARS_NOISE = 3.0
_RANK_DISCOUNTS = 1 / np.log2(np.arange(2, 12, dtype=np.float32))


@dataclass(frozen=True, eq=False)
class Inference:
    """What some known facts suggest."""

    fact_shifts: Floats
    """For each film of the pool, how far the same fact is now expected from its mean."""
    like_shifts: Floats
    """The same for liking each target."""
    like_slopes: Floats
    """pool × targets: the further shift in each like for a unit of surprise about one more film."""


@dataclass(frozen=True, eq=False)
class Covariances:
    """One kind of fact about each film of the pool, and how it goes with the same fact of others and with liking."""

    own: Floats
    """Covariance, pool × pool."""
    with_likes: Floats
    """Covariance, pool × targets."""

    @classmethod
    def fit(cls, facts: Floats, likes: Floats, weights: Floats) -> Self:
        centred = (facts - weights @ facts).T * weights
        return cls(centred @ facts, centred @ likes)

    @property
    def variance(self) -> Floats:
        return np.maximum(np.diag(self.own), 1e-4)

    def given(self, known: Mask, surprise: Floats, noise: Floats | float) -> Inference:
        """Conditions on the known films, whose facts lie `surprise` from their means. `noise` is in variances."""
        error = self.variance * noise
        gram = self.own[np.ix_(known, known)] + np.diag(error[known])
        solved = np.linalg.solve(gram, np.column_stack([self.own[known], surprise[known]]))
        slopes, pulls = solved[:, :-1].T, solved[:, -1]
        unexplained = self.variance - (slopes * self.own[:, known]).sum(axis=1)
        further = (self.with_likes - slopes @ self.with_likes[known]) / (unexplained + error)[:, None]
        return Inference(pulls @ self.own[known], pulls @ self.with_likes[known], further)


@dataclass(frozen=True, eq=False)
class Questions:
    """Asks about the film whose rating is expected to improve the member's top ten most.

    Over the most-rated films, "has seen j", "stars above j's mean" and "likes k" are taken as jointly Gaussian. All
    the answers give p_j, the chance that the member has seen j. Their ratings give μ, their chance of liking each film,
    and μ_j, the same had they also rated j, one standard deviation above or below its mean. With DCG taken under μ_j:

        worth_j = p_j · mean(DCG of the top ten by μ_j − DCG of the top ten by μ)
    """

    pool: Ints
    """Catalogue positions, most rated first; its first films are the targets. Empty without ratings."""
    seen_share: Floats
    liked_share: Floats
    mean_stars: Floats
    seen: Covariances
    stars: Covariances

    @classmethod
    def fit(cls, table: RatingTable) -> Self:
        counts, sizes = table.per_film(), np.diff(table.stars.indptr)
        pool = best(counts, counts >= _FEWEST_RATERS, _POOL)
        users = np.sort(np.random.default_rng(0).permutation(len(sizes))[:_MOST_USERS])
        stars = table.stars[users][:, pool].toarray()
        # A short history leaves out most of what its user has seen; a long one drowns what sets viewers apart.
        length = np.maximum(sizes[users], 1).astype(np.float32) / _USUAL_HISTORY
        weights = np.minimum(length, length**-0.5)
        weights /= weights.sum()
        seen, likes = (stars > 0).astype(np.float32), (stars[:, :_TARGETS] >= LIKED_STARS).astype(np.float32)
        means = divide(weights @ stars, weights @ seen)
        covariances = (Covariances.fit(facts, likes, weights) for facts in (seen, seen * (stars - means)))
        return cls(pool, weights @ seen, weights @ likes, means, *covariances)

    def next(self, index: FilmIndex, member: Member, asked: Ints, allowed: Mask) -> int | None:
        """The position to ask about. `asked` holds the earlier questions in order; the unrated ones were not seen."""
        recent, series, decades = asked[-(ROUND - 1) :], index.series.series, self._decades(index)
        allowed = _askable(index, member, asked, allowed, _used_up(decades, recent, MOST_OF_A_DECADE))
        if allowed[self.pool].any():
            stars = np.zeros(len(allowed), np.float32)
            stars[member.positions] = member.stars
            worth = self._worth(stars[self.pool], np.isin(self.pool, asked))
            for groups, discount in ((series, _SERIES_DISCOUNT), (decades, _DECADE_DISCOUNT)):
                worth *= discount ** _misses(groups[self.pool], groups[recent], stars[recent] > 0)
            if len(chosen := best(worth, allowed[self.pool] & (worth > 0), 1)):
                return int(self.pool[chosen[0]])
        return _famous_and_different(index, member, recent, allowed)

    def _decades(self, index: FilmIndex) -> Floats:
        """Each film's decade. NaN for one that is nearly all that people watch: leaving it would only waste taps."""
        decades = index.catalogue.years // 10
        for decade in np.unique(decades[self.pool]):
            if self.seen_share[decades[self.pool] == decade].sum() > _DOMINANT_SHARE * self.seen_share.sum():
                decades[decades == decade] = np.nan
        return decades

    def _worth(self, stars: Floats, asked: Mask) -> Floats:
        """`stars` is zero where the member has not rated the film."""
        rated = stars > 0
        surprise = rated - self.seen_share
        noise = np.where(asked & ~rated, _UNSEEN_NOISE, 1)
        chance = self.seen_share + self.seen.given(rated | asked, surprise, noise).fact_shifts

        # Picks are made from ratings alone, so "Haven't seen" has no part in these.
        by_seen = self.seen.given(rated, surprise, 1)
        by_stars = self.stars.given(rated, stars - self.mean_stars, _STARS_NOISE)
        now = self.liked_share + by_seen.like_shifts + by_stars.like_shifts
        if_seen = now + by_seen.like_slopes * np.clip(1 - self.seen_share - by_seen.fact_shifts, 0, 1)[:, None]
        swing = by_stars.like_slopes * np.sqrt(divide(self.stars.variance, self.seen_share))[:, None]
        gains = [_gains(now, after, ~rated[: len(now)]) for after in (if_seen + swing, if_seen - swing)]
        worth: Floats = np.clip(chance, 1e-3, 1) * np.mean(gains, axis=0)
        return worth


def likeliest_pick(scorer: MemberScorer, asked: Ints, allowed: Mask) -> int | None:
    """With a guide, the next question is the member's best pick so far, leaning to films that they may have seen.

    Any answer then improves the top of their list. Until they have seen one, each of the first questions is from
    another era. After that, an era of which they have seen nothing loses with every miss after the second.
    """
    index, member = scorer.index, scorer.member
    eras, is_seen = np.digitize(index.catalogue.years, _ERAS), np.isin(asked, member.positions)
    is_searching = len(asked) <= len(_ERAS) and not is_seen.any()
    allowed = _askable(index, member, asked, allowed, np.isin(eras, eras[asked]) & is_searching)
    if not len(positions := scorer.candidates(allowed, _POOL)):
        return None
    misses = (_misses(eras[positions], eras[asked], is_seen) - _FREE_MISSES).clip(0) * is_seen.any()
    worth = scorer.score(positions).score * (index.fame[positions] + 1) * _ERA_DISCOUNT**misses
    return int(positions[worth.argmax()])


def _askable(index: FilmIndex, member: Member, asked: Ints, allowed: Mask, avoided: Mask) -> Mask:
    """Films that are new to the questions. While any others are left, not those `avoided` or of a worn series."""
    allowed = allowed & ~index.series.entries_of(np.concatenate([member.positions, asked]))
    varied = allowed & ~avoided & ~_used_up(index.series.series, asked[-(ROUND - 1) :], MOST_OF_A_SERIES)
    return varied if varied.any() else allowed


def _gains(now: Floats, after: Floats, unrated: Mask) -> Floats:
    """For each row of `after`, how much better its own top ten is than the top ten of `now`."""
    # A film that the member has seen is no use as a pick, so finding one among the top ten is a gain too.
    np.fill_diagonal(after, 0)
    top = best(now, unrated, len(_RANK_DISCOUNTS))
    ideal = np.sort(after[:, unrated], axis=1)[:, ::-1][:, : len(top)]
    gains: Floats = (ideal - after[:, top]) @ _RANK_DISCOUNTS[: len(top)]
    return gains


def _misses(groups: Floats | Ints, asked: Floats | Ints, seen: Mask) -> Ints:
    """For each group, how often it drew a "Haven't seen", or zero if the member has seen one of its films."""
    misses: Ints = (groups[:, None] == asked).sum(axis=1) * ~np.isin(groups, asked[seen])
    return misses


def _used_up(groups: Floats | Ints, recent: Ints, times: int) -> Mask:
    """The films whose group has come up this many times in the recent questions."""
    names, counts = np.unique(groups[recent], return_counts=True)
    return np.isin(groups, names[counts >= times])


def _famous_and_different(index: FilmIndex, member: Member, recent: Ints, allowed: Mask) -> int | None:
    """Where ratings have nothing more to say: the best-known film, marked down for resembling a recent question."""
    fame = index.catalogue.votes if index.catalogue.votes.any() else index.popularity.popular
    famous = best(fame + 1.0, allowed, _POOL)
    if not len(famous):
        return None
    if not len(recent):
        return int(famous[0])
    # A film like one that they have not seen is a worse question than a film like one that they have rated.
    likeness = index.content.pairwise(famous, recent) * np.where(np.isin(recent, member.positions), 1, 2)
    return int(famous[np.argmax(np.log(fame[famous] + 1.0) - likeness.clip(0).sum(axis=1))])
