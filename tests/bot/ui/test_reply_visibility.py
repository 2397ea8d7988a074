"""Who can read a reply: in a server, alone with the bot, or wherever a member who installed Usher brings it."""

import pytest
from simcord import interactions

from bot.screens import popular
from tests.bot.club import HORROR
from tests.bot.wandering import wander

GROUP_DM = 2


def make_dms_group_dms(monkeypatch):
    """The simulator has only DMs with the bot. Discord tells the two apart by an interaction's context."""
    real = interactions.base_payload

    def in_group_dm(*args, **kwargs):
        record, payload = real(*args, **kwargs)
        return record, payload | {"context": GROUP_DM}

    monkeypatch.setattr(interactions, "base_payload", in_group_dm)


async def test_in_a_group_dm_personal_replies_are_hidden_until_shared(ann, monkeypatch):
    await ann.rate_all(HORROR[:1])
    alone = await ann.slash_in_dm("ratings")
    assert not alone.private
    assert "Share" not in alone.labels

    make_dms_group_dms(monkeypatch)
    hidden = await ann.slash_in_dm("ratings")
    assert hidden.private
    shared = await hidden.press("Share")
    assert not shared.private
    assert shared.titles == ["Halloween"]


async def test_a_reply_for_a_whole_group_dm_is_not_taken_for_private(ann, monkeypatch):
    private, real = [], popular.open_top_list

    async def noting(ctx, top):
        private.append(ctx.private)
        return await real(ctx, top)

    monkeypatch.setattr(popular, "open_top_list", noting)
    await ann.slash_in_dm("popular")
    make_dms_group_dms(monkeypatch)
    await ann.slash_in_dm("popular")
    assert private == [True, False]


async def test_a_server_without_the_bot_has_no_sharing(ann, club, monkeypatch):
    monkeypatch.setattr(club.bot, "get_guild", lambda guild_id: None)
    assert "added to it" in (await ann.slash("popular", by="server")).text
    assert "Share here" not in (await ann.slash("privacy")).labels


@pytest.mark.parametrize(
    ("command", "name", "stars"), [("ratings", "mine.csv", 4.5), ("watchlist", "watchlist.csv", "")]
)
async def test_share_leaves_out_titles_that_the_member_supplied(ann, command, name, stars):
    rows = "".join(f"{film},{stars}\n" for film in ("Heat,1995", "Zyxwv Qrst,2020", "Alien,1979"))
    await ann.slash("import", file=(name, f"Title,Year,Rating\n{rows}".encode()))
    own = await ann.slash(command)
    assert sorted(own.titles) == ["Alien", "Heat", "Zyxwv Qrst"]
    assert sorted((await own.press("Share")).titles) == ["Alien", "Heat"]
    assert "Share" not in (await ann.slash("film", title="Zyxwv Qrst 2020")).labels
    assert "Share" not in (await ann.slash("rate", title="Zyxwv Qrst 2020", stars=3)).labels


async def test_an_empty_list_offers_only_advice_that_applies(ann):
    assert "These are popular" not in (await ann.slash("recommend", genre="horror", without="horror")).text
    group = await ann.slash("group", watchlists=True, rewatches=True)
    assert "No film on your watchlists fits. You could save more films." in group.text


@pytest.mark.parametrize("place", ["a group DM", "a server without the bot"])
async def test_every_personal_command_and_its_controls_work_wherever_the_member_is(club, ann, monkeypatch, place):
    await ann.rate_all(HORROR)
    if place == "a group DM":
        make_dms_group_dms(monkeypatch)
    else:
        club.bot._connection._remove_guild(club.bot.get_guild(club.guild.id))
    slash, tried, earlier = ann.slash_in_dm if place == "a group DM" else ann.slash, set(), len(club.env.http_requests)
    personal = {
        "rate": {"title": "Fargo", "stars": 4},
        "film": {"title": "Fargo"},
        "like": {"title": "Fargo"},
        "watchlist": {"add": "Jaws"},
        "diary": {"add": "Jaws"},
        "stats": {},
        "ask": {"words": "something cosy"},
        "import": {"file": ("mine.csv", b"Title,Year,Rating\nHeat,1995,4.5\n")},
        **{
            name: {} for name in ("recommend", "popular", "ratings", "start", "export", "letterboxd", "help", "privacy")
        },
    }
    registered = club.env.backend.commands[None].items()
    assert personal.keys() == {name for (name, kind), c in registered if kind == 1 and 1 in c["integration_types"]}
    for name, options in personal.items():
        card = await slash(name, **options)
        assert card.private or name in ("popular", "like"), name
        await wander(card, "Alien", tried)
    assert len(tried) > 20
    # Without the bot there, Discord allows answers to the interaction and nothing else.
    assert {request.path.split("/")[1] for request in club.env.http_requests[earlier:]} <= {"interactions", "webhooks"}
    assert "Try again in a moment" not in str([request.json for request in club.env.http_requests[earlier:]])
