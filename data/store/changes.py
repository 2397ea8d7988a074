"""The one way to change a member's entries, and to take a change back."""

import asyncio
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from typing import TypeVar

import sqlalchemy as sa
from pydantic import TypeAdapter

from data.store import entries, films, members
from data.store.database import Connection
from data.store.entries import Entry, Mark, Source
from data.store.lists import one_each
from data.store.schema import change_steps, changes
from data.store.statements import Rows, batches, value_by_key, write_rows
from data.store.viewings import in_order
from engine.errors import UsherError

UNDO_PERIOD = timedelta(days=30)

Edit = Callable[[Entry], Entry]
T = TypeVar("T")

_CREATE = sa.insert(changes).returning(changes.c.id)
_ADD_STEP = sa.insert(change_steps)
_UPDATE_STEP = sa.update(change_steps).where(
    change_steps.c.change_id == sa.bindparam("change"), change_steps.c.film_id == sa.bindparam("film")
)
_ENTRY_JSON = TypeAdapter(Entry)
# Fields that only make sense together, so an undo restores all of a group or none of it.
_FACETS = (("stars", "rated_at", "source"), ("seen_at",), ("saved_at",), ("dismissed_at",))


class NothingToUndoError(UsherError):
    def __init__(self) -> None:
        super().__init__("There is nothing to undo: it was already undone or changed since, or it is too old.")


@dataclass(frozen=True)
class Step:
    film_id: int
    before: Entry
    after: Entry


@dataclass(frozen=True)
class Change:
    id: int
    steps: list[Step]
    """One for each film asked for, altered or not. A merged film appears under the id that it has now."""

    @property
    def altered(self) -> bool:
        """Whether there is anything to undo."""
        return any(step.before != step.after for step in self.steps)


class Draft:
    """Edits worked out on the `held` entries, and ready to write. Many are best drafted before the transaction."""

    def __init__(self, db: Connection, member_id: int, edits: Mapping[int, Edit], held: Mapping[int, Entry]) -> None:
        self.steps = [Step(film_id, entry, edits[film_id](entry)) for film_id, entry in held.items()]
        altered = [step for step in self.steps if step.before != step.after]
        self.alters = bool(altered)
        self._entries = entries.Replacement(db, member_id, {step.film_id: step.after for step in altered}, held)
        self._steps = Rows(db, _ADD_STEP, list(map(_step_row, altered)))

    async def write(self, db: Connection, change_id: int, film_ids: Mapping[int, int] = {}) -> None:
        """`film_ids` has the store's id for each film that had only a draft id."""
        await self._entries.write(db, film_ids)
        await self._steps.write(db, change_id={None: change_id}, film_id=film_ids)


async def begin(db: Connection, member_id: int) -> int:
    """The id of a new change."""
    await members.enrol(db, member_id)
    change_id: int = await value_by_key(db, _CREATE, member_id=member_id, made_at=datetime.now(UTC))
    return change_id


async def apply(db: Connection, member_id: int, edits: Mapping[int, Edit]) -> Change:
    """Edit the member's entries for these films, as one change that can be undone."""
    change_id = await begin(db, member_id)
    current_ids = await films.current_ids(db, edits, member_id)
    edits = {current_ids[film_id]: edit for film_id, edit in edits.items()}
    steps: list[Step] = []
    for batch in batches(list(edits)):
        draft = Draft(db, member_id, edits, await entries.read(db, member_id, batch))
        await draft.write(db, change_id)
        steps += draft.steps
    return Change(change_id, steps)


def rating(stars: float, source: Source) -> Edit:
    return lambda entry: entry.rated(stars, source)


def viewing(day: date, stars: float | None, source: Source, *, rewatch: bool = False) -> Edit:
    """Log a viewing. It marks the film seen, and its stars rate it as `Entry.watched` says."""
    return lambda entry: entry.watched(day, stars, source, rewatch)


def marking(mark: Mark, on: bool = True) -> Edit:
    return lambda entry: entry.marked(mark) if on else entry.unmarked(mark)


async def undo(db: Connection, member_id: int, change_id: int, film_id: int | None = None) -> list[Step]:
    """Take back a change, or its part for one film. Whatever the member has changed again since stays as it is."""
    await members.enrol(db, member_id)
    own_change = sa.select(changes.c.id).where(changes.c.id == change_id, changes.c.member_id == member_id)
    chosen: sa.ColumnElement[bool] = change_steps.c.change_id.in_(own_change)
    if film_id is not None:
        chosen &= change_steps.c.film_id == (await films.current_ids(db, [film_id], member_id))[film_id]
    rows = (await db.execute(sa.delete(change_steps).where(chosen).returning(change_steps))).all()
    undone: list[Step] = []
    for batch in batches(rows):
        now = await entries.read(db, member_id, [row.film_id for row in batch])
        steps = (
            Step(row.film_id, now[row.film_id], _reverted(now[row.film_id], row.before, row.after)) for row in batch
        )
        altered = [step for step in steps if step.before != step.after]
        await entries.write(db, member_id, {step.film_id: step.after for step in altered}, now)
        undone += altered
    if not undone:
        raise NothingToUndoError
    return undone


async def pass_on(db: Connection, member_id: int, change_id: int) -> set[int]:
    """Before a change is undone: undoing a later one that overwrote it must not bring it back. Returns those films."""
    await members.enrol(db, member_id)
    earlier, later = change_steps.alias(), change_steps.alias()
    own = sa.select(changes.c.id).where(changes.c.member_id == member_id)
    pairs = (
        sa.select(later, earlier.c.before, earlier.c.after)
        .join_from(earlier, later, later.c.film_id == earlier.c.film_id)
        .where(earlier.c.change_id == change_id, earlier.c.change_id.in_(own))
        .where(later.c.change_id.in_(own.where(changes.c.id > change_id)))
    )
    rows = []
    for batch in batches((await db.execute(pairs)).all()):
        await asyncio.sleep(0)
        for later_id, film_id, *states, undone_before, undone_after in batch:
            old = [_ENTRY_JSON.validate_json(state) for state in states]
            before, after = (_reverted(entry, undone_before, undone_after) for entry in old)
            if [before, after] != old:
                rows.append({"change": later_id, "film": film_id, "before": _as_json(before), "after": _as_json(after)})
    await write_rows(db, _UPDATE_STEP, rows)
    return {row["film"] for row in rows}


async def latest(db: Connection, member_id: int) -> int:
    """The id of the member's newest change that has not been undone."""
    has_steps = sa.exists().where(change_steps.c.change_id == changes.c.id)
    newest = sa.select(sa.func.max(changes.c.id)).where(changes.c.member_id == member_id, has_steps)
    change_id: int | None = await db.scalar(newest)
    if change_id is None:
        raise NothingToUndoError
    return change_id


async def expire(db: Connection) -> None:
    await db.execute(sa.delete(changes).where(changes.c.made_at < datetime.now(UTC) - UNDO_PERIOD))


def _step_row(step: Step) -> dict[str, object]:
    before, after = _as_json(step.before), _as_json(step.after)
    return {"change_id": None, "film_id": step.film_id, "before": before, "after": after}


def _as_json(entry: Entry) -> str:
    return _ENTRY_JSON.dump_json(entry, exclude_defaults=True).decode()


def _reverted(entry: Entry, before_json: str, after_json: str) -> Entry:
    before, after = _ENTRY_JSON.validate_json(before_json), _ENTRY_JSON.validate_json(after_json)
    untouched = (facet for facet in _FACETS if all(getattr(entry, name) == getattr(after, name) for name in facet))
    return replace(
        entry,
        viewings=in_order(_reverted_items(entry.viewings, before.viewings, after.viewings)),
        lists=one_each(_reverted_items(entry.lists, before.lists, after.lists)),
        **{name: getattr(before, name) for facet in untouched for name in facet},
    )


def _reverted_items(now: tuple[T, ...], before: tuple[T, ...], after: tuple[T, ...]) -> list[T]:
    """Without what the change added. What it removed comes back, unless its replacement was changed again."""
    if now == after:
        return list(before)
    held, added, removed = Counter(now), Counter(after) - Counter(before), Counter(before) - Counter(after)
    return list(((held - added) | removed if added <= held else held - added).elements())
