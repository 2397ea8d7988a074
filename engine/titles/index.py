"""Finds films by title: for autocomplete, for imports, and from whatever a person typed."""

import copy
import math
from collections.abc import Iterable
from dataclasses import dataclass, field

import pandas as pd

from engine.titles.choice import (
    Candidate,
    among_namesakes,
    best_first,
    is_doubtful_today,
    is_sure_a_year_off,
    meant_by,
    release_order,
    remake_of,
    stands_out,
)
from engine.titles.fame import (
    CLEARLY_BETTER_KNOWN,
    FAR_BETTER_KNOWN,
    counted_fame,
    guessed_fame,
    votes_of,
)
from engine.titles.fit import MIN_INITIALS, Fit, Name, fit_of, name_of
from engine.titles.movielens import names_in
from engine.titles.rewording import reworded_film
from engine.titles.segment import ALL_FOUND, Entry, Segment
from engine.titles.typed import MAX_TITLE_LENGTH, TypedTitle, split_typed

_MAX_OTHERS = 10
_MAX_REINDEXED_FILMS = 400
_MAX_COMPARED = 24
_MAX_YEARS_OFF_TO_OFFER = 3
_MAX_INITIALS = 8
_MAX_SEARCHED_WORDS = 12
_RARE_WORD_USES = 3
_MIN_RARE_TITLE_LETTERS = 6


@dataclass(frozen=True, slots=True)
class TitleMatch:
    movie_id: int | None
    """The film to act on at once, or None where there is real doubt."""
    others: tuple[int, ...] = ()
    """The best alternatives, for a chooser or Wrong film."""
    fit: Fit = field(default=Fit.NONE, compare=False)
    """How the text resembles the likeliest film, chosen or not."""
    fame: float = field(default=0.0, compare=False)
    """Of the likeliest film: from 0 (nobody rated it) to 1 (the most rated)."""
    year: int | None = field(default=None, compare=False)
    """Of the likeliest film."""
    remake: Entry | None = field(default=None, compare=False)
    """The best-known later film with the very title of the chosen one."""
    series: str = field(default="", compare=False)
    """The television series that the text most likely means, if any. No film is chosen then."""


class TitleIndex:
    """An immutable, thread-safe index over a films frame."""

    def __init__(self, films: pd.DataFrame, series: pd.DataFrame | None = None) -> None:
        """`series` lists television series, with `fame` on the films' scale. They are never taken for films."""
        self._is_of_today = "fame" in films
        self._most_votes = int(votes_of(films).max(initial=0))
        fame = counted_fame(films, self._most_votes) if self._most_votes else guessed_fame(films)
        self._segments = [Segment(films, fame)] if len(films) else []
        self._series = None if series is None else Segment(series, counted_fame(series, self._most_votes))
        self.film_count = len(films)
        people = films.set_index("movie_id")["people"].dropna() if "people" in films else pd.Series()
        self._people: dict[int, str] = {
            movie_id: names for movie_id, names in zip(people.index, people, strict=True) if names
        }
        self._added: pd.DataFrame | None = None
        """The films of the last segment, if `extended` made it."""
        self._hidden: frozenset[int] = frozenset()

    def extended(self, films: pd.DataFrame) -> "TitleIndex":
        """This index plus `films`. Only the last few hundred films that were added are indexed again."""
        if not len(films):
            return self
        index = copy.copy(self)
        index.film_count += len(films)
        kept, index._added = self._segments, films
        if self._added is not None and len(self._added) < _MAX_REINDEXED_FILMS:
            kept, index._added = self._segments[:-1], pd.concat([self._added, films], ignore_index=True)
        index._segments = [*kept, Segment(index._added, counted_fame(index._added, self._most_votes))]
        return index

    def without(self, movie_ids: Iterable[int]) -> "TitleIndex":
        """This index, except that no title or link finds these films."""
        index = copy.copy(self)
        index._hidden = self._hidden.union(movie_ids)
        return index

    def search(self, text: str, n: int = 25) -> list[int]:
        """Movie ids for autocomplete, best first. With no text, the best-known films."""
        if n <= 0:
            return []
        if not text.strip():
            return [movie_id for segment in self._segments for movie_id in segment.best_known(n)][:n]
        typed = split_typed(text)
        return (self._linked(typed) or _film_ids(self._ranked(typed, n)))[:n]

    def resolve(self, title: str, year: int | None = None) -> int | None:
        """The film with this title and year, as a file lists it, or None where that is not sure."""
        title = title[:MAX_TITLE_LENGTH]
        year = None if pd.isna(year) or not year else int(year)
        names = [name_of(name) for name in dict.fromkeys((title, *names_in(title))) if name.strip()]
        for name in names:
            namesakes = self._namesakes(name)
            if films := among_namesakes(namesakes, year, self.newest_year):
                # With no year to go by, only real votes can choose between remakes.
                lead_without_year = FAR_BETTER_KNOWN if self.knows_fame else math.inf
                is_sure = stands_out(films, by=CLEARLY_BETTER_KNOWN if year else lead_without_year)
                if is_sure and year and films[0].entry.year != year:
                    is_unique = len(best_first(namesakes)) == 1
                    is_sure = is_sure_a_year_off(films[0], is_unique=is_unique, knows_fame=self.knows_fame)
                return films[0].entry.movie_id if is_sure and not self._series_meant(name, year, films[0]) else None
        typed = split_typed(title)
        if linked := self._linked(typed):
            return linked[0]
        if typed.year is not None and year in (None, typed.year):
            return self.resolve(typed.title, typed.year)
        if year is None or not names:
            return None
        name = name_of(names_in(title)[0])
        if self._series_meant(name, year, None):
            return None
        entries = self._shown(entry for segment in self._segments for entry in segment.sharing_words(name, year))
        return reworded_film(name, year, entries, self._has_rare_word)

    def near(self, title: str, year: int | None = None, n: int = 5) -> list[int]:
        """Films worth offering for a title and year that `resolve` refused. Often there are none."""
        typed = TypedTitle(names_in(title[:MAX_TITLE_LENGTH])[0], year)
        films = [film for film in self._candidates(typed) if film.fit not in (Fit.NONE, Fit.INITIALS)]
        if self._series_meant(name_of(typed.title), year, next(iter(films), None)):
            return []
        if year is not None:
            films = [film for film in films if film.years_from(year) <= _MAX_YEARS_OFF_TO_OFFER]
            films.sort(key=lambda film: film.years_from(year))
        return _film_ids(film.entry for film in films)[:n]

    def is_series(self, title: str, year: int | None = None) -> bool:
        """Whether a title and year that `resolve` refused are those of a television series."""
        name = name_of(names_in(title[:MAX_TITLE_LENGTH])[0])
        return self._series_meant(name, year, next(iter(best_first(self._namesakes(name))), None)) is not None

    def match(self, text: str) -> TitleMatch:
        """The film that a person means by `text`, which may hold a year or be a link."""
        typed = split_typed(text)
        if linked := self._linked(typed):
            return TitleMatch(linked[0], fit=Fit.EXACT, fame=1.0)
        if typed.is_link and typed.year is None:
            return TitleMatch(None, tuple(self.search(text, _MAX_OTHERS)))
        whole = f"{typed.title} {typed.year}"
        if typed.year is not None and text.rstrip()[-1].isdigit() and self._namesakes(name_of(whole)):
            typed = TypedTitle(whole)  # "Wonder Woman 1984"
        films = self._candidates(typed)
        chosen, name = self._chosen(typed, films), name_of(typed.title)
        if series := self._series_meant(name, typed.year, chosen or next(iter(films), None)):
            namesakes = tuple(film.entry.movie_id for film in films if film.fit >= Fit.ARTICLE_ADDED)
            return TitleMatch(None, namesakes[:_MAX_OTHERS], Fit.EXACT, series.fame, series.year, series=series.name)
        if chosen and self._is_of_today and typed.year is None and is_doubtful_today(name, chosen, films):
            chosen = None
        if not any(film.fit for film in films) and (instalment := self._instalment(typed)):
            return instalment
        likeliest = chosen or next(iter(films), None)
        if likeliest is None:
            return TitleMatch(None)
        movie_id = chosen.entry.movie_id if chosen else None
        # Beside a film of that very title, what merely shares a word or a few letters is noise.
        offered = [film for film in films if film.fit] if likeliest.fit >= Fit.ARTICLE_DROPPED else films
        others = tuple(film.entry.movie_id for film in offered if film.entry.movie_id != movie_id)
        remake = remake_of(chosen, films) if chosen else None
        return TitleMatch(
            movie_id, others[:_MAX_OTHERS], likeliest.fit, likeliest.entry.fame, likeliest.entry.year, remake
        )

    def named(self, title: str) -> list[int]:
        """Every film that has this very title."""
        return _film_ids(film.entry for film in self._namesakes(name_of(title)))

    def namesakes(self, title: str) -> list[Entry]:
        """The same films with their years and fame, best first."""
        return [film.entry for film in best_first(self._namesakes(name_of(title)))]

    def people_of(self, movie_id: int) -> str:
        """The names in the frame's `people` column, by which a message can tell a film from its namesakes."""
        return self._people.get(movie_id, "")

    def has_title(self, text: str) -> bool:
        """Whether `text`, with or without a year, is some film's whole title. Far quicker than `match`."""
        typed = split_typed(text)
        if typed.is_link:
            return " " not in text and bool(self._linked(typed))
        titles = dict.fromkeys((text[:MAX_TITLE_LENGTH], typed.title))
        return any(segment.has_name(name_of(title)) for title in titles for segment in self._segments)

    def uses_of(self, word: str) -> int:
        """How often a plain word occurs in titles, which tells everyday words from names."""
        return sum(segment.uses_of(word) for segment in self._segments)

    @property
    def knows_fame(self) -> bool:
        """False where the films came without votes, so that fame is only a guess."""
        return self._most_votes > 0

    @property
    def newest_year(self) -> int:
        """Where the catalogue ends, not counting the films added since."""
        return self._segments[0].newest_year if self._segments else 0

    def _series_meant(self, name: Name, year: int | None, film: Candidate | None) -> Entry | None:
        """The series of this very name, unless `film` has it too, and the year or else fame speaks for the film."""
        entries = self._series.named(name) if self._series else ()
        named = [Candidate(entry, fit_of(name, name_of(entry.name))) for entry in entries]
        named = [each for each in named if each.fit >= Fit.ARTICLE_DROPPED and (not year or each.years_from(year) <= 1)]
        series = max(named, key=lambda each: each.merit, default=None)
        if series is None or film is None:
            return series.entry if series else None
        if year and film.fit >= Fit.ARTICLE_ADDED:
            is_series = (series.years_from(year), -series.fit) < (film.years_from(year), -film.fit)
        else:
            is_series = bool(year) or series.merit - film.merit > CLEARLY_BETTER_KNOWN
        return series.entry if is_series else None

    def _linked(self, typed: TypedTitle) -> list[int]:
        wanted = [(column, id_) for column, id_ in (("imdb_id", typed.imdb_id), ("tmdb_id", typed.tmdb_id)) if id_]
        films = (film for key in wanted for segment in self._segments for film in segment.with_outside_id(*key))
        return [film for film in dict.fromkeys(films) if film not in self._hidden]

    def _shown(self, entries: Iterable[Entry]) -> list[Entry]:
        return [entry for entry in entries if entry.movie_id not in self._hidden]

    def _namesakes(self, name: Name) -> list[Candidate]:
        entries = self._shown(entry for segment in self._segments for entry in segment.named(name))
        return [Candidate(entry, fit_of(name, name_of(entry.name))) for entry in entries]

    def _ranked(self, typed: TypedTitle, n: int) -> list[Entry]:
        name = name_of(names_in(typed.title)[0])
        if not name.plain:
            return []
        readings = [(words, typed.year) for words in dict.fromkeys((name.plain, name.words))]
        if typed.year is not None:
            readings.append(((*name.plain, str(typed.year)), None))  # The year may be the title's last word.
        may_be_initials = MIN_INITIALS <= len(name.key) <= _MAX_INITIALS and self._is_rare(name.plain[0])
        scored: list[tuple[float, Entry]] = []
        for segment in self._segments:
            for words, year in readings:
                # Twice as many, as a film may be there under several names.
                scored += segment.scored(words[:_MAX_SEARCHED_WORDS], year, 2 * n)
            if may_be_initials:
                entries = segment.with_initials(name.key)
                spelt = [entry for entry in entries if fit_of(name, name_of(entry.name)) is Fit.INITIALS]
                scored += [(ALL_FOUND + entry.fame / 2, entry) for entry in spelt]
        return self._shown(entry for _, entry in sorted(scored, key=lambda pair: -pair[0]))

    def _candidates(self, typed: TypedTitle) -> list[Candidate]:
        """The films that resemble the title, by merit, then whatever else a search finds."""
        names = [name_of(name) for name in dict.fromkeys((typed.title, names_in(typed.title)[0]))]
        found = self._ranked(typed, _MAX_COMPARED)[:_MAX_COMPARED]
        compared = [Candidate(entry, max(fit_of(name, name_of(entry.name)) for name in names)) for entry in found]
        namesakes = [film for name in names for film in self._namesakes(name)]
        alike = best_first(namesakes + [film for film in compared if film.fit])
        alike_ids = {film.entry.movie_id for film in alike}
        rest = {film.entry.movie_id: film for film in compared if film.entry.movie_id not in alike_ids}
        return [*alike, *rest.values()]

    def _instalment(self, typed: TypedTitle) -> TitleMatch | None:
        """For "Shrek 1" or "Harry Potter 3", where no title has the number: the series, that film of it first."""
        *words, number = name_of(typed.title).words or ("",)
        if not words or len(number) > 1 or not "1" <= number <= "9":
            return None
        first = TypedTitle(" ".join(words), typed.year)
        films = self._candidates(first)
        if number == "1" and (chosen := self._chosen(first, films)):
            others = tuple(film.entry.movie_id for film in films if film is not chosen)
            return TitleMatch(chosen.entry.movie_id, others[:_MAX_OTHERS], Fit.FRAGMENT, chosen.entry.fame)
        series = [film.entry for film in films if film.fit and film.fit is not Fit.TYPO]
        series = [entry for entry in series if series[0].fame - entry.fame < FAR_BETTER_KNOWN]
        series.sort(key=release_order)
        ids = _film_ids(series[int(number) - 1 :] + series)[:_MAX_OTHERS]
        return TitleMatch(None, tuple(ids), Fit.FRAGMENT, series[0].fame) if ids else None

    def _chosen(self, typed: TypedTitle, films: list[Candidate]) -> Candidate | None:
        name, year = name_of(typed.title), typed.year
        films = [film for film in films if film.fit]
        if year is not None:
            namesakes = [film for film in films if film.fit >= Fit.ARTICLE_ADDED]
            if of_that_year := among_namesakes(namesakes, year, self.newest_year):
                return of_that_year[0]
            mistyped = [film for film in films if film.years_from(year) <= 1 and film.fit is Fit.TYPO]
            films = [film for film in films if film.entry.year == year] or mistyped
        return meant_by(name, films, self._has_rare_word(name))

    def _has_rare_word(self, name: Name) -> bool:
        return len(name.key) >= _MIN_RARE_TITLE_LETTERS and any(map(self._is_rare, name.core))

    def _is_rare(self, word: str) -> bool:
        return self.uses_of(word) <= _RARE_WORD_USES


def _film_ids(entries: Iterable[Entry]) -> list[int]:
    return list(dict.fromkeys(entry.movie_id for entry in entries))
