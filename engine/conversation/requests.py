"""Recognises a request: for picks, for a list, for a prediction, to undo, or for help."""

import re
from collections.abc import Iterator, Sequence

from engine.conversation.meanings import (
    Help,
    Like,
    NamedFilm,
    Popular,
    Recommend,
    Request,
    Undo,
    WatchTogether,
    WouldIEnjoy,
)
from engine.conversation.mentions import Films
from engine.conversation.verdicts import SCORE, is_explicit, wording_of
from engine.conversation.vocabulary import VOCABULARY, words_of
from engine.conversation.wishes import wish_in
from engine.picks import NO_FILTERS

_PATTERNS = {
    name: [re.compile(pattern, re.IGNORECASE) for pattern in patterns]
    for name, patterns in VOCABULARY["requests"].items()
}
_MAX_LENGTH = 300
_FILM_THEN_WISH = re.compile(r",? (?:but|only|except) |, | (?=under |from the |without )", re.IGNORECASE)


def request_in(text: str, films: Films, genres: Sequence[str], it: str | None = None) -> Request | None:
    """The request that is all of `text`. `it` is the title that "it" stands for."""
    if len(text) > _MAX_LENGTH or any(is_explicit(score) for score in SCORE.finditer(text)):
        return None
    text = text.strip(" .!?,")
    for core in _without_filler(text):
        said = " ".join(words_of(core))
        if any(pattern.fullmatch(said) for pattern in _PATTERNS["undo"]):
            return Undo()
        if any(pattern.fullmatch(said) for pattern in _PATTERNS["help"]):
            return Help()
        for pattern in _PATTERNS["enjoy"]:
            if (found := pattern.fullmatch(core)) and not _is_wish(found["film"], films, genres):
                return WouldIEnjoy(_named(found["film"], films, it))
    for pattern in _PATTERNS["like"]:
        if (found := pattern.fullmatch(text)) and (like := _like(found, films, genres, it)):
            return like

    wish = wish_in(text, genres)
    if wish is None or (" " in text and text.istitle() and films.index.has_title(text)):
        return None
    if it and not wish.ranking and "similar" in words_of(text):
        return Like(_named(it, films, None), wish.filters)
    if wish.ranking:
        return Popular(wish.filters, wish.ranking)
    if not wish.asks and wish.filters == NO_FILTERS:
        return None
    return WatchTogether(wish.filters) if wish.together else Recommend(wish.filters)


def _like(found: re.Match[str], films: Films, genres: Sequence[str], it: str | None) -> Like | None:
    opening, rest = found["wish"], found["film"]
    wish, wording = wish_in(opening, genres), wording_of(opening)
    # "I like Heat" is a rating, and "I'd like a comedy" names no film.
    if wish is None or (wording and "I" in wording.roles) or words_of(opening)[-1:] in (["i"], ["you"], ["would"]):
        return None
    if _is_wish(rest, films, genres) or rest.lower().startswith("to "):
        return None
    for joint in () if films.index.has_title(rest) else _FILM_THEN_WISH.finditer(rest):
        if narrowed := wish_in(f"{opening} {rest[joint.end() :]}", genres):
            return Like(_named(rest[: joint.start()], films, it), narrowed.filters)
    return Like(_named(rest, films, it), wish.filters)


def _is_wish(text: str, films: Films, genres: Sequence[str]) -> bool:
    wish = wish_in(text, genres)
    titled = text[0].isupper() or text.isdigit()
    is_title = films.index.has_title(text) and (titled or (wish is not None and not wish.filters.genres))
    return wish is not None and (wish.asks or wish.filters != NO_FILTERS) and not is_title


def _named(text: str, films: Films, it: str | None) -> NamedFilm:
    if it and (wording := wording_of(text)) and wording.roles == "P":
        text = it
    cores = list(_without_filler(text))
    text = next((core for core in cores if films.index.has_title(core)), cores[-1])
    match = films.match(text)
    if text in ("it", "that", "this"):
        return NamedFilm(text, None)
    return NamedFilm(text, match.movie_id, match.others if match.fit else ())


def _without_filler(text: str) -> Iterator[str]:
    """`text`, then with ever more filler taken off its end, then off its start."""
    words = text.split()
    yield text
    for end in (-1, 0):
        while len(words) > 1 and (wording := wording_of(words[end])) and not wording.roles:
            words.pop(end)
            yield " ".join(words).strip(" ,.!?")
