"""What an import did, in enough detail to report it, settle its doubts and take it back."""

from contextlib import suppress

from pydantic import BaseModel

from data.imports import preferences
from data.imports.combining import Incoming
from data.imports.history import GARBLED, LeftOut
from data.imports.preferences import Restored
from data.store import changes, entries, films, lists
from data.store.changes import NothingToUndoError
from data.store.database import Connection
from data.store.entries import IMPORTED, Entry
from data.store.films import FilmRecord
from data.tables.records import spreadsheet_csv
from data.tables.text import ASSUMED_ENCODING, ENCODING_CURE
from data.tables.values import quoted


class Tally(BaseModel):
    """Counts of films. The first three add up to all that the file names."""

    added: int = 0
    changed: int = 0
    unchanged: int = 0
    rated: int = 0
    only_seen: int = 0
    saved: int = 0
    viewings: int = 0
    lists: int = 0
    outdated: int = 0
    """Ratings that gave way to a newer one."""
    undated: int = 0
    """Ratings that gave way to another for want of a date."""


class Doubt(BaseModel):
    """A film that was kept as the member's own, and the catalogue's films that it might be."""

    own_id: int
    candidates: list[int]
    may_replace: bool = True


class Receipt(BaseModel):
    service: str
    tally: Tally
    unmatched: list[LeftOut]
    skipped: list[LeftOut]
    notes: list[str]
    doubts: list[Doubt]
    """Those still open."""
    change_ids: list[int]
    """The import's own change, then one for each doubt that was settled. Empty if there is nothing to undo."""
    created: list[int]
    """The films that the import added as the member's own."""
    created_lists: list[int] = []
    restored: Restored
    settled: list[int] = []
    """The own films that the member has since identified."""
    unmatched_ids: list[int] = []
    """The own film for each of `unmatched`."""
    repeats: int = 0
    """Rows that name a film which another row has named."""
    reading_id: int | None = None
    """The panel with the answers that the file was read by, if it waits to be read another way."""
    offers: dict[str, tuple[str, str]] = {}
    """Topics and answers that would change what was saved, by their labels."""
    can_change: bool = False

    @property
    def names_films(self) -> bool:
        return bool(self.tally.added or self.tally.changed or self.tally.unchanged)

    @property
    def garbled(self) -> list[LeftOut]:
        return [row for row in self.skipped if row.reason == GARBLED]

    def counts(self) -> dict[str, int]:
        return {
            "added": self.tally.added,
            "changed": self.tally.changed,
            "unchanged": self.tally.unchanged,
            "not matched": len(self.unmatched) - len(self.settled),
            "skipped": len(self.skipped),
        }

    def remarks(self) -> list[str]:
        """Everything that was assumed or that might surprise."""
        remarks = list(self.notes)
        if garbled := self.garbled:
            remarks.append(
                f"The file is not Unicode, so I read it as {ASSUMED_ENCODING}. Rows skipped because their titles match "
                f"no film and may be garbled: {len(garbled):,}, such as {quoted(garbled[0].title)}. {ENCODING_CURE}"
            )
        if self.repeats:
            remarks.append(f"Rows that name a film again, and are counted with it: {self.repeats:,}.")
        if self.tally.outdated:
            remarks.append(f"Ratings kept because yours here are newer: {self.tally.outdated:,}.")
        if self.tally.undated:
            remarks.append(f"Ratings kept because the file's differ but have no date: {self.tally.undated:,}.")
        if len(self.skipped) > len(garbled) and not self.names_films:
            remarks.append(f"Every row was skipped, starting at {self.skipped[0].place}: {self.skipped[0].reason}.")
        elif series := {row.title for row in self.skipped if row.reason.startswith("a series")}:
            remarks.append(f"Series skipped, as I keep only films: {len(series):,}, such as {quoted(min(series))}.")
        if self.counts()["not matched"]:
            remarks.append(
                "Films not matched are saved too, for your eyes only, and merge when the catalogue has them."
            )
        return remarks

    def left_out_csv(self) -> bytes:
        settled = {at for at, own_id in enumerate(self.unmatched_ids) if own_id in self.settled}
        unmatched = [row for at, row in enumerate(self.unmatched) if at not in settled]
        groups = {"not matched": unmatched, "skipped": self.skipped}
        rows = ((row.place, row.title, row.year, what, row.reason) for what, group in groups.items() for row in group)
        return spreadsheet_csv(("Where", "Title", "Year", "Outcome", "Reason"), rows)


async def drop_closed_doubts(db: Connection, member_id: int, receipt: Receipt) -> None:
    """The catalogue may have learned of a film since the import, or another import may have settled it."""
    still_own = await films.added_by(db, member_id)
    receipt.doubts = [doubt for doubt in receipt.doubts if doubt.own_id in still_own]


async def settle(db: Connection, member_id: int, receipt: Receipt, own_id: int, film_id: int | None) -> None:
    """Move what the member has for a doubtful film to the one that they chose. With None it stays their own."""
    await drop_closed_doubts(db, member_id, receipt)
    doubt = next((doubt for doubt in receipt.doubts if doubt.own_id == own_id), None)
    if doubt is None:
        return
    receipt.doubts.remove(doubt)
    if film_id is not None and film_id in doubt.candidates:
        film_id = (await films.current_ids(db, [film_id], member_id))[film_id]
        entry = (await entries.read(db, member_id, [own_id]))[own_id]
        # A rating that the member has given the film since the import has a true date.
        said = Incoming(entry, may_replace=doubt.may_replace or entry.source not in IMPORTED)
        change = await changes.apply(db, member_id, {own_id: lambda _: Entry(), film_id: said.onto})
        await films.identify_own(db, member_id, own_id, film_id)
        receipt.change_ids.append(change.id)
        receipt.settled.append(own_id)


async def choices_made(db: Connection, member_id: int, receipt: Receipt) -> dict[FilmRecord, int | None]:
    """The film that the member chose for each doubtful one, to outlast an undo that deletes those."""
    targets = await films.own_merges(db, member_id) if receipt.settled else {}
    return {record: targets.get(own_id) for own_id, record in (await films.read(db, receipt.settled)).items()}


async def settle_again(db: Connection, member_id: int, receipt: Receipt, choices: dict[FilmRecord, int | None]) -> None:
    doubtful = await films.read(db, [doubt.own_id for doubt in receipt.doubts] if choices else [])
    for own_id, record in doubtful.items():
        if record in choices:
            await settle(db, member_id, receipt, own_id, choices[record])


async def undo(db: Connection, member_id: int, receipt: Receipt) -> int:
    """Put back what the import overwrote and remove what it added. Returns how many films that concerned."""
    for own_id in receipt.settled:
        await films.identify_own(db, member_id, own_id, None)
    undone: set[int] = set()
    # Newest first, so the count is that of the import's own change.
    for change_id in reversed(receipt.change_ids):
        undone = await changes.pass_on(db, member_id, change_id)
        with suppress(NothingToUndoError):
            undone |= {step.film_id for step in await changes.undo(db, member_id, change_id)}
    if not undone:
        raise NothingToUndoError
    # An own film that an earlier import added may have been kept only by this one.
    await films.drop_unused_own(db, member_id, sorted({*receipt.created, *undone.intersection(receipt.unmatched_ids)}))
    await lists.drop_empty(db, member_id, receipt.created_lists)
    await preferences.take_back(db, member_id, receipt.restored)
    for part in (receipt.change_ids, receipt.doubts, receipt.settled, receipt.unmatched, receipt.skipped):
        part.clear()
    receipt.reading_id = None
    return len(undone)
