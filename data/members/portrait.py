"""What a member's ratings say of their taste, and what their diary says of a year. docs/your-films.md has the rules."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import groupby
from statistics import fmean
from typing import Literal, NamedTuple, Self
from weakref import WeakKeyDictionary

import numpy as np

from data.guide.reading import read_countries, read_descriptors
from data.store.entries import Taste
from data.store.viewings import DiaryRow
from engine.guide.prior import chance_of_liking
from engine.index import FilmIndex
from engine.picks import DISLIKED_STARS, LIKED_STARS, Film
from engine.recommender import Recommender

Kind = Literal["decade", "genre", "mood", "director", "country", "subgenre"]

LEAST_FOR_A_GROUP = 3
LEAST_FOR_A_TASTE = 10
LEAST_FOR_BLIND_SPOTS = 25

_DAMPING: dict[Kind, int] = {"decade": 5, "genre": 5, "mood": 8, "director": 3, "country": 5, "subgenre": 5}
"""A group is ranked as if it also held this many films at the member's average."""
_LEAST_GAP = 1.25
_LEAST_VOTES = 20
_LEAST_SURPRISE = 1.5
"""In standard deviations, for a trait to be called the member's own."""
_LEAST_SHARES: dict[Kind, float] = {"genre": 0.12, "mood": 0.05, "country": 0.03, "decade": 0.05}
"""Of the member's liked films, likewise."""
_NOT_ADJECTIVES = ("tearjerker", "dark humour", "cringe comedy")
_IMPLIED_MOODS = {"Romance": "romantic", "Comedy": "funny", "Horror": "scary"}
_LEAST_EXPECTED = 2.5
_MOST_IN_A_BLIND_SPOT = 8
_WELL_KNOWN_FILMS = 3000
_NOT_A_GENRE = ("IMAX",)


class Trait(NamedTuple):
    kind: Kind
    name: str


@dataclass(frozen=True)
class Group:
    """The member's films that have one trait."""

    name: str
    size: int
    mean: float | None
    """Of those that have stars."""


@dataclass(frozen=True)
class Rated:
    film: Film
    stars: float
    crowd: float | None = None
    """An estimate of a typical viewer's stars, where there is ground for one."""

    @property
    def gap(self) -> float:
        return 0 if self.crowd is None else self.stars - self.crowd


@dataclass(frozen=True)
class BlindSpot:
    trait: Trait
    seen: int
    start_with: Film


@dataclass(frozen=True)
class Portrait:
    counts: Counter[float]
    """How often each number of stars was given."""
    against_crowd: float | None
    """The member's stars minus the crowd's, on average over the same films."""
    decades: list[Group]
    """Every one, oldest first."""
    best_liked: dict[Kind, list[Group]]
    least_liked: dict[Kind, Group]
    most_rated: dict[Kind, Group]
    favourites: list[Rated]
    takes: list[Rated]
    blind_spots: list[BlindSpot]
    signature: list[Trait]
    """What sets the films that the member loves apart from those that everyone loves."""

    @property
    def mean(self) -> float:
        return fmean(self.counts, weights=list(self.counts.values()))

    @classmethod
    def of(cls, model: Recommender, taste: Taste, own: Mapping[int, Film]) -> Self:
        """`own` has the rated films that the model lacks. They count, but are never named."""
        known = {film_id: model.film(film_id) for film_id in taste.seen if film_id in model}
        films, stars = {**own, **known}, taste.ratings
        members = _members(films.values())
        rated = {trait: ids for trait, each in members.items() if (ids := [key for key in each if key in stars])}
        groups = _groups(rated, stars)
        judged = _judged(model, known, stars)
        gaps = [each.gap for each in judged if each.crowd is not None]
        # Groups are made of the films that the model knows, so those are what they are measured against.
        known_stars = {each.film.movie_id: each.stars for each in judged}
        mean = fmean((known_stars or stars).values())
        ranked = {kind: _by_liking(each, kind, mean, len(stars)) for kind, each in groups.items()}
        signature = _signature(model, rated, known_stars) if len(stars) >= LEAST_FOR_A_TASTE else []
        return cls(
            counts=Counter(stars.values()),
            against_crowd=fmean(gaps) if len(gaps) >= LEAST_FOR_A_TASTE else None,
            decades=sorted(groups["decade"], key=lambda group: group.name),
            best_liked={kind: liked for kind, each in ranked.items() if (liked := _liked(each, kind, mean, signature))},
            least_liked={kind: each[-1] for kind, each in ranked.items() if each[1:] and _mean(each[-1]) <= mean - 0.1},
            most_rated={kind: most[0] for kind, each in groups.items() if (most := _most_often(each))},
            favourites=_favourites(judged),
            takes=_takes(model, judged),
            blind_spots=_blind_spots(model, taste, members, len(known)),
            signature=signature,
        )


@dataclass(frozen=True)
class Year:
    """Only viewings count: a rating says nothing of when its film was watched."""

    number: int
    days: Counter[date]
    films: int
    rewatches: int
    minutes: int
    untimed: int
    """Viewings whose film's runtime is unknown."""
    mean: float | None
    best_stars: float
    favourites: list[Rated]
    takes: list[Rated]
    most_watched: dict[Kind, list[Group]]
    first: Film | None
    last: Film | None

    @property
    def viewings(self) -> int:
        return self.days.total()

    @property
    def months(self) -> list[int]:
        return [sum(size for day, size in self.days.items() if day.month == month) for month in range(1, 13)]

    @property
    def streak(self) -> int:
        """The most days in a row with a viewing."""
        runs = groupby(enumerate(sorted(self.days)), lambda numbered: numbered[1].toordinal() - numbered[0])
        return max(len(list(run)) for _, run in runs)

    @classmethod
    def of(cls, model: Recommender, rows: Sequence[DiaryRow], own: Mapping[int, Film]) -> Self:
        """`rows` are one year's, oldest first. A film's stars are the last that it got in them."""
        known = {row.film_id: model.film(row.film_id) for row in rows if row.film_id in model}
        films, stars = {**own, **known}, {row.film_id: row.stars for row in rows if row.stars}
        judged, runtimes = _judged(model, known, stars), [films[row.film_id].minutes for row in rows]
        groups = _groups(_members(films.values()), stars)
        return cls(
            number=rows[0].day.year,
            days=Counter(row.day for row in rows),
            films=len(films),
            rewatches=sum(row.rewatch for row in rows),
            minutes=sum(filter(None, runtimes)),
            untimed=runtimes.count(None),
            mean=fmean(row.stars for row in rows if row.stars) if stars else None,
            best_stars=max(stars.values(), default=0),
            favourites=_favourites(judged),
            takes=_takes(model, judged),
            most_watched={kind: most for kind, each in groups.items() if (most := _most_often(each, least=2))},
            first=known.get(rows[0].film_id),
            last=known.get(rows[-1].film_id),
        )


@cache
def _vocabulary() -> tuple[dict[str, Kind], dict[str, str]]:
    kinds: dict[str, Kind] = {"mood": "mood", "tone": "mood", "kind": "subgenre"}
    return {word: kinds[kind] for word, kind in read_descriptors().items() if kind in kinds}, read_countries()


def _traits(film: Film) -> list[Trait]:
    """A co-production counts for its first country."""
    kinds, countries = _vocabulary()
    return [
        *([Trait("decade", f"{film.year // 10}0s")] if film.year else []),
        *(Trait("genre", genre) for genre in film.genres if genre not in _NOT_A_GENRE),
        *(Trait(kinds[tag], tag) for tag in film.tags if tag in kinds),
        *(Trait("director", name) for name in _directors(film)),
        *(Trait("country", countries.get(code, code)) for code in film.countries[:1]),
    ]


def _directors(film: Film) -> list[str]:
    """Two of one surname count as one: Anthony & Joe Russo."""
    names = sorted(set(film.directors))
    if len(names) == 2 and names[0].rpartition(" ")[1:] == names[1].rpartition(" ")[1:]:
        return [f"{names[0].rpartition(' ')[0]} & {names[1]}"]
    return names


def _members(films: Iterable[Film]) -> dict[Trait, list[int]]:
    members: dict[Trait, list[int]] = defaultdict(list)
    for film in films:
        for trait in _traits(film):
            members[trait].append(film.movie_id)
    return dict(sorted(members.items()))


def _groups(members: Mapping[Trait, Collection[int]], stars: Mapping[int, float]) -> dict[Kind, list[Group]]:
    groups: dict[Kind, list[Group]] = {kind: [] for kind in _DAMPING}
    for trait, film_ids in members.items():
        given = [stars[film_id] for film_id in film_ids if film_id in stars]
        groups[trait.kind].append(Group(trait.name, len(film_ids), fmean(given) if given else None))
    return groups


def _mean(group: Group) -> float:
    return group.mean or 0


def _lift(group: Group, kind: Kind, mean: float) -> float:
    return (_mean(group) - mean) * group.size / (group.size + _DAMPING[kind])


def _by_liking(groups: list[Group], kind: Kind, mean: float, ratings: int) -> list[Group]:
    """In a long history, three films of a genre are no pattern."""
    least = LEAST_FOR_A_GROUP if kind == "director" else max(LEAST_FOR_A_GROUP, min(ratings // 100, 10))
    return sorted((group for group in groups if group.size >= least), key=lambda group: -_lift(group, kind, mean))


def _liked(ranked: list[Group], kind: Kind, mean: float, signature: list[Trait]) -> list[Group]:
    """Chosen with damping, after any in the signature, and shown in the order of their plain averages."""
    above = (group for group in ranked if _mean(group) >= mean)
    best = sorted(above, key=lambda group: Trait(kind, group.name) not in signature)[:3]
    return sorted(best, key=lambda group: (-_mean(group), -group.size))


def _most_often(groups: list[Group], least: int = LEAST_FOR_A_GROUP) -> list[Group]:
    return sorted((group for group in groups if group.size >= least), key=lambda group: (-group.size, -_mean(group)))[
        :4
    ]


def _judged(model: Recommender, known: Mapping[int, Film], stars: Mapping[int, float]) -> list[Rated]:
    films = [known[film_id] for film_id in sorted(stars) if film_id in known]
    positions = model.index.catalogue.positions(np.array([film.movie_id for film in films], np.int64))
    return [
        Rated(film, stars[film.movie_id], crowd if film.pitch or film.votes >= _LEAST_VOTES else None)
        for film, crowd in zip(films, model.index.typical_stars(positions).tolist(), strict=True)
    ]


def _favourites(judged: list[Rated]) -> list[Rated]:
    liked = (each for each in judged if each.stars >= DISLIKED_STARS)
    return sorted(liked, key=lambda each: (-each.stars, -(each.crowd or 0)))[:5]


def _takes(model: Recommender, judged: list[Rated]) -> list[Rated]:
    """The films loved furthest above the crowd, then those furthest below. Of two alike, the better known."""

    def heat(each: Rated) -> float:
        fame = float(model.index.fame[model.index.catalogue.position(each.film.movie_id)])
        return abs(each.gap) * math.log(20 + fame)

    hot = sorted((each for each in judged if abs(each.gap) >= _LEAST_GAP), key=heat, reverse=True)
    above = [each for each in hot if each.gap > 0 and each.stars >= LIKED_STARS]
    below = [each for each in hot if each.gap < 0]
    return above[: max(2, 4 - len(below))] + below[: max(2, 4 - len(above))]


@dataclass(frozen=True)
class _Crowd:
    """The best-known films, as a yardstick."""

    members: dict[Trait, list[int]]
    loved_shares: dict[Trait, float]
    """Of all the times that someone loves a film, the share in which it has the trait."""


_CROWDS: WeakKeyDictionary[FilmIndex, _Crowd] = WeakKeyDictionary()


def _crowd(model: Recommender) -> _Crowd:
    index = model.index
    if index not in _CROWDS:
        fame = index.fame * index.catalogue.pickable
        positions = np.argsort(-fame, kind="stable")[: min(_WELL_KNOWN_FILMS, np.count_nonzero(fame))]
        loved = fame[positions] * chance_of_liking(index.typical_stars(positions))
        shares = dict(zip(index.catalogue.movie_ids[positions].tolist(), (loved / loved.sum()).tolist(), strict=True))
        members = _members(map(model.film, shares))
        _CROWDS[index] = _Crowd(members, {trait: sum(shares[key] for key in ids) for trait, ids in members.items()})
    return _CROWDS[index]


def _signature(model: Recommender, rated: Mapping[Trait, list[int]], stars: Mapping[int, float]) -> list[Trait]:
    """A genre, up to two moods that go with it, a director, and a country or decade: those that there are.

    Each is among the member's liked films more often than chance allows, and is rated above their average.
    """
    liked = {film_id for film_id, given in stars.items() if given >= LIKED_STARS}
    shares, scores = _crowd(model).loved_shares, {}
    mean = fmean(stars.values()) if liked else 0
    found = {trait: liked.intersection(film_ids) for trait, film_ids in rated.items()}
    for trait, films in found.items():
        if len(films) >= max(LEAST_FOR_A_GROUP, _LEAST_SHARES.get(trait.kind, 0) * len(liked)):
            given, share = [stars[key] for key in rated[trait] if key in stars], min(shares.get(trait, 0), 0.99)
            # The 1 keeps three films of something rare from outweighing thirty of something common.
            surprise = (len(films) - len(liked) * share) / math.sqrt(len(liked) * share * (1 - share) + 1)
            lift = _lift(Group(trait.name, len(given), fmean(given)), trait.kind, mean)
            if surprise >= _LEAST_SURPRISE and lift >= 0:
                # Half of all films are dramas, so that word says little.
                scores[trait] = surprise * (lift + 0.02) * (1 - share) ** 2
    ranked = sorted(scores, key=lambda trait: -scores[trait])

    def best(*kinds: Kind) -> list[Trait]:
        return [trait for trait in ranked if trait.kind in kinds]

    genres = best("genre")[:1]
    in_genre = found[genres[0]] if genres else liked
    least = max(2, len(in_genre) / 10)
    unsaid = {*_NOT_ADJECTIVES, *(_IMPLIED_MOODS.get(genre.name) for genre in genres)}
    moods = [mood for mood in best("mood") if mood.name not in unsaid and len(found[mood] & in_genre) >= least]
    return [*moods[:2], *genres, *best("director")[:1], *best("country", "decade")[:1]]


def _blind_spots(model: Recommender, taste: Taste, members: Mapping[Trait, list[int]], seen: int) -> list[BlindSpot]:
    """Where the member has seen far less than the crowd's favourites would suggest, and no dislike explains it."""
    if seen < LEAST_FOR_BLIND_SPOTS:
        return []
    crowd, mean, shortfalls = _crowd(model), fmean(taste.ratings.values()), {}
    for trait, share in crowd.loved_shares.items():
        # Nobody can be expected to have seen more films than there are.
        held, expected = members.get(trait, []), min(share * seen, len(crowd.members[trait]))
        given = [taste.ratings[film_id] for film_id in held if film_id in taste.ratings]
        is_disliked = len(given) >= 2 and fmean(given) < mean - 0.25
        is_thin = expected >= _LEAST_EXPECTED and len(held) <= min(expected / 3, _MOST_IN_A_BLIND_SPOT)
        if trait.kind != "mood" and is_thin and not is_disliked:
            shortfalls[trait] = (expected - len(held)) / math.sqrt(expected)
    spots: dict[Kind, BlindSpot] = {}
    for trait in sorted(shortfalls, key=lambda each: -shortfalls[each]):
        if trait.kind not in spots and len(spots) < 3:
            closed = {*taste.seen, *taste.dismissed, *(spot.start_with.movie_id for spot in spots.values())}
            typical = [film_id for film_id in crowd.members[trait] if _is_typical(model.film(film_id), trait)]
            for pick in model.recommend(taste.ratings, 1, among=typical, exclude=closed):
                spots[trait.kind] = BlindSpot(trait, len(members.get(trait, [])), model.film(pick.movie_id))
    return list(spots.values())


def _is_typical(film: Film, trait: Trait) -> bool:
    """A sequel is no place to start, nor is Coraline the way into thrillers."""
    if "sequel" in film.tags or "prequel" in film.tags:
        return False
    is_plain = len(film.genres) <= 3 and "Animation" not in film.genres
    return is_plain or trait.kind != "genre" or trait.name in ("Animation", "Children")
