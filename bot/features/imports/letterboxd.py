"""/letterboxd: following a member's public diary."""

from discord import app_commands
from discord.utils import format_dt

from bot.core.cog import Cog, every
from bot.core.context import Context
from bot.features.imports.report import report_card
from bot.ui import text
from bot.ui.actions import ComponentContext, action
from bot.ui.card import Button, Card, button
from bot.ui.replies import Interaction, reply
from data.imports import letterboxd
from data.outages import FEEDS, Outages
from data.store import feeds
from data.web import Web
from engine.errors import UsherError

_OFFLINE = "This bot is set up to contact nobody but Discord. You can still /import your export."
_ONLY_THE_LATEST = "The feed has only your latest 50 diary entries. For all your ratings, `/import` your export."


class Letterboxd(Cog):
    async def cog_load(self) -> None:
        self.web = None if self.bot.settings.offline else letterboxd.client(self.bot.contact)
        await super().cog_load()

    @app_commands.command()
    @app_commands.describe(username="Your Letterboxd username. Leave it out to see or remove your link.")
    async def letterboxd(
        self, interaction: Interaction, username: app_commands.Range[str, 1, 200] | None = None
    ) -> None:
        """Keep your ratings up to date from your Letterboxd diary."""
        if username is None:
            await reply(interaction, status_card)
        else:
            await reply(interaction, link_card, self.web, username)

    @every(5, once=True)
    async def sync(self) -> None:
        if self.web:
            await letterboxd.sync_next(self.bot.services.film_service, self.web, Outages(self.bot.settings.data_dir))


async def link_card(ctx: Context, web: Web | None, typed: str) -> Card:
    username = letterboxd.username_in(typed)
    if web is None:
        raise UsherError(_OFFLINE)
    receipt = await letterboxd.link(ctx.film_service, web, Outages(ctx.settings.data_dir), ctx.member_id, username)
    panel_id = await ctx.new_panel(receipt)
    card = await report_card(ctx, panel_id, receipt)
    linked = f"Linked to **{text.plain(username)}**. I will look for new entries every few hours."
    return card.text(linked, f"-# {_ONLY_THE_LATEST}", beside=unlink_button(ctx))


async def status_card(ctx: Context) -> Card:
    async with ctx.store.reading() as db:
        link = await feeds.read(db, ctx.member_id)
    if link is None and ctx.settings.offline:
        return Card(_OFFLINE)
    if link is None:
        return Card("Run `/letterboxd` with your username, and I will follow your public diary.", _ONLY_THE_LATEST)
    lines = []
    if link.checked_at:
        lines.append(f"Last read {format_dt(link.checked_at, 'R')}.")
    if link.failures:
        lines += [f"I could not read the feed last time. {_likely_cause(ctx)}", letterboxd.IMPORT_INSTEAD]
    if ctx.settings.offline:
        lines.append("This bot is set up to contact nobody but Discord, so the link rests.")
    else:
        lines.append(f"Next look {format_dt(link.due_at, 'R')}.")
    return Card(f"Linked to **{text.plain(link.username)}**.").text(*lines).buttons(unlink_button(ctx))


def _likely_cause(ctx: Context) -> str:
    if (outage := Outages(ctx.settings.data_dir).read(FEEDS)) is None:
        return "If your username has changed, link it again."
    return f"{letterboxd.REFUSED}." if outage.refused else "Letterboxd is giving me no feeds just now."


def unlink_button(ctx: Context) -> Button:
    return button("Unlink", unlink_letterboxd.id(ctx.member_id))


@action("private")
async def unlink_letterboxd(ctx: ComponentContext) -> Card:
    async with ctx.store.writing() as db:
        await feeds.unlink(db, ctx.member_id)
    return Card("Unlinked from Letterboxd. The ratings that came from it stay yours.")
