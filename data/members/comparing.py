"""Two members' tastes side by side."""

from dataclasses import dataclass
from itertools import compress

from data.store.entries import Taste
from engine import matching
from engine.matching import Match
from engine.recommender import Recommender

_FILMS_EACH = 3


@dataclass(frozen=True)
class Comparison:
    match: Match
    agreed: list[int]
    fought: list[int]
    first_should_show: list[int]
    second_should_show: list[int]


def compare(model: Recommender, first: Taste, second: Taste) -> Comparison:
    # A film outside the model is one that a member supplied, which nobody else may see.
    ours, theirs = (_known(model, each.ratings) for each in (first, second))
    return Comparison(
        matching.match(ours, theirs),
        matching.agreements(ours, theirs)[:_FILMS_EACH],
        matching.fights(ours, theirs)[:_FILMS_EACH],
        _to_show(model, ours, second),
        _to_show(model, theirs, first),
    )


def _known(model: Recommender, ratings: dict[int, float]) -> dict[int, float]:
    return dict(compress(ratings.items(), (model.index.catalogue.positions(ratings) >= 0).tolist()))


def _to_show(model: Recommender, ratings: dict[int, float], guest: Taste) -> list[int]:
    """Films that the one liked and the guest has not rated, by the sum of the one's stars and the guest's predicted.

    The guest's marks play no part: sharing covers ratings, and a film's absence here would give a mark away.
    """
    films = [film for film in matching.liked(ratings) if film not in guest.ratings]
    predicted = dict(zip(films, model.predict(guest.ratings, films), strict=True))
    return sorted(films, key=lambda film: (-predicted[film] - ratings[film], film))[:_FILMS_EACH]
