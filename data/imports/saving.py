"""Saving a history, all of it or none of it. A film that matches nothing is added for that member alone."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import Self

from data.catalogue.matching import contradict
from data.catalogue.service import FilmService
from data.imports import matching, preferences
from data.imports.combining import Incoming
from data.imports.history import History, LeftOut, NamedFilm, Statement
from data.imports.matching import Matches, Progress, record_of
from data.imports.preferences import Restored
from data.imports.receipts import Doubt, Receipt, Tally
from data.store import changes, entries, films, lists
from data.store.changes import Step
from data.store.database import Connection
from data.store.entries import Entry, Source
from data.store.films import OUTSIDE_IDS, FilmRecord

# A file of nothing but namesakes with different ids must not take quadratic time.
_MAX_NAMESAKES = 20
_SERIES = "a series, not a film"


class OwnFilms:
    """A member's own films as an import finds them. Those that it adds have negative draft ids."""

    def __init__(self, records: dict[int, FilmRecord], merged: dict[int, int]) -> None:
        self._records = records
        self._merged = merged
        self._draft_ids: list[int] = []
        self._improved: set[int] = set()
        self._by_key: dict[Hashable, list[int]] = defaultdict(list)
        for film_id in records:
            self._index(film_id)

    @classmethod
    async def read(cls, db: Connection, member_id: int) -> Self:
        targets = await films.own_merges(db, member_id)
        merged = {film_id: target for film_id, target in targets.items() if target is not None}
        return cls(await films.read(db, targets), merged)

    def find(self, film: FilmRecord) -> int | None:
        """The own film that this is, or the film that one has since turned out to be. It learns any new ids."""
        candidates = (film_id for key in _keys(film) for film_id in self._by_key.get(key, ())[:_MAX_NAMESAKES])
        film_id = next((film_id for film_id in candidates if not contradict(film, self._records[film_id])), None)
        if film_id is None:
            return None
        if film_id in self._merged:
            return self._merged[film_id]
        known = self._records[film_id]
        improved = replace(known, **{name: getattr(known, name) or getattr(film, name) for name in OUTSIDE_IDS})
        if improved != known:
            self._records[film_id] = improved
            self._improved.add(film_id)
            self._index(film_id)
        return film_id

    def add(self, film: FilmRecord) -> int:
        draft_id = -len(self._draft_ids) - 1
        self._draft_ids.append(draft_id)
        self._records[draft_id] = film
        self._index(draft_id)
        return draft_id

    def __contains__(self, film_id: int) -> bool:
        return film_id in self._records

    @property
    def added(self) -> dict[int, FilmRecord]:
        return {draft_id: self._records[draft_id] for draft_id in self._draft_ids}

    @property
    def improved(self) -> dict[int, FilmRecord]:
        return {film_id: self._records[film_id] for film_id in self._improved if film_id > 0}

    def _index(self, film_id: int) -> None:
        for key in _keys(self._records[film_id]):
            self._by_key[key].append(film_id)


def _keys(film: FilmRecord) -> Iterator[Hashable]:
    yield from ((name, getattr(film, name)) for name in ("imdb_id", "tmdb_id") if getattr(film, name))
    yield film.title.casefold(), film.year


@dataclass(frozen=True)
class Draft:
    """An import worked out on one version of the member's data, with only the writing left to do."""

    version: object
    improved: dict[int, FilmRecord]
    draft_ids: list[int]
    new_films: films.NewOwnFilms
    change: changes.Draft
    receipt: Receipt
    """With draft ids."""


async def _version(db: Connection, member_id: int) -> object:
    return await entries.version(db, member_id), await films.merges_version(db, member_id)


@dataclass(frozen=True)
class Import:
    """A history that is ready to save. `prepare` and `draft` do all that needs no write lock."""

    history: History
    statements: dict[NamedFilm, list[Statement]]
    combine: Callable[[list[Statement]], Incoming]
    incoming: dict[NamedFilm, Incoming]
    matches: Matches

    @classmethod
    async def prepare(
        cls,
        film_service: FilmService,
        history: History,
        progress: Progress = lambda share: None,
        source: Source = "import",
    ) -> Self:
        """`progress` is told what share of the titles has been looked up."""
        statements = await asyncio.to_thread(_by_film, history)
        matches = await matching.match(film_service, list(statements), progress)
        history, statements = await asyncio.to_thread(_without_unconfirmed, history, statements, matches)
        combine = partial(Incoming.of, source=source, now=datetime.now(UTC), undated_replace=history.undated_replace)
        incoming = await asyncio.to_thread(lambda: {film: combine(said) for film, said in statements.items()})
        return cls(history, statements, combine, incoming, matches)

    async def draft(self, db: Connection, member_id: int) -> Draft:
        """Only reads, so give it a snapshot. Films that the catalogue lacks will be added as the member's own."""
        version, own = await _version(db, member_id), await OwnFilms.read(db, member_id)
        found = await asyncio.to_thread(lambda: {film: self._draft_id(film, own) for film in self.statements})
        # A match may have been merged into another film since the film service was loaded.
        current = await films.current_ids(db, [film_id for film_id in found.values() if film_id > 0], member_id)
        held = await entries.read(db, member_id, sorted(current.values()))

        def work_out() -> Draft:
            ids, added = {film: current.get(film_id, film_id) for film, film_id in found.items()}, own.added
            incoming = self._incoming_by_id(ids)
            edits = {film_id: said.onto for film_id, said in incoming.items()}
            change = changes.Draft(db, member_id, edits, held | dict.fromkeys(added, Entry()))
            unmatched = {film_id: film for film, film_id in found.items() if film_id in own}
            new_films = films.NewOwnFilms(db, member_id, list(added.values()))
            receipt = self._receipt(ids, unmatched, incoming, change.steps)
            return Draft(version, own.improved, list(added), new_films, change, receipt)

        return await asyncio.to_thread(work_out)

    async def save(self, db: Connection, member_id: int, draft: Draft | None = None) -> Receipt:
        """A `draft` spares other writers most of their wait. One that is out of date is made afresh."""
        change_id = await changes.begin(db, member_id)
        if draft is None or draft.version != await _version(db, member_id):
            draft = await self.draft(db, member_id)
        receipt = draft.receipt
        receipt.restored = await preferences.restore(db, member_id, self.history.preferences)
        receipt.notes += receipt.restored.notes()
        await films.update(db, draft.improved)
        receipt.created = await draft.new_films.add(db)
        stored_ids = dict(zip(draft.draft_ids, receipt.created, strict=True))
        receipt.unmatched_ids = [stored_ids.get(film_id, film_id) for film_id in receipt.unmatched_ids]
        for doubt in receipt.doubts:
            doubt.own_id = stored_ids.get(doubt.own_id, doubt.own_id)
        receipt.created_lists = await lists.create(db, member_id, self.history.lists)
        await draft.change.write(db, change_id, stored_ids)
        receipt.change_ids = [change_id] if draft.change.alters else []
        return receipt

    def _draft_id(self, film: NamedFilm, own: OwnFilms) -> int:
        """A film that the member already has as their own goes before a guess by title, so it is never held twice."""
        if film_id := self.matches.by_id.get(film):
            return film_id
        if film in self.matches.contradicted:
            # With the id, it would later be merged into the very film that it is not.
            record = FilmRecord(film.title, film.year)
            return own.find(record) or own.add(record)
        record = record_of(film)
        return own.find(record) or self.matches.by_title.get(film) or own.add(record)

    def _incoming_by_id(self, film_ids: dict[NamedFilm, int]) -> dict[int, Incoming]:
        """A file may name one film in several ways. Only those films' statements need combining again."""
        incoming = {film_id: self.incoming[film] for film, film_id in film_ids.items()}
        name_counts = Counter(film_ids.values())
        joined: dict[int, list[Statement]] = defaultdict(list)
        for film, film_id in film_ids.items():
            if name_counts[film_id] > 1:
                joined[film_id] += self.statements[film]
        return incoming | {film_id: self.combine(statements) for film_id, statements in joined.items()}

    def _receipt(
        self,
        ids: dict[NamedFilm, int],
        unmatched: dict[int, NamedFilm],
        incoming: dict[int, Incoming],
        steps: list[Step],
    ) -> Receipt:
        """`unmatched` are the member's own films. What only the transaction can tell is left empty."""
        near = self.matches.near
        rows = len({statement.place for said in self.statements.values() for statement in said})
        return Receipt(
            service=self.history.service,
            tally=_tally(steps, incoming, len(self.history.lists)),
            repeats=rows - len(incoming),
            unmatched=[self._left_out(film) for film in unmatched.values()],
            unmatched_ids=list(unmatched),
            skipped=self.history.skipped,
            notes=self.history.columns + self.history.notes,
            doubts=[
                Doubt(own_id=own_id, candidates=near[film], may_replace=incoming[ids[film]].may_replace)
                for own_id, film in unmatched.items()
                if film in near
            ],
            change_ids=[],
            created=[],
            restored=Restored(),
        )

    def _left_out(self, film: NamedFilm) -> LeftOut:
        reason = "not sure which film this is" if film in self.matches.near else "not in the catalogue"
        place = self.statements[film][0].place
        if film in self.matches.contradicted:
            reason = "its id is that of a film with another title and year"
        return LeftOut(place, record_of(film).title, str(film.year or ""), f"{reason}; kept under this title")


def _by_film(history: History) -> dict[NamedFilm, list[Statement]]:
    statements: dict[NamedFilm, list[Statement]] = defaultdict(list)
    for statement in history.statements:
        statements[statement.film].append(statement)
    return dict(statements)


def _without_unconfirmed(
    history: History, statements: dict[NamedFilm, list[Statement]], matches: Matches
) -> tuple[History, dict[NamedFilm, list[Statement]]]:
    """Skips the lines that only a match could have shown to be films, or to be spelt right."""
    kept = {}
    skipped: dict[str, LeftOut] = {}
    for film, said in statements.items():
        as_series = _SERIES if film.year else f"{_SERIES}; for a film of that name, add its year"
        is_series = film in matches.series and not any(line.is_film for line in said)
        reasons = [as_series if is_series else line.unless_matched for line in said]
        if film in matches.by_id or film in matches.by_title or not all(reasons):
            kept[film] = said
        else:
            for line, reason in zip(said, reasons, strict=True):
                skipped[line.place] = LeftOut(line.place, film.title, str(film.year or ""), reason)
    return replace(history, skipped=[*history.skipped, *skipped.values()]), kept


def _tally(steps: list[Step], incoming: dict[int, Incoming], list_count: int) -> Tally:
    tally, blank = Tally(lists=list_count), Entry()
    for step in steps:
        said = incoming[step.film_id].entry
        if _visible_state(step.before) == _visible_state(step.after):
            tally.unchanged += 1
        elif step.before == blank:
            tally.added += 1
        else:
            tally.changed += 1
        tally.rated += said.stars is not None
        tally.only_seen += said.stars is None and said.has("seen")
        tally.saved += said.has("saved")
        tally.viewings += len(said.viewings)
        if said.stars not in (None, step.after.stars):
            if incoming[step.film_id].may_replace:
                tally.outdated += 1
            else:
                tally.undated += 1
    return tally


def _visible_state(entry: Entry) -> tuple[object, ...]:
    """What a member would call a change: not a later date for the same rating, nor a rated film marked as seen."""
    seen = bool(entry.stars) or entry.has("seen")
    return entry.stars, seen, entry.has("saved"), entry.has("dismissed"), entry.viewings, entry.lists
