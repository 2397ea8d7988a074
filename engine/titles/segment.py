"""The lookup tables over one batch of films: names by key, by word and by initials."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from sys import intern

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from engine.titles.fame import names_of, whole_numbers
from engine.titles.fit import Name, allowed_typos
from engine.titles.words import MINOR_WORDS, key_of, standard_words, title_words, without_article

Rows = NDArray[np.integer]

_AFTER_ALL_LETTERS = "\x7f"
_MAX_CORRECTIONS = 60


class Lexicon:
    """Terms are in alphabetical order, so the rows of all terms with one beginning lie side by side."""

    def __init__(self, terms: Sequence[str], rows: Rows) -> None:
        """Each of `terms` occurs in the row at the same place in `rows`."""
        places = {term: place for place, term in enumerate(sorted(set(terms)))}
        self._terms = _packed(places)
        term_places = np.fromiter(map(places.__getitem__, terms), np.intp, len(terms))
        self._rows = rows[np.argsort(term_places, kind="stable")].astype(np.int32)
        self._starts = np.concatenate(([0], np.cumsum(np.bincount(term_places)))).astype(np.int32)

    def rows_with(self, term: str) -> Rows:
        return next(self._rows_of([term]), self._rows[:0])

    def _rows_of(self, terms: Iterable[str]) -> Iterator[Rows]:
        """For those of the terms that occur."""
        for term in terms:
            if (at := bisect_left(self._terms, term)) < len(self._terms) and self._terms[at] == term:
                yield self._rows[self._starts[at] : self._starts[at + 1]]

    def rows_beginning(self, letters: str) -> Rows:
        start, end = self._span_beginning(letters)
        return self._rows[self._starts[start] : self._starts[end]]

    def rows_near(self, word: str, unfinished: bool = False) -> Rows:
        """The rows with a term that is a slip or two away. A slip in the first letter has to be the only one."""
        corrections = (*self._closest(word, unfinished), *_first_letter_slips(word))
        return np.concatenate([self._rows[:0], *self._rows_of(corrections)])

    def _closest(self, word: str, unfinished: bool) -> list[str]:
        start, end = self._span_beginning(word[0])
        terms: list[str] = self._terms[start:end].tolist()
        # The beginning that was meant is one letter longer where the slip was to leave a letter out.
        choices = [term[:length] for length in (len(word), len(word) + 1) for term in terms] if unfinished else terms
        allowed = allowed_typos(len(word))
        near = process.extract(word, choices, scorer=OSA.distance, score_cutoff=allowed, limit=_MAX_CORRECTIONS)
        fewest_slips = min((slips for _, slips, _ in near), default=0)
        return [terms[at % len(terms)] for _, slips, at in near if slips <= max(fewest_slips, 1)]

    def _span_beginning(self, letters: str) -> tuple[int, int]:
        return bisect_left(self._terms, letters), bisect_left(self._terms, letters + _AFTER_ALL_LETTERS)


def _packed(texts: Iterable[str]) -> np.ndarray:
    """A third of the memory of a list of them. UTF-8 has no place for half of a surrogate pair."""
    whole = [text if text.isascii() else text.encode(errors="replace").decode() for text in texts]
    return np.array(whole, np.dtypes.StringDType())


def _first_letter_slips(word: str) -> Iterable[str]:
    """What was meant if the first letter was left out, wrong, extra, or swapped with the second."""
    yield from (letter + rest for letter in ascii_lowercase for rest in (word, word[1:]))
    if allowed_typos(len(word) - 1):  # "Dune" is no slip for "une".
        yield word[1:]
    yield word[1::-1] + word[2:]


_MAX_SAME_INITIALS = 60
_MAX_SHARING_WORDS = 8
_TELLING_WORDS = 4
"""So many words find a name even if one of them is a typo that happens to be a word too."""

# What a typed word counts for, out of 1, when it is not quite a word of the name.
_BEGUN = 0.95
_SPACED_OTHERWISE = 0.8
_MISTYPED = 0.7
_BEGUN_AND_MISTYPED = 0.6
_MINOR_WORD_WEIGHT = 0.3
_MIN_SHARE_FOUND = 0.34

# A search score is the film's fame, plus ALL_FOUND times the share of typed words found, plus these where they apply.
ALL_FOUND = 4.0
_FILLS_NAME = 0.2
_OPENS_NAME = 0.25
_WHOLE_NAME = 0.2
_OTHER_NAME = -0.15
_SAME_YEAR = 1.0
_LOST_PER_YEAR = 0.4


@dataclass(frozen=True, slots=True)
class Entry:
    """One name of one film."""

    movie_id: int
    name: str
    year: int | None
    fame: float
    is_title: bool
    """False for an original or alternative title."""


class Segment:
    """A row is one spelling of one name. Rows run from the best-known film to the least."""

    def __init__(self, films: pd.DataFrame, fame: NDArray[np.float64]) -> None:
        order = np.argsort(-fame, kind="stable")
        films = films.iloc[order]
        self._film_ids = films["movie_id"].to_numpy(np.int64)
        self._outside_ids = {column: whole_numbers(films, column) for column in ("imdb_id", "tmdb_id")}

        names: list[str] = []
        film_of_row, is_title, lengths, keys, initials = [], [], [], [], []
        all_words: list[str] = []
        for film, name, is_first, words in _spellings(films):
            names.append(name)
            film_of_row.append(film)
            is_title.append(is_first)
            lengths.append(len(words))
            keys.append(key_of(words))
            initials.append("".join([word[0] for word in words]))
            all_words += map(intern, words)  # One string for each distinct word keeps the peak of memory down.

        self._names = _packed(names)
        self._movie_ids = self._film_ids[film_of_row]
        self._years = whole_numbers(films, "year")[film_of_row].astype(np.int32)
        self._fame = fame[order][film_of_row]
        self._is_title = np.array(is_title, bool)
        self._lengths = np.array(lengths, np.int32)
        self.newest_year = int(self._years.max(initial=0))

        rows = np.arange(len(keys))
        self._keys = Lexicon(keys, rows)
        self._words = Lexicon(all_words, np.repeat(rows, self._lengths))
        self._initials = "\n".join(initials)
        self._initials_ends = np.cumsum(self._lengths + 1)

    def best_known(self, n: int) -> list[int]:
        return [int(movie_id) for movie_id in self._film_ids[:n]]

    def with_outside_id(self, column: str, outside_id: int) -> list[int]:
        return [int(movie_id) for movie_id in self._film_ids[self._outside_ids[column] == outside_id]]

    def uses_of(self, word: str) -> int:
        return len(self._words.rows_with(word))

    def has_name(self, typed: Name) -> bool:
        return any(len(self._keys.rows_with(key)) for key in typed.lookup_keys)

    def named(self, typed: Name) -> list[Entry]:
        """The names that are filed under the same key."""
        return [self._entry(row) for key in typed.lookup_keys for row in self._keys.rows_with(key)]

    def with_initials(self, letters: str) -> list[Entry]:
        """The first names in which consecutive words begin with these letters."""
        places: list[int] = []
        place = self._initials.find(letters)
        while place >= 0 and len(places) < _MAX_SAME_INITIALS:
            places.append(place)
            place = self._initials.find(letters, place + 1)
        return [self._entry(row) for row in np.searchsorted(self._initials_ends, places, side="right")]

    def sharing_words(self, typed: Name, year: int) -> list[Entry]:
        """The few names, within a year of `year`, that have most in common with this one."""
        rows_by_word = []
        for word in dict.fromkeys(typed.core):
            rows = self._words.rows_with(word)
            if not len(rows) and len(typed.core) == 1:
                rows = self._words.rows_near(word)
            rows_by_word.append(rows[np.abs(self._years[rows] - year) <= 1])
        rows, shared = np.unique(np.concatenate(rows_by_word), return_counts=True)
        lengths = self._lengths[rows]
        # All the typed words but one, or half of the name's.
        enough = (shared >= len(rows_by_word) - 1) | (shared * 2 >= lengths)
        rows, closeness = rows[enough], (shared + shared / lengths)[enough]
        return [self._entry(row) for row in rows[np.argsort(-closeness, kind="stable")[:_MAX_SHARING_WORDS]]]

    def scored(self, words: Sequence[str], year: int | None, n: int) -> list[tuple[float, Entry]]:
        """The `n` best names, with their scores, for words as they are typed: the last unfinished, any mistyped."""
        found = self._share_found(words)
        key = key_of(words)
        opening = self._keys.rows_beginning(key)
        # Where the spaces fall elsewhere ("spiderm"), the name is still found, but after those that have the words.
        found[opening] = np.maximum(found[opening], _SPACED_OTHERWISE)
        found[self._keys.rows_with(key)] = 1 + _WHOLE_NAME / ALL_FOUND
        found[opening] += _OPENS_NAME / ALL_FOUND

        rows = np.flatnonzero(found >= _MIN_SHARE_FOUND)
        scores = ALL_FOUND * found[rows] + self._fame[rows] + _OTHER_NAME * ~self._is_title[rows]
        scores += _FILLS_NAME * np.minimum(len(without_article(words)) / self._lengths[rows], 1)
        if year is not None:
            scores += np.maximum(_SAME_YEAR - _LOST_PER_YEAR * np.abs(self._years[rows] - year), 0)
        best = np.argpartition(-scores, n)[:n] if len(rows) > n else np.arange(len(rows))
        return [(float(scores[at]), self._entry(rows[at])) for at in np.sort(best)]

    def _share_found(self, words: Sequence[str]) -> NDArray[np.float32]:
        """For each row, the share of the typed words that it has."""
        weights = [_MINOR_WORD_WEIGHT if word in MINOR_WORDS or word.isdigit() else 1.0 for word in words]
        found = np.zeros(len(self._names), np.float32)
        for place, (word, weight) in enumerate(zip(words, weights, strict=True), 1):
            credit = np.zeros_like(found)
            for rows, worth in self._readings(word, place == len(words), forgiving=len(words) < _TELLING_WORDS):
                credit[rows] = worth * weight / sum(weights)
            found += credit
        return found

    def _readings(self, word: str, is_last: bool, forgiving: bool) -> Iterator[tuple[Rows, float]]:
        """The rows that a typed word may stand for, and what each reading is worth, least first."""
        begun = self._words.rows_beginning(word)
        if allowed_typos(len(word)) and not word.isdigit() and (forgiving or not self.uses_of(word)):
            if is_last and not len(begun):
                yield self._words.rows_near(word, unfinished=True), _BEGUN_AND_MISTYPED
            yield self._words.rows_near(word), _MISTYPED
        if is_last or len(word) > 2:
            yield begun, _BEGUN if is_last else _MISTYPED
        yield self._words.rows_with(word), 1.0

    def _entry(self, row: int) -> Entry:
        year = int(self._years[row]) or None
        return Entry(int(self._movie_ids[row]), self._names[row], year, float(self._fame[row]), self._is_title[row])


def _spellings(films: pd.DataFrame) -> Iterator[tuple[int, str, bool, list[str]]]:
    """For each row: the film's place, the name, whether it is the display title, and its words."""
    for film, names in enumerate(names_of(films)):
        for name in names:
            plain = title_words(name)
            standard = standard_words(plain)
            yield film, name, name is names[0], plain
            if standard != plain:
                yield film, name, name is names[0], standard
