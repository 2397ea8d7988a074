"""Rankings by name, and a ranked list as a chart."""

from collections.abc import Iterable
from itertools import groupby

from bot.ui import text
from bot.ui.charts import Bar, bar_chart
from data.rankings import Ranked
from engine.picks import ANONYMOUS_MINIMUM, Ranking
from engine.recommender import Recommender

RANKINGS: dict[Ranking, str] = {
    "popular": "Popular",
    "top-rated": "Top rated",
    "most-rated": "Most rated",
    "trending": "Trending",
    "box-office": "Box office",
}
_MOST_BARS = 50
_LABEL_LENGTH = 38


def ranking_chart(model: Recommender, ranked: Iterable[Ranked], by: Ranking) -> bytes:
    """A trending list counts members and then the dataset's ratings, so each of the two gets its own scale."""
    bars: list[Bar] = []
    for _, entries in groupby(ranked, lambda entry: entry.by_members):
        run = [_bar(entry, by, model.has_popularity) for entry in entries]
        longest = max(bar.value for bar in run) or 1
        bars += [bar._replace(value=bar.value / longest) for bar in run]
    return bar_chart(tuple(bars[:_MOST_BARS]))


def favourites_chart(ranked: Iterable[Ranked]) -> bytes:
    return bar_chart(tuple(Bar(_label(entry), entry.figure, text.predicted(entry.figure)) for entry in ranked))


def _label(entry: Ranked) -> str:
    return text.label(entry.film, _LABEL_LENGTH)


def _bar(entry: Ranked, by: Ranking, has_popularity: bool) -> Bar:
    """Captioned in the ranking's own unit."""
    label, figure = _label(entry), entry.figure
    if entry.by_members:
        return Bar(label, figure, f"{figure:.0f} members")
    if by == "box-office":
        return Bar(label, figure, f"${figure / 1e6:,.0f}M")
    if by == "popular" and has_popularity:
        return Bar(label, figure, f"{figure:,.0f}")
    if entry.film.votes < ANONYMOUS_MINIMUM:
        return Bar(label, 0, "few ratings")
    if by == "top-rated":
        return Bar(label, figure, f"★ {figure:.2f}")
    return Bar(label, figure, f"{figure:,.0f} liked it" if by == "popular" else text.count(round(figure), "rating"))
