"""Blends who likes a film with what it is."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints, Mask, best
from engine.catalogue import Catalogue
from engine.classic.audience import Audience
from engine.classic.popularity import Popularity
from engine.content.features import Content
from engine.content.series import Series
from engine.like.fans import Fans

WEIGHTS = {}
_SCANNED_FACETS = ("title", "tags", "words", "directors", "cast")
_SHORTLIST = 300
_FEW_RATINGS = 5
_USUAL_GAP = 15
_PEERS = 20


@dataclass(frozen=True, eq=False)
class Kinship:
    """score(j) = Σ weight · signal(film, j). It holds nothing that has to be saved."""

    catalogue: Catalogue
    popularity: Popularity
    audience: Audience
    fans: Fans | None
    content: Content
    series: Series

    def signals(self, position: int) -> dict[str, Floats]:
        """What the film's nature says of every other film. Signals that it cannot give are left out."""
        genres = self.catalogue.genres.table[:, position]
        rows = self.catalogue.genres.table[genres].astype(np.float32)
        shared = self._genre_rarity[genres] @ rows
        signals = {
            "genres covered": np.full(len(rows), 1 / max(len(rows), 1), np.float32) @ rows,
            "genres missing": self._genre_totals[position] - shared,
            "genres added": self._genre_totals - shared,
            "series": (self.series.series == self.series.series[position]).astype(np.float32),
            "quality gap": np.abs(self._quality - self._quality[position]),
            "more famous": np.maximum(self._fame - self._fame[position], 0),
        }
        if self.catalogue.years[position] > 0:
            gaps = np.abs(self.catalogue.years - self.catalogue.years[position])
            gaps[np.isnan(gaps)] = _USUAL_GAP
            signals["years apart"] = np.log(1 + gaps / 5)
        for name in _SCANNED_FACETS:
            if self.content.facets[name].described:
                signals[name] = self.content.facets[name].scan(np.array([position]), np.ones(1))
        return signals

    def fan_signals(self, position: int) -> dict[str, Floats]:
        """What the film's raters say of every other film. The fewer they are, the more fame stands in for them."""
        raters = len(self.audience.raters(position)[0])
        trust = raters / (raters + _FEW_RATINGS)
        signals = {"fame": (1 - trust) * self._fame, "quality": (1 - trust) * self._quality}
        if self.fans is not None and raters:
            added = (0, len(self.catalogue) - len(self.fans.squares))
            votes = self._votes[: len(self.fans.squares)]
            enough = max(_FEW_RATINGS, min(self.popularity.mean_votes, float(votes[position])) / 2)
            profiles = self.fans.profiles @ self.fans.profiles[position]
            signals["same fans"] = np.pad(trust * np.sqrt(self.fans.overlap(self.audience, position)), added)
            signals["like fans"] = np.pad(trust * profiles * votes / (votes + enough), added)
        return signals

    @cached_property
    def _votes(self) -> Floats:
        return self.catalogue.votes.astype(np.float32)

    @cached_property
    def _fame(self) -> Floats:
        """On a scale that does not grow with the dataset."""
        return np.log1p(self._votes * (10 / self.popularity.mean_votes))

    @cached_property
    def _quality(self) -> Floats:
        return self.popularity.typical_stars(self.catalogue, np.arange(len(self.catalogue))).astype(np.float32)

    @cached_property
    def _genre_rarity(self) -> Floats:
        rarity: Floats = np.log(len(self.catalogue) / self.catalogue.genres.table.sum(axis=1), dtype=np.float32)
        return rarity

    @cached_property
    def _genre_totals(self) -> Floats:
        return self._genre_rarity @ self.catalogue.genres.table
