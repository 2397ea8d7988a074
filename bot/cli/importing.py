"""`usher import`."""

from functools import partial
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bot.cli.models import LARGEST_DISCORD_ID, with_film_service
from bot.cli.output import output_file, print_table, progress_bar, say
from engine.errors import UsherError

if TYPE_CHECKING:
    from data.catalogue.service import FilmService
    from data.imports.history import History
    from data.imports.questions import Answers
    from data.imports.receipts import Receipt

_OPTION_FOR_TOPIC = {"scale": "--out-of", "dates": "--dates", "shelf": "--as", "whose": "--whose"}

DateOrder = Literal["day-first", "month-first"]
Shelf = Literal["seen", "saved"]
Titles = Literal["check", "keep"]
Undated = Literal["keep", "replace"]


def import_file(
    file: Annotated[
        Path, typer.Argument(exists=True, dir_okay=False, help="An export, or a table of title, year and rating.")
    ],
    user: Annotated[int, typer.Option(min=1, max=LARGEST_DISCORD_ID, help="The member's Discord id.")],
    out_of: Annotated[int | None, typer.Option(min=1, max=100, help="The scale of the ratings.")] = None,
    dates: Annotated[DateOrder | None, typer.Option(help="How to read a date like 01/02/2024.")] = None,
    shelf: Annotated[Shelf | None, typer.Option("--as", help="What a list without ratings is.")] = None,
    undated: Annotated[Undated, typer.Option(help="What a row without a date does to a rating held.")] = "keep",
    whose: Annotated[str | None, typer.Option(help="The member's name in a file of several people, or all.")] = None,
    column: Annotated[
        list[str] | None, typer.Option(metavar="ROLE=NAME", help="A column's role, as in rating=Stars or date=none.")
    ] = None,
    titles: Annotated[Titles, typer.Option(help="Keep unmatched titles that may be in another encoding.")] = "check",
    report: Annotated[Path | None, output_file(".csv", "Write the rows not matched or skipped to this CSV.")] = None,
) -> None:
    """Import a member's ratings from another service, as /import does."""
    if report and report.exists() and report.samefile(file):
        raise typer.BadParameter("that would overwrite the file being imported", param_hint="--report")
    given = {"scale": out_of, "dates": dates, "shelf": shelf, "undated": undated, "whose": whose, "titles": titles}
    given |= _roles(column or [])
    history = _read(file, {topic: str(answer) for topic, answer in given.items() if answer})
    receipt = with_film_service(partial(_save, user, history))

    print(f"{receipt.service}: {', '.join(f'{count:,} {name}' for name, count in receipt.counts().items())}")
    for remark in receipt.remarks():
        say(remark)
    if history.other_scale:
        say(f"If they are out of {history.other_scale}, add --out-of {history.other_scale} --undated replace.")
    if receipt.tally.undated:
        say("To use the file's ratings instead, add --undated replace.")
    if receipt.garbled:
        say("If those titles are right, add --titles keep.")
    if report:
        report.write_bytes(receipt.left_out_csv())
    elif left_out := receipt.unmatched + receipt.skipped:
        rows = ((row.place, row.title, row.year, row.reason) for row in left_out)
        print_table("Not matched or skipped", ("Where", "Title", "Year", "Reason"), rows)


def _roles(columns: list[str]) -> dict[str, str]:
    from data.tables.roles import ROLE_NAMES

    roles = {role.strip().lower(): name.strip() for role, _, name in (column.partition("=") for column in columns)}
    if not all(role in ROLE_NAMES and name for role, name in roles.items()):
        raise typer.BadParameter(f"give ROLE=NAME, with one of {', '.join(ROLE_NAMES)}", param_hint="--column")
    return roles


def _read(file: Path, answers: "Answers") -> "History":
    from data.imports.formats.detect import read_export
    from data.imports.formats.export import LIMITS
    from data.imports.history import interpret
    from data.tables.validation import AmbiguousFileError

    with file.open("rb") as stream:
        export = read_export(stream.read(LIMITS.file_bytes + 1), file.name)
    try:
        return interpret(export, answers)
    except AmbiguousFileError as question:
        option = _OPTION_FOR_TOPIC.get(question.topic)
        # A column or a person goes by its name here, and not by its number.
        names = (
            label.partition(", such as")[0] if key.startswith("#") else key for key, label in question.choices.items()
        )
        options = " or ".join(
            f"{option} {quote(name)}" if option else f"--column {question.topic}={quote(name)}" for name in names
        )
        raise UsherError(f"{question} Add {options}.") from None


async def _save(member_id: int, history: "History", film_service: "FilmService") -> "Receipt":
    from data.imports.saving import Import

    with progress_bar() as progress:
        prepared = await Import.prepare(film_service, history, partial(progress, "Matching films"))
    async with film_service.store.snapshot() as db:
        draft = await prepared.draft(db, member_id)
    async with film_service.store.writing() as db:
        return await prepared.save(db, member_id, draft)
