"""Charts as PNG bytes, sized to read on a phone. Drawing takes some milliseconds: call these from a thread."""

import io
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from bot.ui import text
from bot.ui.canvas import Canvas, fitted, font, length
from data.catalogue.rankings import Ranked
from engine.picks import ANONYMOUS_MINIMUM, Ranking
from engine.recommender import Recommender

BACKGROUND, INK, FAINT, AMBER = "#232428", "#f2f3f5", "#b5bac1", "#e8a33d"
WIDTH = 648
_LINE_COLOURS = (AMBER, "#6fb1ff", "#8bd3a0", "#d99be8", FAINT)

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
    canvas, longest = Canvas(WIDTH, 24 + 62 * len(bars), BACKGROUND), max(bar.value for bar in bars) or 1
    left, right, large, small = 20, WIDTH - 20, font("sans", 22), font("sans", 20)
    for row, bar in enumerate(bars):
        baseline = 38 + 62 * row
        canvas.text(left, baseline, fitted(bar.label, large, right - left - length(bar.caption, small) - 8), large, INK)
        canvas.text(right, baseline, bar.caption, small, FAINT, "rs")
        if bar.value > 0:
            canvas.pen.rectangle(
                (left, baseline + 9, left + (right - left) * bar.value / longest, baseline + 27), AMBER
            )
    return canvas.png()


def histogram(counts: Mapping[float, int]) -> bytes:
    """How often each number of stars was given."""
    canvas, tallest, small, floor = Canvas(WIDTH, 264, BACKGROUND), max(counts.values()), font("sans", 20), 216
    for half in range(1, 11):
        x = WIDTH / 2 + 61 * (half - 5.5)
        canvas.text(x, floor + 30, f"{half / 2:g}★", small, FAINT, "ms")
        if count := counts.get(half / 2):
            peak = floor - 176 * count / tallest
            canvas.pen.rectangle((x - 25, peak, x + 25, floor), AMBER)
            canvas.text(x, peak - 7, f"{count:,}", small, INK, "ms")
    return canvas.png()


def line_chart(lines: Mapping[str, Sequence[float]], steps: Sequence[str], across: str, up: str) -> bytes:
    from matplotlib.figure import Figure  # Slow and large, and the bot never needs it.

    figure, png = Figure(figsize=(5.4, 4.2), dpi=120, facecolor=BACKGROUND), io.BytesIO()
    axes = figure.add_axes((0.12, 0.13, 0.85, 0.83), facecolor=BACKGROUND)
    axes.set_prop_cycle(color=_LINE_COLOURS)
    for name, values in lines.items():
        axes.plot(steps, values, marker="o", label=name)
    axes.set_xlabel(across, color=INK)
    axes.set_ylabel(up, color=INK)
    axes.tick_params(colors=FAINT)
    axes.grid(color=FAINT, alpha=0.15)
    axes.legend(frameon=False, labelcolor=INK)
    figure.savefig(png, format="png")
    return png.getvalue()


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
