"""Takes Discord's formatting out of a message, and leaves what the author says in their own voice."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass

_TYPOGRAPHY = str.maketrans("’‘´“”„«»–—\t\u00a0／", '\'\'\'"""""--  /', "\ufe0f\r\u200b")
_NOT_THEIR_WORDS = re.compile(r"^>>> (?s:.*)|^> .*|~~[^~\n]*~~", re.MULTILINE)
_MENTION = re.compile(r"<@[!&]?(\d{1,20})>|(?<!\S)@\w+")
_STAR_CODE = re.compile(r":star2?:")
_CUSTOM_EMOJI = re.compile(r"<a?:\w+:\d+>|<#\d+>|(?<!\w):[a-z_]\w+:|(?<!\S)(?:[:;]-?[()DP]+|<3)(?!\S)")
_MASKED_LINK = re.compile(r"\[([^\[\]\n]{1,200})\]\(<?http[^\s()]*\)")
_STAR_ROW = re.compile(r"((?:[★⭐🌟] ?)+)(½|1/2)?(?: ?☆)*")
_NUMBER_BEFORE = re.compile(r"(?<![\w.,/])(\d(?:[.,]5|½)?|10) ?(?:[★⭐🌟](?! ?[★⭐🌟½☆]))")
_LIST_MARK = re.compile(r"^ *(?:[-*•+]|#{1,3}|-#|\d{1,3}[.)]) +", re.MULTILINE)
_EMPHASIS = re.compile(r"""(?<![\w*])(\*{1,3}|_{1,3}|`|"|')(?=\S)([^\n*_`"]{1,200}?)(?<=\S)\1(?![\w*])""")
_GLUED = re.compile(r"(?<=[^\W\d])([:=])(?=\d)|(?<=[^\W\d]),(?=\S)|(?<=\d),(?=[^\W\d])")
_BRACKETED_SCORE = re.compile(r"[(\[](\d[\d.,]{0,3} ?(?:/ ?\d+|stars?))[)\]]")
_IRONY = re.compile(r"[🙄🙃🤡]|:(?:rolling_eyes|upside_down|clown):| /[sj]\b")
_SCARE_QUOTES = re.compile(r'(?:(?<=\bis )|(?<=\bwas )|(?<=\ba )|(?<=\bI ))"[a-z][a-z ]{1,20}"')
_SIGNS = re.compile(r"\|\||`+|\*\*+|(?<!\S)(?:=>?|->|→)(?!\S)")


@dataclass(frozen=True, slots=True)
class Message:
    lines: tuple[str, ...]
    emphasised: frozenset[str]
    """What stood in quotes, bold or italics, which is how people mark a title."""


def unformatted(text: str, own_ids: Collection[int]) -> Message:
    text = unicodedata.normalize("NFC", text).replace("—", " - ").translate(_TYPOGRAPHY).replace("…", "... ")
    text = _NOT_THEIR_WORDS.sub("", re.sub(" +", " ", re.sub(r"\n\s+", "\n", text)))
    text = _IRONY.sub(", sarcasm ", _SCARE_QUOTES.sub("supposedly", text))
    text = _MENTION.sub(lambda named: " " if named[1] and int(named[1]) in own_ids else " someone", text)
    text = _MASKED_LINK.sub(r"\1", _CUSTOM_EMOJI.sub(" ", _STAR_CODE.sub("★", text)))
    text = _STAR_ROW.sub(_spelt_stars, _NUMBER_BEFORE.sub(r"\1 stars", _LIST_MARK.sub("", text)))
    text = "".join(" " if unicodedata.category(char) in ("So", "Sk", "Cf") and char != "`" else char for char in text)
    emphasised = frozenset(found[2] for found in _EMPHASIS.finditer(text))
    text = _SIGNS.sub(" ", _GLUED.sub(r"\g<0> ", _EMPHASIS.sub(r"\2", text)).replace("= ", " "))
    text = _BRACKETED_SCORE.sub(r" \1", text)
    return Message(tuple(" ".join(line.split()) for line in text.splitlines() if line.strip()), emphasised)


def _spelt_stars(row: re.Match[str]) -> str:
    return f" {len(row[1].replace(' ', ''))}{'.5' if row[2] else ''} stars "
