"""The films, and everything about them that does not depend on who is asking."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints, Mask, best
from engine.catalogue import Catalogue
from engine.classic.audience import Audience
from engine.classic.plot import PlotSimilarity
from engine.classic.popularity import Popularity
from engine.content.features import Content
from engine.content.series import Series
from engine.content.shared import in_common, traits
from engine.errors import UnsupportedError
from engine.filters import allowed_films, check_choice
from engine.frames import RatingTable
from engine.like.fans import Fans
from engine.like.kinship import Kinship
from engine.picks import Filters, Likeness, Pick, Ranking, Weights


@dataclass(frozen=True, eq=False)
class Library:
    """The catalogue and the parts that make the lists which are not personal."""

    catalogue: Catalogue
    popularity: Popularity
    audience: Audience
    plots: PlotSimilarity
    content: Content
    series: Series
    fans: Fans | None

    @classmethod
    def fit(cls, films: pd.DataFrame, table: RatingTable) -> Self:
        """`films` comes from `clean_films`."""
        catalogue = Catalogue.of(films, table)
        plots = PlotSimilarity.fit(catalogue)
        content = Content.fit(films, plots.stop_words)
        return cls(
            catalogue=catalogue,
            popularity=Popularity.fit(films, catalogue, table),
            audience=Audience.fit(table),
            plots=plots,
            content=content,
            series=Series.fit(catalogue, content),
            fans=Fans.fit(catalogue, table),
        )

    def extended(self, films: pd.DataFrame) -> Self:
        """With those of `films` (from `clean_films`) that it lacks, at the end of the catalogue."""
        films = films[self.catalogue.positions(films["movie_id"]) < 0]
        if films.empty:
            return self
        catalogue, content = self.catalogue.extended(films), self.content.extended(films)
        return replace(
            self,
            catalogue=catalogue,
            popularity=self.popularity.extended(films),
            plots=self.plots.extended(catalogue),
            content=content,
            series=self.series.extended(catalogue, content),
        )

    def relabelled(self, movie_ids: Iterable[int]) -> Self:
        return replace(self, catalogue=self.catalogue.relabelled(movie_ids))

    def allowed(self, filters: Filters, exclude: Iterable[int] = (), among: Iterable[int] | None = None) -> Mask:
        """A new mask of the films that a list may hold. Excluding a film excludes its duplicate entries."""
        allowed = allowed_films(self.catalogue, self.content, filters)
        if among is not None:
            allowed &= np.bincount(self.catalogue.known(among), minlength=len(allowed)) > 0
        if len(excluded := self.catalogue.known(exclude)):
            allowed &= ~self.series.entries_of(excluded)
        return allowed

    def shared(self, position: int, others: Iterable[int]) -> tuple[str, ...]:
        """What a film has in common with some others, in a few words, the most telling first."""
        return in_common(traits(self.catalogue, position), (traits(self.catalogue, other) for other in others))

    def popular(self, n: int, by: Ranking, allowed: Mask) -> list[Pick]:
        check_choice("ranking", by, Ranking)
        scores = self.popularity.scores(self.catalogue, by)
        ranked = best(scores, allowed if by == "popular" else allowed & (scores > 0), 2 * n)
        positions = self.series.page(ranked, n, most=n)
        return self._picks(positions, scores[positions])

    def similar(self, movie_id: int, n: int, by: Likeness | None, weights: Weights, allowed: Mask) -> list[Pick]:
        position = self.catalogue.position(movie_id)
        check_choice("kind of likeness", by or "both", Likeness)
        check_choice("kind of weights", weights, Weights)
        allowed = allowed & (self.series.original != self.series.original[position])
        if by in ("plot", "fans"):
            cosines = (
                self.fan_cosines(position) if by == "fans" else self.plots.cosines(self.catalogue, position, weights)
            )
            positions = best(cosines, allowed & (cosines > 0), n)
            scores = cosines[positions]
        else:
            positions, scores = self._kinship.kindred(position, allowed, n)
        film = traits(self.catalogue, position)
        return [
            replace(pick, shares=in_common(film, [traits(self.catalogue, other)]))
            for pick, other in zip(self._picks(positions, scores), positions.tolist(), strict=True)
        ]

    @cached_property
    def _kinship(self) -> Kinship:
        return Kinship(self.catalogue, self.popularity, self.audience, self.fans, self.content, self.series)

    def fan_cosines(self, position: int) -> Floats:
        if not self.audience.by_user.nnz:
            raise UnsupportedError("This catalogue has no ratings, so films cannot be compared by their fans.")
        cosines = self.audience.cosines(position)
        return np.pad(cosines, (0, len(self.catalogue) - len(cosines)))

    def _picks(self, positions: Ints, scores: Floats) -> list[Pick]:
        ids, stars = self.catalogue.movie_ids[positions], self.popularity.typical_stars(self.catalogue, positions)
        return [Pick(*row) for row in zip(ids.tolist(), scores.tolist(), stars.tolist(), strict=True)]
