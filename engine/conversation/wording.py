"""Reads the words around a title: scores, feelings, and the small words that join them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from engine.conversation.grammar import Role
from engine.conversation.verdicts import SCORE, Kind, Verdict, is_explicit, verdict_of
from engine.conversation.vocabulary import TALK, VOCABULARY, names_by_phrase, phrases_by_name, split_phrases, words_of
from engine.picks import LIKED_STARS

_ROLES = {phrase: tuple(map(Role, roles.split())) for phrase, roles in names_by_phrase(VOCABULARY["roles"]).items()}
_FEELINGS = {
    phrase: (Role(role), float(stars))
    for role, by_stars in VOCABULARY["feelings"].items()
    for phrase, stars in names_by_phrase(by_stars).items()
}
_KNOWN = _ROLES.keys() | _FEELINGS.keys()
_EXCEPTIONS = phrases_by_name(VOCABULARY["exceptions"])
_STAND_ANYWHERE = (Role.DEGREE, Role.FILM, Role.EACH)
_OKAY_STARS = 3.0
_DISLIKED_STARS = 2.0


@dataclass(frozen=True, slots=True)
class Wording:
    """A run of words that are all in the vocabulary."""

    roles: tuple[Role, ...] = ()
    """In order, without those that may stand anywhere."""
    verdict: Verdict | None = None
    of_films: bool = False
    of_several: bool = False
    ends_in_degree: bool = False
    may_be_age: bool = False
    """Its number may be an age or a time of day."""


NO_WORDS = Wording()


@lru_cache(maxsize=4096)
def wording_of(text: str) -> Wording | None:
    """None where `text` holds a word that is not in the vocabulary."""
    roles: list[Role] = []
    verdicts: list[Verdict] = []
    last_word, may_be_age, is_guess = "", False, False
    for part in _phrases_and_numbers(text):
        if isinstance(part, Verdict):
            if part.kind is Kind.BARE_NUMBER and last_word in _EXCEPTIONS["before_an_age"] and "." not in text:
                may_be_age = True
            if last_word in _EXCEPTIONS["before_a_number"] and roles[-1:] == [Role.ADJECTIVE]:
                roles.pop()
            roles.append(Role.SCORE if part.kind is Kind.SCORE else Role.NUMBER)
            verdicts.append(part)
        elif part not in _KNOWN or _lacks_its_subject(part, roles):
            return None
        elif part in _FEELINGS:
            role, stars = _FEELINGS[part]
            meant = _negated(part, stars) if Role.NOT in roles else stars
            roles.append(role)
            verdicts.append(Verdict(Kind.FEELING, None if is_guess else meant))
        else:
            roles += (role for role in _ROLES[part] if role is not Role.FILLER)
            is_guess |= part in _EXCEPTIONS["guesses"]
        last_word = part.split()[-1] if isinstance(part, str) else ""
    return Wording(
        roles=tuple(role for role in roles if role not in _STAND_ANYWHERE),
        # A number beats a feeling, and of two alike the later counts.
        verdict=max(reversed(verdicts), key=lambda verdict: verdict.kind, default=None),
        of_films=Role.FILM in roles,
        of_several=Role.EACH in roles,
        ends_in_degree=roles[-1:] == [Role.DEGREE],
        may_be_age=may_be_age,
    )


def reads_as(text: str, *roles: Role) -> bool:
    """Whether `text` is known words that play just these roles."""
    wording = wording_of(text)
    return wording is not None and wording.roles == roles


def has_role(text: str, role: Role) -> bool:
    """Whether `text` is known words, one of which plays this role."""
    return role in (wording_of(text) or NO_WORDS).roles


def is_filler(text: str) -> bool:
    return reads_as(text)


def is_past(text: str) -> bool:
    return any(word.endswith("ed") or word in TALK["past"] for word in words_of(text))


def _phrases_and_numbers(text: str) -> Iterator[str | Verdict]:
    read = 0
    for score in SCORE.finditer(text):
        # "This one" and "one of my favourites" are no scores.
        if is_explicit(score) or score[0].lower() != "one":
            yield from split_phrases(text[read : score.start()], _KNOWN)
            yield verdict_of(score)
            read = score.end()
    yield from split_phrases(text[read:], _KNOWN)


def _lacks_its_subject(phrase: str, earlier: list[Role]) -> bool:
    return phrase in _EXCEPTIONS["need_a_subject"] and Role.SELF not in earlier and Role.NOT not in earlier


def _negated(feeling: str, stars: float) -> float | None:
    """The stars for "not" and a feeling. Most are too vague: "didn't love it"."""
    if feeling in _EXCEPTIONS["faint_praise"]:
        return _OKAY_STARS
    if stars == LIKED_STARS or feeling in _EXCEPTIONS["understated"]:
        return _DISLIKED_STARS
    return None
