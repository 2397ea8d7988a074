"""A group choosing a film: who counts in it, its card, and the card's controls.

The whole channel reads the card. So it draws only on members who share here or pressed Join, puts stars to a name only
for the latter, and never says whose ratings, marks or veto are behind a film being there or missing.
"""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass, replace

import discord
from discord import ui
from discord.utils import utcnow

from bot.core.context import Context
from bot.screens.film_controls import outcome, save, take_back
from bot.screens.sharing import WHAT_SHARING_SHOWS, remember_button
from bot.screens.start import rate_a_few_button
from bot.ui import reasons, requests, text
from bot.ui.actions import ANYONE, ComponentContext, action, action_named
from bot.ui.card import Button, Card, Style, button, select
from bot.ui.options import filters_in_words
from bot.ui.replies import lock_for
from data.members.listing import MAX_PAGES, PAGE_SIZE
from data.nights.group import MAX_MEMBERS, SMALL_GROUP, GroupListing, GroupOptions, GroupPick
from data.store import changes, entries, films, groups, members, nights
from data.store.entries import Taste
from data.store.groups import Group
from data.store.panels import ExpiredError
from engine.errors import UsherError
from engine.picks import NO_FILTERS, Film, Strategy
from engine.recommender import Recommender
from engine.requests.request import Request

WHAT_JOINING_SHOWS = "this channel sees your name and your predicted stars for these picks."
_ENJOYED_STARS = 3.5
_NAME_LENGTH = 16  # eight names under each of five picks must fit in one message

STRATEGIES: dict[Strategy, str] = {
    "fair": "Fair to everyone",
    "average": "Best average",
    "least-misery": "Least misery",
}
_NO_CHANGE = 0
_ONLY_SHARERS = "I can add only members who share here. Ask the others to press Join."


@dataclass(frozen=True)
class GroupState:
    group: Group
    listing: GroupListing
    names: dict[int, str]
    """Everyone who counts: those who pressed Join, and those who were added and still share here."""

    @property
    def joined(self) -> list[int]:
        return [member_id for member_id in self.names if self.group.standings[member_id] == "joined"]

    @property
    def is_large(self) -> bool:
        return len(self.names) > SMALL_GROUP

    def may_be_steered_by(self, member_id: int) -> bool:
        return member_id in self.names or not self.names


async def load_group(ctx: Context, group_id: int) -> GroupState:
    async with ctx.store.reading() as db:
        group = await groups.read(db, ctx.server_id, group_id)
    joined = [member_id for member_id, standing in group.standings.items() if standing == "joined"]
    added = [member_id for member_id, standing in group.standings.items() if standing == "added"]
    names = await ctx.roster.present(ctx.server_id, joined) | await ctx.roster.sharers(ctx.server_id, added)
    return GroupState(group, GroupListing.model_validate_json(group.state), names)


async def group_here(ctx: ComponentContext, group_id: int) -> GroupState:
    """The group that a control names. What its members agreed to show is for its own channel alone."""
    state = await load_group(ctx, group_id)
    if state.group.channel_id != ctx.interaction.channel_id:
        raise ExpiredError
    return state


async def group_as_member(ctx: ComponentContext, group_id: int) -> GroupState:
    state = await group_here(ctx, group_id)
    if ctx.member_id not in state.names:
        raise UsherError("That is for members of the group. Press Join first.")
    return state


async def add_sharing_members(ctx: Context, state: GroupState, member_ids: Collection[int]) -> None:
    """Whoever has pressed Leave stays out, and those who do not share can be in only by pressing Join."""
    sharing = await ctx.roster.sharers(ctx.server_id, member_ids, only_counted=True)
    new = [member for member in dict.fromkeys(member_ids) if member in sharing and member not in state.group.standings]
    room = max(0, MAX_MEMBERS - len(state.names))
    async with ctx.store.writing() as db:
        await groups.set_standing(db, state.group.id, new[:room], "added")


async def join(ctx: Context, state: GroupState) -> None:
    if len(state.names) >= MAX_MEMBERS and ctx.member_id not in state.names:
        raise UsherError(f"This group is full: it holds {MAX_MEMBERS} members.")
    async with ctx.store.writing() as db:
        await groups.set_standing(db, state.group.id, [ctx.member_id], "joined")


async def veto(ctx: Context, state: GroupState, film_id: int) -> None:
    if state.is_large and any(member_id == ctx.member_id for member_id, _ in state.group.vetoes):
        raise UsherError("In a group this large everyone has one veto, and you have used yours.")
    async with ctx.store.writing() as db:
        await groups.set_veto(db, state.group.id, ctx.member_id, film_id, True)


async def tastes_of(ctx: Context, member_ids: Collection[int]) -> dict[int, Taste]:
    async with ctx.store.reading() as db:
        return {member_id: await entries.taste(db, member_id) for member_id in member_ids}


async def choose(
    ctx: Context, listing: GroupListing, member_ids: Collection[int], vetoed: Collection[int] = ()
) -> list[GroupPick]:
    tastes = await tastes_of(ctx, member_ids)
    async with ctx.store.reading() as db:
        past = await nights.chosen_films(db, ctx.server_id)
    return await asyncio.to_thread(listing.show, ctx.film_service.model, tastes, vetoed, past)


async def picks_of(ctx: Context, state: GroupState) -> list[GroupPick]:
    return await choose(ctx, state.listing, state.names, [film_id for _, film_id in state.group.vetoes])


def who(state: GroupState) -> str:
    if state.is_large:
        return f"For {len(state.names)} members. Each has one veto, and a film stays until a third have seen it."
    if names := [text.member(name, _NAME_LENGTH) for name in state.names.values()]:
        return f"For {text.listed(names)}"
    return "Nobody is in yet: press **Join** to make these picks yours."


def terms(chosen: GroupOptions, model: Recommender) -> str:
    words = text.dotted(
        filters_in_words(chosen.filters, model, chosen.depth),
        requests.heading(chosen.request, model, "") if chosen.request else "",
        requests.in_words(replace(chosen.request, source="anywhere"), model) if chosen.request else "",
        "from your watchlists" if chosen.watchlists else "",
        "rewatches allowed" if chosen.rewatches else "",
    )
    return f"-# {words}" if words else ""


def welcome(chosen: GroupOptions) -> str:
    """For a member who has just pressed Join."""
    unseen = "Your other ratings and your marks shape the picks, but are not shown."
    watchlist = " Any film on your watchlist may be among the picks." if chosen.watchlists else ""
    return f"**You are in.** While you are, {WHAT_JOINING_SHOWS} {unseen}{watchlist}"


def why_empty(chosen: GroupOptions) -> str:
    problem = "No film on your watchlists fits." if chosen.watchlists else "No film fits."
    ways_out = {
        "save more films": chosen.watchlists,
        "use fewer filters": chosen.filters != NO_FILTERS,
        "ask for less": chosen.request is not None,
        "allow rewatches": not chosen.rewatches,
    }
    advice = text.listed([way for way, applies in ways_out.items() if applies], "or")
    return f"{problem} You could {advice}." if advice else problem


def pick_lines(film: Film, pick: GroupPick, state: GroupState) -> list[str]:
    named = [] if state.is_large else [member for member in state.joined if member in pick.stars]
    each = (f"{text.member(state.names[member], _NAME_LENGTH)} {pick.stars[member]:.1f}" for member in named)
    facts = reasons.facts(film)
    return [
        text.name(film),
        requests.why_it_fits(pick.fits),
        _why(pick) if pick.stars else reasons.others_gave(film),
        text.dotted(f"{text.predicted(pick.mean_stars)} on average" if pick.mean_stars else "", *each),
        facts and f"-# {facts}",
    ]


def _why(pick: GroupPick) -> str:
    raters = len(pick.stars)
    fans = sum(round(stars, 1) >= _ENJOYED_STARS for stars in pick.stars.values())
    if raters == 1:
        fit = "A good match" if fans else "The nearest match"
    elif fans == raters:
        fit = f"Suits everyone: none under {min(pick.stars.values()):.1f}"
    else:
        fit = f"Suits {fans} of {raters}" if fans else "The nearest to common ground"
    # "Your taste" would speak for those whom the film does not suit.
    if pick.liked_genres and fans == raters:
        return f"{fit}. Fits your taste for {text.plain(', '.join(pick.liked_genres[:3]), 60)}"
    return fit


async def open_group(ctx: Context, channel_id: int, chosen: GroupOptions, named: Collection[int] = ()) -> Card:
    """A new group of the member and those named, as far as they share here. Safe to show in public."""
    async with ctx.store.writing() as db:
        listing = GroupListing(options=chosen).model_dump_json()
        group_id = await groups.create(db, ctx.server_id, channel_id, listing, utcnow())
    try:
        await add_sharing_members(ctx, await load_group(ctx, group_id), [ctx.member_id, *named])
        card = await _draw(ctx, group_id)
    except UsherError:
        # Or /night start would take up a group that nobody ever saw.
        async with ctx.store.writing() as db:
            await groups.remove(db, group_id)
        raise
    if not (missing := len(set(named) - {ctx.member_id, *(await load_group(ctx, group_id)).names})):
        return card
    return card.text(f"-# {missing} of those named {'is' if missing == 1 else 'are'} not in. {_ONLY_SHARERS}")


async def steer_group(ctx: Context, group_id: int, request: Request) -> Card:
    listing = (await load_group(ctx, group_id)).listing
    listing.options.request, listing.page = request, 0
    listing.options.watchlists |= request.source == "watchlist"
    async with ctx.store.writing() as db:
        await groups.save(db, group_id, listing.model_dump_json(), utcnow())
    return await _draw(ctx, group_id, afresh=True)


def group_on(message: discord.Message) -> int | None:
    """The group whose card this is."""
    for part in ui.LayoutView.from_message(message).walk_children():
        if isinstance(part, ui.Button) and (part.custom_id or "").startswith(f"{join_group.name}:"):
            return int(join_group.parse(str(part.custom_id).split(":", 2)[2])[0])
    return None


async def _draw(
    ctx: Context, group_id: int, *, page: int | None = None, strategy: Strategy | None = None, afresh: bool = False
) -> Card:
    """Make the changes asked for, fill the page's empty slots, and keep both for the next press."""
    state = await load_group(ctx, group_id)
    listing = state.listing
    listing.options.strategy = strategy or listing.options.strategy
    listing.page = listing.page if page is None else page
    if afresh:
        listing.pages = []
    picks = await picks_of(ctx, state)
    async with ctx.store.writing() as db:
        await groups.save(db, group_id, listing.model_dump_json(), utcnow())
    return await _card(ctx, state, picks)


async def _card(ctx: Context, state: GroupState, picks: list[GroupPick]) -> Card:
    group_id, page, chosen = state.group.id, state.listing.page, state.listing.options
    found = await ctx.film_service.films([pick.film_id for pick in picks])
    card = Card().text("### What should we watch?", who(state), terms(chosen, ctx.film_service.model))
    for pick in picks:
        card.text(*pick_lines(found[pick.film_id], pick, state)).buttons(
            button("Veto", veto_pick.id(ANYONE, group_id, pick.film_id)),
            button("Seen it", seen_pick.id(ANYONE, group_id, pick.film_id)),
        )
    if not picks:
        card.text("That is all I have." if page else why_empty(chosen))
    card.text(f"-# Watching too? If you press **Join**, {WHAT_JOINING_SHOWS}").buttons(
        button("Join", join_group.id(ANYONE, group_id), Style.success),
        button("Leave", leave_group.id(ANYONE, group_id)),
        button("Start a night", action_named("plan_from_group").id(ANYONE, group_id), Style.primary),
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
async def join_group(ctx: ComponentContext, group_id: int) -> Card:
    state = await group_here(ctx, group_id)
    await join(ctx, state)
    async with ctx.store.reading() as db:
        shares_here = ctx.server_id in await members.shared_guilds(db, ctx.member_id)
    followup = Card(welcome(state.listing.options))
    if not shares_here:
        followup.text(f"-# {WHAT_SHARING_SHOWS}").buttons(remember_button(ctx))
    if not (await ctx.taste()).ratings:
        followup.text("I do not know your taste yet. `/start` takes a minute; then press Join again for new picks.")
        followup.buttons(rate_a_few_button())
    return (await _draw(ctx, group_id, afresh=True)).with_followup(followup)


@action("update")
async def leave_group(ctx: ComponentContext, group_id: int) -> Card:
    if ctx.member_id not in (await group_here(ctx, group_id)).names:
        raise UsherError("You are not in this group.")
    async with ctx.store.writing() as db:
        await groups.set_standing(db, group_id, [ctx.member_id], "left")
        for night in await nights.under_way(db, ctx.server_id):
            if night.group_id == group_id:
                await nights.remove_guest(db, night.id, ctx.member_id)
    await _tell_nights(ctx, group_id)
    return await _draw(ctx, group_id)


async def _tell_nights(ctx: ComponentContext, group_id: int, vetoed: int | None = None) -> str:
    """Have the nights that came from the group follow it. Returns a warning if one is too far on to drop the film."""
    async with ctx.store.reading() as db:
        own = [night for night in await nights.under_way(db, ctx.server_id) if night.group_id == group_id]
    for night in own:
        ctx.interaction.client.dispatch("night_changed", night.id)
    is_chosen = vetoed is not None and any(night.film_id == vetoed for night in own)
    return "It has already won the vote, so that night goes ahead unless its organiser cancels it." if is_chosen else ""


@action("update")
async def add_members(ctx: ComponentContext, group_id: int) -> Card:
    named = [int(value) for value in ctx.values]
    await add_sharing_members(ctx, await group_as_member(ctx, group_id), named)
    card = await _draw(ctx, group_id)
    if (await group_here(ctx, group_id)).names.keys() >= set(named):
        return card
    return card.with_followup(Card(_ONLY_SHARERS))


@action("update")
async def add_sharers(ctx: ComponentContext, group_id: int) -> Card:
    state = await group_as_member(ctx, group_id)
    await add_sharing_members(ctx, state, await ctx.roster.sharers(ctx.server_id, only_counted=True))
    return await _draw(ctx, group_id)


@action("update")
async def turn_group(ctx: ComponentContext, group_id: int, page: int) -> Card:
    await group_as_member(ctx, group_id)
    return await _draw(ctx, group_id, page=page)


@action("update")
async def set_strategy(ctx: ComponentContext, group_id: int) -> Card:
    await group_as_member(ctx, group_id)
    return await _draw(ctx, group_id, strategy=ctx.chosen(Strategy))


@action("update")
async def veto_pick(ctx: ComponentContext, group_id: int, film_id: int) -> Card:
    state, film = await group_as_member(ctx, group_id), await ctx.film_service.film(film_id, ctx.member_id)
    await veto(ctx, state, film.movie_id)
    followup = Card(f"You vetoed {text.name(film)} for this group. Nobody is told who did.")
    followup.text(await _tell_nights(ctx, group_id, film.movie_id))
    return (await _draw(ctx, group_id)).with_followup(followup.buttons(_undo_button(ctx, group_id, film.movie_id)))


@action("update")
async def seen_pick(ctx: ComponentContext, group_id: int, film_id: int) -> Card:
    state = await group_as_member(ctx, group_id)
    change = await save(ctx, film_id, changes.marking("seen"))
    [step] = change.steps
    followup = Card(await outcome(ctx, step))
    if state.is_large:
        followup.text("In a group this large it stays until a third have seen it.")
    elif state.listing.options.rewatches:
        # Being seen closes no slot here, but whoever presses this wants another film.
        await veto(ctx, state, step.film_id)
        followup.text(await _tell_nights(ctx, group_id, step.film_id))
    followup.buttons(_undo_button(ctx, group_id, step.film_id, change.id if change.altered else _NO_CHANGE))
    return (await _draw(ctx, group_id)).with_followup(followup)


def _undo_button(ctx: ComponentContext, group_id: int, film_id: int, change_id: int = _NO_CHANGE) -> Button:
    """It sits on a private message, so it has to carry the id of the group's own."""
    assert ctx.interaction.message is not None, "a button is on a message"
    return button("Undo", undo_in_group.id(ctx.member_id, group_id, ctx.interaction.message.id, film_id, change_id))


@action("update")
async def undo_in_group(ctx: ComponentContext, group_id: int, message_id: int, film_id: int, change_id: int) -> Card:
    """Lift the member's veto of a film, and take back their change to it if they made one."""
    channel_id = (await group_here(ctx, group_id)).group.channel_id
    if change_id != _NO_CHANGE:
        await take_back(ctx, change_id)
    async with ctx.store.writing() as db:
        film_id = (await films.current_ids(db, [film_id], ctx.member_id))[film_id]
        await groups.set_veto(db, group_id, ctx.member_id, film_id, False)
    await _tell_nights(ctx, group_id)
    message = ctx.interaction.client.get_partial_messageable(channel_id).get_partial_message(message_id)
    try:
        async with lock_for(message_id):
            await message.edit(**(await _draw(ctx, group_id)).editing())
    except (discord.NotFound, discord.Forbidden):
        return Card("Undone, but I could not redraw the group's message.")
    return Card("Undone.")
