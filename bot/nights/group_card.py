"""A group's message: its picks, and the controls that change them.

The whole channel reads it. So it draws only on members who share here or pressed Join, puts stars to a name only for
the latter, and never says whose ratings, marks or veto are behind a film being there or missing.
"""

from collections.abc import Collection

import discord
from discord import ui
from discord.utils import utcnow

from bot.cogs.start import rate_a_few_button
from bot.nights.gathering import Gathering, gather, picks_of
from bot.nights.starting import plan_from_group
from bot.services import Visit
from bot.ui import options, reasons, text
from bot.ui.actions import ANYONE, Press, action
from bot.ui.card import Card, Style, button, select
from bot.ui.rating import outcome, save, take_back
from bot.ui.replies import turn_at
from bot.ui.sharing import WHAT_SHARING_SHOWS
from data.listing import MAX_PAGES, PAGE_SIZE
from data.nights.group import MAX_MEMBERS, SMALL_GROUP, GroupListing, GroupOptions, GroupPick
from data.store import changes, films, groups, members
from engine.errors import UsherError
from engine.picks import NO_FILTERS, Film, Strategy

STRATEGIES: dict[Strategy, str] = {
    "fair": "Fair to everyone",
    "average": "Best average",
    "least-misery": "Least misery",
}
_ENJOYED_STARS = 3.5
_NAME_LENGTH = 16
_WHAT_JOINING_SHOWS = (
    "this channel sees your name, your predicted stars for these picks, and your stars for the film after the night."
)


async def open_group(visit: Visit, channel_id: int, chosen: GroupOptions, named: Collection[int] = ()) -> Card:
    """A new group of the member and those named, as far as they share here. Safe to show in public."""
    async with visit.store.writing() as db:
        state = GroupListing(options=chosen).model_dump_json()
        group_id = await groups.create(db, visit.server_id, channel_id, state, utcnow())
    try:
        await _add(visit, await gather(visit, group_id), [visit.member_id, *named])
        return await _draw(visit, group_id)
    except UsherError:
        # Or /night start would take up a group that nobody ever saw.
        async with visit.store.writing() as db:
            await groups.remove(db, group_id)
        raise


async def _add(visit: Visit, gathering: Gathering, member_ids: Collection[int]) -> None:
    """Put in those who share here, unless they have pressed Leave. The others can be in only by pressing Join."""
    sharing = await visit.roster.sharers(visit.server_id, member_ids)
    new = [member for member in dict.fromkeys(member_ids) if member in sharing.keys() - gathering.group.standings]
    async with visit.store.writing() as db:
        await groups.set_standing(db, gathering.group.id, new[: max(0, MAX_MEMBERS - len(gathering.names))], "added")


async def _draw(
    visit: Visit, group_id: int, *, page: int | None = None, strategy: Strategy | None = None, afresh: bool = False
) -> Card:
    gathering = await gather(visit, group_id)
    listing = gathering.listing
    listing.options.strategy = strategy or listing.options.strategy
    listing.page = listing.page if page is None else page
    if afresh:
        listing.pages = []
    picks = await picks_of(visit, gathering)
    async with visit.store.writing() as db:
        await groups.save(db, group_id, listing.model_dump_json(), utcnow())
    page, found = listing.page, await visit.library.films([pick.film_id for pick in picks])

    card = Card().text("### What should we watch?", _who(gathering), _terms(visit, listing.options))
    for pick in picks:
        card.text(*_pick_lines(found[pick.film_id], pick, gathering)).buttons(
            button("Veto", veto_pick.id(ANYONE, group_id, pick.film_id)),
            button("Seen it", seen_pick.id(ANYONE, group_id, pick.film_id)),
        )
    if not picks:
        card.text("That is all I have." if page else _why_empty(listing.options))
    card.text(f"-# Watching too? If you press **Join**, {_WHAT_JOINING_SHOWS}").buttons(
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
    return card.menu(select("Strategy", set_strategy.id(ANYONE, group_id), STRATEGIES, listing.options.strategy))


def _who(gathering: Gathering) -> str:
    names = [text.plain(name, _NAME_LENGTH) for name in gathering.names.values()]
    if len(names) > SMALL_GROUP:
        return f"For {len(names)} members. Each has one veto, and a film stays until a third have seen it."
    if names:
        return f"For {text.listed(names)}\nAnyone else: press **Join** to be counted."
    return "Nobody is in yet: press **Join** to make these picks yours."


def _terms(visit: Visit, chosen: GroupOptions) -> str:
    terms = text.dotted(
        options.DEPTHS[chosen.depth] if chosen.depth != "balanced" else "",
        options.filters_in_words(chosen.filters, visit.library.model),
        "from your watchlists" if chosen.watchlists else "",
        "rewatches allowed" if chosen.rewatches else "",
    )
    return terms and f"-# {terms}"


def _why_empty(chosen: GroupOptions) -> str:
    ways_out = (
        "save more films" if chosen.watchlists else "",
        "use fewer filters" if chosen.filters != NO_FILTERS else "",
        "" if chosen.rewatches else "allow rewatches",
    )
    advice = text.listed([way for way in ways_out if way], "or")
    return f"No film{' on your watchlists' * chosen.watchlists} fits." + (advice and f" You could {advice}.")


def _pick_lines(film: Film, pick: GroupPick, gathering: Gathering) -> list[str]:
    named = [member for member in gathering.joined if member in pick.stars and len(gathering.names) <= SMALL_GROUP]
    each = (f"{text.plain(gathering.names[member], _NAME_LENGTH)} {pick.stars[member]:.1f}" for member in named)
    facts = reasons.facts(film)
    return [
        text.name(film),
        _why(film, pick),
        text.dotted(f"{text.predicted(pick.mean_stars)} on average" if pick.mean_stars else "", *each),
        facts and f"-# {facts}",
    ]


def _why(film: Film, pick: GroupPick) -> str:
    if not pick.stars:
        viewers = reasons.reception(film)
        return f"Others gave it {viewers}" if viewers else ""
    fans, everyone = sum(round(stars, 1) >= _ENJOYED_STARS for stars in pick.stars.values()), len(pick.stars)
    if everyone == 1:
        fit = "A good match" if fans else "The nearest match"
    elif fans == everyone:
        fit = f"Suits everyone, with nobody under {min(pick.stars.values()):.1f}"
    else:
        fit = f"Suits {fans} of {everyone}" if fans else "The nearest to common ground"
    return f"{fit}. Fits your taste for {text.plain(', '.join(pick.shares[:3]), 60)}" if pick.shares else fit


async def _as_member(press: Press, group_id: int) -> Gathering:
    gathering = await gather(press, group_id)
    if press.member_id not in gathering.names:
        raise UsherError("That is for members of the group. Press Join first.")
    return gathering


@action("update")
async def join_group(press: Press, group_id: int) -> Card:
    me, gathering = press.member_id, await gather(press, group_id)
    if len(gathering.names) >= MAX_MEMBERS and me not in gathering.names:
        raise UsherError(f"This group is full: it holds {MAX_MEMBERS} members.")
    async with press.store.writing() as db:
        await groups.set_standing(db, group_id, [me], "joined")
        shares_here = press.server_id in await members.shared_guilds(db, me)
    aside = Card(
        f"**You are in.** While you are, {_WHAT_JOINING_SHOWS} "
        "Your other ratings, your marks and your watchlist shape the picks, but are not shown."
    )
    if not shares_here:
        aside.text(f"-# {WHAT_SHARING_SHOWS}")
        aside.buttons(button("Remember for this server", remember_sharing.id(me, True), Style.primary))
    if not (await press.taste()).ratings:
        aside.text("I do not know your taste yet. `/start` takes a minute; then press Join again for new picks.")
        aside.buttons(rate_a_few_button())
    return (await _draw(press, group_id, afresh=True)).with_aside(aside)


@action("update")
async def remember_sharing(press: Press, sharing: bool) -> Card:
    async with press.store.writing() as db:
        await members.set_sharing(db, press.member_id, press.server_id, sharing)
    said = "You now share in this server, so groups can count you at once." if sharing else "You do not share here."
    switch = button(
        "Undo" if sharing else "Remember for this server", remember_sharing.id(press.member_id, not sharing)
    )
    return Card(said).buttons(switch)


@action("update")
async def leave_group(press: Press, group_id: int) -> Card:
    if press.member_id not in (await gather(press, group_id)).names:
        raise UsherError("You are not in this group.")
    async with press.store.writing() as db:
        await groups.set_standing(db, group_id, [press.member_id], "left")
    return await _draw(press, group_id)


@action("update")
async def add_members(press: Press, group_id: int) -> Card:
    named = [int(value) for value in press.values]
    await _add(press, await _as_member(press, group_id), named)
    card = await _draw(press, group_id)
    if (await gather(press, group_id)).names.keys() >= set(named):
        return card
    return card.with_aside(Card("I can add only members who share here. Ask the others to press Join."))


@action("update")
async def add_sharers(press: Press, group_id: int) -> Card:
    await _add(press, await _as_member(press, group_id), await press.roster.sharers(press.server_id))
    return await _draw(press, group_id)


@action("update")
async def turn_group(press: Press, group_id: int, page: int) -> Card:
    await _as_member(press, group_id)
    return await _draw(press, group_id, page=page)


@action("update")
async def set_strategy(press: Press, group_id: int) -> Card:
    await _as_member(press, group_id)
    return await _draw(press, group_id, strategy=press.chosen(Strategy))


@action("update")
async def veto_pick(press: Press, group_id: int, film_id: int) -> Card:
    me, gathering = press.member_id, await _as_member(press, group_id)
    if len(gathering.names) > SMALL_GROUP and any(member == me for member, _ in gathering.group.vetoes):
        raise UsherError("In a group this large everyone has one veto, and you have used yours.")
    film = await press.library.film(film_id, me)
    async with press.store.writing() as db:
        await groups.set_veto(db, group_id, me, film.movie_id, True)
    aside = Card(f"You vetoed {text.name(film)} for this group. Nobody is told who did.")
    aside.buttons(button("Undo", undo_in_group.id(me, group_id, _message_id(press), film.movie_id, 0)))
    return (await _draw(press, group_id)).with_aside(aside)


@action("update")
async def seen_pick(press: Press, group_id: int, film_id: int) -> Card:
    me, gathering = press.member_id, await _as_member(press, group_id)
    change = await save(press, film_id, changes.marking("seen"))
    film_id, large = change.steps[0].film_id, len(gathering.names) > SMALL_GROUP
    if not large and gathering.listing.options.rewatches:
        # Being seen closes no slot here, but whoever presses this wants another film.
        async with press.store.writing() as db:
            await groups.set_veto(db, group_id, me, film_id, True)
    aside = Card().text(
        await outcome(press, change.steps[0]), "In a group this large it stays until a third have seen it." * large
    )
    undo = undo_in_group.id(me, group_id, _message_id(press), film_id, change.id if change.altered else 0)
    return (await _draw(press, group_id)).with_aside(aside.buttons(button("Undo", undo)))


def _message_id(press: Press) -> int:
    return press.interaction.message.id if press.interaction.message else 0


@action("update")
async def undo_in_group(press: Press, group_id: int, message_id: int, film_id: int, change_id: int) -> Card:
    """Lift the member's veto of a film, and take back their change to it if they made one."""
    channel_id = (await gather(press, group_id)).group.channel_id
    if change_id:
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
