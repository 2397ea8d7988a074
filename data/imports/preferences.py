"""The settings in Usher's own export, for a member who deleted everything and has come back."""

from pydantic import BaseModel

from data.imports.formats.export import Preferences
from data.store import entries, feeds, members
from data.store.database import Connection


class Restored(BaseModel):
    opted_out: bool = False
    shared_in: list[int] = []
    letterboxd: str | None = None

    def notes(self) -> list[str]:
        restored = {
            "your opt-out from training": self.opted_out,
            "sharing in the servers where you shared": self.shared_in,
            "your Letterboxd link": self.letterboxd,
        }
        names = [name for name, done in restored.items() if done]
        return [f"Also restored: {'; '.join(names)}. /privacy changes that."] if names else []


async def restore(db: Connection, member_id: int, saved: Preferences | None) -> Restored:
    """Consent comes back only from the member's own file, and never over choices made since: they must hold nothing."""
    restored = Restored()
    if saved is None or await entries.any_held(db, member_id):
        return restored
    if not saved.trains and await members.trains(db, member_id):
        await members.set_trains(db, member_id, False)
        restored.opted_out = True
    if saved.member_id == member_id:
        restored.shared_in = sorted(set(saved.shared_in).difference(await members.shared_guilds(db, member_id)))
        for guild_id in restored.shared_in:
            await members.set_sharing(db, member_id, guild_id, True)
        if saved.letterboxd and await feeds.read(db, member_id) is None:
            await feeds.link(db, member_id, saved.letterboxd)
            restored.letterboxd = saved.letterboxd
    return restored


async def take_back(db: Connection, member_id: int, restored: Restored) -> None:
    """An opt-out stays: undoing an import is no consent to training."""
    for guild_id in restored.shared_in:
        await members.set_sharing(db, member_id, guild_id, False)
    if (link := await feeds.read(db, member_id)) and link.username == restored.letterboxd:
        await feeds.unlink(db, member_id)
