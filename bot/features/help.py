"""/help."""

from discord import app_commands

from bot.core.cog import Cog
from bot.core.context import Context
from bot.screens.picks import open_picks
from bot.screens.start import import_button, rate_a_few_button
from bot.ui import text
from bot.ui.actions import ComponentContext, action
from bot.ui.card import Card, Style, button, link
from bot.ui.replies import Interaction, reply

_COMMANDS = {
    "Teach me your taste": {
        "start": "ten quick taps",
        "rate": "one film",
        "import": "your history",
        "letterboxd": "follow your diary",
    },
    "Find a film": {
        "ask": "in your own words",
        "recommend": "picks for you",
        "like": "films like another",
        "popular": "a top ten",
        "film": "would you enjoy it?",
    },
    "Watch together": {
        "group": "picks for everyone",
        "night": "vote on one night",
        "club": "week after week",
        "compare": "match your tastes",
        "settings": "for moderators",
    },
    "Your films": {
        "diary": "what you watched",
        "stats": "your taste in a picture",
        "watchlist": "what tonight?",
        "ratings": "see or change them",
        "export": "take a copy",
        "privacy": "share, or delete it all",
    },
}
_PRIVACY = (
    "I keep your Discord id, ratings, diary and lists, never your messages. They are private unless you share. "
    "Ratings train the shared model, without your id, unless you opt out."
)


class Help(Cog):
    @app_commands.command()
    async def help(self, interaction: Interaction) -> None:
        """What Usher does, what it keeps, and whom to contact."""
        await reply(interaction, help_card)


async def help_card(ctx: Context) -> Card:
    """It must fit one screen of a phone, so what each command does is a tap away."""
    settings = ctx.settings
    # The operator's own words, so a link in them may work.
    contact = settings.contact or "a moderator of your server"
    groups = (f"**{group}**\n{' '.join(f'`/{name}`' for name in names)}" for group, names in _COMMANDS.items())
    return (
        Card("I find your next film. Mention me with “loved Fargo” or “a cosy film”, or use a command.", *groups)
        .text(
            f"-# **Privacy policy.** {_PRIVACY}",
            f"-# **Contact:** {contact}",
            f"-# **Catalogue:** {text.plain(ctx.film_service.version.summary)}",
        )
        .buttons(
            rate_a_few_button(Style.success),
            button("Explain", explain_commands.id(ctx.member_id)),
            import_button(),
            button("My picks", open_picks.id(ctx.member_id), Style.primary),
            link("Privacy policy", settings.privacy_url) if settings.privacy_url else None,
        )
    )


@action("update")
async def explain_commands(ctx: ComponentContext) -> Card:
    card = Card()
    for group, uses in _COMMANDS.items():
        card.text(f"**{group}**", *(f"`/{name}` {use}" for name, use in uses.items()))
    return card.buttons(button("Back", show_help.id(ctx.member_id)))


@action("update")
async def show_help(ctx: ComponentContext) -> Card:
    return await help_card(ctx)
