"""Past nights, with only as much of each member as may be seen in a channel. Verdicts, stats and exports use this.

A rating that is not shown is not counted either, not even in the number of ratings: with the verdict redrawn after
each tap, anyone could work it out from the change in the average.
"""

from collections.abc import Collection, Sequence

from bot.core.context import Context
from data.nights.stats import USHER, PastNight, Person
from data.store import nights
from data.store.nights import Night


async def past_nights(ctx: Context, watched: Sequence[Night], channel_ids: Collection[int]) -> list[PastNight]:
    """What a member who does not share agreed to at a night holds only in that night's own channel."""
    night_ids = [night.id for night in watched]
    async with ctx.store.reading() as db:
        given, going = await nights.ratings_of(db, night_ids), await nights.going(db, night_ids)
        pickers = await nights.pickers(db, night_ids)
    raters = ({member for member, rating in each.items() if rating.shown is not False} for each in given.values())
    involved = sorted(set(pickers.values()).union(*raters, *going.values()))
    people = {
        member: Person(member, name) for member, name in (await ctx.roster.present(ctx.server_id, involved)).items()
    }
    sharers = await ctx.roster.sharers(ctx.server_id, people)
    films = await ctx.film_service.films({night.film_id for night in watched if night.film_id})
    namesakes = {person.name.casefold(): person for person in people.values()}

    def picker(night: Night) -> Person | None:
        if night.id in pickers:
            return people.get(pickers[night.id])
        if night.picker_name:
            return namesakes.setdefault(night.picker_name.casefold(), Person(None, night.picker_name))
        return None if night.decided_by == "import" else USHER

    def past(night: Night) -> PastNight:
        is_here = night.channel_id in channel_ids
        shown = {
            people[member]: rating
            for member, rating in given[night.id].items()
            if member in people and rating.shown is not False and (member in sharers or (rating.shown and is_here))
        }
        came = {people[member] for member in going[night.id] if member in people and (is_here or member in sharers)}
        return PastNight(
            films[night.film_id or 0],
            night.starts_at or night.closes_at,
            picker(night),
            {person: rating.stars for person, rating in shown.items()},
            {person: rating.predicted for person, rating in shown.items() if rating.predicted is not None},
            frozenset(came.union(shown)),
            night.score,
        )

    return [past(night) for night in watched]
