"""Turns a message into ratings, and questions about them. It reads nothing but its arguments and saves nothing."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

from engine.conversation.clauses import Clause
from engine.conversation.cues import cue_in
from engine.conversation.lines import clauses_of
from engine.conversation.markup import unformatted
from engine.conversation.meanings import NothingSaved, Reason, Understanding
from engine.conversation.mentions import Films
from engine.conversation.ratings import evident, ratings_of, unrated_in
from engine.conversation.rereading import reread
from engine.conversation.topics import topics_in
from engine.conversation.trust import is_sure, title_in
from engine.conversation.verdicts import Embedding
from engine.conversation.vocabulary import TALK, has_phrase
from engine.errors import UsherError
from engine.titles.index import TitleIndex

MAX_MESSAGE_LENGTH = 4000
"""The most that Discord lets anybody send."""

_MAX_GREETING_WORDS = 4
_MAX_SEARCHED_LENGTH = 300
_A_FILM_BUT = re.compile(r"(?P<title>.{1,100}?),? but(?: [^\W\d]+){1,4}[.!?]*", re.IGNORECASE)
"""As in "Alien but funny": what follows says what is wanted, and not what the film was."""


def understand(
    text: str,
    index: TitleIndex,
    own_ids: Collection[int] = (),
    *,
    overheard: bool = False,
    embedding: Embedding | None = None,
) -> Understanding:
    """What `text` means, in time linear in its length.

    `text` is the message as Discord delivers it.
    `own_ids` are the ids of the bot's user and role: a mention of any other id is a person, as in "@Sam loved Heat".
    A message that was `overheard` is likelier to be about life, so it takes more to make a rating of it.
    """
    if len(text) > MAX_MESSAGE_LENGTH:
        raise UsherError(f"That is too long to read. Send at most {MAX_MESSAGE_LENGTH:,} characters at a time.")
    message = unformatted(text, own_ids)
    films = Films(index, message.emphasised)
    if (wish := _A_FILM_BUT.fullmatch(message.text.strip())) and index.has_title(wish["title"]):
        return Understanding(nothing=NothingSaved(Reason.UNCLEAR))
    clauses = [clause for line in message.lines for clause in clauses_of(line, films)]
    topics = topics_in(clauses, films, message.pictured)
    ratings, questions = ratings_of(evident(topics, films) if overheard else topics, films)
    heard = reread(message.text, clauses, films, Understanding(tuple(ratings), tuple(questions)), overheard, embedding)
    if heard.ratings or heard.questions:
        return replace(heard, unrated=unrated_in(clauses, [*heard.ratings, *heard.questions], films))
    return replace(heard, nothing=_why_nothing(" ".join(message.lines), clauses, films))


def _first_sure_title(clauses: Iterable[Clause], films: Films) -> str | None:
    return next((clause.title.text for clause in clauses if clause.title and is_sure(clause.title, films)), None)


def _why_nothing(text: str, clauses: list[Clause], films: Films) -> NothingSaved:
    title = _first_sure_title(clauses, films) or title_in(text[:_MAX_SEARCHED_LENGTH], films)
    movie_id = films.match(title).movie_id if title else None
    # A cue inside the title is none.
    if reason := cue_in(text.replace(title, "X") if title else text):
        return NothingSaved(reason, movie_id)
    if movie_id is not None:
        return NothingSaved(Reason.NO_STARS, movie_id)
    has_lone_verdict = any(clause.verdict and clause.title is None for clause in clauses)
    if has_phrase(text, TALK["greetings"]) and len(text.split()) <= _MAX_GREETING_WORDS and not has_lone_verdict:
        return NothingSaved(Reason.GREETING)
    if has_phrase(text, TALK["courtesies"]):
        return NothingSaved(Reason.ABOUT_THE_BOT)
    return NothingSaved(Reason.NO_FILM if has_lone_verdict else Reason.UNCLEAR)
