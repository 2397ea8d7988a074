"""What a message can mean. Stars are always 0.5 to 5 in halves, and every id is one of the index's movie ids."""

from dataclasses import dataclass
from enum import StrEnum

from engine.picks import NO_FILTERS, Filters, Ranking
from engine.titles.typed import TypedTitle


@dataclass(frozen=True, slots=True)
class Rating:
    """Safe to save at once."""

    movie_id: int
    stars: float
    others: tuple[int, ...] = ()
    """What Wrong film offers, best first. May be empty."""


@dataclass(frozen=True, slots=True)
class SequelOrStars:
    """Ask about `Rocky 4`: is it the sequel (which then needs stars), or `stars` for `movie_id`?"""

    sequel_id: int | None
    """None where the catalogue has no such sequel, but one may exist: `Gladiator 2`."""
    movie_id: int
    stars: float


@dataclass(frozen=True, slots=True)
class WhichFilm:
    """Ask which film gets `stars`: the title is doubtful, or may not be meant as a film (`pizza 10/10`)."""

    typed: TypedTitle
    stars: float
    candidates: tuple[int, ...]
    """Best first, never empty. The film may still be one that the catalogue lacks."""


@dataclass(frozen=True, slots=True)
class UnknownFilm:
    """A rating of something that resembles no film in the catalogue. Offer to add it; it may not be a film."""

    typed: TypedTitle
    stars: float


@dataclass(frozen=True, slots=True)
class HowManyStars:
    """Ask for the stars: the film is clear, but the verdict is mixed, out of range or of an unclear scale."""

    movie_id: int
    likely: tuple[float, ...] = ()
    """What the message may have meant, lowest first. May be empty."""


Question = SequelOrStars | WhichFilm | UnknownFilm | HowManyStars


@dataclass(frozen=True, slots=True)
class NamedFilm:
    """The film that a request is about."""

    text: str
    """As typed."""
    movie_id: int | None
    """None for real doubt: offer `others`, or say that the film is unknown where there are none."""
    others: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Like:
    """`something like Heat`"""

    film: NamedFilm
    filters: Filters = NO_FILTERS


@dataclass(frozen=True, slots=True)
class Recommend:
    """`a comedy under 100 minutes`. A genre that the catalogue lacks is passed on, for the engine to refuse."""

    filters: Filters = NO_FILTERS


@dataclass(frozen=True, slots=True)
class Popular:
    """`popular horror`, `best sci-fi of the 80s`"""

    filters: Filters = NO_FILTERS
    by: Ranking = "popular"


@dataclass(frozen=True, slots=True)
class WouldIEnjoy:
    """`would I enjoy Zodiac?`"""

    film: NamedFilm


@dataclass(frozen=True, slots=True)
class WatchTogether:
    """`what should we watch?`"""

    filters: Filters = NO_FILTERS


@dataclass(frozen=True, slots=True)
class Undo:
    """Take back the last change."""


@dataclass(frozen=True, slots=True)
class Help:
    """`help`, `what can you do?`, or a mention and nothing else."""


Request = Like | Recommend | Popular | WouldIEnjoy | WatchTogether | Undo | Help


class Reason(StrEnum):
    """Why a message holds no rating."""

    NOT_SEEN = "not_seen"
    WANTS_TO_SEE = "wants_to_see"
    SOMEONE_ELSE = "someone_else"
    """The opinion of a friend, the critics or a website."""
    QUESTION = "question"
    HYPOTHETICAL = "hypothetical"
    """A guess, a wish, a joke or an opinion that is no longer held."""
    COMPARISON = "comparison"
    ABOUT_THE_BOT = "about_the_bot"
    """Praise, blame or thanks."""
    GREETING = "greeting"
    NO_STARS = "no_stars"
    """A film is named, but no verdict on it was understood."""
    NO_FILM = "no_film"
    """A verdict on nothing: `loved it`."""
    UNCLEAR = "unclear"


@dataclass(frozen=True, slots=True)
class NothingSaved:
    reason: Reason
    movie_id: int | None = None
    """The film that the message names, if it clearly names one."""


@dataclass(frozen=True, slots=True)
class Understanding:
    """Ratings, questions and a request can come together. `nothing` is set exactly when there is none of them."""

    ratings: tuple[Rating, ...] = ()
    """In the message's order, each film once. A long list can hold hundreds."""
    questions: tuple[Question, ...] = ()
    request: Request | None = None
    nothing: NothingSaved | None = None
