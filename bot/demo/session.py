"""Sets the demo's server up and serves its page."""

import tempfile
import threading
import webbrowser
from pathlib import Path

import discord
import simcord
from tzlocal import get_localzone_name

from bot.client import UsherBot
from bot.demo.clock import keep_pace, set_to_now
from bot.demo.sample_members import SampleMembers, add_sample_members
from bot.settings import Settings
from data.store import servers
from data.store.database import Store
from data.store.urls import file_url

WHAT_TO_TRY = """
Type in the message box, and press the buttons on the replies:

  /start        ten quick taps, then your first picks
  /rate         a few films that you love or hate
  /import       your Letterboxd or IMDb export; it is forgotten when the demo ends
  /recommend    picks for you, each with its reason
  /like         films like Alien, or any other
  /popular      a top ten; try the genre sci-fi
  /ratings      what you have rated
  /group        press Join, Add all who share, then Start a night; the sample members vote, and rate the film
  /compare      whose taste is closest to yours

Or just talk. This is the server's film channel, so "loved Fargo, hated Twilight" gets an offer to save.
The page has no @ picker, so to mention the bot, paste its tag:

  {mention} I give Heat 4/5
  {mention} something like Alien

The page does not always scroll to a new reply: "View response", at its top, does.
"Viewing as" switches to a sample member who has ratings already. Ctrl+C ends the demo.
"""


async def run_demo(data_dir: Path, port: int | None, open_browser: bool) -> None:
    with tempfile.TemporaryDirectory(prefix="usher-demo-", ignore_cleanup_errors=True) as scratch:
        # The demo's model is kept, apart from the real one, so that only the first demo waits for it.
        settings = Settings(
            data_dir=data_dir / "demo", database_url=file_url(f"{scratch}/demo.db"), offline=True, message_content=True
        )
        await (await Store.open(settings.store_url)).close()  # or, with a model here, it would count as lost
        bot = UsherBot(settings)
        env = simcord.Env(bot, settle_timeout=60)
        set_to_now(env)
        await env.start()
        try:
            # Its retraining would put the demo's ratings into that model.
            await bot.remove_cog("Upkeep")
            await _serve(env, bot, port, open_browser)
        finally:
            await bot.close()
            await env.shutdown()


async def _serve(env: simcord.Env, bot: UsherBot, port: int | None, open_browser: bool) -> None:
    env.backend.edit_bot_profile("Usher")
    guild = env.create_guild("Film club")
    channel = guild.create_text_channel("films")
    managers = guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
    visitor = guild.add_member(env.create_user("you"), roles=[managers])
    samples = await add_sample_members(env, guild, bot.services)
    async with bot.services.store.writing() as db:
        await servers.update(db, guild.id, film_channel_id=channel.id)
    await visitor.slash(channel, "help")

    zone = get_localzone_name() or "UTC"
    async with env.preview(channel, viewers=[visitor, *samples], layout="channel", timezone=zone, port=port) as page:
        print(f"Usher's demo is at {page.url}")
        print(WHAT_TO_TRY.format(mention=f"<@{env.backend.bot_user.id}>"), flush=True)
        if open_browser:
            # A text-mode browser would block here, so it gets a thread that nothing waits for.
            threading.Thread(target=webbrowser.open, args=[page.url], daemon=True).start()
        await keep_pace(env, page, SampleMembers(bot, channel, samples).take_part)
