"""Spots a remark that takes back, corrects or puts in doubt the verdict before it."""

import re

from engine.conversation.clauses import Clause
from engine.conversation.cues import CUES, names_whose_opinion
from engine.conversation.everyday import is_aspect, is_name, is_plain_talk
from engine.conversation.meanings import Reason
from engine.conversation.mentions import Films, Mention
from engine.conversation.vocabulary import TALK, as_phrase, has_phrase, split_phrases, words_of
from engine.conversation.wording import NO_WORDS, OKAY_STARS, SCORE, Kind, Verdict, wording_of

_MAX_SHORT_REMARK_WORDS = 5
_SOURCE = re.compile(r"\(?(?:from|per|via) [A-Z]\w+\)?")  # (via Empire)
_YEAR = re.compile(r"(?:19|20)\d\d")


def is_retraction(text: str) -> bool:
    """As in "jk", "... not", "according to IMDb" and "(the book)"."""
    if as_phrase(text) == "not" or as_phrase(text) in TALK["retractions"]:
        return True
    # A verdict is none, whatever else it holds: "probably a 4".
    if len(words_of(text)) > _MAX_SHORT_REMARK_WORDS or (wording_of(text) or NO_WORDS).verdict:
        return False
    return (
        has_phrase(text, TALK["retractions"])
        or as_phrase(text).removeprefix("the ") in TALK["other_works"]
        or _SOURCE.fullmatch(text) is not None
        or names_whose_opinion(text)
    )


def is_correction(text: str) -> bool:
    """As in "no wait 5/5", "no 3/5" and "I meant Aliens"."""
    opening = " ".join(text.split()[:_MAX_SHORT_REMARK_WORDS])
    first, _, rest = opening.partition(" ")
    return has_phrase(opening, TALK["corrections"]) or (first.lower() == "no" and SCORE.fullmatch(rest) is not None)


def is_plainly_meant(text: str) -> bool:
    """Whether a retraction or correction can be nothing else. "Seen it 9 times" and "if a little dry" can."""
    signs = TALK["retractions"] | TALK["corrections"]
    found = signs.intersection(split_phrases(text, signs))
    return not found or not found <= TALK["loose_retractions"]


def asks_for_agreement(remark: Clause) -> bool:
    """As in "right?", "or maybe 3" and "well no"."""
    words = words_of(remark.text)
    if as_phrase(remark.text) in TALK["tags"] or words[:1] == ["or"]:
        return True
    if words[-1:] == ["no"] and wording_of(" ".join(words[:-1])) == NO_WORDS:
        return True
    return "?" in remark.text + remark.gap and not has_phrase(remark.text, TALK["new_questions"])


def admits_not_seeing(text: str) -> bool:
    """As in "never saw it", but not in "never seen anything like it" or "hadn't seen it before"."""
    words = set(words_of(text))
    is_unseen = has_phrase(text, CUES[Reason.NOT_SEEN] | CUES[Reason.WANTS_TO_SEE])
    return is_unseen and "it" in words and words.isdisjoint(TALK["seen_after_all"])


def names_a_version(text: str) -> bool:
    """Whether a remark says which film of a title is meant: "the new one", "(remake)", "from 2014"."""
    words = words_of(text)
    if len(words) > _MAX_SHORT_REMARK_WORDS or wording_of(text):
        return False
    if words[-1] in TALK["versions"]:
        return len(words) == 1 or words[0] == "the" or words[0].isdigit()
    # "In 2014" says when it was watched.
    return len(words) <= 2 and words[0] != "in" and _YEAR.fullmatch(words[-1]) is not None


def names_other_work(text: str) -> bool:
    """Whether a remark suggests that the title was a book, a game or a series: "best show on TV"."""
    is_of_the_film = has_phrase(text, TALK["film_talk"]) or has_phrase(text, CUES[Reason.COMPARISON])
    return has_phrase(text, TALK["other_works"]) and not is_of_the_film


def continues_the_score(remark: Clause, previous: Clause) -> bool:
    """Whether the sentence goes on to say whose score it is: "4/5 on most sites", "4/5 for Sarah"."""
    has_own_number = remark.verdict is not None and remark.verdict.kind is not Kind.FEELING
    if previous.gap != " " or has_own_number:
        return False
    first, _, rest = remark.text.partition(" ")
    return first.lower() in TALK["continuations"] or (first == "for" and _is_person(rest))


def is_signature(remark: Clause, previous: Clause) -> bool:
    """Whether a line ends in a name after a dash, as a quotation does."""
    return previous.verdict is not None and previous.joint == "-" and remark.ends_line and _is_person(remark.text)


def strays_from_films(text: str, title: Mention, films: Films) -> bool:
    """Whether a remark is not of films, and the title need not be one: "Munich was fun, great beer"."""
    if title.of_films or films.is_marked(title.text):
        return False
    has_other_meaning = is_name(title.text) or is_plain_talk(title.text) or (title.felt_now and " " not in title.text)
    return has_other_meaning and not _names_somebody(text) and not has_phrase(text, TALK["film_talk"])


def may_undermine(remark: Clause, previous: Clause, feeling: Verdict) -> bool:
    """Praise is saved only where the rest is accounted for. It may be irony: "was great, best nap I ever had"."""
    if feeling.kind is not Kind.FEELING or (feeling.stars or 0) <= OKAY_STARS:
        return False
    text = remark.text
    is_of_films = is_aspect(text) or has_phrase(text, TALK["film_talk"] | TALK["reactions"] | TALK["new_questions"])
    concedes = "but" in previous.joint or "though" in text
    is_of_others = _names_somebody(text) or has_phrase(text, CUES[Reason.SOMEONE_ELSE])
    return has_phrase(text, TALK["boredom"]) or not (remark.verdict or is_of_films or is_of_others or concedes)


def _names_somebody(text: str) -> bool:
    return any(word.istitle() and len(word) > 1 and "'" not in word for word in text.split())


def _is_person(text: str) -> bool:
    """As in "Sarah" and "my mom"."""
    looks_like_name = text.istitle() and wording_of(text) is None
    return len(words_of(text)) <= 2 and (looks_like_name or has_phrase(text, CUES[Reason.SOMEONE_ELSE]))
