"""What is asked for, in the catalogue's terms: it holds none of the message's text, so it may be stored."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, Self, TypeVar

from engine.picks import Depth, Filters, Ranking
from engine.search.topics import MOST_TOPICS, Topic

Source = Literal["anywhere", "watchlist", "ratings"]
Hint = tuple[Topic, float]
"""A topic, and how much it counts beside one that is wanted."""

FOR_CHILDREN = ("for children", "family viewing")
FADING = 0.8
"""What came up earlier counts for this much less each time that something new does."""
_MOST_EARLIER = 12
_MOST_SKIPPED = 300
_Item = TypeVar("_Item")


@dataclass(frozen=True, slots=True)
class Request:
    like: tuple[int, ...] = ()
    unlike: tuple[int, ...] = ()
    wanted: tuple[Topic, ...] = ()
    unwanted: tuple[Topic, ...] = ()
    from_year: int | None = None
    to_year: int | None = None
    min_minutes: int | None = None
    max_minutes: int | None = None
    age: int | None = None
    """Of the youngest who is watching."""
    depth: Depth = "balanced"
    source: Source = "anywhere"
    order: Ranking | None = None
    surprise: int | None = None
    """The seed of a random draw."""
    between: tuple[int, ...] = ()
    """The only films to choose from."""
    skipped: tuple[int, ...] = ()
    """Films that were named, turned down or shown already."""
    earlier_films: tuple[tuple[int, float], ...] = ()
    earlier_topics: tuple[tuple[Topic, float], ...] = ()
    """What came up earlier in the conversation, and its weight. It orders a list, and never limits one."""
    hints: tuple[Hint, ...] = ()
    """Topics that order the list, and never limit it."""
    amid_talk: bool = False
    """It came up in passing, among several remarks."""

    @property
    def is_open(self) -> bool:
        """Whether any good film will do."""
        return replace(self, skipped=(), earlier_films=(), earlier_topics=(), hints=(), amid_talk=False) == Request()

    def as_filters(self) -> Filters | None:
        """The same as a command's filters, if they can say all of it."""
        topics = (*self.wanted, *self.unwanted)
        rest = replace(self, wanted=(), unwanted=(), from_year=None, to_year=None, max_minutes=None, order=None)
        if not rest.is_open or self.hints or any(topic.kind != "genre" or " or " in topic.label for topic in topics):
            return None
        genres, without = (tuple(topic.label for topic in each) for each in (self.wanted, self.unwanted))
        return Filters(genres, without, self.from_year, self.to_year, self.max_minutes)

    def skipping(self, movie_ids: Iterable[int]) -> Self:
        return replace(self, skipped=_latest((*self.skipped, *movie_ids), _MOST_SKIPPED))

    def refined(self, change: "Request") -> Self:
        """With whatever `change` says in place of what this said of the same thing."""
        said = {topic.label for topic in (*change.wanted, *change.unwanted)}
        places = {"place"} & {topic.kind for topic in change.wanted}
        ruled_out = {term for topic in change.wanted for term, weight in topic.terms if weight < 0}
        wanted = [
            topic
            for topic in self.wanted
            if topic.kind not in places
            and not (topic.kind == "mood" and any(term in ruled_out for term, weight in topic.terms if weight == 1))
            and topic.label not in said
        ]
        has_years, has_minutes = change.from_year or change.to_year, change.min_minutes or change.max_minutes
        years, minutes = change if has_years else self, change if has_minutes else self
        return replace(
            self.skipping(change.skipped),
            like=change.like or tuple(film for film in self.like if film not in change.unlike),
            unlike=_latest((*self.unlike, *change.unlike), _MOST_EARLIER),
            wanted=_latest((*wanted, *change.wanted), MOST_TOPICS),
            unwanted=_latest((*(t for t in self.unwanted if t.label not in said), *change.unwanted), MOST_TOPICS),
            hints=_latest((*(hint for hint in self.hints if hint[0].label not in said), *change.hints), MOST_TOPICS),
            from_year=years.from_year,
            to_year=years.to_year,
            min_minutes=minutes.min_minutes,
            max_minutes=minutes.max_minutes,
            age=change.age or self.age,
            depth=self.depth if change.depth == "balanced" else change.depth,
            source=self.source if change.source == "anywhere" else change.source,
            order=change.order or self.order,
            surprise=change.surprise or self.surprise,
            between=change.between,
        )

    def replaced(self, new: "Request") -> "Request":
        """`new`, with this as what came before it."""
        before = self._with_earlier(self)
        return replace(new, earlier_films=before.earlier_films, earlier_topics=before.earlier_topics)

    def noting(self, remark: "Request") -> Self:
        """After a remark that asks for nothing, such as "I loved Heat"."""
        return self._with_earlier(remark).skipping(remark.skipped)

    def _with_earlier(self, said: "Request") -> Self:
        films = dict.fromkeys(said.like, 1.0) | dict.fromkeys(said.unlike, -1.0)
        topics = dict(said.hints) | dict.fromkeys(said.wanted, 1.0) | dict.fromkeys(said.unwanted, -1.0)
        return replace(
            self, earlier_films=_faded(self.earlier_films, films), earlier_topics=_faded(self.earlier_topics, topics)
        )


def _latest(items: Iterable[_Item], most: int) -> tuple[_Item, ...]:
    return tuple(dict.fromkeys(items))[-most:]


def _faded(old: tuple[tuple[_Item, float], ...], new: dict[_Item, float]) -> tuple[tuple[_Item, float], ...]:
    if not new:
        return old
    return _latest(
        (*((item, round(FADING * was, 3)) for item, was in old if item not in new), *new.items()), _MOST_EARLIER
    )
