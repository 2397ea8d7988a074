"""Keeps track of whether a message is giving its author's own opinion."""

import re

from engine.conversation.clauses import Clause
from engine.conversation.cues import cue_in, is_question
from engine.conversation.everyday import is_everyday
from engine.conversation.grammar import Role
from engine.conversation.meanings import Reason
from engine.conversation.mentions import Films, Mention
from engine.conversation.trust import is_sure
from engine.conversation.vocabulary import TALK, has_phrase, words_of
from engine.conversation.wording import wording_of
from engine.titles.fit import Fit

_COVER_THE_SENTENCE = (Reason.SOMEONE_ELSE, Reason.HYPOTHETICAL, Reason.QUESTION, Reason.WANTS_TO_SEE)
_COVER_THE_MESSAGE = (Reason.SOMEONE_ELSE, Reason.HYPOTHETICAL)
_COMPANY = re.compile(r"\b(?:took|made|had|with|showed|me and) (?:my|the) \w+", re.IGNORECASE)
_GO_WITHOUT_SUBJECT = (Role.VERB, Role.NOT, Role.RATE, Role.THINK)


class Voice:
    """A cue covers the clauses after it too: in "my friend rated Cars 5/5 and Heat 4/5", both are the friend's."""

    def __init__(self) -> None:
        self._reason: Reason | None = None
        self._outlasts_sentence = False

    @property
    def is_authors(self) -> bool:
        return self._reason is None

    def start_clause(self, clause: Clause, previous: Clause) -> None:
        # "I" is the author again, except in what somebody is quoted as saying.
        is_author = Role.SELF in clause.roles or (clause.understood and has_phrase(clause.text, TALK["own_view"]))
        if self._reason is Reason.SOMEONE_ELSE and is_author and not previous.ends_in_colon:
            self._reason = None

    def hear_cue(self, reason: Reason, clause: Clause, before_any_film: bool) -> None:
        if reason in _COVER_THE_SENTENCE and not (self._reason and self._outlasts_sentence):
            self._reason = reason
            # An opening line can frame all that follows. A remark in a list of the author's own ratings does not.
            self._outlasts_sentence = clause.ends_in_colon or (before_any_film and reason in _COVER_THE_MESSAGE)

    def end_clause(self, clause: Clause) -> None:
        turns_to_fact = self._reason is Reason.HYPOTHETICAL and "but" in clause.joint
        if turns_to_fact or (clause.ends_sentence and not self._outlasts_sentence):
            self._reason = None


def reason_to_set_aside(clause: Clause, following: Clause | None, films: Films) -> Reason | None:
    """Why this clause is no rating by the author, if there is a sign of that."""
    if _questions_its_verdict(clause):
        return Reason.QUESTION
    if clause.remark:
        return _cue_in_remark(clause)
    if is_sure(clause.title, films):
        return None
    if not clause.ends_in_colon:
        # A cue inside a title is none: "My Best Friend's Wedding".
        is_accounted_for = films.match(clause.title.text).fit >= Fit.TYPO if clause.title else clause.understood
        if is_accounted_for:
            return None
    elif following and following.title and _is_speakers_name(clause):
        return Reason.SOMEONE_ELSE
    return cue_in(clause.text)


def _cue_in_remark(clause: Clause) -> Reason | None:
    """Who came along is no cue, nor is it one that the film beat the author's hopes."""
    if clause.ends_in_question_mark:
        return Reason.QUESTION
    reason = cue_in("I " + _COMPANY.sub("", clause.remark))
    return None if reason is Reason.COMPARISON else reason


def may_have_other_subject(clause: Clause, previous: Clause, films: Films) -> bool:
    """Whether the verb may belong to the subject of the clause before: "Sam came over and loved Heat"."""
    lacks_subject = bool(clause.roles) and clause.roles[0] in _GO_WITHOUT_SUBJECT
    if not lacks_subject or previous.joint not in ("and", "but") or is_sure(previous.title, films):
        return False
    # A capital there is more likely the end of a title: "Stop Worrying and Love the Bomb".
    return clause.text[0].isupper() or not _is_about_oneself(previous.text)


def _questions_its_verdict(clause: Clause) -> bool:
    if clause.after.verdict and clause.text.endswith(" then"):
        return True  # "so Heat is good then"
    if not clause.verdict or not clause.ends_in_question_mark or Role.POLITE in clause.roles:
        return False
    return bool(clause.after.verdict) or not _is_a_question_itself(clause.title)


def _is_a_question_itself(title: Mention | None) -> bool:
    """The question mark of "loved Who Framed Roger Rabbit?" is the title's."""
    return title is not None and any(map(is_question, title.text.split(", ")))


def _is_speakers_name(clause: Clause) -> bool:
    """As in a pasted chat: "Priya: Heat 4/5"."""
    return clause.text.istitle() and " " not in clause.text and not clause.verdict and not is_everyday(clause.text)


def _is_about_oneself(text: str) -> bool:
    """Whether a clause has "I" for its subject, said or not: "went to the cinema"."""
    return wording_of(text) is not None or has_phrase(text, TALK["oneself"]) or words_of(text)[0].endswith("ed")
