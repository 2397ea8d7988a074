"""Spots the words that make a clause something other than its author's rating."""

import re
from itertools import pairwise

from engine.conversation.grammar import Role
from engine.conversation.meanings import Reason
from engine.conversation.vocabulary import TALK, VOCABULARY, has_phrase, phrases_by_name, split_phrases, words_of
from engine.conversation.wording import has_role, wording_of

CUES = {Reason(name): phrases for name, phrases in phrases_by_name(VOCABULARY["cues"]).items()}
_BY_PRECEDENCE = (
    Reason.ABOUT_THE_BOT,
    Reason.NOT_SEEN,
    Reason.WANTS_TO_SEE,
    Reason.QUESTION,
    Reason.SOMEONE_ELSE,
    Reason.HYPOTHETICAL,
    Reason.COMPARISON,
)
_MAX_SUBJECT_WORDS = 3
_FRACTION = re.compile(r"(?<![\d.,])\d+/\d+")


def cue_in(text: str) -> Reason | None:
    words = " ".join(phrase for phrase in split_phrases(text, TALK["surprises"]) if phrase not in TALK["surprises"])
    for reason in _BY_PRECEDENCE:
        if has_phrase(words, CUES.get(reason, ())) or (reason is Reason.QUESTION and is_question(text)):
            return reason
    return Reason.SOMEONE_ELSE if _names_who_rates(text) or names_whose_opinion(text) else None


def is_question(text: str) -> bool:
    if text.rstrip().endswith("?"):
        return True
    words = words_of(text)
    # Without its apostrophe "we're" is "were".
    if len(words) < 2 or text.lower().startswith("we'"):
        return False
    return words[0] in TALK["question_openers"] and words[1] not in TALK["exclamations"]


def may_be_date(text: str) -> bool:
    """Whether a fraction that leads up to a title follows a word for an occasion: "movie night 3/10"."""
    fraction = _FRACTION.search(text)
    lead_in = words_of(text[: fraction.start()]) if fraction else []
    return bool(lead_in) and lead_in[-1] not in ("a", "an") and not has_role(" ".join(lead_in), Role.RATE)


def names_whose_opinion(text: str) -> bool:
    """As in "Sam's ratings"."""
    return any(owner.endswith("'s") and has_phrase(word, TALK["opinions"]) for owner, word in pairwise(text.split()))


def _names_who_rates(text: str) -> bool:
    """As in "Sam gave"."""
    words = text.split()[: _MAX_SUBJECT_WORDS + 1]
    for verb_at in range(1, len(words)):
        subject = " ".join(words[:verb_at])
        is_other = (wording_of(subject) is None or subject.lower() == "they") and "i" not in words_of(subject)
        if is_other and has_phrase(words[verb_at], TALK["opinion_verbs"]):
            return True
    return False
