"""A list as people type it, one film to a line: "1. Heat (1995) - 8/10"."""

import re
from collections.abc import Callable, Sequence

from data.tables.labels import shelf_named_by
from data.tables.records import Record
from data.tables.text import clean

NAMES = ["Title", "Rating", "Status"]

_BULLET = re.compile(r"(?:[-*•·–—+] )?(?:\[(?P<ticked>[ xX])\] )?")
_NUMBERING = re.compile(r"#?(?P<rank>\d{1,5})[.)] ")
_NUMBER = r"\d{1,3}(?:[.,]\d\d?)?"
_GAP = r"(?: ?[,;:|=]| [-–—])"
_STATED_RATING = re.compile(
    rf"(?P<title>.+?){_GAP}? \(?(?P<rating>[★⭐]+️?[★⭐️½☆]*|{_NUMBER} ?(?:(?:/|out of) ?(?:5|10|20|100)|stars?|★))\)?"
)
# After a year in brackets, a number is no part of the title.
_RATING_AFTER_YEAR = re.compile(rf"(?P<title>.+\(\d{{4}}\)){_GAP}? ?(?P<rating>{_NUMBER}%?)")
_BARE_RATING = re.compile(rf"(?P<title>.+?)(?:{_GAP} |(?<= \d{{4}}) | (?=\d[.,]\d$))(?P<rating>{_NUMBER}%?)")
_HEADING = re.compile(r"(?i).*:|#+ .*|[-=_*]{3,}|(?:my )?(?:watched|seen|watchlist|(?:want )?to (?:watch|see))")
_LIST_NAME = re.compile(
    r"(?i)(?:my|our) (?:\w+ )?(?:films|movies|list|ratings)\b.*|(?:films|movies)(?: (?:to|i|we)\b.*)?"
)
_LONGEST_LINE = 1200
_LONGEST_USUAL_TITLE = 100


def entries_of(lines: Sequence[tuple[int, str]]) -> tuple[list[Record], int]:
    """Records with the columns `NAMES`, and how many of the lines were headings instead."""
    texts = [(number, clean(text[:_LONGEST_LINE])) for number, text in lines]
    # Only what most lines have is the list's own: "Jackass 2.5" has no rating, nor "3. Oktober" a number.
    numbered = _most(_NUMBERING.match, texts)
    patterns = [_STATED_RATING, _RATING_AFTER_YEAR, *([_BARE_RATING] if _most(_BARE_RATING.fullmatch, texts) else [])]
    records: list[Record] = []
    section, rank = "", 0
    for number, text in texts:
        if _HEADING.fullmatch(text) or (number == texts[0][0] and _LIST_NAME.fullmatch(text)):
            section = {"seen": "seen", "saved": "to watch", None: ""}[shelf_named_by(text)]
            continue
        # A part of the list may be numbered too: then a number starts the count, carries it on, or is the line's own.
        numbering = _NUMBERING.match(text)
        if numbering and (numbered or int(numbering["rank"]) in (1, rank + 1, len(records) + 1)):
            text, rank = text[numbering.end() :], int(numbering["rank"])
        bullet = _BULLET.match(text)
        assert bullet
        text, status = text[bullet.end() :], {None: section, " ": "to watch"}.get(bullet["ticked"], "seen")
        rated = next(filter(None, (pattern.fullmatch(text) for pattern in patterns)), None)
        records.append((number, [rated["title"], rated["rating"], status] if rated else [text, "", status]))
    return records, len(texts) - len(records)


def is_prose(titles: Sequence[str]) -> bool:
    def is_sentence(title: str) -> bool:
        ends_like_one = title.endswith((".", "{", "}")) and (title[0].islower() or title.count(" ") > 3)
        return (ends_like_one or len(title) > _LONGEST_USUAL_TITLE) and not re.search(r"\(\d{4}\)", title)

    return sum(map(is_sentence, titles)) >= len(titles) / 2


def _most(test: Callable[[str], object], texts: list[tuple[int, str]]) -> bool:
    return sum(bool(test(text)) for _, text in texts) > len(texts) / 2
