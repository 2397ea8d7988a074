"""What a released Usher stored, backed up, exported or posted must go on working. Its files stay in `stores/` for good.

To write this release's, which `tests/bot/releasing.py` describes:

    USHER_WRITE_STORE=tests/bot/stores/VERSION uv run python -m pytest -n0 -p tests.bot.releasing \\
        tests/bot/core/test_released_stores.py tests/bot/ui tests/bot/features
"""

import gzip
import json
import re
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from pydantic import TypeAdapter
from simcord.components import walk_components

from bot.ui import actions
from data.store import backups, details, entries, feeds, films, jobs, personal_data
from data.store.details import Details
from data.training import job
from tests.bot import releasing
from tests.bot.cli.test_live_copies import restore
from tests.bot.conftest import running_club
from tests.bot.nights import moderator, posts, set_sharing
from tests.samples import GENTLE, SCARY, write_movielens

DUMPS = sorted((Path(__file__).parents[1] / "stores").glob("*.sql"))
RELEASES = DUMPS[1:]
"""Of 0.1.0, only the store and the controls were kept."""
UNDATED = f"Title,Rating\n{SCARY[3]},2.5\n{SCARY[4]},1.5\n".encode()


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
            kept = db.execute(f'SELECT {names} FROM "{table}"')
            assert set(map(comparable, kept)) == set(map(comparable, rows)), table


def comparable(row):
    """The upgrade from 0.2.0 tells undated imports from others, which has its own test."""
    return tuple(value.replace(entries.UNDATED, "import") if isinstance(value, str) else value for value in row)


async def take_over(club, dump, tmp_path):
    """Restores the dump as of today. Returns its member, and a function that gives a text this simulation's ids."""
    ann, stored = moderator(club), contents(load(dump, tmp_path / "old.db"))
    [(member_id, guild_id)] = stored["shares"][1]
    channel_id = stored["groups"][1][0][stored["groups"][0].index("channel_id")]
    ids = {str(member_id): str(ann.id), str(guild_id): str(club.guild.id), str(channel_id): str(club.channel.id)}

    def renumbered(text):
        return re.sub("|".join(ids), lambda found: ids[found[0]], text)

    # Or what expires would be gone, once the dump is old enough.
    now = int(datetime.now(UTC).timestamp() * 1e6)
    ages = {"panels": "used_at", "groups": "used_at", "changes": "made_at", "waiting_files": "sent_at"}
    refreshed = "".join(f'UPDATE "{table}" SET {column} = {now};' for table, column in ages.items())
    (tmp_path / "today.sql").write_text(renumbered(dump.read_text(encoding="utf-8")) + refreshed, encoding="utf-8")
    await restore(club.bot.services.store, load(tmp_path / "today.sql", tmp_path / "today.db"))
    await club.restart()
    return ann, renumbered


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
async def test_the_bot_serves_its_members(dump, tiny_model, tmp_path):
    async with running_club() as club:
        ann, renumbered = await take_over(club, dump, tmp_path)
        assert (await ann.ratings())[SCARY[0]] == 4.5
        assert "Our Wedding Video" in (await ann.slash("ratings")).titles
        assert (await ann.slash("night history")).titles == [GENTLE[0]]
        assert "Because you" in (await ann.slash("recommend")).text
        if dump in RELEASES:
            await press_all(ann, renumbered(dump.with_suffix(".posted").read_text(encoding="utf-8")).splitlines())


async def press_all(person, custom_ids):
    """Each finds the panel, file, change or night that it names."""
    for custom_id in sorted(custom_ids, key=lambda each: each.startswith(("undo", "leave", "cancel", "drop"))):
        card = await person.slash("help")
        stored = person.club.env.backend.get_message(card.channel_id, card.id)
        for number, part in enumerate(part for part in walk_components(stored.components) if "custom_id" in part):
            part["custom_id"] = str(number) if number else custom_id
        result = await person.actor.click(card.message, custom_id=custom_id)
        assert result.modal or not re.search("too old to use|no longer have", person.seeing(result).text), custom_id


@pytest.mark.parametrize("dump", RELEASES, ids=lambda dump: dump.stem)
async def test_a_backup_restores_what_the_store_held(dump, store, tmp_path):
    (tmp_path / "backup.db").write_bytes(gzip.decompress(dump.with_suffix(".backup.gz").read_bytes()))
    await restore(store, tmp_path / "backup.db")
    exported = json.loads(dump.with_suffix(".json").read_bytes())
    async with store.reading() as db:
        held = await entries.read_all(db, exported["preferences"]["member_id"])
        records = await films.read(db, held)
    assert {records[film_id].title: summary(entry) for film_id, entry in held.items()} == summaries(exported)


@pytest.mark.parametrize("dump", RELEASES, ids=lambda dump: dump.stem)
async def test_an_export_is_imported_whole(dump, tiny_model):
    async with running_club() as club:
        ann, content = club.join("ann"), dump.with_suffix(".json").read_bytes()
        assert "0 skipped" in (await ann.slash("import", file=("usher.json", content))).text
        held = await ann.entries()
    assert {title: summary(entry) for title, entry in held.items()} == summaries(json.loads(content))
    assert {title for title, entry in held.items() if entry.source == entries.UNDATED} == {SCARY[3], SCARY[4]}


def summary(entry):
    return entry.stars, entry.rated_at, entry.seen_at, entry.saved_at, entry.dismissed_at, entry.viewings, entry.lists


def summaries(exported):
    return {film["title"]: summary(TypeAdapter(entries.Entry).validate_python(film)) for film in exported["films"]}


async def test_a_rating_that_0_2_0_imported_without_a_date_gives_way_and_can_still_be_undone(tiny_model, tmp_path):
    dump = DUMPS[1]
    async with running_club() as club:
        ann, renumbered = await take_over(club, dump, tmp_path)
        table = f"Title,Rating,Date\n{SCARY[3]},4.5,2001-01-20\nOur Wedding Video (2019),0.5,2020-01-20\n"
        await ann.slash("import", file=("older.csv", table.encode()))
        ratings = await ann.ratings()
        assert (ratings[SCARY[3]], ratings[SCARY[4]], ratings["Our Wedding Video"]) == (4.5, 1.5, 3.5)
        posted = renumbered(dump.with_suffix(".posted").read_text(encoding="utf-8")).splitlines()
        await press_all(ann, [custom_id for custom_id in posted if custom_id.startswith("undo_import")])
        assert await ann.ratings() == {title: stars for title, stars in ratings.items() if title != SCARY[4]}


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_the_controls_that_a_release_sent_are_still_understood(dump):
    for custom_id in dump.with_suffix(".controls").read_text(encoding="utf-8").splitlines():
        action, _ = actions._decode(custom_id, 1)
        assert custom_id.startswith(f"{action.name}:")


async def test_this_release_can_fill_every_table(tiny_model, tmp_path):
    async with running_club() as club:
        await use_every_feature(club, member := moderator(club))
        assert [table for table, (_, rows) in contents(tmp_path / "usher" / "usher.db").items() if not rows] == []
        if releasing.STEM:
            await releasing.write_release(member, tmp_path)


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
    await member.slash("import", file=("c.csv", UNDATED))
    await member.slash("diary", add=SCARY[5], when="3 March 2024", stars=4)
    await member.mention(f"I give {SCARY[6]} 4/5, what else is like it?")
    await member.slash("like", title=SCARY[0])
    await member.slash("film", title=SCARY[0])
    for command in ("popular", "ratings", "watchlist", "stats"):
        await member.slash(command)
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
