"""`usher status`, `usher backup`, `usher restore` and `usher init`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.output import print_table, say
from engine.errors import UsherError


def status(
    live: Annotated[
        bool, typer.Option("--live", help="Also try Discord, the dataset's host, Wikidata, Wikipedia and Letterboxd.")
    ] = False,
) -> None:
    """Check the settings, database, model and jobs. Exits with 1 if any is unhealthy."""
    import asyncio

    from bot.cli.checks import checks
    from bot.core.settings import load_settings

    settings = load_settings()
    found = asyncio.run(checks(settings))
    if live:
        from bot.cli.live_checks import live_checks

        found += asyncio.run(live_checks(settings))
    rows = ((check.subject, check.verdict, check.finding) for check in found)
    print_table(f"Usher in {settings.data_dir}", ("Check", "", "Finding"), rows)
    raise typer.Exit(0 if all(check.healthy for check in found) else 1)


def backup(file: Annotated[Path, typer.Argument(help="The new file to write.")]) -> None:
    """Copy the database to a file, while the bot runs or not."""
    import asyncio

    from bot.core.database import store_as_it_is
    from bot.core.settings import load_settings
    from bot.ui.text import count
    from data.store import backups

    async def run() -> int:
        async with store_as_it_is(settings := load_settings()) as store:
            return await backups.back_up(store, file, settings.data_dir)

    say(f"Backed up {count(asyncio.run(run()), 'rating')} to {file}.")


def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A file that `usher backup` wrote.")],
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite a database that holds ratings.")] = False,
) -> None:
    """Put a backup into the database that the settings name, SQLite or PostgreSQL. A running bot follows."""
    import asyncio

    from bot.core import database
    from bot.core.settings import load_settings
    from bot.ui.text import count
    from data.store import backups

    settings = load_settings()

    async def run() -> None:
        async with (
            backups.verified(file, settings.data_dir) as backup,
            database.store_as_it_is(settings, create=True) as store,
        ):
            if existed := bool(store.revision):
                await database.migrate(settings, store)
            done = await backups.restore(store, backup, replace=replace)
        database.note_in_use(settings)
        say(f"Restored {count(done.ratings, 'rating')} from {file}.")
        if existed:
            say(
                f"Not brought back: {count(done.members_deleted, 'deleted member')}, "
                f"{count(done.servers_removed, 'removed server')} and {count(done.withdrawals, 'withdrawn consent')}."
            )
        else:
            say("The database was new, so it knew of no deletion since the backup. Restart the bot if it is running.")
        if existed and backup.predates_records:
            say("Usher 0.2.0 kept no record of deletions, so anyone who deleted their data under it may be back.")

    asyncio.run(run())


def init() -> None:
    """Make an empty database in place of a lost one. A first start does not need this."""
    import asyncio

    from bot.core import database
    from bot.core.settings import load_settings

    async def run() -> None:
        async with database.store_as_it_is(settings := load_settings(), create=True) as store:
            if store.revision:
                raise UsherError("There is a database already. It was left as it is.")
            await database.migrate(settings, store)

    asyncio.run(run())
    say("Made an empty database.")
