import copy
from unittest.mock import AsyncMock, patch

import discord
import pytest

from bot.cli.connecting import invite_link
from bot.core import client
from bot.core.client import same_commands
from bot.ui import text
from data.store import entries
from data.store.database import Store
from data.tables.records import spreadsheet_csv
from tests.bot.conftest import running_club


def syncs(club):
    return sum(request.method == "PUT" and request.path.endswith("/commands") for request in club.env.http_requests)


async def test_commands_sync_only_when_they_differ(club):
    await club.restart()
    assert syncs(club) == 1
    club.env.backend.commands[None]["rate", 1]["options"][0]["description"] = "From an older release"
    await club.restart()
    assert syncs(club) == 2


async def test_discords_own_spelling_of_a_command_is_no_difference(club):
    ours = [command.to_dict(club.bot.tree) for command in club.bot.tree.get_commands()]

    def as_discord_returns(value):
        if isinstance(value, list):
            return [as_discord_returns(item) for item in value]
        if isinstance(value, dict):
            return {k: as_discord_returns(v) for k, v in value.items() if v is not False and v is not None and v != []}
        return value

    theirs = [{**command, "id": "1", "version": "2"} for command in as_discord_returns(copy.deepcopy(ours))]
    assert same_commands(ours, theirs[::-1])
    assert not same_commands(ours, theirs[1:])


async def test_commands_that_need_a_server_are_offered_only_in_servers_that_have_the_bot(club):
    registered = {name: command for (name, _), command in club.env.backend.commands[None].items()}
    places = {name: (command["contexts"], command["integration_types"]) for name, command in registered.items()}
    assert {name for name in places if places[name] == ([0], [0])} == {"group", "night", "club", "compare", "settings"}
    assert places["rate"] == ([0, 1, 2], [0, 1])


async def test_the_invite_link_asks_for_commands(club):
    assert f"client_id={club.bot.application_id}&scope=bot+applications.commands" in invite_link(club.bot)


async def test_help_names_every_command_the_contact_and_the_policy(data_dir, monkeypatch):
    monkeypatch.setenv("USHER_CONTACT", "operator@example.org")
    monkeypatch.setenv("USHER_PRIVACY_URL", "https://example.org/privacy")
    async with running_club() as club:
        reply = await club.join("ann").slash_in_dm("help")
        commands = club.bot.tree.get_commands(type=discord.AppCommandType.chat_input)
        assert {command.name for command in commands if f"`/{command.name}`" not in reply.text} == {"help"}
        assert "`/diary` what you watched" in (await reply.press("Explain")).text
        assert "**Contact:**" in (await reply.press("Back")).text
        assert "operator@example.org" in reply.text
        assert "https://example.org/privacy" in [part.get("url") for part in reply.parts]


async def test_a_surprise_is_answered_plainly_from_commands_buttons_and_autocomplete(ann, monkeypatch, logged_errors):
    picks = await ann.slash("recommend")

    async def broken(*_):
        raise RuntimeError("SELECT secret")

    monkeypatch.setattr(entries, "taste", broken)
    answers = [await ann.slash("recommend"), await picks.press("More")]
    [choice] = await ann.suggestions("rate", "title", "")
    assert all(reply.private for reply in answers)
    for words in (*(reply.text for reply in answers), choice["name"]):
        assert "went wrong" in words
        assert "secret" not in words
    assert len(logged_errors) == 3
    logged_errors.clear()


@pytest.mark.parametrize(
    ("raw", "shown"),
    [
        ("M*A*S*H", r"M\*A\*S\*H"),
        ("[REC](x)", r"\[REC\](x)"),
        ("# big", r"\# big"),
        ("1. first", r"1\. first"),
        ("a\n> b", "a > b"),
        ("<@1> ||x|| `y`", "\\<@\u200b1> \\|\\|x\\|\\| \\`y\\`"),
        ("https://example.org", "https:\u200b//example.org"),
        ("2001: A Space Odyssey", "2001: A Space Odyssey"),
    ],
)
def test_other_peoples_words_stay_text(raw, shown):
    assert text.plain(raw) == shown


def test_no_cell_is_a_formula():
    rows = [["=1+1", 1], ["+x", -2], ["-30-", 3], ["@home", 4], ["a;=b", 5]]
    lines = spreadsheet_csv(["Title", "N"], rows).decode().splitlines()
    assert lines[1:] == ['"\'=1+1",1', '"\'+x",-2', '"\'-30-",3', '"\'@home",4', '"a;=b",5']


async def test_a_failed_start_after_a_restore_leaves_no_store_open(club, monkeypatch):
    serving = club.bot.services.store
    monkeypatch.setattr(Store, "was_restored", AsyncMock(return_value=True))
    monkeypatch.setattr(client, "load_or_build", AsyncMock(side_effect=OSError))
    with patch.object(Store, "close", autospec=True, side_effect=Store.close) as close, pytest.raises(OSError):
        await club.bot.reopen_if_restored()
    [(closed,)] = [call.args for call in close.call_args_list]
    assert closed is not serving
    assert club.bot.services.store is serving
