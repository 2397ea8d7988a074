"""`usher import`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bot.cli.models import bots_edition
from bot.cli.output import output_file, print_table, progress_bar, say
from engine.errors import UsherError

if TYPE_CHECKING:
    from bot.settings import Settings
    from data.exports.history import History
    from data.imports.receipts import Receipt
    from data.training.models import Edition

_OPTIONS = {"scale": "--out-of", "dates": "--dates", "shelf": "--as"}


class DateOrder(StrEnum):
    day_first = "day-first"
    month_first = "month-first"


class Shelf(StrEnum):
    seen = "seen"
    saved = "saved"


Undated = Literal["keep", "replace"]


def import_file(
    file: Annotated[
        Path, typer.Argument(exists=True, dir_okay=False, help="An export, or a table of title, year and rating.")
    ],
    user: Annotated[int, typer.Option(min=1, max=2**63 - 1, help="The member's Discord id.")],
    out_of: Annotated[int | None, typer.Option(min=1, max=100, help="The scale of the ratings.")] = None,
    dates: Annotated[DateOrder | None, typer.Option(help="How to read a date like 01/02/2024.")] = None,
    shelf: Annotated[Shelf | None, typer.Option("--as", help="What a list without ratings is.")] = None,
    undated: Annotated[Undated, typer.Option(help="What a row without a date does to a rating held.")] = "keep",
    report: Annotated[Path | None, output_file(".csv", "Write the rows not matched or skipped to this CSV.")] = None,
) -> None:
    """Import a member's ratings from another service, as /import does."""
    if report and report.exists() and report.samefile(file):
        raise typer.BadParameter("that would overwrite the file being imported", param_hint="--report")
    import asyncio

    from bot.settings import load_settings
    from data.exports.export import LIMITS
    from data.exports.history import interpret
    from data.exports.reading import read_export
    from data.tables.errors import AmbiguousFileError

    with file.open("rb") as stream:
        export = read_export(stream.read(LIMITS.file_bytes + 1), file.name)
    given = {"scale": out_of, "dates": dates, "shelf": shelf, "undated": undated}
    try:
        history = interpret(export, {topic: str(answer) for topic, answer in given.items() if answer})
    except AmbiguousFileError as question:
        options = " or ".join(f"{_OPTIONS[question.topic]} {answer}" for answer in question.choices)
        raise UsherError(f"{question} Add {options}.") from None
    settings = load_settings()
    receipt = asyncio.run(_save(settings, bots_edition(settings), user, history))

    print(f"{receipt.service}: {', '.join(f'{count:,} {name}' for name, count in receipt.counts().items())}")
    for remark in receipt.remarks():
        say(remark)
    if receipt.tally.undated:
        say("To use the file's ratings instead, add --undated replace.")
    if report:
        report.write_bytes(receipt.left_out_csv())
    elif left_out := receipt.unmatched + receipt.skipped:
        rows = ((row.place, row.title, row.year, row.reason) for row in left_out)
        print_table("Not matched or skipped", ("Where", "Title", "Year", "Reason"), rows)


async def _save(settings: "Settings", edition: "Edition", member_id: int, history: "History") -> "Receipt":
    from data.catalogue.library import Library
    from data.imports.saving import Import
    from data.store.database import opened_store

    async with opened_store(settings.store_url) as store:
        library = await Library.load(store, edition)
        with progress_bar() as progress:
            prepared = await Import.prepare(library, history, lambda done: progress("Matching films", done))
        async with store.writing() as db:
            return await prepared.save(db, member_id)
