"""The films, and everything about them that does not depend on who is asking."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import Any, Self, get_args

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints, Mask, best
from engine.catalogue.films import Catalogue
from engine.catalogue.frames import RatingTable
from engine.catalogue.popularity import Popularity
from engine.catalogue.ratings import RatingSample
from engine.config import Config
from engine.content.features import Content
from engine.content.series import Series
from engine.content.shared import Traits, in_common, traits
from engine.errors import UnsupportedError, UsherError
from engine.guide.model import Guide
from engine.picks import Film, Filters, Likeness, Pick, Ranking, Weights
from engine.search.index import SearchIndex, postings_of
from engine.search.relevance import Relevance, Search
from engine.similar.fans import Fans
from engine.similar.hybrid import HybridSimilarity
from engine.similar.plot import PlotSimilarity, stop_words

FAMOUS_FILMS = 1000


@dataclass(frozen=True, eq=False)
class FilmIndex:
    """The catalogue and the parts that make the lists which are not personal."""

    catalogue: Catalogue
    popularity: Popularity
    audience: RatingSample
    plots: PlotSimilarity
    content: Content
    series: Series
    fans: Fans | None
    guide: Guide | None
    terms: SearchIndex

    @classmethod
    def fit(cls, films: pd.DataFrame, table: RatingTable, config: Config) -> Self:
        """`films` comes from `clean_films`."""
        catalogue = Catalogue.of(films, table)
        audience, fans = RatingSample.fit(table), Fans.fit(catalogue, table)  # first, as they need the most memory
        unused = stop_words()
        with ThreadPoolExecutor(2) as threads:
            # The guide is mostly linear algebra, which leaves the interpreter free for the texts.
            describing = threads.submit(Content.fit, films, unused)
            fitting = threads.submit(Guide.fit, films, catalogue, describing.result, table, config)
            content = describing.result()
            postings, plots, series = (
                postings_of(catalogue),
                PlotSimilarity.fit(catalogue),
                Series.fit(catalogue, content),
            )
            guide = fitting.result()
        return cls(
            catalogue=catalogue,
            popularity=Popularity.fit(films, catalogue, table),
            audience=audience,
            plots=plots,
            content=content,
            series=series,
            fans=fans,
            guide=guide,
            terms=SearchIndex.fit(catalogue, 1000 * guide.prior.seen if guide else catalogue.votes, postings),
        )

    def extended(self, films: pd.DataFrame) -> Self:
        """With those of `films` (from `clean_films`) that it lacks, at the end of the catalogue."""
        films = films[self.catalogue.positions(films["movie_id"]) < 0]
        if films.empty:
            return self
        films = self.guide.described(films) if self.guide else films
        catalogue, content = self.catalogue.extended(films), self.content.extended(films)
        return replace(
            self,
            catalogue=catalogue,
            popularity=self.popularity.extended(films),
            plots=self.plots.extended(catalogue),
            content=content,
            series=self.series.extended(catalogue, content),
            guide=self.guide and self.guide.extended(films, catalogue, content),
            terms=self.terms.extended(catalogue),
        )

    def relabelled(self, movie_ids: Iterable[int]) -> Self:
        return replace(self, catalogue=self.catalogue.relabelled(movie_ids))

    def allowed(self, filters: Filters, exclude: Iterable[int] = (), among: Iterable[int] | None = None) -> Mask:
        """A new mask of the films that a list may hold. Excluding a film excludes its duplicate entries."""
        allowed = _allowed_films(self.catalogue, filters, self.search.of_genre)
        if filters.about.strip():
            allowed &= self.search.about(filters.about).fits
        if among is not None:
            allowed &= np.bincount(self.catalogue.known(among), minlength=len(allowed)) > 0
        if len(excluded := self.catalogue.known(exclude)):
            allowed &= ~self.series.entries_of(excluded)
        return allowed

    @property
    def search(self) -> Search:
        return Search(self.terms, self.catalogue, self.guide)

    def searched(
        self, filters: Filters, exclude: Iterable[int], among: Iterable[int] | None, relevance: Relevance | None
    ) -> tuple[Mask, Relevance | None]:
        """As `allowed`, with how well each film fits `filters.about` and `relevance`, if there is either."""
        if filters.about.strip():
            about = self.search.about(filters.about)
            relevance = relevance & about if relevance else about
        allowed = self.allowed(replace(filters, about=""), exclude, among)
        return allowed & relevance.fits if relevance else allowed, relevance

    @cached_property
    def film(self) -> Callable[[int], Film]:
        """By id. Cards show the same few films again and again."""
        catalogue = self.catalogue
        return lru_cache(maxsize=2048, typed=True)(lambda movie_id: catalogue.film(catalogue.position(movie_id)))

    @cached_property
    def traits(self) -> Callable[[int], Traits]:
        """What can be said of the film at a position. The same few films are asked about again and again."""
        return lru_cache(maxsize=4096)(partial(traits, self.catalogue))

    def shared(self, position: int, others: Iterable[int]) -> tuple[str, ...]:
        """What a film has in common with some others, in a few words, the most telling first."""
        return in_common(self.traits(position), map(self.traits, others))

    def popular(self, n: int, by: Ranking, allowed: Mask) -> list[Pick]:
        check_choice("ranking", by, Ranking)
        scores = self.ranking(by)
        ranked = best(scores, allowed if by == "popular" else allowed & (scores > 0), 2 * n)
        positions = self.series.page(ranked, n, most=n)
        return self._picks(positions, scores[positions])

    def ranking(self, by: Ranking) -> Floats:
        """With a guide, "popular" is how many in a hundred love a film, and "trending" the same for its newest."""
        if not self.guide or by not in ("popular", "trending"):
            return self.popularity.scores(self.catalogue, by)
        loved, years, newest = 100 * self.guide.prior.loved(), self.catalogue.years, self.newest_year
        return (
            loved if by == "popular" else loved * np.nan_to_num(0.3 ** (newest - years).clip(0) * (years > newest - 4))
        )

    def typical_stars(self, positions: Ints) -> Floats:
        if self.guide:
            return self.guide.prior.stars[positions]
        return self.popularity.typical_stars(self.catalogue, positions)

    def similar(self, movie_id: int, n: int, by: Likeness | None, weights: Weights, allowed: Mask) -> list[Pick]:
        position = self.catalogue.position(movie_id)
        check_choice("kind of likeness", by or "both", Likeness)
        check_choice("kind of weights", weights, Weights)
        allowed = allowed & (self.series.original != self.series.original[position])
        if by in ("plot", "fans"):
            cosines = (
                self.fan_cosines(position) if by == "fans" else self.plots.cosines(self.catalogue, position, weights)
            )
            if by == "plot" and self.guide and self._has_story[position]:
                allowed = allowed & self._has_story  # Or a title and two genres would beat any real likeness.
            positions = best(cosines, allowed & (cosines > 0), n)
            scores = cosines[positions]
        else:
            positions, scores = self.most_similar(position, allowed, n)
        return [
            replace(pick, shares=self.shared(position, [other]))
            for pick, other in zip(self._picks(positions, scores), positions.tolist(), strict=True)
        ]

    def most_similar(self, position: int, allowed: Mask, n: int) -> tuple[Ints, Floats]:
        return self._hybrid.most_similar(position, allowed, n)

    @cached_property
    def appeal(self) -> Floats:
        """About the log of an average member's score for each film."""
        appeal: Floats = np.log(self.guide.prior.loved() + 1e-9) if self.guide else np.log1p(self.catalogue.votes)
        return appeal

    @cached_property
    def newest_year(self) -> int:
        """Of the films that are widely known; zero if none has a year."""
        return int(np.nanmax(self.catalogue.years, where=~self.little_known & self.catalogue.pickable, initial=0))

    @cached_property
    def genre_shares(self) -> Floats:
        """Each genre's share of all votes."""
        votes = self.catalogue.votes
        shares: Floats = np.array([votes[row].sum() for row in self.catalogue.genres.table]) / max(votes.sum(), 1)
        return shares

    @cached_property
    def _has_story(self) -> Mask:
        texts = self.catalogue.texts
        return texts["plot"].given | texts["pitch"].given

    @cached_property
    def fame(self) -> Ints:
        """With a guide, about how many of a thousand keen viewers have seen each film; otherwise its votes."""
        return np.rint(1000 * self.guide.prior.seen).astype(np.int64) if self.guide else self.catalogue.votes

    @cached_property
    def little_known(self) -> Mask:
        """The films outside the best-known thousand, or the best-known 30% of a small catalogue."""
        if self.guide:
            return self.guide.little_known
        votes = self.catalogue.votes
        gems: Mask = votes <= np.sort(votes)[-min(FAMOUS_FILMS, int(0.3 * len(votes))) - 1]
        return gems

    @cached_property
    def _hybrid(self) -> HybridSimilarity:
        return HybridSimilarity(
            self.catalogue, self.popularity, self.audience, self.fans, self.content, self.series, self.guide
        )

    def fan_cosines(self, position: int) -> Floats:
        if not self.audience.by_user.nnz:
            raise UnsupportedError("This catalogue has no ratings, so films cannot be compared by their fans.")
        cosines = self.audience.cosines(position)
        return np.pad(cosines, (0, len(self.catalogue) - len(cosines)))

    def _picks(self, positions: Ints, scores: Floats) -> list[Pick]:
        ids, stars = self.catalogue.movie_ids[positions], self.typical_stars(positions)
        return [Pick(*row) for row in zip(ids.tolist(), scores.tolist(), stars.tolist(), strict=True)]


def _allowed_films(catalogue: Catalogue, filters: Filters, of_genre: Callable[[str], Mask]) -> Mask:
    """A new mask over the catalogue. A film whose year or runtime is unknown fails a filter on it."""
    allowed = catalogue.on_offer()
    for genre in filters.genres:
        allowed &= of_genre(genre)
    for genre in filters.without:
        allowed &= ~of_genre(genre)
    if filters.from_year is not None or filters.to_year is not None:
        first = -np.inf if filters.from_year is None else filters.from_year
        last = np.inf if filters.to_year is None else filters.to_year
        if first > last:
            raise UsherError(f"The first year, {first}, is after the last, {last}.")
        if np.isnan(catalogue.years).all():
            raise UnsupportedError("This catalogue has no years to filter by.")
        if first > (newest := np.nanmax(catalogue.years)):
            raise UnsupportedError(f"This catalogue's newest films are from {newest:.0f}.")
        allowed &= (catalogue.years >= first) & (catalogue.years <= last)
    if filters.max_minutes is not None:
        if np.isnan(catalogue.minutes).all():
            raise UnsupportedError("This catalogue has no runtimes to filter by.")
        allowed &= catalogue.minutes <= filters.max_minutes
    return allowed


def check_choice(name: str, value: str, choices: Any) -> None:
    """Refuses a `value` that the Literal type `choices` does not list."""
    if value not in get_args(choices):
        raise UsherError(f"“{value}” is not a {name}. Choose from: {', '.join(get_args(choices))}.")
