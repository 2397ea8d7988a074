"""Reads a line as clauses, keeping a title whole although it holds a comma, a colon or "and"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.conversation.clauses import Clause, clause_of
from engine.conversation.everyday import is_everyday
from engine.conversation.grammar import Role
from engine.conversation.mentions import Films, Mention
from engine.conversation.parses import parses_of
from engine.conversation.trust import is_sure
from engine.conversation.vocabulary import TALK
from engine.conversation.wording import SCORE, is_explicit, reads_as, verdict_of, wording_of
from engine.titles.fit import Fit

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
_TITLE_AND_NUMBER = re.compile(r" ?(?P<title>[^\d ]\D{0,80}?(?: \d)?) (?:10|\d(?:\.5)?)(?= \D|$)")
_MAX_LEAD_IN_LENGTH = 100
_MAX_VERDICT_WORDS = 5


class Span(NamedTuple):
    start: int
    end: int


def pieces_of(line: str, films: Films) -> Iterator[Span]:
    """The stretches between breaks. The end of a verdict is a break too, even with no punctuation after it."""
    scores = list(SCORE.finditer(line))
    in_a_score = {at for score in scores for at in range(*score.span())}
    written = [Span(*found.span()) for found in _BREAK.finditer(line) if found.start() not in in_a_score]
    verdict_ends = {score.end() for score in scores if is_explicit(score) and verdict_of(score).stars}
    verdict_ends.update(_feeling_ends(line), _number_ends(line, films))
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


def _number_ends(line: str, films: Films) -> list[int]:
    """Where the ratings end in "Alien 5 Jaws 4.5", a line of nothing but titles and numbers."""
    pairs = list(_TITLE_AND_NUMBER.finditer(line))
    is_list = sum(len(pair[0]) for pair in pairs) == len(line) and not films.index.has_title(line.rpartition(" ")[0])
    is_list = is_list and all(films.index.has_title(pair["title"]) for pair in pairs)
    return [pair.end() for pair in pairs] if is_list else []


def _feeling_ends(line: str) -> Iterator[int]:
    """Where the verdict ends in "Heat was great I cried"."""
    words = list(re.finditer(r"\S+", line))
    for at in range(2, len(words)):
        last, following = words[at - 1], words[at]
        if last[0].isalpha() and following[0].lower().replace("'", "") in TALK["run_ons"]:
            tails = (line[first.start() : last.end()] for first in words[max(at - _MAX_VERDICT_WORDS, 0) : at - 1])
            if any(reads_as(tail, Role.IS, Role.ADJECTIVE) for tail in tails):
                yield last.end()


_MAX_PIECES_IN_TITLE = 6
_SEQUEL_NUMBER = " 23456789"
_THE_AND_A_NAME = re.compile(r"the [A-Z]")


def clauses_of(line: str, films: Films) -> list[Clause]:
    pieces = list(pieces_of(line, films))
    clauses: list[Clause] = []
    at = previous_start = 0
    while at < len(pieces):
        opens_sentence = not clauses or clauses[-1].ends_sentence
        clause, last = _longest_clause(line, pieces, at, opens_sentence, films)
        if clauses and (sequel := _next_of_series(clauses[-1], clause, line[pieces[last].end :])):
            clauses.append(clause_of(sequel, clause.gap, False, films))
        elif clauses and _are_halves_of_one_title(clauses[-1], clause, films):
            clauses[-1] = clause_of(line[previous_start : pieces[last].end], clause.gap, opens_sentence, films)
        else:
            clauses.append(clause)
            previous_start = pieces[at].start
        at = last + 1
    return clauses


def _longest_clause(line: str, pieces: list[Span], at: int, opens_sentence: bool, films: Films) -> tuple[Clause, int]:
    """The clause that starts with piece `at`, and its last piece. It has several only if a known title spans them."""
    first = pieces[at]
    for last in reversed(range(at + 1, min(at + _MAX_PIECES_IN_TITLE, len(pieces)))):
        text = line[first.start : pieces[last].end]
        for parse in parses_of(text, opens_sentence):
            spans_all = first.start + parse.start < first.end and first.start + parse.end > pieces[last].start
            # The year of "Jaws, 2001: A Space Odyssey" opens the next title.
            is_cut_short = line[pieces[last].end :].startswith(":") and films.match(parse.title.text).movie_id is None
            if spans_all and films.index.has_title(parse.title.text) and not is_cut_short:
                # "Wow, great" is a title somewhere too.
                if is_everyday(parse.title.text) and not is_sure(parse.title, films):
                    break
                return Clause(text, _gap_after(line, pieces, last), parse.title, parse.before, parse.after), last
    return clause_of(line[first.start : first.end], _gap_after(line, pieces, at), opens_sentence, films), at


def _next_of_series(left: Clause, right: Clause, rest: str) -> str | None:
    """The clause with its series spelt out, for the 3 and the 4 of "hated Jaws 2, 3 and 4"."""
    series, _, number = left.title.text.rpartition(" ") if left.title else ("", "", "")
    is_listed = left.joint in ("and", "&") or (left.joint == "," and re.match(r"(?:,| and| &) \d\b", rest))
    if not (series and number.isdecimal() and is_listed and left.text.endswith(number)):
        return None
    score = SCORE.match(right.text)
    return f"{series} {right.text}" if score and score[0] == str(int(number) + 1) else None


def _gap_after(line: str, pieces: list[Span], at: int) -> str:
    end = pieces[at].end
    return line[end : pieces[at + 1].start] if at + 1 < len(pieces) else line[end:] + "\n"


def _are_halves_of_one_title(left: Clause, right: Clause, films: Films) -> bool:
    """Keeps a title that the catalogue lacks from being read as two that it has: "Top Gun: Maverick"."""
    if left.title is None or not left.text.rstrip(_SEQUEL_NUMBER).endswith(left.title.text.rstrip(_SEQUEL_NUMBER)):
        return False
    if left.joint == ":" or (left.joint == "-" and right.text[0].isupper()):
        return _may_be_main_title(left.title.text, films) and _is_subtitle(right)
    return left.joint in ("and", "&") and _has_and_in_title(left, left.title, right, films)


def _may_be_main_title(text: str, films: Films) -> bool:
    looks_like_title = films.match(text).fit is not Fit.NONE or text.split()[-1][0].isupper()
    return looks_like_title and not is_everyday(text)


def _is_subtitle(clause: Clause) -> bool:
    """Whether what follows a colon carries on the title, rather than giving the verdict."""
    if clause.title is None and clause.understood:
        if clause.joint in ("and", "&") and " " not in clause.text and not clause.text.endswith("ed"):
            return True  # "Avatar: Fire and Ash"
        # The "Love" of "Thor: Love and Thunder", but not "Thor: Loved".
        return clause.text.istitle() and clause.roles in ((), (Role.VERB,)) and not clause.text.endswith("ed")
    return not clause.before.roles


def _has_and_in_title(left: Clause, left_title: Mention, right: Clause, films: Films) -> bool:
    """As in "Deadpool and Wolverine 4/5", but not in "loved Alien and Aliens"."""
    if right.title is None or right.before.roles or right.of_several:
        return False
    if left.after.verdict or (left.verdict and right.verdict):
        return False
    if films.match(f"{left_title.text} and {right.title.text}").fit >= Fit.OPENING:
        return True
    if right.verdict:
        return not left.roles or Role.RATE in left.roles
    is_spelt_as_one = left.joint == "&" or _THE_AND_A_NAME.match(right.text) is not None
    return is_spelt_as_one and not (is_sure(left_title, films) and is_sure(right.title, films))
