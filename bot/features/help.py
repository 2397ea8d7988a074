"""/help."""

from discord import app_commands

from bot.core.cog import Cog
from bot.core.context import Context
from bot.screens.picks import open_picks
from bot.screens.start import import_button, rate_a_few_button
from bot.ui import text
from bot.ui.card import Card, Style, button, link
from bot.ui.replies import Interaction, reply

_GUIDE = (
    "**Teach me your taste**\n"
    "`/start` ten quick taps\n"
    "`/rate` one film\n"
    "`/import` `/letterboxd` your history\n"
    "-# Or mention me, or write a DM: “loved Fargo”, “I give Heat 4/5”.",
    "**Find a film**\n"
    "`/ask` in your own words\n"
    "`/recommend` picks for you\n"
    "`/like` films like another\n"
    "`/popular` a top ten\n"
    "`/film` would you enjoy it?",
    "**Watch together**\n"
    "`/group` picks for everyone\n"
    "`/night` `/club` once, or weekly\n"
    "`/compare` match your tastes\n"
    "`/settings` for moderators",
    "**Your films**\n"
    "`/ratings` see or change them\n"
    "`/diary` what you watched\n"
    "`/stats` your taste in a picture\n"
    "`/watchlist` what tonight?\n"
    "`/export` `/privacy` your data",
)
_PRIVACY = (
    "I keep your Discord id, your ratings, diary and lists, and never the text of your messages. "
    "Nobody sees them unless you share them. Your ratings help train the shared model, without your id, "
    "unless you opt out."
)


class Help(Cog):
    @app_commands.command()
    async def help(self, interaction: Interaction) -> None:
        """What Usher does, what it keeps, and whom to contact."""
        await reply(interaction, help_card)


async def help_card(ctx: Context) -> Card:
    settings = ctx.settings
    # The operator's own words, so a link in them may work.
    contact = settings.contact or "ask a moderator of your server"
    return (
        Card("### Usher\nRate a few films and I will tell you what to watch next, and why.", *_GUIDE)
        .text(
            f"-# **Privacy policy.** {_PRIVACY}",
            f"-# **Contact:** {contact}",
            f"-# **Catalogue:** {text.plain(ctx.film_service.version.summary)}",
        )
        .buttons(
            rate_a_few_button(Style.success),
            import_button(),
            button("My picks", open_picks.id(ctx.member_id), Style.primary),
            link("Privacy policy", settings.privacy_url) if settings.privacy_url else None,
        )
    )
