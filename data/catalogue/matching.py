"""Deciding which stored film is which entry of a catalogue."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence

import pandas as pd

from data.store.films import FilmRecord
from engine.titles.fit import Fit, fit_of, name_of
from engine.titles.index import TitleIndex
from engine.titles.movielens import names_in

Key = Callable[[FilmRecord], Hashable | None]

# Surest first. MovieLens renumbers films between releases, so its id only counts beside the title or the year.
_KEYS: tuple[Key, ...] = (
    lambda film: film.imdb_id,
    lambda film: film.wikidata_id,
    lambda film: film.movielens_id and (film.movielens_id, film.title.casefold()),
    lambda film: film.tmdb_id,
    lambda film: (film.title.casefold(), film.year),
)


def match(stored: Mapping[int, FilmRecord], listed: Sequence[FilmRecord], films: pd.DataFrame) -> dict[int, int]:
    """Each stored film's position in the catalogue, where it has one. `listed` holds the records of `films`.

    Stored films that get the same position have turned out to be one film.
    """
    places = match_surely(stored, listed)

    # The looser rules below may give a confirmed film a free entry, but never merge it into another confirmed film.
    free = set(range(len(listed))) - {place for film_id, place in places.items() if not stored[film_id].added_by}

    def accept(guesses: dict[int, int]) -> None:
        for film_id, place in guesses.items():
            if stored[film_id].added_by:
                places[film_id] = place
            elif place in free:
                places[film_id] = place
                free.remove(place)

    accept(_by_key(lambda film: film.movielens_id and (film.movielens_id, film.year), _without(stored, places), listed))
    doubtful = {film_id: film for film_id, film in _without(stored, places).items() if free or film.added_by}
    accept(_by_title(doubtful, listed, films))
    return places


def match_surely(stored: Mapping[int, FilmRecord], listed: Sequence[FilmRecord]) -> dict[int, int]:
    """The positions that ids and exact titles give."""
    places = _identical(stored, listed) | _by_own_entry(stored, listed)
    for key in _KEYS:
        places |= _by_key(key, _without(stored, places), listed)
    return places


def contradict(one: FilmRecord, other: FilmRecord) -> bool:
    """Whether their ids show two different films. IMDb's decides, because TMDB's repeat and go stale in datasets."""
    if one.imdb_id and other.imdb_id:
        return one.imdb_id != other.imdb_id
    return bool(one.tmdb_id and other.tmdb_id and one.tmdb_id != other.tmdb_id)


def _without(stored: Mapping[int, FilmRecord], placed: Mapping[int, int]) -> dict[int, FilmRecord]:
    return {film_id: film for film_id, film in stored.items() if film_id not in placed}


def _identical(stored: Mapping[int, FilmRecord], listed: Sequence[FilmRecord]) -> dict[int, int]:
    """Unchanged records pair up in order, so even twins in one catalogue keep their ids when it is linked again."""
    waiting: dict[FilmRecord, deque[int]] = defaultdict(deque)
    for film_id in sorted(stored):
        waiting[stored[film_id]].append(film_id)
    return {waiting[film].popleft(): place for place, film in enumerate(listed) if waiting.get(film)}


def _by_own_entry(stored: Mapping[int, FilmRecord], listed: Sequence[FilmRecord]) -> dict[int, int]:
    """Ids that Wikidata gave for a title may be a namesake's, so the film's own entry in a dataset outranks them."""
    places = {(film.movielens_id, film.year): place for place, film in enumerate(listed) if film.movielens_id}
    guessed = {film_id: (film.movielens_id, film.year) for film_id, film in stored.items() if film.wikidata_id}
    return {film_id: places[key] for film_id, key in guessed.items() if key in places}


def _by_key(key: Key, stored: Mapping[int, FilmRecord], listed: Sequence[FilmRecord]) -> dict[int, int]:
    if not stored:
        return {}
    places: dict[Hashable, list[int]] = defaultdict(list)
    for place, film in enumerate(listed):
        if value := key(film):
            places[value].append(place)
    found = {}
    for film_id, film in stored.items():
        fitting = [place for place in places.get(key(film), ()) if not contradict(film, listed[place])]
        if len(fitting) == 1:
            found[film_id] = fitting[0]
    return found


def _by_title(stored: Mapping[int, FilmRecord], listed: Sequence[FilmRecord], films: pd.DataFrame) -> dict[int, int]:
    if not stored:
        return {}
    index = TitleIndex(films.assign(movie_id=range(len(films))))
    guesses = {film_id: index.resolve(film.title, film.year) for film_id, film in stored.items()}
    return {
        film_id: place
        for film_id, place in guesses.items()
        if place is not None and not contradict(stored[film_id], listed[place])
        if _may_be_renumbered(stored[film_id], listed[place], films["title"].iloc[place])
    }


def _may_be_renumbered(old: FilmRecord, new: FilmRecord, listed_title: str) -> bool:
    """MovieLens drops far more entries than it renumbers, so a new number needs more than a likeness.

    The year must agree, and the title may only have gained the name of its series: not a subtitle, as a documentary
    about the film would. A film left unmatched keeps its ratings, but a wrong match would move them.
    """
    if not (old.movielens_id and new.movielens_id) or old.added_by:
        return True
    fit = max(fit_of(name_of(old.title), name_of(name)) for name in names_in(listed_title))
    return (old.year == new.year or not (old.year and new.year)) and (fit >= Fit.ARTICLE_ADDED or fit is Fit.SUBTITLE)
