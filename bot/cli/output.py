"""Tables, JSON and progress bars. Results go to standard output and everything else to standard error."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import typer
from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table

from engine.picks import Film


def output_file(suffix: str, purpose: str) -> Any:
    """An option that names a file to write. It is checked before the work starts, not after."""

    def checked(path: Path | None) -> Path | None:
        if path and not path.parent.is_dir():
            raise typer.BadParameter(f"there is no folder {path.parent}")
        if path and path.suffix.lower() not in ("", suffix):
            raise typer.BadParameter(f"the name should end in {suffix}")
        return path

    return typer.Option(help=purpose, dir_okay=False, writable=True, callback=checked)


def say(message: str) -> None:
    Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True).print(message)


def print_table(heading: str, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*columns, title=heading, title_justify="left", title_style="bold", box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*row)
    console = Console(markup=False, highlight=False, emoji=False)
    # A pipe has no width, and wrapped titles would defeat grep.
    console.width = console.width if console.is_terminal else max(200, console.width)
    console.print(table)


def print_films(heading: str, rows: Sequence[tuple[Film, float, str]], as_json: bool) -> None:
    """Each row is a film, its score and a remark."""
    if as_json:
        print(json.dumps([{"title": film.title, "year": film.year, "score": score} for film, score, _ in rows]))
    elif not rows:
        say("No film fits.")
    else:
        cells = (
            (str(rank), film.title, str(film.year or ""), _figure(score), remark)
            for rank, (film, score, remark) in enumerate(rows, 1)
        )
        print_table(heading, ("#", "Title", "Year", "Score", ""), cells)


def _figure(score: float) -> str:
    return f"{score:,.0f}" if score == round(score) else f"{score:,.6f}" if abs(score) < 10 else f"{score:,.1f}"


@contextmanager
def progress_bar(*, quiet: bool = False) -> Iterator[Callable[[str, float], None]]:
    """Yields a function that takes a stage's name and the share done."""
    console = Console(stderr=True)
    columns = (BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}"))
    with Progress(*columns, console=console, transient=True, disable=quiet or not console.is_terminal) as bar:
        task = bar.add_task("", total=1)
        yield lambda stage, done: bar.update(task, description=stage, completed=done)
