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
from engine.conversation.mentions import MAX_TITLE_WORDS, Films
from engine.conversation.wording import SCORE, is_explicit
from engine.titles.fit import Fit, name_of
from engine.titles.words import MINOR_WORDS

_WEIGHTS: dict[str, float] = {
    "after": 0.7,
    "article": -4.5,
    "before": 0.6,
    "beside a capital": -3.7,
    "bias": 0.8,
    "capitals": 1.4,
    "common": -0.6,
    "doubtful": -0.8,
    "fame": 4.7,
    "familiar": -1.0,
    "fragment": 0.2,
    "inexact": -5.4,
    "inside another": -4.8,
    "lacks capitals": -1.8,
    "mean word": -0.8,
    "name": -1.7,
    "number": -2.3,
    "one word": -1.7,
    "opens with a capital": 0.4,
    "punctuation": 0.2,
    "rarest pair": -1.9,
    "recent": 0.3,
    "used alone": -0.8,
    "words": 0.6,
    "marked": 1.0,
}
"""By logistic regression on the examples' titles, each message against the usage in others."""
_MOST_SEARCHES = 4
_LONGEST_SEARCHED = 7
_SMOOTHING = 4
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
                is_recent = (match.year or 0) > films.index.newest_year - 10
                signs |= {"fame": match.fame, "recent": is_recent, "marked": films.is_marked(text[start:end])}
                signs |= {"inexact": match.fit < Fit.ARTICLE_ADDED, "fragment": match.fit is Fit.FRAGMENT}
                signs |= {
                    "article": match.fit in (Fit.ARTICLE_ADDED, Fit.ARTICLE_DROPPED),
                    "doubtful": not match.movie_id,
                }
                found.append((start, end, signs))
    for start, end, signs in found:
        is_inside = any(a <= start and end <= b and b - a > end - start and not it["inexact"] for a, b, it in found)
        yield start, end, signs | {"inside another": is_inside}


def _runs(text: str, used: Usage) -> Iterator[tuple[int, int, dict[str, float]]]:
    tokens = list(TOKEN.finditer(text))
    kinds = [_START, *(_kind(token[0].lower()) for token in tokens), _END]
    scores = {at for score in SCORE.finditer(text) if is_explicit(score) for at in range(*score.span())}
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


def _kind(token: str) -> str:
    return "0" if token.isdigit() else plain(token)


def _sum(signs: dict[str, float]) -> float:
    return sum(_WEIGHTS.get(name, 0) * value for name, value in signs.items())
