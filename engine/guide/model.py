"""The fitted guide."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints, Mask, best, cosines_between, divide, unit_rows
from engine.catalogue.films import Catalogue
from engine.catalogue.frames import RatingTable
from engine.catalogue.users import Users
from engine.config import Config
from engine.content.features import Content
from engine.content.terms import stems
from engine.guide.embeddings import Embeddings
from engine.guide.prior import Prior

_CORE_FILMS = 9000
_THEME_BITS = 512
_LITTLE_KNOWN = 0.05
_LONGEST_PHRASE = 3
_NOT_ABOUT_THE_STORY = re.compile(
    r"[^.]*\b(premiere|released|festival|grossed|distributed|produced|nominat)[^.]*", re.I
)


@dataclass(frozen=True, eq=False)
class Guide:
    prior: Prior
    embeddings: Embeddings
    kindred: csr_array
    """films × films, symmetric: how strongly either names the other as kindred, up to 2."""
    vocabulary: tuple[str, ...]
    """The themes that enough of the guide's films have to be looked for in other films' text, commonest first."""
    theme_bits: NDArray[np.uint64]
    """films × words: which of the vocabulary's first themes each has."""

    @classmethod
    def fit(
        cls,
        films: pd.DataFrame,
        catalogue: Catalogue,
        content: Callable[[], Content],
        table: RatingTable,
        config: Config,
    ) -> Self | None:
        """None for a special catalogue, where under a tenth of the ratings are of films that the guide has."""
        described, everyone = films["seen_share"].notna().to_numpy(), Users.of(table, config)
        dataset, current = (everyone.only(table.is_current[everyone.rows] == kind) for kind in (False, True))
        if not described.any() or 10 * dataset.raters[described].sum() < dataset.raters.sum():
            return None
        prior, kindred = Prior.fit(films, catalogue, current.matrix(), config.guide), _kindred(films, catalogue)
        embeddings = Embeddings.fit(films, content, prior, kindred, (dataset, current), config.guide)
        themes = Counter(theme for themes in films["themes"] for theme in themes)
        vocabulary = tuple(name for name, count in themes.most_common() if count >= 5)
        return cls(prior, embeddings, kindred + kindred.T, vocabulary, _theme_bits(films, vocabulary))

    def described(self, films: pd.DataFrame) -> pd.DataFrame:
        """`films`, from `clean_films`, with the themes that its plot and tags name for each film that has none."""

        def named(plot: str, tags: tuple[str, ...]) -> tuple[str, ...]:
            texts = [stems(text, frozenset()) for text in (*tags, _NOT_ABOUT_THE_STORY.sub("", plot))]
            runs = (
                tuple(words[at : at + n + 1])
                for words in texts
                for at in range(len(words))
                for n in range(_LONGEST_PHRASE)
            )
            return tuple(dict.fromkeys(self._phrases[run] for run in runs if run in self._phrases))

        themes = [own or named(plot, tags) for own, plot, tags in films[["themes", "plot", "tags"]].to_numpy()]
        return films.assign(themes=pd.Series(themes, films.index, object))

    def extended(self, films: pd.DataFrame, catalogue: Catalogue, content: Content) -> Self:
        prior = self.prior.extended(films, catalogue)
        bits = np.concatenate([self.theme_bits, _theme_bits(films, self.vocabulary)])
        return replace(self, prior=prior, embeddings=self.embeddings.extended(content, prior), theme_bits=bits)

    @cached_property
    def little_known(self) -> Mask:
        return self.prior.seen < _LITTLE_KNOWN

    @cached_property
    def core(self) -> tuple[Ints, Floats]:
        """The films that are worth scanning for every request, most loved first, and their vectors."""
        loved = self.prior.loved()
        positions = best(loved, np.ones(len(loved), bool), _CORE_FILMS)
        return positions, self.embeddings[positions]

    def core_cosines(self, position: int) -> Floats:
        return divide(self.core[1] @ unit_rows(self.embeddings[np.array([position])])[0], self.core_lengths)

    @cached_property
    def core_lengths(self) -> Floats:
        lengths: Floats = np.linalg.norm(self.core[1], axis=1)
        return lengths

    def cosines(self, rows: Ints, columns: Ints) -> Floats:
        return cosines_between(self.embeddings[rows], self.embeddings[columns])

    def themes_in_common(self, rows: Ints, columns: Ints) -> Ints:
        """rows × columns."""
        by_word = self.theme_bits[rows].T.copy()  # so that numpy's inner loops are the long ones
        counts: Ints = np.bitwise_count(self.theme_bits[columns, :, None] & by_word).sum(axis=1, dtype=np.uint8).T
        return counts

    def usual_themes(self, positions: Ints) -> set[str]:
        """Those of at least two of the films, and a fifth of them."""
        counts = np.unpackbits(self.theme_bits[positions].view(np.uint8), axis=1).sum(axis=0)
        return {self.vocabulary[place] for place in np.flatnonzero(counts >= max(2, len(positions) / 5))}

    def kindred_of(self, position: int) -> tuple[Ints, Floats]:
        """The films that it names or that name it, and how strongly."""
        start, end = self.kindred.indptr[position : position + 2] if position < self.kindred.shape[0] else (0, 0)
        return self.kindred.indices[start:end], self.kindred.data[start:end]

    @cached_property
    def _phrases(self) -> dict[tuple[str, ...], str]:
        """Not those that a single letter sets apart: `stems` drops it, so all horror would be j-horror."""
        themes = (theme for theme in self.vocabulary if not re.search(r"(?<!')\b[b-z]\b", theme))
        return {tuple(stems(theme, frozenset())): theme for theme in themes}


def _theme_bits(films: pd.DataFrame, vocabulary: tuple[str, ...]) -> NDArray[np.uint64]:
    places = {theme: place for place, theme in enumerate(vocabulary[:_THEME_BITS])}
    has = np.zeros((len(films), _THEME_BITS), bool)
    for film, themes in enumerate(films["themes"]):
        if themes:
            has[film, [places[theme] for theme in themes if theme in places]] = True
    return np.packbits(has, axis=1).view(np.uint64)


def _kindred(films: pd.DataFrame, catalogue: Catalogue) -> csr_array:
    """films × films: 1 for a film's closest kindred, and a little less for each one after."""
    named = [
        (film, other, 1 / (1 + 0.15 * rank))
        for film, own in enumerate(films["kindred"])
        for rank, other in enumerate(own)
    ]
    rows, ids, strengths = np.array(named).reshape(-1, 3).T
    columns = catalogue.positions(ids)
    kept = (columns >= 0) & (columns != rows)
    cells = (rows[kept].astype(np.int32), columns[kept].astype(np.int32))
    return csr_array((strengths[kept].astype(np.float32), cells), shape=(len(films), len(films)))
