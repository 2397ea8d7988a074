"""Popular films with the figure that ranks each, from the dataset and from what members rate now."""

from collections.abc import Mapping
from dataclasses import dataclass

from engine.picks import Film, Filters, Ranking
from engine.recommender import Recommender


@dataclass(frozen=True)
class Ranked:
    film: Film
    figure: float
    by_members: bool = False
    """Whether the figure counts members here rather than the dataset's raters."""


def ranked(model: Recommender, by: Ranking, filters: Filters, n: int, leaders: Mapping[int, int]) -> list[Ranked]:
    """Those `leaders` that pass the filters, in their own order and with their own counts, then the dataset's top."""
    fitting = model.popular(n=len(leaders), filters=filters, among=leaders) if leaders else []
    allowed = {pick.movie_id for pick in fitting}
    top = [Ranked(model.film(film_id), count, True) for film_id, count in leaders.items() if film_id in allowed][:n]
    if len(top) == n:
        return top
    rest = model.popular(n=n - len(top), by=by, filters=filters, exclude=allowed)
    return top + [Ranked(model.film(pick.movie_id), pick.score) for pick in rest]
