"""Spots the words that make a message something other than its author's rating."""

import re
from itertools import pairwise

from engine.conversation.meanings import Reason
from engine.conversation.verdicts import SCORE, Wording, wording_of
from engine.conversation.vocabulary import TALK, VOCABULARY, mentions, phrases, words_of

_CUES = {Reason(name): phrases(listed) for name, listed in VOCABULARY["cues"].items()}
_SHORT_REMARK_WORDS = 5
_SOURCE = re.compile(r"\(?(?:from|per|via) [A-Z]\w+\)?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_FRACTION = re.compile(r"(?<![\d.,])\d+/\d+")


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
    if " ".join(words).removeprefix("the ") in TALK["other_works"]:
        return True
    return mentions(text, TALK["retractions"]) or bool(_SOURCE.fullmatch(text)) or _names_whose_opinion(text)


def casts_doubt(text: str) -> bool:
    """Whether a remark turns the verdict before it into a question: "right?", "or maybe 3"."""
    words = words_of(text)
    is_tag = " ".join(words) in TALK["tags"] or (words[-1:] == ["no"] and wording_of(" ".join(words[:-1])) == Wording())
    return is_tag or words[:1] == ["or"] or ("?" in text and not mentions(text, TALK["new_questions"]))


def names_a_version(text: str) -> bool:
    """Whether a remark says which film of a title is meant: "the new one", "(remake)", "from 2014"."""
    words = words_of(text)
    if not 0 < len(words) <= _SHORT_REMARK_WORDS or wording_of(text):
        return False
    is_version = words[-1] in TALK["versions"] and (len(words) == 1 or words[0] == "the" or words[0].isdigit())
    return is_version or (len(words) <= 2 and words[0] != "in" and bool(_YEAR.fullmatch(words[-1])))


def names_other_work(text: str) -> bool:
    """Whether a remark suggests that the title was a book, a game or a series: "best show on TV"."""
    is_of_the_film = mentions(text, TALK["film_talk"]) or mentions(text, _CUES[Reason.COMPARISON])
    return mentions(text, TALK["other_works"]) and not is_of_the_film


def admits_not_seeing(text: str) -> bool:
    """As in "never saw it", but not in "never seen anything like it" or "hadn't seen it before"."""
    words = set(words_of(text))
    return "it" in words and words.isdisjoint(TALK["seen_after_all"]) and mentions(text, _CUES[Reason.NOT_SEEN])


def is_signature(text: str) -> bool:
    """Whether these words are only a person, as after a quotation: "Sarah", "my mom"."""
    words = words_of(text)
    is_name = text.istitle() and wording_of(text) is None
    return len(words) <= 2 and (is_name or mentions(text, _CUES[Reason.SOMEONE_ELSE]))


def is_correction(text: str) -> bool:
    """Whether a remark sets out to change the verdict before it: "no wait 5/5", "I meant Aliens"."""
    first, *rest = text.split()[:_SHORT_REMARK_WORDS] or [""]
    is_other_score = first.lower() == "no" and bool(SCORE.fullmatch(" ".join(rest)))
    return is_other_score or mentions(" ".join((first, *rest)), TALK["corrections"])


def is_acknowledgement(text: str) -> bool:
    return " ".join(words_of(text)) in TALK["acknowledgements"]


def looks_back(text: str) -> bool:
    """Whether a feeling is worded as one about a film that was watched: "loved it", "it was great", "I love it"."""
    words = set(words_of(text))
    return "that" not in words and (is_past(text) or {"i", "it"} <= words)


def is_past(text: str) -> bool:
    return any(word.endswith("ed") or word in TALK["past"] for word in words_of(text))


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
