"""How what a file says of a film combines with what the member already has."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self, cast, get_args

from data.imports.history import Statement
from data.store.entries import UNDATED, Entry, Source
from data.store.lists import one_each
from data.store.viewings import Viewing, in_order, unpaired

_SOURCES = get_args(Source)
_BLANK = Entry()


@dataclass(frozen=True)
class Incoming:
    """All of a file's statements about one film. One without a date is saved as made now."""

    entry: Entry
    may_replace: bool = True
    """A rating without a date cannot be shown to be the newer one, so it replaces none unless the member says so."""
    rated_in: Viewing | None = None
    """The viewing that the rating is taken from. Once it is in the diary, its stars are no news."""

    @classmethod
    def of(
        cls, statements: Sequence[Statement], source: Source, now: datetime, *, undated_replace: bool = False
    ) -> Self:
        def earliest(shelf: str) -> datetime | None:
            return min((statement.at or now for statement in statements if statement.shelf == shelf), default=None)

        def authority(rating: Statement) -> tuple[bool, bool, datetime]:
            """A diary's rating was the one at that viewing, so a current one beats it, if it has a date."""
            return rating.at is not None, rating.shelf == "rated", rating.at or now

        marks = Entry(
            seen_at=earliest("seen"),
            saved_at=earliest("saved"),
            dismissed_at=earliest("dismissed"),
            viewings=in_order(statement.viewing for statement in statements if statement.viewing),
            lists=one_each(statement.listed for statement in statements if statement.listed),
        )
        ratings = [statement for statement in statements if statement.stars and statement.shelf != "logged"]
        if not ratings:
            return cls(marks)
        rating = max(reversed(ratings), key=authority)  # of equals, the later row wins
        if rating.source in _SOURCES:
            source = cast(Source, rating.source)
        if rating.at is None and source == "import":
            source = UNDATED
        entry = replace(marks, stars=rating.stars, rated_at=rating.at or now, source=source)
        return cls(entry, (rating.at is not None and source != UNDATED) or undated_replace, rating.viewing)

    def onto(self, held: Entry) -> Entry:
        """The entry after the import. Doing it again changes nothing, and nothing older replaces anything newer."""
        if held == _BLANK:
            return self.entry
        result = self._with_marks(held)
        viewings = self._viewings(held, revised=result.rated_at != held.rated_at)
        return replace(result, viewings=viewings, lists=one_each([*held.lists, *self.entry.lists]))

    def _viewings(self, held: Entry, *, revised: bool) -> tuple[Viewing, ...]:
        """One of the same day is the same viewing. It takes the file's stars if it has none, or the rating just did."""
        offered = {each.day: each.stars for each in self.entry.viewings if each.stars}
        confirmed = {(each.day, each.stars) for each in self.entry.viewings}

        def updated(viewing: Viewing) -> Viewing:
            stars = offered.get(viewing.day)
            gives_way = viewing.stars is None or (revised and stars == self.entry.stars)
            differs = stars and (viewing.day, viewing.stars) not in confirmed
            return replace(viewing, stars=stars) if differs and gives_way else viewing

        return in_order([*map(updated, held.viewings), *unpaired(self.entry.viewings, held.viewings)])

    def _with_marks(self, held: Entry) -> Entry:
        new = self.entry
        result = replace(self._with_rating(held), seen_at=held.seen_at or new.seen_at)
        if new.dismissed_at and not held.dismissed_at and not _after(held.saved_at, new.dismissed_at):
            result = replace(result, dismissed_at=new.dismissed_at)
        if new.saved_at:
            outdated = _after(_settled_at(held), new.saved_at)
            return result if held.saved_at or outdated else replace(result, saved_at=new.saved_at)
        if result != held and _after(_settled_at(new), held.saved_at):
            return replace(result, saved_at=None)
        return result

    def _with_rating(self, held: Entry) -> Entry:
        new = self.entry
        is_dated = new.source != UNDATED
        held_stands = held.rated_at and (not self.may_replace or (is_dated and held.rating_order > new.rating_order))
        logged = {each.day for each in held.viewings if each.stars == new.stars}
        is_known = held.stars not in (None, new.stars) and self.rated_in and self.rated_in.day in logged
        if not new.stars or held_stands or is_known:
            return held
        if new.stars != held.stars or (is_dated and held.source == UNDATED):
            return replace(held, stars=new.stars, rated_at=new.rated_at, source=new.source)
        # The same rating, confirmed later: a different one from in between must not replace it.
        return replace(held, rated_at=new.rated_at) if is_dated else held


def _settled_at(entry: Entry) -> datetime | None:
    """When the member last did something that takes a film off a watchlist."""
    return max(filter(None, (entry.rated_at, entry.seen_at, entry.dismissed_at)), default=None)


def _after(one: datetime | None, other: datetime | None) -> bool:
    return one is not None and other is not None and one > other
