"""/privacy: what is held about a member, who sees it, and deleting it."""

import discord
from discord import app_commands

from bot.cog import Cog
from bot.cogs.export import open_export
from bot.cogs.letterboxd import unlink_button
from bot.services import Visit
from bot.ui import text
from bot.ui.actions import Press, action
from bot.ui.card import Card, Style, button, link, select
from bot.ui.replies import Interaction, reply
from bot.ui.sharing import WHAT_SHARING_SHOWS
from data.store import feeds, members, personal_data, shelves
from data.store.schema import core, imports

_SHOWN_APART = (core.entries, core.films, core.shares, imports.letterboxd_links)
_EVERYWHERE = 0
_SERVERS_IN_A_MENU = 24  # and "Every server" makes Discord's 25


class Privacy(Cog):
    @app_commands.command()
    async def privacy(self, interaction: Interaction) -> None:
        """See what I hold about you, choose who sees it, or delete it all."""
        await reply(interaction, privacy_card, self.bot)


async def privacy_card(visit: Visit, client: discord.Client) -> Card:
    member_id = visit.member_id
    async with visit.store.reading() as db:
        sizes = await shelves.sizes(db, member_id, ("rated", "seen", "saved", "dismissed"))
        other = await personal_data.count(db, member_id, without=_SHOWN_APART)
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
        ),
        f"-# And {text.count(other, 'other record')} for votes, groups, past choices, Undo and buttons."
        if other
        else "",
        "-# I never keep the text of your messages.",
    )
    if feed:
        card.text(f"Linked to **{text.plain(feed.username)}** on Letterboxd.", beside=unlink_button(visit))
    card.text(
        "**Training**",
        "Your ratings help train the shared model, without your id." if trains else "You have opted out of training.",
        beside=button("Opt out" if trains else "Opt in", set_training.id(member_id, not trains)),
    )
    _add_sharing(card, visit, client, shared_in)
    return card.buttons(
        button("Export", open_export.id(member_id)),
        button("Delete everything", ask_to_delete.id(member_id), Style.danger),
        link("Privacy policy", visit.settings.privacy_url) if visit.settings.privacy_url else None,
    )


def _add_sharing(card: Card, visit: Visit, client: discord.Client, shared_in: list[int]) -> None:
    names = {
        guild_id: guild.name if (guild := client.get_guild(guild_id)) else f"server {guild_id}"
        for guild_id in shared_in[:_SERVERS_IN_A_MENU]
    }
    more = [f"{len(shared_in) - len(names)} more"] if len(shared_in) > len(names) else []
    where = text.listed([*(text.plain(name, 30) for name in names.values()), *more])
    switch = None
    # Where only the member has installed Usher, there is nobody to share with.
    if visit.guild_id and (visit.guild_id in shared_in or visit.roster.is_in(visit.guild_id)):
        here = visit.guild_id in shared_in
        label = "Stop sharing here" if here else "Share here"
        switch = button(label, set_sharing.id(visit.member_id, visit.guild_id, not here))
    card.text(
        "**Sharing**",
        f"Others can see your ratings in {where}." if names else "You do not share your ratings in any server.",
        f"-# {WHAT_SHARING_SHOWS}" if switch else "",
        "-# A group or movie night that you join also uses them, in that channel only.",
        beside=switch,
    )
    if set(shared_in) - {visit.guild_id}:
        card.menu(select("Stop sharing in…", stop_sharing.id(visit.member_id), {_EVERYWHERE: "Every server"} | names))


@action("update")
async def show_privacy(press: Press) -> Card:
    return await privacy_card(press, press.interaction.client)


@action("update")
async def set_training(press: Press, allowed: bool) -> Card:
    async with press.store.writing() as db:
        await members.set_trains(db, press.member_id, allowed)
    return await privacy_card(press, press.interaction.client)


@action("update")
async def set_sharing(press: Press, guild_id: int, sharing: bool) -> Card:
    async with press.store.writing() as db:
        await members.set_sharing(db, press.member_id, guild_id, sharing)
    return await privacy_card(press, press.interaction.client)


@action("update")
async def stop_sharing(press: Press) -> Card:
    chosen: int = press.chosen(int)
    async with press.store.writing() as db:
        for guild_id in await members.shared_guilds(db, press.member_id):
            if chosen in (guild_id, _EVERYWHERE):
                await members.set_sharing(db, press.member_id, guild_id, False)
    return await privacy_card(press, press.interaction.client)


@action("update")
async def ask_to_delete(press: Press) -> Card:
    return Card(
        "### Delete everything?",
        "Your ratings, watchlist, votes, imports, Letterboxd link and settings go, in every server. "
        "This cannot be undone, so export first if you might want them back.",
    ).buttons(
        button("Yes, delete everything", delete_everything.id(press.member_id), Style.danger),
        button("Export", open_export.id(press.member_id)),
        button("Cancel", show_privacy.id(press.member_id)),
    )


@action("update")
async def delete_everything(press: Press) -> Card:
    await personal_data.forget_member(press.store, press.member_id)
    press.roster.forget(press.member_id)
    press.library.forget(press.member_id)
    return Card(
        "Deleted. All that I keep is a hash of your id and the time, so that no backup can bring your data back. "
        "What the shared model learned from your ratings goes with its next training, within about a day."
    )
