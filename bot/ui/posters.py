"""What cards take from Wikipedia: a film's poster, linked and never stored, and its opening lines, with credit."""

from discord import ui

from bot.core.context import Context
from bot.ui import text
from bot.ui.card import Accessory
from data.store import details
from data.store.details import Details
from data.wikimedia.wikipedia import LICENCE_URL, article_url


async def details_of(ctx: Context, film_id: int) -> Details | None:
    async with ctx.store.reading() as db:
        return (await details.read(db, [film_id])).get(film_id)


def poster(ctx: Context, known: Details | None) -> Accessory | None:
    """For `Card.text(..., beside=)`. It takes two of a card's forty parts. Show `credit` with it."""
    if not (known and known.poster and ctx.settings.posters):
        return None
    return ui.Thumbnail(known.poster, description=f"Poster of {text.shorten(known.title, 200)}, from Wikipedia")


def credit(ctx: Context, known: Details | None, *, plot: bool = False) -> str:
    """The line for a card that shows the poster, if there is one, and with `plot` the article's words."""
    if known and plot and known.plot:
        return f"-# Shortened from [Wikipedia](<{article_url(known.article)}>), [CC BY-SA 4.0](<{LICENCE_URL}>)"
    if known and poster(ctx, known):
        return f"-# Poster from [Wikipedia](<{article_url(known.article)}>)"
    return ""
