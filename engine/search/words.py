"""Words, as the search indexes and reads them."""

import re
from dataclasses import dataclass
from functools import lru_cache

from snowballstemmer.english_stemmer import EnglishStemmer

from engine.conversation.everyday import are_common
from engine.titles.words import plain_words

_TOKEN = re.compile(r"[^\W_]+(?:(?:['’]|(?<=\b\w)\.(?=\w\b))[^\W_]+)*|&")
_PAUSE = re.compile(r"[,.;:!?()\n…—]| - ")
_FULL_STOP = re.compile(r"[.!?\n…]")
_STRETCHED = re.compile(r"([a-z])\1{2,}")
_SHORTHAND = {"abt": "about", "bout": "about", "n": "and", "w": "with", "ppl": "people", "luv": "love", "wo": "without"}
_UNSTEMMED = {
    word: root
    for root, words in {
        "anime": "anime animes",
        "animated": "animated animation animations",
        "musical": "musical musicals",
        "alienation": "alienation alienated",
        "capitalism": "capitalism capitalist",
        "communism": "communism communist communists",
        "boxing": "boxing",
        "cults": "cults",
        "racing": "racing",
        "training": "training",
        "woman": "women",
        "man": "men",
        "child": "children",
        "thief": "thieves",
        "wolf": "wolves",
        "werewolf": "werewolves",
        "wife": "wives",
        "mouse": "mice",
    }.items()
    for word in words.split()
}
"""Where the stemmer merges two subjects ("anime" and "animal"), or cannot know a plural."""


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    """In lower-case ASCII, with no apostrophe, shorthand or stretched letters."""
    start: int
    end: int
    is_capitalised: bool
    opens_clause: bool
    opens_sentence: bool


def words_in(text: str) -> list[Word]:
    words, end, is_shouted = list[Word](), 0, text.isupper()
    for token in _TOKEN.finditer(text):
        gap, end = text[end : token.start()], token.end()
        if plain := "".join(plain_words(token[0])):
            capital = token[0][0].isupper() and not is_shouted
            pause, stop = (not words or bool(sign.search(gap)) for sign in (_PAUSE, _FULL_STOP))
            if not capital and not (words and words[-1].text == "and"):  # "b and w"
                plain = _spelt_out(plain)
            words.append(Word(plain, token.start(), end, capital, pause, stop))
    return words


def _spelt_out(word: str) -> str:
    if len(word) > 3 and _STRETCHED.search(word):
        doubled = _STRETCHED.sub(r"\1\1", word)
        return doubled if len(doubled) > 3 and are_common([doubled]) else _STRETCHED.sub(r"\1", word)
    return _SHORTHAND.get(word, word)


@lru_cache(maxsize=1 << 15)
def stem(word: str) -> str:
    # A stemmer has state, so threads cannot share one.
    return _UNSTEMMED.get(word) or str(EnglishStemmer().stemWord(word))


def stemmed(text: str) -> str:
    return " ".join(map(stem, plain_words(text)))
