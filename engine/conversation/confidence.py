"""The chance that saving a judgement would be right.

The classifiers are too sure of themselves on wordings that no example has. So their chances are weighed with plain
signs of trouble, by a logistic regression on how they did on writers that they were not trained on.
`python -m scripts.fit_confidence` gives the weights.
"""

import math

from scipy.special import expit

from engine.conversation.leanings import leanings_in, mean_stars
from engine.conversation.verdicts import Judgement, tokens_of
from engine.conversation.vocabulary import TALK, has_phrase
from engine.conversation.wording import OKAY_STARS

_FOR_A_SCORE: dict[str, float] = {
    "against the words": -0.74,
    "bare": -0.45,
    "bias": -0.21,
    "fit": 0.34,
    "length": -0.25,
    "other work": -0.34,
    "own": 0.36,
    "own, if low": 1.07,
}
_FOR_WORDS: dict[str, float] = {
    "agreeing": 0.35,
    "bias": -0.43,
    "fit": 0.41,
    "length": -0.42,
    "other work": -0.64,
    "own": 0.49,
    "own, if low": 0.57,
    "spread": -0.19,
    "strength": -0.33,
}
_MOST_LOG_ODDS = 5


def confidence(said: Judgement) -> float:
    weights = _FOR_A_SCORE if said.score else _FOR_WORDS
    return float(expit(sum(weights.get(name, 0) * value for name, value in signs_of(said).items())))


def signs_of(said: Judgement) -> dict[str, float]:
    tokens = tokens_of(said.part)
    felt, stars = leanings_in(tokens), said.stars or OKAY_STARS
    signs = {
        "bias": 1,
        "own": _log_odds(said.own),
        "own, if low": min(_log_odds(said.own), 2),
        "fit": _log_odds(said.fit),
        "length": math.log(len(tokens)),
        "other work": has_phrase(said.part, TALK["other_works"]),
    }
    if said.score:
        against = min(abs(mean_stars(felt) - stars), 2) if felt else 0
        return signs | {"bare": said.score.kind == "NUMBER", "against the words": against}
    weighty = [each.stars for each in felt if each.weight > 0.5]
    return signs | {
        "agreeing": min(sum(abs(each - stars) <= 0.5 for each in weighty), 3),
        "spread": max(weighty, default=0) - min(weighty, default=0),
        "strength": abs(stars - OKAY_STARS),
    }


def _log_odds(chance: float) -> float:
    return max(min(math.log((chance + 1e-9) / (1 - chance + 1e-9)), _MOST_LOG_ODDS), -_MOST_LOG_ODDS)
