"""Bytes as text, and text as it was meant."""

import re
import unicodedata

import ftfy
from anyascii import anyascii
from charset_normalizer import from_bytes

from data.tables.validation import UnreadableFileError

# A film list is too short and too mixed for a detector to tell code pages apart. Offered any other one besides
# Windows-1252, it takes some Western lists for that one. Surest first: what is valid UTF-8 is meant as UTF-8.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
ASSUMED_ENCODING = "Windows-1252"
ENCODING_CURE = "Save it as CSV (UTF-8) or xlsx."
_REPAIRS = ftfy.TextFixerConfig(uncurl_quotes=False, fix_character_width=False, explain=False)


def decode(content: bytes) -> str:
    return decode_naming(content)[0]


def decode_naming(content: bytes) -> tuple[str, bool]:
    """The text, and whether it is not Unicode, so that `ASSUMED_ENCODING` was taken on trust."""
    # Any amount of mess is let through, because `clean` repairs mojibake.
    readings = from_bytes(content, cp_isolation=_ENCODINGS, threshold=float("inf"))
    if not readings:
        raise UnreadableFileError(
            f"The file is not text in Unicode or {ASSUMED_ENCODING}, nor a workbook that I can read. {ENCODING_CURE}"
        )
    reading = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding))
    return str(reading), reading.encoding == "cp1252"


def without_code_fence(text: str) -> str:
    """Text that was copied from a chat comes between two lines of backticks."""
    return re.sub(r"^```\w*", "", text.rstrip().removesuffix("```")) if text.startswith("```") else text


def clean(text: str) -> str:
    """Without mojibake, control characters and odd or repeated spaces."""
    if not (text.isascii() and text.isprintable()):
        text = ftfy.fix_text(text, _REPAIRS)
    return " ".join(text.split())


def keyword(text: str) -> str:
    """A name with its spelling taken out: "TV Series", "tvSeries" and "tv-series." are all "tvseries"."""
    return re.sub(r"[^a-z0-9]", "", anyascii(clean(text[:100])).lower())


def person_key(name: str) -> str:
    """The same for the ways in which one person's name gets typed."""
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def words(text: str) -> str:
    """Like `keyword`, but with a space between words: "myRating10" is "my rating 10"."""
    plain = re.sub(r"(?i)(imdb|tmdb|tvdb)", lambda site: f" {site[0].lower()} ", anyascii(clean(text[:100])))
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", plain)).lower()
