"""The stars that each known word of a remark points to, allowing for denials, contrasts and typos."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from engine.conversation.everyday import are_familiar
from engine.conversation.vocabulary import TALK, VOCABULARY, names_by_phrase, split_phrases, words_of
from engine.conversation.wording import FEELINGS, OKAY_STARS

LEANINGS = {phrase: float(stars) for phrase, stars in names_by_phrase(VOCABULARY["leanings"]).items()}
DENIALS = frozenset(
    words_of("not no never hardly barely nothing isnt wasnt didnt dont doesnt cant couldnt wouldnt aint werent")
)

_STARS = LEANINGS | {phrase: stars for phrase, (_, stars) in FEELINGS.items()}
_EMOJI = {emoji: feeling for feeling, listed in VOCABULARY["emoji"].items() for emoji in listed}
_MIN_MISTYPED_LETTERS, _LETTERS_FOR_TWO_SLIPS = 5, 9
_SPELLINGS = sorted(word for word in _STARS if " " not in word and len(word) >= _MIN_MISTYPED_LETTERS)
_STOP = "xx"
_DENIED_WORDS = 3
_UNCOUNTED = frozenset(("even", "a", "in", "really", "that", "all", "very"))
_BEFORE_A_TURN, _LOOSE, _SECOND_HAND = 0.35, 0.7, 0.3
_STRESS = 0.4


class Leaning(NamedTuple):
    stars: float
    weight: float


@lru_cache(maxsize=8192)
def respelt(word: str) -> str:
    """The known feeling that a word which is none in English may be a slip for: "awsome"."""
    if len(word) < _MIN_MISTYPED_LETTERS or not word.islower() or word in _STARS or are_familiar([word]):
        return word
    word = "".join(words_of(word)) or word
    slips = 1 + (len(word) >= _LETTERS_FOR_TWO_SLIPS)
    near = process.extractOne(word, _SPELLINGS, scorer=OSA.distance, score_cutoff=slips)
    return near[0] if near and near[0][0] == word[0] else word


def leanings_in(tokens: Sequence[str]) -> list[Leaning]:
    """In order. What comes before a "but" weighs less, and so does what was only expected or said by others."""
    words = " ".join(_STOP if token[0] in ".,!?|" else _EMOJI.get(token, token) for token in tokens)
    found: list[Leaning] = []
    denied, is_second_hand, last = 0, False, ""
    for phrase in split_phrases(words, _STARS):
        if (stars := _STARS.get(phrase)) is not None and not _only_compares(phrase, last):
            weight = (1 if phrase in FEELINGS else _LOOSE) * (_SECOND_HAND if is_second_hand else 1)
            found.append(Leaning(_denied(stars) if denied > 0 else _stressed(stars, last), weight))
        if phrase in TALK["turns"]:
            found = [Leaning(each.stars, each.weight * _BEFORE_A_TURN) for each in found]
        ends_clause = phrase == _STOP or phrase in TALK["turns"]
        is_second_hand = phrase in TALK["second_hand"] or (is_second_hand and not ends_clause and phrase != "and")
        denied = _DENIED_WORDS if phrase in DENIALS else 0 if ends_clause else denied - (phrase not in _UNCOUNTED)
        last = phrase
    return found


def mean_stars(felt: Sequence[Leaning]) -> float:
    return sum(each.stars * each.weight for each in felt) / sum(each.weight for each in felt)


def _only_compares(phrase: str, last: str) -> bool:
    """As in "felt like a dream"."""
    return phrase == "like" and last not in DENIALS and last not in ("i", "we", "really")


def _denied(stars: float) -> float:
    """ "Not good" is disliked, while "not amazing" and "not bad" are both about okay."""
    return 2 if OKAY_STARS < stars < 4.5 else 2.5 if stars >= OKAY_STARS else 3.25


def _stressed(stars: float, last: str) -> float:
    away = (stars > OKAY_STARS) - (stars < OKAY_STARS)
    return min(stars + away * _STRESS * ((last in TALK["stronger"]) - (last in TALK["weaker"])), 5)
