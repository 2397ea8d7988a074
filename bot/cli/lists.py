"""`usher ask`, `usher popular`, `usher like` and `usher recommend`, and the filters that they share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from bot.cli.models import PATH_HELP
from bot.cli.output import output_file, print_films, say
from engine.picks import Depth, Filters, Likeness, Ranking, Similarity, Weights

_option = functools.partial(typer.Option, rich_help_panel="Filters")

_NEIGHBOURS = "With --method neighbours"

Count = Annotated[int, typer.Option("-n", min=1, help="How many films.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print a list of {title, year, score}.")]
Data = Annotated[Path | None, typer.Option(help=f"Answer from this dataset, not from the bot's model. {PATH_HELP}")]


def _from_options(
    *,
    genre: Annotated[list[str] | None, _option(help="Only this genre. May be repeated.")] = None,
    without: Annotated[list[str] | None, _option(help="Not this genre. May be repeated.")] = None,
    from_year: Annotated[int | None, _option(help="Released in this year or later.")] = None,
    to_year: Annotated[int | None, _option(help="Released in this year or earlier.")] = None,
    max_minutes: Annotated[int | None, _option(min=1, help="The longest runtime.")] = None,
    about: Annotated[str, _option(help="A subject or mood, in your own words.")] = "",
) -> Filters:
    return Filters(tuple(genre or ()), tuple(without or ()), from_year, to_year, max_minutes, about)


def with_filters(verb: Callable[..., None]) -> Callable[..., None]:
    """Give a verb the filters as its last options, and pass them to its `filters` parameter as one value."""
    options = inspect.signature(_from_options).parameters

    @functools.wraps(verb)
    def command(**given: Any) -> None:
        filters = _from_options(**{name: given.pop(name) for name in options})
        verb(filters=filters, **given)

    own = [each for each in inspect.signature(verb).parameters.values() if each.name != "filters"]
    # Typer reads a command's options from its signature.
    command.__signature__ = inspect.Signature([*own, *options.values()])  # type: ignore[attr-defined]
    return command


@with_filters
def ask(
    words: Annotated[list[str], typer.Argument(help="Such as: like Heat but funnier.")],
    n: Count = 10,
    as_json: AsJson = False,
    data: Data = None,
    *,
    filters: Filters,
) -> None:
    """List films for a request in your own words."""
    from bot.cli.inputs import model_for
    from bot.ui import requests, text
    from data.guide.reading import title_index
    from engine.requests.assistant import Assistant

    model, message = model_for(data), " ".join(words)
    assistant = Assistant(model, title_index(model.films))
    understood = assistant.request([message], filters=filters)
    for caveat in requests.caveats(assistant.read(message), understood):
        say(text.unescaped(caveat))
    picks = assistant.picks([message], n=n, filters=filters)
    heading = text.dotted(
        requests.heading(understood.request, model, "Films"), requests.in_words(understood.request, model)
    )
    rows = [(model.film(pick.movie_id), pick.score, text.dotted(*pick.fits)) for pick in picks]
    print_films(text.unescaped(heading), rows, as_json)


@with_filters
def popular(
    by: Annotated[Ranking, typer.Option(help="What to rank by.")] = "popular",
    chart: Annotated[Path | None, output_file(".png", "Also draw the list as a bar chart in this PNG.")] = None,
    n: Count = 10,
    as_json: AsJson = False,
    data: Data = None,
    *,
    filters: Filters,
) -> None:
    """List the top films, overall or in a genre."""
    from bot.cli.inputs import top_films
    from bot.ui.charts import RANKINGS, ranking_chart

    model, ranked = top_films(data, by, filters, n)
    if chart and ranked:
        chart.write_bytes(ranking_chart(model, ranked, by))
    source = "model-written estimate" if model.has_guide and by in ("popular", "trending") else ""
    rows = [(entry.film, entry.figure, "members this month" if entry.by_members else source) for entry in ranked]
    print_films(RANKINGS[by], rows, as_json)


@with_filters
def like(
    title: Annotated[list[str], typer.Argument(help="The film to start from; add the year to be sure.")],
    by: Annotated[Likeness | None, typer.Option(help="What to go by. By default, both.")] = None,
    weights: Annotated[Weights, typer.Option(help="How --by plot weighs words.")] = "tfidf",
    n: Count = 10,
    as_json: AsJson = False,
    data: Data = None,
    *,
    filters: Filters,
) -> None:
    """List films like one that you name."""
    if weights != "tfidf" and by != "plot":
        raise typer.BadParameter("--weights needs --by plot")
    from bot.cli.inputs import film_named, model_for
    from bot.ui.text import label

    model = model_for(data)
    film = film_named(model, " ".join(title))
    picks = model.similar(film.movie_id, n, by=by, weights=weights, filters=filters)
    rows = [(model.film(pick.movie_id), pick.score, ", ".join(pick.shares)) for pick in picks]
    print_films(f"Like {label(film)}", rows, as_json)


@with_filters
def recommend(
    user: Annotated[str, typer.Option(help="A member's Discord id, or a user of the dataset.")],
    method: Annotated[str, typer.Option(help="The scorer, such as blend or neighbours.")] = "blend",
    depth: Annotated[Depth, typer.Option(help="How far from the best-known films to look.")] = "balanced",
    similarity: Annotated[Similarity, typer.Option(help="How users compare.", rich_help_panel=_NEIGHBOURS)] = "pearson",
    complete_only: Annotated[
        bool, typer.Option("--complete-only", help="Compare on films that all rated.", rich_help_panel=_NEIGHBOURS)
    ] = False,
    everything: Annotated[
        bool, typer.Option("--all", help="List every prediction, however low.", rich_help_panel=_NEIGHBOURS)
    ] = False,
    n: Annotated[
        int | None, typer.Option("-n", min=1, help="How many films. By default 10, or all with --all.")
    ] = None,
    as_json: AsJson = False,
    data: Data = None,
    *,
    filters: Filters,
) -> None:
    """List the picks for one person."""
    if method != "neighbours" and (similarity != "pearson" or complete_only or everything):
        raise typer.BadParameter("--similarity, --complete-only and --all need --method neighbours")
    if method == "neighbours" and depth != "balanced":
        raise typer.BadParameter("--depth needs --method blend")
    from bot.cli.inputs import person_named, why

    person = person_named(data, user, blend=method == "blend")
    model = person.model
    picks = model.recommend(
        person.ratings,
        n or (len(model.films) if everything else 10),
        method=method,
        filters=filters,
        depth=depth,
        exclude=person.dealt_with,
        similarity=similarity,
        complete_only=complete_only,
        everything=everything,
        user=person.dataset_id,
    )
    rows = [(model.film(pick.movie_id), pick.score, why(model, pick) if method == "blend" else "") for pick in picks]
    print_films(f"For {user}", rows, as_json)
