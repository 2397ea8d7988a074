"""Spots the words that make a message something other than its author's rating."""

import re
from itertools import pairwise

from engine.conversation.meanings import Reason
from engine.conversation.verdicts import wording_of
from engine.conversation.vocabulary import TALK, VOCABULARY, mentions, phrases, words_of

_CUES = {Reason(name): phrases(listed) for name, listed in VOCABULARY["cues"].items()}
_SHORT_REMARK_WORDS = 5
_SOURCE = re.compile(r"\(?(?:from|per|via) [A-Z]\w+\)?")
_FRACTION = re.compile(r"\d+/\d+")


def cue_in(text: str) -> Reason | None:
    for reason, listed in _CUES.items():
        if reason is Reason.SOMEONE_ELSE and is_question(text):
            return Reason.QUESTION
        if mentions(text, listed):
            return reason
    return Reason.SOMEONE_ELSE if _names_who_rates(text) else None


def is_question(text: str) -> bool:
    words = words_of(text)
    opens_as_one = len(words) > 1 and words[0] in TALK["question_openers"] and words[1] not in ("a", "an", "not")
    return (opens_as_one and not text.lower().startswith("we'")) or text.rstrip().endswith("?")


def is_retraction(text: str) -> bool:
    """Whether a remark takes back the verdict before it: "jk", "according to IMDb", "the book"."""
    words = words_of(text)
    if len(words) > _SHORT_REMARK_WORDS or wording_of(text):
        return words == ["not"]
    if words[-1:] and words[-1] in TALK["other_works"] and len(words) <= 3:
        return True
    return mentions(text, TALK["retractions"]) or bool(_SOURCE.fullmatch(text)) or _names_whose_opinion(text)


def casts_doubt(text: str) -> bool:
    """Whether a remark turns the verdict before it into a question: "right?", "or maybe 3"."""
    words = words_of(text)
    return words[:1] == ["or"] or ("?" in text and not mentions(text, TALK["new_questions"]))


def is_acknowledgement(text: str) -> bool:
    return " ".join(words_of(text)) in TALK["acknowledgements"]


def looks_back(text: str) -> bool:
    """Whether a feeling is worded as one about a film that was watched: "loved it", "it was great", "I love it"."""
    words = set(words_of(text))
    is_past = any(word.endswith("ed") or word in TALK["past"] for word in words)
    return "that" not in words and (is_past or {"i", "it"} <= words)


def is_about_oneself(text: str) -> bool:
    """Whether a clause has "I" for its subject, said or not: "went to the cinema"."""
    words = words_of(text)
    return wording_of(text) is not None or mentions(text, TALK["oneself"]) or "".join(words[:1]).endswith("ed")


def may_be_date(text: str) -> bool:
    """Whether a fraction that leads up to a title follows a word for an occasion: "movie night 3/10"."""
    fraction = _FRACTION.search(text)
    lead_in = words_of(text[: fraction.start()]) if fraction else []
    wording = wording_of(" ".join(lead_in))
    return bool(lead_in) and lead_in[-1] not in ("a", "an") and not (wording and "R" in wording.roles)


def _names_who_rates(text: str) -> bool:
    """As in "Sam gave" and "Sam's ratings"."""
    words = text.split()[:4]
    for at, word in enumerate(words[1:], 1):
        subject = " ".join(words[:at])
        is_other = (wording_of(subject) is None or subject.lower() == "they") and "i" not in words_of(subject)
        if is_other and mentions(word, TALK["opinion_verbs"]):
            return True
    return _names_whose_opinion(text)


def _names_whose_opinion(text: str) -> bool:
    words = text.split()
    return any(owner.endswith("'s") and mentions(word, TALK["opinions"]) for owner, word in pairwise(words))
