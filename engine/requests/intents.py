"""Says what a message is for: kernel ridge regression, one against the rest, on the examples in examples.toml.

The kernel is the cosine of TF-IDF vectors of words and pairs of words, plus that of the sentence model's vectors where
it is at hand. Titles and people are replaced by a placeholder first.
"""

import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import Literal, get_args

import numpy as np
from scipy.linalg import solve
from scipy.sparse import csr_array

from engine.arrays import Floats
from engine.content.terms import stem
from engine.search.lexicon import entry
from engine.search.sentences import Semantics
from engine.search.words import words_in

Intent = Literal[
    "request",
    "choose",
    "refine",
    "more",
    "reject",
    "seen",
    "why",
    "save",
    "unsave",
    "film",
    "stream",
    "my_rating",
    "unrate",
    "watchlist",
    "ratings",
    "stats",
    "diary",
    "night",
    "turn",
    "compare",
    "import",
    "privacy",
    "undo",
    "help",
    "method",
    "greeting",
    "thanks",
    "opinion",
    "other",
]
INTENTS: tuple[Intent, ...] = get_args(Intent)
FILM, PERSON = "FILM", "PERSON"

_RIDGE = 0.15
_SENTENCE_SHARE = 0.7
_FOR_THE_SENTENCE_MODEL = {FILM: "the movie Titanic", PERSON: "Tom Hanks"}


@cache
def examples() -> list[tuple[str, Intent]]:
    listed = tomllib.loads(files(__package__).joinpath("examples.toml").read_text("utf-8"))
    return [(text.strip(), name) for name in INTENTS for text in listed[name].strip().replace("\n", "|").split("|")]


def as_sentence(text: str) -> str:
    for placeholder, name in _FOR_THE_SENTENCE_MODEL.items():
        text = text.replace(placeholder, name)
    return text


def scores(text: str, semantics: Semantics | None) -> dict[Intent, float]:
    """About 1 for what `text`, with its placeholders, is for, and 0 for the rest."""
    vectors = _word_vectors()
    kernel = vectors.matrix @ vectors.of(text)
    if semantics:
        kernel = _mixed(kernel, semantics.examples @ semantics.encoder.encode([as_sentence(text)])[0])
    return dict(zip(INTENTS, (kernel @ _weights(semantics)).tolist(), strict=True))


def left_out_scores(semantics: Semantics | None) -> Floats:
    """examples × intents: each example's scores had it not been trained on."""
    inverse = np.linalg.inv(_gram(semantics))
    held_out: Floats = _targets() - inverse @ _targets() / inverse.diagonal()[:, None]
    return held_out


@dataclass(frozen=True, eq=False)
class _WordVectors:
    frequent: frozenset[str]
    columns: dict[str, int]
    rarity: Floats
    matrix: csr_array
    """examples × features."""

    def of(self, text: str) -> Floats:
        features, vector = _features(text, self.frequent), np.zeros(len(self.columns), np.float32)
        known = [self.columns[feature] for feature in features if feature in self.columns]
        vector[known] = self.rarity[known]
        # A feature that no example has makes the text less like all of them.
        length = (vector @ vector + 4 * (len(features) - len(known))) ** 0.5
        unit: Floats = vector / (length + 1e-9)
        return unit


@cache
def _word_vectors() -> _WordVectors:
    uses = Counter(token for text, _ in examples() for token in set(_tokens(text)))
    frequent = frozenset(token for token, count in uses.items() if count > 1)
    rows = [_features(text, frequent) for text, _ in examples()]
    counts = Counter(feature for row in rows for feature in row)
    columns = {feature: column for column, feature in enumerate(counts)}
    rarity = np.log(len(rows) / np.array(list(counts.values()), np.float32)) ** 0.75
    rarity *= np.array([0.6 if " " in feature else 1 for feature in counts], np.float32)
    cells = np.array([(row, columns[feature]) for row, own in enumerate(rows) for feature in own]).T
    values = rarity[cells[1]]
    values /= np.sqrt(np.bincount(cells[0], values**2))[cells[0]]
    return _WordVectors(frequent, columns, rarity, csr_array((values, tuple(cells))))


def _tokens(text: str) -> list[str]:
    typed = [(text[word.start : word.end], word.text) for word in words_in(text)]
    return [word if word in (FILM, PERSON) else "0" if plain[0].isdigit() else plain for word, plain in typed]


def _features(text: str, frequent: frozenset[str]) -> Sequence[str]:
    """Once as the words are, and once with one mark for whatever describes films and another for rare words."""
    tokens = _tokens(text)
    marked = ["TOPIC" if entry(t, inflected=True) and t != "love" else t if t in frequent else "RARE" for t in tokens]
    features = ["?"] if "?" in text else []
    for each in (tokens, marked):
        stems = [token if token.isupper() else stem(token) for token in each]
        features += [*stems, *map(" ".join, pairwise(["^", *stems, "$"]))]
    return list(dict.fromkeys(features))


def _mixed(of_words: Floats, of_sentences: Floats) -> Floats:
    kernel: Floats = (1 - _SENTENCE_SHARE) * of_words + _SENTENCE_SHARE * np.maximum(of_sentences, 0) ** 2
    return kernel


def _gram(semantics: Semantics | None) -> Floats:
    matrix = _word_vectors().matrix
    gram: Floats = (matrix @ matrix.T).toarray()
    if semantics:
        gram = _mixed(gram, semantics.examples @ semantics.examples.T)
    gram[np.diag_indices_from(gram)] += _RIDGE
    return gram


def _targets() -> Floats:
    return np.array([[name == intent for intent in INTENTS] for _, name in examples()], np.float32)


@lru_cache(maxsize=2)
def _weights(semantics: Semantics | None) -> Floats:
    weights: Floats = solve(_gram(semantics), _targets(), overwrite_a=True, assume_a="sym")
    return weights
