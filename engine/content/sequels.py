"""Reads from a title which other titles it may continue."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from engine.titles.movielens import names_in
from engine.titles.words import MINOR_WORDS, key_of, plain_words, standard_words, without_article

_SUBTITLE = re.compile(r": | [-–—] ")
_NUMBER = r"(?:[1-9]|1[0-3])"
_AFTER = (
    "returns?|begins|rises|forever|reloaded|revolutions|resurrections?|origins|legacy|saga|movie|3d|revisited|too"
    "|reborn|again|strikes back|strikes again|rides again"
)
_BEFORE = "return|revenge|bride|son|curse|rise|dawn|escape|beneath|conquest"
# Over a title's standard words. The group is the stem.
_CONTINUATIONS = (
    re.compile(rf"(.+?) {_NUMBER}(?: (?:1 2|1 3|the .+|3d|3 d))?"),  # Rocky 2, The Naked Gun 2 1/2
    re.compile(rf"(.+?)(?: the)? (?:{_AFTER})"),  # Batman Returns
    re.compile(r"(\S+ \S+) and the .+"),  # Harry Potter and the ...
    re.compile(rf"(?:{_BEFORE}) (?:of|to|from) (.+)"),  # Bride of Frankenstein
    re.compile(r"([a-z]{3,})[2-9]"),  # Alien3
)
_LONGEST_PHRASE = 5


@dataclass(frozen=True, slots=True)
class Title:
    """Keys as `key_of` makes them."""

    whole: str
    stem: str
    """The title without its subtitle, number or "Returns"."""
    lead: str
    """Its first word."""
    continues: tuple[str, ...]
    """Stems that one of its names plainly carries on."""
    mentions: tuple[str, ...]
    """Runs of its words, which count only if a series has that name."""


def read_title(raw: str, stop_words: frozenset[str]) -> Title:
    names = names_in(raw)
    words = without_article(standard_words(plain_words(names[0])))
    stems = [_stem(names[0], words), *(_stem(name, standard_words(plain_words(name))) for name in names[1:])]
    whole = "".join(words)
    return Title(
        whole=whole,
        stem=stems[0] or whole,
        lead=words[0] if words else "",
        continues=tuple(filter(None, stems)),
        mentions=tuple(_possible_series_names(words, stop_words)),
    )


def _possible_series_names(words: Sequence[str], stop_words: frozenset[str]) -> Iterator[str]:
    for start in range(len(words) - 1):
        for end in range(start + 2, min(len(words), start + _LONGEST_PHRASE) + 1):
            run = words[start:end]
            is_trimmed = run[0] not in MINOR_WORDS and run[-1] not in MINOR_WORDS
            if is_trimmed and sum(word not in stop_words for word in run) > 1:
                yield "".join(run)
    if len(words) == 1:
        yield words[0].removesuffix("s")  # Aliens
    elif len(words) > 2 and words[1] in ("and", "vs", "meets"):
        yield words[0]  # Batman & Robin


def numbered_stems(titles: Collection[Title]) -> set[str]:
    """Stems whose numbers run on past any series of sequels, as in "Reel 14" and "Reel 15": they only count items."""
    wholes = {title.whole for title in titles}
    return {title.stem for title in titles if f"{title.stem}14" in wholes and f"{title.stem}15" in wholes}


def _stem(name: str, words: Sequence[str]) -> str:
    """What is left of a name without the marks of an instalment; empty if it has none."""
    head, *subtitle = _SUBTITLE.split(name, maxsplit=1)
    text = " ".join(without_article(standard_words(plain_words(head)) if subtitle else words))
    for pattern in _CONTINUATIONS:
        if found := pattern.fullmatch(text):
            return key_of(found[1].split())
    return text.replace(" ", "") if subtitle else ""
