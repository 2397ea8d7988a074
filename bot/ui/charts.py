"""Charts as PNG bytes, sized to read on a phone. Drawing takes tens of milliseconds: call these from a thread."""

import io
import threading
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from bot.ui import text
from data.catalogue.rankings import Ranked
from engine.picks import ANONYMOUS_MINIMUM, Ranking
from engine.recommender import Recommender

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BACKGROUND, INK, FAINT, AMBER = "#232428", "#f2f3f5", "#b5bac1", "#e8a33d"
_LINE_COLOURS = (AMBER, "#6fb1ff", "#8bd3a0", "#d99be8", FAINT)
# matplotlib shares fonts and caches between figures.
_ONE_AT_A_TIME = threading.Lock()

RANKINGS: dict[Ranking, str] = {
    "popular": "Popular",
    "top-rated": "Top rated",
    "most-rated": "Most rated",
    "trending": "Trending",
    "box-office": "Box office",
}
_MOST_BARS = 50
_LABEL_LENGTH = 38


class Bar(NamedTuple):
    label: str
    value: float
    caption: str


@lru_cache(maxsize=64)
def bar_chart(bars: tuple[Bar, ...]) -> bytes:
    """Horizontal bars, each under its label so that long titles fit."""
    with canvas(height=0.2 + 0.52 * len(bars), margins=(0.03, 0.01, 0.94, 0.98)) as (axes, png):
        longest = max(bar.value for bar in bars) or 1
        axes.barh(range(len(bars)), [bar.value / longest for bar in bars], height=0.3, color=AMBER)
        for row, bar in enumerate(bars):
            axes.text(0, row - 0.28, bar.label, color=INK, size=13, parse_math=False)
            axes.text(1, row - 0.28, bar.caption, color=FAINT, size=12, ha="right", parse_math=False)
        axes.set(xlim=(0, 1), ylim=(len(bars) - 0.6, -0.8))
    return png.getvalue()


def histogram(counts: Mapping[float, int]) -> bytes:
    """How often each number of stars was given."""
    steps = [half / 2 for half in range(1, 11)]
    with canvas(height=2.2, margins=(0.02, 0.02, 0.96, 0.96)) as (axes, png):
        tallest = max(counts.values())
        axes.bar(steps, [counts.get(stars, 0) / tallest for stars in steps], width=0.42, color=AMBER)
        for stars in steps:
            axes.text(stars, -0.17, f"{stars:g}★", color=FAINT, size=12, ha="center")
            if count := counts.get(stars):
                axes.text(stars, count / tallest + 0.04, f"{count:,}", color=INK, size=12, ha="center")
        axes.set(xlim=(0.2, 5.3), ylim=(-0.24, 1.2))
    return png.getvalue()


def line_chart(lines: Mapping[str, Sequence[float]], steps: Sequence[str], across: str, up: str) -> bytes:
    with canvas(height=4.2, margins=(0.12, 0.13, 0.85, 0.83)) as (axes, png):
        axes.set_axis_on()
        axes.set_prop_cycle(color=_LINE_COLOURS)
        for name, values in lines.items():
            axes.plot(steps, values, marker="o", label=name)
        axes.set_xlabel(across, color=INK)
        axes.set_ylabel(up, color=INK)
        axes.tick_params(colors=FAINT)
        axes.grid(color=FAINT, alpha=0.15)
        axes.legend(frameon=False, labelcolor=INK)
    return png.getvalue()


@contextmanager
def canvas(height: float, margins: tuple[float, float, float, float]) -> Iterator[tuple["Axes", io.BytesIO]]:
    from matplotlib.figure import Figure

    with _ONE_AT_A_TIME, warnings.catch_warnings():
        # A title in a script that the font lacks shows as boxes here, and properly in the message's text.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(5.4, height), dpi=120, facecolor=_BACKGROUND)
        axes = figure.add_axes(margins, facecolor=_BACKGROUND)
        axes.set_axis_off()
        png = io.BytesIO()
        yield axes, png
        figure.savefig(png, format="png", pil_kwargs={"compress_level": 1})


def ranking_chart(model: Recommender, ranked: Iterable[Ranked], by: Ranking) -> bytes:
    """A trending list counts members and then the dataset's ratings, so each of the two gets its own scale."""
    bars: list[Bar] = []
    for _, entries in groupby(ranked, lambda entry: entry.by_members):
        run = [_bar(entry, by, model) for entry in entries]
        longest = max(bar.value for bar in run) or 1
        bars += [bar._replace(value=bar.value / longest) for bar in run]
    return bar_chart(tuple(bars[:_MOST_BARS]))


def favourites_chart(ranked: Iterable[Ranked]) -> bytes:
    return bar_chart(tuple(Bar(_label(entry), entry.figure, text.predicted(entry.figure)) for entry in ranked))


def _label(entry: Ranked) -> str:
    return text.label(entry.film, _LABEL_LENGTH)


def _bar(entry: Ranked, by: Ranking, model: Recommender) -> Bar:
    """Captioned in the ranking's own unit."""
    label, figure = _label(entry), entry.figure
    if entry.by_members:
        return Bar(label, figure, f"{figure:.0f} members")
    if by == "box-office":
        return Bar(label, figure, f"${figure / 1e6:,.0f}M")
    if model.has_guide and by in ("popular", "trending"):
        return Bar(label, figure, "")  # An estimate must not pass for a count.
    if by == "popular" and model.has_popularity:
        return Bar(label, figure, f"{figure:,.0f}")
    if entry.film.votes < ANONYMOUS_MINIMUM:
        return Bar(label, 0, "few ratings")
    if by == "top-rated":
        return Bar(label, figure, f"★ {figure:.2f}")
    return Bar(label, figure, f"{figure:,.0f} liked it" if by == "popular" else text.count(round(figure), "rating"))
