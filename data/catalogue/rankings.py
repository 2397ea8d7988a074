"""Popular films with the figure that ranks each, from the dataset and from what members rate now."""

from collections.abc import Mapping
from dataclasses import dataclass

from engine.picks import ANONYMOUS_MINIMUM, Film, Filters, Ranking
from engine.recommender import Recommender

_PRIOR_STARS = 3.0
_PRIOR_RATERS = 2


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


def favourites(model: Recommender, totals: Mapping[int, tuple[int, float]], filters: Filters, n: int) -> list[Ranked]:
    """A server's best-liked films, each with its mean stars. `totals` holds each film's raters and their stars' sum."""
    means = {film: total / raters for film, (raters, total) in totals.items() if raters >= ANONYMOUS_MINIMUM}
    liked = [film for film, mean in means.items() if mean > _PRIOR_STARS]
    fitting = [pick.movie_id for pick in model.popular(n=max(1, len(liked)), filters=filters, among=liked)]
    fitting.sort(key=lambda film: -_bayesian_mean(*totals[film]))
    return [Ranked(model.film(film), means[film]) for film in fitting[:n]]


def _bayesian_mean(raters: int, total_stars: float) -> float:
    """With a few middling ratings added, so that a love shared by many leads one shared by five."""
    return (total_stars + _PRIOR_RATERS * _PRIOR_STARS) / (raters + _PRIOR_RATERS)
