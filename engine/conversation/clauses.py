"""Chooses how to read a piece of a line: which words are the title, and which the verdict."""

from dataclasses import dataclass

from engine.conversation.everyday import is_everyday
from engine.conversation.grammar import WITHOUT_A_TITLE, Role
from engine.conversation.mentions import MAX_TITLE_WORDS, Films, Mention
from engine.conversation.parses import MAX_PIECE_WORDS, parses_of
from engine.conversation.trust import is_sure
from engine.conversation.wording import NO_WORDS, Verdict, Wording, wording_of
from engine.titles.fit import Fit

_HIGHEST_BARE_SCORE = 10
_INEXACT_TITLES_TRIED = 3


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
            return clause
    whole = wording_of(text) if text.count(" ") < MAX_PIECE_WORDS else None
    if whole and (whole.verdict is None or (WITHOUT_A_TITLE.allow(whole.roles) and not whole.may_be_age)):
        return Clause(text, gap, before=whole)
    return _with_inexact_title(options, films) or Clause(text, gap, understood=False)


def _may_be_meant_as_title(title: Mention, clause: Clause, films: Films) -> bool:
    """Words of the vocabulary are a title only where nothing else can be meant: not in "loved it"."""
    text = title.text
    if wording_of(text) is None:
        return True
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
