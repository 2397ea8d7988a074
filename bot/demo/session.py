"""Sets the demo's server up, keeps its clock at the real time, and serves its page."""

import asyncio
import threading
import webbrowser
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from subprocess import Popen
from zoneinfo import ZoneInfo

import discord
import simcord
from simcord.preview import Preview
from tzlocal import get_localzone_name

from bot.core.client import UsherBot
from bot.core.settings import Settings
from bot.demo.posters import PosterFetcher
from bot.demo.relay import relaying
from bot.demo.sample_club import add_sample_club
from bot.demo.sample_members import SampleMembers, add_sample_members
from bot.features import COGS
from data.store import servers
from data.store.database import Store

_TICK_SECONDS = 1
_LONGEST_STRIDE = 60
"""After the computer has slept, time catches up in strides, so that the page gets its turns."""

WHAT_TO_TRY = """
Type in the message box, and press the buttons on the replies:

  /start        ten quick taps, then your first picks
  /rate         a few films that you love or hate
  /import       your Letterboxd or IMDb export; it is forgotten when the demo ends
  /ask          in your own words, such as: a cosy film for a rainy Sunday
  /recommend    picks for you, each with its reason
  /like         films like Parasite, or any other
  /popular      a top ten; try the genre sci-fi
  /ratings      what you have rated
  /group        press Join, Add all who share, then Start a night; the sample members vote, and rate the film
  /club         stats has the club's past, and queue what is waiting; to play a round, use schedule and press
                Open the next round now, Vote, Close vote and We've watched it
  /compare      whose taste is closest to yours

Or just talk. This is the server's film channel, so "loved Fargo, hated Twilight" gets an offer to save.
To talk to the bot itself, mention it:

  @Usher I give Heat 4/5
  @Usher like Alien but funnier
  @Usher newer

The page does not always scroll to a new reply: "View response", at its top, does.
"Viewing as" switches to a sample member who has ratings already.
Unless USHER_OFFLINE is set, posters come from Wikipedia over the first minutes: those of the best-loved films,
and any other film's once it has been shown. They come much faster with your email address in USHER_CONTACT.
Ctrl+C ends the demo.
"""


class DemoBot(UsherBot):
    @property
    def contact(self) -> str:
        """Its application is made up, so a link to that would mislead whoever wants to get in touch."""
        return self.settings.contact


async def start_at_the_real_time(env: simcord.Env, bot: UsherBot) -> None:
    """simcord's clock starts in the past. The bot joins afterwards, or its jobs would make up for every missed run."""
    await env.advance_time(_behind(env))
    await env.restart_bot(bot)


async def keep_pace(
    env: simcord.Env, page: Preview, turn: asyncio.Lock, each_tick: Callable[[], Awaitable[None]]
) -> None:
    """Move the clock along until the page closes, and show the page whatever the bot does meanwhile."""
    closed = asyncio.ensure_future(page.wait_closed())
    while not (await asyncio.wait([closed], timeout=_TICK_SECONDS))[0]:
        async with turn:
            requests = len(env.http_requests)
            await env.advance_time(min(_behind(env), _LONGEST_STRIDE))
            page.capture_time = env.now()  # what "in 5 minutes" counts from
            await each_tick()
            # Only when there is news: the page refuses a press made on a drawing older than its last refresh.
            if len(env.http_requests) > requests and not closed.done():
                await page.refresh()


def _behind(env: simcord.Env) -> float:
    return max(0, (datetime.now(UTC) - env.now()).total_seconds())


async def run_demo(settings: Settings, training: Popen[bytes] | None, port: int | None, open_browser: bool) -> None:
    bot = DemoBot(settings, COGS)
    if training:
        await asyncio.to_thread(training.wait)
    await (await Store.open(settings.store_url)).close()  # or, with a model here, it would count as lost
    env = simcord.Env(discord.Client(intents=bot.intents), settle_timeout=60)
    await env.start()
    await start_at_the_real_time(env, bot)
    try:
        # It would download the full dataset, and its retraining would put the demo's ratings into that model.
        await bot.remove_cog("Maintenance")
        await _serve(env, bot, port, open_browser)
    finally:
        await bot.close()
        await env.shutdown()


async def _serve(env: simcord.Env, bot: UsherBot, port: int | None, open_browser: bool) -> None:
    assert bot.user
    posters = PosterFetcher(bot)
    await bot.user.edit(username="Usher")
    guild = env.create_guild("Film club")
    channel = guild.create_text_channel("films")
    managers = guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
    visitor = guild.add_member(env.create_user("you"), roles=[managers])
    samples = await add_sample_members(env, guild, bot.services)
    async with bot.services.store.writing() as db:
        await servers.update(db, guild.id, film_channel_id=channel.id)
    zone = get_localzone_name() or "UTC"
    await add_sample_club(
        bot.services,
        channel,
        visitor,
        {sample.name: sample.id for sample in samples},
        env.now().astimezone(ZoneInfo(zone)),
    )
    await visitor.slash(channel, "help")

    turn = asyncio.Lock()
    async with (
        env.preview(channel, viewers=[visitor, *samples], layout="channel", timezone=zone) as page,
        relaying(page.url, port, turn, bot.user.mention) as url,
    ):
        print(f"Usher's demo is at {url}")
        print(WHAT_TO_TRY, flush=True)
        if open_browser:
            # A text-mode browser would block here, so it gets a thread that nothing waits for.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        fetching = asyncio.create_task(posters.run())
        try:
            await keep_pace(env, page, turn, SampleMembers(bot, channel, samples).take_part)
        finally:
            fetching.cancel()
            await asyncio.wait([fetching])
