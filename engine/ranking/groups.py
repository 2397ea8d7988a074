"""Picks for several members together.

Members propose candidates, and each of them scores the whole pool, so the cost grows with the group and no faster.
Arrays are members × films of the pool.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from engine.arrays import Floats, Mask, best
from engine.catalogue.films import Member
from engine.config import GroupConfig
from engine.index import FilmIndex
from engine.picks import LIKED_STARS, Pick, Strategy
from engine.ranking.pipeline import Wanted, adjusted, shortlisted
from engine.scorers.base import MemberScorer

_MOST_PROPOSERS = 12
_POOL = 240
_SHORTLIST = 40
_SMALL_GROUP = 8
_TOP = 10
# A member who dislikes one night of a season is made up to on the next, so that need not rule a film out.
_SEASON_HATE_COST = 0.2
_SEASON_NORMALISATION = 0.8


def group_picks(
    scorer_for: Callable[[Member], MemberScorer],
    members: Sequence[Member],
    allowed: Mask,
    wanted: Wanted,
    strategy: Strategy,
    config: GroupConfig,
    member_weights: Sequence[float] | None = None,
) -> list[Pick]:
    """The best allowed films. Those on the page already count towards who is served.

    `member_weights` say how much each member counts in the fair strategy, when the pick is one of a season's.
    """
    say = np.ones(len(members)) if member_weights is None else np.array(member_weights, float)
    # Proposers are spread evenly over the members' say, so whoever counts for most is sure to be one.
    marks = (np.arange(_MOST_PROPOSERS) + 0.5) * say.sum() / _MOST_PROPOSERS
    everyone = len(members) <= _MOST_PROPOSERS
    places = list(range(len(members))) if everyone else np.unique(say.cumsum().searchsorted(marks)).tolist()
    proposers = {place: scorer_for(members[place]) for place in places}
    first = proposers[places[0]]
    allowed, wanted = shortlisted(first.index, first.at_depth(wanted.depth, allowed), wanted)
    index, n, beside = first.index, wanted.n, wanted.beside
    each = max(_POOL // len(proposers), 4 * n)
    proposed = np.unique(np.concatenate([scorer.candidates(allowed, each) for scorer in proposers.values()]))
    if not len(proposed):
        return []
    pool = np.concatenate([beside, proposed])

    scores, stars = np.empty((2, len(members), len(pool)))
    for place, member in enumerate(members):
        scorer = proposers.pop(place, None) or scorer_for(member)
        own = adjusted(scorer, pool, wanted.depth)
        # A member's own list shuns whatever strays from their taste. Company makes them meet the others halfway.
        halfway = (own.score * own.probability) ** (config.exponent / 2)
        # A season is judged by each member's count of good nights, and chances are what add up to that.
        scores[place] = halfway if member_weights is None else own.probability
        stars[place] = own.stars

    if wanted.weights is not None:
        scores *= wanted.weights[pool] ** config.exponent
    if member_weights is not None:
        config = replace(config, hate_cost=_SEASON_HATE_COST, normalisation=_SEASON_NORMALISATION)
    gains, taken = _gains(scores, stars, members, config), len(beside)
    is_fair = strategy == "fair"
    order = _in_turn(gains, say, taken, n, config) if is_fair else _by_stars(gains, stars, strategy, taken, n)
    columns = {position: column for column, position in enumerate(pool.tolist())}
    page = index.series.page((pool[column] for column in order), n, beside.tolist())
    genres = _common_genres(index, members)
    return [
        Pick(
            int(index.catalogue.movie_ids[position]),
            float(gains[:, columns[position]].mean()),
            float(stars[:, columns[position]].mean()),
            shares=tuple(name for name in index.catalogue.genres.of_film(position) if name in genres),
            member_stars=tuple(stars[:, columns[position]].tolist()),
        )
        for position in page.tolist()
    ]


def _gains(scores: Floats, stars: Floats, members: Sequence[Member], config: GroupConfig) -> Floats:
    """What each film is worth to each member, on a scale that does not favour those who like everything."""
    favourites = np.sort(scores, axis=1)[:, -_TOP:].mean(axis=1, keepdims=True)
    # Someone who gives everything two stars cannot rule every film out.
    limits = [min(config.hated_stars, member.stars.max(initial=0) - 1) for member in members]
    haters = (stars < np.array(limits)[:, None]).mean(axis=0) * min(len(members), _SMALL_GROUP)
    gains: Floats = scores / (favourites + 1e-12) ** config.normalisation * np.exp(-config.hate_cost * haters)
    return gains


def _in_turn(gains: Floats, say: Floats, taken: int, n: int, config: GroupConfig) -> Iterator[int]:
    """Next is always the film with the most gain, each member counting for less the more they have so far.

    A member's weight is what they have to the power of −need. The need rises down the page, so its top is the best
    for the group as a whole, and its end goes to whoever has been left out.
    """
    served = gains[:, :taken].sum(axis=1) + config.head_start * gains.max(axis=1).mean() + 1e-12
    is_open = np.arange(gains.shape[1]) >= taken
    for place in range(taken, gains.shape[1]):
        need = config.fairness * min((place + 1) / max(taken + n, 1), 1)
        column = int(np.where(is_open, (say * served**-need) @ gains, -1).argmax())
        yield column
        is_open[column] = False
        served += gains[:, column]


def _by_stars(gains: Floats, stars: Floats, strategy: Strategy, taken: int, n: int) -> Iterable[int]:
    """The films that the group is likeliest to want, by their mean or their lowest predicted stars; then the rest."""
    likeliest = best(gains.mean(axis=0), np.arange(gains.shape[1]) >= taken, gains.shape[1])
    shortlist, rest = np.split(likeliest, [max(_SHORTLIST, 2 * n)])
    merit = stars.mean(axis=0) if strategy == "average" else stars.min(axis=0)
    return [*shortlist[np.argsort(-merit[shortlist], kind="stable")].tolist(), *rest.tolist()]


def _common_genres(index: FilmIndex, members: Sequence[Member]) -> set[str]:
    """Genres that more than half of the members like more often than people do in general."""
    genres, usual = index.catalogue.genres, index.genre_shares
    liked = (member.positions[member.stars >= LIKED_STARS] for member in members)
    fans = sum((genres.table[:, films].mean(axis=1) > usual for films in liked if len(films)), np.zeros(len(usual)))
    return {name for name, count in zip(genres.names, fans, strict=True) if 2 * count > len(members)}
