"""Running the bot against Discord until it is told to stop."""

import asyncio
import signal
from contextlib import suppress

import aiohttp
import discord

from bot.client import PERMISSIONS, UsherBot
from bot.settings import Settings
from engine.errors import UsherError


def serve(settings: Settings, token: str) -> None:
    discord.utils.setup_logging(root=True)
    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(connect(UsherBot(settings), token))


async def connect(bot: UsherBot, token: str) -> None:
    task = asyncio.current_task()
    assert task is not None
    with suppress(NotImplementedError):  # Windows has no SIGTERM
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    async with bot:
        try:
            await bot.login(token.strip())
        except discord.LoginFailure:
            raise UsherError(
                "Discord refused DISCORD_TOKEN. Press Reset Token on the Bot page at "
                "https://discord.com/developers/applications and put the new one in .env."
            ) from None
        except (aiohttp.ClientError, discord.DiscordServerError) as error:
            raise UsherError(f"Cannot reach Discord: {error}") from None
        print(f"Invite Usher to a server: {invite_link(bot)}", flush=True)
        await bot.connect()


def invite_link(bot: UsherBot) -> str:
    assert bot.application_id is not None, "known once logged in"
    return discord.utils.oauth_url(bot.application_id, permissions=PERMISSIONS)
