"""Questions about a film that its card does not answer at a glance."""

import re
from typing import Literal

from engine.index import FilmIndex
from engine.picks import Film
from engine.search.index import plain

Fact = Literal["release", "needs", "series", "awards", "language", "score", "trailer", "age", "trivia"]
Extreme = Literal["shortest", "longest", "newest", "oldest"]

_FACTS: dict[Fact, str] = {
    "release": r"\bwhen(?:'?s| is| does| will)\b.*\b(?:com(?:e|ing) out|out\W*$|released?\b)|release date (?:of|for)",
    "needs": r"(?:need|have) to (?:see|watch|have (?:seen|watched)) (?!.*\bor\b).{1,60} (?:before|first|to \w+)"
    r"|without (?:seeing|watching|having seen)",
    "series": r"(?:have|has|there|got|get|getting) (?:a |any )?(?:sequel|prequel|follow[ -]?up)"
    r"|(?:se|pre)quels? (?:to|of)"
    r"|(?:what|which|right|correct|watch|viewing|release) order|order (?:to|do|should)|(?:is|it) (?:\w+ ){0,4}a sequel"
    r"|should i (?:see|watch|have seen) (?!.*\bor\b).{1,60} (?:before|first)"
    r"|how many .{1,40} are there",
    "awards": r"\b(?:did|has|was|how many|what|which)\b.{0,60}\b(?:win|won|nominated)\b",
    "language": r"wh(?:at|ich) language|\b(?:is|does)\b.{1,60}\b(?:in english|subtitle[sd]|dubbed)",
    "score": r"rotten ?tomato|\brt score|metacritic|metascore|(?:imdb|letterboxd|critics?'?) (?:score|rating|average)"
    r"|(?:on|in) (?:imdb|letterboxd)|box[ -]office|budget of",
    "trivia": r"\bwhere\b.*\b(?:filmed|shot)\b|who (?:composed|wrote|scored|shot|did the)|credits? scene"
    r"|(?:explain|spoil) the (?:end|plot|twist)|how (?:does|did)\b.*\bend\b",
    "trailer": r"\btrailer\b",
    "age": r"age (?:rating|limit)|what age|certificate|rated (?:r|pg)|\br[ -]rated"
    r"|parents?'? guide|(?:trigger|content) warn",
}
_QUESTION = re.compile(
    r"\?|(?:^|[.,!] )(?:\w+ )?"
    r"(?:wh\w+|how|is|are|was|do|does|did|has|can|could|should|any|show|play|send)(?!['’]t)'?s?\b",
    re.IGNORECASE,
)
_EXTREMES: dict[Extreme, str] = {
    "shortest": "shortest|shorter|quickest",
    "longest": "longest|longer",
    "newest": "newest|newer|latest|most recent",
    "oldest": "oldest|older|earliest|came (?:out )?first",
}
_LARGEST_SERIES = 30


def fact_asked(text: str) -> Fact | None:
    asked = (fact for fact, pattern in _FACTS.items() if re.search(pattern, text, re.IGNORECASE))
    return next(asked, None) if is_a_question(text) else None


def is_a_question(text: str) -> bool:
    return bool(_QUESTION.search(text))


def extreme_asked(text: str) -> Extreme | None:
    """As in "which is the shortest?"."""
    return next(
        (name for name, said in _EXTREMES.items() if re.search(rf"\bwhich\b.*\b(?:{said})\b", text, re.IGNORECASE)),
        None,
    )


def most(films: list[Film], extreme: Extreme) -> Film | None:
    """None if that is not known of them all."""
    values = [(film.minutes if extreme in ("shortest", "longest") else film.year) or 0 for film in films]
    chosen = (min if extreme in ("shortest", "oldest") else max)(values, default=0)
    return films[values.index(chosen)] if values and all(values) else None


def series_of(index: FilmIndex, movie_id: int) -> list[Film]:
    """In order of release. Of a film's collections the smallest is its series, where the largest may be a studio."""
    catalogue = index.catalogue
    position = catalogue.position(movie_id)
    positions = (index.series.series == index.series.series[position]).nonzero()[0]
    named = (index.terms.films_with(f"collection:{plain(name)}")[0] for name in catalogue.film(position).collections)
    if 1 < len(smallest := min(named, key=len, default=positions[:0])) <= _LARGEST_SERIES:
        positions = smallest
    films = (catalogue.film(at) for at in positions.tolist() if catalogue.pickable[at] or at == position)
    return sorted(films, key=lambda film: film.year or 0)
