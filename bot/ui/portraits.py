"""A member's portrait and their year, as words and as a picture. Neither says "you", so both can be shared."""

import calendar
from collections.abc import Iterable, Sequence

from bot.ui import text
from bot.ui.infographic import Calendar, Item, Panel, draw
from data.members.portrait import (
    LEAST_FOR_A_GROUP,
    LEAST_FOR_A_TASTE,
    LEAST_FOR_BLIND_SPOTS,
    BlindSpot,
    Group,
    Kind,
    Portrait,
    Rated,
    Trait,
    Year,
)
from engine.picks import LIKED_STARS, MAX_STARS

_TITLES: dict[Kind, str] = {"genre": "Genres", "mood": "Moods", "director": "Directors", "country": "Countries"}
_GENRE_NOUNS = {
    **{genre: f"{genre.lower()}s" for genre in ("Drama", "Thriller", "Western", "Musical", "Romance", "Adventure")},
    **{genre: f"{genre.lower()[:-1]}ies" for genre in ("Comedy", "Documentary", "Mystery")},
    **{genre: genre.lower() for genre in ("Horror", "Sci-Fi", "Animation", "Fantasy")},
    "Film-Noir": "film noir",
    "Children": "family films",
}
_ESTIMATES = "The crowd's stars (≈) are estimates."
_NAME_LENGTH = 32
_NOTICEABLE = 0.15
"""A smaller gap to the crowd is within the error of its estimates."""


def taste_line(portrait: Portrait) -> str:
    """Plain text. It names only what `signature` bears out."""
    moods = ", ".join(trait.name for trait in portrait.signature if trait.kind == "mood")
    genre = next((trait.name for trait in portrait.signature if trait.kind == "genre"), "")
    leanings = text.listed([_place(trait) for trait in portrait.signature if trait.kind not in ("mood", "genre")])
    core = f"{moods} {_GENRE_NOUNS.get(genre, f'{genre.lower()} films'.strip())}".strip() if moods or genre else ""
    if core and leanings:
        return f"{_capital(core)}, with a soft spot for {leanings}."
    if core or leanings:
        return f"A taste for {core}." if core else f"A soft spot for {leanings}."
    return _none_better(f"{text.count(portrait.counts.total(), 'film')} in", portrait.favourites, portrait.counts)


def _none_better(opening: str, favourites: Sequence[Rated], stars: Iterable[float]) -> str:
    """The best film may be one that cannot be named."""
    if favourites and favourites[0].stars >= max(LIKED_STARS, *stars):
        return f"{opening}, and none better than {text.shorten(favourites[0].film.title, 60).rstrip('.')}."
    return f"{opening}."


def _place(trait: Trait) -> str:
    needs_article = trait.kind == "decade" or trait.name.startswith(("United", "Soviet", "Netherlands", "Philippines"))
    return f"the {trait.name}" if needs_article else trait.name


def portrait_text(portrait: Portrait) -> list[str]:
    """Paragraphs of message text."""
    [(usual, times), *others] = portrait.counts.most_common()
    ratings, gap = portrait.counts.total(), portrait.against_crowd
    habits = text.dotted(
        text.count(ratings, "rating"),
        f"average {portrait.mean:.1f}" if ratings > 1 else "",
        f"most often {text.stars(usual)}" if times >= LEAST_FOR_A_GROUP and all(n < times for _, n in others) else "",
        "" if gap is None else _against_crowd(gap),
    )
    paragraphs = [f"### Taste portrait\n**{text.plain(taste_line(portrait))}**\n-# {habits}"]
    if ratings >= LEAST_FOR_A_TASTE:
        given = (f"{stars:g}★ {count:,}" for stars, count in sorted(portrait.counts.items(), reverse=True))
        paragraphs.append(f"**Stars given**\n-# {text.dotted(*given)}")
    liking = [line for kind in ("decade", *_TITLES) if (line := _liking(portrait, kind))]
    if liking and ratings >= LEAST_FOR_A_TASTE:
        paragraphs.append("\n".join(["**Best liked,** with average stars and films", *liking]))
    if ratings < LEAST_FOR_BLIND_SPOTS:
        paragraphs.append(_film_lines("Best so far", portrait.favourites[:3]))
    return [*paragraphs, _take_lines(portrait.takes), _blind_spot_lines(portrait.blind_spots)]


def _against_crowd(gap: float) -> str:
    if abs(gap) < _NOTICEABLE:
        return "about level with the crowd"
    return f"about {abs(gap):.1f} {'above' if gap > 0 else 'below'} the crowd"


def _liking(portrait: Portrait, kind: Kind) -> str:
    if not (best := portrait.best_liked.get(kind)):
        return ""
    least, most = portrait.least_liked.get(kind), portrait.most_rated.get(kind)
    others = {"most rated, but least liked": least} if least == most else {"least liked": least, "most rated": most}
    asides = [f"{label}: {_group(group)}" for label, group in others.items() if group and group not in best]
    line = f"{_TITLES.get(kind, 'Decades')}: {', '.join(map(_group, best))}"
    return f"{line}\n-# {_capital(text.dotted(*asides))}" if asides else line


def _group(group: Group) -> str:
    return f"{text.plain(group.name, _NAME_LENGTH)} {group.mean:.1f} ({group.size:,})"


def _name(rated: Rated | BlindSpot) -> str:
    film = rated.film if isinstance(rated, Rated) else rated.start_with
    return f"**{text.plain(film.title, 60)}**" + (f" ({film.year})" if film.year else "")


def _section(title: str, lines: Iterable[str]) -> str:
    body = "\n".join(lines)
    return body and f"**{title}**\n{body}"


def _film_lines(title: str, films: Sequence[Rated]) -> str:
    return _section(title, (f"{_name(each)} {text.stars(each.stars)}" for each in films))


def _take_lines(takes: Sequence[Rated]) -> str:
    lines = [f"{_name(each)} {text.stars(each.stars)}, crowd ≈ {each.crowd:.1f}" for each in takes]
    return _section("Hottest takes", [*lines, f"-# {_ESTIMATES}"] if lines else [])


def _blind_spot_lines(spots: Sequence[BlindSpot]) -> str:
    lines = (
        f"{text.plain(_capital(spot.trait.name), _NAME_LENGTH)}, {_seen(spot)}: start with {_name(spot)}"
        for spot in spots
    )
    return _section("Blind spots", lines)


def _seen(spot: BlindSpot) -> str:
    return f"only {spot.seen}" if spot.seen else "none yet"


def portrait_picture(portrait: Portrait) -> bytes:
    ratings, gap = portrait.counts.total(), portrait.against_crowd
    figures = [
        (f"{ratings:,}", "films rated" if ratings > 1 else "film rated"),
        (f"{portrait.mean:.1f}★", "on average"),
    ]
    if gap is not None:
        figures.append((f"{round(gap, 1):+.1f}★".replace("-", "−") if round(gap, 1) else "±0★", "from the crowd (≈)"))
    panels = [_star_panel(portrait)]
    if ratings >= LEAST_FOR_A_TASTE:
        panels += [
            _decade_panel(portrait),
            *(_liking_panel(portrait, kind) for kind in _TITLES if kind in portrait.best_liked),
        ]
    if ratings < LEAST_FOR_BLIND_SPOTS:
        panels.append(_film_panel("Best so far", portrait.favourites[:3]))
    spots = [Item(_capital(spot.trait.name), _seen(spot), spot.start_with.title) for spot in portrait.blind_spots]
    panels += [_take_panel(portrait.takes), Panel("Blind spots", "lines", spots, "start with", wide=True)]
    footer = text.dotted(
        "A taller decade has more films" if ratings >= LEAST_FOR_A_TASTE and portrait.decades else "",
        "≈ marks an estimate" if portrait.takes or gap is not None else "",
    )
    return draw("Taste portrait", taste_line(portrait), figures, [panel for panel in panels if panel.items], footer)


def _star_panel(portrait: Portrait) -> Panel:
    tallest = max(portrait.counts.values())
    items = [
        Item(
            "" if half % 2 else f"{half // 2}★",
            f"{count:,}" if (count := portrait.counts[half / 2]) == tallest else "",
            length=count / tallest,
            tone="warm" if half / 2 >= LIKED_STARS else "plain",
        )
        for half in range(1, 11)
    ]
    return Panel("Stars given", "columns", items)


def _decade_panel(portrait: Portrait) -> Panel:
    """Height is how many, and the figure is how well liked. Only seven fit, so the earliest share a column."""
    early, decades = portrait.decades[:-6], portrait.decades[-6:]
    if early:
        size = sum(group.size for group in early)
        mean = sum(group.size * (group.mean or 0) for group in early) / size
        decades.insert(0, early[0] if len(early) == 1 else Group("", size, mean))
    items = [
        Item(
            (group.name if len(decades) <= 4 else group.name[2:]) or f"<{decades[1].name[2:4]}",
            f"{group.mean:.1f}" if group.size >= LEAST_FOR_A_GROUP else "",
            length=group.size / max(each.size for each in decades),
            tone="warm" if group.size >= LEAST_FOR_A_GROUP and (group.mean or 0) >= portrait.mean else "plain",
        )
        for group in decades
    ]
    return Panel("Decades", "columns", items, "average ★")


def _liking_panel(portrait: Portrait, kind: Kind) -> Panel:
    def item(group: Group) -> Item:
        return Item(_capital(group.name), f"{group.size:,}", f"{group.mean:.1f}", (group.mean or 0) / MAX_STARS)

    best, least, most = portrait.best_liked.get(kind, []), portrait.least_liked.get(kind), portrait.most_rated.get(kind)
    items = [item(group) for group in best]
    if most and most not in (*best, least) and len(best) + bool(least) < 4:
        items.append(item(most)._replace(tone="plain"))
    if least:
        items.append(item(least)._replace(tone="cool"))
    return Panel(_TITLES[kind], "bars", items, "films, ★")


def _capital(name: str) -> str:
    return name[:1].upper() + name[1:]


def _film_panel(title: str, films: Sequence[Rated]) -> Panel:
    items = [Item(each.film.title, str(each.film.year or ""), text.stars(each.stars)) for each in films]
    return Panel(title, "lines", items, wide=True)


def _take_panel(takes: Sequence[Rated]) -> Panel:
    items = [
        Item(
            each.film.title,
            f"crowd ≈ {each.crowd:.1f}",
            text.stars(each.stars),
            tone="warm" if each.gap > 0 else "cool",
        )
        for each in takes
    ]
    return Panel("Hottest takes", "lines", items, wide=True)


def year_line(year: Year) -> str:
    """Plain text."""
    opening = f"{text.count(year.films, 'film')} in {year.number}"
    return _none_better(opening, year.favourites if year.films > 1 else [], [year.best_stars])


def year_text(year: Year, year_before: int) -> list[str]:
    """`year_before` is how many viewings that one had."""
    busiest = [calendar.month_name[month] for month, size in enumerate(year.months, 1) if size == max(year.months)]
    totals = text.dotted(
        text.count(year.viewings, "viewing"),
        f"{year.rewatches:,} rewatched" if year.rewatches else "",
        f"{'at least ' if year.untimed else ''}{text.count(year.minutes // 60, 'hour')}" if year.minutes >= 60 else "",
        f"average {year.mean:.1f}" if year.mean else "",
        f"{year_before:,} in {year.number - 1}" if year_before else "",
    )
    rhythm = [
        f"Busiest: {text.listed(busiest)}, with {max(year.months):,}" if len(busiest) < 3 < year.viewings else "",
        f"Longest streak: {year.streak} days" if year.streak > 1 else "",
        f"First: {text.name(year.first)} on {text.day(min(year.days))}" if year.first else "",
        f"Latest: {text.name(year.last)} on {text.day(max(year.days))}" if year.last and year.viewings > 1 else "",
    ]
    most = (
        f"{_TITLES.get(kind, 'Decades')}: "
        + ", ".join(f"{text.plain(group.name, _NAME_LENGTH)} ({group.size:,})" for group in groups[:3])
        for kind, groups in year.most_watched.items()
        if kind in ("decade", *_TITLES)
    )
    return [
        f"### {year.number} in review\n**{text.plain(year_line(year))}**\n-# {totals}",
        "\n".join(filter(None, rhythm)),
        _film_lines("Best of the year", year.favourites),
        _section("Most watched", most),
        _take_lines(year.takes),
    ]


def year_picture(year: Year) -> bytes:
    figures = [(f"{year.viewings:,}", "viewings" if year.viewings > 1 else "viewing")]
    if year.minutes >= 120:
        figures.append((f"{year.minutes // 60:,}{'+' if year.untimed else ''}", "hours"))
    if year.rewatches:
        figures.append((f"{year.rewatches:,}", "rewatched"))
    if year.mean:
        figures.append((f"{year.mean:.1f}★", "on average"))
    panels = [_film_panel("Best of the year", year.favourites)]
    for kind, title in _TITLES.items():
        groups = year.most_watched.get(kind, [])[:3]
        items = [
            Item(
                _capital(each.name),
                f"{each.mean:.1f}★" if each.mean else "",
                f"{each.size:,}",
                each.size / groups[0].size,
            )
            for each in groups
        ]
        panels.append(Panel(title, "bars", items, "films"))
    panels.append(_take_panel(year.takes))
    days = Calendar("Day by day", year.days, f"longest streak: {year.streak} days" if year.streak > 1 else "")
    shown: list[Panel | Calendar] = [days, *(panel for panel in panels if panel.items)]
    return draw("Year in review", year_line(year), figures, shown, _ESTIMATES if year.takes else "")
