"""Finds the titles anywhere in a message, whatever words stand around them.

Each run of words gets the log-odds that it is a title: a weighted sum of how it is spelt, how well known the film is,
how often the examples use its words for something else, and how often they have a title between its neighbours.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from engine.conversation.everyday import are_common, are_familiar, is_name
from engine.conversation.examples import FILM, TOKEN, Example, examples, plain
from engine.conversation.leanings import LEANINGS
from engine.conversation.mentions import MAX_TITLE_WORDS, Films
from engine.conversation.wording import FEELINGS, SCORE, is_explicit
from engine.titles.fit import Fit, name_of
from engine.titles.index import TitleMatch
from engine.titles.words import ARTICLES, MINOR_WORDS

_WEIGHTS: dict[str, float] = {
    "after": 0.7,
    "article added": -6.2,
    "article dropped": -1.3,
    "before": 0.7,
    "before a score": 1.2,
    "beside a capital": -2.9,
    "beside a feeling": 0.5,
    "bias": 0.2,
    "capitals": 1.2,
    "common": -0.4,
    "doubtful": -1.2,
    "fame": 4.0,
    "familiar": -0.7,
    "feeling": -1.1,
    "fragment": -1.9,
    "inexact": -3.6,
    "inside another": -8.0,
    "lacks capitals": -1.8,
    "long and inexact": -0.9,
    "loose end": -1.9,
    "mean word": -0.5,
    "name": -1.4,
    "number": -3.4,
    "one word": -1.2,
    "one word without its article": -2.0,
    "opens with a capital": 0.4,
    "part": 0.4,
    "punctuation": 0.4,
    "rarest pair": -1.6,
    "recent": 0.5,
    "typo": -0.0,
    "typo of real words": -0.7,
    "used alone": -0.6,
    "words": 0.9,
    "marked": 1.0,
}
"""By logistic regression on the examples' titles, each message against the usage in others."""
_MOST_SEARCHES = 4
_LONGEST_SEARCHED = 7
_SMOOTHING = 4
_LOOSE_ENDS = ARTICLES | {"and", "of", "is", "was", "for", "to", "in", "but", "so", "i"}
_START, _END = "^", "$"
_YEAR = re.compile(r" ?\((?:19|20)\d\d\)")


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int
    text: str
    evidence: float
    """The log-odds that it is a title."""


class Usage:
    """How the examples use words and pairs of words outside titles."""

    def __init__(self, listed: Iterable[Example]) -> None:
        self.uses: Counter[str] = Counter()
        self._beside: Counter[tuple[str, str]] = Counter()
        for example in listed:
            tokens = [_START, *map(_kind, TOKEN.findall(example.text)), _END]
            self.uses.update([*tokens, *map(" ".join, pairwise(tokens))])
            self._beside.update(pairwise(tokens))
        self._share = self.uses[FILM] / self._beside.total()

    def odds(self, word: str, *, is_before: bool) -> float:
        """The log of how much likelier than elsewhere a title is beside `word`."""
        beside = self._beside[(word, FILM) if is_before else (FILM, word)]
        return math.log((beside / self._share + _SMOOTHING) / (self.uses[word] + _SMOOTHING))


@cache
def usage() -> Usage:
    return Usage(examples())


def spans_in(text: str, films: Films) -> list[Span]:
    """Those that are likelier titles than not, in order. None overlap."""
    weighed = [Span(start, end, text[start:end], _sum(signs)) for start, end, signs in candidates(text, films, usage())]
    chosen: list[Span] = []
    for span in sorted(weighed, key=lambda each: (each.start - each.end) - 3 * min(each.evidence, 3)):
        if span.evidence > 0 and all(span.end <= other.start or span.start >= other.end for other in chosen):
            chosen.append(span)
    return sorted(chosen, key=lambda span: span.start)


def candidates(text: str, films: Films, used: Usage) -> Iterator[tuple[int, int, dict[str, float]]]:
    """Every whole title, and the few likeliest other runs if they resemble one, each with its signs."""
    exact, others = [], []
    for start, end, signs in _runs(text, used):
        if films.index.has_title(text[start:end]):
            exact.append((start, end, signs))
        elif signs["words"] <= math.log(_LONGEST_SEARCHED) and not signs["punctuation"]:
            others.append((start, end, signs))
    others.sort(key=lambda run: -_sum(run[2]))
    found = []
    for is_exact, runs in ((True, exact), (False, others[:_MOST_SEARCHES])):
        for start, end, signs in runs:
            end = year.end() if (year := _YEAR.match(text, end)) else end
            if is_exact and _sum(signs) + _WEIGHTS["fame"] < 0:
                continue
            if (match := films.match(text[start:end])).fit:
                signs |= _signs_of(match, signs, films) | {"marked": films.is_marked(text[start:end])}
                found.append((start, end, signs))
    whole = [(start, end) for start, end, signs in found if not (signs["inexact"] or signs["article added"])]
    for start, end, signs in found:
        is_inside = any(a <= start and end <= b and b - a > end - start for a, b in whole)
        yield start, end, signs | {"inside another": is_inside}


def _signs_of(match: TitleMatch, run: dict[str, float], films: Films) -> dict[str, float]:
    is_inexact, is_sure = match.fit < Fit.ARTICLE_ADDED, match.movie_id is not None
    return {
        "fame": match.fame,
        "recent": (match.year or 0) > films.index.newest_year - 10,
        "inexact": is_inexact,
        "fragment": match.fit is Fit.FRAGMENT,
        "typo": match.fit is Fit.TYPO,
        "typo of real words": match.fit is Fit.TYPO and run["familiar"],
        "part": is_sure and match.fit in (Fit.OPENING, Fit.SUBTITLE, Fit.MAIN_TITLE),
        "long and inexact": is_sure and is_inexact and run["words"],
        "article added": match.fit is Fit.ARTICLE_ADDED,
        "article dropped": match.fit is Fit.ARTICLE_DROPPED,
        "one word without its article": match.fit is Fit.ARTICLE_DROPPED and run["one word"],
        "doubtful": not is_sure,
    }


def _runs(text: str, used: Usage) -> Iterator[tuple[int, int, dict[str, float]]]:
    tokens = list(TOKEN.finditer(text))
    kinds = [_START, *(_kind(token[0].lower()) for token in tokens), _END]
    scores = {at for score in SCORE.finditer(text) if _is_no_title(score) for at in range(*score.span())}
    has_case = not (text.isupper() or text.islower())
    for first, opening in enumerate(tokens):
        words: list[str] = []
        for last in range(first, len(tokens)) if opening[0][0].isalnum() else ():
            token = tokens[last]
            if token.start() in scores or token[0] in "(|;" or len(words) == MAX_TITLE_WORDS:
                break
            if not token[0][0].isalnum():
                continue
            words.append(token[0])
            typed, own = text[opening.start() : token.end()], kinds[first + 1 : last + 2]
            uses = [math.log1p(used.uses[plain(word.lower())]) for word in words]
            pairs = [math.log1p(used.uses[" ".join(pair)]) for pair in pairwise(own)]
            major = [word for word in words if word.lower() not in MINOR_WORDS and word[0].isalpha()] or words
            is_shouted = typed.isupper() and len(words) == 1 and are_common([typed.lower()])
            opens = kinds[first] in (_START, ".", "!", "?", "|")
            is_capitalised = has_case and all(word[0].isupper() for word in major) and not is_shouted and typed != "I"
            spelt = name_of(typed).plain if len(words) < 3 else ()
            yield (
                opening.start(),
                token.end(),
                {
                    "bias": 1,
                    "before": used.odds(kinds[first], is_before=True),
                    "after": used.odds(kinds[last + 2], is_before=False),
                    "mean word": sum(uses) / len(uses),
                    "rarest pair": min(pairs, default=0),
                    "words": math.log(len(words)),
                    "one word": len(words) == 1,
                    "used alone": uses[0] if len(words) == 1 else 0,
                    "common": bool(spelt) and are_common(spelt),
                    "familiar": bool(spelt) and are_familiar(spelt),
                    "name": is_name(typed),
                    "number": typed.isdigit() and len(typed) < 3,
                    "capitals": is_capitalised and (not opens or len(major) > 1),
                    "opens with a capital": is_capitalised and opens and len(major) == 1,
                    "lacks capitals": has_case and not is_capitalised,
                    "before a score": last + 1 < len(tokens) and tokens[last + 1].start() in scores,
                    "beside a feeling": kinds[first] in FEELINGS or kinds[last + 2] in FEELINGS,
                    "feeling": " ".join(own) in FEELINGS or " ".join(own) in LEANINGS,
                    "loose end": own[-1] in _LOOSE_ENDS or (own[0] in _LOOSE_ENDS and own[0] not in ARTICLES),
                    "punctuation": any(kind in ".,!?" for kind in own),
                    "beside a capital": has_case
                    and any(
                        0 < at < len(tokens)
                        and tokens[at][0].istitle()
                        and len(kinds[at + 1]) > 2
                        and kinds[at] not in ".!?"
                        for at in (first - 1, last + 1)
                    ),
                },
            )


def _is_no_title(score: re.Match[str]) -> bool:
    """As "4/5" and "3.5" are not."""
    return is_explicit(score) or score[0].endswith((".5", ",5"))


def _kind(token: str) -> str:
    return "0" if token.isdigit() else plain(token)


def _sum(signs: dict[str, float]) -> float:
    return sum(_WEIGHTS.get(name, 0) * value for name, value in signs.items())
