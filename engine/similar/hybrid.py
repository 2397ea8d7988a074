"""Item-to-item similarity: a weighted sum of collaborative and content signals."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints, Mask, best
from engine.catalogue.films import Catalogue
from engine.catalogue.genres import is_true_genre
from engine.catalogue.popularity import Popularity
from engine.catalogue.ratings import RatingSample
from engine.content.features import Content
from engine.content.series import Series
from engine.guide.model import Guide
from engine.similar.fans import Fans

WEIGHTS = {
    "same fans": 13.0,
    "lift": 1.2,
    "agreement": 10.0,
    "fan profile": 4.5,
    "genres covered": 4.0,
    "genres missing": -0.65,
    "genres added": -0.4,
    "years apart": -2.3,
    "series": 5.0,
    "title": 2.0,
    "tags": 4.5,
    "words": 3.0,
    "topics": 4.5,
    "directors": 4.0,
    "cast": 2.0,
    "quality gap": -1.25,
    "more famous": -0.75,
    "fame": 1.0,
    "quality": 0.4,
}
"""One set for every dataset, chosen on the tuning half of the kindred benchmark."""
GUIDE_WEIGHTS = {"cosine": 14.0, "kindred": 4.0, "seen": 0.5, "stars": 0.9, "without the guide": 0.25}
"""With a guide, these take the sum above as one more signal."""
_SCANNED_FACETS = ("title", "tags", "words", "directors", "cast")
_SHORTLIST = 300
_FEW_RATINGS = 5
_YEARS_APART_IF_UNKNOWN = 15
_NEAREST_FILMS = 20
_FREE_INSTALMENTS = 3
_PENALTY_PER_INSTALMENT = 1.0
_MIDDLING_SCORE = 8


@dataclass(frozen=True, eq=False)
class HybridSimilarity:
    """score(j) = Σ weight · signal(film, j). It holds nothing that has to be saved."""

    catalogue: Catalogue
    popularity: Popularity
    audience: RatingSample
    fans: Fans | None
    content: Content
    series: Series
    guide: Guide | None

    def most_similar(self, position: int, allowed: Mask, n: int) -> tuple[Ints, Floats]:
        """The `n` allowed films most like one, and their scores, squeezed to between 0 and 1."""
        content_scores = _weighted_sum(self._content_signals(position))
        scores = content_scores + self._audience_scores(position, content_scores)
        if self.guide:
            scores = GUIDE_WEIGHTS["without the guide"] * scores + _guide_scores(self.guide, position)
        shortlist = best(scores, allowed, max(_SHORTLIST, 2 * n))
        # Topics are dense, so they are compared only on the shortlist.
        scores[shortlist] += self.content.pairwise(np.array([position]), shortlist, {"topics": WEIGHTS["topics"]})[0]
        shortlist = shortlist[np.argsort(-scores[shortlist], kind="stable")]

        # A long series would otherwise fill the page with what the member already knows about.
        instalments = _occurrence_numbers(self.series.series[shortlist])
        scores[shortlist] -= _PENALTY_PER_INSTALMENT * np.maximum(instalments - _FREE_INSTALMENTS, 0)
        positions = self.series.page(shortlist[np.argsort(-scores[shortlist], kind="stable")], n, most=n)
        return positions, (1 + np.tanh(scores[positions].astype(np.float64) / _MIDDLING_SCORE - 1)) / 2

    def _content_signals(self, position: int) -> dict[str, Floats]:
        """What the film's content says of every other film. Signals that it cannot give are left out."""
        genres = self.catalogue.genres.table[:, position] & (self._genre_rarity > 0)
        rows = self.catalogue.genres.table[genres].astype(np.float32)
        shared = self._genre_rarity[genres] @ rows
        signals = {
            "genres covered": np.full(len(rows), 1 / max(len(rows), 1), np.float32) @ rows,
            "genres missing": self._genre_totals[position] - shared,
            "genres added": self._genre_totals - shared,
            "series": (self.series.series == self.series.series[position]).astype(np.float32),
        }
        if self.catalogue.votes[position] >= _FEW_RATINGS and not self.catalogue.guessed[position]:
            signals["quality gap"] = np.abs(self._quality - self._quality[position])
            signals["more famous"] = np.maximum(self._fame - self._fame[position], 0)
        if self.catalogue.years[position] > 0:
            gaps = np.abs(self.catalogue.years - self.catalogue.years[position])
            gaps[np.isnan(gaps)] = _YEARS_APART_IF_UNKNOWN
            signals["years apart"] = np.log(1 + gaps / 5)
        for name in _SCANNED_FACETS:
            if self.content.facets[name].described:
                signals[name] = self.content.facets[name].scan(np.array([position]), np.ones(1))
        return signals

    def _audience_scores(self, position: int, content_scores: Floats) -> Floats:
        """What the film's raters say of every other film. The fewer they are, the more fame stands in for them."""
        by_fame = _weighted_sum({"fame": self._fame, "quality": self._quality})
        if self.fans is None or not len(self.audience.raters(position)[0]):
            return by_fame
        raters = self.fans.raters
        # A profile made of few raters counts for less.
        enough = max(_FEW_RATINGS, min(self.popularity.mean_votes, float(raters[position])) / 2)
        signals = self.fans.evidence(self.audience, position, self._quality)
        signals["fan profile"] = self.fans.profiles @ self.fans.profiles[position] * raters / (raters + enough)
        scores = np.pad(_weighted_sum(signals), (0, len(content_scores) - len(raters)))
        if len(self._new_films):
            # Films newer than the ratings have no fans yet, so they borrow those of the films nearest in content.
            nearest = best(content_scores[: len(raters)], raters >= min(_FEW_RATINGS, raters[position]), _NEAREST_FILMS)
            votes = self.catalogue.votes[self._new_films] + _FEW_RATINGS
            borrowed = np.median(scores[nearest]) * votes / (votes + _FEW_RATINGS)
            scores[self._new_films] = np.maximum(scores[self._new_films], borrowed)
        trust = float(raters[position] / (raters[position] + _FEW_RATINGS))
        return trust * scores + (1 - trust) * by_fame

    @cached_property
    def _new_films(self) -> Ints:
        fitted = len(self.audience.horizons)
        return np.flatnonzero(self.catalogue.guessed | (np.arange(len(self.catalogue)) >= fitted))

    @cached_property
    def _fame(self) -> Floats:
        """On a scale that does not grow with the dataset."""
        fame: Floats = np.log1p(self.catalogue.votes * (10 / self.popularity.mean_votes), dtype=np.float32)
        return fame

    @cached_property
    def _quality(self) -> Floats:
        return self.popularity.typical_stars(self.catalogue, np.arange(len(self.catalogue))).astype(np.float32)

    @cached_property
    def _genre_rarity(self) -> Floats:
        genres = self.catalogue.genres
        rarity: Floats = np.log((len(self.catalogue) + 1) / genres.table.sum(axis=1), dtype=np.float32)
        rarity[[not is_true_genre(name) for name in genres.names]] = 0
        return rarity

    @cached_property
    def _genre_totals(self) -> Floats:
        return self._genre_rarity @ self.catalogue.genres.table


def _guide_scores(guide: Guide, position: int) -> Floats:
    """Only the core's vectors are compared: a film outside it is too little loved to lead a list."""
    scores = GUIDE_WEIGHTS["seen"] * np.log(guide.prior.seen) + GUIDE_WEIGHTS["stars"] * guide.prior.stars
    scores[guide.core[0]] += GUIDE_WEIGHTS["cosine"] * guide.core_cosines(position)
    kindred, strengths = guide.kindred_of(position)
    scores[kindred] += GUIDE_WEIGHTS["kindred"] * strengths
    return scores


def _weighted_sum(signals: dict[str, Floats]) -> Floats:
    total: Floats = np.zeros(len(next(iter(signals.values()))), np.float32)
    for name, values in signals.items():
        total += WEIGHTS[name] * values
    return total


def _occurrence_numbers(labels: Ints) -> Ints:
    """1 for the first of each label, 2 for the second, and so on."""
    order = np.argsort(labels, kind="stable")
    counts = np.empty(len(labels), int)
    counts[order] = np.arange(1, len(labels) + 1) - np.searchsorted(labels[order], labels[order])
    return counts
