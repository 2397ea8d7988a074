"""Words and figures as Discord should show them."""

import re
from collections.abc import Sequence
from datetime import date

from engine.picks import Film

_MARKUP = re.compile(r"([\\*_~`|\[\]<])")
_BLOCK_MARKUP = re.compile(r"^(\d+(?=\. )|(?=[#>+-]))")
_LINK_OR_PING = re.compile(r"(?<=:)(?=//)|(?<=@)(?=\w)|(?<=discord)(?=\.)", re.IGNORECASE)
_ZERO_WIDTH_SPACE = "\u200b"
_TITLE_LENGTH = 90


def plain(text: str, limit: int = 200) -> str:
    """Somebody else's text as one line that formats nothing, links nowhere and pings nobody."""
    escaped = _MARKUP.sub(r"\\\1", _LINK_OR_PING.sub(_ZERO_WIDTH_SPACE, shorten(text, limit)))
    return _BLOCK_MARKUP.sub(r"\1\\", escaped)


def unescaped(markup: str) -> str:
    """Undoes `plain`, for a terminal."""
    return re.sub(r"\\(.)", r"\1", markup).replace(_ZERO_WIDTH_SPACE, "")


def shorten(text: str, limit: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def label(film: Film, limit: int = 80) -> str:
    """Title and year for a button, a menu or a chart, where nothing is markup. The year is never cut."""
    year = f" ({film.year})" if film.year else ""
    return shorten(film.title, limit - len(year)) + year


def labels(films: Sequence[Film], limit: int = 80) -> list[str]:
    """As `label`, but no two alike: namesakes of one year get their director, or else a number."""
    plain_labels = [label(film, limit) for film in films]
    told_apart: list[str] = []
    for film, own in zip(films, plain_labels, strict=True):
        if plain_labels.count(own) > 1:
            director = f" · {shorten(film.directors[0], limit // 3)}" if film.directors else ""
            own = label(film, limit - len(director)) + director
        told_apart.append(f"{label(film, limit - 5)} · {len(told_apart) + 1}" if own in told_apart else own)
    return told_apart


def title(film: Film, limit: int = _TITLE_LENGTH) -> str:
    return plain(film.title, limit)


def name(film: Film, limit: int = _TITLE_LENGTH) -> str:
    """Title and year for message text."""
    return f"**{title(film, limit)}**" + (f" ({film.year})" if film.year else "")


def member(display_name: str, limit: int = 32) -> str:
    """Discord's own limit is 32. Cards that name many members cut them shorter."""
    return plain(display_name, limit)


def stars(value: float) -> str:
    """A rating as it was given: ★★★½."""
    return "★" * int(value) + ("½" if value % 1 else "")


def predicted(value: float) -> str:
    """Halves round up, as people expect. Python's own formatting would make 4.2 of 4.25."""
    return f"★ {value + 1e-9:.1f}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Sequence[str], last: str = "and") -> str:
    """A, B and C."""
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def dotted(*parts: str | None) -> str:
    """The parts that exist, with dots between them."""
    return " · ".join(part for part in parts if part)


def day(value: date) -> str:
    return f"{value.day} {value:%b %Y}"


def runtime(minutes: int | None) -> str:
    if not minutes:
        return ""
    return f"{minutes // 60} h {minutes % 60:02} min" if minutes >= 60 else f"{minutes} min"
