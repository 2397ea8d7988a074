"""Saving a history, all of it or none of it."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self

from data.catalogue.library import Library
from data.exports.history import History, LeftOut, NamedFilm, Statement
from data.imports import matching, preferences
from data.imports.combining import Incoming
from data.imports.matching import Matches, Progress, record_of
from data.imports.own_films import OwnFilms
from data.imports.receipts import Doubt, Receipt, Tally
from data.store import changes, films, members
from data.store.changes import Step
from data.store.database import Connection
from data.store.entries import Entry, Source


@dataclass(frozen=True)
class Import:
    """A history with its films matched. That is the slow part, so it is done before the transaction starts."""

    history: History
    statements: dict[NamedFilm, list[Statement]]
    matches: Matches

    @classmethod
    async def prepare(cls, library: Library, history: History, progress: Progress = lambda share: None) -> Self:
        """`progress` is told what share of the titles has been looked up."""
        statements = await asyncio.to_thread(_by_film, history)
        return cls(history, statements, await matching.match(library, list(statements), progress))

    async def save(self, db: Connection, member_id: int, source: Source = "import") -> Receipt:
        await members.enrol(db, member_id)
        history = self.history
        restored = await preferences.restore(db, member_id, history.preferences)
        own = await OwnFilms.read(db, member_id)
        film_ids = await asyncio.to_thread(self._film_ids, own)
        unmatched = {film_id: film for film, film_id in film_ids.items() if film_id in own}
        created = await own.save(db)
        stored = {film_id: created.get(film_id, film_id) for film_id in film_ids.values()}
        # Two matches may have been merged into one film since the library was loaded.
        current = await films.current_ids(db, stored.values(), member_id)
        incoming = await asyncio.to_thread(self._incoming, {f: current[stored[i]] for f, i in film_ids.items()}, source)
        change = await changes.apply(db, member_id, {film_id: said.onto for film_id, said in incoming.items()})
        return Receipt(
            service=history.service,
            tally=_tally(change.steps, incoming),
            unmatched=[self._left_out(film) for film in unmatched.values()],
            skipped=history.skipped,
            notes=history.notes + restored.notes(),
            doubts=[
                Doubt(
                    own_id=stored[film_id],
                    candidates=self.matches.near[film],
                    may_replace=incoming[current[stored[film_id]]].may_replace,
                )
                for film_id, film in unmatched.items()
                if film in self.matches.near
            ],
            change_ids=[change.id] if change.altered else [],
            created=list(created.values()),
            restored=restored,
        )

    def _film_ids(self, own: OwnFilms) -> dict[NamedFilm, int]:
        """A film that the member already has as their own goes before a guess by title, so it is never held twice."""
        by_id, by_title = self.matches.by_id, self.matches.by_title
        return {
            film: by_id.get(film) or own.find(record_of(film)) or by_title.get(film) or own.add(record_of(film))
            for film in self.statements
        }

    def _incoming(self, film_ids: dict[NamedFilm, int], source: Source) -> dict[int, Incoming]:
        by_id: dict[int, list[Statement]] = defaultdict(list)
        for film, statements in self.statements.items():
            by_id[film_ids[film]] += statements
        now = datetime.now(UTC)
        return {
            film_id: Incoming.of(statements, source, now, undated_replace=self.history.undated_replace)
            for film_id, statements in by_id.items()
        }

    def _left_out(self, film: NamedFilm) -> LeftOut:
        reason = "not sure which film this is" if film in self.matches.near else "not in the catalogue"
        place = self.statements[film][0].place
        return LeftOut(place, record_of(film).title, str(film.year or ""), f"{reason}; kept under this title")


def _by_film(history: History) -> dict[NamedFilm, list[Statement]]:
    statements: dict[NamedFilm, list[Statement]] = defaultdict(list)
    for statement in history.statements:
        statements[statement.film].append(statement)
    return dict(statements)


def _tally(steps: list[Step], incoming: dict[int, Incoming]) -> Tally:
    tally, blank = Tally(), Entry()
    for step in steps:
        said = incoming[step.film_id].entry
        if _standing(step.before) == _standing(step.after):
            tally.unchanged += 1
        elif step.before == blank:
            tally.added += 1
        else:
            tally.changed += 1
        tally.rated += said.stars is not None
        tally.only_seen += said.stars is None and said.has("seen")
        tally.saved += said.has("saved")
        if said.stars not in (None, step.after.stars):
            tally.outdated += incoming[step.film_id].may_replace
            tally.undated += not incoming[step.film_id].may_replace
    return tally


def _standing(entry: Entry) -> tuple[object, ...]:
    """What a member would call a change: not a later date for the same rating, nor a rated film marked as seen."""
    return entry.stars, bool(entry.stars) or entry.has("seen"), entry.has("saved"), entry.has("dismissed")
