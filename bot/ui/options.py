"""Slash-command options that several commands share, with their autocomplete."""

import asyncio
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from discord import app_commands
from discord.app_commands import Choice

from bot.services import Visit
from bot.ui import text
from bot.ui.errors import explain
from bot.ui.finding import CHOSEN_PREFIX, OWN_RATING_MARK
from bot.ui.replies import Interaction, visit_of
from data.nights.zones import suggest_zones, zone_label
from data.store import entries, shelves
from engine.picks import Depth

T = TypeVar("T")

_MAX_CHOICES = 25
_CHOICE_LENGTH = 100


class _Suggested(app_commands.Transformer["Any"]):
    """Free text with suggestions. Whatever was typed still reaches the command."""

    @property
    def max_value(self) -> int:
        return 200

    async def transform(self, interaction: Interaction, value: str) -> str:
        return value

    async def autocomplete(self, interaction: Interaction, value: float | str) -> list[Choice[Any]]:
        try:
            with interaction.client.admission.admit(interaction.user.id, "autocomplete"):
                return (await self.suggest(visit_of(interaction, "private"), str(value)))[:_MAX_CHOICES]
        except Exception as error:
            # A list of choices is all that autocomplete can show. Choosing this one keeps what was typed.
            typed = text.shorten(str(value), _CHOICE_LENGTH) or "?"
            return [Choice(name=text.shorten(explain(error), _CHOICE_LENGTH), value=typed)]

    async def suggest(self, visit: Visit, typed: str) -> list[Choice[str]]:
        raise NotImplementedError


class _Title(_Suggested):
    async def suggest(self, visit: Visit, typed: str) -> list[Choice[str]]:
        library = visit.library
        film_ids = (
            await library.search(typed, visit.member_id, _MAX_CHOICES) if typed.strip() else await _before_typing(visit)
        )
        films = await library.films(film_ids)
        async with visit.store.reading() as db:
            own = await entries.read(db, visit.member_id, film_ids)
        choices = []
        for film_id in film_ids:
            stars = own[film_id].stars
            name = text.label(films[film_id]) + (f"{OWN_RATING_MARK}{text.stars(stars)}" if stars else "")
            choices.append(Choice(name=name, value=f"{CHOSEN_PREFIX}{film_id}"))
        return choices


async def _before_typing(visit: Visit) -> list[int]:
    """The member's watchlist and latest ratings, then well-known films they have not rated."""
    async with visit.store.reading() as db:
        saved = await shelves.page(db, visit.member_id, "saved", "newest", 0, 5)
        rated = await shelves.page(db, visit.member_id, "rated", "newest", 0, 5)
    seen = (await visit.taste()).seen
    known = await asyncio.to_thread(visit.library.model.popular, n=_MAX_CHOICES, by="most-rated", exclude=seen)
    return list(dict.fromkeys([*saved, *rated, *(pick.movie_id for pick in known)]))


class _Genres(_Suggested):
    async def suggest(self, visit: Visit, typed: str) -> list[Choice[str]]:
        *earlier, last = (part.strip() for part in typed.split(","))
        model = visit.library.model
        fitting = [genre for genre in model.genres if last.casefold() in genre.casefold() and genre not in earlier]
        offers = (", ".join([*earlier, genre]) for genre in fitting or model.genres)
        return [Choice(name=offer, value=offer) for offer in offers if len(offer) <= _CHOICE_LENGTH]


class _Zone(_Suggested):
    async def suggest(self, visit: Visit, typed: str) -> list[Choice[str]]:
        return [Choice(name=zone_label(zone), value=zone) for zone in await asyncio.to_thread(suggest_zones, typed)]


if TYPE_CHECKING:
    Title = Annotated[str, _Title]
    Zone = Annotated[str, _Zone]
    Genres = Annotated[str, _Genres]
else:
    Title = app_commands.Transform[str, _Title]
    Zone = app_commands.Transform[str, _Zone]
    Genres = app_commands.Transform[str, _Genres]

DEPTHS: dict[Depth, str] = {"crowd-pleasers": "Crowd-pleasers", "balanced": "Balanced", "hidden-gems": "Hidden gems"}


def server_only(command: T) -> T:
    """Offer a command only in servers that have the bot.

    Not `guild_only` and `guild_install`: what those leave unsaid is inherited from the tree, which allows everything.
    """
    command = app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)(command)
    return app_commands.allowed_installs(guilds=True, users=False)(command)


def choices(labels: dict[Any, str]) -> list[Choice[Any]]:
    return [Choice(name=label, value=value) for value, label in labels.items()]
