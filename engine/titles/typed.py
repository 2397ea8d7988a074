"""Splits what a person typed into a title, a year and the id in a pasted link."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

MAX_TITLE_LENGTH = 300
"""Longer than any film's title. Whatever follows is ignored."""

FIRST_FILM_YEAR = 1874
YEARS_ANNOUNCED_AHEAD = 3
_IMDB = re.compile(r"\btt(?P<id>\d{5,10})\b", re.IGNORECASE)
_TMDB = re.compile(r"(?:themoviedb\.org/movie/|\btmdb[:/ ] ?)(?P<id>\d{1,9})\b(?:-(?P<slug>[\w-]+))?", re.IGNORECASE)
_LETTERBOXD = re.compile(r"letterboxd\.com/(?:\w+/)?film/(?P<slug>[\w-]+)", re.IGNORECASE)
_LINK = re.compile(r"<?(?:https?://|www\.|\b(?:m\.)?(?:imdb\.com|themoviedb\.org|letterboxd\.com)/)\S*", re.IGNORECASE)
_YEAR_LAST = re.compile(r"(?P<title>.*?\S)(?: ?[(\[](?P<bracketed>\d{4})[)\]]|(?:,| -| from)? (?P<bare>\d{4}))")


@dataclass(frozen=True, slots=True)
class TypedTitle:
    title: str
    """As typed. Empty for a link that does not spell the title."""
    year: int | None = None
    imdb_id: int | None = None
    tmdb_id: int | None = None

    @property
    def is_link(self) -> bool:
        return bool(self.imdb_id or self.tmdb_id)

    def __str__(self) -> str:
        """The shortest text that `split_typed` takes for the same film."""
        if self.imdb_id:
            return f"tt{self.imdb_id:07}"
        if self.tmdb_id:
            return f"tmdb:{self.tmdb_id}"
        return f"{self.title} ({self.year})" if self.year else self.title


def split_typed(text: str) -> TypedTitle:
    """Reads "Heat (1995)", "the thing 1982" or a link. "1917" and "Blade Runner 2049" are titles with no year."""
    text = " ".join(text.split())[:MAX_TITLE_LENGTH]
    imdb, tmdb, letterboxd = _IMDB.search(text), _TMDB.search(text), _LETTERBOXD.search(text)
    # These links spell the title, which stands in where nothing else was typed.
    slug = (tmdb and tmdb["slug"]) or (letterboxd and letterboxd["slug"]) or ""
    title = _TMDB.sub("", _IMDB.sub("", _LINK.sub("", text))).strip() or slug.replace("-", " ")
    year = None
    if dated := _YEAR_LAST.fullmatch(title):
        number = int(dated["bracketed"] or dated["bare"])
        if FIRST_FILM_YEAR <= number <= datetime.now(UTC).year + YEARS_ANNOUNCED_AHEAD or dated["bracketed"]:
            title, year = dated["title"], number
    return TypedTitle(title, year, int(imdb["id"]) if imdb else None, int(tmdb["id"]) if tmdb else None)
