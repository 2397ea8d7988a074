"""What Usher remembers of a conversation: the understood request and the list that answered it, never the words."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from pydantic import BaseModel, ValidationError

from data.members.listing import Listing
from data.store import conversations, panels
from data.store.database import Connection
from data.store.panels import ExpiredError
from engine.requests.assistant import Turn


class Conversation(BaseModel):
    turn: Turn = Turn()
    panel_id: int | None = None
    """A listing whose buttons may have changed what is shown since."""
    private: bool = False
    """Only the member has seen it, so a reply that builds on it must be private too."""


@dataclass(frozen=True)
class Recalled:
    conversation: Conversation
    earlier_pages: tuple[int, ...] = ()
    at: datetime | None = None


async def recall(db: Connection, member_id: int, channel_id: int, replied_to: int | None) -> Recalled:
    """What lies behind the message replied to or, failing that, the member's last reply in the channel."""
    row = await conversations.behind(db, channel_id, replied_to) if replied_to else None
    if not (row := row or await conversations.latest(db, member_id, channel_id)):
        return Recalled(Conversation())
    try:
        conversation = Conversation.model_validate_json(row.state)
    except ValidationError:
        return Recalled(Conversation())
    earlier: list[list[int]] = []
    if row.member_id != member_id:
        # Another member's reply can be built on only as far as the channel has seen it.
        conversation = Conversation() if conversation.private else Conversation(turn=conversation.turn)
    elif conversation.panel_id:
        with suppress(ExpiredError):
            pages = (await panels.read(db, member_id, conversation.panel_id, Listing)).pages
            *earlier, shown = [[slot[-1].movie_id for slot in page if slot] for page in pages] or [[]]
            conversation.turn = replace(conversation.turn, shown=tuple(shown))
    return Recalled(conversation, tuple(film for page in earlier for film in page), row.used_at)
