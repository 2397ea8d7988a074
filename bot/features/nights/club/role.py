"""Who is told: Notify me, the role behind it, and mentions one by one where Usher may not keep or ping a role."""

import logging

import discord

from bot.core.client import UsherBot
from bot.features.nights.channel import Mentions, raise_if_temporary
from bot.ui.actions import ANYONE, ComponentContext, action
from bot.ui.card import Button, Card, button
from bot.ui.replies import lock_for
from data.nights.club import existing
from data.store import clubs
from data.store.clubs import Club

log = logging.getLogger(__name__)

ROLE_NAME = "Film club"
_REASON = "Pressed Notify me"


def notify_button() -> Button:
    return button("Notify me", notify_me.id(ANYONE))


@action("private")
async def notify_me(ctx: ComponentContext) -> Card:
    return await _set_notified(ctx, True)


@action("update")
async def switch_notices(ctx: ComponentContext, wanted: bool) -> Card:
    return await _set_notified(ctx, wanted)


async def _set_notified(ctx: ComponentContext, wanted: bool) -> Card:
    me, client = ctx.member_id, ctx.interaction.client
    async with lock_for(("role", ctx.server_id)):
        async with ctx.store.writing() as db:
            club = await existing(db, ctx.server_id)
            await clubs.set_agreed(db, ctx.server_id, me, "notified", wanted)
        role = _usable_role(client, club)
        try:
            if role:
                await (client.http.add_role if wanted else client.http.remove_role)(
                    club.guild_id, me, role.id, reason=_REASON
                )
            elif wanted:
                role = await _create_role(client, club)
        except discord.HTTPException as error:
            raise_if_temporary(error)
            log.warning("The club's role could not be changed: %s", error)
            role = None
    switch = button("Stop notifying me" if wanted else "Notify me", switch_notices.id(me, not wanted))
    if not wanted:
        return Card("I will mention you only for nights that you are going to, and when it is your turn.").buttons(
            switch
        )
    has_role = f"You have the role {role.mention}. " if role else ""
    return Card(f"{has_role}I will mention you when a round opens and when its film is chosen.").buttons(switch)


def _usable_role(client: UsherBot, club: Club) -> discord.Role | None:
    """Anyone may take the role, so it is not handed out once a moderator has given it powers."""
    guild = client.get_guild(club.guild_id)
    role = guild.get_role(club.role_id) if guild and club.role_id else None
    if guild is None or role is None or not (guild.me.guild_permissions.manage_roles and role.is_assignable()):
        return None
    return role if role.permissions <= guild.default_role.permissions else None


async def _create_role(client: UsherBot, club: Club) -> discord.Role | None:
    """Unless there is one that cannot be used. It also goes to those who asked before Usher could make it."""
    guild, store = client.get_guild(club.guild_id), client.services.store
    if guild is None or not guild.me.guild_permissions.manage_roles or guild.get_role(club.role_id or 0):
        return None
    # The gateway may not have reported a role that was made a moment ago.
    role = discord.utils.get(await guild.fetch_roles(), id=club.role_id) if club.role_id else None
    role = role or await guild.create_role(name=ROLE_NAME, permissions=discord.Permissions.none(), reason=_REASON)
    async with store.writing() as db:
        await clubs.update(db, club, role_id=role.id)
        notified = await clubs.agreed(db, club.guild_id, "notified")
    for member_id in await client.services.roster.for_request().present(club.guild_id, notified):
        await client.http.add_role(club.guild_id, member_id, role.id, reason=_REASON)
    return role


async def delete_role(client: UsherBot, club: Club) -> None:
    if role := _usable_role(client, club):
        try:
            await role.delete(reason="The film club has ended")
        except discord.HTTPException as error:
            log.warning("The club's role could not be deleted: %s", error)


async def club_mentions(client: UsherBot, guild_id: int) -> Mentions:
    """Members cannot mention the role, and Usher can only with Mention Everyone."""
    async with client.services.store.reading() as db:
        club, notified = await clubs.read(db, guild_id), await clubs.agreed(db, guild_id, "notified")
    role = _usable_role(client, club) if club else None
    if role and (role.mentionable or role.guild.me.guild_permissions.mention_everyone):
        return Mentions(role_id=role.id)
    return Mentions(notified)
