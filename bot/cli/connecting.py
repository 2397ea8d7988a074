"""Running the bot against Discord until it is told to stop."""

import faulthandler
import logging
import sys

import aiohttp
import discord

from bot import create_bot
from bot.core.client import PERMISSIONS, UsherBot
from bot.core.logs import RedactingFormatter
from bot.core.runtime import run_until_stopped, share_one_heap, tune_gc_after_start
from bot.core.settings import Settings
from engine.arrays import one_blas_thread
from engine.errors import UsherError

if sys.platform == "win32":
    from asyncio import new_event_loop
else:
    from uvloop import new_event_loop


def serve(settings: Settings, token: str) -> None:
    # Libraries speak only of trouble: at lower levels they would log requests, and those hold what members wrote.
    discord.utils.setup_logging(level=logging.WARNING, root=True, formatter=RedactingFormatter())
    for package in ("bot", "data"):
        logging.getLogger(package).setLevel(logging.INFO)
    # A model file that is cut short while it is mapped ends the process with SIGBUS, which Python cannot catch.
    faulthandler.enable(sys.__stderr__ or 2)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # Usher never joins a voice channel
    share_one_heap()
    # Requests run side by side in threads. Splitting each one's small sums across cores too only adds waiting.
    with one_blas_thread():
        run_until_stopped(connect(settings, token), new_event_loop)


async def connect(settings: Settings, token: str) -> None:
    bot = create_bot(settings)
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
        tune_gc_after_start()
        print(f"Invite Usher to a server: {invite_link(bot)}", flush=True)
        try:
            await bot.connect()
        except discord.PrivilegedIntentsRequired:
            raise UsherError("USHER_MESSAGE_CONTENT needs Message Content Intent turned on, on the Bot page.") from None


def invite_link(bot: UsherBot) -> str:
    assert bot.application_id is not None, "known once logged in"
    return discord.utils.oauth_url(bot.application_id, permissions=PERMISSIONS)
