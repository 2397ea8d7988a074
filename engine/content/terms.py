"""The terms that describe a film, facet by facet."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial
from sys import intern

import pandas as pd
from Stemmer import Stemmer

from engine.catalogue.films import MOST_CAST, MOST_TAGS
from engine.catalogue.genres import genre_key, true_genres
from engine.titles.movielens import display_title
from engine.titles.words import plain_words

Bag = dict[str, float]

_HOUSEKEEPING = re.compile(
    r"netflix|\bdvd|\bvhs\b|blu-?ray|\bimdb|\bafi\b|creditsstinger|^(seen|own|owned|watched|to see|3d|bd-r|clv)\b"
)
_UNSTEMMED = {
    word: root
    for root, words in {
        "anime": "anime animes",
        "animated": "animated animation animations",
        "musical": "musical musicals",
        "alienation": "alienation alienated",
        "capitalism": "capitalism capitalist",
        "communism": "communism communist communists",
        "boxing": "boxing",
        "cults": "cults",
        "hunting": "hunting",
        "racing": "racing",
        "training": "training",
        "woman": "women",
        "man": "men",
        "child": "children",
        "thief": "thieves",
        "wolf": "wolves",
        "werewolf": "werewolves",
        "wife": "wives",
        "mouse": "mice",
    }.items()
    for word in words.split()
}
"""Where the stemmer merges two subjects ("anime" and "animal"), or cannot know a plural."""
_ERA_YEARS = 5
_DESCRIPTOR_WEIGHT = 2.0
"""As much as a tag that four people gave."""


@lru_cache(maxsize=1 << 14)
def is_about_the_film(tag: str) -> bool:
    """People also use tags for their own housekeeping: "In Netflix queue"."""
    return not _HOUSEKEEPING.search(tag)


def stems(text: str, stop_words: frozenset[str]) -> list[str]:
    return [stem(word) for word in plain_words(text) if len(word) > 1 and word not in stop_words]


@lru_cache(maxsize=1 << 15)
def stem(word: str) -> str:
    # A Snowball stemmer has state, so threads cannot share one.
    return _UNSTEMMED.get(word) or str(Stemmer("english", maxCacheSize=0).stemWord(word))


def facet_bags(films: pd.DataFrame, stop_words: frozenset[str]) -> dict[str, Iterable[Bag]]:
    """For each facet, every film's terms and how strongly it has them. `films` comes from `clean_films`."""
    tags = [
        (_tag_bag(given) if given else {}) | dict.fromkeys(descriptors or themes, _DESCRIPTOR_WEIGHT)
        for given, descriptors, themes in zip(films["tags"], films["descriptors"], films["themes"], strict=True)
    ]
    texts = (films["plot"] + " " + films["pitch"]).str.strip().tolist()
    stems_of_tag = cache(partial(stems, stop_words=stop_words))
    return {
        "genres": (dict.fromkeys(map(genre_key, true_genres(names)), 1.0) for names in films["genres"]),
        "era": map(_era_bag, films["year"].fillna(0).astype(int)),
        "title": (_title_bag(title, stop_words) for title in films["title"].tolist()),
        "tags": tags,
        "words": (_word_bag(stems(plot, stop_words), bag, stems_of_tag) for plot, bag in zip(texts, tags, strict=True)),
        "directors": (dict.fromkeys(map(str.casefold, names), 1.0) for names in films["directors"]),
        "cast": map(_cast_bag, films["cast"]),
    }


def _tag_bag(given: tuple[str, ...]) -> Bag:
    counts = Counter(map(str.lower, given)).most_common(MOST_TAGS)
    # Interned, as every film's bag is held at once.
    return {intern(tag): math.sqrt(count) for tag, count in counts if is_about_the_film(tag)}


@lru_cache(maxsize=256)
def _era_bag(year: int) -> Bag:
    """Overlapping five-year steps, so that likeness fades with the gap and has no edge at a decade's end."""
    steps = range(year // _ERA_YEARS - 1, year // _ERA_YEARS + 3) if year else ()
    # A little over 2, so that the farthest step is never zero.
    return {str(step): 2.01 - abs(step - year / _ERA_YEARS) for step in steps}


def _title_bag(title: str, stop_words: frozenset[str]) -> Bag:
    return {root: 1.0 for root in stems(display_title(title), stop_words) if len(root) > 2 and not root.isdigit()}


def _word_bag(plot: list[str], tags: Bag, stems_of_tag: Callable[[str], list[str]]) -> Bag:
    """Each stem counts √(its uses in the plot + how often it was given as a tag)."""
    if not plot and not tags:
        return {}
    squares: dict[str, float] = dict(Counter(plot))
    for tag, weight in tags.items():
        for root in stems_of_tag(tag):
            squares[root] = squares.get(root, 0) + weight**2
    return {root: math.sqrt(square) for root, square in squares.items()}


def _cast_bag(names: tuple[str, ...]) -> Bag:
    return {name.casefold(): 1 / math.sqrt(billing) for billing, name in enumerate(names[:MOST_CAST], 1)}
