"""Splits what a person typed into a title, a year and the id in a pasted link."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

MAX_TITLE_LENGTH = 300
"""Longer than any film's title. Whatever follows is ignored."""

FIRST_FILM_YEAR = 1874
YEARS_ANNOUNCED_AHEAD = 3
_IMDB = re.compile(r"\btt(\d{5,10})\b", re.IGNORECASE)
_TMDB = re.compile(r"(?:themoviedb\.org/movie/|\btmdb[:/ ] ?)(\d{1,9})\b(?:-([\w-]+))?", re.IGNORECASE)
_FILM_PAGE = re.compile(r"letterboxd\.com/(?:\w+/)?film/([\w-]+)", re.IGNORECASE)
_LINK = re.compile(r"<?(?:https?://|www\.|\b(?:m\.)?(?:imdb\.com|themoviedb\.org|letterboxd\.com)/)\S*", re.IGNORECASE)
_YEAR_LAST = re.compile(r"(?P<title>.*?\S)(?: ?[(\[](?P<sure>\d{4})[)\]]|(?:,| -| from)? (?P<bare>\d{4}))")


@dataclass(frozen=True, slots=True)
class TypedTitle:
    title: str
    """As typed. Empty for a link that does not spell the title."""
    year: int | None = None
    imdb_id: int | None = None
    tmdb_id: int | None = None


def split_typed(text: str) -> TypedTitle:
    """Reads "Heat (1995)", "the thing 1982" or a link. "1917" and "Blade Runner 2049" are titles with no year."""
    text = " ".join(text.split())[:MAX_TITLE_LENGTH]
    imdb, tmdb, page = _IMDB.search(text), _TMDB.search(text), _FILM_PAGE.search(text)
    slug = (tmdb and tmdb[2]) or (page and page[1]) or ""
    title = _TMDB.sub("", _IMDB.sub("", _LINK.sub("", text))).strip() or slug.replace("-", " ")
    year = None
    if dated := _YEAR_LAST.fullmatch(title):
        number = int(dated["sure"] or dated["bare"])
        if FIRST_FILM_YEAR <= number <= datetime.now(UTC).year + YEARS_ANNOUNCED_AHEAD or dated["sure"]:
            title, year = dated["title"], number
    return TypedTitle(title, year, int(imdb[1]) if imdb else None, int(tmdb[1]) if tmdb else None)
