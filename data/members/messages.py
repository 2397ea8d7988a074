"""What was read from one message and what became of it: ids, stars and filters, never the words."""

from contextlib import suppress
from datetime import date
from typing import Literal, Self

from pydantic import BaseModel

from data.members.diary import is_before_release, past_day
from data.store import changes, films
from data.store.changes import NothingToUndoError
from data.store.database import Connection
from data.store.entries import Entry
from data.store.panels import ExpiredError
from engine.conversation.meanings import HowManyStars, Question, Rating, SequelOrStars, Series, UnknownFilm, WhichFilm
from engine.picks import NO_FILTERS, Filters, Ranking
from engine.requests.request import Request

State = Literal["rated", "which film", "sequel or stars", "how many stars", "unknown film", "named", "dropped"]


class Line(BaseModel):
    """One film of the message: its rating, or the question that stands in the way. Zero is no film, or no stars."""

    state: State
    film_id: int = 0
    stars: float = 0
    others: tuple[int, ...] = ()
    """The other films that may have been meant. For "sequel or stars", the sequel if the catalogue has it."""
    likely: tuple[float, ...] = ()
    """For "how many stars", what the message may have meant."""
    change_id: int = 0
    later_change_ids: tuple[int, ...] = ()
    """Each Change stars is a change of its own, so that "undo" restores the stars before it."""
    earlier_stars: float | None = None
    rejected: tuple[int, ...] = ()
    """What Wrong film was pressed on."""
    looked_up: bool = False
    series: str = ""
    """The television series that was meant, as the guide names it."""
    watched_on: date | None = None
    rewatch: bool = False

    def edit(self, entry: Entry) -> Entry:
        if self.watched_on:
            entry = entry.watched(self.watched_on, self.stars, "conversation", self.rewatch)
        return entry.rated(self.stars, "conversation")

    @property
    def replaced(self) -> float | None:
        """The member's earlier rating, where it was another. It is private."""
        return None if self.earlier_stars == self.stars else self.earlier_stars

    @classmethod
    def of(cls, meaning: Rating | Question, today: date) -> Self:
        """Call it in a thread, as reading a day may be slow."""
        line = cls._undated(meaning)
        if not isinstance(meaning, SequelOrStars | Series) and meaning.viewing:
            line.watched_on, line.rewatch = past_day(meaning.viewing.day, today), meaning.viewing.rewatch
        return line

    @classmethod
    def _undated(cls, meaning: Rating | Question) -> Self:
        match meaning:
            case Series(name, stars, namesakes):
                return cls(state="which film" if namesakes else "named", stars=stars, others=namesakes, series=name)
            case Rating(movie_id, stars, others):
                return cls(state="rated", film_id=movie_id, stars=stars, others=others)
            case SequelOrStars(sequel_id, movie_id, stars):
                sequels = () if sequel_id is None else (sequel_id,)
                return cls(state="sequel or stars", film_id=movie_id, stars=stars, others=sequels)
            case WhichFilm(_, stars, candidates):
                return cls(state="which film", stars=stars, others=candidates)
            case UnknownFilm(_, stars):
                return cls(state="unknown film", stars=stars)
            case HowManyStars(movie_id, likely):
                return cls(state="how many stars", film_id=movie_id, likely=likely)


class StoredRequest(BaseModel):
    """A request that can wait for a button."""

    kind: Literal["recommend", "like", "popular", "film", "together"]
    film_id: int | None = None
    others: tuple[int, ...] = ()
    """With no `film_id`, the films to choose between."""
    filters: Filters = NO_FILTERS
    by: Ranking = "popular"
    among: tuple[int, ...] | None = None
    """The only films to choose from."""
    request: Request | None = None


class ParsedMessage(BaseModel):
    """Lines keep their places, as buttons name them by index."""

    lines: list[Line] = []
    wish: StoredRequest | None = None
    """The request that came with the message. Stored panels hold it under this name."""

    def having(self, *states: State) -> dict[int, Line]:
        return {index: line for index, line in enumerate(self.lines) if line.state in states}

    def line(self, index: int) -> Line:
        """The line that a button names."""
        if not 0 <= index < len(self.lines):
            raise ExpiredError
        return self.lines[index]

    async def save(self, db: Connection, member_id: int, lines: list[Line]) -> None:
        """Rate the films of these lines, as one change."""
        records = await films.read(db, {line.film_id for line in lines if line.watched_on})
        for line in lines:
            film = records.get(line.film_id)
            if film and line.watched_on and is_before_release(line.watched_on, film.year):
                line.watched_on = None
        edits = {line.film_id: line.edit for line in lines}
        change = await changes.apply(db, member_id, edits)
        earlier = {step.film_id: step.before.stars for step in change.steps}
        for line in lines:
            line.state, line.change_id, line.earlier_stars = "rated", change.id, earlier.get(line.film_id)

    async def settle(self, db: Connection, member_id: int, index: int, film_id: int, stars: float) -> None:
        """Make a line this rating, in place of whatever it or another line said of the film."""
        line = self.line(index)
        if line.state == "rated" and line.film_id == film_id:
            line.stars = stars
            line.later_change_ids += ((await changes.apply(db, member_id, {film_id: line.edit})).id,)
            return
        for other in self.lines:
            if other is line or other.film_id == film_id:
                await self.take_back(db, member_id, other)
        line.film_id, line.stars, line.series = film_id, stars, ""
        line.others = tuple(other for other in line.others if other != film_id)
        await self.save(db, member_id, [line])

    @staticmethod
    async def take_back(db: Connection, member_id: int, line: Line) -> bool:
        """Drop a line, and restore what the member had before it. False if they have changed the rating since."""
        restored = False
        for change_id in reversed((line.change_id, *line.later_change_ids)) if line.state == "rated" else ():
            with suppress(NothingToUndoError):
                [step] = await changes.undo(db, member_id, change_id, line.film_id)
                restored |= step.before.rated_at != step.after.rated_at
        line.state, line.later_change_ids = "dropped", ()
        return restored

    async def undo(self, db: Connection, member_id: int) -> list[int]:
        """Drop every line. Returns the films whose ratings that took back."""
        rated, restored = list(self.having("rated").values()), list[int]()
        later = (change_id for line in rated for change_id in line.later_change_ids)
        for change_id in sorted({*later, *(line.change_id for line in rated)}, reverse=True):
            with suppress(NothingToUndoError):
                restored += (step.film_id for step in await changes.undo(db, member_id, change_id))
        if not restored:
            raise NothingToUndoError
        for line in self.lines:
            line.state = "dropped"
        return list(dict.fromkeys(restored))
