"""What callers ask the engine for, and what they get back."""

from dataclasses import dataclass
from typing import Literal

Ranking = Literal["popular", "top-rated", "most-rated", "trending", "box-office"]
Likeness = Literal["plot", "fans", "both"]
Weights = Literal["tfidf", "counts"]
Similarity = Literal["pearson", "cosine", "euclidean", "jaccard"]
Depth = Literal["crowd-pleasers", "balanced", "hidden-gems"]
Strategy = Literal["fair", "average", "least-misery"]

MIN_STARS = 0.5
MAX_STARS = 5.0
LIKED_STARS = 4.0
DISLIKED_STARS = 3.0
"""A film is liked from `LIKED_STARS` up, and disliked under `DISLIKED_STARS`."""
ANONYMOUS_MINIMUM = 5
"""A total of fewer ratings than this could give one member's away."""


@dataclass(frozen=True, slots=True)
class Film:
    """What the catalogue knows of one film."""

    movie_id: int
    title: str
    year: int | None = None
    genres: tuple[str, ...] = ()
    votes: int = 0
    mean_stars: float | None = None
    minutes: int | None = None
    plot: str = ""
    tags: tuple[str, ...] = ()
    directors: tuple[str, ...] = ()
    cast: tuple[str, ...] = ()
    pitch: str = ""
    """A model-written sentence. A film that has one is in the guide, which also gives the fields below, the first of
    `tags`, and any of `plot`, `minutes`, `directors` and `cast` that no other source has."""
    collections: tuple[str, ...] = ()
    """The series and studios that people ask for it by."""
    countries: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    """As ISO codes."""
    age: int | None = None
    """The youngest that it suits."""


@dataclass(frozen=True, slots=True)
class Pick:
    """One entry of a list."""

    movie_id: int
    score: float
    """What the list is ordered by."""
    stars: float | None = None
    """Predicted stars: for the member, a group's mean, or for a typical viewer in lists that are not personal."""
    because: tuple[int, ...] = ()
    """The member's own liked films that did most for this pick, strongest first."""
    shares: tuple[str, ...] = ()
    """What the pick has in common with the film or taste behind it, in words: "Sci-Fi", "Ridley Scott"."""
    member_stars: tuple[float, ...] = ()
    """In a group's list, each member's predicted stars, in the order that the members were given."""
    fits: tuple[str, ...] = ()
    """Why it answers a request, in words: "cosy", "with Florence Pugh"."""


@dataclass(frozen=True, slots=True)
class Filters:
    """Narrows any list. A film must have all of `genres` and none of `without`."""

    genres: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    from_year: int | None = None
    to_year: int | None = None
    max_minutes: int | None = None
    about: str = ""


NO_FILTERS = Filters()
