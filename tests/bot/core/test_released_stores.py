"""What a released Usher stored must open whole. A release that changes the tables adds a dump to `stores/`, for good.

To write this release's: USHER_WRITE_STORE=tests/bot/stores/VERSION.sql uv run pytest -k fill_every_table
Beside each dump, VERSION.controls has the id of a button, menu or form for each action, as sent to the member 1.
"""

import os
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from bot.ui import actions
from data.store import backups, details, feeds, jobs, personal_data
from data.store.details import Details
from data.training import job
from tests.bot.cli.test_live_copies import restore
from tests.bot.conftest import running_club
from tests.bot.nights import moderator, posts, set_sharing
from tests.samples import GENTLE, SCARY, write_movielens

DUMPS = sorted((Path(__file__).parents[1] / "stores").glob("*.sql"))
WRITE_TO = (name := os.environ.get("USHER_WRITE_STORE")) and Path(name).absolute()


def contents(path):
    """Each table's columns, and its rows."""
    with closing(sqlite3.connect(path)) as db:
        tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        selected = {table: db.execute(f'SELECT * FROM "{table}"') for (table,) in tables}
        return {
            table: ([column[0] for column in rows.description], rows.fetchall()) for table, rows in selected.items()
        }


def load(dump, path):
    path.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(path)) as db:
        db.executescript(dump.read_text(encoding="utf-8"))
    return path


@pytest.fixture
def tiny_model(tmp_path, short_guide):
    home, dataset = tmp_path / "usher", write_movielens(tmp_path / "tiny")
    job.train(home, f"sqlite:///{home}/usher.db", dataset, lambda *_: None)


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
async def test_every_value_survives_the_upgrade_and_a_trip_through_each_database(dump, store, tmp_path):
    stored = contents(load(dump, tmp_path / "old.db"))
    await restore(store, tmp_path / "old.db")
    await backups.back_up(store, tmp_path / "new.db", tmp_path)
    with closing(sqlite3.connect(tmp_path / "new.db")) as db:
        for table in stored.keys() - {"alembic_version", "sqlite_sequence", "generation"}:
            columns, rows = stored[table]
            assert rows, f"the dump should have a row in {table}"
            names = ", ".join(f'"{column}"' for column in columns)
            assert set(db.execute(f'SELECT {names} FROM "{table}"')) == set(rows), table


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
async def test_the_bot_serves_its_members(dump, tiny_model, tmp_path):
    async with running_club() as club:
        ann, text = club.join("ann"), dump.read_text(encoding="utf-8")
        # The simulation numbers its members and servers afresh.
        [(old_member, old_guild)] = contents(load(dump, tmp_path / "old.db"))["shares"][1]
        renumbered = tmp_path / "renumbered.sql"
        renumbered.write_text(text.replace(str(old_member), str(ann.id)).replace(str(old_guild), str(club.guild.id)))
        await restore(club.bot.services.store, load(renumbered, tmp_path / "renumbered.db"))
        await club.restart()
        assert (await ann.ratings())[SCARY[0]] == 4.5
        assert "Our Wedding Video" in (await ann.slash("ratings")).titles
        assert (await ann.slash("night history")).titles == [GENTLE[0]]
        assert "Because you" in (await ann.slash("recommend")).text


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_the_controls_that_a_release_sent_are_still_understood(dump):
    for custom_id in dump.with_suffix(".controls").read_text(encoding="utf-8").splitlines():
        action, _ = actions._decode(custom_id, 1)
        assert custom_id.startswith(f"{action.name}:")


async def test_this_release_can_fill_every_table(tiny_model, tmp_path):
    async with running_club() as club:
        await use_every_feature(club, moderator(club))
    assert [table for table, (_, rows) in contents(tmp_path / "usher" / "usher.db").items() if not rows] == []
    if WRITE_TO:
        with closing(sqlite3.connect(tmp_path / "usher" / "usher.db")) as db:
            WRITE_TO.write_text("\n".join([*db.iterdump(), ""]), encoding="utf-8")


async def use_every_feature(club, member):
    await personal_data.forget_member(club.bot.services.store, club.join("gone").id)
    for sharing in (True, False, True):
        await set_sharing(member, sharing)
    await member.slash("rate", title=SCARY[0], stars=4.5)
    await (await member.slash("recommend")).press("Save")
    await member.slash("ask", words="a horror film")
    await (await member.slash("start")).press("Haven't seen")
    await member.slash("import", file=("a.csv", b"Title,Year,Rating,Date\nOur Wedding Video,2019,3.5,2020-02-20"))
    await member.slash("import", file=("b.csv", f"Title,Rating,Date\n{SCARY[1]},3.5,01/02/2024".encode()))
    listed = f"Letterboxd list export v7\nDate,Name\n2020-01-01,Mine\n\nPosition,Name,Year\n1,{SCARY[0]},\n"
    await member.slash("import", file=("mine.csv", listed.encode()))
    await (await member.slash("settings")).fill_in("Change", zone="London")
    await (await member.slash("group")).press("Veto")
    await member.slash("night start", picks=0, when="in 5 hours")
    await member.slash("night nominate", title=GENTLE[0])
    [ballot] = posts(member, "Movie night: vote")
    for label in ("Vote", "Close vote", "We've watched it"):
        await ballot.press(label)
    await posts(member, "How was")[0].press("4 ★")
    await member.slash("club schedule", when="every Friday 8pm", choose_by="turns")
    await (await posts(member, "### Film club")[0].press("Predict my stars")).press("Yes, predict them")
    await (await posts(member, "taking turns")[0].press("Choose the film")).press("Choose")
    async with club.bot.services.store.writing(alone=True) as db:
        await feeds.link(db, member.id, "sample")
        await jobs.postpone(db, "releases", timedelta(days=7))
        described = Details(wikidata_id=1, title=SCARY[2], minutes=90, plot="Dark woods.")
        await details.write(db, club.film(SCARY[2]).movie_id, described, datetime.now(UTC), discovered=False)
