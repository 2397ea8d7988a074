"""Which messages the bot answers, where it may not speak, and the film channel."""

import asyncio

import discord
import pytest

from data.store import servers
from tests.bot.conftest import running_club


@pytest.fixture
async def club(data_dir, monkeypatch):
    monkeypatch.setenv("USHER_MESSAGE_CONTENT", "1")
    async with running_club() as running:
        yield running


@pytest.fixture
async def lounge(club):
    channel = club.guild.create_text_channel("lounge")
    async with club.bot.services.store.writing() as db:
        await servers.update(db, club.guild.id, film_channel_id=channel.id)
    return channel


async def test_messages_that_are_not_for_the_bot_are_left_alone(club, ann, lounge):
    admin = club.join("admin", roles=[club.guild.create_role("Admin", permissions=discord.Permissions.all())])
    robot = club.guild.add_member(club.env.create_user("robot", bot=True))
    await robot.send(club.channel, f"{club.bot.user.mention} Heat 4/5")
    assert club.channel.last_message.author.id == robot.id
    assert await admin.say("@everyone Heat 4/5") is None
    assert await ann.say("Heat 4/5") is None
    assert await ann.ratings() == await admin.ratings() == {}


async def test_a_dm_with_a_file_is_not_read_as_talk(club, ann):
    files = club.env.backend.store_attachments(ann.actor.user.dm_channel.id, [("notes.txt", b"hello")])
    await ann.actor.send_dm("Heat 4/5", attachments=files)
    assert await ann.ratings() == {}


async def test_a_reply_to_the_bot_is_answered_only_if_it_means_something(ann):
    receipt = (await ann.mention("Heat 4/5")).message.message
    assert await ann.say("haha nice", reply_to=receipt) is None
    assert (await ann.say("Alien 5/5", reply_to=receipt)).titles == ["Alien"]


async def test_nothing_is_saved_where_the_bot_may_not_speak(club, ann):
    muted = {club.bot.user: discord.PermissionOverwrite(send_messages=False)}
    assert await ann.mention("Heat 4/5", club.guild.create_text_channel("muted", overwrites=muted)) is None
    assert await ann.ratings() == {}


async def test_it_makes_do_without_history_or_pictures(club, ann):
    limits = {club.bot.user: discord.PermissionOverwrite(read_message_history=False, attach_files=False)}
    channel = club.guild.create_text_channel("limited", overwrites=limits)
    assert (await ann.mention("Heat 4/5", channel)).titles == ["Heat"]
    top = await ann.mention("popular horror", channel)
    assert (len(top.titles), top.message.attachments) == (10, [])


async def test_messages_are_answered_in_order_even_once_deleted(club, ann):
    talk, messages = club.bot.get_cog("Chat"), []
    for content in ("Alien 5/5, Jaws 3/5", "undo", "Heat 4/5"):
        await ann.mention(content)
        messages.append(ann.said)
        await ann.actor.delete(ann.said)
    await ann.slash("rate", title="Heat 1995", stars=1)
    await asyncio.gather(*map(talk.on_message, messages))
    assert await ann.ratings() == {"Heat": 4}
    assert len(club.channel.history()) >= 6


async def test_the_film_channel_offers_and_saves_only_when_asked(club, ann, bob, lounge):
    offer = await ann.say("loved Alien, hated Jaws", lounge)
    assert offer.titles == ["Alien", "Jaws"]
    assert await ann.entries() == {}
    await club.restart()
    assert "someone else's" in (await offer.by(bob).press("Save 2 ratings")).text
    await offer.press("Save 2 ratings")
    assert await ann.ratings() == {"Alien": 5, "Jaws": 1}
    assert {entry.source for entry in (await ann.entries()).values()} == {"conversation"}
    assert {"Undo", "Wrong film", "Change stars"} <= set(offer.labels)


async def test_the_film_channel_is_quiet_otherwise(ann, lounge):
    for chatter in ("morning all", "Rocky 4", "pizza 10/10", "something like Heat", "undo", "haven't seen Rocky"):
        assert await ann.say(chatter, lounge) is None, chatter
    assert "Undo" in (await ann.mention("Heat 4/5", lounge)).labels


async def test_an_offer_saves_only_what_it_showed(ann, lounge):
    offer = await ann.say("Alien 5/5", lounge)
    await ann.actor.edit(ann.said, "Alien 2/5")
    await offer.press("Save rating")
    assert "**Alien** (1979) ★★\n" in offer.text
    await ann.actor.delete(ann.said)
    assert "gone" in (await offer.press("Save rating")).text
    declined = await (await ann.say("Jaws 5/5", lounge)).press("No thanks")
    assert (declined.labels, await ann.entries()) == ([], {})


@pytest.mark.parametrize(("intent", "answer"), [("1", "Rated **Heat**"), ("0", "That mentions my role")])
async def test_a_mention_of_the_bots_role_is_read_or_explained(data_dir, monkeypatch, intent, answer):
    monkeypatch.setenv("USHER_MESSAGE_CONTENT", intent)
    async with running_club() as club:
        ann, role = club.join("ann"), club.guild.create_role("Usher", mentionable=True)
        await club.env.settle()
        # simcord has no roles that belong to a bot.
        club.bot.get_guild(club.guild.id).get_role(role.id).tags = discord.RoleTags({"bot_id": club.bot.user.id})
        assert answer in (await ann.say(f"{role.mention} Heat 4/5")).text


async def test_the_film_channel_tells_films_from_life(ann, lounge):
    for chatter in ("rush hour was awful", "New Year's Eve was amazing", "Emma was great", "Breaking Bad 5/5"):
        assert await ann.say(chatter, lounge) is None, chatter
    assert (await ann.say("watched rush hour, loved it", lounge)).titles == ["Rush Hour"]
    offer = await ann.say("Qzxv 5/5", lounge)
    await offer.press("Save rating")
    await offer.fill_in("Add it: Qzxv", title="Qzxv", year="2024")
    assert await ann.ratings() == {"Qzxv": 5}
