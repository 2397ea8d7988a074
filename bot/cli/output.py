"""Tables, JSON and progress bars. Results go to standard output and everything else to standard error."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import typer
from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Column, Table

from engine.picks import Film

# A pipe has no width, and wrapped titles would defeat grep.
_WIDTH_OF_A_PIPE = 10_000
# In a narrower terminal, a film's remark goes under its title.
_WIDTH_FOR_REMARKS = 80


def output_file(suffix: str, purpose: str) -> Any:
    """An option that names a file to write. It is checked before the work starts, not after."""

    def checked(path: Path | None) -> Path | None:
        if path and not path.parent.is_dir():
            raise typer.BadParameter(f"there is no folder {path.parent}")
        if path and not path.exists() and not os.access(path.parent, os.W_OK):
            raise typer.BadParameter(f"you may not write in the folder {path.parent}")
        if path and path.suffix.lower() not in ("", suffix):
            raise typer.BadParameter(f"the name should end in {suffix}")
        return path

    return typer.Option(help=purpose, dir_okay=False, writable=True, callback=checked)


def say(message: str) -> None:
    Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True).print(message)


def print_table(heading: str, columns: Sequence[str | Column], rows: Iterable[Sequence[str]]) -> None:
    # Where a word is wider than its column, Rich would otherwise cut it short.
    folding = (Column(column, overflow="fold") if isinstance(column, str) else column for column in columns)
    table = Table(*folding, box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*row)
    console = _results_console()
    console.print(heading, style="bold")
    console.print(table)


def print_films(heading: str, rows: Sequence[tuple[Film, float, str]], as_json: bool) -> None:
    """Each row is a film, its score and a remark."""
    if as_json:
        print(json.dumps([{"title": film.title, "year": film.year, "score": score} for film, score, _ in rows]))
        return
    if not rows:
        say("No film fits.")
        return
    is_narrow = _results_console().width < _WIDTH_FOR_REMARKS
    has_remark_column = not is_narrow and any(remark for _, _, remark in rows)
    lines = []
    for rank, (film, score, remark) in enumerate(rows, 1):
        title = f"{film.title}\n{remark}" if is_narrow and remark else film.title
        lines.append([str(rank), title, str(film.year or ""), _figure(score), *([remark] if has_remark_column else [])])
    columns: list[str | Column] = [_number_column("#"), "Title", _number_column("Year"), _number_column("Score")]
    print_table(heading, [*columns, "Why"] if has_remark_column else columns, lines)


def _results_console() -> Console:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = _WIDTH_OF_A_PIPE
    return console


def _number_column(name: str) -> Column:
    return Column(name, justify="right", no_wrap=True)


def _figure(score: float) -> str:
    if score == round(score):
        return f"{score:,.0f}"
    return f"{score:,.6f}" if abs(score) < 10 else f"{score:,.1f}"


@contextmanager
def progress_bar(*, quiet: bool = False) -> Iterator[Callable[[str, float], None]]:
    """Yields a function that takes a stage's name and the share done."""
    console = Console(stderr=True)
    columns = (BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}"))
    with Progress(*columns, console=console, transient=True, disable=quiet or not console.is_terminal) as bar:
        task = bar.add_task("", total=1)
        yield lambda stage, done: bar.update(task, description=stage, completed=done)
