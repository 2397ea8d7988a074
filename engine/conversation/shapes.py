"""The shape of a masked message: what kinds of word stand where, around its film and its verdict.

The same word means different things in different places. "My dad" before a verdict makes it his, and after it is
chatter. Kinds of word in their places carry over to messages whose own words no example has.
"""

from collections.abc import Iterator, Sequence

from engine.conversation.cues import CUES
from engine.conversation.everyday import EVERYDAY, are_familiar
from engine.conversation.examples import FILM
from engine.conversation.grammar import Role
from engine.conversation.leanings import DENIALS, LEANINGS
from engine.conversation.vocabulary import TALK, words_of
from engine.conversation.wording import FEELINGS, ROLES

_BREAKS = frozenset((",", ".", "!", "?", "|", ":", ";", "-", "(", ")", "but", "and", "^", "$"))
_KEPT = _BREAKS | {
    '"',
    *words_of("the my me you your for of at on in with from to by about if is was as so it they will would looks"),
}
_SCORES = ("SCORE", "GRADE", "PERCENT")
_VERDICTS = ("verb", "adjective", "predicate", "NUMBER", "leaning")

# Of two kinds, the later counts.
_KINDS = (
    dict.fromkeys(EVERYDAY["things"], "thing")
    | dict.fromkeys(EVERYDAY["names"], "name")
    | dict.fromkeys(TALK["film_talk"] | EVERYDAY["aspects"], "film")
    | dict.fromkeys(LEANINGS, "leaning")
    | {phrase: kind for kind in ("retractions", "corrections", "errands") for phrase in TALK[kind]}
    | dict.fromkeys(TALK["question_openers"], "opener")
    | {phrase: "filler" if roles[0] is Role.DEGREE else "_".join(roles) for phrase, roles in ROLES.items()}
    | dict.fromkeys(DENIALS, "not")
    | {phrase: str(reason) for reason, phrases in CUES.items() for phrase in phrases}
    | dict.fromkeys(TALK["other_works"], "other_work")
    | {phrase: str(role) for phrase, (role, _) in FEELINGS.items()}
    | {word: word for word in _KEPT}
)
_LONGEST_FROM = {words[0]: len(words) for words in sorted(map(str.split, _KINDS), key=len)}
"""By its first word, the most words in a phrase."""


def shape_of(tokens: Sequence[str]) -> Iterator[str]:
    kinds = ["^", *(kind for kind in _kinds(tokens) if kind != "filler"), "$"]
    film = kinds.index(FILM) if FILM in kinds else 1
    verdict = _verdict_at(kinds, film)
    first, last = sorted((film, verdict))
    opens = max(at for at in range(first) if kinds[at] in _BREAKS)
    closes = min((at for at in range(last + 1, len(kinds)) if kinds[at] in _BREAKS), default=last)
    order = "none" if verdict == film else "after" if verdict > film else "before"
    places = {
        "earlier": kinds[1:opens],
        "lead": kinds[opens + 1 : first],
        f"between {order}": kinds[first + 1 : last],
        "tail": kinds[last + 1 : closes],
        "later": kinds[closes + 1 : -1],
    }
    yield from (f"verdict {order} {kinds[verdict]}", f"verdict {order}", f"closes {kinds[closes]}")
    for place, listed in places.items():
        yield f"{place} length {min(len(listed), 3)}"
        yield f"{place} is {' '.join(listed[:4])}"
        yield from (f"{place} has {kind}" for kind in listed)
    for name, at in (("film", film), ("verdict", verdict)):
        for start, end in ((-1, 0), (-2, 0), (-3, 0), (1, 2), (1, 3), (-1, 2)):
            yield f"{name} {start} {end} {' '.join(kinds[max(at + start, 0) : at + end])}"
    said_by = [kind for kind in kinds[:verdict] if kind in ("someone_else", "name", "you", "me") or "self" in kind]
    yield f"said by {said_by[-1:]}"
    for length in (1, 2, 3):
        yield from (" ".join(kinds[at : at + length]) for at in range(len(kinds) - length + 1))


def _verdict_at(kinds: list[str], film: int) -> int:
    """The score nearest to the film, or else the nearest feeling. The film's own place where there is none."""
    for wanted in (_SCORES, _VERDICTS[:-1], _VERDICTS):
        if found := [at for at, kind in enumerate(kinds) if kind in wanted]:
            return min(found, key=lambda at: abs(at - film - 0.5))
    return film


def _kinds(tokens: Sequence[str]) -> Iterator[str]:
    at = 0
    while at < len(tokens):
        phrases = (" ".join(tokens[at : at + length]) for length in range(_LONGEST_FROM.get(tokens[at], 0), 1, -1))
        phrase = next((each for each in phrases if each in _KINDS), tokens[at])
        yield _KINDS.get(phrase) or _kind_of_unknown(phrase)
        at += phrase.count(" ") + 1


def _kind_of_unknown(token: str) -> str:
    if token.isupper():
        return token
    if not token.isalnum():
        return "filler"
    return "rare" if not are_familiar([token]) else "past" if token.endswith("ed") else "word"
