"""In a server's film channel: an offer to save the ratings in a message that was not meant for the bot.

Until it is accepted nothing is stored, not even who spoke. The button reads the message afresh.
"""

import zlib

import discord

from bot.core.context import Context
from bot.features.chat.answers import rate, understand_message
from bot.ui import text
from bot.ui.actions import ComponentContext, action
from bot.ui.card import Card, Style, button
from engine.conversation.meanings import Rating

_MOST_SHOWN = 10


async def offer(ctx: Context, message: discord.Message) -> Card | None:
    ratings = (await understand_message(ctx, message)).ratings
    return await _offer_card(ctx, message.id, ratings) if ratings else None


async def _offer_card(ctx: Context, message_id: int, ratings: tuple[Rating, ...]) -> Card:
    shown = ratings[:_MOST_SHOWN]
    films = await ctx.film_service.films([rating.movie_id for rating in shown])
    lines = [f"{text.name(films[rating.movie_id])} {text.stars(rating.stars)}" for rating in shown]
    rest = f"-# and {len(ratings) - len(shown)} more" if ratings != shown else ""
    return (
        Card()
        .text(*lines, rest)
        .buttons(
            button(
                "Save rating" if len(ratings) == 1 else f"Save {len(ratings)} ratings",
                accept_offer.id(ctx.member_id, message_id, _checksum(ratings)),
                Style.primary,
            ),
            button("No thanks", decline_offer.id(ctx.member_id)),
        )
    )


def _checksum(ratings: tuple[Rating, ...]) -> int:
    return zlib.crc32(repr([(rating.movie_id, rating.stars) for rating in ratings]).encode())


@action("update")
async def accept_offer(ctx: ComponentContext, message_id: int, checksum: int) -> Card:
    channel_id = ctx.interaction.channel_id or 0
    try:
        message = await ctx.interaction.client.get_partial_messageable(channel_id).fetch_message(message_id)
    except discord.NotFound:
        return Card("That message is gone, so I saved nothing.")
    understood = await understand_message(ctx, message)
    if not understood.ratings:
        return Card("That message holds no rating now, so I saved nothing.")
    if _checksum(understood.ratings) != checksum:
        # Only what the member has been shown is saved.
        card = await _offer_card(ctx, message_id, understood.ratings)
        return card.note("-# Your message has changed. Save this?")
    return await rate(ctx, understood)


@action("update")
async def decline_offer(ctx: ComponentContext) -> Card:
    return Card("-# Not saved.")
