"""Tells which film a title means from the words around it: "the new one", "(2018)", "del Toro's", "with Tom Cruise"."""

import re
from itertools import pairwise

from engine.conversation.everyday import are_common
from engine.conversation.leanings import leanings_in
from engine.conversation.mentions import Films
from engine.conversation.spans import Span, usage
from engine.conversation.vocabulary import TALK
from engine.titles.fame import FAR_BETTER_KNOWN, HEARD_OF
from engine.titles.fit import Fit
from engine.titles.segment import Entry
from engine.titles.words import plain_words

_NEW_YEARS, _RECENT_YEARS = 3, 10
_MIN_NAME_LETTERS = 4
_NEARBY = 40

_GOES_ON = re.compile(
    r"""
      [ ](?:\d+|(?!I(?:'|[ ](?!is|was|and)[a-z]))[IVX]{1,4}|i[iv]+|part[ ]\w+)\b
         (?![.,/]\d|[ ]?(?i:stars?|out|outta|of|on[ ]10|and[ ]a|/|1/2|½|\*|i[ ]think|for[ ]me|from[ ]me))   # a sequel
    | :[ ][A-Z][a-z]                                                                                   # a subtitle
    | (?:[ ](?:and|&|of|in|the)){0,2} [ ][A-Z][a-z]                                                    # more of a name
    | (?:,?[ ]the|[ ]\(the)?[ ](?:sequel|prequel)\b
    """,
    re.VERBOSE,
)
_FOLLOWS_A_NAME = re.compile(r"(?:[^.!?|] |^)(?P<word>[A-Z][a-z]+) $")
_TWO_MORE_WORDS = re.compile(r"(?: (?:the|of|and))* (?!(?:the|of|and|is|was)\b)[a-z]+(?: (?:the|of|and))* [a-z]+")
_ENDS_A_NAME = re.compile(r"\w [A-Z][a-z]+ of $|[A-Z][a-z]+ & $")
_LOWER_SUBTITLE = re.compile(r": (?!(?:first|the first|i|it)\b)[a-z]+ [a-z0-9]+")
_DESCRIBED = re.compile(r"\bthe (?:\w+ ){1,2}$", re.IGNORECASE)
_VERSION = r"(?P<new>new|latest)|(?P<remade>remake|reboot|live.action)|(?P<old>original|og)|(?P<year>(?:19|20)\d\d)"
_VERSION_BEFORE = re.compile(rf"\b(?:{_VERSION}|old|first|(?P<later>second|third)|animated|\w+'s) $", re.IGNORECASE)
_THE = r".{0,30}?(?<!than)(?<!as)(?<!and)(?<!of)(?<!to)\Wthe[ ]"
"""Not where one version is compared with another."""
_VERSION_AFTER = re.compile(
    rf"""
      (?: (?:\W{{1,3}} | .{{0,12}}\() (?:(?:the|from)[ ])? (?!new|latest) | {_THE} (?=[\w-]+[ ](?:one|version)\b) )
      (?:{_VERSION})\b
    | {_THE} (?:(?P<later>second|third|last|\d\w\w)|[\w ]{{1,20}}) [ ](?:one|version)\b
    """,
    re.IGNORECASE | re.VERBOSE,
)


def may_be_longer(text: str, span: Span, films: Films) -> bool:
    """Whether the words may be only part of a title, in the catalogue or not."""
    before, after = text[: span.start], text[span.end :]
    if more := _TWO_MORE_WORDS.match(after):
        longer = films.match(span.text + more[0])
        if longer.fit not in (Fit.NONE, Fit.TYPO) and longer.fame >= HEARD_OF:
            return True
    word = name["word"].lower() if (name := _FOLLOWS_A_NAME.search(before)) else ""
    subtitle = _LOWER_SUBTITLE.match(after)
    is_verdict = subtitle and leanings_in(subtitle[0].split()[1:]) and not subtitle[0].endswith((" and", " of"))
    may_have_subtitle = span.text.islower() and subtitle and not is_verdict
    if may_have_subtitle or _GOES_ON.match(after) or _ENDS_A_NAME.search(before):
        return True
    return bool(word) and word not in TALK["before_an_object"] and usage().odds(word, is_before=True) <= 0


def points_to_a_version(text: str, span: Span, films: Films) -> bool:
    before, after, remake = text[: span.start], text[span.end :], films.match(span.text).remake
    is_described = after.startswith((" with ", " w ")) or _DESCRIBED.search(before)  # "the mummy with tom cruise"
    return bool(_version(text, span) or (is_described and remake and remake.fame >= HEARD_OF))


def version_meant(text: str, span: Span, films: Films) -> int | None:
    """The one film of that title that fits the words, if there is just one."""
    index, match, version = films.index, films.match(span.text), _version(text, span)
    if version and version["year"]:
        dated = films.match(f"{span.text} ({version['year']})")
        return dated.movie_id if dated.fit >= Fit.ARTICLE_ADDED else None
    named = index.namesakes(span.text)
    known = sorted(
        (film for film in named if film.fame >= min(HEARD_OF, match.fame) and film.year), key=lambda it: it.year or 0
    )
    if version and (version["new"] or version["remade"]):
        is_new = known and _age(known[-1], films) < _NEW_YEARS
        return known[-1].movie_id if is_new or (version["remade"] and len(known) == 2) else None
    if version and version["old"]:
        return known[0].movie_id if len(known) == 2 else None
    if version and version["later"]:
        return None
    rivals = [film for film in known if match.fame - film.fame < FAR_BETTER_KNOWN]
    return match.movie_id if len(rivals) == 1 and _age(rivals[0], films) < _RECENT_YEARS else None


def film_by_people(text: str, span: Span, films: Films) -> int | None:
    """The one film of that title whose director or star is named beside it."""
    nearby = f"{text[max(span.start - _NEARBY, 0) : span.start]} {text[span.end : span.end + _NEARBY]}"
    words = {form for word in plain_words(nearby) for form in (word, word.removesuffix("s"))}
    names = {word for word in words if len(word) >= _MIN_NAME_LETTERS and not are_common([word.removesuffix("s")])}
    pairs, named = set(pairwise(plain_words(nearby))), films.index.named(span.text)
    people = {movie_id: plain_words(films.index.people_of(movie_id)) for movie_id in named}
    fitting = [
        movie_id for movie_id, own in people.items() if names.intersection(own) or pairs.intersection(pairwise(own))
    ]
    return fitting[0] if len(fitting) == 1 else None


def _version(text: str, span: Span) -> re.Match[str] | None:
    return _VERSION_BEFORE.search(text[: span.start]) or _VERSION_AFTER.match(text[span.end :])


def _age(film: Entry, films: Films) -> int:
    return films.index.newest_year - (film.year or 0)
