"""/export: the member's ratings, to keep or take elsewhere."""

import asyncio

from discord import app_commands

from bot.cog import Cog
from bot.services import Visit
from bot.ui import text
from bot.ui.card import Card
from bot.ui.replies import Interaction, reply
from data.ratings_csv import ratings_csv
from data.store import entries, films


class Export(Cog):
    @app_commands.command()
    async def export(self, interaction: Interaction) -> None:
        """Download your ratings."""
        await reply(interaction, export_card)


async def export_card(visit: Visit) -> Card:
    async with visit.store.reading() as db:
        own = await entries.read(db, visit.member_id)
        records = await films.read(db, own)
    rated = sum(entry.stars is not None for entry in own.values())
    card = Card(f"Here you are: {text.count(rated, 'rating')}, in the format that Letterboxd imports.")
    return card.file("ratings.csv", await asyncio.to_thread(ratings_csv, own, records))
