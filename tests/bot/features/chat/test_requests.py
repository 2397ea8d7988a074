"""Requests in conversation, and what a channel may see of their answers."""

from tests.bot.club import FAMILY, HORROR


async def test_a_dm_gets_what_the_slash_command_would_answer(ann, bob):
    await ann.rate_all(HORROR)
    await bob.rate_all(HORROR)
    commands = {
        "something like Heat": ("like", {"title": "Heat"}),
        "a 90s comedy": ("recommend", {"genre": "comedy", "from_year": 1990, "to_year": 1999}),
        "a comedy under 100 minutes": ("recommend", {"genre": "comedy", "max_minutes": 100}),
        "popular horror": ("popular", {"genre": "horror"}),
        "would I enjoy Zodiac?": ("film", {"title": "Zodiac"}),
    }
    for message, (command, options) in commands.items():
        assert (await ann.dm(message)).text == (await bob.slash_in_dm(command, **options)).text


async def test_in_a_channel_anything_personal_is_behind_show_me(club, ann, bob):
    await ann.rate_all([*HORROR, "Casino"])
    for message in ("something like Heat", "recommend a comedy", "would I enjoy Zodiac?", "would I enjoy Casino?"):
        reply = await ann.mention(message)
        assert reply.text == (await bob.mention(message)).text
        assert "someone else's" in (await reply.by(bob).press("Show me")).text
        shown = await reply.press("Show me")
        assert shown.private
        assert "★" in shown.text
        assert "★" not in reply.text
    assert len((await ann.mention("something like Heat")).titles) == 5
    assert (await ann.mention("popular horror")).text == (await ann.slash("popular", genre="horror")).text


async def test_a_rating_and_a_request_can_come_together(ann):
    reply = await ann.mention("loved Heat, anything like it?")
    assert await ann.ratings() == {"Heat": 5}
    assert "Films like Heat (1995)" in (await reply.press("Show me")).text


async def test_a_doubtful_or_unknown_title_is_asked_about(ann):
    reply = await ann.mention("something like harry potter and the")
    shown = await reply.press(reply.labels[0])
    assert shown.private
    assert "Films like Harry Potter" in shown.text
    unknown = await ann.mention("would I enjoy Qzxv Wplk?")
    assert "could not find “Qzxv Wplk”" in unknown.text
    assert (await unknown.press("Look it up: Qzxv Wplk")).private


async def test_undo_takes_back_the_last_change_without_naming_it_in_a_channel(ann):
    assert "nothing to undo" in (await ann.mention("undo")).text
    await ann.rate_all(FAMILY[:2])
    reply = await ann.mention("undo")
    assert await ann.ratings() == {"Toy Story": 5}
    assert "Nemo" not in reply.text
    assert "**Finding Nemo** (2003) · Not rated" in (await reply.press("Show me")).text
    assert "Toy Story" in (await ann.dm("undo")).text
    assert await ann.ratings() == {}


async def test_what_should_we_watch_opens_a_group_in_the_channel(club, ann):
    assert "Join" in (await ann.mention("what should we watch?")).labels
    assert "only works in a server" in (await ann.dm("what should we watch?")).text
    await ann.say("what should we watch?")
    offer = ann.seeing(await ann.actor.context_menu(club.channel, "Rate the films in this", ann.said))
    group = await offer.press("Choose together")
    assert (offer.private, group.private, "Join" in group.labels) == (True, False, True)
