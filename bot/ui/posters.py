"""What cards take from Wikipedia: a film's poster, linked and never stored, and its opening lines, with credit."""

from collections.abc import Sequence

from discord import ui

from bot.core.context import Context
from bot.ui import text
from bot.ui.card import Accessory, AttachedThumbnail
from data.store import details
from data.store.details import Details
from data.wikimedia.wikipedia import LICENCE_URL, article_url


async def details_of(ctx: Context, film_id: int) -> Details | None:
    return (await details_for(ctx, [film_id])).get(film_id)


async def details_for(ctx: Context, film_ids: Sequence[int]) -> dict[int, Details]:
    """Those that Wikimedia was never asked about go to the head of its queue."""
    if ctx.poster_files:
        ctx.poster_files.shown += reversed(film_ids)
    async with ctx.store.reading() as db:
        known = await details.read(db, film_ids)
        unasked = await details.never_asked(db, film_ids) if ctx.wikidata and len(known) < len(film_ids) else []
    if unasked:
        async with ctx.store.writing() as db:
            await details.schedule(db, unasked, details.NEVER)
    return known


def poster(ctx: Context, known: Details | None) -> Accessory | None:
    """For `Card.text(..., beside=)`. It takes two of a card's forty parts. Show `credit` with it."""
    if not (known and known.poster and ctx.settings.posters):
        return None
    description = f"Poster of {text.shorten(known.title, 200)}, from Wikipedia"
    if not ctx.poster_files:
        return ui.Thumbnail(known.poster, description=description)
    jpeg = ctx.poster_files.jpegs.get(known.poster)
    return AttachedThumbnail(f"poster-{known.wikidata_id}.jpg", jpeg, description) if jpeg else None


def poster_link(ctx: Context, known: Details | None) -> str:
    """The shortest credit for a poster, for a film in a list."""
    return f"[Wikipedia](<{article_url(known.article)}>)" if known and poster(ctx, known) else ""


def credit(ctx: Context, known: Details | None, *, plot: bool = False) -> str:
    """The line for a card that shows the poster, if there is one, and with `plot` the article's words."""
    if known and plot and known.plot:
        return f"-# Shortened from [Wikipedia](<{article_url(known.article)}>), [CC BY-SA 4.0](<{LICENCE_URL}>)"
    if known and poster(ctx, known):
        return f"-# Poster from [Wikipedia](<{article_url(known.article)}>)"
    return ""
