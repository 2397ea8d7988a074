"""The engine's front door: takes ids and ratings, and answers with picks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from engine.blend.advice import Advice
from engine.blend.groups import group_picks
from engine.blend.lists import explained
from engine.blend.model import Blend
from engine.blend.releases import picks_with_releases
from engine.catalogue import Member
from engine.classic.neighbours import nearest_users, neighbour_picks
from engine.errors import UnsupportedError, UsherError
from engine.filters import check_choice
from engine.frames import RatingTable, clean_films
from engine.library import Library
from engine.picks import (
    NO_FILTERS,
    Depth,
    Film,
    Filters,
    Likeness,
    Method,
    Pick,
    Ranking,
    Similarity,
    Strategy,
    Weights,
)
from engine.questions import Questions
from engine.storage import load_part, save_part
from engine.threads import one_blas_thread

Ratings = Mapping[int, float]
Progress = Callable[[str, float], None]


@dataclass(frozen=True, eq=False, repr=False)
class Recommender:
    """A fitted model. It never changes, so any number of threads may ask it at once."""

    library: Library
    questions: Questions
    blend: Blend | None

    @classmethod
    @one_blas_thread()
    def fit(
        cls, films: pd.DataFrame, ratings: pd.DataFrame | None, progress: Progress | None = None, *, blend: bool = True
    ) -> Self:
        """Learns from a catalogue and its ratings, which may be empty. `progress` hears each stage and share done.

        Without `blend` the fit is much quicker, and the model answers only by the classic methods.
        """
        report = progress or (lambda stage, done: None)
        report("Reading ratings", 0.0)
        films = clean_films(films)
        if films.empty:
            raise UsherError("There are no films to learn from.")
        table = RatingTable.of(ratings, films["movie_id"].to_numpy())
        report("Describing films", 0.05)
        library, questions = Library.fit(films, table), Questions.fit(table)
        tastes = (
            Blend.fit(library, table.stars, lambda done: report("Learning tastes", 0.2 + 0.8 * done)) if blend else None
        )
        model = cls(library, questions, tastes)
        report("Done", 1.0)
        return model

    def save(self, folder: Path | str) -> None:
        save_part(self, folder)

    @classmethod
    def load(cls, folder: Path | str) -> Self:
        """Raises DamagedModelError for a model that is missing, cut short, corrupt or in another format."""
        return load_part(cls, folder)

    def relabelled(self, movie_ids: Iterable[int]) -> Self:
        """The same model, answering to other ids, given in catalogue order."""
        return replace(self, library=self.library.relabelled(movie_ids))

    def extended(self, films: pd.DataFrame) -> Self:
        """The same model plus films that it was not fitted on. Ids that it already has are left as they are."""
        library = self.library if films.empty else self.library.extended(clean_films(films))
        if library is self.library:
            return self
        return replace(self, library=library, blend=self.blend and self.blend.extended(library))

    def revised(self, films: pd.DataFrame) -> Self:
        """The same model with new titles, years, runtimes, release dates, outside ids and `pickable` for its films."""
        catalogue = self.library.catalogue.revised(clean_films(films))
        return replace(self, library=replace(self.library, catalogue=catalogue))

    @property
    def films(self) -> pd.DataFrame:
        """Ids, titles as given, years and votes, in catalogue order. Built on each use, so that no copy lingers."""
        return self.library.catalogue.frame()

    def film(self, movie_id: int) -> Film:
        return self.library.catalogue.film(self.library.catalogue.position(movie_id))

    def __contains__(self, movie_id: object) -> bool:
        return movie_id in self.library.catalogue

    @property
    def genres(self) -> tuple[str, ...]:
        return self.library.catalogue.genres.offered

    @property
    def has_popularity(self) -> bool:
        """Whether "popular" is the dataset's own figure, and not a count of the people who liked a film."""
        return not self.library.popularity.counts_likes

    def genre(self, text: str) -> str:
        """The catalogue's name for the genre that a person typed."""
        genres = self.library.catalogue.genres
        return genres.names[genres.row(text)]

    def popular(
        self,
        genre: str | None = None,
        n: int = 10,
        *,
        by: Ranking = "popular",
        filters: Filters = NO_FILTERS,
        exclude: Iterable[int] = (),
        among: Iterable[int] | None = None,
    ) -> list[Pick]:
        filters = replace(filters, genres=(*filters.genres, genre)) if genre else filters
        return self.library.popular(n, by, self.library.allowed(filters, exclude, among))

    def similar(
        self,
        movie_id: int,
        n: int = 10,
        *,
        by: Likeness | None = None,
        weights: Weights = "tfidf",
        filters: Filters = NO_FILTERS,
        exclude: Iterable[int] = (),
    ) -> list[Pick]:
        return self.library.similar(movie_id, n, by, weights, self.library.allowed(filters, exclude))

    def recommend(
        self,
        ratings: Ratings,
        n: int = 10,
        *,
        method: Method = "blend",
        filters: Filters = NO_FILTERS,
        depth: Depth = "balanced",
        exclude: Iterable[int] = (),
        among: Iterable[int] | None = None,
        beside: Iterable[int] = (),
        similarity: Similarity = "pearson",
        complete_only: bool = False,
        everything: bool = False,
        user: int | str | None = None,
    ) -> list[Pick]:
        """Films for one member, best first. The last four options belong to the "neighbours" method."""
        check_choice("method", method, Method)
        check_choice("depth", depth, Depth)
        check_choice("similarity", similarity, Similarity)
        library = self.library
        beside = tuple(beside)
        allowed = library.allowed(filters, (*exclude, *beside), among)
        if method == "neighbours":
            member = library.catalogue.member(ratings)
            neighbours = nearest_users(library.audience, member, similarity, complete_only, user)
            positions, scores = neighbour_picks(library.audience, member, neighbours, allowed, n, everything)
            ids = library.catalogue.movie_ids[positions].tolist()
            return [Pick(movie_id, score, score) for movie_id, score in zip(ids, scores.tolist(), strict=True)]
        return picks_with_releases(self._advice(ratings), allowed, n, depth, library.catalogue.known(beside))

    def recommend_group(
        self,
        members: Sequence[Ratings],
        n: int = 10,
        *,
        strategy: Strategy = "fair",
        filters: Filters = NO_FILTERS,
        depth: Depth = "balanced",
        exclude: Iterable[int] = (),
        among: Iterable[int] | None = None,
        beside: Iterable[int] = (),
        rewatch: bool = False,
    ) -> list[Pick]:
        """Films for several members to watch together. Without `rewatch`, none that any of them has rated."""
        check_choice("strategy", strategy, Strategy)
        check_choice("depth", depth, Depth)
        if not members:
            raise UsherError("A group needs at least one member.")
        library, beside = self.library, tuple(beside)
        group = [library.catalogue.member(ratings) for ratings in members]
        allowed = library.allowed(filters, (*exclude, *beside), among)
        if not rewatch:
            allowed &= ~library.series.entries_of(np.concatenate([member.positions for member in group]))
        return group_picks(library, self._advise, group, allowed, n, strategy, depth, library.catalogue.known(beside))

    def next_question(self, ratings: Ratings, asked: Iterable[int] = (), *, exclude: Iterable[int] = ()) -> int | None:
        """The film to ask a member about, or None if none is left. Those of `asked` that are unrated were not seen."""
        catalogue, allowed = self.library.catalogue, self.library.allowed(NO_FILTERS, exclude)
        position = self.questions.next(self.library, catalogue.member(ratings), catalogue.known(asked), allowed)
        return None if position is None else int(catalogue.movie_ids[position])

    def predict(self, ratings: Ratings, movie_ids: Iterable[int]) -> list[float]:
        """The member's predicted stars, one for each id."""
        catalogue = self.library.catalogue
        positions = np.array([catalogue.position(movie_id) for movie_id in movie_ids], int)
        stars: list[float] = self._advice(ratings).stars(positions).tolist()
        return stars

    def explain(self, ratings: Ratings, movie_id: int) -> Pick:
        """The member's predicted stars for one film, and why."""
        return explained(self._advice(ratings), self.library.catalogue.position(movie_id))

    def _advice(self, ratings: Ratings) -> Advice:
        return self._advise(self.library.catalogue.member(ratings))

    def _advise(self, member: Member) -> Advice:
        if self.blend is None:
            raise UnsupportedError("This model was fitted for the classic methods only.")
        return Advice(self.blend, self.library, member)
