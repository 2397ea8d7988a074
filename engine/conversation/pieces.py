"""Cuts a line wherever one statement may end and the next begin."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.conversation.grammar import Role
from engine.conversation.verdicts import SCORE, is_explicit, verdict_of
from engine.conversation.vocabulary import TALK
from engine.conversation.wording import reads_as, wording_of

# "And" with a capital is part of a title.
_JOINING_WORD = "and|AND|but|BUT|&|while"
_BREAK = re.compile(
    rf"""
    (?:
        (?<!\b(?:vs|Mr|Dr|St|pt)) (?<!\b(?:Mrs|Sgt|Vol|vol)) [.!?]+ (?:[ ]|$)  # a sentence ends, not an abbreviation
      | \.{{2,}}
      | [,;:] (?:[ ]|$)
      | [ ][-|/]+[ ]
      | [ ](?=\((?!\d)) | (?<=\D\))[ ]                                         # around brackets that hold no year
      | [ ](?=(?:{_JOINING_WORD}|because|cause|although|even[ ]though)[ ])
    )
    (?:(?:{_JOINING_WORD})[ ])?                                                # belongs to neither piece
    """,
    re.VERBOSE,
)
_MAX_LEAD_IN_LENGTH = 100
_MAX_VERDICT_WORDS = 5


class Span(NamedTuple):
    start: int
    end: int


def pieces_of(line: str) -> Iterator[Span]:
    """The stretches between breaks. The end of a verdict is a break too, even with no punctuation after it."""
    scores = list(SCORE.finditer(line))
    in_a_score = {at for score in scores for at in range(*score.span())}
    written = [Span(*found.span()) for found in _BREAK.finditer(line) if found.start() not in in_a_score]
    verdict_ends = {score.end() for score in scores if is_explicit(score) and verdict_of(score).stars}
    verdict_ends.update(_feeling_ends(line))
    verdict_ends.difference_update(gap.start for gap in written)
    implied = {Span(end, end + 1) for end in verdict_ends if line[end : end + 1] == " "}

    start = 0
    for gap in (*sorted((*written, *implied)), Span(len(line), len(line))):
        if gap in implied and _leads_up_to_a_title(line[start : gap.start]):
            continue
        if gap.start > start:
            yield Span(start, gap.start)
        start = max(start, gap.end)


def _leads_up_to_a_title(text: str) -> bool:
    """As the score does in "4 stars for Heat"."""
    wording = wording_of(text) if len(text) < _MAX_LEAD_IN_LENGTH else None
    return wording is not None and Role.IS not in wording.roles


def _feeling_ends(line: str) -> Iterator[int]:
    """Where the verdict ends in "Heat was great I cried"."""
    words = list(re.finditer(r"\S+", line))
    for at in range(2, len(words)):
        last, following = words[at - 1], words[at]
        if last[0].isalpha() and following[0].lower().replace("'", "") in TALK["run_ons"]:
            tails = (line[first.start() : last.end()] for first in words[max(at - _MAX_VERDICT_WORDS, 0) : at - 1])
            if any(reads_as(tail, Role.IS, Role.ADJECTIVE) for tail in tails):
                yield last.end()
