"""Who counts in a group right now, and their picks."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass

from bot.services import Visit
from data.nights.group import GroupListing, GroupPick
from data.store import entries, groups, nights
from data.store.entries import Taste
from data.store.groups import Group


@dataclass(frozen=True)
class Gathering:
    group: Group
    listing: GroupListing
    names: dict[int, str]
    """Everyone who counts: those who pressed Join, and those who were added and still share here."""

    @property
    def joined(self) -> list[int]:
        return [member_id for member_id in self.names if self.group.standings[member_id] == "joined"]


async def gather(visit: Visit, group_id: int) -> Gathering:
    async with visit.store.reading() as db:
        group = await groups.read(db, visit.server_id, group_id)
    joined, added = ([member for member, is_ in group.standings.items() if is_ == kind] for kind in ("joined", "added"))
    names = await visit.roster.present(visit.server_id, joined) | await visit.roster.sharers(visit.server_id, added)
    return Gathering(group, GroupListing.model_validate_json(group.state), names)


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
