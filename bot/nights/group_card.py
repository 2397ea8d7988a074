"""A group's message: its picks, and the controls that change them."""

from collections.abc import Collection

import discord
from discord import ui
from discord.utils import utcnow

from bot.cogs.start import rate_a_few_button
from bot.nights import group_text
from bot.nights.gathering import (
    Gathering,
    add_those_who_share,
    gather,
    gather_as_member,
    gather_here,
    join,
    picks_of,
    veto,
)
from bot.nights.starting import plan_from_group
from bot.services import Visit
from bot.ui import text
from bot.ui.actions import ANYONE, Press, action
from bot.ui.card import Button, Card, Style, button, select
from bot.ui.rating import outcome, save, take_back
from bot.ui.replies import turn_at
from bot.ui.sharing import WHAT_SHARING_SHOWS, remember_button
from data.listing import MAX_PAGES, PAGE_SIZE
from data.nights.group import GroupListing, GroupOptions, GroupPick
from data.store import changes, films, groups, members
from engine.errors import UsherError
from engine.picks import Strategy

STRATEGIES: dict[Strategy, str] = {
    "fair": "Fair to everyone",
    "average": "Best average",
    "least-misery": "Least misery",
}
_NO_CHANGE = 0


async def open_group(visit: Visit, channel_id: int, chosen: GroupOptions, named: Collection[int] = ()) -> Card:
    """A new group of the member and those named, as far as they share here. Safe to show in public."""
    async with visit.store.writing() as db:
        state = GroupListing(options=chosen).model_dump_json()
        group_id = await groups.create(db, visit.server_id, channel_id, state, utcnow())
    try:
        await add_those_who_share(visit, await gather(visit, group_id), [visit.member_id, *named])
        return await _draw(visit, group_id)
    except UsherError:
        # Or /night start would take up a group that nobody ever saw.
        async with visit.store.writing() as db:
            await groups.remove(db, group_id)
        raise


async def _draw(
    visit: Visit, group_id: int, *, page: int | None = None, strategy: Strategy | None = None, afresh: bool = False
) -> Card:
    """Make the changes asked for, fill the page's empty slots, and keep both for the next press."""
    gathering = await gather(visit, group_id)
    listing = gathering.listing
    listing.options.strategy = strategy or listing.options.strategy
    listing.page = listing.page if page is None else page
    if afresh:
        listing.pages = []
    picks = await picks_of(visit, gathering)
    async with visit.store.writing() as db:
        await groups.save(db, group_id, listing.model_dump_json(), utcnow())
    return await _card(visit, gathering, picks)


async def _card(visit: Visit, gathering: Gathering, picks: list[GroupPick]) -> Card:
    group_id, page, chosen = gathering.group.id, gathering.listing.page, gathering.listing.options
    found = await visit.library.films([pick.film_id for pick in picks])
    card = Card().text(
        "### What should we watch?", group_text.who(gathering), group_text.terms(chosen, visit.library.model)
    )
    for pick in picks:
        card.text(*group_text.pick_lines(found[pick.film_id], pick, gathering)).buttons(
            button("Veto", veto_pick.id(ANYONE, group_id, pick.film_id)),
            button("Seen it", seen_pick.id(ANYONE, group_id, pick.film_id)),
        )
    if not picks:
        card.text("That is all I have." if page else group_text.why_empty(chosen))
    card.text(f"-# Watching too? If you press **Join**, {group_text.WHAT_JOINING_SHOWS}").buttons(
        button("Join", join_group.id(ANYONE, group_id), Style.success),
        button("Leave", leave_group.id(ANYONE, group_id)),
        button("Start a night", plan_from_group.id(ANYONE, group_id), Style.primary),
    )
    has_more = len(picks) == PAGE_SIZE and page + 1 < MAX_PAGES
    card.buttons(
        button("Back", turn_group.id(ANYONE, group_id, page - 1)) if page else None,
        button("More", turn_group.id(ANYONE, group_id, page + 1)) if has_more else None,
        button("Add all who share", add_sharers.id(ANYONE, group_id)),
    )
    card.menu(ui.UserSelect(custom_id=add_members.id(ANYONE, group_id), placeholder="Add members", max_values=25))
    return card.menu(select("Strategy", set_strategy.id(ANYONE, group_id), STRATEGIES, chosen.strategy))


@action("update")
async def join_group(press: Press, group_id: int) -> Card:
    gathering = await gather_here(press, group_id)
    await join(press, gathering)
    async with press.store.reading() as db:
        shares_here = press.server_id in await members.shared_guilds(db, press.member_id)
    aside = Card(group_text.welcome(gathering.listing.options))
    if not shares_here:
        aside.text(f"-# {WHAT_SHARING_SHOWS}").buttons(remember_button(press))
    if not (await press.taste()).ratings:
        aside.text("I do not know your taste yet. `/start` takes a minute; then press Join again for new picks.")
        aside.buttons(rate_a_few_button())
    return (await _draw(press, group_id, afresh=True)).with_aside(aside)


@action("update")
async def leave_group(press: Press, group_id: int) -> Card:
    if press.member_id not in (await gather_here(press, group_id)).names:
        raise UsherError("You are not in this group.")
    async with press.store.writing() as db:
        await groups.set_standing(db, group_id, [press.member_id], "left")
    return await _draw(press, group_id)


@action("update")
async def add_members(press: Press, group_id: int) -> Card:
    named = [int(value) for value in press.values]
    await add_those_who_share(press, await gather_as_member(press, group_id), named)
    card = await _draw(press, group_id)
    if (await gather_here(press, group_id)).names.keys() >= set(named):
        return card
    return card.with_aside(Card("I can add only members who share here. Ask the others to press Join."))


@action("update")
async def add_sharers(press: Press, group_id: int) -> Card:
    gathering = await gather_as_member(press, group_id)
    await add_those_who_share(press, gathering, await press.roster.sharers(press.server_id, only_counted=True))
    return await _draw(press, group_id)


@action("update")
async def turn_group(press: Press, group_id: int, page: int) -> Card:
    await gather_as_member(press, group_id)
    return await _draw(press, group_id, page=page)


@action("update")
async def set_strategy(press: Press, group_id: int) -> Card:
    await gather_as_member(press, group_id)
    return await _draw(press, group_id, strategy=press.chosen(Strategy))


@action("update")
async def veto_pick(press: Press, group_id: int, film_id: int) -> Card:
    gathering, film = await gather_as_member(press, group_id), await press.library.film(film_id, press.member_id)
    await veto(press, gathering, film.movie_id)
    aside = Card(f"You vetoed {text.name(film)} for this group. Nobody is told who did.")
    return (await _draw(press, group_id)).with_aside(aside.buttons(_undo_button(press, group_id, film.movie_id)))


@action("update")
async def seen_pick(press: Press, group_id: int, film_id: int) -> Card:
    gathering = await gather_as_member(press, group_id)
    change = await save(press, film_id, changes.marking("seen"))
    [step] = change.steps
    aside = Card(await outcome(press, step))
    if gathering.is_large:
        aside.text("In a group this large it stays until a third have seen it.")
    elif gathering.listing.options.rewatches:
        # Being seen closes no slot here, but whoever presses this wants another film.
        await veto(press, gathering, step.film_id)
    aside.buttons(_undo_button(press, group_id, step.film_id, change.id if change.altered else _NO_CHANGE))
    return (await _draw(press, group_id)).with_aside(aside)


def _undo_button(press: Press, group_id: int, film_id: int, change_id: int = _NO_CHANGE) -> Button:
    """It sits on a private message, so it has to carry the id of the group's own."""
    assert press.interaction.message is not None, "a button is on a message"
    return button("Undo", undo_in_group.id(press.member_id, group_id, press.interaction.message.id, film_id, change_id))


@action("update")
async def undo_in_group(press: Press, group_id: int, message_id: int, film_id: int, change_id: int) -> Card:
    """Lift the member's veto of a film, and take back their change to it if they made one."""
    channel_id = (await gather_here(press, group_id)).group.channel_id
    if change_id != _NO_CHANGE:
        await take_back(press, change_id)
    async with press.store.writing() as db:
        film_id = (await films.current_ids(db, [film_id], press.member_id))[film_id]
        await groups.set_veto(db, group_id, press.member_id, film_id, False)
    message = press.interaction.client.get_partial_messageable(channel_id).get_partial_message(message_id)
    try:
        async with turn_at(message_id):
            await message.edit(**(await _draw(press, group_id)).editing())
    except (discord.NotFound, discord.Forbidden):
        return Card("Undone, but I could not redraw the group's message.")
    return Card("Undone.")
