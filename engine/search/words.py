"""Words, as the search indexes and reads them."""

import re
from dataclasses import dataclass

from engine.content.terms import stem
from engine.conversation.everyday import are_common
from engine.titles.words import plain_words

_TOKEN = re.compile(r"[^\W_]+(?:(?:['’]|(?<=\b\w)\.(?=\w\b))[^\W_]+)*|&")
_PAUSE = re.compile(r"[,.;:!?()\n…—]| - ")
_FULL_STOP = re.compile(r"[.!?\n…]")
_STRETCHED = re.compile(r"([a-z])\1{2,}")
_SHORTHAND = {"abt": "about", "bout": "about", "n": "and", "w": "with", "ppl": "people", "luv": "love", "wo": "without"}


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


def stemmed(text: str) -> str:
    return " ".join(map(stem, plain_words(text)))
