"""One exchange of a conversation: where it takes place, and what came before it."""

from dataclasses import dataclass, replace

from bot.core.context import Context
from data.members.conversation import Conversation, Recalled, recall
from data.store import conversations
from engine.requests.assistant import Assistant, Turn
from engine.requests.reading import Asked


@dataclass
class Exchange:
    ctx: Context
    channel_id: int
    replied_to: int | None = None
    """The id of the bot's message that the member replied to."""
    replied_group: int | None = None
    """The group whose card that is."""
    _row_id: int | None = None

    @property
    def assistant(self) -> Assistant:
        return Assistant(self.ctx.film_service.model, self.ctx.film_service.titles)

    async def recall(self) -> Recalled:
        async with self.ctx.store.reading() as db:
            return await recall(db, self.ctx.member_id, self.channel_id, self.replied_to)

    def must_hide(self, before: Conversation) -> bool:
        """Whether the channel would learn something that only the member has seen."""
        return before.private and not self.ctx.private

    async def remember(self, turn: Turn, panel_id: int | None = None, *, private: bool = False) -> None:
        ctx = self.ctx
        state = Conversation(turn=turn, panel_id=panel_id, private=private or ctx.private)
        async with ctx.store.writing() as db:
            self._row_id = await conversations.add(
                db, ctx.member_id, ctx.guild_id, self.channel_id, state.model_dump_json(exclude_defaults=True)
            )

    async def note(self, asked: Asked, focus: int) -> None:
        """Remembers the film that was spoken of, and keeps the last request."""
        recalled = await self.recall()
        before = recalled.conversation
        if self.must_hide(before) and asked.films:
            before = Conversation()
        turn = replace(self.assistant.note(before.turn, asked), focus=focus)
        await self.remember(turn, before.panel_id, private=before.private)

    async def posted(self, message_id: int) -> None:
        """So that a reply to that message finds what was remembered."""
        if self._row_id is not None:
            async with self.ctx.store.writing() as db:
                await conversations.posted(db, self._row_id, message_id)
