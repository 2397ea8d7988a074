import discord
import pytest

from data.store import servers


@pytest.fixture
def manager(club):
    return club.join(
        "mia", roles=[club.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))]
    )


async def stored(club):
    async with club.bot.services.store.reading() as db:
        return await servers.read(db, club.guild.id)


async def test_a_manager_sets_the_zone_the_channel_and_the_organisers(club, manager):
    cinema, hosts = club.guild.create_text_channel("cinema"), club.guild.create_role("Hosts")
    card = await manager.slash("settings")
    assert card.private
    await card.fill_in("Change", zone="new york")
    assert "America/New York" in card.text
    await card.pick("Channel for movie nights", cinema)
    await club.restart()
    await card.choose("Who may", "Moderators and one role")
    await card.pick("Which role", hosts)
    assert await stored(club) == servers.ServerSettings("America/New_York", cinema.id, None, "role", hosts.id)
    await card.pick("Channel for movie nights")
    assert (await stored(club)).night_channel_id is None


async def test_zones_autocomplete_and_an_unknown_one_changes_nothing(club, manager):
    assert (await manager.suggestions("settings", "time_zone", "lond"))[0]["value"] == "Europe/London"
    await manager.slash("settings", time_zone="Europe/London")
    assert "do not know the time zone" in (await manager.slash("settings", time_zone="../../Atlantis")).text
    assert (await stored(club)).time_zone == "Europe/London"


async def test_the_film_channel_is_offered_only_with_the_message_content_intent(club, manager, monkeypatch):
    assert "Film channel" not in (await manager.slash("settings")).text
    assert not club.bot.intents.message_content
    monkeypatch.setenv("USHER_MESSAGE_CONTENT", "1")
    await club.restart()
    assert club.bot.intents.message_content
    await (await manager.slash("settings")).pick("Film channel", club.channel)
    assert (await stored(club)).film_channel_id == club.channel.id


async def test_an_old_card_is_no_use_to_someone_who_no_longer_manages(club, manager):
    card = await manager.slash("settings")
    await club.bot.get_guild(club.guild.id).get_role(club.guild.roles["Managers"].id).delete()
    assert "manage this server" in (await card.choose("Who may", "Moderators only")).text
    assert (await stored(club)).organisers == "everyone"
