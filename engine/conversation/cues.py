"""Spots the words that make a message something other than its author's rating."""

from engine.conversation.meanings import Reason
from engine.conversation.verdicts import wording_of
from engine.conversation.vocabulary import VOCABULARY, mentions, phrases, words_of

_CUES = {Reason(name): phrases(listed) for name, listed in VOCABULARY["cues"].items()}
_QUESTION_OPENERS = phrases(VOCABULARY["talk"]["question_openers"])
_RETRACTIONS = phrases(VOCABULARY["talk"]["retractions"])
_OPINION_VERBS = phrases(VOCABULARY["talk"]["opinion_verbs"])
_OPINIONS_OF = phrases(VOCABULARY["talk"]["opinions"])
_SHORT_REMARK_WORDS = 5


def cue_in(text: str) -> Reason | None:
    for reason, listed in _CUES.items():
        if reason is Reason.SOMEONE_ELSE and is_question(text):
            return Reason.QUESTION
        if mentions(text, listed):
            return reason
    return Reason.SOMEONE_ELSE if _has_other_subject(text) else None


def is_question(text: str) -> bool:
    words = words_of(text)
    opens_as_one = len(words) > 1 and words[0] in _QUESTION_OPENERS and words[1] not in ("a", "an", "not")
    return opens_as_one or text.rstrip().endswith("?")


def is_retraction(text: str) -> bool:
    """Whether a remark takes back the verdict before it: "jk", "according to IMDb"."""
    words = words_of(text)
    if words[:1] == ["the"]:
        return " ".join(words[:2]) in _RETRACTIONS and wording_of(" ".join(words[2:])) is not None and len(words) <= 4
    return words == ["not"] or (len(words) <= _SHORT_REMARK_WORDS and mentions(text, _RETRACTIONS))


def _has_other_subject(text: str) -> bool:
    """Whether somebody is named as the one who rates or feels: "Sam gave", "Sam's ratings"."""
    words = text.split()[:4]
    for at, word in enumerate(words[1:], 1):
        subject = " ".join(words[:at])
        if (wording_of(subject) and subject.lower() != "they") or "i" in words_of(subject):
            continue
        if mentions(word, _OPINIONS_OF if subject.endswith("'s") else _OPINION_VERBS):
            return True
    return False
