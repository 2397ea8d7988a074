"""Which films belong to one series, and which entries are one film."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self, cast

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from engine.arrays import Ints, Mask
from engine.catalogue.films import Catalogue
from engine.catalogue.postings import term_keys
from engine.content.features import Content
from engine.content.sequels import Title, numbered_stems, read_title
from engine.content.terms import stems

MOST_OF_A_SERIES = 2
Link = tuple[int, int]
"""Two positions in the catalogue."""


@dataclass(frozen=True, eq=False)
class Series:
    """Films with equal `series` are of one series; entries with equal `original` are one film.

    A film joins the best-known film of like genres whose stem it continues ("Rocky II", "Batman Returns").
    With closer genres it also joins a series that it names ("Star Trek Into Darkness"), or films that open with
    the same rare word ("The Bourne Identity"). Entries are one film if they share an outside id, or title and year.
    """

    series: Ints
    original: Ints
    keys: dict[str, Ints]
    """Hashes of each title's whole, stem and lead, by which films added later find their relatives."""

    @classmethod
    def fit(cls, catalogue: Catalogue, content: Content) -> Self:
        nothing = np.empty(0, np.int32)
        keys = dict.fromkeys(("whole", "stem", "lead"), term_keys([]))
        return cls(nothing, nothing, keys).extended(catalogue, content)

    def extended(self, catalogue: Catalogue, content: Content) -> Self:
        """Takes in the films at the end of `catalogue` that it lacks."""
        stop_words, new = frozenset(content.stop_words), range(len(self.series), len(catalogue))
        titles = {film: read_title(catalogue.texts["title"][film], stop_words) for film in new}
        keys = {
            kind: np.concatenate([known, term_keys(getattr(title, kind) for title in titles.values())])
            for kind, known in self.keys.items()
        }
        same_film = duplicate_links(catalogue, keys["whole"])
        numbered = numbered_stems(titles.values())
        titles = {film: title for film, title in titles.items() if numbered.isdisjoint((title.stem, title.lead))}
        links = TitleLinks(catalogue, titles)
        series = _joined(self.series, len(catalogue), links.of_sequels(keys["stem"]))
        # Only a stem that has plain sequels is a name that looser titles can join.
        series_names = np.where(np.bincount(series)[series] > 1, keys["stem"], 0)
        looser = links.of_mentions(series_names) + links.of_first_words(keys["lead"], content)
        series = _joined(series, len(catalogue), looser + same_film)
        return type(self)(series, _joined(self.original, len(catalogue), same_film), keys)

    def entries_of(self, positions: Ints) -> Mask:
        """These films and their duplicate entries."""
        chosen, entries = np.zeros((2, len(self.original)), bool)
        chosen[self.original[positions]] = entries[positions] = True
        entries[self._duplicated] = chosen[self.original[self._duplicated]]
        return cast(Mask, entries)

    @cached_property
    def _duplicated(self) -> Ints:
        return np.flatnonzero(np.bincount(self.original)[self.original] > 1)

    def page(self, ranked: Iterable[int], n: int, beside: Iterable[int] = (), most: int = MOST_OF_A_SERIES) -> Ints:
        """The first `n` of `ranked` that repeat no film and, with `beside`, make at most `most` of a series."""
        beside = list(beside)
        counts, films = Counter(self.series[beside].tolist()), set(self.original[beside].tolist())
        kept: list[int] = []
        for position in ranked:
            if len(kept) >= n:
                break
            series, film = int(self.series[position]), int(self.original[position])
            if counts[series] < most and film not in films:
                kept.append(position)
                counts[series] += 1
                films.add(film)
        return np.array(kept, np.intp)


def _joined(groups: Ints, size: int, links: list[Link]) -> Ints:
    """For each of `size` films the first position of its group, given the earlier `groups` and new links."""
    starts, ends = np.array(links, int).reshape(-1, 2).T
    edges = (np.concatenate([np.arange(len(groups)), starts]), np.concatenate([groups, ends]))
    labels = connected_components(coo_array((np.ones(len(edges[0])), edges), shape=(size, size)), directed=False)[1]
    first: Ints = np.unique(labels, return_index=True)[1][labels].astype(np.int32)
    return first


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
