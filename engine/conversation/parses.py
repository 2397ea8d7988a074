"""Lists the ways to read a piece of a line as a title with known words around it."""

import re
from dataclasses import dataclass

from engine.conversation.cues import may_be_date
from engine.conversation.grammar import WITH_A_TITLE, Role
from engine.conversation.mentions import Mention
from engine.conversation.vocabulary import TALK, as_phrase, has_phrase
from engine.conversation.wording import (
    EXCEPTIONS,
    NO_WORDS,
    SCORE,
    Kind,
    Wording,
    is_explicit,
    is_past,
    reads_as,
    verdict_of,
    wording_of,
)
from engine.picks import DISLIKED_STARS, MAX_STARS

MAX_PIECE_WORDS = 40
_MAX_WORDS_AROUND = 12
_SAID_TO_A_PERSON = TALK["greetings"] | TALK["courtesies"]


@dataclass(frozen=True, slots=True)
class Parse:
    start: int
    end: int
    """With `start`, where the title stands in the piece."""
    title: Mention
    before: Wording
    after: Wording


def parses_of(text: str, opens_sentence: bool) -> list[Parse]:
    """The longest title first. None of them has been looked up yet."""
    words = list(re.finditer(r"\S+", text))
    if len(words) > MAX_PIECE_WORDS:
        return []
    openings = {word.start(): _wording_before(text[: word.start()]) for word in words[:_MAX_WORDS_AROUND]}
    ends = [word.end() for word in words[-_MAX_WORDS_AROUND:] if _may_end_title(text[: word.end()], text[word.end() :])]
    parses = []
    for end in ends:
        for start, before in openings.items():
            if before is None or start >= end or _opens_with_verb(text[start:end]):
                continue
            if after := _wording_after(text[end:], before):
                title = _mention(text, start, end, before, after, opens_sentence)
                parses.append(Parse(start, end, title, before, after))
    return sorted(parses, key=lambda parse: parse.start - parse.end)


def _wording_before(text: str) -> Wording | None:
    """None where no title can follow `text`."""
    first, _, rest = text.partition(" ")
    if first.lower() in TALK["lead_ins"]:
        text = rest
    elif may_be_date(text) or _is_capitalised_verb(rest):
        return None
    wording = wording_of(text)
    return None if wording and wording.ends_in_degree else wording


def _is_capitalised_verb(text: str) -> bool:
    """A capital on a verb in the present tense makes it part of a title: "I Hate Kids"."""
    return text.istitle() and not text.rstrip().endswith("ed") and reads_as(text, Role.VERB)


def _opens_with_verb(title: str) -> bool:
    """In "loved Up" the capitals show where the title starts, although Loved Up is a film too."""
    first, _, rest = title.partition(" ")
    return first.islower() and first.endswith("ed") and rest[:1].isupper() and reads_as(first, Role.VERB)


def _may_end_title(head: str, rest: str) -> bool:
    """No title ends in "a", or where the capitals go on, as in "Rock Solid"."""
    if head.endswith((" a", " an")):
        return False
    following = rest.lstrip().partition(" ")[0]
    wording = wording_of(following) if following.istitle() and len(following) > 1 else None
    return wording is None or wording.of_films or wording.roles not in ((), (Role.ADJECTIVE,))


def _wording_after(text: str, before: Wording) -> Wording | None:
    """None where `text` cannot follow a title that has `before` in front."""
    after = wording_of(text)
    if after and after.may_be_age and Role.RATE not in before.roles:
        return None
    needs_no_verb = not before.roles and as_phrase(text) in EXCEPTIONS["need_no_verb"]
    if after and (needs_no_verb or WITH_A_TITLE.allow((*before.roles, Role.TITLE, *after.roles))):
        return after
    if Role.WATCHED in before.roles and not before.verdict and _are_circumstances(text):
        return _closing_score(text)
    return None


def _are_circumstances(text: str) -> bool:
    """Whether this says where, when or with whom a film was watched. "On Broadway" makes it no film."""
    first = text.lstrip().partition(" ")[0]
    return first.lower() in TALK["circumstances"] and not has_phrase(text, TALK["other_works"])


def _closing_score(circumstances: str) -> Wording:
    """The score that ends "with my dad 4/5". After "on" it is a date."""
    for score in SCORE.finditer(circumstances):
        is_date = circumstances[: score.start()].lower().endswith(" on ")
        if score.end() == len(circumstances) and is_explicit(score) and not is_date:
            return Wording((Role.SCORE,), verdict_of(score))
    return NO_WORDS


def _mention(text: str, start: int, end: int, before: Wording, after: Wording, opens_sentence: bool) -> Mention:
    verdict = after.verdict or before.verdict
    is_feeling = verdict is not None and verdict.kind is Kind.FEELING
    around = text[:start] + text[end:]
    is_in_brackets = text.startswith("(") and text.endswith(")")
    return Mention(
        text[start:end].strip("()") if is_in_brackets else text[start:end],
        opens_sentence=opens_sentence and start == 0,
        is_subject=not before.roles and after.verdict is not None and Role.NUMBER not in after.roles,
        is_label=not before.roles and after.roles == (Role.SCORE,),
        is_numbered=not before.roles and after.roles == (Role.NUMBER,),
        scored=verdict is not None and (verdict.kind is Kind.SCORE or Role.RATE in before.roles),
        of_films=before.of_films or after.of_films or Role.WATCHED in before.roles,
        felt_now=is_feeling and not is_past(around),
        is_disliked=verdict is not None and (verdict.stars or MAX_STARS) < DISLIKED_STARS,
        is_greeted=verdict is None and has_phrase(text[:start], _SAID_TO_A_PERSON),
        in_cinema=has_phrase(around, TALK["cinema_going"]),
    )
