"""What a message can mean. Stars are always 0.5 to 5 in halves, and every id is one of the index's movie ids."""

from dataclasses import dataclass, replace
from enum import StrEnum

from engine.titles.typed import TypedTitle


@dataclass(frozen=True, slots=True)
class Viewing:
    """`rewatched Alien last night`"""

    day: str
    """One of the vocabulary's `days`."""
    rewatch: bool = False


@dataclass(frozen=True, slots=True)
class Rating:
    """Safe to save at once."""

    movie_id: int
    stars: float
    others: tuple[int, ...] = ()
    """What Wrong film offers, best first. May be empty."""
    viewing: Viewing | None = None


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
    viewing: Viewing | None = None


@dataclass(frozen=True, slots=True)
class UnknownFilm:
    """A rating of something that resembles no film in the catalogue. Offer to add it; it may not be a film."""

    typed: TypedTitle
    stars: float
    viewing: Viewing | None = None


@dataclass(frozen=True, slots=True)
class Series:
    """A rating of a television series. Say so, and offer any films of the same title."""

    name: str
    stars: float
    namesakes: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class HowManyStars:
    """Ask for the stars: the film is clear, but the verdict is mixed, out of range or of an unclear scale."""

    movie_id: int
    likely: tuple[float, ...] = ()
    """What the message may have meant, lowest first. May be empty."""
    viewing: Viewing | None = None


Question = SequelOrStars | WhichFilm | UnknownFilm | Series | HowManyStars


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
    """Ratings and questions can come together. `nothing` is set exactly when there is none of them."""

    ratings: tuple[Rating, ...] = ()
    """In the message's order, each film once. A long list can hold hundreds."""
    questions: tuple[Question, ...] = ()
    nothing: NothingSaved | None = None
    unrated: tuple[int, ...] = ()
    """Beside ratings or questions, the other films that the message names."""
    proposed: tuple[Question, ...] = ()
    """Worth asking only if the message turns out to ask for nothing."""

    def as_opinion(self) -> "Understanding":
        """With what was proposed among its questions."""
        if self.ratings or not self.proposed:
            return self
        return replace(self, nothing=None, questions=(*self.questions, *self.proposed), proposed=())
