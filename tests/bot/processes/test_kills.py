"""The process is killed a hundred times in the middle of ratings, imports, votes and training."""

import asyncio
import itertools
import multiprocessing
import random
import sqlite3
import time
from contextlib import closing, suppress

from data.models import Models
from data.training import job
from engine.recommender import Recommender
from tests.samples import GENTLE, SCARY, write_movielens
from tests.standin.process import bot_process

KILLS_WHILE_SERVING, KILLS_WHILE_TRAINING = 90, 10
TITLES = SCARY + GENTLE
# More rows than one batch holds, so that a kill can land between an import's statements.
IMPORT_ROWS = 750
IMPORT = "\n".join(
    ["Title,Year,Rating", *(f"Home Movie {n},{1950 + n % 70},{n % 9 / 2 + 0.5}" for n in range(IMPORT_ROWS))]
)


def train(home, path=None, started=None):
    job.train(home, f"sqlite:///{home}/usher.db", path, lambda stage, done: started and started.set(), guide=False)


def imported_parts(db, member):
    """How many films, ratings, steps, panels, files and changes the store holds of a member who has only imported."""
    queries = (
        "films WHERE added_by = ?",
        "entries WHERE member_id = ?",
        "change_steps JOIN changes ON id = change_id WHERE member_id = ?",
        "panels WHERE member_id = ?",
        "waiting_files WHERE member_id = ?",
        "changes WHERE member_id = ?",
    )
    return tuple(db.execute(f"SELECT count(*) FROM {query}", (member,)).fetchone()[0] for query in queries)


def kill_at_first_commit(process, home, member):
    """A kill at a random moment would seldom fall between two commits of an import that made several."""
    deadline = time.monotonic() + 60
    with closing(sqlite3.connect(home / "usher.db")) as db:
        while not any(imported_parts(db, member)) and time.monotonic() < deadline:
            time.sleep(0.001)
    process.kill()


async def test_no_confirmed_write_is_lost_and_no_import_is_half_applied(discord, log, tmp_path):
    home, chance, new_members = tmp_path / "usher", random.Random(0), itertools.count(1000)
    await asyncio.to_thread(train, home, write_movielens(tmp_path / "tiny"))
    upload = discord.attach("ratings.csv", IMPORT.encode())
    ratings, votes, importers, imported = set(), set(), set(), set()

    async def rate(first_done):
        for member in new_members:
            title, stars = chance.choice(TITLES), chance.randint(1, 10) / 2
            assert "Rated" in (await discord.slash(member, "rate", title=title, stars=stars)).text
            ratings.add((member, title, stars))
            first_done.set()

    async def vote():
        for member in new_members:
            assert "You back" in (await discord.press(member, ballot, ballot.control("Vote"))).text
            votes.add(member)

    async def import_file(first):
        for member in itertools.chain([first], new_members):
            importers.add(member)
            assert "Undo import" in str((await discord.slash(member, "import", file=upload)).parts)
            imported.add(member)
            import_done.set()

    import_done = asyncio.Event()
    async with bot_process(discord, log):
        await discord.slash(1, "night start", vote="7 days", picks=2)
        [ballot] = discord.posts
        began, trial = time.perf_counter(), asyncio.create_task(import_file(next(new_members)))
        await import_done.wait()
        import_seconds = time.perf_counter() - began
        trial.cancel()

    for kill in range(KILLS_WHILE_SERVING):
        async with bot_process(discord, log) as process:
            first_done, importing, importer = asyncio.Event(), kill % 3 == 0, next(new_members)
            work = asyncio.gather(rate(first_done), vote(), *([import_file(importer)] if importing else []))
            await asyncio.wait([work, asyncio.create_task(first_done.wait())], return_when="FIRST_COMPLETED")
            if kill % 18 == 0:
                await asyncio.to_thread(kill_at_first_commit, process, home, importer)
            else:
                await asyncio.sleep(chance.uniform(0, 1.5 * import_seconds if importing else 0.03))
        work.cancel()
        with suppress(asyncio.CancelledError, ConnectionError):
            await work

    with closing(sqlite3.connect(home / "usher.db")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []
        stored = db.execute("SELECT member_id, title, stars FROM entries JOIN films ON id = film_id").fetchall()
        voters = {member for (member,) in db.execute("SELECT member_id FROM night_votes")}
        parts = {member: imported_parts(db, member) for member in importers}
    assert len(ratings) >= KILLS_WHILE_SERVING
    assert ratings <= set(stored)
    assert votes
    assert votes <= voters
    # One panel is the receipt. The other is how the file was read, which is kept so that it can be read another way.
    whole = (IMPORT_ROWS, IMPORT_ROWS, IMPORT_ROWS, 2, 1, 1)
    assert set(parts.values()) == {(0,) * len(whole), whole}
    assert all(parts[member] == whole for member in imported)


def test_a_killed_training_always_leaves_a_whole_model(tmp_path):
    home, chance = tmp_path / "usher", random.Random(0)
    train(home, write_movielens(tmp_path / "tiny"))
    began = time.perf_counter()
    train(home)
    seconds = time.perf_counter() - began
    cut_short = 0
    for _ in range(KILLS_WHILE_TRAINING):
        context = multiprocessing.get_context("fork")
        training = context.Process(target=train, args=(home, None, started := context.Event()))
        training.start()
        assert started.wait(60)
        time.sleep(chance.uniform(0, 1.2 * seconds))
        training.kill()
        training.join()
        cut_short += training.exitcode != 0
        assert Recommender.load(Models(home).current().folder).film(1).title == SCARY[0]
    assert cut_short
    train(home)
    assert len(list(Models(home).root.glob("model-*"))) == 1
