"""A request in words: what was understood, and what could not be used."""

from collections.abc import Iterable

from bot.ui import text
from engine.picks import Ranking
from engine.recommender import Recommender
from engine.requests.assistant import Understood
from engine.requests.limits import Beyond
from engine.requests.reading import Asked
from engine.requests.request import Request
from engine.search.lexicon import WORDS
from engine.search.topics import STORY

MY_PICK = "I would go with this one."
CHECK_FIRST = "My warnings are incomplete, so check a content guide such as Does the Dog Die first."
_CANNOT_BE_SURE = f"I cannot be sure that these are free of {{}}. {CHECK_FIRST}"
_MOST_NAMED = 3
_LEAST_HINT_NAMED = 0.25
_DEPTHS = {"hidden-gems": "hidden gems", "crowd-pleasers": "well known"}
_SOURCES = {"watchlist": "from your watchlist", "ratings": "to watch again"}
_ORDERS: dict[Ranking | None, str] = {
    "top-rated": "the best first",
    "popular": "popular",
    "trending": "trending",
    "most-rated": "most rated",
    "box-office": "box office",
}
_BEYOND: dict[Beyond | None, str] = {
    "streaming": "I cannot see what is on streaming services. Ask “where can I watch it?” for a link.",
    "series": "I know films, but no series. These are the nearest films.",
    "crew": "I know a film's directors and cast, but not the rest of its crew. Name one of their films instead.",
    "roles": "I know who is in a film, but not which part they play, so check these.",
    "cinemas": "I cannot see cinema listings or release dates, or book tickets. These are the newest films I know.",
}


def heading(request: Request, model: Recommender, otherwise: str) -> str:
    if request.between:
        return "Which to watch, best first"
    return f"Films like {_films(request.like, model)}" if request.like else otherwise


def in_words(request: Request, model: Recommender) -> str:
    """All that `heading` does not say."""
    label, fewest, most = model.index.search.label, request.min_minutes, request.max_minutes
    wanted = (
        ("in the manner of " if topic.loosely or topic.kind == "series" else "about " if topic.kind == "words" else "")
        + label(topic)
        for topic in request.wanted
    )
    unwanted = (("less " if t.loosely else "not " if t.kind != "genre" else "no ") + label(t) for t in request.unwanted)
    hints = (
        f"ideally {label(topic)}"
        for topic, weight in request.hints
        if weight >= _LEAST_HINT_NAMED and topic.label != STORY
    )
    return text.dotted(
        text.plain(text.dotted(*wanted, *hints, *unwanted), 250),
        f"unlike {_films(request.unlike, model)}" if request.unlike else "",
        _years(request.from_year, request.to_year),
        f"at least {text.runtime(fewest)}" if fewest else "",
        f"up to {text.runtime(most)}" if most else "",
        f"for age {request.age}" if request.age else "",
        _DEPTHS.get(request.depth),
        _SOURCES.get(request.source),
        _ORDERS.get(request.order),
        "drawn at random" if request.surprise else "",
    )


def why_it_fits(fits: Iterable[str]) -> str:
    said = text.dotted(*fits)
    return text.plain(said[:1].upper() + said[1:], 110)


def caveats(asked: Asked, understood: Understood) -> list[str]:
    """They quote the message, so they are shown once and never stored."""
    unknown = [film.text for film in asked.films if film.movie_id is None and not film.is_series]
    beyond = "series" if any(film.is_series for film in asked.films) else asked.beyond
    avoided = [t.label for t in understood.request.unwanted if t.label in WORDS["distressing"] | WORDS["unpleasant"]]
    lines = (
        _CANNOT_BE_SURE.format(_quoted(avoided, "and")) if avoided else "",
        _BEYOND.get(beyond, ""),
        f"I do not know the film {_quoted(unknown)}." if unknown else "",
        f"I could not use {_quoted(asked.unused)}." if asked.unused else "",
        f"No film has all of that, so I left out {_quoted(understood.left_out, 'and')}." if understood.left_out else "",
        f"This catalogue has no {text.listed(understood.unknown, 'or')} to go by." if understood.unknown else "",
    )
    return [line for line in lines if line]


def _quoted(words: Iterable[str], last: str = "or") -> str:
    return text.listed([f"“{text.plain(word, 40)}”" for word in words][:_MOST_NAMED], last)


def _films(film_ids: Iterable[int], model: Recommender) -> str:
    names = [text.plain(text.label(model.film(film_id), 60)) for film_id in film_ids if film_id in model]
    rest = [text.count(len(names) - _MOST_NAMED, "other")] if len(names) > _MOST_NAMED else []
    return text.listed([*names[:_MOST_NAMED], *rest]) or "that"


def _years(first: int | None, last: int | None) -> str:
    if first and last:
        return str(first) if first == last else f"{first} to {last}"
    return f"from {first}" if first else f"up to {last}" if last else ""
