"""What a member's ratings say of their taste, and what their diary says of a year. docs/your-films.md has the rules."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import compress, groupby
from statistics import fmean
from typing import Literal, NamedTuple, Self
from weakref import WeakKeyDictionary

import numpy as np

from data.guide.reading import read_countries, read_descriptors
from data.store.entries import Taste
from data.store.viewings import DiaryRow
from engine.arrays import Ints
from engine.catalogue.genres import is_true_genre
from engine.catalogue.texts import unpack
from engine.guide.prior import chance_of_liking
from engine.index import FilmIndex
from engine.picks import DISLIKED_STARS, LIKED_STARS, Film
from engine.recommender import Recommender
from engine.search.index import plain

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
        known, stars = model.index.catalogue.known(taste.seen), taste.ratings
        members = _members(model.index, known, own.values())
        rated = {trait: ids for trait, each in _telling(members) if (ids := [key for key in each if key in stars])}
        groups = _groups(rated.items(), stars)
        judged = _Judged(model.index, stars)
        gaps = judged.gaps[judged.has_crowd].tolist()
        # Groups are made of the films that the model knows, so those are what they are measured against.
        known_stars = dict(zip(judged.film_ids.tolist(), judged.stars.tolist(), strict=True))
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
            favourites=judged.favourites(),
            takes=judged.takes(),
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
        catalogue, stars = model.index.catalogue, {row.film_id: row.stars for row in rows if row.stars}
        viewed, judged = catalogue.known(row.film_id for row in rows), _Judged(model.index, stars)
        runtimes = [round(each) for each in catalogue.minutes[viewed].tolist() if each > 0]
        groups = _groups(_telling(_members(model.index, np.unique(viewed), own.values())), stars)
        first, last = (model.film(row.film_id) if row.film_id in model else None for row in (rows[0], rows[-1]))
        return cls(
            number=rows[0].day.year,
            days=Counter(row.day for row in rows),
            films=len({row.film_id for row in rows}),
            rewatches=sum(row.rewatch for row in rows),
            minutes=sum(runtimes),
            untimed=len(rows) - len(runtimes),
            mean=fmean(row.stars for row in rows if row.stars) if stars else None,
            best_stars=max(stars.values(), default=0),
            favourites=judged.favourites(),
            takes=judged.takes(),
            most_watched={kind: most for kind, each in groups.items() if (most := _most_often(each, least=2))},
            first=first,
            last=last,
        )


@cache
def _vocabulary() -> tuple[dict[str, Kind], dict[str, str]]:
    kinds: dict[str, Kind] = {"mood": "mood", "tone": "mood", "kind": "subgenre"}
    return {word: kinds[kind] for word, kind in read_descriptors().items() if kind in kinds}, read_countries()


def _directors(packed: str) -> Sequence[str]:
    """Two of one surname count as one: Anthony & Joe Russo."""
    if len(names := unpack(packed)) < 2:
        return names
    first, *others = sorted(set(names))
    if len(others) == 1 and first.rpartition(" ")[1:] == others[0].rpartition(" ")[1:]:
        return [f"{first.rpartition(' ')[0]} & {others[0]}"]
    return [first, *others]


def _members(index: FilmIndex, positions: Ints, own: Iterable[Film] = ()) -> dict[Trait, list[int]]:
    """The ids of the films that have each trait. It reads columns, as a history may hold thousands of films."""
    catalogue, (kinds, countries) = index.catalogue, _vocabulary()
    film_ids, decades = catalogue.movie_ids[positions], catalogue.years[positions] // 10
    found: dict[Kind, dict[str, list[int]]] = {kind: defaultdict(list) for kind in sorted(_DAMPING)}
    for decade in np.unique(decades[decades > 0]).tolist():
        found["decade"][f"{decade:.0f}0s"] = film_ids[decades == decade].tolist()
    for genre, has_it in zip(catalogue.genres.names, catalogue.genres.table, strict=True):
        found["genre"][genre] = film_ids[has_it[positions]].tolist() if is_true_genre(genre) else []
    is_among = np.bincount(positions, minlength=len(catalogue)) > 0
    for tag, kind in kinds.items():
        tagged = _tagged(index, tag)
        found[kind][tag] = catalogue.movie_ids[tagged[is_among[tagged]]].tolist()
    credits = (catalogue.texts[name].take(positions) for name in ("directors", "countries"))
    for film_id, directors, codes in zip(film_ids.tolist(), *credits, strict=True):
        for name in _directors(directors):
            found["director"][name].append(film_id)
        for code in unpack(codes)[:1]:  # A co-production counts for its first country.
            found["country"][countries.get(code, code)].append(film_id)
    for film in own:
        found["decade"][f"{(film.year or 0) // 10}0s"] += [film.movie_id] if film.year else []
        for genre in film.genres:
            found["genre"][genre].append(film.movie_id)
    return {Trait(kind, name): each[name] for kind, each in found.items() for name in sorted(each) if each[name]}


def _tagged(index: FilmIndex, tag: str) -> Ints:
    return index.terms.films_with(f"tag:{plain(tag)}")[0]


def _telling(members: Mapping[Trait, list[int]]) -> list[tuple[Trait, list[int]]]:
    """Without the many directors of a single film."""
    return [(trait, ids) for trait, ids in members.items() if len(ids) > 1 or trait.kind != "director"]


def _groups(members: Iterable[tuple[Trait, list[int]]], stars: Mapping[int, float]) -> dict[Kind, list[Group]]:
    groups: dict[Kind, list[Group]] = {kind: [] for kind in _DAMPING}
    for trait, film_ids in members:
        given = list(filter(None, map(stars.get, film_ids)))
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


class _Judged:
    """The rated films that the model knows, in order of id, beside what the crowd gives them."""

    def __init__(self, index: FilmIndex, stars: Mapping[int, float]) -> None:
        self._index, catalogue = index, index.catalogue
        self._positions = catalogue.known(sorted(stars))
        self.film_ids = catalogue.movie_ids[self._positions]
        self.stars = np.array([stars[film_id] for film_id in self.film_ids.tolist()], float)
        has_votes = (catalogue.votes[self._positions] >= _LEAST_VOTES) & ~catalogue.guessed[self._positions]
        self.has_crowd = has_votes | catalogue.texts["pitch"].given[self._positions]
        self._crowd = index.typical_stars(self._positions) * self.has_crowd
        self.gaps = (self.stars - self._crowd) * self.has_crowd

    def favourites(self) -> list[Rated]:
        order = np.lexsort((-self._crowd, -self.stars))
        return self._rated(order[self.stars[order] >= DISLIKED_STARS][:5])

    def takes(self) -> list[Rated]:
        """The films loved furthest above the crowd, then those furthest below. Of two alike, the better known."""
        order = np.argsort(-np.abs(self.gaps) * np.log(20 + self._index.fame[self._positions]), kind="stable")
        above = order[(self.gaps[order] >= _LEAST_GAP) & (self.stars[order] >= LIKED_STARS)]
        below = order[self.gaps[order] <= -_LEAST_GAP]
        return self._rated([*above[: max(2, 4 - len(below))], *below[: max(2, 4 - len(above))]])

    def _rated(self, places: Iterable[int]) -> list[Rated]:
        film = self._index.catalogue.film
        return [
            Rated(film(self._positions[at]), float(self.stars[at]), float(self._crowd[at]) or None) for at in places
        ]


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
        members = _members(index, positions)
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
    marked = taste.seen.union(taste.dismissed).difference(taste.ratings)  # Rated films are never picked.
    for trait in sorted(shortfalls, key=lambda each: -shortfalls[each]):
        if trait.kind not in spots and len(spots) < 3:
            closed = [*marked, *(spot.start_with.movie_id for spot in spots.values())]
            typical = _typical(model.index, crowd.members[trait], trait)
            for pick in model.recommend(taste.ratings, 1, among=typical, exclude=closed):
                spots[trait.kind] = BlindSpot(trait, len(members.get(trait, [])), model.film(pick.movie_id))
    return list(spots.values())


def _typical(index: FilmIndex, film_ids: list[int], trait: Trait) -> list[int]:
    """A sequel is no place to start, nor is Coraline the way into thrillers."""
    catalogue, sequels = index.catalogue, np.concatenate([_tagged(index, "sequel"), _tagged(index, "prequel")])
    positions = np.setdiff1d(catalogue.known(film_ids), sequels).tolist()
    if trait.kind == "genre" and trait.name not in ("Animation", "Children"):
        genres = map(catalogue.genres.of_film, positions)
        positions = list(compress(positions, (len(own) <= 3 and "Animation" not in own for own in genres)))
    return [catalogue.movie_ids.item(position) for position in positions]
