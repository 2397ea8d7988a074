"""The picture of /club stats: every night's ratings as dots on one scale, and the club's records as tiles."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bot.ui import text
from bot.ui.canvas import Canvas, fitted, font
from bot.ui.charts import AMBER, BACKGROUND, FAINT, INK, WIDTH
from data.nights.stats import SEASON_NIGHTS, PastNight, Stats

_MARGIN, _HEADER, _ROW, _TILE, _GAP = 26, 156, 40, 101, 10
_SCALE_FROM, _SCALE_TO = 312, 558
_PANEL, _DOT, _RANGE = "#2f3136", "#6fb1ff", "#3e5573"


class Highlight(NamedTuple):
    label: str
    holder: str
    figure: str


def stats_picture(period: str, totals: str, stats: Stats, highlights: Sequence[Highlight]) -> bytes:
    """Best first. Of more nights than a season has, the best and the worst."""
    rated = stats.ranked
    rows: list[PastNight | int] = list(rated)
    if len(rated) > SEASON_NIGHTS + 1:
        rows[8:-4] = [len(rated) - SEASON_NIGHTS]
    tiles_from = _HEADER + len(rows) * _ROW + 18
    canvas = Canvas(WIDTH, tiles_from + (len(highlights) + 1) // 2 * (_TILE + _GAP) + _MARGIN - _GAP, BACKGROUND)
    canvas.text(_MARGIN, 44, f"Film club · {period}", font("bold", 35), INK, "lm")
    canvas.text(_MARGIN, 88, totals, font("sans", 20), FAINT, "lm")
    for stars in range(1, 6):
        canvas.text(_x(stars), _HEADER - 18, f"{stars}★", font("sans", 17), FAINT, "mm")
        canvas.pen.rectangle((_x(stars) - 1, _HEADER, _x(stars), _HEADER + len(rows) * _ROW), _PANEL)
    for number, row in enumerate(rows):
        _night(canvas, _HEADER + number * _ROW + _ROW // 2, row)
    for number, highlight in enumerate(highlights):
        is_alone = number == len(highlights) - 1 and number % 2 == 0
        _tile(canvas, number % 2, tiles_from + number // 2 * (_TILE + _GAP), highlight, is_alone)
    return canvas.png()


def _x(stars: float) -> int:
    return round(_SCALE_FROM + (stars - 0.5) / 4.5 * (_SCALE_TO - _SCALE_FROM))


def _night(canvas: Canvas, y: int, night: PastNight | int) -> None:
    if isinstance(night, int):
        canvas.text(_MARGIN, y, f"{night} more in between", font("italic", 18), FAINT, "lm")
        return
    title = fitted(night.film.title, font("sans", 20), _SCALE_FROM - _MARGIN - 14)
    canvas.text(_MARGIN, y, title, font("sans", 20), INK, "lm")
    if given := Counter(night.stars.values()):
        canvas.pen.rectangle((_x(min(given)), y - 2, _x(max(given)), y + 1), _RANGE)
    for stars, count in given.items():
        size = 2 * round((21 + 132 * count / max(given.total(), 8)) ** 0.5)  # even, so that it can be centred
        canvas.capsule(_x(stars), y, size, size, _DOT)
    canvas.capsule(_x(night.mean or 0), y, 6, 28, AMBER)
    canvas.text(WIDTH - _MARGIN, y, text.predicted(night.mean or 0)[2:], font("bold", 22), AMBER, "rm")


def _tile(canvas: Canvas, column: int, top: int, highlight: Highlight, is_alone: bool) -> None:
    half = (WIDTH - 2 * _MARGIN - _GAP) // 2
    left, width = _MARGIN + column * (half + _GAP), 2 * half + _GAP if is_alone else half
    canvas.pen.rounded_rectangle((left, top, left + width, top + _TILE), 10, _PANEL)
    for y, words, face, colour in (
        (21, highlight.label.upper(), font("bold", 16), AMBER),
        (51, highlight.holder, font("bold", 22), INK),
        (80, highlight.figure, font("sans", 18), FAINT),
    ):
        canvas.text(left + 14, top + y, fitted(words, face, width - 28), face, colour, "lm")
