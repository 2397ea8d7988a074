"""Recognises a request: for picks, for a list, for a prediction, to undo, or for help."""

import re
from collections.abc import Iterator, Sequence

from engine.conversation.grammar import Role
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
from engine.conversation.vocabulary import TALK, VOCABULARY, as_phrase, words_of
from engine.conversation.wishes import wish_in
from engine.conversation.wording import SCORE, has_role, is_explicit, is_filler, reads_as

_PATTERNS = {
    name: [re.compile(pattern, re.IGNORECASE) for pattern in patterns]
    for name, patterns in VOCABULARY["requests"].items()
}
_MAX_LENGTH = 300
_BETWEEN_FILM_AND_WISH = re.compile(r",? (?:but|only|except) |, | (?=under |from the |without )", re.IGNORECASE)


def request_in(text: str, films: Films, genres: Sequence[str], last_title: str | None = None) -> Request | None:
    """The request that is all of `text`. `last_title` is what "it" stands for."""
    if len(text) > _MAX_LENGTH or any(is_explicit(score) for score in SCORE.finditer(text)):
        return None
    text = text.strip(" .!?,")
    for trimmed in _trimmed_of_filler(text):
        if _matches("undo", as_phrase(trimmed)):
            return Undo()
        if _matches("help", as_phrase(trimmed)):
            return Help()
        for found in _matches("enjoy", trimmed):
            if not _is_kind_of_film(found["film"], films, genres):
                return WouldIEnjoy(_named_film(found["film"], films, last_title))
    for found in _matches("like", text):
        if like := _like_request(found["wish"], found["film"], films, genres, last_title):
            return like
    return _list_request(text, films, genres, last_title)


def _matches(kind: str, text: str) -> list[re.Match[str]]:
    return [found for pattern in _PATTERNS[kind] if (found := pattern.fullmatch(text))]


def _like_request(opening: str, rest: str, films: Films, genres: Sequence[str], last_title: str | None) -> Like | None:
    """From what stands before and after "like"."""
    wish = wish_in(opening, genres)
    # "I like Heat" is a rating, and "I'd like a comedy" names no film.
    is_verb = has_role(opening, Role.SELF) or as_phrase(opening).rpartition(" ")[2] in TALK["before_the_verb_like"]
    if wish is None or is_verb or rest.lower().startswith("to ") or _is_kind_of_film(rest, films, genres):
        return None
    if not films.index.has_title(rest):
        # "like Heat but shorter"
        for joint in _BETWEEN_FILM_AND_WISH.finditer(rest):
            if narrowed := wish_in(f"{opening} {rest[joint.end() :]}", genres):
                return Like(_named_film(rest[: joint.start()], films, last_title), narrowed.filters)
    return Like(_named_film(rest, films, last_title), wish.filters)


def _list_request(text: str, films: Films, genres: Sequence[str], last_title: str | None) -> Request | None:
    wish = wish_in(text, genres)
    is_title = " " in text and text.istitle() and films.index.has_title(text)  # "Scary Movie"
    if wish is None or is_title:
        return None
    if wish.ranking:
        return Popular(wish.filters, wish.ranking)
    if last_title and "similar" in words_of(text):
        return Like(_named_film(last_title, films), wish.filters)
    if not wish.wants_films:
        return None
    return WatchTogether(wish.filters) if wish.together else Recommend(wish.filters)


def _is_kind_of_film(text: str, films: Films, genres: Sequence[str]) -> bool:
    """Whether `text` is a wish such as "a comedy", rather than a title."""
    wish = wish_in(text, genres)
    if wish is None or not wish.wants_films:
        return False
    may_be_title = text[0].isupper() or text.isdigit() or not wish.filters.genres
    return not (may_be_title and films.index.has_title(text))


def _named_film(text: str, films: Films, last_title: str | None = None) -> NamedFilm:
    if last_title and reads_as(text, Role.PRONOUN):
        text = last_title
    trimmed = list(_trimmed_of_filler(text))
    title = next(filter(films.index.has_title, trimmed), trimmed[-1])
    if title in TALK["stand_ins"]:
        return NamedFilm(title, None)
    match = films.match(title)
    return NamedFilm(title, match.movie_id, match.others if match.fit else ())


def _trimmed_of_filler(text: str) -> Iterator[str]:
    """`text`, then with ever more filler taken off its end, then off its start."""
    words = text.split()
    yield text
    for end in (-1, 0):
        while len(words) > 1 and is_filler(words[end]):
            words.pop(end)
            yield " ".join(words).strip(" ,.!?")
