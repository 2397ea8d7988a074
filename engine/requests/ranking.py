"""Picks for a request: ln score = ln taste + relevance of the topics + Σ weight · signal."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from engine.arrays import Floats, Ints, Mask, best, unit_rows
from engine.catalogue.texts import unpack
from engine.errors import UnsupportedError
from engine.index import FilmIndex
from engine.picks import LIKED_STARS, NO_FILTERS, Filters, Pick
from engine.recommender import Recommender
from engine.requests.request import Request
from engine.search.index import keyed, plain, spellings
from engine.search.relevance import Relevance
from engine.search.topics import FITS, Topic
from engine.search.words import stemmed

WEIGHTS = {
    "topics": 1.0,
    "like": 11.0,
    "like, kindred": 1.6,
    "unlike": -5.0,
    "same genres": 1.0,
    "same cast": 1.5,
    "sequel": -0.9,
    "christmas": -1.5,
    "halloween": -0.7,
    "no feature": -2.5,
    "blockbuster of a place": -4.0,
    "for children": -1.2,
    "from elsewhere": -0.3,
    "stars": -0.5,
    "stars, if the best": 3.0,
    "order": 1.0,
}
WEIGHTS_IN_A_DIALOGUE = WEIGHTS | {
    "topics": 0.4,
    "like": 3.2,
    "like, kindred": 1.7,
    "unlike": -1.0,
    "earlier films": 1.8,
    "earlier films, kindred": 1.0,
    "earlier topics": 1.7,
    "earlier topics, typical": 0.6,
    "nearest film": 1.0,
    "same genres": 0.5,
    "same cast": 4.0,
    "same series": -0.5,
    "ages apart": -0.06,
    "for children": -0.4,
    "childhood favourite": -0.8,
    "arthouse": -1.4,
    "from elsewhere": -0.6,
    "stars": -2.3,
    "votes": 0.18,
    "fame": 0.15,
    "sequel": -0.7,
    "christmas": -0.3,
    "halloween": 0.0,
}
"""Where several films or topics have come up, each says less, and a film that most people know counts for more than one
that keen viewers admire. Tuned on ReDial's dialogues."""
_AUDIENCES = {
    "childhood favourite": "tag:childhood favourite",
    "for children": "tag:family viewing",
    "arthouse": "tag:arthouse",
    "sequel": "tag:sequel",
    "christmas": "tag:christmas",
    "halloween": "tag:halloween",
}
_NO_FEATURES = ("tag:concert film", "tag:short film", "tag:stand up")
_NEAREST = 250
_SIMILAR_WITHOUT_A_GUIDE = 400
_LATEST = 6
_EXAMPLES = 20
_SHARE_THAT_LIFTS = 1.5
_MOST_REASONS = 4
_VAGUE = ("words", "series")
_A_HINT = 0.15
_HAS_EVERYTHING = 2.0
"""Over the near misses, where a wanted topic became a hint."""
_FITS_THE_CHOICE = 2.0
_AGAINST_A_HINT = 8.0
"""For what a hint would have ruled out, such as sex scenes with one's parents."""


def ranked(
    model: Recommender,
    request: Request,
    ratings: Mapping[int, float],
    n: int,
    *,
    filters: Filters = NO_FILTERS,
    among: Iterable[int] | None = None,
    exclude: Iterable[int] = (),
    beside: Iterable[int] = (),
) -> list[Pick]:
    """The best `n` films that fit, or fewer. For a request from the watchlist, that is to be given as `among`."""
    index, pool = model.index, None if among is None else set(among)
    if request.between or request.source == "ratings":
        # These may be films that the member has rated, which a scorer would leave out.
        least = min(LIKED_STARS, max(ratings.values(), default=0))
        own = {film for film, stars in ratings.items() if stars >= least}
        pool = set(request.between or own) if pool is None else pool.intersection(request.between or own)
        ratings = {film: stars for film, stars in ratings.items() if film not in pool}
    allowed = index.allowed(replace(filters, about=""), (), pool)
    return model.recommend(
        ratings,
        n,
        filters=filters,
        depth=request.depth,
        exclude=exclude,
        among=pool,
        beside=beside,
        surprise=request.surprise,
        relevance=relevance(index, request, allowed),
    )


def with_reasons(model: Recommender, request: Request, picks: Iterable[Pick]) -> list[Pick]:
    index = model.index
    return [
        replace(pick, fits=reasons(index, request, pick.movie_id)) if pick.movie_id in model else pick for pick in picks
    ]


def fitting(index: FilmIndex, request: Request) -> Relevance:
    """By the request's topics and hard limits alone. A film fails a limit on what is not known of it."""
    catalogue, found = index.catalogue, index.search.relevance(request.wanted, request.unwanted)
    fits = found.fits & ~index.series.entries_of(catalogue.known(request.skipped))
    for values, least, most in (
        (catalogue.years, request.from_year, request.to_year),
        (catalogue.minutes, request.min_minutes, request.max_minutes),
        (catalogue.ages, None, request.age),
    ):
        fits &= True if least is None else values >= least
        fits &= True if most is None else values <= most
    return replace(found, fits=fits & index.little_known if request.depth == "hidden-gems" else fits)


def relevance(index: FilmIndex, request: Request, allowed: Mask | bool = True) -> Relevance:
    if request.between:
        named = np.bincount(index.catalogue.known(request.between), minlength=len(index.catalogue)) > 0
        found = fitting(index, replace(request, skipped=()))
        merit = _FITS_THE_CHOICE * (found.log_weights + _HAS_EVERYTHING * found.fits)
        positions, years = np.flatnonzero(named), index.catalogue.years
        for position in positions:  # A series is best begun at its start.
            earlier = (index.series.series[positions] == index.series.series[position]) & (
                years[positions] < years[position]
            )
            merit[position] -= _HAS_EVERYTHING * earlier.sum()
        return Relevance(named, merit - np.log1p(index.fame), whole_series=True)
    found, given = fitting(index, request), signals(index, request)
    fits = found.fits
    if "like" in given and not _is_dialogue(request):
        nearest = best(given["like"], fits & allowed & (given["like"] > 0), _NEAREST)
        fits = np.bincount(nearest, minlength=len(fits)) > 0
    weights = WEIGHTS_IN_A_DIALOGUE if _is_dialogue(request) else WEIGHTS
    log_weights = weights["topics"] * found.log_weights
    for topic, weight in request.hints:
        match = index.search.match(topic)
        lead = _HAS_EVERYTHING * match.fits * (weight == 1)
        log_weights += weights["topics"] * weight * (match.log_weights + lead - _AGAINST_A_HINT * match.ruled_out)
    for name, values in given.items():
        log_weights += weights.get(name, 0) * values
    return Relevance(fits, log_weights, found.whole_series)


def _is_dialogue(request: Request) -> bool:
    other_films = {film for film, _ in request.earlier_films}.difference(request.like)
    return bool(request.amid_talk or request.earlier_topics or other_films)


def signals(index: FilmIndex, request: Request) -> dict[str, Floats]:
    """A value for every film, under each name of `WEIGHTS` that the request has anything for."""
    given: dict[str, Floats] = {}
    everything = np.arange(len(index.catalogue))
    for name, films in (
        ("like", dict.fromkeys(request.like, 1.0)),
        ("unlike", dict.fromkeys(request.unlike, 1.0)),
        ("earlier films", {film: weight for film, weight in request.earlier_films if film not in request.like}),
    ):
        positions = index.catalogue.positions(films)
        if (positions >= 0).any():
            weights = np.array(list(films.values()), np.float32)[positions >= 0]
            given[name], kindred = _likeness(index, positions[positions >= 0], weights)
            given[f"{name}, kindred"] = kindred
    if request.earlier_topics:
        total = sum(abs(weight) for _, weight in request.earlier_topics) ** 0.5
        matches = [(index.search.match(topic), weight / total) for topic, weight in request.earlier_topics[-_LATEST:]]
        given["earlier topics"] = np.sum([weight * match.grade for match, weight in matches], axis=0)
        given["earlier topics, typical"] = np.sum([weight * match.typical for match, weight in matches], axis=0)
    if index.guide and (request.wanted or request.like or request.depth == "hidden-gems" or _is_dialogue(request)):
        given |= _audience(index, request)
    if request.order == "top-rated":
        given["stars, if the best"] = index.typical_stars(everything)
    elif request.order:
        with suppress(UnsupportedError):
            scores = index.ranking(request.order)
            given["order"] = np.log(scores.clip(0) / (scores.max() + 1e-9) + 1e-3)
    return given


def _audience(index: FilmIndex, request: Request) -> dict[str, Floats]:
    """Who a film is for. A kind of film counts against it only as far as nothing that was asked for is of that kind."""
    catalogue = index.catalogue

    def having(term: str) -> Floats:
        values = np.zeros(len(catalogue), np.float32)
        films, strengths = index.terms.films_with(term)
        values[films] = strengths == 1
        return values

    films = {film: weight for film, weight in request.earlier_films if weight > 0} | dict.fromkeys(request.like, 1.25)
    positions = catalogue.positions(films)
    named, weights = positions[positions >= 0], np.array(list(films.values()), np.float32)[positions >= 0]
    telling = (
        t for t in request.wanted if t.kind in ("subject", "place", "collection", "person") or t.label == "animation"
    )
    examples = [
        named,
        *(best(index.fame * index.search.match(t).grade, catalogue.pickable, _EXAMPLES) for t in telling),
    ]
    kinds = {name: having(term) for name, term in _AUDIENCES.items()} | {"from elsewhere": 1 - having("country:US")}
    given: dict[str, Floats] = {"stars": index.typical_stars(np.arange(len(catalogue)))}
    for name, kind in kinds.items():
        share = max((float(kind[some].mean()) for some in examples if len(some)), default=0)
        given[name] = kind * max(1 - _SHARE_THAT_LIFTS * share, 0)
    asked = {term for topic in request.wanted for term, weight in topic.terms if weight >= FITS}
    for season in ("christmas", "halloween"):
        given[season] *= _AUDIENCES[season] not in asked
    given["no feature"] = np.max([having(term) * (term not in asked) for term in _NO_FEATURES], axis=0)
    if any(topic.kind == "place" for topic in request.wanted):  # Its own cinema, before what Hollywood shot there.
        given["blockbuster of a place"] = (
            having("tag:blockbuster") * having("language:en") * ("country:US" not in asked)
        )
    if request.age:
        del given["for children"], given["childhood favourite"]
    if _is_dialogue(request):
        # A film that is about as new as the dataset has had no chance of votes.
        votes, last_year = np.log1p(catalogue.votes), np.nanmax(catalogue.years, where=catalogue.votes > 0, initial=0)
        given["fame"] = np.log1p(index.fame)
        given["votes"] = np.where(catalogue.years >= last_year - 1, np.percentile(votes, 97), votes)
    return given | _in_common(index, named, weights / weights.sum(), _is_dialogue(request)) if len(named) else given


def _in_common(index: FilmIndex, named: Ints, shares: Floats, in_a_dialogue: bool) -> dict[str, Floats]:
    genres, ages = index.catalogue.genres.table, np.nan_to_num(index.catalogue.ages, nan=13)
    given = {
        "same genres": (genres[:, named] @ shares) @ genres / np.sqrt(genres.sum(axis=0) + 1),
        "same cast": index.content.facets["cast"].scan(named, shares),
    }
    if in_a_dialogue and index.guide:
        given["nearest film"] = np.zeros(len(ages), np.float32)
        given["nearest film"][index.guide.core[0]] = np.max([index.guide.core_cosines(film) for film in named], axis=0)
        given["same series"] = np.isin(index.series.series, index.series.series[named]).astype(np.float32)
        given["ages apart"] = np.abs(ages - shares @ ages[named])
    return given


def _likeness(index: FilmIndex, positions: Ints, weights: Floats) -> tuple[Floats, Floats]:
    """Each film's cosine to the weighted sum of some films, and how strongly those are its kindred."""
    cosines, kindred = np.zeros((2, len(index.catalogue)), np.float32)
    if not (guide := index.guide):
        for position, weight in zip(positions.tolist(), weights / np.abs(weights).sum(), strict=True):
            near, scores = index.most_similar(position, index.catalogue.pickable, _SIMILAR_WITHOUT_A_GUIDE)
            cosines[near] += weight * scores / 2
        return cosines, kindred
    shrink = max(float(np.linalg.norm(weights @ unit_rows(guide.embeddings[positions]))), 1)
    for position, weight in zip(positions.tolist(), weights, strict=True):
        cosines[guide.core[0]] += weight / shrink * guide.core_cosines(position)
        films, strengths = guide.kindred_of(position)
        kindred[films] += weight * strengths
    return cosines, kindred


def reasons(index: FilmIndex, request: Request, movie_id: int) -> tuple[str, ...]:
    """Why a film fits, in the catalogue's words."""
    catalogue = index.catalogue
    position = catalogue.position(movie_id)
    topics = (*request.wanted, *(topic for topic, weight in request.hints if weight == 1))
    said = [reason for topic in topics for reason in _reasons(index, topic, position)]
    said = list(dict.fromkeys(said))[:_MOST_REASONS]
    if len(liked := catalogue.known(request.like)) and not request.between:
        alike = index.guide.cosines if index.guide else index.content.pairwise
        nearest = int(liked[alike(liked, np.array([position]))[:, 0].argmax()])
        shared = [each for each in index.shared(position, [nearest]) if each not in said][: 3 - bool(said)]
        said.append(f"like {catalogue.film(nearest).title}" + (f": {', '.join(shared)}" if shared else ""))
    return tuple(said)


def _reasons(index: FilmIndex, topic: Topic, position: int) -> Sequence[str]:
    def has(term: str) -> float:
        films, strengths = index.terms.films_with(term)
        return float(strengths[films == position].sum())

    strengths = sorted(((weight * has(term), term) for term, weight in topic.terms), reverse=True)
    found = [
        term for strength, term in strengths if strength >= (_A_HINT if topic.kind in (*_VAGUE, "genre") else FITS)
    ]
    if topic.kind == "genre" and strengths and strengths[0][0] < FITS:
        return []
    if not found:
        is_pitched = index.catalogue.movie_ids[position] in dict(topic.films)
        return [f"in the manner of {topic.label}"] if topic.loosely else ["a story much like that"] * is_pitched
    kind, _, name = found[0].partition(":")
    if found[0] == "director:women":
        return ["directed by " + " and ".join(unpack(index.catalogue.texts["directors"][position]))]
    if kind in ("actor", "director"):
        people = unpack(index.catalogue.texts["cast" if kind == "actor" else "directors"][position])
        return [("with " if kind == "actor" else "directed by ") + next(p for p in people if plain(p) == name)]
    if topic.kind in ("place", "collection"):
        return [topic.label]
    tags = (tag for name in ("tags", "descriptors") for tag in unpack(index.catalogue.texts[name][position]))
    spelt = {f"tag:{plain(tag)}": tag for tag in tags}
    # Spelling out every word of the film is slow, so it is done only where a tag does not say enough.
    if topic.kind != "genre" and (found[0] not in spelt or topic.kind == "words"):
        words = spellings(index.catalogue, position)
        spelt = {term: words.get(keyed(term), "") for term in found}
    named = [spelt.get(term) or term.partition("genre:")[2].replace("scifi", "sci-fi") for term in found]
    said = list({stemmed(name): name for name in reversed(named) if name}.values())[::-1]
    return said[: 3 if topic.kind in _VAGUE else 2] or [index.search.label(topic)]
