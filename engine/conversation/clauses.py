"""Chooses how to read a piece of a line: which words are the title, and which the verdict."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engine.conversation.everyday import is_aspect, is_everyday, is_name, is_plain_talk
from engine.conversation.grammar import WITHOUT_A_TITLE, Role
from engine.conversation.mentions import MAX_TITLE_WORDS, Films, Mention
from engine.conversation.parses import MAX_PIECE_WORDS, parses_of
from engine.conversation.trust import is_sure, titles_in
from engine.conversation.vocabulary import TALK, as_phrase, has_phrase
from engine.conversation.wording import (
    EXCEPTIONS,
    NO_WORDS,
    SCORE,
    Verdict,
    Wording,
    is_explicit,
    reads_as,
    verdict_of,
    wording_of,
)
from engine.titles.fit import Fit

_HIGHEST_BARE_SCORE = 10
_INEXACT_TITLES_TRIED = 3
_MAX_LEAD_WORDS = 8
_MAX_DENIAL_WORDS = 3
_COMPARED_WITH = re.compile(r" (?:than|since|me of) .*")
_BEFORE_NO_VERDICT = TALK["before_no_verdict"] | TALK["circumstances"] | EXCEPTIONS["hedges"]


@dataclass(frozen=True, slots=True)
class Clause:
    text: str
    gap: str
    """The punctuation or conjunction that follows it, with a line break after the last of a line."""
    title: Mention | None = None
    before: Wording = NO_WORDS
    """What precedes the title; in a clause without one, all of it."""
    after: Wording = NO_WORDS
    understood: bool = True
    remark: str = ""
    """Unknown words around a sure title: the "wrecked me" of "Heat wrecked me"."""

    @property
    def verdict(self) -> Verdict | None:
        return self.after.verdict or self.before.verdict

    @property
    def roles(self) -> tuple[Role, ...]:
        return self.before.roles + self.after.roles

    @property
    def of_several(self) -> bool:
        return self.before.of_several or self.after.of_several

    @property
    def joint(self) -> str:
        """The gap without its spaces: "and", "-"."""
        return self.gap.strip().lower()

    @property
    def ends_line(self) -> bool:
        return "\n" in self.gap

    @property
    def ends_in_colon(self) -> bool:
        return ":" in self.gap

    @property
    def ends_in_question_mark(self) -> bool:
        return "?" in self.gap

    @property
    def ends_sentence(self) -> bool:
        return any(sign in self.gap for sign in ".!?\n") and not self.ends_in_colon


def clause_of(text: str, gap: str, opens_sentence: bool, films: Films) -> Clause:
    """By preference: a film's whole title, then known words with no title, then a title that is inexact or unknown."""
    options = [
        (parse.title, Clause(text, gap, parse.title, parse.before, parse.after))
        for parse in parses_of(text, opens_sentence)
    ]
    for title, clause in options:
        if films.index.has_title(title.text) and _may_be_meant_as_title(title, clause, films):
            is_complete = clause.verdict or is_sure(title, films)
            return clause if is_complete else _with_remark(text, gap, opens_sentence, films) or clause
    whole = wording_of(text) if text.count(" ") < MAX_PIECE_WORDS else None
    if whole and (whole.verdict is None or (WITHOUT_A_TITLE.allow(whole.roles) and not whole.may_be_age)):
        return Clause(text, gap, before=whole)
    inexact = _with_inexact_title(options, films)
    if inexact and is_sure(inexact.title, films):
        return inexact
    return _with_remark(text, gap, opens_sentence, films) or inexact or Clause(text, gap, understood=False)


def _with_remark(text: str, gap: str, opens_sentence: bool, films: Films) -> Clause | None:
    """The one film among unknown words: their subject, or what the author's words lead up to."""
    said, score = _without_closing_score(text)
    words = said.split()
    for start, end in _places_of_a_title(words) if len(words) <= MAX_PIECE_WORDS else ():
        lead, name, rest = (" ".join(part) for part in (words[:start], words[start:end], words[end:]))
        title = Mention(name, opens_sentence and not lead, is_subject=bool(rest), scored=bool(score.verdict))
        # Nothing else sets such a title off: not in "cried in front of strangers", or "drive took ages".
        is_plain = is_plain_talk(name) and not (rest and (" " in name or "me" in words))
        if is_plain or (is_name(name) and not rest) or (name.islower() and has_phrase(name, TALK["other_works"])):
            continue
        others = (
            other.lower() if other.isupper() else other
            for other in titles_in(f"{lead} , {_COMPARED_WITH.sub('', rest)}", films)
        )
        if is_sure(title, films) and all(map(is_plain_talk, others)):
            return Clause(text, gap, title, after=score, remark=f"{lead} {rest}".strip())
    return None


def _places_of_a_title(words: list[str]) -> Iterator[tuple[int, int]]:
    """Where one may start and end. A title that the catalogue lacks must not pass for a part of itself."""
    ends = [at for at in range(min(len(words) - 1, 2 * MAX_TITLE_WORDS), 0, -1) if _opens_a_remark(words[at:])]
    is_own_doing = words[0].lower().endswith("ed") or has_phrase(" ".join(words[:3]), TALK["oneself"])
    for start in range(min(len(words), _MAX_LEAD_WORDS)):
        lead, last = " ".join(words[:start]), words[start - 1]
        if is_aspect(lead) or has_phrase(lead, TALK["other_works"]):
            return
        if _may_precede_subject(lead):
            yield from ((start, end) for end in ends if start < end)
        elif is_own_doing and start > 1 and (last in TALK["before_an_object"] or last.endswith(("ed", "ing"))):
            yield start, len(words) - (words[-1] in ("is", "was"))


def _may_precede_subject(lead: str) -> bool:
    return lead.lower() in TALK["lead_ins"] or reads_as(lead) or reads_as(lead, Role.SELF, Role.THINK)


def _opens_a_remark(words: list[str]) -> bool:
    """Whether these words start with a verb, after any filler: "really wrecked me"."""
    if len(words) > 2 and words[0].islower() and words[0] not in ("a", "an") and reads_as(words[0]):
        words = words[1:]
    verb = words[0].replace("'", "")
    if verb in TALK["circumstances"]:
        # "With the girls tonight", but not "in Peru".
        return len(words) > 2 and words[1] in ("a", "the", "my") and " ".join(words).replace("I", "").islower()
    is_regular = verb.islower() and (verb.endswith("ed") or words[1:2] == ["me"])
    return len(words) > 1 and (verb in TALK["verbs_of_a_film"] or is_regular)


def _without_closing_score(text: str) -> tuple[str, Wording]:
    """Parts "wrecked me 10/10", but not "is on until 5/10"."""
    for score in SCORE.finditer(text):
        said = text[: score.start()].rstrip()
        if said and score.end() == len(text) and is_explicit(score) and not score["percent"]:
            *_, last = ending = said.split()[-_MAX_DENIAL_WORDS:]
            is_denied = any(
                as_phrase(word) in ("not", "never") or as_phrase(word).endswith(("snt", "dnt")) for word in ending
            )
            if not (is_denied or last.istitle() or as_phrase(last) in _BEFORE_NO_VERDICT):
                return said, Wording((Role.SCORE,), verdict_of(score))
    return text, NO_WORDS


def _may_be_meant_as_title(title: Mention, clause: Clause, films: Films) -> bool:
    """Words of the vocabulary are a title only where nothing else can be meant: not in "loved it"."""
    text = title.text
    if wording_of(text) is None:
        return not reads_as(clause.text)  # "What a film"
    if text.isdigit():
        return int(text) > _HIGHEST_BARE_SCORE or clause.verdict is not None
    if clause.verdict:
        return is_sure(title, films) or not is_everyday(text)
    is_set_off = not text.islower() and (bool(clause.roles) or films.is_marked(text))
    return (" " in text or is_set_off) and is_sure(title, films)


def _with_inexact_title(options: list[tuple[Mention, Clause]], films: Films) -> Clause | None:
    """The vocabulary takes all the words that it can, unless a slightly longer title fits a film better."""
    shortest_first = [
        (title, clause)
        for title, clause in reversed(options)
        if title.text.count(" ") < MAX_TITLE_WORDS and (wording_of(title.text) is None or title.text.isdigit())
    ]
    if not shortest_first:
        return None
    tried = sorted(shortest_first, key=lambda option: option[1].verdict is None)[:_INEXACT_TITLES_TRIED]
    verdict = tried[0][1].verdict

    def closeness(option: tuple[Mention, Clause]) -> tuple[bool, Fit]:
        match = films.match(option[0].text)
        return match.movie_id is not None, match.fit

    _, closest = max((option for option in tried if option[1].verdict == verdict), key=closeness)
    return closest
