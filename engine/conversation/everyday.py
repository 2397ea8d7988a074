"""Tells words of ordinary talk from words that are set off as a title."""

from collections.abc import Iterable
from functools import cache
from heapq import nlargest

from spellchecker import SpellChecker

from engine.conversation.grammar import Role
from engine.conversation.vocabulary import VOCABULARY, as_phrase, has_phrase, phrases_by_name, split_phrases
from engine.conversation.wording import wording_of
from engine.titles.words import plain_words

EVERYDAY = phrases_by_name(VOCABULARY["everyday"])
_NOUNS = EVERYDAY["things"] | EVERYDAY["aspects"] | EVERYDAY["calendar"]
_NOUNS_AND_DETERMINERS = _NOUNS | EVERYDAY["determiners"]
_SUBJECTS = phrases_by_name(VOCABULARY["subjects"])
_MAX_NOUNS = 2
_COMMON_WORDS = 15_000
_FAMILIAR_WORDS = 40_000
_MAX_INITIALS = 4


def is_everyday(text: str) -> bool:
    """Whether these are words of ordinary talk: "it", "my day", "the weather today"."""
    phrases = list(split_phrases(text, _NOUNS_AND_DETERMINERS))
    rest = wording_of(" ".join(phrase for phrase in phrases if phrase not in _NOUNS_AND_DETERMINERS))
    nouns = sum(phrase in _NOUNS for phrase in phrases)
    return rest is not None and Role.NUMBER not in rest.roles and nouns <= _MAX_NOUNS


def is_name(text: str) -> bool:
    """Whether this is as likely a person, a place or a series as a film."""
    return text.lower() in EVERYDAY["names"]


def is_the_thing_itself(title: str, rest: str) -> bool:
    """Whether the title is also a dish, a place or the like, and the `rest` of the message speaks of such things."""
    name = as_phrase(title).removeprefix("the ")
    return not has_phrase(rest, _SUBJECTS["films"]) and any(
        (name in words or (subject == "travel" and is_name(title))) and has_phrase(rest, words - {name})
        for subject, words in _SUBJECTS.items()
    )


def is_aspect(text: str) -> bool:
    """Whether these words name a part of a film: "the soundtrack"."""
    return has_phrase(text, EVERYDAY["aspects"])


def is_plain_talk(text: str) -> bool:
    """Whether nothing in the spelling sets these words off as a title: "the wedding singer"."""
    return text.isdigit() or (text.islower() and are_common(plain_words(text)))


def is_capitalised(text: str) -> bool:
    """Shouting does not count, unless it may be initials."""
    is_shouted = text == text.upper() and len(text) > _MAX_INITIALS and "." not in text
    return text != text.lower() and not is_shouted


def are_common(words: Iterable[str]) -> bool:
    common, _ = _frequent_words()
    return common.issuperset(words)


def are_familiar(words: Iterable[str]) -> bool:
    """Whether most people know these as ordinary words, if rarer ones: "insomnia", but not "shrek"."""
    _, familiar = _frequent_words()
    return familiar.issuperset(words)


@cache
def _frequent_words() -> tuple[frozenset[str], frozenset[str]]:
    """The common and the familiar English words, by pyspellchecker's counts in film subtitles."""
    counts = SpellChecker().word_frequency.dictionary
    listed = " ".join(nlargest(_FAMILIAR_WORDS, counts, key=counts.__getitem__))
    del counts  # Fresh strings, made after this, let the memory of the whole dictionary go.
    words = listed.split()
    return frozenset(words[:_COMMON_WORDS]), frozenset(words)
