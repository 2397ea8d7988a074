"""The demo's sample members. They share their ratings, and take part in every movie night by pressing its buttons."""

import asyncio
import tomllib
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from importlib.resources import files

import discord
import numpy as np
import simcord
from simcord.components import walk_components

from bot.core.client import UsherBot
from bot.core.context import Services
from bot.features.nights.attendance import answer_night
from bot.features.nights.ballot import cast_vote, vote_from_menu
from bot.features.nights.cards import MOST_WITH_BUTTONS
from bot.features.nights.turns import open_shortlist
from bot.features.nights.verdict import rate_in_verdict
from bot.screens.group import tastes_of
from bot.ui.actions import ANYONE
from data.store import changes, members, nights
from data.store.nights import Night
from engine.arrays import Floats
from engine.picks import MAX_STARS, MIN_STARS

_FILMS_RANKED = 3
_USUAL_ERROR = 0.8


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
        self._answered: set[tuple[object, ...]] = set()

    async def take_part(self) -> None:
        """Answer a new round in whichever way it asks, and rate a film that has just ended."""
        guild_id = self._members[0].guild.id
        async with self._bot.services.store.reading() as db:
            current = [*await nights.under_way(db, guild_id), *await nights.history(db, guild_id, 0, 1)]
            pickers = [await nights.picker(db, night.id) for night in current]
        for night, picker_id in zip(current, pickers, strict=True):
            message_id = night.ballot_message_id if night.stage == "voting" else night.verdict_message_id
            asked = (message_id, night.method, picker_id)
            message = next((message for message in self._channel.history() if message.id == message_id), None)
            if message and asked not in self._answered:
                self._answered.add(asked)
                if night.film_id:
                    await self._rate(night, night.film_id, message)
                elif not night.has_ballot:
                    await self._sign_up(night, picker_id, message)
                elif not await self._vote(night, message):
                    self._answered.remove(asked)

    async def _stars(self, night: Night, film_ids: list[int]) -> Floats:
        """members × films: their own stars, or else those predicted for them."""
        services = self._bot.services
        tastes = await tastes_of(services.context(ANYONE, night.guild_id, private=False), [m.id for m in self._members])
        model = services.film_service.model

        def stars(own: dict[int, float]) -> list[float]:
            return [own.get(film) or (model.predict(own, [film])[0] if film in model else 3) for film in film_ids]

        return await asyncio.to_thread(lambda: np.array([stars(taste.ratings) for taste in tastes.values()]))

    async def _rate(self, night: Night, film_id: int, message: discord.Message) -> None:
        # Rating exactly as predicted would make the predictions look better than they are.
        surprises = np.random.default_rng(night.id).normal(0, _USUAL_ERROR, len(self._members))
        given = np.clip((await self._stars(night, [film_id]))[:, 0] + surprises, MIN_STARS, MAX_STARS)
        for member, stars in zip(self._members, given, strict=True):
            await member.click(message, custom_id=rate_in_verdict.id(ANYONE, night.id, round(stars * 2) / 2))

    async def _vote(self, night: Night, message: discord.Message) -> bool:
        """Returns False while the ballot is empty."""
        async with self._bot.services.store.reading() as db:
            film_ids = [candidate.film_id for candidate in await nights.ballot(db, night.id)]
        if not film_ids:
            return False
        stars = await self._stars(night, film_ids)
        # Each backs what is more their film than the others', which leaves a visitor's vote some weight.
        for member, liking in zip(self._members, stars - stars.mean(axis=0), strict=True):
            favourites = [film_ids[place] for place in np.argsort(-liking)]
            if night.method == "vote" and len(film_ids) <= MOST_WITH_BUTTONS:
                await member.click(message, custom_id=cast_vote.id(ANYONE, night.id, favourites[0]))
                continue
            for film_id in favourites[: _FILMS_RANKED if night.method == "ranked" else 1]:
                await member.select(message, [str(film_id)], custom_id=vote_from_menu.id(ANYONE, night.id))
        return True

    async def _sign_up(self, night: Night, picker_id: int | None, message: discord.Message) -> None:
        for member in self._members:
            await member.click(message, custom_id=answer_night.id(ANYONE, night.id, "going"))
        if picker := next((member for member in self._members if member.id == picker_id), None):
            shortlist = (await picker.click(message, custom_id=open_shortlist.id(ANYONE, night.id))).response
            parts = walk_components(shortlist.components) if shortlist else ()
            if shortlist and (first := next((part for part in parts if part.get("label") == "Choose"), None)):
                await picker.click(shortlist, custom_id=first["custom_id"])
