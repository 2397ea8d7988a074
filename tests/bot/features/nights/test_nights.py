import re
from contextlib import contextmanager
from datetime import UTC, datetime

import discord
import pytest

from data.store import nights, personal_data
from engine.errors import UsherError
from tests.bot.club import FAMILY, HORROR
from tests.bot.nights import (
    DAY,
    HOUR,
    MINUTE,
    moderator,
    open_ballot,
    outage,
    pinged,
    planned,
    posts,
    seed,
    votes,
    wait,
)
from tests.bot.ui.test_forged_ids import press_forged

# The simulated clock starts on Thursday 1 January 2026, at midnight UTC.
SATURDAY_8PM_IN_NEW_YORK = datetime(2026, 1, 4, 1, tzinfo=UTC)


def events(club):
    return club.bot.get_guild(club.guild.id).scheduled_events


async def nothing_is_due(club):
    async with club.bot.services.store.reading() as db:
        return not await nights.due(db, datetime.max.replace(tzinfo=UTC))


async def test_four_members_from_group_to_verdict_with_a_restart_at_every_stage(club, ann, bob):
    cat, dan = club.join("cat"), club.join("dan")
    everyone = [await seed(ann, HORROR, shares=True), await seed(bob, FAMILY), await seed(cat, ["Heat 1995"]), dan]
    group = await ann.slash("group")
    for person in everyone:
        await group.by(person).press("Join")
    await club.restart()
    await group.fill_in("Start a night", when="Saturday 8pm", vote="1 day", zone="New York")
    (ballot,) = posts(ann, "Movie night: vote")
    assert ballot.titles == group.titles
    assert f"<t:{SATURDAY_8PM_IN_NEW_YORK.timestamp():.0f}:F>" in ballot.text

    await ballot.by(dan).fill_in("Nominate", title="the princess bride")
    for person, backed in ((ann, [0, 5]), (bob, [5]), (cat, [1, 5]), (dan, [1, 2])):
        for nth in backed:
            assert (await ballot.by(person).press("Vote", nth)).private
    await club.restart()
    assert "no longer back" in (await ballot.by(dan).press("Vote", 2)).text
    assert votes(ballot) == [1, 2, 0, 0, 0, 3]

    await outage(club, DAY + HOUR)
    await outage(club, HOUR)
    (result,) = posts(ann, "We are watching")
    assert "The Princess Bride (1987)\nIt won with 3 votes" in result.text
    (event,) = events(club)
    assert (event.name, event.start_time) == ("Movie night: The Princess Bride (1987)", SATURDAY_8PM_IN_NEW_YORK)

    await outage(club, (SATURDAY_8PM_IN_NEW_YORK - club.env.now()).total_seconds() - 31 * MINUTE)
    assert not posts(ann, "Reminder")
    await wait(club, MINUTE)
    await outage(club, MINUTE)
    assert pinged(club, "Reminder") == [{person.id for person in everyone}]

    await outage(club, 3 * HOUR)
    (verdict,) = posts(ann, "How was The Princess Bride")
    for person, stars in zip(everyone, ("5 ★", "4.5 ★", "4 ★", "4.5 ★"), strict=True):
        await verdict.by(person).press(stars)
    await outage(club, DAY)
    assert "Verdict: Loved it.** ★ 4.5 from 4 ratings" in verdict.text
    assert await dan.ratings() == {"The Princess Bride": 4.5}
    assert len(posts(ann)) == 5
    assert await nothing_is_due(club)

    history = await bob.slash("night history")
    assert history.titles == ["The Princess Bride"]
    assert "★ 4.5 from 4 ratings" in history.text
    await bob.slash("night start")
    assert "had its night" in (await bob.slash("night nominate", title="The Princess Bride")).text


async def test_the_time_zone_is_asked_for_once_and_only_when_needed(club, ann):
    question = await ann.slash("night start", when="saturday 8pm")
    assert "Which time zone" in question.text
    assert not posts(ann)
    refusal = await question.fill_in("Set the time zone", when="saturday 8pm", vote="", zone="Narnia")
    assert "do not know the time zone" in refusal.text
    await question.fill_in("Set the time zone", when="saturday 8pm", vote="", zone="EST")
    (ballot,) = posts(ann)
    assert f"<t:{SATURDAY_8PM_IN_NEW_YORK.timestamp():.0f}:F>" in ballot.text
    assert len(ballot.titles) == 5
    assert "already open" in (await ann.slash("night start", when="sunday 8pm")).text


async def test_a_tie_is_called_a_tie_and_only_sharers_break_it(club, ann, bob):
    await seed(ann, dict.fromkeys(HORROR, 0.5) | dict.fromkeys(FAMILY, 5), shares=True)
    await seed(bob, dict.fromkeys(HORROR, 5) | dict.fromkeys(FAMILY, 0.5))
    ballot = await open_ballot(ann, "Friday the 13th 1980", "Toy Story 2", vote="2")
    await ballot.by(bob).press("Vote", 0)
    await ballot.press("Vote", 1)
    await wait(club, 2 * MINUTE + 20)
    (result,) = posts(ann, "We are watching Toy Story 2")
    assert "**A tie:** Friday the 13th and Toy Story 2 had 1 vote each" in result.text
    assert "predicted enjoyment" in result.text
    assert pinged(club, "We are watching") == [{ann.id, bob.id}]
    assert not posts(ann, "Reminder")


async def test_with_no_votes_there_is_no_film_and_the_vote_can_be_held_again(club, ann):
    await moderator(club).slash("settings", time_zone="UTC")
    ballot = await open_ballot(ann, "Heat 1995", vote="1 minute")
    late = await ann.slash("night show")
    await wait(club, MINUTE + 20)
    (result,) = posts(ann, "The vote has closed\nNobody voted")
    assert "That vote has closed" in (await late.press("Vote")).text
    assert await nothing_is_due(club)
    await result.fill_in("Vote again", when="", vote="")
    again = posts(ann)[-1]
    await again.press("Vote")
    assert votes(again) == votes(ballot) == [1]
    assert not result.labels


async def test_only_the_organiser_or_a_moderator_closes_moves_or_cancels(club, ann, bob):
    mia = moderator(club)
    ballot = await open_ballot(ann, "Heat 1995", when="in 5 hours")
    for label in ("Close vote", "Move", "Cancel"):
        assert "Only the organiser or a moderator" in (await ballot.by(bob).press(label)).text
    await ballot.by(bob).press("Vote")
    await ballot.by(mia).press("Close vote")
    assert len(posts(ann, "We are watching Heat")) == 1

    await ballot.fill_in("Move", when="Saturday 8pm", zone="New York")
    assert [event.start_time for event in events(club)] == [SATURDAY_8PM_IN_NEW_YORK]
    assert pinged(club, "new times") == [{ann.id, bob.id}]
    await outage(club, 8 * HOUR)
    assert not posts(ann, "Reminder") + posts(ann, "How was")

    await (await ballot.by(mia).press("Cancel")).press("Call it off")
    assert len(posts(ann, "called off")) == 1
    assert not ballot.labels
    assert not events(club)
    assert await nothing_is_due(club)
    assert (await open_ballot(bob, "Heat 1995")).titles == ["Heat"]


async def test_settings_decide_who_starts_a_night_and_where(club, ann):
    hosts, cinema = club.guild.create_role("Hosts"), club.guild.create_text_channel("cinema")
    settings = await moderator(club).slash("settings")
    await settings.pick("Channel for movie nights", cinema)
    await settings.choose("Who may", "Moderators and one role")
    await settings.pick("Which role", hosts)
    assert "only moderators and one role" in (await ann.slash("night start")).text
    assert "only moderators" in (await (await ann.slash("group")).press("Start a night")).text
    await club.join("hal", roles=[hosts]).slash("night start")
    await ann.slash("night nominate", title="Heat 1995")
    assert posts(ann, "Movie night: vote", cinema)[0].titles[-1] == "Heat"


async def test_nominations_have_limits_and_a_full_ballot_fits(club, ann, bob):
    ballot = await open_ballot(ann, *HORROR, "Heat 1995", "Jaws")
    assert "already" in (await bob.slash("night nominate", title="Jaws")).text
    mistake = await bob.slash("night nominate", title="Casino")
    wanted = await bob.slash("night nominate", title="Casablanca")
    assert "used yours" in (await bob.slash("night nominate", title="Babe")).text
    await ballot.press("Vote", 8)
    assert "Others have voted" in (await wanted.press("Take it back")).text
    await mistake.press("Take it back")
    for title in FAMILY[:2]:
        await ann.slash("night nominate", title=title)
    assert len(ballot.titles) == 10
    assert "Casino" not in ballot.titles
    assert "full, so **Babe** (1995) is in the queue" in (await bob.slash("night nominate", title="Babe")).text


async def test_one_tap_counts_as_the_card_says_and_a_rating_can_be_kept_out(club, ann, bob):
    await seed(ann, shares=True)
    ballot = await planned(ann)
    await ballot.press("We've watched it")
    (verdict,) = posts(ann, "How was Heat")
    assert "One tap saves your rating and puts it in the verdict" in verdict.text
    own = await verdict.press("4 ★")
    before = verdict.text
    receipt = await verdict.by(bob).press("1 ★")
    assert "It split the room.** ★ 2.5 from 2 ratings" in verdict.text
    elsewhere = await ann.actor.slash(club.guild.create_text_channel("general"), "night history")
    assert "★ 4.0 from 1 rating" in ann.seeing(elsewhere).text

    assert "It is private" in (await receipt.press("Keep it out")).text
    await (await verdict.by(club.join("cat")).press("Rate privately")).press("2 ★")
    await verdict.by(bob).press("1.5 ★")
    assert (verdict.text, await bob.ratings()) == (before, {"Heat": 1.5})
    await own.press("Undo")
    assert "Verdict" not in verdict.text
    assert await ann.ratings() == {}


async def test_a_night_outlasts_the_member_who_started_it(club, ann, bob):
    ballot = await open_ballot(ann, "Heat 1995", "Jaws", vote="1")
    await ballot.press("Vote", 1)
    await ballot.by(bob).press("Vote", 0)
    await personal_data.forget_member(club.bot.services.store, ann.id)
    await wait(club, MINUTE + 20)
    assert "It won with 1 vote" in posts(bob, "We are watching Heat")[0].text
    assert str(ann.id) not in ballot.text


async def test_a_deleted_ballot_ends_its_vote(club, ann):
    ballot = await open_ballot(ann, "Heat 1995", vote="1")
    await ballot.press("Vote")
    await club.bot.get_channel(club.channel.id).get_partial_message(ballot.id).delete()
    await open_ballot(ann, vote="1 hour")
    await wait(club, 2 * MINUTE)
    assert len(posts(ann)) == 1


async def test_a_deleted_channel_ends_the_night_and_its_event(club, ann):
    await planned(ann)
    assert events(club)
    await club.bot.get_channel(club.channel.id).delete()
    await outage(club, 4.6 * HOUR)
    await wait(club, 20)
    assert not events(club)
    assert await nothing_is_due(club)


async def test_without_permission_to_post_nothing_starts(club, ann):
    shut = club.guild.create_text_channel(
        "shut", overwrites={club.bot.user: discord.PermissionOverwrite(send_messages=False)}
    )
    assert "cannot post" in ann.seeing(await ann.actor.slash(shut, "night start")).text
    assert "No movie night" in ann.seeing(await ann.actor.slash(shut, "night show")).text


@pytest.mark.parametrize("path", ["/guilds/*/scheduled-events", "/channels/*/messages"])
async def test_a_permission_lost_on_the_way_does_not_stop_the_night(club, ann, path):
    ballot = await open_ballot(ann, "Heat 1995", when="in 5 hours")
    club.env.inject_error("POST", path, status=403, code=50013, times=None)
    await ballot.press("Vote")
    await ballot.press("Close vote")
    assert "Movie night: Heat" in ballot.text
    await outage(club, DAY)
    assert (await ann.slash("night history")).titles == ["Heat"]
    assert await nothing_is_due(club)


async def test_an_announcement_that_discord_drops_is_sent_later(club, ann):
    ballot = await open_ballot(ann, "Heat 1995", when="in 5 hours")
    await ballot.press("Vote")
    club.env.inject_error("POST", "/channels/*/messages", status=503)
    await ballot.press("Close vote")
    assert not posts(ann, "We are watching")
    await outage(club, 2 * MINUTE)
    assert len(posts(ann, "We are watching")) == 1
    assert "Movie night: Heat" in ballot.text


@contextmanager
def stopping_after_a_send(monkeypatch):
    send = discord.PartialMessageable.send

    async def send_and_stop(*args, **kwargs):
        await send(*args, **kwargs)
        raise UsherError("Stopped")

    with monkeypatch.context() as patch:
        patch.setattr(discord.PartialMessageable, "send", send_and_stop)
        yield


async def test_a_stop_between_sending_and_recording_loses_no_vote_and_repeats_nothing(club, ann, monkeypatch):
    with stopping_after_a_send(monkeypatch):
        await ann.slash("night start")
    await club.restart()
    (ballot,) = posts(ann)
    await ballot.fill_in("Nominate", title="Nosferatu 1922")
    await ballot.press("Vote", 5)
    await outage(club, HOUR)
    with stopping_after_a_send(monkeypatch):
        await ballot.press("We've watched it")
    await outage(club, HOUR)
    (verdict,) = posts(ann, "How was Nosferatu")
    await verdict.press("4 ★")
    assert "Verdict" in verdict.text


async def watched(ann):
    await (await planned(ann)).press("We've watched it")
    return posts(ann, "How was")[-1]


async def test_a_sharer_who_keeps_a_rating_out_is_told_who_still_sees_it(club, ann):
    verdict = await watched(await seed(ann, shares=True))
    receipt = await (await verdict.press("1 ★")).press("Keep it out")
    assert "`/film`, `/compare`" in receipt.text
    assert "private" not in receipt.text


async def test_a_card_that_promised_privacy_keeps_its_promise(club, ann):
    verdict = await watched(ann)
    assert "It is private" in (await press_forged(ann, verdict, "rate_night:0:[1,4.0]")).text
    assert "Verdict" not in verdict.text


async def test_a_rated_night_cannot_be_cancelled_and_the_question_names_the_film(club, ann):
    ballot = await planned(ann)
    question = await ballot.press("Cancel")
    assert "Call off **Heat** (1995)?" in question.text
    old = await ann.slash("night show")
    await ballot.press("We've watched it")
    await posts(ann, "How was")[0].press("4 ★")
    for card, label in ((old, "Cancel"), (old, "Move"), (question, "Call it off")):
        assert (await card.press(label)).text == "That night is over."
    assert (await ann.slash("night history")).titles == ["Heat"]


async def test_those_who_joined_are_in_the_verdict_when_nights_go_to_another_channel(club, ann, bob):
    cinema = club.guild.create_text_channel("cinema")
    await (await moderator(club).slash("settings", time_zone="UTC")).pick("Channel for movie nights", cinema)
    group = await ann.slash("group")
    for person in (ann, bob):
        await group.by(person).press("Join")
    await group.fill_in("Start a night", when="", vote="")
    for label in ("Vote", "Close vote", "We've watched it"):
        await posts(ann, "### Movie night", cinema)[0].press(label)
    (verdict,) = posts(ann, "How was", cinema)
    for person, stars in ((ann, "4 ★"), (bob, "4.5 ★")):
        await verdict.by(person).press(stars)
    assert "★ 4.3 from 2 ratings" in verdict.text


async def test_after_a_move_the_channel_has_one_start_time_and_after_the_film_no_live_buttons(club, ann):
    await planned(ann)
    (result,) = posts(ann, "We are watching")
    await result.fill_in("Move", when="Friday 8pm", zone="New York")
    await result.fill_in("Move", when="Saturday 8pm")
    times = {time for post in posts(ann) for time in re.findall(r"<t:(\d+):F>", post.text)}
    assert times == {f"{SATURDAY_8PM_IN_NEW_YORK.timestamp():.0f}"}
    await result.press("We've watched it")
    assert [post.labels for post in posts(ann)[:-1]] == [[]] * 4


async def test_voting_again_takes_the_permission_to_start_a_night(club, ann):
    await (await open_ballot(ann, "Heat 1995")).press("Close vote")
    await (await moderator(club).slash("settings")).choose("Who may", "Moderators only")
    assert "only moderators" in (await posts(ann, "Nobody voted")[-1].press("Vote again")).text


async def test_a_group_says_why_someone_who_was_named_is_missing(club, ann, bob):
    group = await (await seed(ann, shares=True)).slash("group", members=f"<@{bob.id}>")
    assert "1 of those named is not in. I can add only members who share here" in group.text


async def test_a_night_takes_no_picks_from_one_other_members_group_and_says_when_it_takes_any(club, ann, bob):
    cartoons = await (await seed(ann, FAMILY, shares=True)).slash("group", genre="animation")
    await (await seed(bob, HORROR, shares=True)).slash("night start")
    (ballot,) = posts(ann, "Movie night: vote")
    assert ballot.titles != cartoons.titles
    await (await ballot.by(bob).press("Cancel")).press("Call it off")
    await ann.slash("night start")
    assert "Picks from the group in this channel · Animation" in posts(ann, "Movie night: vote")[-1].text


async def test_verdict_and_history_follow_a_correction(club, ann):
    verdict = await watched(ann)
    await verdict.press("2 ★")
    await ann.slash("rate", title="Heat 1995", stars=4.5)
    assert "★ 4.5 from 1 rating" in verdict.text
    assert "picked by ann · ★ 4.5 from 1 rating" in (await ann.slash("night history")).text
    await ann.mention("Heat 1995 3/5")
    await wait(club, 20)
    assert "★ 3.0 from 1 rating" in verdict.text


async def test_a_night_follows_its_groups_vetoes_and_those_who_leave(club, ann, bob):
    group = await ann.slash("group")
    for person in (ann, bob):
        await group.by(person).press("Join")
    await ann.slash("night start", when="in 5 hours")
    (ballot,) = posts(ann, "Movie night: vote")
    titles = ballot.titles
    await ballot.press("Vote")
    veto = await group.by(bob).press("Veto")
    assert ballot.titles == titles[1:]
    assert "vetoed" in (await ann.slash("night nominate", title=titles[0])).text
    await veto.press("Undo")
    assert (ballot.titles, votes(ballot)[0]) == (titles, 1)
    await ballot.press("Close vote")
    assert "goes ahead" in (await group.by(bob).press("Veto")).text
    await group.by(bob).press("Leave")
    await outage(club, 4.6 * HOUR)
    assert pinged(club, "Reminder") == [{ann.id}]


async def test_the_shown_card_counts_a_vote_and_lists_the_other_night(club, ann):
    await planned(ann)
    ballot = await open_ballot(ann, "Jaws")
    shown = await ann.slash("night show")
    assert "You back **Jaws**" in (await shown.press("Vote")).text
    assert votes(shown) == votes(ballot) == [1]
    assert "Also coming:** Heat (1995)" in shown.text
    assert "Movie night: Heat" in (await shown.press("Other night")).text


async def test_a_moderator_can_allow_a_film_that_the_catalogue_lacks(club, ann, bob):
    mia, ballot = moderator(club), await open_ballot(ann)
    missing = await bob.slash("night nominate", title="Zyxwv Qrst 2020")
    refusal = await missing.fill_in("Add it", title="Zyxwv Qrst", year="2020")
    assert not posts(ann, "Zyxwv")
    request = await refusal.press("Ask a moderator")
    assert "Only a moderator" in (await request.press("Allow it")).text
    await request.by(mia).press("Allow it")
    assert ballot.titles == ["Zyxwv Qrst"]
    assert not any("Zyxwv" in choice["name"] for choice in await ann.suggestions("rate", "title", "Zyxwv"))
    for label in ("Vote", "Close vote", "We've watched it"):
        await ballot.press(label)
    await posts(ann, "How was Zyxwv")[0].press("4 ★")
    await personal_data.forget_member(club.bot.services.store, bob.id)
    assert (await ann.slash("night history")).titles == ["Zyxwv Qrst"]
