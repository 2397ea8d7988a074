"""The services that a running bot holds, and the context of one request."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime

from pydantic import BaseModel

from bot.core.roster import Roster
from bot.core.settings import Settings
from data.catalogue.service import FilmService
from data.store import entries, panels, servers
from data.store.database import Store
from data.store.entries import Taste
from data.store.servers import ServerSettings
from data.wikimedia.wikidata import Wikidata
from engine.errors import UsherError


@dataclass
class PosterFiles:
    """For the demo, whose page cannot follow a link to a picture: cards attach these, and show no others."""

    jpegs: dict[str, bytes] = field(default_factory=dict)
    """By the poster's URL."""
    shown: list[int] = field(default_factory=list)
    """The films whose posters cards have asked for, the latest last."""


@dataclass
class Services:
    settings: Settings
    store: Store
    film_service: FilmService
    """Replaced whenever a new model is ready."""
    roster: Roster
    poster_files: PosterFiles | None = None

    def context(self, member_id: int, guild_id: int | None, *, private: bool) -> "Context":
        roster, files = self.roster.for_request(), self.poster_files
        return Context(
            self.settings, self.store, self.film_service, roster, member_id, guild_id, private, poster_files=files
        )


@dataclass(frozen=True)
class Context:
    """One request by one member, whether it came as a command, a button or a message."""

    settings: Settings
    store: Store
    film_service: FilmService
    roster: Roster
    member_id: int
    guild_id: int | None
    private: bool
    """Whether only the member will see the reply. If not, it must show nothing drawn from their ratings."""
    wikidata: Wikidata | None = field(default=None, kw_only=True)
    """For looking films up. Only commands and buttons have it: words from a message leave only at a press."""
    in_group_dm: bool = field(default=False, kw_only=True)
    """In a DM with other people, where the member has brought Usher along."""
    poster_files: PosterFiles | None = field(default=None, kw_only=True)

    @property
    def server_id(self) -> int:
        """`guild_id`, for what makes no sense in a DM."""
        if self.guild_id is None:
            raise UsherError("That only works in a server.")
        return self.guild_id

    async def server_settings(self) -> ServerSettings:
        async with self.store.reading() as db:
            return await servers.read(db, self.server_id)

    async def today(self) -> date:
        """Discord does not tell a member's time zone, so this goes by the server's."""
        settings = await self.server_settings() if self.guild_id else ServerSettings()
        return settings.day_at(datetime.now(UTC))

    async def taste(self) -> Taste:
        async with self.store.reading() as db:
            return await entries.taste(db, self.member_id)

    async def new_panel(self, state: BaseModel) -> int:
        """Stores state that is too large for a button's id, and returns the id to put there instead."""
        async with self.store.writing() as db:
            return await panels.create(db, self.member_id, state)

    async def panel(self, panel_id: int, kind: type[panels.State]) -> panels.State:
        async with self.store.reading() as db:
            return await panels.read(db, self.member_id, panel_id, kind)
