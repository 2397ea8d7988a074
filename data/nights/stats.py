"""A club's figures, from its past nights."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from statistics import fmean, pstdev
from typing import NamedTuple, Self

from engine.picks import Film

SEASON_NIGHTS = 12
_FEWEST_TO_DISAGREE = 3


class Person(NamedTuple):
    id: int | None
    """None for a name from an imported sheet."""
    name: str


USHER = Person(0, "Usher")


@dataclass(frozen=True)
class PastNight:
    film: Film
    at: datetime
    picker: Person | None
    stars: dict[Person, float]
    predicted: dict[Person, float]
    attended: frozenset[Person]
    imported_score: float | None = None

    @property
    def mean(self) -> float | None:
        return fmean(self.stars.values()) if self.stars else self.imported_score


class Title(NamedTuple):
    """Who holds it, their figure, and how many nights that rests on."""

    person: Person
    figure: float
    nights: int


@dataclass(frozen=True)
class Stats:
    nights: Sequence[PastNight]
    """The earliest first."""
    ranked: list[PastNight]
    """Those with a score, the best first."""
    mean: float | None
    best: PastNight | None
    worst: PastNight | None
    divisive: PastNight | None
    best_picker: Title | None
    attendance: list[tuple[Person, int]]
    """The most nights first."""
    contrarian: Title | None
    """Furthest, on average, from the mean of the others."""
    unpredictable: Title | None

    @classmethod
    def of(cls, nights: Sequence[PastNight]) -> Self:
        rated = sorted((night for night in nights if night.mean), key=lambda night: (night.mean, len(night.stars)))
        mean = fmean(night.mean or 0 for night in rated) if rated else None
        argued = [night for night in nights if len(night.stars) >= _FEWEST_TO_DISAGREE and _spread(night)]
        attended = Counter(person for night in nights for person in night.attended)
        return cls(
            nights,
            rated[::-1],
            mean,
            best=rated[-1] if rated else None,
            worst=rated[0] if rated and rated[0].mean != rated[-1].mean else None,
            divisive=max(argued, key=_spread, default=None),
            best_picker=_highest(((n.picker, n.mean or 0) for n in rated if n.picker and n.picker != USHER), mean),
            attendance=sorted(attended.items(), key=lambda item: (-item[1], item[0].name)),
            contrarian=_highest((person, _distance(night, person)) for night in argued for person in night.stars),
            unpredictable=_highest(
                (person, abs(night.stars[person] - stars))
                for night in nights
                for person, stars in night.predicted.items()
            ),
        )

    @property
    def usual_turnout(self) -> float | None:
        """Imported nights do not say who came."""
        turnouts = [len(night.attended) for night in self.nights if night.attended]
        return fmean(turnouts) if turnouts else None


def _spread(night: PastNight) -> float:
    return pstdev(night.stars.values())


def _distance(night: PastNight, person: Person) -> float:
    return abs(night.stars[person] - fmean(stars for other, stars in night.stars.items() if other != person))


def _highest(figures: Iterable[tuple[Person, float]], usual: float | None = None) -> Title | None:
    """By each person's mean. One lucky night must not beat a good record, so everyone gets a `usual` one as well."""
    own = defaultdict(list)
    for person, figure in figures:
        own[person].append(figure)
    if not own:
        return None
    prior = usual or fmean(figure for each in own.values() for figure in each)
    holder = max(own, key=lambda person: (fmean([*own[person], prior]), len(own[person]), person.name))
    return Title(holder, fmean(own[holder]), len(own[holder]))
