"""Which films belong to one series, and which entries are one film."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from engine.arrays import Ints, Mask
from engine.catalogue import Catalogue
from engine.content.features import Content
from engine.content.sequels import Title, numbered_stems, read_title
from engine.content.terms import stems
from engine.postings import term_keys

MOST_OF_A_SERIES = 2
_SEQUEL_OVERLAP = 0.25
_MENTION_OVERLAP = 0.3
_NAMESAKE_OVERLAP = 0.5
_STOCK_PHRASE_TITLES = 30
_STOCK_PHRASE_SHARE = 0.001
_OUTSHINING = 8
_NAMESAKES = range(3, 21)
_NAMESAKES_ALIKE = 0.75

Link = tuple[int, int]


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
        same_film = _duplicates(catalogue, keys["whole"])
        kin = _Kin(catalogue)
        numbered = numbered_stems(titles.values())
        titles = {film: title for film, title in titles.items() if numbered.isdisjoint((title.stem, title.lead))}
        sequels = kin.links(keys["stem"], {film: title.continues for film, title in titles.items()}, _SEQUEL_OVERLAP)
        series = _joined(self.series, len(catalogue), sequels)
        in_series = np.bincount(series)[series] > 1
        looser = kin.mentions(np.where(in_series, keys["stem"], 0), titles)
        looser += kin.namesakes(keys["lead"], titles, content)
        series = _joined(series, len(catalogue), looser + same_film)
        return type(self)(series, _joined(self.original, len(catalogue), same_film), keys)

    def entries_of(self, positions: Ints) -> Mask:
        """These films and their duplicate entries."""
        chosen = np.zeros(len(self.original), bool)
        chosen[self.original[positions]] = True
        entries: Mask = chosen.take(self.original)
        return entries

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


class _Kin:
    """Finds the links between films whose titles and genres agree."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._votes = catalogue.votes
        self._genres = np.ascontiguousarray(np.packbits(catalogue.genres.table, axis=0).T)

    def links(self, filed: Ints, claims: dict[int, tuple[str, ...]], overlap: float) -> list[Link]:
        """Links each film, for each of its claims, to the best-known film filed there that has like genres."""
        claimants = [film for film, names in claims.items() for _ in names]
        keys = term_keys(name for names in claims.values() for name in names)
        shelves = self._shelves(filed, keys)
        links = []
        for film, key in zip(claimants, keys.tolist(), strict=True):
            for other in shelves.get(key, ()):
                if other != film and self._overlap(film, other) >= overlap:
                    links.append((film, other))
                    break
        return links

    def mentions(self, series_names: Ints, titles: dict[int, Title]) -> list[Link]:
        """Links a film to one series that it names, unless the name is a stock phrase or the series far less known."""
        phrases = Counter(phrase for title in titles.values() for phrase in title.mentions)
        leads = Counter(title.lead for title in titles.values())
        most = max(_STOCK_PHRASE_TITLES, _STOCK_PHRASE_SHARE * len(self._votes))
        claims = {
            film: (title.stem, *(p for p in title.mentions if (leads if p == title.lead else phrases)[p] <= most))
            for film, title in titles.items()
        }
        first: dict[int, int] = {}
        for film, other in self.links(series_names, claims, _MENTION_OVERLAP):
            if self._votes[film] <= _OUTSHINING * (self._votes[other] + 1):
                first.setdefault(film, other)
        return list(first.items())

    def namesakes(self, leads: Ints, titles: dict[int, Title], content: Content) -> list[Link]:
        """A word that opens a few titles, nearly all of like genres, and is seldom met elsewhere, is a name."""
        words = dict(zip(leads[list(titles)].tolist(), (title.lead for title in titles.values()), strict=True))
        stop_words = frozenset(content.stop_words)
        links = []
        for key, (first, *others) in self._shelves(leads, leads[list(titles)]).items():
            if len(others) + 1 not in _NAMESAKES or np.bitwise_count(self._genres[first]).sum() < 2:
                continue
            alike = [other for other in others if self._overlap(first, other) >= _NAMESAKE_OVERLAP]
            if len(alike) >= _NAMESAKES_ALIKE * len(others):
                terms = term_keys(set(stems(words[key], stop_words)) - stop_words)
                if 0 < content.facets["title"].postings.film_counts(terms).sum() <= 2 * len(alike) + 1:
                    links += [(first, other) for other in alike]
        return links

    def _shelves(self, filed: Ints, wanted: Ints) -> dict[int, list[int]]:
        """The films filed under each of the wanted keys, best known first."""
        films = np.flatnonzero(pd.Index(filed).isin(wanted))
        films = films[np.argsort(-self._votes[films], kind="stable")]
        shelves = defaultdict(list)
        for key, film in zip(filed[films].tolist(), films.tolist(), strict=True):
            shelves[key].append(film)
        return shelves

    def _overlap(self, film: int, other: int) -> float:
        """Shared genres over all their genres. Where one has none, enough for a plain sequel only."""
        mine, theirs = int.from_bytes(self._genres[film].tobytes()), int.from_bytes(self._genres[other].tobytes())
        return (mine & theirs).bit_count() / (mine | theirs).bit_count() if mine and theirs else _SEQUEL_OVERLAP


def _duplicates(catalogue: Catalogue, titles: Ints) -> list[Link]:
    dated = np.where(catalogue.years > 0, titles + np.nan_to_num(catalogue.years).astype(np.uint64), 0)
    links: list[Link] = []
    for keys in (dated, *catalogue.outside_ids.values()):
        films = np.flatnonzero(keys)
        films = films[np.argsort(keys[films])]
        repeats = np.flatnonzero(keys[films[1:]] == keys[films[:-1]])
        links += zip(films[repeats].tolist(), films[repeats + 1].tolist(), strict=True)
    return links


def _joined(groups: Ints, size: int, links: list[Link]) -> Ints:
    """For each of `size` films the first position of its group, given the earlier `groups` and new links."""
    starts, ends = np.array(links, int).reshape(-1, 2).T
    edges = (np.concatenate([np.arange(len(groups)), starts]), np.concatenate([groups, ends]))
    labels = connected_components(coo_array((np.ones(len(edges[0])), edges), shape=(size, size)), directed=False)[1]
    first: Ints = np.unique(labels, return_index=True)[1][labels].astype(np.int32)
    return first
