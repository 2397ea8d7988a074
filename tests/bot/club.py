"""Drives the real bot as members of a simulated server would, and reads its replies as they would."""

import re

from simcord.components import walk_components
from simcord.results import ResponseMessage

from bot import create_bot
from data.store import entries
from tests.bot.limits import BUTTON, STRING_SELECT, TEXT

HORROR = ["Halloween 1978", "The Exorcist", "A Nightmare on Elm Street 1984", "The Thing 1982", "The Evil Dead"]
FAMILY = ["Toy Story", "Finding Nemo", "the lion king", "Monsters Inc", "Aladdin 1992"]


class Seen:
    """A message as one person sees it. It is live: after a press it shows the redrawn card."""

    def __init__(self, person, message):
        self.person, self.id, self.channel_id = person, message.id, getattr(message, "channel_id", None)
        self.channel_id = self.channel_id or message.channel.id

    @property
    def _stored(self):
        return self.person.club.env.backend.get_message(self.channel_id, self.id)

    @property
    def message(self):
        return ResponseMessage(self.person.club.env, self._stored)

    @property
    def parts(self):
        return list(walk_components(self.message.components))

    @property
    def text(self):
        return "\n".join(part["content"] for part in self.parts if part["type"] == TEXT)

    @property
    def titles(self):
        """The films named in bold, in order."""
        return re.findall(r"\*\*([^*\n]+)\*\* \(\d{4}\)", self.text)

    @property
    def labels(self):
        return [part["label"] for part in self.parts if part["type"] == BUTTON]

    @property
    def private(self):
        return self.message.ephemeral

    async def file(self, name):
        return await next(item for item in self.message.attachments if item.filename == name).read()

    def by(self, person):
        """The same message, in someone else's hands."""
        return Seen(person, self)

    async def press(self, label, nth=0):
        """Returns the message that answers: this one redrawn, or a new one."""
        return self.person.seeing(await self._click(label, nth))

    async def choose(self, placeholder, label):
        menu = next(p for p in self.parts if p["type"] == STRING_SELECT and p["placeholder"].startswith(placeholder))
        value = next(option["value"] for option in menu["options"] if option["label"].startswith(label))
        return self.person.seeing(await self.actor.select(self.message, [value], custom_id=menu["custom_id"]))

    async def pick(self, placeholder, *handles):
        """Choose members, roles or channels in a menu of them."""
        menu = next(part for part in self.parts if part.get("placeholder", "").startswith(placeholder))
        return self.person.seeing(await self.actor.select(self.message, list(handles), custom_id=menu["custom_id"]))

    async def fill_in(self, label, **values):
        """Press a button that opens a form, and submit it."""
        return self.person.seeing(await self.actor.submit_modal(await self._click(label, 0), values))

    @property
    def actor(self):
        in_server = self.person.club.env.backend.get_channel(self.channel_id).guild_id
        return self.person.actor if in_server else self.person.actor.user

    async def _click(self, label, nth):
        matching = [part for part in self.parts if part["type"] == BUTTON and part["label"] == label]
        assert len(matching) > nth, f"No {label!r} among {self.labels} under {self.text!r}"
        return await self.actor.click(self.message, custom_id=matching[nth]["custom_id"])


class Person:
    def __init__(self, club, actor):
        self.club, self.actor, self.id = club, actor, actor.id

    def seeing(self, result):
        assert result.acknowledged
        return Seen(self, result.followups[-1] if result.followups else result.response)

    async def slash(self, command, /, **options):
        return self.seeing(await self.actor.slash(self.club.channel, command, **options))

    async def slash_in_dm(self, command, /, **options):
        return self.seeing(await self.actor.user.slash(command, **options))

    async def say(self, content, channel=None, **options):
        """Write in a channel. Returns the bot's answer, or None if it kept quiet."""
        channel = channel or self.club.channel
        self.said = await self.actor.send(channel, content, **options)
        return self._answer_in(channel)

    async def mention(self, content, channel=None):
        return await self.say(f"{self.club.bot.user.mention} {content}", channel)

    async def dm(self, content, **options):
        self.said = await self.actor.send_dm(content, **options)
        return self._answer_in(self.actor.user.dm_channel)

    def _answer_in(self, channel):
        answers = [message for message in channel.history() if message.id > self.said.id]
        assert len(answers) <= 1
        return Seen(self, answers[0]) if answers else None

    async def suggestions(self, command, option, typed):
        return await self.actor.autocomplete(self.club.channel, command, option, typed)

    async def rate_all(self, titles, stars=5):
        for title in titles:
            assert "Rated" in (await self.slash("rate", title=title, stars=stars)).text

    async def entries(self):
        """What the store holds, by title."""
        services = self.club.bot.services
        async with services.store.reading() as db:
            own = await entries.read_all(db, self.id)
        films = await services.film_service.films(own)
        return {films[film_id].title: entry for film_id, entry in own.items()}

    async def ratings(self):
        return {title: entry.stars for title, entry in (await self.entries()).items() if entry.stars}


class Club:
    """A server with one channel, and the bot in it."""

    def __init__(self, env):
        self.env = env
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("films")
        self.people = []

    @property
    def bot(self):
        return self.env.bot

    def join(self, name, **options):
        self.people.append(Person(self, self.guild.add_member(self.env.create_user(name), **options)))
        return self.people[-1]

    def film(self, typed):
        film_service = self.bot.services.film_service
        return film_service.model.film(film_service.titles.match(typed).movie_id)

    async def restart(self):
        old = self.bot
        await self.env.restart_bot(create_bot())
        await old.close()
