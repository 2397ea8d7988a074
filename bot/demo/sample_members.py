"""The demo's sample members. They share their ratings, and take part in every movie night by pressing its buttons."""

import asyncio
import tomllib
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from importlib.resources import files

import numpy as np
import simcord

from bot.core.client import UsherBot
from bot.core.context import Services
from bot.features.nights.ballot import cast_vote
from bot.features.nights.verdict import rate_night
from bot.screens.group import tastes_of
from bot.ui.actions import ANYONE
from data.store import changes, members, nights
from data.store.nights import Night


async def add_sample_members(
    env: simcord.Env, guild: simcord.GuildHandle, services: Services
) -> list[simcord.MemberActor]:
    added = []
    for name, ratings in tomllib.loads(files(__package__).joinpath("members.toml").read_text("utf-8")).items():
        added.append(member := guild.add_member(env.create_user(name)))
        await _seed(services, member.id, guild.id, ratings)
    return added


async def _seed(services: Services, member_id: int, guild_id: int, ratings: dict[str, float]) -> None:
    found = {services.film_service.titles.match(title).movie_id: stars for title, stars in ratings.items()}
    today = datetime.now(UTC).date()
    # The first film listed is the latest, and was also watched a year before.
    edits = {
        film_id: changes.viewing(today - timedelta(days=1 + age * (age + 2)), stars, "command")
        for age, (film_id, stars) in enumerate(found.items())
        if film_id
    }
    rewatched = dict.fromkeys(list(edits)[:1], changes.viewing(today - timedelta(days=365), 4, "command"))
    async with services.store.writing() as db:
        await changes.apply(db, member_id, rewatched)
        await changes.apply(db, member_id, edits)
        await members.set_sharing(db, member_id, guild_id, True)
        # Invented tastes must not end up in the model that later demos reuse.
        await members.set_trains(db, member_id, False)


class SampleMembers:
    def __init__(self, bot: UsherBot, channel: simcord.ChannelHandle, actors: Sequence[simcord.MemberActor]) -> None:
        self._bot, self._channel, self._members = bot, channel, actors
        self._answered: set[int] = set()

    async def take_part(self) -> None:
        """Vote on a new ballot, and rate a film that has just ended."""
        guild_id = self._members[0].guild.id
        async with self._bot.services.store.reading() as db:
            current = [*await nights.under_way(db, guild_id), *await nights.history(db, guild_id, 0, 1)]
        for night in current:
            message_id = night.ballot_message_id if night.stage == "voting" else night.verdict_message_id
            if message_id and message_id not in self._answered:
                await self._answer(night, message_id)

    async def _answer(self, night: Night, message_id: int) -> None:
        services = self._bot.services
        async with services.store.reading() as db:
            on_ballot = [candidate.film_id for candidate in await nights.ballot(db, night.id)]
        film_ids = [night.film_id] if night.film_id else on_ballot
        message = next((message for message in self._channel.history() if message.id == message_id), None)
        if message is None or not film_ids:
            return
        self._answered.add(message_id)
        tastes = await tastes_of(services.context(ANYONE, night.guild_id, private=False), [m.id for m in self._members])
        ratings, predict = [taste.ratings for taste in tastes.values()], services.film_service.model.predict
        predicted = await asyncio.to_thread(lambda: np.array([predict(own, film_ids) for own in ratings]))
        for member, own, stars in zip(self._members, ratings, predicted, strict=True):
            if night.film_id:
                custom_id = rate_night.id(ANYONE, night.id, own.get(night.film_id, round(stars[0] * 2) / 2))
            else:
                # Each backs what is more their film than the others', which leaves a visitor's vote some weight.
                custom_id = cast_vote.id(ANYONE, night.id, film_ids[np.argmax(stars - predicted.mean(axis=0))])
            await member.click(message, custom_id=custom_id)
