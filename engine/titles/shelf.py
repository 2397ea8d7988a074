"""The lookup tables over one batch of films: names by key, by word and by initials."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from engine.titles.likeness import Name, allowed_typos
from engine.titles.spelling import names_in
from engine.titles.words import MINOR_WORDS, key_of, plain_words, standard_words, without_article

Rows = NDArray[np.intp]

_AFTER_ALL_LETTERS = "\x7f"
_MAX_SAME_INITIALS = 60
# So many words find a name even if one of them is a typo that happens to be a word too.
_TELLING_WORDS = 4
# What a typed word counts for when it only begins a word of the name, or is a typo for one.
_BEGUN, _MISTYPED, _BEGUN_MISTYPED = 0.95, 0.7, 0.6
_MINOR_WEIGHT = 0.3
# A search score is the share of typed words found, times the first of these, plus the rest where they apply.
_FOUND, _FILLS_NAME, _OPENS_NAME, _WHOLE_NAME, _SAME_YEAR = 4.0, 0.2, 0.25, 0.2, 1.0
_OTHER_NAME = -0.15
_LEAST_FOUND = 0.34


@dataclass(frozen=True, slots=True)
class Entry:
    """One name of one film."""

    movie_id: int
    name: str
    year: int | None
    fame: float
    is_title: bool
    """False for an original or alternative title."""


class Shelf:
    """A row is one spelling of one name. Rows run from the best-known film to the least."""

    def __init__(self, films: pd.DataFrame, fame: NDArray[np.float64]) -> None:
        order = np.argsort(-fame, kind="stable")
        films = films.iloc[order]
        self._names: list[str] = []
        owners, is_title, lengths = [], [], []
        keys, initials = [], []
        word_numbers: dict[str, int] = {}
        words_in_rows: list[int] = []
        for owner, names in enumerate(_names_of(films)):
            for name in names:
                plain = plain_words(name) or name.split()
                standard = standard_words(plain)
                for words in (plain,) if standard == plain else (plain, standard):
                    self._names.append(name)
                    owners.append(owner)
                    is_title.append(name is names[0])
                    lengths.append(len(words))
                    keys.append(key_of(words))
                    initials.append("".join([word[0] for word in words]))
                    words_in_rows += [word_numbers.setdefault(word, len(word_numbers)) for word in words]

        self._film_ids = films["movie_id"].to_numpy(np.int64)
        self._outside_ids = {column: whole_numbers(films, column) for column in ("imdb_id", "tmdb_id")}
        self._movie_ids = self._film_ids[owners]
        self._years = whole_numbers(films, "year")[owners].astype(np.int32)
        self._fame = fame[order][owners]
        self._is_title = np.array(is_title, bool)
        self._lengths = np.array(lengths, np.int32)
        self.newest_year = int(self._years.max(initial=0))

        self._key_rows = np.array(sorted(range(len(keys)), key=keys.__getitem__), np.intp)
        self._keys = sorted(keys)
        self._initials = "\n".join(initials)
        self._initials_ends = np.cumsum(self._lengths + 1)

        # Words are in alphabetical order, so the rows of all words with one beginning lie side by side.
        self._words = sorted(word_numbers)
        place = np.argsort([word_numbers[word] for word in self._words])[words_in_rows]
        self._word_rows = np.repeat(np.arange(len(keys)), self._lengths)[np.argsort(place, kind="stable")]
        self._word_starts = np.concatenate(([0], np.cumsum(np.bincount(place))))

    def entry(self, row: int) -> Entry:
        year = int(self._years[row]) or None
        return Entry(int(self._movie_ids[row]), self._names[row], year, float(self._fame[row]), self._is_title[row])

    def best_known(self, n: int) -> list[int]:
        return [int(movie_id) for movie_id in self._film_ids[:n]]

    def with_outside_id(self, column: str, outside_id: int) -> list[int]:
        return [int(movie_id) for movie_id in self._film_ids[self._outside_ids[column] == outside_id]]

    def uses_of(self, word: str) -> int:
        return len(self._rows_with(word))

    def named(self, typed: Name) -> list[int]:
        """The rows that are filed under the same key."""
        keys = dict.fromkeys((key_of(typed.plain), typed.key))
        spans = [(bisect_left(self._keys, key), bisect_right(self._keys, key)) for key in keys]
        return [int(row) for start, end in spans for row in self._key_rows[start:end]]

    def with_initials(self, letters: str) -> list[int]:
        """The first rows in which consecutive words begin with these letters."""
        places: list[int] = []
        place = self._initials.find(letters)
        while place >= 0 and len(places) < _MAX_SAME_INITIALS:
            places.append(place)
            place = self._initials.find(letters, place + 1)
        return [int(row) for row in np.searchsorted(self._initials_ends, places, side="right")]

    def sharing_words(self, typed: Name, year: int, n: int) -> list[int]:
        """The `n` rows, within a year of `year`, that have most in common with the name."""
        found = []
        for word in dict.fromkeys(typed.core):
            rows = self._rows_with(word)
            if not len(rows) and len(typed.core) == 1:
                rows = self._rows_of(self._corrections(word))
            found.append(rows[np.abs(self._years[rows] - year) <= 1])
        rows, shared = np.unique(np.concatenate(found), return_counts=True)
        lengths = self._lengths[rows]
        enough = (shared >= len(found) - 1) | (shared * 2 >= lengths)
        rows, closeness = rows[enough], (shared + shared / lengths)[enough]
        return [int(row) for row in rows[np.argsort(-closeness, kind="stable")[:n]]]

    def ranked(self, words: Sequence[str], year: int | None, n: int) -> list[tuple[float, int]]:
        """The `n` best (score, row) pairs for words as they are typed: the last may be unfinished, any mistyped."""
        weights = [_MINOR_WEIGHT if word in MINOR_WORDS or word.isdigit() else 1.0 for word in words]
        found = np.zeros(len(self._names), np.float32)
        for place, (word, weight) in enumerate(zip(words, weights, strict=True), 1):
            credit = np.zeros_like(found)
            for rows, worth in self._readings(word, place == len(words), forgiving=len(words) < _TELLING_WORDS):
                credit[rows] = worth * weight / sum(weights)
            found += credit

        key = key_of(words)
        start, same_end = bisect_left(self._keys, key), bisect_right(self._keys, key)
        opening = self._key_rows[start : bisect_left(self._keys, key + _AFTER_ALL_LETTERS)]
        # Where the spaces fall elsewhere ("spiderm"), the name is still found, but after those that have the words.
        found[opening] = np.maximum(found[opening], _MISTYPED + 0.1)
        found[self._key_rows[start:same_end]] = 1 + _WHOLE_NAME / _FOUND
        found[opening] += _OPENS_NAME / _FOUND

        rows = np.flatnonzero(found >= _LEAST_FOUND)
        scores = _FOUND * found[rows] + self._fame[rows] + _OTHER_NAME * ~self._is_title[rows]
        scores += _FILLS_NAME * np.minimum(len(without_article(words)) / self._lengths[rows], 1)
        if year is not None:
            scores += _SAME_YEAR * np.maximum(1 - np.abs(self._years[rows] - year) * 0.4, 0)
        best = np.argpartition(-scores, n)[:n] if len(rows) > n else np.arange(len(rows))
        return [(float(scores[at]), int(rows[at])) for at in np.sort(best)]

    def _readings(self, word: str, is_last: bool, forgiving: bool) -> Iterator[tuple[Rows, float]]:
        """The rows that a typed word may stand for, and what each reading is worth, least first."""
        start, end = self._words_beginning(word)
        if allowed_typos(len(word)) and not word.isdigit() and (forgiving or not self.uses_of(word)):
            if is_last and start == end:
                yield self._rows_of(self._corrections(word, unfinished=True)), _BEGUN_MISTYPED
            yield self._rows_of(self._corrections(word)), _MISTYPED
        if is_last or len(word) > 2:
            yield self._word_rows[self._word_starts[start] : self._word_starts[end]], _BEGUN if is_last else _MISTYPED
        yield self._rows_with(word), 1.0

    def _corrections(self, word: str, unfinished: bool = False) -> list[str]:
        """Known words that are a slip or two away. A slip in the first letter has to be the only one."""
        start, end = self._words_beginning(word[0])
        words = self._words[start:end]
        # The beginning that was meant is one letter longer where the slip was to leave a letter out.
        choices = [known[:end] for end in (len(word), len(word) + 1) for known in words] if unfinished else words
        near = process.extract(word, choices, scorer=OSA.distance, score_cutoff=allowed_typos(len(word)), limit=60)
        closest = [words[at % len(words)] for _, slips, at in near if slips <= max(near[0][1], 1)]
        first_letter = [letter + rest for letter in ascii_lowercase for rest in (word, word[1:])]
        return closest + first_letter + [word[1:], word[1::-1] + word[2:]]

    def _words_beginning(self, letters: str) -> tuple[int, int]:
        return bisect_left(self._words, letters), bisect_left(self._words, letters + _AFTER_ALL_LETTERS)

    def _rows_with(self, word: str) -> Rows:
        at = bisect_left(self._words, word)
        if at == len(self._words) or self._words[at] != word:
            return self._word_rows[:0]
        return self._word_rows[self._word_starts[at] : self._word_starts[at + 1]]

    def _rows_of(self, words: list[str]) -> Rows:
        return np.concatenate([self._rows_with(word) for word in words])


def _names_of(films: pd.DataFrame) -> Iterator[list[str]]:
    """Each film's names, its display title first."""
    columns: list[list[Any]] = [
        films[column].tolist() if column in films else [None] * len(films)
        for column in ("title", "original_title", "other_titles")
    ]
    for title, original, others in zip(*columns, strict=True):
        names = names_in(title) if isinstance(title, str) else []
        for other in (original, *others) if isinstance(others, list | tuple | np.ndarray) else (original,):
            if isinstance(other, str) and other != title:
                names += names_in(other)
        yield [name for name in dict.fromkeys(names) if name]


def whole_numbers(films: pd.DataFrame, column: str) -> NDArray[np.int64]:
    """A column with 0 for whatever is missing."""
    if column not in films:
        return np.zeros(len(films), np.int64)
    return pd.to_numeric(films[column], errors="coerce").fillna(0).to_numpy(np.int64)
