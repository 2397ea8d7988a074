"""Which films belong to one series, and which entries are one film."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from engine.arrays import Ints, Mask
from engine.catalogue import Catalogue
from engine.content.features import Content
from engine.content.links import Link, TitleLinks, duplicate_links
from engine.content.sequels import numbered_stems, read_title
from engine.postings import term_keys

MOST_OF_A_SERIES = 2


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


def _joined(groups: Ints, size: int, links: list[Link]) -> Ints:
    """For each of `size` films the first position of its group, given the earlier `groups` and new links."""
    starts, ends = np.array(links, int).reshape(-1, 2).T
    edges = (np.concatenate([np.arange(len(groups)), starts]), np.concatenate([groups, ends]))
    labels = connected_components(coo_array((np.ones(len(edges[0])), edges), shape=(size, size)), directed=False)[1]
    first: Ints = np.unique(labels, return_index=True)[1][labels].astype(np.int32)
    return first
