"""Starting a night, from /night start or from a group's button."""

from discord import ui
from discord.utils import utcnow
from pydantic import BaseModel

from bot.nights import announcer
from bot.nights.access import must_be_allowed_to_start
from bot.nights.gathering import choose, gather, gather_here, picks_of
from bot.nights.planning import read_times, times_form, timestamp
from bot.services import Visit
from bot.ui.actions import Press, action, opens_form
from bot.ui.card import Card, Style, button
from bot.ui.replies import Interaction
from data.listing import PAGE_SIZE
from data.nights import schedule, voting
from data.nights.group import MAX_MEMBERS, GroupListing, GroupOptions
from data.nights.times import ZoneNeededError
from data.store import panels
from engine.picks import NO_FILTERS, Filters


class Draft(BaseModel):
    """What goes on the ballot: the picks that a group is showing, or else picks for everyone who shares here."""

    group_id: int | None = None
    filters: Filters = NO_FILTERS
    picks: int = PAGE_SIZE
    when: str = ""
    vote: str = ""


async def start_night(visit: Visit, interaction: Interaction, draft: Draft, zone: str = "") -> Card:
    await must_be_allowed_to_start(visit, interaction)
    me, guild_id = visit.member_id, visit.server_id
    try:
        times = await read_times(visit, {"when": draft.when, "vote": draft.vote, "zone": zone})
    except ZoneNeededError:
        async with visit.store.writing() as db:
            panel_id = await panels.create(db, me, draft)
        question = Card("Which time zone is this server in? I only ask once, and `/settings` can change it.")
        return question.buttons(button("Set the time zone", ask_zone_for_night.id(me, panel_id), Style.primary))

    channel_id = (await visit.server_settings()).night_channel_id or interaction.channel_id or 0
    film_ids, guests = await _films_and_guests(visit, draft)
    await announcer.check_ballots(interaction.client, guild_id, channel_id)
    async with visit.store.writing(alone=True) as db:
        night = await schedule.open_vote(
            db,
            me,
            utcnow(),
            guild_id=guild_id,
            channel_id=channel_id,
            group_id=draft.group_id,
            times=times,
            guests=guests,
        )
        await voting.fill_ballot(db, night, film_ids, draft.picks)
    await announcer.post_ballot(interaction.client, night)
    return Card(f"The vote is open in <#{channel_id}> until {timestamp(night.closes_at)}.")


async def _films_and_guests(visit: Visit, draft: Draft) -> tuple[list[int], list[int]]:
    """Guests get reminders, and only those who pressed Join have asked for that."""
    if draft.group_id:
        gathering = await gather(visit, draft.group_id)
        picks = await picks_of(visit, gathering)
        return [pick.film_id for pick in picks], gathering.joined
    sharers = list(await visit.roster.sharers(visit.server_id, only_counted=True))[:MAX_MEMBERS]
    picks = await choose(visit, GroupListing(options=GroupOptions(filters=draft.filters)), sharers)
    return [pick.film_id for pick in picks], []


@opens_form
async def plan_from_group(press: Press, group_id: int) -> ui.Modal:
    await must_be_allowed_to_start(press, press.interaction)
    return await times_form(press, "Movie night", start_from_group.id(press.member_id, group_id))


@action("private")
async def start_from_group(press: Press, group_id: int) -> Card:
    await gather_here(press, group_id)
    return await _start_from_form(press, Draft(group_id=group_id))


@opens_form
async def ask_zone_for_night(press: Press, panel_id: int) -> ui.Modal:
    draft = await _draft(press, panel_id)
    action_id = start_from_draft.id(press.member_id, panel_id)
    return await times_form(press, "Movie night", action_id, when=draft.when, vote=draft.vote)


@action("update")
async def start_from_draft(press: Press, panel_id: int) -> Card:
    return await _start_from_form(press, await _draft(press, panel_id))


async def _draft(press: Press, panel_id: int) -> Draft:
    async with press.store.reading() as db:
        return await panels.read(db, press.member_id, panel_id, Draft)


async def _start_from_form(press: Press, draft: Draft) -> Card:
    typed = press.fields
    draft = draft.model_copy(update={"when": typed.get("when", ""), "vote": typed.get("vote", "")})
    return await start_night(press, press.interaction, draft, typed.get("zone", ""))
