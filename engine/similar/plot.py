"""Content similarity: the cosine between two films' words."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from engine.arrays import Floats, divide
from engine.catalogue.films import Catalogue
from engine.catalogue.postings import Block, Postings, term_keys
from engine.catalogue.texts import unpack
from engine.picks import Weights

_WORD = re.compile(r"\w\w+")


@dataclass(frozen=True, eq=False)
class PlotSimilarity:
    """cos(x_i, x_j), where x counts the words of original title, plot and genres, times their IDF for "tfidf"."""

    stop_words: tuple[str, ...]
    counts: Postings
    norms: dict[str, Floats]
    """Each film's ‖x‖, for both kinds of weights."""

    @classmethod
    def fit(cls, catalogue: Catalogue) -> Self:
        unused = frozenset(stop_words())
        counts = Postings(Block.of(_words(catalogue, film, unused) for film in range(len(catalogue))))
        return cls(stop_words(), counts, _norms(counts.fitted, counts))

    def extended(self, catalogue: Catalogue) -> Self:
        """Takes in the films at the end of `catalogue` that it lacks."""
        new_films = range(len(self.norms["tfidf"]), len(catalogue))
        block = Block.of(_words(catalogue, film, self._stop_word_set) for film in new_films)
        norms = {kind: np.concatenate([self.norms[kind], new]) for kind, new in _norms(block, self.counts).items()}
        return replace(self, counts=self.counts.extended(block), norms=norms)

    def cosines(self, catalogue: Catalogue, position: int, weights: Weights = "tfidf") -> Floats:
        words = _words(catalogue, position, self._stop_word_set)
        keys, query = term_keys(words), np.fromiter(words.values(), np.float64)
        if weights == "tfidf":
            query *= self.counts.idf(keys) ** 2
        inverse_norms = self._inverse_norms[weights]
        return self.counts.dot(keys, query * inverse_norms[position]) * inverse_norms

    @cached_property
    def _inverse_norms(self) -> dict[str, Floats]:
        """Zero for a film without words. Kept, so that a query only has to multiply."""
        return {kind: divide(np.ones_like(norms), norms) for kind, norms in self.norms.items()}

    @cached_property
    def _stop_word_set(self) -> frozenset[str]:
        return frozenset(self.stop_words)


def stop_words() -> tuple[str, ...]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS  # Slow to import, so they are saved.

    return tuple(sorted(ENGLISH_STOP_WORDS))


def _words(catalogue: Catalogue, position: int, stop_words: frozenset[str]) -> Counter[str]:
    title = catalogue.texts["original_title"][position] or catalogue.texts["title"][position]
    story = (
        *(catalogue.texts[name][position] for name in ("plot", "pitch")),
        *unpack(catalogue.texts["themes"][position]),
    )
    text = " ".join((title, *story, *catalogue.genres.of_film(position)))
    return Counter(word for word in _WORD.findall(text.lower()) if word not in stop_words)


def _norms(block: Block, counts: Postings) -> dict[str, Floats]:
    squares = block.values.power(2).T
    return {
        "tfidf": np.sqrt(squares @ counts.idf(block.keys) ** 2),
        "counts": np.sqrt(squares @ np.ones(len(block.keys))),
    }
