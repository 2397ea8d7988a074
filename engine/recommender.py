"""The engine's public interface: it takes ids and ratings, and answers with picks."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from engine.arrays import Floats, one_blas_thread
from engine.catalogue.films import Member
from engine.catalogue.frames import RatingTable, clean_films
from engine.config import DEFAULT_CONFIG, Config
from engine.errors import DamagedModelError, UsherError
from engine.index import FilmIndex, check_choice
from engine.picks import (
    NO_FILTERS,
    Depth,
    Film,
    Filters,
    Likeness,
    Pick,
    Ranking,
    Similarity,
    Strategy,
    Weights,
)
from engine.ranking import pipeline
from engine.ranking.groups import group_picks
from engine.ranking.questions import Questions, likeliest_pick
from engine.scorers.base import MemberScorer, Query
from engine.scorers.registry import Scorers
from engine.search.relevance import Relevance
from engine.search.sentences import Semantics
from engine.storage import load_part, save_part

Ratings = Mapping[int, float]
Progress = Callable[[str, float], None]


@dataclass(frozen=True, eq=False, repr=False)
class Recommender:
    """A fitted model. It never changes, so any number of threads may ask it at once."""

    config: Config
    index: FilmIndex
    questions: Questions | None
    scorers: Scorers

    @classmethod
    @one_blas_thread()
    def fit(
        cls,
        films: pd.DataFrame,
        ratings: pd.DataFrame | RatingTable | None,
        progress: Progress | None = None,
        *,
        blend: bool = True,
        current_users: Collection[int] = (),
        config: Config = DEFAULT_CONFIG,
    ) -> Self:
        """Learns from a catalogue and its ratings, which may be empty. `progress` hears each stage and share done.

        Without `blend` the fit is much quicker, and the model answers only by the classic methods. `current_users` are
        the ids of those who are rating today, such as a bot's members.
        """
        report = progress or (lambda stage, done: None)
        report("Reading ratings", 0.0)
        films = clean_films(films)
        if films.empty:
            raise UsherError("There are no films to learn from.")
        movie_ids = films["movie_id"].to_numpy()
        table = ratings if isinstance(ratings, RatingTable) else RatingTable.of(ratings, movie_ids, current_users)
        report("Describing films", 0.05)
        index = FilmIndex.fit(films, table, config)
        questions = None if index.guide else Questions.fit(table)
        skipped = () if blend else ("blend",)
        scorers = Scorers.fit(index, table, config, lambda done: report("Learning tastes", 0.2 + 0.8 * done), skipped)
        model = cls(config, index, questions, scorers)
        report("Done", 1.0)
        return model

    def save(self, folder: Path | str) -> None:
        save_part(self.with_semantics(None), folder)

    @classmethod
    def load(cls, folder: Path | str) -> Self:
        """Raises DamagedModelError for a model that is missing, cut short, corrupt or in another format."""
        model = load_part(cls, folder)
        if not model.scorers.are_current(model.index):
            raise DamagedModelError(f"The model in {folder} has to be built again: another version of Usher saved it.")
        return model

    def with_semantics(self, semantics: Callable[[], Semantics | None] | None) -> Self:
        """The same model, searching by meaning too whenever `semantics` gives the sentence model."""
        return replace(self, index=replace(self.index, terms=replace(self.index.terms, semantics=semantics)))

    def relabelled(self, movie_ids: Iterable[int]) -> Self:
        """The same model, answering to other ids, given in catalogue order."""
        return replace(self, index=self.index.relabelled(movie_ids))

    def extended(self, films: pd.DataFrame) -> Self:
        """The same model plus films that it was not fitted on. Ids that it already has are left as they are."""
        index = self.index if films.empty else self.index.extended(clean_films(films))
        if index is self.index:
            return self
        return replace(self, index=index, scorers=self.scorers.extended(index))

    def revised(self, films: pd.DataFrame) -> Self:
        """The same model with new titles, years, runtimes, release dates, outside ids and `pickable` for its films."""
        catalogue = self.index.catalogue.revised(clean_films(films))
        return replace(self, index=replace(self.index, catalogue=catalogue))

    @property
    def films(self) -> pd.DataFrame:
        """Ids, titles as given, years and votes, in catalogue order. Built on each use, so no copy lingers.

        With a guide, `fame` estimates how many of a thousand keen viewers have seen each film, and `people` names its
        directors and stars.
        """
        catalogue = self.index.catalogue
        films = catalogue.frame()
        return films.assign(fame=self.index.fame, people=catalogue.people()) if self.has_guide else films

    def film(self, movie_id: int) -> Film:
        return self.index.film(movie_id)

    def typical_stars(self, movie_id: int) -> float:
        """An estimate of what a typical viewer gives the film."""
        return float(self.index.typical_stars(np.array([self.index.catalogue.position(movie_id)]))[0])

    def __contains__(self, movie_id: object) -> bool:
        return movie_id in self.index.catalogue

    @property
    def genres(self) -> tuple[str, ...]:
        return self.index.catalogue.genres.offered

    @property
    def has_popularity(self) -> bool:
        """Whether "popular" is the dataset's own figure, and not a count of the people who liked a film."""
        return self.has_guide or not self.index.popularity.counts_likes

    @property
    def has_guide(self) -> bool:
        """If so, "popular", "trending" and a typical viewer's stars are estimates, and must be shown as such."""
        return self.index.guide is not None

    def genre(self, text: str) -> str:
        """The catalogue's name for the genre that a person typed."""
        if kind := self.index.search.kind_named(text):
            return kind.label
        genres = self.index.catalogue.genres
        return " and ".join(genres.names[row] for row in genres.rows(text))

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
        return self.index.popular(n, by, self.index.allowed(filters, exclude, among))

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
        return self.index.similar(movie_id, n, by, weights, self.index.allowed(filters, exclude))

    def recommend(
        self,
        ratings: Ratings,
        n: int = 10,
        *,
        method: str = "blend",
        filters: Filters = NO_FILTERS,
        depth: Depth = "balanced",
        exclude: Iterable[int] = (),
        among: Iterable[int] | None = None,
        beside: Iterable[int] = (),
        passed_over: Mapping[int, float] | None = None,
        surprise: int | None = None,
        relevance: Relevance | None = None,
        similarity: Similarity = "pearson",
        complete_only: bool = False,
        everything: bool = False,
        user: int | str | None = None,
    ) -> list[Pick]:
        """Films for one member, best first. The last four options belong to the "neighbours" method.

        `passed_over` gives, for films that the member was shown before and left, about how many times. With a seed
        as `surprise`, films are drawn at random, in proportion to their scores.
        """
        check_choice("depth", depth, Depth)
        check_choice("similarity", similarity, Similarity)
        index, beside = self.index, tuple(beside)
        query = Query(index.catalogue.member(ratings), similarity, complete_only, everything, user)
        scorer = self.scorers[method].for_member(index, query)
        allowed, relevance = index.searched(filters, (*exclude, *beside), among, relevance)
        shown, weights = index.catalogue.known(beside), self._weights(passed_over, surprise)
        return pipeline.recommend(scorer, allowed, pipeline.Wanted(n, depth, shown, weights, relevance))

    def recommend_group(
        self,
        members: Sequence[Ratings],
        n: int = 10,
        *,
        strategy: Strategy = "fair",
        method: str = "blend",
        filters: Filters = NO_FILTERS,
        depth: Depth = "balanced",
        exclude: Iterable[int] = (),
        among: Iterable[int] | None = None,
        beside: Iterable[int] = (),
        rewatch: bool = False,
        relevance: Relevance | None = None,
        member_weights: Sequence[float] | None = None,
    ) -> list[Pick]:
        """Films for several members to watch together. Without `rewatch`, none that any of them has rated.

        `member_weights` say how much each member counts in the fair strategy.
        """
        check_choice("strategy", strategy, Strategy)
        check_choice("depth", depth, Depth)
        if not members:
            raise UsherError("A group needs at least one member.")
        if member_weights is not None and (len(member_weights) != len(members) or not min(member_weights) > 0):
            raise UsherError("Each member of a group needs one weight, above zero.")
        index, beside = self.index, tuple(beside)
        group = [index.catalogue.member(ratings) for ratings in members]
        allowed, relevance = index.searched(filters, (*exclude, *beside), among, relevance)
        if not rewatch:
            allowed &= ~index.series.entries_of(np.concatenate([member.positions for member in group]))
        wanted = pipeline.Wanted(n, depth, index.catalogue.known(beside), relevance=relevance)
        scorer_for = partial(self._scorer, method)
        return group_picks(scorer_for, group, allowed, wanted, strategy, self.config.groups, member_weights)

    def next_question(self, ratings: Ratings, asked: Iterable[int] = (), *, exclude: Iterable[int] = ()) -> int | None:
        """The film to ask a member about, or None if none is left. Those of `asked` that are unrated were not seen."""
        catalogue, allowed = self.index.catalogue, self.index.allowed(NO_FILTERS, exclude)
        member, earlier = catalogue.member(ratings), catalogue.known(asked)
        if self.questions:
            position = self.questions.next(self.index, member, earlier, allowed)
        else:
            position = likeliest_pick(self._scorer("guide", member), earlier, allowed)
        return None if position is None else int(catalogue.movie_ids[position])

    def predict(self, ratings: Ratings, movie_ids: Iterable[int], *, method: str = "blend") -> list[float]:
        """The member's predicted stars, one for each id."""
        catalogue = self.index.catalogue
        positions = np.array([catalogue.position(movie_id) for movie_id in movie_ids], int)
        stars: list[float] = self._scorer(method, catalogue.member(ratings)).stars(positions).tolist()
        return stars

    def explain(self, ratings: Ratings, movie_id: int, *, method: str = "blend") -> Pick:
        """The member's predicted stars for one film, and why."""
        catalogue = self.index.catalogue
        return pipeline.explain(partial(self._scorer, method), catalogue.member(ratings), catalogue.position(movie_id))

    def _weights(self, passed_over: Mapping[int, float] | None, surprise: int | None) -> Floats | None:
        if not passed_over and surprise is None:
            return None
        catalogue = self.index.catalogue
        weights = np.ones(len(catalogue))
        if surprise is not None:
            weights /= np.random.default_rng(surprise).exponential(size=len(weights)) + 1e-9
        if passed_over:
            positions, times = catalogue.positions(passed_over), np.fromiter(passed_over.values(), float)
            weights[positions[positions >= 0]] *= self.config.passed_over ** times[positions >= 0]
        return weights

    def _scorer(self, method: str, member: Member) -> MemberScorer:
        return self.scorers[method].for_member(self.index, Query(member))
