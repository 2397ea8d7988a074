"""A pytest plugin that writes a release's files into `stores/`. `test_released_stores` has the command.

| File | Holds |
|---|---|
| VERSION.sql | A store with a row in every table |
| VERSION.backup.gz | What `usher backup` made of it |
| VERSION.json | Its member's usher.json |
| VERSION.posted | The ids of the buttons that stood in the channel then, one for each action |
| VERSION.controls | An id for each action that any test of the run used, as sent to the member 1 |
"""

import asyncio
import gzip
import os
import sqlite3
from contextlib import closing
from pathlib import Path

from typer.testing import CliRunner

from bot.cli import app
from bot.ui import actions
from tests.bot.club import Seen
from tests.bot.limits import BUTTON

STEM = (name := os.environ.get("USHER_WRITE_STORE")) and Path(name).absolute()

_sent = {}


async def write_release(member, scratch):
    club = member.club
    exported = await (await member.slash("export")).file("usher.json")
    cards = [Seen(member, message) for message in club.channel.history(viewer=member.actor)]
    ids = [part["custom_id"] for card in cards for part in card.parts if part["type"] == BUTTON and "custom_id" in part]
    await asyncio.to_thread(CliRunner().invoke, app, ["backup", str(scratch / "backup.db")], catch_exceptions=False)
    with closing(sqlite3.connect(club.bot.services.store.file)) as db:
        _write(".sql", _lines(db.iterdump()))
    _write(".backup.gz", gzip.compress((scratch / "backup.db").read_bytes(), mtime=0))
    _write(".json", exported)
    _write(".posted", _lines({custom_id.partition(":")[0]: custom_id for custom_id in ids}.values()))


def pytest_configure():
    make_id = actions.Action.id

    def recorded_id(action, member_id, /, *args, **kwargs):
        _sent.setdefault(action.name, make_id(action, member_id and 1, *args, **kwargs))
        return make_id(action, member_id, *args, **kwargs)

    actions.Action.id = recorded_id


def pytest_terminal_summary(terminalreporter):
    _write(".controls", _lines(sorted(_sent.values())))
    unsent = sorted(actions._ACTIONS.keys() - _sent.keys())
    terminalreporter.write_line(
        f"Wrote {len(_sent)} controls. No test sent: {', '.join(unsent) or 'nothing is missing'}."
    )


def _lines(lines):
    return "".join(f"{line}\n" for line in lines).encode()


def _write(ending, content):
    STEM.with_name(STEM.name + ending).write_bytes(content)
