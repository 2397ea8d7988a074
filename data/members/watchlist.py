"""Narrowing, ordering and drawing from a member's watchlist, or from one of their named lists."""

import math
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

import numpy as np

from data.store.entries import Taste
from data.store.films import FilmRecord
from data.tables.text import keyword
from engine.picks import NO_FILTERS, Filters
from engine.recommender import Recommender
from engine.titles.movielens import display_title

_SPREAD = 0.15
"""In a draw, a film is e times as likely as one that promises this many stars less."""
_STARS_FOR_FIT = 0.25
"""For each unit of the search's log weight."""
_SHORTEST_TITLE_SEARCH = 3


class Order(IntEnum):
    """The numbers are in controls' ids."""

    BEST = 0
    ADDED = 1
    """As the list is given: the watchlist's newest first, and a named list in its own order."""
    REVERSED = 2
    SHORTEST = 3
    NEWEST = 4


@dataclass(frozen=True)
class Shortlist:
    """The films of a list that pass the filters."""

    model: Recommender
    taste: Taste
    film_ids: list[int]
    forecasts: dict[int, float]
    """Predicted stars, for the films that the model knows."""
    forfeits: dict[int, float]
    unchecked: int
    """How many were left out because too little is known of them to tell."""

    @classmethod
    def of(
        cls,
        model: Recommender,
        taste: Taste,
        film_ids: Sequence[int],
        unknown: Mapping[int, FilmRecord],
        filters: Filters,
    ) -> Self:
        """`unknown` has the records of those films that the model lacks."""
        known = [film_id for film_id in film_ids if film_id in model]
        passing: dict[int, float] = {}
        unchecked = 0
        if filters != NO_FILTERS:
            passing = _passing(model, known, filters) | {
                film_id: 0.0 for film_id, record in unknown.items() if _record_passes(record, filters)
            }
            catalogue = model.index.catalogue
            untimed = int(np.isnan(catalogue.minutes[catalogue.known(known)]).sum()) if filters.max_minutes else 0
            only_years = replace(filters, from_year=None, to_year=None) == NO_FILTERS
            unchecked = untimed + sum(key not in passing and not (only_years and unknown[key].year) for key in unknown)
            film_ids, known = ([film_id for film_id in ids if film_id in passing] for ids in (film_ids, known))
        forecasts = dict(zip(known, model.predict(taste.ratings, known), strict=True))
        return cls(model, taste, list(film_ids), forecasts, passing, unchecked)

    def ordered(self, order: Order) -> list[int]:
        """Films that lack what the order goes by come last."""
        if order in (Order.ADDED, Order.REVERSED):
            return self.film_ids[:: 1 if order == Order.ADDED else -1]
        catalogue = self.model.index.catalogue
        positions = catalogue.positions(np.array(list(self.forecasts), np.int64))
        values = {
            Order.BEST: -np.array([self._promise(film_id) for film_id in self.forecasts]),
            Order.SHORTEST: catalogue.minutes[positions],
            Order.NEWEST: -catalogue.years[positions],
        }[order]
        keys = dict(zip(self.forecasts, np.nan_to_num(values, nan=math.inf).tolist(), strict=True))
        return sorted(self.film_ids, key=lambda film_id: keys.get(film_id, math.inf))

    def drawn(self, seed: str) -> list[int]:
        """A random order that favours the promising. Films still to see go first, and unreleased ones are left out.

        Each film has its own luck, so the others keep their order when one leaves the list.
        """
        catalogue, taste = self.model.index.catalogue, self.taste
        unreleased = set(catalogue.movie_ids[catalogue.released > np.datetime64("today")].tolist())

        def rank(film_id: int) -> tuple[bool, float]:
            luck = -math.log(random.Random(f"{seed} {film_id}").expovariate(1))  # Gumbel noise
            wanted = film_id in taste.saved or film_id not in taste.dealt_with
            return wanted, self._promise(film_id) / _SPREAD + luck

        return sorted((film_id for film_id in self.film_ids if film_id not in unreleased), key=rank, reverse=True)

    def narrowings(self, minutes: Sequence[int]) -> tuple[dict[int, int], Counter[str], Counter[int]]:
        """How many of the films are within each of these runtimes, of each genre, and from each decade."""
        catalogue = self.model.index.catalogue
        positions = catalogue.known(self.forecasts)
        within = {most: int((catalogue.minutes[positions] <= most).sum()) for most in minutes}
        genres = Counter({name: int(catalogue.genres.having(name)[positions].sum()) for name in self.model.genres})
        decades = Counter(int(year) // 10 * 10 for year in catalogue.years[positions].tolist() if not math.isnan(year))
        return within, +genres, decades

    def _promise(self, film_id: int) -> float:
        """A film that nothing is known of counts as middling."""
        stars = self.taste.ratings.get(film_id) or self.forecasts.get(film_id, 3.0)
        return stars - self.forfeits.get(film_id, 0)


def _passing(model: Recommender, film_ids: Sequence[int], filters: Filters) -> dict[int, float]:
    """The films that pass, each with the stars that it forfeits for fitting the free words less well than the best.

    On one's own list, the words may also be part of a title.
    """
    index, movie_ids = model.index, model.index.catalogue.movie_ids
    allowed, relevance = index.searched(filters, (), film_ids, None)
    if relevance is None:
        return dict.fromkeys(movie_ids[allowed].tolist(), 0.0)
    weights = relevance.log_weights[allowed]
    forfeits = _STARS_FOR_FIT * (weights.max(initial=-np.inf) - weights)
    others = np.flatnonzero(index.allowed(replace(filters, about=""), among=film_ids))
    titles = zip(movie_ids[others].tolist(), index.catalogue.texts["title"].take(others), strict=True)
    named = [film_id for film_id, title in titles if _names(filters.about, display_title(title))]
    return dict(zip(movie_ids[allowed].tolist(), forfeits.tolist(), strict=True)) | dict.fromkeys(named, 0.0)


def _record_passes(record: FilmRecord, filters: Filters) -> bool:
    """Of such a film, only the title and the year are known."""
    if filters.genres or filters.without or filters.max_minutes:
        return False
    in_years = record.year and (filters.from_year or 0) <= record.year <= (filters.to_year or record.year)
    if (filters.from_year or filters.to_year) and not in_years:
        return False
    return not filters.about or _names(filters.about, record.title)


def _names(words: str, title: str) -> bool:
    """Whole words only, or "war" would find Edward Scissorhands."""
    wanted, held = (" ".join(filter(None, map(keyword, text.replace("-", " ").split()))) for text in (words, title))
    return len(wanted) >= min(_SHORTEST_TITLE_SEARCH, len(held) or 1) and f" {wanted} " in f" {held} "
