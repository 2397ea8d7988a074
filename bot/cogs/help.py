"""/help."""

from collections.abc import Iterable
from typing import Any

from discord import app_commands

from bot.cog import Cog
from bot.cogs.picks import open_picks
from bot.cogs.start import rate_a_few_button
from bot.services import Visit
from bot.ui import text
from bot.ui.card import Card, Style, button, link
from bot.ui.import_guide import import_button
from bot.ui.replies import Interaction, reply

_PRIVACY = (
    "I keep your Discord id, your ratings and the films that you mark, and never the text of your messages. "
    "Nobody sees them unless you share them. Your ratings help train the shared model, without your id, "
    "unless you opt out. `/privacy` shows what I hold, and deletes it."
)


class Help(Cog):
    @app_commands.command()
    async def help(self, interaction: Interaction) -> None:
        """What Usher does, what it keeps, and whom to contact."""
        await reply(interaction, help_card, self.bot.tree.get_commands())


async def help_card(visit: Visit, commands: Iterable[Any]) -> Card:
    settings, edition = visit.settings, visit.library.edition
    slash = (command for command in commands if isinstance(command, app_commands.Command | app_commands.Group))
    # The operator's own words, so a link in them may work.
    contact = settings.contact or "the operator has given none, so ask a moderator of your server"
    return (
        Card("### Usher\nRate a few films and I will tell you what to watch next, and why.")
        .text("Mention me or write me a DM: `I give Heat 4/5`, `loved Fargo`, `something like Alien`.")
        .text(*(f"`/{command.name}` {command.description}" for command in slash))
        .text(f"**Privacy policy.** {_PRIVACY}", f"**Contact:** {contact}")
        .text(f"-# Catalogue: {text.plain(edition.summary)}")
        .buttons(
            rate_a_few_button(Style.success),
            import_button(),
            button("My picks", open_picks.id(visit.member_id), Style.primary),
            link("Privacy policy", settings.privacy_url) if settings.privacy_url else None,
        )
    )
