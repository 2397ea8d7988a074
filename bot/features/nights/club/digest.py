"""The weekly digest: what the members who share have rated, and the film that they are all waiting to see."""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import timedelta

from discord.utils import utcnow

from bot.core.context import Context
from bot.features.nights.nominating import nominate_saved
from bot.screens.group import tastes_of
from bot.ui import text
from bot.ui.actions import ANYONE
from bot.ui.card import Card, button
from data.nights.group import MAX_MEMBERS
from data.store import films, nights, sharing

_WEEK = timedelta(days=7)
_FILMS_SHOWN = 8
_NAMES_FOR_A_FILM = 4
_FEWEST_SAVERS = 2


async def digest_card(ctx: Context) -> Card | None:
    """None in a week in which nobody rated anything but the club's own film."""
    sharers = await ctx.roster.sharers(ctx.server_id, only_counted=True)
    async with ctx.store.reading() as db:
        rated, watched = (
            await sharing.rated_since(db, sharers, utcnow() - _WEEK),
            await nights.chosen_films(db, ctx.server_id),
        )
    names = await ctx.roster.sharers(ctx.server_id, {member_id for member_id, _, _ in rated})
    given: dict[int, list[tuple[float, str]]] = defaultdict(list)
    for member_id, film_id, stars in rated:
        # A night's film has its own verdict, which members may have kept their stars out of.
        if member_id in names and film_id not in watched:
            given[film_id].append((stars, names[member_id]))
    if not given:
        return None
    shown = sorted(given, key=lambda film_id: (len(given[film_id]), max(given[film_id])[0]), reverse=True)[
        :_FILMS_SHOWN
    ]
    wanted = await _most_saved(ctx, list(sharers)[:MAX_MEMBERS], watched)
    found = await ctx.film_service.films([*shown, *filter(None, [wanted])])
    card = Card("### This week's ratings")
    for film_id in shown:
        each = [f"{text.member(name, 16)} {text.stars(stars)}" for stars, name in sorted(given[film_id], reverse=True)]
        more = len(each) - _NAMES_FOR_A_FILM
        card.text(
            text.name(found[film_id], 60),
            f"-# {text.dotted(*each[:_NAMES_FOR_A_FILM], f'{more} more' if more > 0 else '')}",
        )
    card.text(f"-# And {text.count(len(given) - len(shown), 'more film')}." if len(given) > len(shown) else "")
    if wanted:
        nominate = button("Nominate", nominate_saved.id(ANYONE, wanted))
        card.text("Saved by the most, and seen by none:", text.name(found[wanted]), beside=nominate)
    return card.text("-# Only from members who share here. `/privacy` starts and ends that.")


async def _most_saved(ctx: Context, member_ids: Collection[int], watched: Collection[int]) -> int | None:
    tastes = (await tastes_of(ctx, member_ids)).values()
    seen = set(watched).union(*(taste.seen for taste in tastes))
    saves = Counter(film_id for taste in tastes for film_id in taste.saved - seen)
    async with ctx.store.reading() as db:
        known = await films.confirmed(db, [film_id for film_id, count in saves.items() if count >= _FEWEST_SAVERS])
    return max(known, key=saves.__getitem__, default=None)
