"""The films that a model knows. Scorers work on positions; only this class turns them into ids and back."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import isnan
from typing import Any, Self

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints, Mask, divide
from engine.catalogue.frames import GUIDE_LISTS, OUTSIDE_IDS, RatingTable, unique_ids
from engine.catalogue.genres import Genres
from engine.catalogue.texts import Texts, pack, unpack
from engine.errors import UnknownFilmError, UsherError
from engine.picks import MAX_STARS, MIN_STARS, Film
from engine.titles.movielens import display_title

MOST_TAGS = 40
MOST_CAST = 10
_NUMBERS = (float, int, np.floating, np.integer)


@dataclass(frozen=True, eq=False)
class Member:
    """One person's ratings of films in the catalogue, in order of position."""

    positions: Ints
    stars: Floats


@dataclass(frozen=True, eq=False)
class Catalogue:
    """Columns in catalogue order. Unknown years, runtimes and means are NaN."""

    movie_ids: Ints
    years: Floats
    minutes: Floats
    ages: Floats
    votes: Ints
    guessed: Mask
    """Where `votes` is the frame's `expected_votes`: fame that nobody counted, so it is never shown."""
    mean_stars: Floats
    released: np.ndarray
    pickable: Mask
    genres: Genres
    outside_ids: dict[str, Ints]
    """Zero where unknown."""
    texts: dict[str, Texts]
    """title, original_title, plot and pitch; and each list of names, packed. Tags go commonest first."""

    @classmethod
    def of(cls, films: pd.DataFrame, table: RatingTable | None = None) -> Self:
        """From `clean_films`. Votes and means come from the ratings unless the frame reports more votes."""
        votes, means = films["votes"].fillna(0).to_numpy(), films["mean_stars"].to_numpy()
        if table is not None:
            counts = table.per_film()
            counted = (counts > 0) & ((counts >= votes) | np.isnan(means))
            means = np.where(counted, divide(table.per_film(table.stars.data), counts), means)
            votes = np.maximum(votes, counts)
        guessed = films["expected_votes"].to_numpy() > votes
        votes, means = np.where(guessed, np.ceil(films["expected_votes"]), votes), np.where(guessed, np.nan, means)
        texts = {name: Texts.of(films[name].tolist()) for name in ("title", "original_title", "plot", "pitch")}
        texts |= {name: Texts.of(map(pack, films[name])) for name in ("other_titles", "directors", *GUIDE_LISTS)}
        texts["cast"] = Texts.of(pack(names[:MOST_CAST]) for names in films["cast"])
        texts["tags"] = Texts.of(map(_commonest, films["tags"]))
        return cls(
            movie_ids=films["movie_id"].to_numpy(),
            years=films["year"].to_numpy(np.float32),
            minutes=films["minutes"].to_numpy(np.float32),
            ages=films["age"].to_numpy(np.float32),
            votes=votes.astype(np.int64),
            guessed=guessed,
            mean_stars=means.astype(np.float32),
            released=films["released"].to_numpy().astype("datetime64[D]"),
            pickable=films["pickable"].to_numpy(),
            genres=Genres.of(films["genres"].tolist()),
            outside_ids={name: films[name].fillna(0).to_numpy(np.int64) for name in OUTSIDE_IDS},
            texts=texts,
        )

    def extended(self, films: pd.DataFrame) -> Self:
        """With `films` (from `clean_films`, all new) at the end."""
        new = self.of(films)
        arrays = {name: value for name, value in vars(new).items() if isinstance(value, np.ndarray)}
        return type(self)(
            **{name: np.concatenate([getattr(self, name), value]) for name, value in arrays.items()},
            genres=self.genres.extended(films["genres"].tolist()),
            outside_ids={name: np.concatenate([ids, new.outside_ids[name]]) for name, ids in self.outside_ids.items()},
            texts={name: texts.extended(new.texts[name]) for name, texts in self.texts.items()},
        )

    def revised(self, films: pd.DataFrame) -> Self:
        """With what `films` (from `clean_films`) says of titles, years, runtimes, dates, ids and being pickable."""
        films = films[self.positions(films["movie_id"]) >= 0]
        at, new = self.positions(films["movie_id"]), self.of(films)

        def patched(old: np.ndarray, given: np.ndarray, known: Mask | slice) -> np.ndarray:
            column = np.array(old)
            column[at[known]] = given[known]
            return column

        ids = new.outside_ids
        return replace(
            self,
            years=patched(self.years, new.years, ~np.isnan(new.years)),
            minutes=patched(self.minutes, new.minutes, ~np.isnan(new.minutes)),
            released=patched(self.released, new.released, ~np.isnat(new.released)),
            pickable=patched(self.pickable, new.pickable, slice(None)),
            outside_ids={name: patched(old, ids[name], ids[name] > 0) for name, old in self.outside_ids.items()},
            texts=self.texts | {"title": self.texts["title"].revised(dict(zip(at, new.texts["title"], strict=True)))},
        )

    def relabelled(self, movie_ids: Iterable[int]) -> Self:
        ids = unique_ids(pd.Series(list(movie_ids)))
        if len(ids) != len(self):
            raise UsherError(f"The catalogue has {len(self)} films, but {len(ids)} ids were given.")
        return replace(self, movie_ids=ids)

    def __len__(self) -> int:
        return len(self.movie_ids)

    def __contains__(self, movie_id: Any) -> bool:
        return isinstance(movie_id, _NUMBERS) and self._position(movie_id) >= 0

    def _position(self, movie_id: Any) -> int:
        """As `positions`, without the cost of arrays for one id."""
        ids, order = self._by_id
        place = min(ids.searchsorted(movie_id), len(ids) - 1)
        return int(order.item(place)) if ids.item(place) == movie_id else -1

    @cached_property
    def _by_id(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.movie_ids)
        return self.movie_ids[order], order

    def on_offer(self) -> Mask:
        """A new mask of the films that may be picked today."""
        offered, awaited = self.pickable.copy(), self._awaited
        offered[awaited[self.released[awaited] > np.datetime64("today")]] = False
        return offered

    @cached_property
    def _awaited(self) -> Ints:
        return np.flatnonzero(self.released > np.datetime64("today"))

    def positions(self, movie_ids: Iterable[int]) -> Ints:
        """One position for each id; -1 for an id that is not in the catalogue."""
        wanted = np.asarray(movie_ids if isinstance(movie_ids, np.ndarray) else list(movie_ids))
        if wanted.dtype.kind not in "iuf" and not all(isinstance(movie_id, int) for movie_id in wanted):
            raise UsherError("A movie_id must be a whole number.")
        ids, order = self._by_id
        places = np.minimum(np.searchsorted(ids, wanted), len(ids) - 1)
        return np.where(ids[places] == wanted, order[places], -1)

    def known(self, movie_ids: Iterable[int]) -> Ints:
        """The positions of those ids that are in the catalogue."""
        positions = self.positions(movie_ids)
        return positions[positions >= 0]

    def position(self, movie_id: int) -> int:
        position = self._position(movie_id) if isinstance(movie_id, int) else int(self.positions([movie_id])[0])
        if position < 0:
            raise UnknownFilmError("That film is not in the catalogue.")
        return position

    def member(self, ratings: Mapping[int, float]) -> Member:
        """Checks a member's ratings, and leaves out those of unknown films."""
        ratings = dict(ratings)
        for given in ratings.values():
            if not isinstance(given, _NUMBERS) or not MIN_STARS <= given <= MAX_STARS:
                raise UsherError(f"A rating must be from 0.5 to 5 stars, not “{given}”.")
        positions = self.positions(ratings)
        order = np.argsort(positions)[np.count_nonzero(positions < 0) :]
        return Member(positions[order], np.fromiter(ratings.values(), np.float64)[order])

    def film(self, position: int) -> Film:
        def listed(name: str) -> tuple[str, ...]:
            return unpack(self.texts[name][position])

        year, minutes, mean, age = (
            each.item(position) for each in (self.years, self.minutes, self.mean_stars, self.ages)
        )
        pitch = self.texts["pitch"][position]
        return Film(
            movie_id=int(self.movie_ids[position]),
            title=display_title(self.texts["title"][position]),
            year=None if isnan(year) else int(year),
            genres=self.genres.main_first(position),
            votes=0 if self.guessed[position] else int(self.votes[position]),
            mean_stars=None if isnan(mean) else mean,
            minutes=None if isnan(minutes) else round(minutes),
            plot=self.texts["plot"][position] or pitch,
            tags=tuple(dict.fromkeys(listed("descriptors") + listed("themes") + listed("tags"))),
            directors=listed("directors"),
            cast=listed("cast"),
            pitch=pitch,
            collections=listed("collections"),
            countries=listed("countries"),
            languages=listed("languages"),
            age=None if isnan(age) else int(age),
        )

    def people(self) -> list[str]:
        """Each film's directors and stars, in one string."""
        credits = zip(self.texts["directors"], self.texts["cast"], strict=True)
        return [", ".join((*unpack(directors), *unpack(cast)[:3])) for directors, cast in credits]

    def frame(self) -> pd.DataFrame:
        """The light columns: what a title index and a store need."""
        columns: dict[str, Any] = {
            "movie_id": self.movie_ids,
            "title": list(self.texts["title"]),
            "year": pd.array(np.floor(self.years), dtype="Int64"),
            "genres": self.genres.of_all(),
            "votes": np.where(self.guessed, 0, self.votes),
            "pickable": self.pickable,
        }
        if any(self.texts["original_title"]):
            columns["original_title"] = [title or None for title in self.texts["original_title"]]
        if any(self.texts["other_titles"]):
            columns["other_titles"] = [list(unpack(titles)) for titles in self.texts["other_titles"]]
        for name, ids in self.outside_ids.items():
            if ids.any():
                columns[name] = pd.arrays.IntegerArray(np.array(ids), ids == 0)
        return pd.DataFrame(columns)


def _commonest(tags: tuple[str, ...]) -> str:
    return pack(tag for tag, _ in Counter(map(str.lower, tags)).most_common(MOST_TAGS)) if tags else ""
