"""Who counts in a group right now, what they may do in it, and their picks."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass

from bot.services import Visit
from bot.ui.actions import Press
from data.nights.group import MAX_MEMBERS, SMALL_GROUP, GroupListing, GroupPick
from data.store import entries, groups, nights
from data.store.entries import Taste
from data.store.groups import Group
from data.store.panels import ExpiredError
from engine.errors import UsherError


@dataclass(frozen=True)
class Gathering:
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


async def gather(visit: Visit, group_id: int) -> Gathering:
    async with visit.store.reading() as db:
        group = await groups.read(db, visit.server_id, group_id)
    joined = [member_id for member_id, standing in group.standings.items() if standing == "joined"]
    added = [member_id for member_id, standing in group.standings.items() if standing == "added"]
    names = await visit.roster.present(visit.server_id, joined) | await visit.roster.sharers(visit.server_id, added)
    return Gathering(group, GroupListing.model_validate_json(group.state), names)


async def gather_here(press: Press, group_id: int) -> Gathering:
    """The group that a control names. What its members agreed to show is for its own channel alone."""
    gathering = await gather(press, group_id)
    if gathering.group.channel_id != press.interaction.channel_id:
        raise ExpiredError
    return gathering


async def gather_as_member(press: Press, group_id: int) -> Gathering:
    gathering = await gather_here(press, group_id)
    if press.member_id not in gathering.names:
        raise UsherError("That is for members of the group. Press Join first.")
    return gathering


async def add_those_who_share(visit: Visit, gathering: Gathering, member_ids: Collection[int]) -> None:
    """Whoever has pressed Leave stays out, and those who do not share can be in only by pressing Join."""
    sharing = await visit.roster.sharers(visit.server_id, member_ids, only_counted=True)
    new = [
        member for member in dict.fromkeys(member_ids) if member in sharing and member not in gathering.group.standings
    ]
    room = max(0, MAX_MEMBERS - len(gathering.names))
    async with visit.store.writing() as db:
        await groups.set_standing(db, gathering.group.id, new[:room], "added")


async def join(visit: Visit, gathering: Gathering) -> None:
    if len(gathering.names) >= MAX_MEMBERS and visit.member_id not in gathering.names:
        raise UsherError(f"This group is full: it holds {MAX_MEMBERS} members.")
    async with visit.store.writing() as db:
        await groups.set_standing(db, gathering.group.id, [visit.member_id], "joined")


async def veto(visit: Visit, gathering: Gathering, film_id: int) -> None:
    if gathering.is_large and any(member_id == visit.member_id for member_id, _ in gathering.group.vetoes):
        raise UsherError("In a group this large everyone has one veto, and you have used yours.")
    async with visit.store.writing() as db:
        await groups.set_veto(db, gathering.group.id, visit.member_id, film_id, True)


async def tastes_of(visit: Visit, member_ids: Collection[int]) -> dict[int, Taste]:
    async with visit.store.reading() as db:
        return {member_id: await entries.taste(db, member_id) for member_id in member_ids}


async def choose(
    visit: Visit, listing: GroupListing, member_ids: Collection[int], vetoed: Collection[int] = ()
) -> list[GroupPick]:
    tastes = await tastes_of(visit, member_ids)
    async with visit.store.reading() as db:
        past = await nights.chosen_films(db, visit.server_id)
    return await asyncio.to_thread(listing.show, visit.library.model, tastes, vetoed, past)


async def picks_of(visit: Visit, gathering: Gathering) -> list[GroupPick]:
    return await choose(visit, gathering.listing, gathering.names, [film_id for _, film_id in gathering.group.vetoes])
