"""Which film of a dataset each entry of the guide is."""

from collections import defaultdict
from collections.abc import Iterable

import pandas as pd

from engine.catalogue.frames import cells
from engine.catalogue.genres import genre_key
from engine.titles.fame import names_of, whole_numbers
from engine.titles.words import ARTICLES, standard_words, title_words

_MOST_DOUBTS = 5
_FIRST_ANNOUNCED = 2015
"""MovieLens lists some films from this year on without a year."""


def rows_in(films: pd.DataFrame, guide: pd.DataFrame) -> dict[str, int]:
    """For each key of the guide that `films` has, its row. No row is given twice.

    Any of an entry's names must be one of the film's. Sources date a film by its first festival or by its release, so
    the years may differ by one, or by two for a longer title. Then, or where an article differs, the two must also
    share half the genres of one.
    """
    by_name: dict[str, list[tuple[int, str, bool]]] = defaultdict(list)
    for row, names in enumerate(names_of(films)):
        for place, name in enumerate(names):
            article, key = _key(name)
            by_name[key].append((row, article, place > 0))
    years, votes = whole_numbers(films, "year").tolist(), whole_numbers(films, "votes").tolist()
    genres = [own or () for own in cells(films, "genres")]

    pairs = []
    for entry, names, year, own_genres in zip(
        guide.index, names_of(guide), guide["year"], guide["genres"], strict=True
    ):
        for place, name in enumerate(names):
            article, key = _key(name)
            for row, its_article, is_other_name in by_name.get(key, ()):
                overlap = _overlap(own_genres, genres[row])
                if not years[row]:
                    # Listed before it came out, so of namesakes it is the latest.
                    if (
                        year >= _FIRST_ANNOUNCED
                        and not place
                        and article == its_article
                        and (overlap or not genres[row])
                    ):
                        pairs.append((_MOST_DOUBTS + 2, -year, not overlap, -votes[row], -overlap, row, entry))
                    continue
                if (gap := abs(years[row] - year)) > (2 if name.count(" ") > bool(article) and not place else 1):
                    continue
                doubts = 2 * gap + (article != its_article)
                if overlap >= 0.5 or (not doubts and (overlap or not genres[row] or not (place or is_other_name))):
                    pairs.append((doubts, (place > 0) + is_other_name, not overlap, -votes[row], -overlap, row, entry))

    if "imdb_id" in guide:
        # Where names fail, an id that the store has learnt decides.
        by_id = {number: row for row, number in enumerate(whole_numbers(films, "imdb_id").tolist()) if number}
        ids = zip(guide.index, whole_numbers(guide, "imdb_id").tolist(), strict=True)
        pairs += [(_MOST_DOUBTS + 1, 0, False, 0, 0, by_id[number], entry) for entry, number in ids if number in by_id]

    found: dict[str, int] = {}
    taken = set()
    for *_, row, entry in sorted(pairs):
        if entry not in found and row not in taken:
            found[entry] = row
            taken.add(row)
    return found


def _key(name: str) -> tuple[str, str]:
    """Its article, and the rest as it is filed."""
    first, *rest = standard_words(title_words(name)) or [""]
    return (first, "".join(rest)) if rest and first in ARTICLES else ("", first + "".join(rest))


def _overlap(ours: Iterable[str], theirs: Iterable[str]) -> float:
    one, other = set(map(genre_key, ours)), set(map(genre_key, theirs))
    return len(one & other) / max(min(len(one), len(other)), 1)
