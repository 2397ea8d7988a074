"""In a server's film channel: an offer to save the ratings in a message that was not meant for the bot.

Until it is accepted nothing is stored, not even who spoke. The button reads the message afresh.
"""

import zlib

import discord

from bot.core.context import Context
from bot.features.chat.answers import overhear, rate
from bot.ui import text
from bot.ui.actions import ComponentContext, action
from bot.ui.card import Card, Style, button
from engine.conversation.meanings import Rating, Understanding, UnknownFilm, WhichFilm

_MOST_SHOWN = 10

Offered = Rating | WhichFilm | UnknownFilm


async def offer(ctx: Context, message: discord.Message) -> Card | None:
    offered = _offered(await overhear(ctx, message))
    return await _offer_card(ctx, message.id, offered) if offered else None


def _offered(understood: Understanding) -> list[Offered]:
    """Whatever has its stars, also where the film is still to be found."""
    return [*understood.ratings, *(each for each in understood.questions if isinstance(each, WhichFilm | UnknownFilm))]


async def _offer_card(ctx: Context, message_id: int, offered: list[Offered]) -> Card:
    shown = offered[:_MOST_SHOWN]
    films = await ctx.film_service.films([each.movie_id for each in shown if isinstance(each, Rating)])

    def name(each: Offered) -> str:
        return text.name(films[each.movie_id]) if isinstance(each, Rating) else f"“{text.plain(str(each.typed), 60)}”"

    rest = f"-# and {len(offered) - len(shown)} more" if offered != shown else ""
    return (
        Card()
        .text(*(f"{name(each)} {text.stars(each.stars)}" for each in shown), rest)
        .buttons(
            button(
                "Save rating" if len(offered) == 1 else f"Save {len(offered)} ratings",
                accept_offer.id(ctx.member_id, message_id, _checksum(offered)),
                Style.primary,
            ),
            button("No thanks", decline_offer.id(ctx.member_id)),
        )
    )


def _checksum(offered: list[Offered]) -> int:
    """Of ids and stars alone, as a button's id must not hold the member's words."""
    return zlib.crc32(
        repr([(each.movie_id if isinstance(each, Rating) else 0, each.stars) for each in offered]).encode()
    )


@action("update")
async def accept_offer(ctx: ComponentContext, message_id: int, checksum: int) -> Card:
    channel_id = ctx.interaction.channel_id or 0
    try:
        message = await ctx.interaction.client.get_partial_messageable(channel_id).fetch_message(message_id)
    except discord.NotFound:
        return Card("That message is gone, so I saved nothing.")
    understood = await overhear(ctx, message)
    if not (offered := _offered(understood)):
        return Card("That message holds no rating now, so I saved nothing.")
    if _checksum(offered) != checksum:
        # Only what the member has been shown is saved.
        card = await _offer_card(ctx, message_id, offered)
        return card.note("-# Your message has changed. Save this?")
    return await rate(ctx, understood)


@action("update")
async def decline_offer(ctx: ComponentContext) -> Card:
    return Card("-# Not saved.")
