"""/export: the member's ratings, to keep or take elsewhere, and everything else that is held about them."""

from discord import app_commands

from bot.cog import Cog
from bot.services import Visit
from bot.ui import text
from bot.ui.actions import Press, action
from bot.ui.card import Card
from bot.ui.replies import Interaction, reply
from data.member_export import export_member


class Export(Cog):
    @app_commands.command()
    async def export(self, interaction: Interaction) -> None:
        """Download your ratings, and everything else that I hold about you."""
        await reply(interaction, export_card)


async def export_card(visit: Visit) -> Card:
    export = await export_member(visit.store, visit.member_id)
    card = Card(
        f"Here you are: {text.count(export.ratings, 'rating')}, in the format that Letterboxd imports."
        if export.ratings
        else "You have no ratings to export yet. `/start` or `/rate` gives you some.",
        "The JSON file is everything that I hold about you. `/import` takes it back.",
    )
    for name, content in export.files.items():
        card.file(name, content)
    return card


@action("private")
async def open_export(press: Press) -> Card:
    return await export_card(press)
