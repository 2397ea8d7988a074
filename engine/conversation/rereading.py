"""Reads a message again, with the classifiers, for what the rules left unread or took for the author's own."""

import re
from collections.abc import Sequence
from itertools import dropwhile

from engine.conversation.clauses import Clause
from engine.conversation.corrections import is_correction, is_retraction, names_other_work
from engine.conversation.cues import cue_in
from engine.conversation.examples import FILM, masked
from engine.conversation.meanings import HowManyStars, Question, Rating, SequelOrStars, Series, Understanding, WhichFilm
from engine.conversation.mentions import Films, Mention
from engine.conversation.spans import Span, spans_in, usage
from engine.conversation.topics import viewing_in
from engine.conversation.trust import is_sure
from engine.conversation.verdicts import Embedding, Judgement, is_scored, judge
from engine.conversation.vocabulary import TALK, has_phrase
from engine.conversation.wording import OKAY_STARS, SCORE, is_past
from engine.titles.fame import HEARD_OF
from engine.titles.fit import Fit
from engine.titles.typed import split_typed

MAX_LENGTH = 500
"""Nothing longer is like the examples."""

_RECENT_YEARS = 3
_LIKELY = 0.5
_SURE_TITLE, _SURE_BESIDE_ANOTHER = 1.0, 2.2
# Chances of being right, chosen by training without each writer in turn and reading that writer's messages.
_SAFE_SCORE, _SAFE_WORDS, _SAFE_DOUBTFUL_SCORE, _SAFE_OVERHEARD = 0.83, 0.88, 0.92, 0.97
_OWN_TO_ASK, _OWN_TO_PROPOSE = 0.85, 0.25
_HEARSAY, _PLAIN_HEARSAY = 0.1, 0.005

_GOES_ON = re.compile(
    r"""
      [ ](?:\d|[IVX]{1,4}|i[iv]+|part[ ]\w+)\b (?![.,/]\d|[ ]?(?:stars?|out|outta|of|and[ ]a|/|1/2|½|\*))  # a sequel
    | :[ ](?:[A-Z][a-z]|[a-z]+[ ][a-z0-9])                                                              # a subtitle
    | (?:[ ](?:and|&|of|in|the)){0,2} [ ][A-Z][a-z]                                                     # more of a name
    """,
    re.VERBOSE,
)
_FOLLOWS_A_NAME = re.compile(r"(?:[^.!?|] |^)(?P<word>[A-Z][a-z]+) $")
_DESCRIBED = re.compile(r"\bthe (?:\w+ ){1,2}$", re.IGNORECASE)
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_VERSION_BEFORE = re.compile(
    rf"\b(?:(?P<new>new|latest)|old|original|first|second|third|animated|live.action|{_YEAR}|\w+'s) $", re.IGNORECASE
)
_VERSION_AFTER = re.compile(
    rf"""
      \W{{1,3}} (?:(?:the|from)[ ])? {_YEAR}\b
    | .{{0,30}}? \b(?:the[ ](?:(?P<new>new)|[\w ]{{1,20}})[ ](?:one|version)|remake|reboot|original|sequel|prequel)\b
    """,
    re.IGNORECASE | re.VERBOSE,
)


def reread(
    text: str,
    clauses: Sequence[Clause],
    films: Films,
    ruled: Understanding,
    overheard: bool,
    embedding: Embedding | None,
) -> Understanding:
    """`ruled` is what the rules made of `text`, by way of its clauses."""
    ratings, questions, proposed = list(ruled.ratings), list(ruled.questions), list[Question]()
    has_score = is_scored(text.lower())
    # Where the rules knew every word they have the last one, unless they left a score lying.
    is_settled = all(_is_read(clause, films) for clause in clauses) and bool(ratings or questions or not has_score)
    if len(text) > MAX_LENGTH or is_settled or (overheard and not has_score):
        return ruled
    spans = spans_in(text, films)
    hidden = masked(text, [(span.start, span.end) for span in spans])
    viewing = viewing_in(hidden) if len(spans) == 1 else None
    is_unsettled = _is_taken_back(clauses, films)
    for place, span in enumerate(spans):
        said, match = judge(embedding).of(hidden, place), films.match(span.text)
        movie_id = _film_meant(text, span, said, films)
        if saved := next((rating for rating in ratings if rating.movie_id in (match.movie_id, movie_id)), None):
            if said.own < (_HEARSAY if _may_be_framed(span, clauses, films) else _PLAIN_HEARSAY):
                ratings.remove(saved)
                proposed.append(HowManyStars(saved.movie_id, (saved.stars,), saved.viewing))
            continue
        asked = [question for question in questions if _is_about(question, span, films)]
        if match.series or any(isinstance(question, SequelOrStars | Series) for question in asked):
            continue
        offered = tuple(it for it in (match.movie_id, *match.others) if it is not None and it != movie_id)
        is_safe = not is_unsettled and _is_safe(said, span, spans, hidden, overheard)
        if movie_id is not None and said.stars and is_safe:
            ratings.append(Rating(movie_id, said.stars, offered, viewing))
            questions = [question for question in questions if question not in asked]
        elif said.own >= _OWN_TO_PROPOSE and not asked and not overheard and span.evidence >= _SURE_TITLE:
            is_plain = said.own >= _OWN_TO_ASK and (said.score or not (ratings or cue_in(hidden)))
            unsaved = questions if is_plain else proposed
            if movie_id is not None:
                unsaved.append(
                    HowManyStars(movie_id, (said.stars,) if said.stars and said.fit >= _LIKELY else (), viewing)
                )
            elif said.stars and offered:
                unsaved.append(WhichFilm(split_typed(span.text), said.stars, offered, viewing))
    return Understanding(tuple(ratings), tuple(dict.fromkeys(questions)), proposed=tuple(dict.fromkeys(proposed)))


def _is_read(clause: Clause, films: Films) -> bool:
    return (
        clause.understood
        and not clause.remark
        and (clause.title is None or films.match(clause.title.text).fit >= Fit.TYPO)
    )


def _may_be_framed(span: Span, clauses: Sequence[Clause], films: Films) -> bool:
    """Whether the rules left words unread on their way to the title. What follows it they weigh themselves."""
    last = next((at for at, clause in enumerate(clauses) if span.text in clause.text), len(clauses))
    return not all(_is_read(clause, films) for clause in clauses[: last + 1])


def _is_taken_back(clauses: Sequence[Clause], films: Films) -> bool:
    """Whether a remark after the first verdict retracts or corrects something."""
    later = list(dropwhile(lambda clause: not (clause.verdict or SCORE.search(clause.text)), clauses))[1:]
    remarks = (clause.text for clause in later if not is_sure(clause.title, films) or clause.text.islower())
    return any(is_correction(remark) or (is_retraction(remark) and not is_scored(remark)) for remark in remarks)


def _is_safe(said: Judgement, span: Span, spans: Sequence[Span], hidden: str, overheard: bool) -> bool:
    """A doubtful title beside a surer one may be mere words, which would take that film's verdict."""
    if span.evidence < min(max(other.evidence for other in spans), _SURE_BESIDE_ANOTHER):
        return False
    chance, is_sure_title = said.own * said.fit, span.evidence >= _SURE_TITLE
    if said.score is None:
        return chance >= _SAFE_WORDS and is_sure_title and not is_scored(hidden)
    if overheard:
        return chance >= _SAFE_OVERHEARD and is_sure_title
    is_doubtful = not is_sure_title or said.score.kind == "NUMBER" or names_other_work(hidden.replace(FILM, ""))
    return chance >= (_SAFE_DOUBTFUL_SCORE if is_doubtful else _SAFE_SCORE)


def _is_about(question: Question, span: Span, films: Films) -> bool:
    if isinstance(question, HowManyStars | SequelOrStars):
        return question.movie_id == films.match(span.text).movie_id or isinstance(question, SequelOrStars)
    typed = (question.name if isinstance(question, Series) else question.typed.title).lower()
    title = split_typed(span.text).title.lower()
    return typed in title or title in typed or (not isinstance(question, Series) and typed.islower())


def _film_meant(text: str, span: Span, said: Judgement, films: Films) -> int | None:
    """None where the words may be part of a longer title, or point to another film of the same one."""
    match, before, after = films.match(span.text), text[: span.start], text[span.end :]
    in_cinema = has_phrase(text, TALK["cinema_going"])
    looks_back = bool(said.score) or is_past(text) or has_phrase(text, TALK["film_talk"])
    mention = Mention(
        span.text,
        not before,
        scored=bool(said.score),
        of_films=looks_back,
        felt_now=not looks_back,
        is_disliked=(said.stars or 0) < OKAY_STARS,
        in_cinema=in_cinema,
    )
    if films.is_marked(span.text):
        return match.movie_id
    name = _FOLLOWS_A_NAME.search(before)
    if _GOES_ON.match(after) or (name and usage().odds(name["word"].lower(), is_before=True) <= 0):
        return None
    if match.remake and match.remake.fame >= HEARD_OF and (after.startswith(" with ") or _DESCRIBED.search(before)):
        return None  # "the mummy with tom cruise"
    if version := _VERSION_BEFORE.search(before) or _VERSION_AFTER.match(after):
        newest = films.index.newest_year
        if years := [int(version["year"])] if version["year"] else [newest, newest - 2] if version["new"] else []:
            dated = (films.match(f"{span.text} ({year})") for year in years)
            return next((it.movie_id for it in dated if it.movie_id is not None and it.fit >= Fit.ARTICLE_ADDED), None)
        if len(films.index.named(span.text)) > 1 or (match.year or 0) < newest - _RECENT_YEARS:
            return None
    return match.movie_id if is_sure(mention, films) else None
