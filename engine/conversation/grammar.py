"""The roles that known words play, and the orders in which they make a rating."""

import re
from collections.abc import Iterable
from enum import StrEnum, auto


class Role(StrEnum):
    """vocabulary.toml lists the words of each."""

    SELF = auto()
    WATCHED = auto()
    WATCHING = auto()
    RATE = auto()
    POLITE = auto()
    THINK = auto()
    IS = auto()
    PRONOUN = auto()
    NOT = auto()
    TO = auto()
    FOR = auto()
    LIKEWISE = auto()

    # Feelings: "loved", "great", "sucked".
    VERB = auto()
    ADJECTIVE = auto()
    PREDICATE = auto()

    # These may stand anywhere, so no order names them.
    FILLER = auto()
    DEGREE = auto()
    FILM = auto()
    EACH = auto()

    # These have no list of words.
    SCORE = auto()
    NUMBER = auto()
    TITLE = auto()


class Orders:
    """Regular expressions in which a role's name stands for one phrase of that role."""

    def __init__(self, *orders: str) -> None:
        pattern = re.sub(r"\w+", lambda name: f"(?:{Role(name[0].lower())},)", "|".join(orders))
        self._pattern = re.compile(pattern, re.VERBOSE)

    def allow(self, roles: Iterable[Role]) -> bool:
        return self._pattern.fullmatch("".join(f"{role}," for role in roles)) is not None


WITH_A_TITLE = Orders(
    # I watched Heat
    "self? watched? TITLE",
    # so was Heat
    "likewise TITLE",
    # can you rate Heat
    "(polite | self?) rate TITLE",
    # I didn't like watching Heat
    "self? is? not? verb watching? TITLE score?",
    # what a great film is Heat
    "adjective is TITLE",
    # Heat was a 9; Heat I give it 4/5
    "self? (watched | think)? TITLE (pronoun? is | self rate pronoun? to?)? (score | number) adjective?",
    # rate Heat 4; change Heat to 3 stars
    "(polite | self? is?) rate TITLE is? to? (score | number)",
    # 4 stars for Heat
    "(polite | self?) rate? (score (to | for)? | number (to | for)) TITLE",
    # Heat was great; Heat sucked
    "self? (watched | think)? TITLE pronoun? (is not? adjective+ | not adjective+ | is? not? predicate) score?",
    # I found Heat boring
    "self? (watched | think) TITLE not? adjective+",
    # Heat I loved
    "self? watched? TITLE self not? verb pronoun? score?",
    # saw Heat loved it
    "self? watched TITLE not? verb pronoun score?",
)

WITHOUT_A_TITLE = Orders(
    # I thought it was great
    "self? think? pronoun? is? not? (adjective+ | predicate) score?",
    # I loved it
    "self? is? not? verb pronoun?",
    # loved it 5/5
    "self? not? verb pronoun score",
    # I give it 4/5; 9/10 loved it
    "(polite | self? is?) (rate | think)? pronoun? is? to? (score | number) (adjective+ | verb pronoun | self think)?",
)
