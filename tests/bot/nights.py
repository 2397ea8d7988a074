"""What the tests of groups and movie nights share."""

import re

import discord

from data.store import changes, members
from tests.bot.club import Seen

MINUTE, HOUR, DAY = 60, 3600, 86400


async def seed(person, ratings=(), stars=5, *, shares=False):
    """Ratings by title, as a dict or as a list that all get `stars`, without a command for each."""
    club = person.club
    given = ratings if isinstance(ratings, dict) else dict.fromkeys(ratings, stars)
    edits = {club.film(title).movie_id: changes.rating(value, "command") for title, value in given.items()}
    async with club.bot.services.store.writing() as db:
        await changes.apply(db, person.id, edits)
        await members.set_sharing(db, person.id, club.guild.id, shares)
    return person


async def set_sharing(person, sharing):
    async with person.club.bot.services.store.writing() as db:
        await members.set_sharing(db, person.id, person.club.guild.id, sharing)


async def sharers(club):
    async with club.bot.services.store.reading() as db:
        return set(await members.sharers(db, club.guild.id))


def moderator(club, name="mia"):
    role = club.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
    return club.join(name, roles=[role])


def posts(person, containing="", channel=None):
    """The messages that everyone in the channel sees, oldest first."""
    history = (channel or person.club.channel).history(viewer=person.actor)
    seen = (Seen(person, message) for message in history)
    return [post for post in seen if not post.private and containing in post.text]


async def open_ballot(person, *titles, **options):
    assert "The vote is open" in (await person.slash("night start", picks=0, **options)).text
    for title in titles:
        assert "is on the ballot" in (await person.slash("night nominate", title=title)).text
    return posts(person, "Movie night: vote")[-1]


async def planned(person, when="in 5 hours"):
    ballot = await open_ballot(person, "Heat 1995", when=when)
    await ballot.press("Vote")
    await ballot.press("Close vote")
    return ballot


def votes(ballot):
    return [int(count) for count in re.findall(r"(\d+) votes?", ballot.text)]


def pinged(club, heading):
    """Whom the announcements with this heading were allowed to ping."""
    sent = [r.json for r in club.env.http_requests if r.method == "POST" and r.path.endswith("/messages")]
    return [{int(user) for user in body["allowed_mentions"].get("users", [])} for body in sent if heading in str(body)]


async def wait(club, seconds):
    await club.env.advance_time(seconds)


async def outage(club, seconds):
    """The bot is down for this long, and then runs until its timer has fired."""
    await club.bot.close()
    await club.env.advance_time(seconds)
    await club.restart()
    await club.env.advance_time(20)


async def until(club, moment):
    """An outage that ends just as the timer next fires, 20 seconds after this moment."""
    await outage(club, (moment - club.env.now()).total_seconds())


def pinged_roles(club):
    """The first line of each message that was allowed to ping a role."""
    sent = [r.json for r in club.env.http_requests if isinstance(r.json, dict)]
    pinging = [body for body in sent if body.get("allowed_mentions", {}).get("roles")]
    return [body["components"][0]["components"][0]["content"].splitlines()[0] for body in pinging]
