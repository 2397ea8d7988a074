"""Numbers, years and ids, however a person or a spreadsheet spelled them."""

import re
import unicodedata

_NUMBER = re.compile(r"[+-]?(?:\d{1,20}(?:[.,]\d{0,30})?|[.,]\d{1,30})(?:[eE][+-]?\d{1,2})?", re.ASCII)
_GROUPED = re.compile(r"\d{1,3}(?:[., ']\d{3}){1,3}", re.ASCII)
_YEAR = re.compile(r"(?<!\d)(?:18[7-9]\d|19\d\d|20\d\d)(?!\d)", re.ASCII)
_SPREADSHEET_DAYS = re.compile(r"[1-4]\d{4}(?:[.,]0+)?", re.ASCII)
_IMDB_ID = re.compile(r"\btt(\d{1,9})\b", re.ASCII | re.IGNORECASE)
# No language spells like "Ñîëÿðèñ" (Солярис) or "AmŽlie".
_GARBLED = re.compile(r"[¡-ÿ]{5}|^[^A-Za-z]{0,50}[À-ÿ][¡-ÿ][^A-Za-z]*$|[A-Za-z][ŽŠŒŸƒ„†‡ˆ‰‹›˜][a-z]")
_TMDB_LINK = re.compile(r"themoviedb\.org/movie/(\d{1,9})")
# What the Windows code pages of Western and Central Europe and of Turkey all write alike, within a Latin word.
_SAME_IN_LATIN_PAGES = re.compile(r"[\0-\x7f\xa0áâäçéëíîóôöúüßÁÂÄÇÉËÍÎÓÔÖÚÜ‘’“”–—…·]*")
_BLANKS = {"", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "none", "unrated", "not rated"}
LARGEST_ID = 2**31 - 1
_QUOTED_CHARACTERS = 40


def is_blank(text: str) -> bool:
    return text.lower() in _BLANKS


def number(text: str) -> float | None:
    """A finite number, with a decimal point or comma."""
    text = unicodedata.normalize("NFKC", text[:100]).strip()
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def is_number(text: str) -> bool:
    return number(text) is not None


def whole(text: str) -> int | None:
    """A whole number, where "1,995" and "1.995" can only have thousands separators."""
    value = number(re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else text)
    return int(value) if value is not None and value.is_integer() else None


def year(text: str) -> int | None:
    """The year in "1995", "1995.0", "(1995)" or a date, which a spreadsheet may have left as a count of days."""
    if _SPREADSHEET_DAYS.fullmatch(text):
        return 1900 + int((int(text[:5]) - 1) / 365.25)
    found = _YEAR.search(str(whole(text) or text))
    return int(found[0]) if found else None


def outside_id(text: str) -> int | None:
    """A film's number in another catalogue. It may come in a link, and IMDb's with its "tt"."""
    value = int(found[1]) if (found := _IMDB_ID.search(text) or _TMDB_LINK.search(text)) else whole(text)
    return value if value is not None and 0 < value <= LARGEST_ID else None


def is_imdb_id(text: str) -> bool:
    """With its "tt" or as a link, and nothing else."""
    return " " not in text and _IMDB_ID.search(text) is not None


def is_tmdb_link(text: str) -> bool:
    return _TMDB_LINK.search(text) is not None


def depends_on_encoding(title: str) -> bool:
    """Whether a title that was read as Windows-1252 would be another if the file was saved in another code page."""
    return not _SAME_IN_LATIN_PAGES.fullmatch(title) or is_garbled(title)


def is_garbled(title: str) -> bool:
    return not title.isascii() and _GARBLED.search(title) is not None


def quoted(text: str) -> str:
    """A value as a message shows it."""
    return f"“{text[:_QUOTED_CHARACTERS]}…”" if len(text) > _QUOTED_CHARACTERS else f"“{text}”"
