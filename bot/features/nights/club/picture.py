"""The picture of /club stats: every night's ratings as dots on one scale, and the club's records as tiles."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from bot.ui import text
from bot.ui.charts import AMBER, FAINT, INK, canvas
from data.nights.stats import SEASON_NIGHTS, PastNight, Stats

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# In inches, from the top left.
_WIDTH, _MARGIN, _HEADER, _ROW, _TILE, _GAP = 5.4, 0.22, 1.3, 0.33, 0.84, 0.08
_SCALE_FROM, _SCALE_TO = 2.6, 4.65
_PANEL, _DOT = "#2f3136", "#6fb1ff"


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
    tiles_from = _HEADER + len(rows) * _ROW + 0.15
    height = tiles_from + (len(highlights) + 1) // 2 * (_TILE + _GAP) + _MARGIN - _GAP
    with canvas(height=height, margins=(0, 0, 1, 1)) as (axes, png):
        axes.set(xlim=(0, _WIDTH), ylim=(height, 0))
        _write(axes, _MARGIN, 0.38, f"Film club · {period}", size=21, weight="bold")
        _write(axes, _MARGIN, 0.75, totals, size=12, color=FAINT)
        for stars in range(1, 6):
            _write(axes, _x(stars), _HEADER - 0.14, f"{stars}★", size=10, color=FAINT, ha="center")
            axes.plot([_x(stars)] * 2, [_HEADER, _HEADER + len(rows) * _ROW], color=_PANEL, lw=1.2, zorder=0)
        for number, row in enumerate(rows):
            _night(axes, _HEADER + (number + 0.5) * _ROW, row)
        for number, highlight in enumerate(highlights):
            is_alone = number == len(highlights) - 1 and number % 2 == 0
            _tile(axes, number % 2, tiles_from + number // 2 * (_TILE + _GAP), highlight, is_alone)
    return png.getvalue()


def _x(stars: float) -> float:
    return _SCALE_FROM + (stars - 0.5) / 4.5 * (_SCALE_TO - _SCALE_FROM)


def _write(axes: "Axes", x: float, y: float, words: str, room: float = _WIDTH, **style: Any) -> None:
    """Cut short to fit in `room` inches."""
    style.setdefault("color", INK)
    drawn = axes.text(x, y, words, va="center", parse_math=False, **style)
    length = len(words)
    while length > 1 and drawn.get_window_extent().width > room * axes.figure.dpi:
        drawn.set_text(text.shorten(words, length := length - 1))


def _night(axes: "Axes", y: float, night: PastNight | int) -> None:
    if isinstance(night, int):
        _write(axes, _MARGIN, y, f"{night} more in between", size=11, color=FAINT, style="italic")
        return
    _write(axes, _MARGIN, y, night.film.title, _SCALE_FROM - _MARGIN - 0.12, size=12)
    if given := Counter(night.stars.values()):
        axes.plot([_x(min(given)), _x(max(given))], [y, y], color=_DOT, alpha=0.35, lw=2)
        sizes = [30 + 190 * count / max(given.total(), 8) for count in given.values()]
        axes.scatter([_x(stars) for stars in given], [y] * len(given), sizes, _DOT, lw=0, zorder=2)
    axes.plot([_x(night.mean or 0)] * 2, [y - 0.09, y + 0.09], color=AMBER, lw=3.5, solid_capstyle="round", zorder=3)
    _write(
        axes, _WIDTH - _MARGIN, y, text.predicted(night.mean or 0)[2:], size=13, color=AMBER, ha="right", weight="bold"
    )


def _tile(axes: "Axes", column: int, top: float, highlight: Highlight, is_alone: bool) -> None:
    from matplotlib.patches import FancyBboxPatch

    half = (_WIDTH - 2 * _MARGIN - _GAP) / 2
    left, width = _MARGIN + column * (half + _GAP), 2 * half + _GAP if is_alone else half
    axes.add_patch(FancyBboxPatch((left, top), width, _TILE, boxstyle="round,pad=0,rounding_size=0.08", color=_PANEL))
    _write(axes, left + 0.12, top + 0.18, highlight.label.upper(), size=9.5, color=AMBER, weight="bold")
    _write(axes, left + 0.12, top + 0.43, highlight.holder, width - 0.24, size=13, weight="bold")
    _write(axes, left + 0.12, top + 0.67, highlight.figure, width - 0.24, size=11, color=FAINT)
