"""/privacy and /export, and the jobs that delete what is no longer needed."""

import asyncio
import logging
from functools import partial

import discord
from discord import app_commands
from discord.ext import commands

from bot.core.cog import Cog, every
from bot.core.context import Context
from bot.screens.sharing import WHAT_SHARING_SHOWS
from bot.ui import text
from bot.ui.actions import ComponentContext, action, action_named
from bot.ui.card import Card, Style, button, link, select
from bot.ui.replies import Interaction, reply
from data.members.export import export_member
from data.store import clubs, feeds, lists, members, personal_data, schema, shelves, temporary_copies, viewings

_SHOWN_APART = (*personal_data.ENTRY_TABLES, schema.films, schema.shares, schema.letterboxd_links)
_TRAINS = (
    "Your ratings help train the shared model, without your id. A film's ratings go in five members at a time, "
    "and those that I read from a message never do."
)
_EVERYWHERE = 0
_SERVERS_IN_A_MENU = 24  # and "Every server" makes Discord's 25

log = logging.getLogger(__name__)


class Privacy(Cog):
    @app_commands.command()
    async def privacy(self, interaction: Interaction) -> None:
        """See what I hold about you, choose who sees it, or delete it all."""
        await reply(interaction, privacy_card, self.bot)

    @app_commands.command()
    async def export(self, interaction: Interaction) -> None:
        """Download your ratings, and everything else that I hold about you."""
        await reply(interaction, export_card)


async def privacy_card(ctx: Context, client: discord.Client) -> Card:
    member_id = ctx.member_id
    async with ctx.store.reading() as db:
        sizes = await shelves.sizes(db, member_id, ("rated", "seen", "saved", "dismissed"))
        other = await personal_data.count(db, member_id, without=_SHOWN_APART)
        logged, own_lists = await viewings.months(db, member_id), await lists.owned(db, member_id)
        trains = await members.trains(db, member_id)
        shared_in = await members.shared_guilds(db, member_id)
        feed = await feeds.read(db, member_id)
    card = Card("### Your privacy").text(
        "**What I hold,** under your Discord id",
        text.dotted(
            text.count(sizes["rated"], "rating"),
            f"{sizes['seen']:,} marked seen",
            f"{sizes['saved']:,} on your watchlist",
            f"{sizes['dismissed']:,} not for you",
            text.count(sum(logged.values()), "viewing") if logged else "",
            text.count(len(own_lists), "list") if own_lists else "",
        ),
        f"-# And {text.count(other, 'other record')} for votes, groups, past choices, Undo and buttons."
        if other
        else "",
        "-# I never keep the text of your messages.",
    )
    if feed:
        unlink = button("Unlink", action_named("unlink_letterboxd").id(member_id))
        card.text(f"Linked to **{text.plain(feed.username)}** on Letterboxd.", beside=unlink)
    card.text(
        "**Training**",
        _TRAINS if trains else "You have opted out of training.",
        beside=button("Opt out" if trains else "Opt in", set_training.id(member_id, not trains)),
    )
    _add_sharing(card, ctx, client, shared_in)
    return card.buttons(
        button("Export", open_export.id(member_id)),
        button("Delete everything", ask_to_delete.id(member_id), Style.danger),
        link("Privacy policy", ctx.settings.privacy_url) if ctx.settings.privacy_url else None,
    )


def _add_sharing(card: Card, ctx: Context, client: discord.Client, shared_in: list[int]) -> None:
    names = {
        guild_id: guild.name if (guild := client.get_guild(guild_id)) else f"server {guild_id}"
        for guild_id in shared_in[:_SERVERS_IN_A_MENU]
    }
    more = [f"{len(shared_in) - len(names)} more"] if len(shared_in) > len(names) else []
    where = text.listed([*(text.plain(name, 30) for name in names.values()), *more])
    switch = None
    # Where only the member has installed Usher, there is nobody to share with.
    if ctx.guild_id and (ctx.guild_id in shared_in or ctx.roster.is_in(ctx.guild_id)):
        here = ctx.guild_id in shared_in
        label = "Stop sharing here" if here else "Share here"
        switch = button(label, set_sharing.id(ctx.member_id, ctx.guild_id, not here))
    card.text(
        "**Sharing**",
        f"Others can see your ratings in {where}." if names else "You do not share your ratings in any server.",
        f"-# {WHAT_SHARING_SHOWS}" if switch else "",
        "-# A group or movie night that you join also uses them, in that channel only.",
        beside=switch,
    )
    if set(shared_in) - {ctx.guild_id}:
        card.menu(select("Stop sharing in…", stop_sharing.id(ctx.member_id), {_EVERYWHERE: "Every server"} | names))


@action("update")
async def show_privacy(ctx: ComponentContext) -> Card:
    return await privacy_card(ctx, ctx.interaction.client)


@action("update")
async def set_training(ctx: ComponentContext, allowed: bool) -> Card:
    async with ctx.store.writing() as db:
        await members.set_trains(db, ctx.member_id, allowed)
    return await privacy_card(ctx, ctx.interaction.client)


@action("update")
async def set_sharing(ctx: ComponentContext, guild_id: int, sharing: bool) -> Card:
    async with ctx.store.writing() as db:
        await members.set_sharing(db, ctx.member_id, guild_id, sharing)
    return await privacy_card(ctx, ctx.interaction.client)


@action("update")
async def stop_sharing(ctx: ComponentContext) -> Card:
    chosen: int = ctx.chosen(int)
    async with ctx.store.writing() as db:
        for guild_id in await members.shared_guilds(db, ctx.member_id):
            if chosen in (guild_id, _EVERYWHERE):
                await members.set_sharing(db, ctx.member_id, guild_id, False)
    return await privacy_card(ctx, ctx.interaction.client)


@action("update")
async def ask_to_delete(ctx: ComponentContext) -> Card:
    return Card(
        "### Delete everything?",
        "Your ratings, diary, lists, votes, imports, Letterboxd link and settings go, in every server. "
        "This cannot be undone, so export first if you might want them back.",
    ).buttons(
        button("Yes, delete everything", delete_everything.id(ctx.member_id), Style.danger),
        button("Export", open_export.id(ctx.member_id)),
        button("Cancel", show_privacy.id(ctx.member_id)),
    )


@action("update")
async def delete_everything(ctx: ComponentContext) -> Card:
    async with ctx.store.reading() as db:
        roles = await clubs.roles_of(db, ctx.member_id)
    await personal_data.forget_member(
        ctx.store, ctx.member_id, partial(ctx.interaction.client.dispatch, "rows_deleted")
    )
    ctx.roster.forget(ctx.member_id)
    ctx.film_service.forget(ctx.member_id)
    return Card(
        "Deleted. All that I keep is a hash of your id and the time, so that no backup can bring your data back. "
        "The shared model is trained again without your ratings within about a day, and the old one is then deleted.",
        "" if await _remove_roles(ctx, roles) else "I could not take a film club's role off you. A moderator can.",
    )


async def _remove_roles(ctx: ComponentContext, roles: dict[int, int]) -> bool:
    """Returns whether all are gone. One that stayed would go on mentioning the member."""
    all_gone = True
    for guild_id, role_id in roles.items():
        try:
            await ctx.interaction.client.http.remove_role(guild_id, ctx.member_id, role_id, reason="Left the film club")
        except (discord.HTTPException, OSError) as error:
            log.info("A club's role could not be removed: %s", error)
            all_gone &= isinstance(error, discord.NotFound)
    return all_gone


async def export_card(ctx: Context) -> Card:
    export = await export_member(ctx.store, ctx.member_id)
    card = Card(
        f"Here you are: {text.count(export.ratings, 'rating')}, in the format that Letterboxd imports."
        if export.ratings
        else "You have no ratings to export yet. `/start` or `/rate` gives you some.",
        f"`diary.csv` has {text.count(export.viewings, 'viewing')}, in Letterboxd's format." if export.viewings else "",
        "The JSON file is everything that I hold about you. `/import` takes it back.",
    )
    for name, content in export.files.items():
        card.file(name, content)
    return card


@action("private")
async def open_export(ctx: ComponentContext) -> Card:
    return await export_card(ctx)


class Retention(Cog):
    @every(3600, once=True)
    async def scrub(self) -> None:
        await personal_data.finish_scrubbing(self.bot.services.store)

    @every(3600, at_start=True, once=True)
    async def sweep(self) -> None:
        await asyncio.to_thread(temporary_copies.sweep, self.bot.settings.data_dir, self.bot.services.store.file)

    @commands.Cog.listener()
    async def on_rows_deleted(self) -> None:
        """Rewriting the file takes longer than a reply should."""
        await personal_data.scrub(self.bot.services.store)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await personal_data.forget_servers(self.bot.services.store, [guild.id])

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        """Discord does not say which servers removed the bot while it was away."""
        store, settings = self.bot.services.store, self.bot.settings
        async with store.reading() as db:
            held = await personal_data.servers(db)
        ours = {guild_id for guild_id in held if _shard_of(guild_id, settings.shard_count) in settings.shard_ids}
        gone = ours.difference(guild.id for guild in self.bot.guilds)
        if gone and gone == ours:
            # More likely another application's token than every server leaving at once, and deleting is for good.
            log.warning("The bot is in none of the %d servers in its database, so their data is kept", len(gone))
        elif gone:
            await personal_data.forget_servers(store, gone)


def _shard_of(guild_id: int, shard_count: int) -> int:
    """Discord's rule. discord.py applies it only to servers that the bot is still in."""
    return (guild_id >> 22) % shard_count
