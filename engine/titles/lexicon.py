"""Finds rows by a word or a key: whole, by its beginning, or despite a typo."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from engine.titles.likeness import allowed_typos

Rows = NDArray[np.intp]

_AFTER_ALL_LETTERS = "\x7f"
_MAX_CORRECTIONS = 60


class Lexicon:
    """Terms are in alphabetical order, so the rows of all terms with one beginning lie side by side."""

    def __init__(self, terms: Sequence[str], rows: Rows) -> None:
        """Each of `terms` occurs in the row at the same place in `rows`."""
        self._terms = sorted(set(terms))
        places = {term: place for place, term in enumerate(self._terms)}
        term_places = np.fromiter(map(places.__getitem__, terms), np.intp, len(terms))
        self._rows = rows[np.argsort(term_places, kind="stable")]
        self._starts = np.concatenate(([0], np.cumsum(np.bincount(term_places)))).astype(np.int32)

    def rows_with(self, term: str) -> Rows:
        at = bisect_left(self._terms, term)
        if at == len(self._terms) or self._terms[at] != term:
            return self._rows[:0]
        return self._rows[self._starts[at] : self._starts[at + 1]]

    def rows_beginning(self, letters: str) -> Rows:
        start, end = self._span_beginning(letters)
        return self._rows[self._starts[start] : self._starts[end]]

    def rows_near(self, word: str, unfinished: bool = False) -> Rows:
        """The rows with a term that is a slip or two away. A slip in the first letter has to be the only one."""
        corrections = (*self._closest(word, unfinished), *_first_letter_slips(word))
        return np.concatenate([self.rows_with(term) for term in corrections])

    def _closest(self, word: str, unfinished: bool) -> list[str]:
        start, end = self._span_beginning(word[0])
        terms = self._terms[start:end]
        # The beginning that was meant is one letter longer where the slip was to leave a letter out.
        choices = [term[:length] for length in (len(word), len(word) + 1) for term in terms] if unfinished else terms
        allowed = allowed_typos(len(word))
        near = process.extract(word, choices, scorer=OSA.distance, score_cutoff=allowed, limit=_MAX_CORRECTIONS)
        fewest_slips = min((slips for _, slips, _ in near), default=0)
        return [terms[at % len(terms)] for _, slips, at in near if slips <= max(fewest_slips, 1)]

    def _span_beginning(self, letters: str) -> tuple[int, int]:
        return bisect_left(self._terms, letters), bisect_left(self._terms, letters + _AFTER_ALL_LETTERS)


def _first_letter_slips(word: str) -> Iterable[str]:
    """What was meant if the first letter was left out, wrong, extra, or swapped with the second."""
    yield from (letter + rest for letter in ascii_lowercase for rest in (word, word[1:]))
    yield word[1:]
    yield word[1::-1] + word[2:]
