"""How what a file says of a film combines with what the member already has."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self, cast, get_args

from data.exports.history import Statement
from data.store.entries import Entry, Source


@dataclass(frozen=True)
class Incoming:
    """All of a file's statements about one film. One without a date is saved as made now."""

    entry: Entry
    dated: bool = True
    """Whether the rating's time is the file's."""
    may_replace: bool = True
    """A rating without a date cannot be shown to be the newer one, so it replaces none unless the member says so."""

    @classmethod
    def of(
        cls, statements: Sequence[Statement], source: Source, now: datetime, *, undated_replace: bool = False
    ) -> Self:
        def first(shelf: str) -> datetime | None:
            return min((statement.at or now for statement in statements if statement.shelf == shelf), default=None)

        entry = Entry(seen_at=first("seen"), saved_at=first("saved"), dismissed_at=first("dismissed"))
        ratings = [statement for statement in statements if statement.stars]
        if not ratings:
            return cls(entry)
        # A diary's rating was the one at that viewing, so a current one beats it. Of equals, the later row wins.
        best = max(reversed(ratings), key=lambda said: (said.shelf == "rated", said.at is not None, said.at or now))
        source = cast(Source, best.source) if best.source in get_args(Source) else source
        entry = replace(entry, stars=best.stars, rated_at=best.at or now, source=source)
        dated = best.at is not None
        return cls(entry, dated, may_replace=dated or undated_replace)

    def onto(self, held: Entry) -> Entry:
        """The entry after the import. Doing it again changes nothing, and nothing older replaces anything newer."""
        new = self.entry
        result = replace(held, seen_at=held.seen_at or new.seen_at)
        if new.stars and not (held.rated_at and (_after(held.rated_at, new.rated_at) or not self.may_replace)):
            if new.stars != held.stars:
                result = replace(result, stars=new.stars, rated_at=new.rated_at, source=new.source)
            elif self.dated:
                result = replace(result, rated_at=new.rated_at)
        if new.dismissed_at and not held.dismissed_at and not _after(held.saved_at, new.dismissed_at):
            result = replace(result, dismissed_at=new.dismissed_at)
        if new.saved_at:
            outdated = _after(_settled_at(held), new.saved_at)
            return result if held.saved_at or outdated else replace(result, saved_at=new.saved_at)
        if result != held and _after(_settled_at(new), held.saved_at):
            return replace(result, saved_at=None)
        return result


def _settled_at(entry: Entry) -> datetime | None:
    """When the member last did something that takes a film off a watchlist."""
    return max(filter(None, (entry.rated_at, entry.seen_at, entry.dismissed_at)), default=None)


def _after(one: datetime | None, other: datetime | None) -> bool:
    return one is not None and other is not None and one > other
