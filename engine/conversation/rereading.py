"""Reads a message again, with the classifiers, for what the rules left unread, doubted or took for the author's own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile, pairwise

from engine.conversation.clauses import Clause
from engine.conversation.confidence import confidence
from engine.conversation.corrections import admits_not_seeing, is_correction, is_plainly_meant, is_retraction
from engine.conversation.cues import cue_in, may_be_date
from engine.conversation.everyday import are_common, is_the_thing_itself
from engine.conversation.examples import FILM, masked
from engine.conversation.leanings import leanings_in
from engine.conversation.meanings import (
    HowManyStars,
    Question,
    Rating,
    Reason,
    SequelOrStars,
    Series,
    Understanding,
    WhichFilm,
)
from engine.conversation.mentions import Films, Mention
from engine.conversation.spans import Span, spans_in
from engine.conversation.topics import viewing_in
from engine.conversation.trust import is_sure, may_be_newer
from engine.conversation.verdicts import Embedding, Judgement, is_scored, judge, tokens_of
from engine.conversation.versions import film_by_people, may_be_longer, points_to_a_version, version_meant
from engine.conversation.vocabulary import TALK, as_phrase, has_phrase
from engine.conversation.wording import OKAY_STARS, SCORE, is_past
from engine.titles.fame import KNOWN_BY_A_PART
from engine.titles.fit import Fit
from engine.titles.typed import split_typed
from engine.titles.words import plain_words

MAX_LENGTH = 500
"""Nothing longer is like the examples."""

# Log-odds that some words are a title.
_LIKELY_TITLE, _TITLE_BESIDE_WORDS, _SURE_TITLE, _PLAINLY_A_TITLE = 0.9, 1.4, 2.0, 3.0
# Chances of being right, chosen by training without each writer in turn and reading that writer's messages.
_SAFE_SCORE, _SAFE_WORDS, _SAFE_IN_DOUBT, _SAFE_OVERHEARD = 0.85, 0.88, 0.95, 0.98
_PLAIN_SCORE, _PLAIN_WORDS = 0.72, 0.86
_FITTING, _DOUBTFUL, _LIKELY, _UNFITTING = 0.8, 0.65, 0.5, 0.4
_OWN_TO_ASK, _OWN_TO_PROPOSE = 0.85, 0.25
_HEARSAY, _PLAIN_HEARSAY = 0.1, 0.005

_SPEAKS_FOR_ONESELF = re.compile(r"\b(?:i|me|im|id|imo)\b")
_ONE_QUESTION = re.compile(r"(?:would|will|should|do|does|is|are|who|when|where|which) [^,.;!?\n]*\?", re.IGNORECASE)
_COMPARED_WITH = re.compile(r"\b(?:than|me of|best \w+ since) $")
_ENDS_IN_NO = re.compile(r"(?!just|hell|god)(?:\w+ )?no", re.IGNORECASE)
_STARRING = re.compile(r" (?:with|w/?|starring) (?:\w+ )?")
_SHORT_IS = re.compile(
    r"\b(?!(?:it|s?he|that|t?here|what|who|life|mine)')(\w+)'s(?= (?:an?|so|really|pretty) )", re.IGNORECASE
)
_RATED_NEXT = re.compile(r"[ :=-]{1,3}(?:\d|(?:is|was|are|were|gets)\b)")


@dataclass(frozen=True, slots=True)
class _Reading:
    """A message with its titles found."""

    text: str
    spans: Sequence[Span]
    hidden: str
    """Masked, as the classifiers see it."""
    films: Films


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
    # Where the rules knew every word they have the last one, unless they left a score lying or doubted a title.
    is_all_read = all(_is_read(clause, films) for clause in clauses)
    is_settled = is_all_read and bool(ratings or questions or not has_score)
    doubts_title = any(isinstance(question, WhichFilm) for question in questions)
    only_asks = not (ratings or questions) and _ONE_QUESTION.fullmatch(text) is not None
    if len(text) > MAX_LENGTH or (is_settled and not doubts_title) or ((overheard or only_asks) and not has_score):
        return ruled
    text = _SHORT_IS.sub(r"\1 is", text)
    spans = _titles_in(text, films)
    for title in (clause.title.text for clause in clauses if clause.title):
        match, start = films.match(title), text.find(title)
        saved = next((rating for rating in ratings if rating.movie_id == match.movie_id), None)
        if saved is None or start < 0 or any(it.start < start + len(title) and start < it.end for it in spans):
            continue
        # Only the rules see a title here. Among unread words, plain ones are hardly a little-known film.
        if is_all_read or match.fame >= KNOWN_BY_A_PART or films.is_marked(title) or not are_common(plain_words(title)):
            spans = sorted(
                [*spans, Span(start, start + len(title), title, _PLAINLY_A_TITLE * is_all_read)],
                key=lambda it: it.start,
            )
        else:
            ratings.remove(saved)
            proposed.append(WhichFilm(split_typed(title), saved.stars, (saved.movie_id,), saved.viewing))
    hidden = masked(text, [(span.start, span.end) for span in spans])
    reading = _Reading(text, spans, hidden, films)
    viewing = viewing_in(hidden) if len(spans) == 1 else None
    is_unsettled = _is_taken_back(clauses, films)
    is_hearsay = False
    for place, span in enumerate(spans):
        said, match = judge(embedding).of(hidden, place), films.match(span.text)
        # In "my friend rated Cars 5/5 and Heat 4/5", both are the friend's.
        is_hearsay = (is_hearsay and not _SPEAKS_FOR_ONESELF.search(said.part)) or (
            said.own < _LIKELY and cue_in(said.part) is Reason.SOMEONE_ELSE
        )
        movie_id = _film_meant(reading, span, said, is_settled)
        if saved := next((rating for rating in ratings if rating.movie_id in (match.movie_id, movie_id)), None):
            if _is_no_film(reading, span):
                ratings.remove(saved)
                questions.append(WhichFilm(split_typed(span.text), saved.stars, (saved.movie_id,), saved.viewing))
            elif said.own < (_HEARSAY if _may_be_framed(span, clauses, films) else _PLAIN_HEARSAY):
                ratings.remove(saved)
                proposed.append(HowManyStars(saved.movie_id, (saved.stars,), saved.viewing))
            elif not is_all_read:
                revised = _revised(saved, said, film_by_people(text, span, films), clauses)
                at = ratings.index(saved)
                ratings[at : at + 1] = [revised] if isinstance(revised, Rating) else []
                questions += [] if isinstance(revised, Rating) else [revised]
            continue
        asked = [question for question in questions if _is_about(question, span, films)]
        is_sequel_plain = said.score is not None and span.text[-1].isdigit()
        if match.series or any(
            isinstance(it, Series) or (isinstance(it, SequelOrStars) and not is_sequel_plain) for it in asked
        ):
            continue
        offered = tuple(it for it in (match.movie_id, *match.others) if it is not None and it != movie_id)
        is_open = not (is_unsettled or is_hearsay or _COMPARED_WITH.search(text, 0, span.start))
        if movie_id is not None and said.stars and is_open and _is_safe(reading, span, said, overheard):
            doubted = [it.stars for it in asked if isinstance(it, WhichFilm) and is_settled]
            ratings.append(Rating(movie_id, doubted[0] if doubted else said.stars, offered, viewing))
            questions = [question for question in questions if question not in asked]
        elif said.own >= _OWN_TO_PROPOSE and not asked and not overheard and span.evidence >= _LIKELY_TITLE:
            is_plain = said.own >= _OWN_TO_ASK and (said.score or not (ratings or cue_in(hidden)))
            unsaved = questions if is_plain else proposed
            if movie_id is not None:
                unsaved.append(
                    HowManyStars(movie_id, (said.stars,) if said.stars and said.fit >= _LIKELY else (), viewing)
                )
            elif said.stars and offered:
                unsaved.append(WhichFilm(split_typed(span.text), said.stars, offered, viewing))
    return Understanding(tuple(ratings), tuple(dict.fromkeys(questions)), proposed=tuple(dict.fromkeys(proposed)))


def _titles_in(text: str, films: Films) -> list[Span]:
    """Beside a sure title, a doubtful one with no verdict next to it is mere words, which would take that film's."""
    spans = spans_in(text, films)
    # The name in "The Hunt with Mads" is a title too.
    spans = spans[:1] + [it for last, it in pairwise(spans) if not _STARRING.fullmatch(text, last.end, it.start)]
    if all(span.evidence < _SURE_TITLE for span in spans):
        return spans
    return [
        span
        for span in spans
        if span.evidence >= _SURE_TITLE or _RATED_NEXT.match(text, span.end) or _is_listed(text, span)
    ]


def _is_no_film(reading: _Reading, span: Span) -> bool:
    rest = f"{reading.text[: span.start]} {reading.text[span.end :]}"
    return not reading.films.is_marked(span.text) and is_the_thing_itself(span.text, rest)


def _is_listed(text: str, span: Span) -> bool:
    if text.endswith(", ", 0, span.start) and leanings_in(text[span.end :].lower().split()[:2]):
        return True
    return span.evidence >= _LIKELY_TITLE and (
        span.start == 0 or text.endswith((" and ", " & ", " than "), 0, span.start)
    )


def _revised(saved: Rating, said: Judgement, movie_id: int | None, clauses: Sequence[Clause]) -> Rating | HowManyStars:
    """The rules went by one feeling and the title. The words that they left unread may point elsewhere."""
    if movie_id not in (None, saved.movie_id):
        others = (saved.movie_id, *(other for other in saved.others if other != movie_id))
        saved = replace(saved, movie_id=movie_id, others=others)
    is_felt = said.score is None and not any(SCORE.search(clause.text) and clause.verdict for clause in clauses)
    if is_felt and said.stars and min(said.own, said.fit) >= _FITTING and said.fit_of(saved.stars) < _DOUBTFUL:
        return replace(saved, stars=said.stars)
    if is_felt and said.stars and said.fit_of(saved.stars) < min(_UNFITTING, said.fit):
        return HowManyStars(saved.movie_id, tuple(sorted((saved.stars, said.stars))), saved.viewing)
    return saved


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
    asks_back = any(as_phrase(clause.text) in TALK["tags"] or _ENDS_IN_NO.fullmatch(clause.text) for clause in later)
    return (
        asks_back
        or any(admits_not_seeing(clause.text) for clause in clauses[-1:])
        or any(
            (is_correction(remark) or (is_retraction(remark) and not is_scored(remark))) and is_plainly_meant(remark)
            for remark in remarks
        )
    )


def _is_safe(reading: _Reading, span: Span, said: Judgement, overheard: bool) -> bool:
    if said.fit < _LIKELY or (said.score is None and not _has_plain_feeling(said)):
        return False
    is_doubtful = span.evidence < (_LIKELY_TITLE if said.score else _TITLE_BESIDE_WORDS)
    if overheard:
        return confidence(said) >= _SAFE_OVERHEARD and not is_doubtful
    # Of two titles, the doubtful one may be mere words, which would take the other's verdict.
    if span.evidence < _SURE_TITLE and len(reading.spans) > 1 and not _RATED_NEXT.match(reading.text, span.end):
        return False
    if span.evidence >= _SURE_TITLE and _has_nothing_against_it(said):
        return confidence(said) >= (_PLAIN_SCORE if said.score else _PLAIN_WORDS)
    return confidence(said) >= (_SAFE_IN_DOUBT if is_doubtful else _SAFE_SCORE if said.score else _SAFE_WORDS)


def _has_nothing_against_it(said: Judgement) -> bool:
    """Whether the verdict is plain, and no word hints at another speaker, a plan, a question or another subject."""
    up_to_verdict = said.whole[: max(said.score.end, said.whole.index(FILM))] if said.score else said.whole
    is_plain = (
        said.score.kind != "NUMBER" if said.score else any(it.weight == 1 for it in leanings_in(tokens_of(said.part)))
    )
    is_off_topic = has_phrase(said.whole, TALK["other_works"] | TALK["errands"]) or "?" in said.whole
    is_off_topic |= may_be_date(said.whole.partition(FILM)[0])
    return (
        is_plain
        and said.own >= _DOUBTFUL
        and said.fit >= _FITTING
        and not is_off_topic
        and cue_in(up_to_verdict + " .") is None
    )


def _has_plain_feeling(said: Judgement) -> bool:
    """Whether some known word carries the stars, and nothing makes irony of it: "great, best nap I ever had"."""
    may_be_irony = (said.stars or 0) > OKAY_STARS and has_phrase(said.part.partition(FILM)[2], TALK["boredom"])
    return bool(leanings_in(tokens_of(said.part))) and not (may_be_irony or is_scored(said.part))


def _is_about(question: Question, span: Span, films: Films) -> bool:
    movie_id = films.match(span.text).movie_id
    if isinstance(question, SequelOrStars):
        return movie_id in (question.movie_id, question.sequel_id)
    if isinstance(question, HowManyStars):
        return question.movie_id == movie_id
    typed = (question.name if isinstance(question, Series) else question.typed.title).lower()
    title = split_typed(span.text).title.lower()
    return typed in title or title in typed or (not isinstance(question, Series) and typed.islower())


def _film_meant(reading: _Reading, span: Span, said: Judgement, is_settled: bool) -> int | None:
    """None where the words may be no film, part of a longer title, or another film of the same one."""
    text, films = reading.text, reading.films
    match = films.match(span.text)
    if films.is_marked(span.text):
        return match.movie_id
    if _is_no_film(reading, span):
        return None
    if by_people := film_by_people(text, span, films):
        return by_people
    later = (it.start for it in reading.spans if it.start > span.start and it.evidence >= _SURE_TITLE)
    next_title = None if text.startswith((" & ", ": "), span.end) else next(later, None)
    if may_be_longer(text[:next_title], span, films):
        return None
    if points_to_a_version(text, span, films):
        return version_meant(text, span, films)
    is_beside_a_film = any(other is not span and other.evidence >= _PLAINLY_A_TITLE for other in reading.spans)
    of_films = is_beside_a_film or has_phrase(text, TALK["film_talk"])
    looks_back = bool(said.score) or is_past(text) or of_films
    mention = Mention(
        span.text,
        span.start == 0,
        scored=bool(said.score),
        of_films=looks_back,
        felt_now=not looks_back,
        is_disliked=(said.stars or 0) < OKAY_STARS,
        in_cinema=has_phrase(text, TALK["cinema_going"]),
    )
    if not is_settled and is_sure(mention, films):
        return match.movie_id
    # Ordinary words are a film all the same where it is well known, and people hardly use them otherwise.
    is_known = films.index.knows_fame and match.fame >= KNOWN_BY_A_PART and not may_be_newer(mention, match, films)
    needed = (
        _LIKELY_TITLE
        if of_films or (said.score and not is_settled)
        else _SURE_TITLE
        if looks_back
        else _PLAINLY_A_TITLE
    )
    may_be_about_life = not looks_back and " " not in span.text  # "Vertigo is the worst"
    return match.movie_id if is_known and span.evidence >= needed and not may_be_about_life else None
