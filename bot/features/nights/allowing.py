"""A moderator allowing a film that the catalogue lacks. Until then only the member who added its title can see it."""

from discord.utils import utcnow
from pydantic import BaseModel

from bot.core.context import Context
from bot.features.nights.access import is_moderator, must_be_moderator, open_ballot_here, refresh_night
from bot.ui import text
from bot.ui.actions import ANYONE, ComponentContext, action
from bot.ui.card import Card, Style, button
from bot.ui.replies import Interaction
from data.nights import queue, voting
from data.store import films, panels
from data.store.panels import ExpiredError
from engine.picks import Film


class _Request(BaseModel):
    """Stored, so that no button can allow a title that its member did not offer to this server."""

    guild_id: int
    film_id: int


async def unconfirmed_card(ctx: Context, interaction: Interaction, film: Film) -> Card:
    card = Card(f"My catalogue lacks {text.name(film)}, and so far only you can see it. A moderator can allow it.")
    if is_moderator(interaction):
        panel_id = await ctx.new_panel(_Request(guild_id=ctx.server_id, film_id=film.movie_id))
        return card.buttons(button("Allow it", allow_film.id(ctx.member_id, ctx.member_id, panel_id), Style.primary))
    card.text("-# Asking shows the title to the channel.")
    return card.buttons(button("Ask a moderator", ask_to_allow.id(ctx.member_id, film.movie_id), Style.primary))


@action("public")
async def ask_to_allow(ctx: ComponentContext, film_id: int) -> Card:
    film = await ctx.film_service.film(film_id, ctx.member_id)
    panel_id = await ctx.new_panel(_Request(guild_id=ctx.server_id, film_id=film.movie_id))
    card = Card(f"<@{ctx.member_id}> would like to nominate {text.name(film)}, which my catalogue lacks.")
    allow = button("Allow it", allow_film.id(ANYONE, ctx.member_id, panel_id), Style.primary)
    return card.text("-# A moderator can allow it.").buttons(allow)


@action("update")
async def allow_film(ctx: ComponentContext, nominator_id: int, panel_id: int) -> Card:
    must_be_moderator(ctx.interaction)
    async with ctx.store.reading() as db:
        request = await panels.read(db, nominator_id, panel_id, _Request)
    if request.guild_id != ctx.guild_id:
        raise ExpiredError
    film, night = (
        await ctx.film_service.film(request.film_id, nominator_id),
        await open_ballot_here(ctx, ctx.interaction),
    )
    on_ballot = False
    async with ctx.store.writing() as db:
        await films.vouch_for(db, film.movie_id)
        if night:
            on_ballot = await voting.nominate(db, night.id, nominator_id, film.movie_id, utcnow()) in voting.ON_BALLOT
        else:
            await queue.add(db, ctx.server_id, nominator_id, film.movie_id, utcnow())
    ctx.film_service.hold(nominator_id, film.movie_id)
    if night:
        refresh_night(ctx.interaction, night.id)
    return Card(f"Allowed: {text.name(film)} is {'on the ballot' if on_ballot else 'in the queue'}.")
