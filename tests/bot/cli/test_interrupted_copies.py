"""A backup or restore that is killed leaves no copy of the store."""

import asyncio
import sys
from contextlib import asynccontextmanager

import psutil
import pytest

from tests.bot.cli.test_operating import usher
from tests.bot.conftest import running_club
from tests.conftest import ROOT

# The real command, which stops for good once it has made its copy.
_STALLING = f"""
import sys, threading
sys.path.insert(0, {str(ROOT)!r})
from bot.cli import main
from data.store import backups
backups.seal = backups.verify = lambda *_: (print(flush=True), threading.Event().wait())
main()
"""


@asynccontextmanager
async def killed_at_the_end(*words):
    process = await asyncio.create_subprocess_exec(sys.executable, "-c", _STALLING, *words, stdout=-1)
    assert await process.stdout.readline()
    try:
        [remover] = psutil.Process(process.pid).children()
        yield remover
    finally:
        process.kill()
        await process.communicate()  # until the remover, which shares the pipe, has ended too


def copies(folder):
    return list(folder.rglob(".usher-*/*.db"))


@pytest.mark.parametrize("verb", ["backup new.db", "restore backup.db --replace"])
async def test_a_kill_leaves_no_copy(data_dir, tmp_path, verb):
    await usher("backup", "backup.db")
    async with killed_at_the_end(*verb.split()):
        assert copies(tmp_path)
    assert not copies(tmp_path)
    assert not (tmp_path / "new.db").exists()


async def test_after_a_power_cut_the_running_bot_removes_it_but_never_one_in_use(club, tmp_path):
    async with killed_at_the_end("backup", "new.db") as remover:
        await club.bot.get_cog("Retention").sweep()
        remover.kill()
    assert copies(tmp_path)
    await club.bot.get_cog("Retention").sweep()
    assert not copies(tmp_path)


async def test_a_start_removes_what_0_2_0_left(data_dir):
    for name in (".usher-backup-abc", ".usher-restore-abc"):
        (data_dir / name).mkdir()
        (data_dir / name / "backup.db").touch()
    async with running_club():
        assert not copies(data_dir)
