"""`usher status`, `usher backup` and `usher restore`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.output import print_table, say


def status(
    live: Annotated[
        bool, typer.Option("--live", help="Also try Discord, the dataset's host, Wikidata, Wikipedia and Letterboxd.")
    ] = False,
) -> None:
    """Check the settings, database, model and jobs. Exits with 1 if any is unhealthy."""
    import asyncio

    from bot.health import checks
    from bot.settings import load_settings

    settings = load_settings()
    found = asyncio.run(checks(settings))
    if live:
        from bot.live_checks import live_checks

        found += asyncio.run(live_checks(settings))
    rows = ((check.subject, check.verdict, check.finding) for check in found)
    print_table(f"Usher in {settings.data_dir}", ("Check", "", "Finding"), rows)
    raise typer.Exit(0 if all(check.healthy for check in found) else 1)


def backup(file: Annotated[Path, typer.Argument(help="The new file to write.")]) -> None:
    """Copy the database to a file, while the bot runs or not."""
    import asyncio

    from bot.settings import load_settings
    from bot.ui.text import count
    from data.store import copying
    from data.store.database import opened_store

    async def run() -> int:
        async with opened_store(load_settings().store_url, create=False) as store:
            return await copying.back_up(store, file)

    say(f"Backed up {count(asyncio.run(run()), 'rating')} to {file}.")


def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A file that `usher backup` wrote.")],
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite a database that holds ratings.")] = False,
) -> None:
    """Put a backup into the database that the settings name, SQLite or PostgreSQL. A running bot follows."""
    import asyncio

    from bot.settings import load_settings
    from bot.ui.text import count
    from data.store import copying

    ratings = asyncio.run(copying.restore_to(load_settings().store_url, file, replace=replace))
    say(f"Restored {count(ratings, 'rating')} from {file}.")
