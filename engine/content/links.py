"""Finds the pairs of films that are of one series by their titles and genres, and the pairs that are one film."""

from collections import Counter, defaultdict

import numpy as np
import pandas as pd

from engine.arrays import Ints
from engine.catalogue import Catalogue
from engine.content.features import Content
from engine.content.sequels import Title
from engine.content.terms import stems
from engine.postings import term_keys

# The share of their genres that two films need in common. The weaker the title's evidence, the more.
_SEQUEL_OVERLAP = 0.25
_MENTION_OVERLAP = 0.3
_FIRST_WORD_OVERLAP = 0.5

# A phrase in more titles than both of these is a stock phrase, and no series' name.
_STOCK_PHRASE_TITLES = 30
_STOCK_PHRASE_SHARE = 0.001
_MAX_TIMES_BETTER_KNOWN = 8

_TITLES_OPENED_BY_A_NAME = range(3, 21)
_MIN_SHARE_ALIKE = 0.75

Link = tuple[int, int]
"""Two positions in the catalogue."""


class TitleLinks:
    """Links the films in `titles` to any in the catalogue. Each method takes a key for every film of the catalogue."""

    def __init__(self, catalogue: Catalogue, titles: dict[int, Title]) -> None:
        self._titles = titles
        self._votes = catalogue.votes
        self._genre_bytes = np.ascontiguousarray(np.packbits(catalogue.genres.table, axis=0).T)

    def of_sequels(self, stem_keys: Ints) -> list[Link]:
        """Links a film to the one whose title it plainly continues."""
        return self._links(stem_keys, {film: title.continues for film, title in self._titles.items()}, _SEQUEL_OVERLAP)

    def of_mentions(self, series_keys: Ints) -> list[Link]:
        """Links a film to one series that it names, unless the name is a stock phrase or the series far less known."""
        phrase_uses = Counter(phrase for title in self._titles.values() for phrase in title.mentions)
        first_word_uses = Counter(title.lead for title in self._titles.values())
        most_uses = max(_STOCK_PHRASE_TITLES, _STOCK_PHRASE_SHARE * len(self._votes))

        def names_in(title: Title) -> tuple[str, ...]:
            uses = ((first_word_uses if phrase == title.lead else phrase_uses)[phrase] for phrase in title.mentions)
            return title.stem, *(phrase for phrase, used in zip(title.mentions, uses, strict=True) if used <= most_uses)

        names = {film: names_in(title) for film, title in self._titles.items()}
        first_named: dict[int, int] = {}
        for film, other in self._links(series_keys, names, _MENTION_OVERLAP):
            if self._votes[film] <= _MAX_TIMES_BETTER_KNOWN * (self._votes[other] + 1):
                first_named.setdefault(film, other)
        return list(first_named.items())

    def of_first_words(self, lead_keys: Ints, content: Content) -> list[Link]:
        """A word that opens a few titles, nearly all of like genres, and is seldom met elsewhere, is a name."""
        words = {int(lead_keys[film]): title.lead for film, title in self._titles.items()}
        stop_words = frozenset(content.stop_words)
        links = []
        for key, (first, *others) in self._films_by_key(lead_keys, lead_keys[list(self._titles)]).items():
            # One genre in common is too easily chance.
            if len(others) + 1 not in _TITLES_OPENED_BY_A_NAME or self._genre_bits(first).bit_count() < 2:
                continue
            alike = [other for other in others if self._genre_overlap(first, other) >= _FIRST_WORD_OVERLAP]
            if len(alike) >= _MIN_SHARE_ALIKE * len(others):
                terms = term_keys(set(stems(words[key], stop_words)) - stop_words)
                titles_with_word = content.facets["title"].postings.film_counts(terms).sum()
                if 0 < titles_with_word <= 2 * len(alike) + 1:
                    links += [(first, other) for other in alike]
        return links

    def _links(self, film_keys: Ints, names: dict[int, tuple[str, ...]], min_overlap: float) -> list[Link]:
        """Links each film, for each of its names, to the best-known film with that key and like genres."""
        films = [film for film, own in names.items() for _ in own]
        keys = term_keys(name for own in names.values() for name in own)
        by_key = self._films_by_key(film_keys, keys)
        links = []
        for film, key in zip(films, keys.tolist(), strict=True):
            for other in by_key.get(key, ()):
                if other != film and self._genre_overlap(film, other) >= min_overlap:
                    links.append((film, other))
                    break
        return links

    def _films_by_key(self, film_keys: Ints, wanted: Ints) -> dict[int, list[int]]:
        """The films that have each of the wanted keys, best known first."""
        films = np.flatnonzero(pd.Index(film_keys).isin(wanted))
        films = films[np.argsort(-self._votes[films], kind="stable")]
        by_key = defaultdict(list)
        for key, film in zip(film_keys[films].tolist(), films.tolist(), strict=True):
            by_key[key].append(film)
        return by_key

    def _genre_overlap(self, film: int, other: int) -> float:
        """Shared genres over all their genres. Where one has none, enough for a plain sequel only."""
        mine, theirs = self._genre_bits(film), self._genre_bits(other)
        return (mine & theirs).bit_count() / (mine | theirs).bit_count() if mine and theirs else _SEQUEL_OVERLAP

    def _genre_bits(self, film: int) -> int:
        return int.from_bytes(self._genre_bytes[film].tobytes())


def duplicate_links(catalogue: Catalogue, title_keys: Ints) -> list[Link]:
    """Links entries that share an outside id, or title and year."""
    # A hash plus a year is as good as a hash of both. Zero is unknown, as it is for the ids.
    title_and_year = np.where(catalogue.years > 0, title_keys + np.nan_to_num(catalogue.years).astype(np.uint64), 0)
    links: list[Link] = []
    for keys in (title_and_year, *catalogue.outside_ids.values()):
        films = np.flatnonzero(keys)
        films = films[np.argsort(keys[films])]
        repeats = np.flatnonzero(keys[films[1:]] == keys[films[:-1]])
        links += zip(films[repeats].tolist(), films[repeats + 1].tolist(), strict=True)
    return links
