"""The settings in Usher's own export, for a member who deleted everything and has come back."""

from pydantic import BaseModel

from data.imports.formats.export import Preferences
from data.store import entries, feeds, members
from data.store.database import Connection


class Restored(BaseModel):
    opted_out: bool = False
    shared_in: list[int] = []
    letterboxd: str | None = None
    withheld: bool = False
    """Whether the file has sharing or a link that was not restored."""

    def notes(self) -> list[str]:
        restored = {
            "your opt-out from training": self.opted_out,
            "sharing in the servers where you shared": self.shared_in,
            "your Letterboxd link": self.letterboxd,
        }
        names = [name for name, done in restored.items() if done]
        notes = [f"Also restored: {'; '.join(names)}. /privacy changes that."] if names else []
        if self.withheld:
            notes.append("You already had films here, so I left your sharing and your Letterboxd link as they are.")
        return notes


async def restore(db: Connection, member_id: int, saved: Preferences | None) -> Restored:
    """An opt-out always comes back. Consent does only from the member's own file, and only if they hold nothing."""
    restored = Restored()
    if saved is None:
        return restored
    if not saved.trains and await members.trains(db, member_id):
        await members.set_trains(db, member_id, False)
        restored.opted_out = True
    if saved.member_id != member_id:
        return restored
    unshared = sorted(set(saved.shared_in).difference(await members.shared_guilds(db, member_id)))
    username = saved.letterboxd if await feeds.read(db, member_id) is None else None
    if await entries.any_held(db, member_id):
        restored.withheld = bool(unshared or username)
        return restored
    restored.shared_in, restored.letterboxd = unshared, username
    for guild_id in unshared:
        await members.set_sharing(db, member_id, guild_id, True)
    if username:
        await feeds.link(db, member_id, username)
    return restored


async def take_back(db: Connection, member_id: int, restored: Restored) -> None:
    """An opt-out stays: undoing an import is no consent to training."""
    for guild_id in restored.shared_in:
        await members.set_sharing(db, member_id, guild_id, False)
    if (link := await feeds.read(db, member_id)) and link.username == restored.letterboxd:
        await feeds.unlink(db, member_id)
