"""Takes Discord's formatting out of a message, and leaves what the author says in their own voice."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from engine.conversation.vocabulary import VOCABULARY

_PLAIN_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("’‘´", "'")
    | dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("\t\u00a0", " ")
    | dict.fromkeys("\ufe0f\r\u200b", "")
    | {"–": "-", "—": " - ", "…": "... ", "／": "/"}
)
_PICTURE_CATEGORIES = ("So", "Sk", "Cf")

_QUOTED_OR_STRUCK_OUT = re.compile(r"^>>> (?s:.*)|^> .*|~~[^~\n]*~~", re.MULTILINE)
_SCARE_QUOTES = re.compile(r'\b(is|was|a|I) "[a-z][a-z ]{1,20}"')  # was "great"
_QUOTED_OPINION = re.compile(r'"[A-Z][^"\n]{0,80} (?:(?:is|was) [a-z]|stars?\b|[\d.]{1,3}/\d)[^"\n]{0,80}"')
_IRONY_MARK = re.compile(r"[🙄🙃🤡]|:(?:rolling_eyes|upside_down|clown):| /[sj]\b")
_MENTION = re.compile(r"<@[!&]?(?P<id>\d{1,20})>|(?<!\S)@\w+")
_WE = re.compile(r"\b(?:[Mm]e and (?:my|the) [a-z]+|[Mm]y [a-z]+ and [Ii])(?= (?:\w+ed|saw|went|just|both)\b)")

_STAR_CODE = re.compile(r":star2?:")
_DECORATION = re.compile(
    r"""
      <a?:\w+:\d+>                          # a server's own emoji
    | <\#\d+>                               # a channel
    | (?<!\w):[a-z_]\w+:                    # :popcorn:
    | (?<!\S)(?:[:;]-?[()DP]+|<3)(?!\S)     # :-) <3
    """,
    re.VERBOSE,
)
_MASKED_LINK = re.compile(r"\[(?P<label>[^\[\]\n]{1,200})\]\(<?http[^\s()]*\)")
_LIST_MARK = re.compile(r"^ *(?:[-*•+]|#{1,3}|-#|\d{1,3}[.)]) +", re.MULTILINE)  # bullets, headings, "1."

_NUMBER_AND_STAR = re.compile(r"(?<![\w.,/])(?P<number>\d(?:[.,]5|½)?|10) ?[★⭐🌟](?! ?[★⭐🌟½☆])")  # 4★
_STAR_ROW = re.compile(r"(?P<stars>(?:[★⭐🌟] ?)+)(?P<half>½|1/2)?(?: ?☆)*")  # ★★★½☆

_FEELING_OF = {emoji: feeling for feeling, listed in VOCABULARY["emoji"].items() for emoji in listed}
_FEELING_EMOJI = f"[{''.join(_FEELING_OF)}]"
_EMOJI_AFTER_VERB = re.compile(rf"\b(?P<verb>is|was) ?(?P<emoji>{_FEELING_EMOJI})(?=\W*$)", re.MULTILINE)
_BEFORE_EMOJI = re.compile(
    rf"(?:^|(?<={_FEELING_EMOJI}))(?P<words>[^\n{''.join(_FEELING_OF)}]+)(?P<emoji>{_FEELING_EMOJI})", re.MULTILINE
)
_EMOJI_BETWEEN_TITLES = re.compile(rf"(?: ?{_FEELING_EMOJI}){{1,10}}(?= [A-Z])")
_OWN_UNIT = re.compile(r"(?<=\d) (?:[a-z]+ ){0,2}[a-z]+s(?= out of (?:5|10|five|ten)\b)")  # 4 popcorns out of 5
_SAID_TWICE = re.compile(r"\b([a-z]+ed) (?=\1 )|\bfrom (?:10|\d(?:\.5)?) (?=to \d)")  # loved loved; from 4 to 5

_EMPHASIS = re.compile(
    r"""
    (?<![\w*]) (?P<mark>\*{1,3}|_{1,3}|`|"|')
    (?=\S) (?P<inside>[^\n*_`"]{1,200}?) (?<=\S)
    (?P=mark) (?![\w*])
    """,
    re.VERBOSE,
)
_SIGN_WITHOUT_SPACE = re.compile(
    r"""
      (?<=[^\W\d]) [:=] (?=\d)      # Heat:4
    | (?<=[^\W\d]) , (?=\S)         # Heat,Casino
    | (?<=\d) , (?=[^\W\d])         # 4/5,Casino
    """,
    re.VERBOSE,
)
_LEFTOVER_SIGN = re.compile(r"\|\||`+|\*\*+|(?<!\S)(?:=>?|->|→)(?!\S)")  # spoilers, unclosed emphasis, arrows
_BRACKETED_SCORE = re.compile(r"[(\[](?P<score>\d[\d.,]{0,3} ?(?:/ ?\d+|stars?))[)\]]")


@dataclass(frozen=True, slots=True)
class Message:
    lines: tuple[str, ...]
    emphasised: frozenset[str]
    """What stood in quotes, bold or italics, which is how people mark a title."""
    pictured: Mapping[str, str]
    """The feeling that an emoji shows, by the words before it."""
    pictures: str
    """Its emoji, each once."""

    @property
    def text(self) -> str:
        """On one line, with the emoji last."""
        return " ".join([" | ".join(self.lines), *self.pictures])


def unformatted(text: str, own_ids: Collection[int]) -> Message:
    text = _in_own_voice(_with_plain_typography(text), own_ids)
    text = _with_stars_spelt(_without_decoration(text))
    text = _EMOJI_AFTER_VERB.sub(lambda found: f"{found['verb']} {_FEELING_OF[found['emoji']]}", text)
    pictured = {
        " ".join(found["words"].replace("*", "").strip(" ,_:-").split()): _FEELING_OF[found["emoji"]]
        for found in _BEFORE_EMOJI.finditer(text)
    }
    pictures = "".join(dict.fromkeys(char for char in text if unicodedata.category(char) == "So"))
    text = _SAID_TWICE.sub("", _without_pictures(_EMOJI_BETWEEN_TITLES.sub(",", text)))
    emphasised = frozenset(found["inside"] for found in _EMPHASIS.finditer(text))
    text = _without_signs(_EMPHASIS.sub(r"\g<inside>", text))
    lines = tuple(" ".join(line.split()) for line in text.splitlines() if line.strip())
    return Message(lines, emphasised, pictured, pictures)


def _with_plain_typography(text: str) -> str:
    text = unicodedata.normalize("NFC", text).translate(_PLAIN_TYPOGRAPHY)
    return re.sub(" +", " ", re.sub(r"\n\s+", "\n", text))


def _in_own_voice(text: str, own_ids: Collection[int]) -> str:
    """Drops quotations. Irony and other people become words that the later steps know as such."""

    def who(mention: re.Match[str]) -> str:
        return " " if mention["id"] and int(mention["id"]) in own_ids else " someone"

    text = _QUOTED_OR_STRUCK_OUT.sub("", text)
    text = _SCARE_QUOTES.sub(r"\1 supposedly", text)
    text = _QUOTED_OPINION.sub(r"someone says \g<0>", text)
    text = _IRONY_MARK.sub(", sarcasm ", text)
    return _WE.sub("we", _MENTION.sub(who, text))


def _without_decoration(text: str) -> str:
    text = _STAR_CODE.sub("★", text)  # The one emoji code that says something.
    text = _DECORATION.sub(" ", text)
    text = _MASKED_LINK.sub(r"\g<label>", text)
    return _LIST_MARK.sub("", text)


def _with_stars_spelt(text: str) -> str:
    def counted(row: re.Match[str]) -> str:
        whole = len(row["stars"].replace(" ", ""))
        return f" {whole}.5 stars " if row["half"] else f" {whole} stars "

    return _STAR_ROW.sub(counted, _NUMBER_AND_STAR.sub(r"\g<number> stars", _OWN_UNIT.sub(" stars", text)))


def _without_pictures(text: str) -> str:
    # Unicode files the backtick with them, but it marks emphasis.
    return "".join(" " if unicodedata.category(char) in _PICTURE_CATEGORIES and char != "`" else char for char in text)


def _without_signs(text: str) -> str:
    text = _SIGN_WITHOUT_SPACE.sub(r"\g<0> ", re.sub(r" = (?=[^\W\d])", " is ", text)).replace("= ", " ")
    text = _LEFTOVER_SIGN.sub(" ", text)
    return _BRACKETED_SCORE.sub(r" \g<score>", text)
