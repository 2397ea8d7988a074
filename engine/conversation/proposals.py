"""Proposes stars for a feeling that the vocabulary lacks. A proposal is too often wrong to be saved unasked."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from engine.arrays import Floats
from engine.conversation.grammar import Role
from engine.conversation.meanings import HowManyStars, Understanding
from engine.conversation.wording import FEELINGS, SCORE, has_role

Encode = Callable[[Sequence[str]], Floats]

_SENTENCES = {Role.VERB: "I {} the movie", Role.ADJECTIVE: "the movie was {}", Role.PREDICATE: "the movie {}"}
_DENIALS = ("no", "hardly", "barely", "far")
_NEIGHBOURS = 5
_BATCH = 32


def as_opinion(understood: Understanding, encode: Encode | None) -> Understanding:
    """For a message that asks for nothing: a question about the stars, where a remark went unread."""
    nothing = understood.nothing
    if nothing is None or nothing.movie_id is None or not nothing.remark or SCORE.search(nothing.remark):
        return understood
    stars = proposed_stars(nothing.remark, encode) if encode else None
    return replace(understood, nothing=None, questions=(HowManyStars(nothing.movie_id, (stars,) if stars else ()),))


def proposed_stars(remark: str, encode: Encode) -> float | None:
    """The median of the nearest known feelings. None for a denial, which the sentence model hardly notices."""
    if any(has_role(word, Role.NOT) or word in _DENIALS for word in remark.split()):
        return None
    cosines = _vectors(encode) @ encode([f"the movie {remark}"])[0]
    stars = np.array([stars for _, stars in FEELINGS.values()])
    return float(np.median(stars[np.argsort(-cosines)[:_NEIGHBOURS]]))


@lru_cache(maxsize=1)
def _vectors(encode: Encode) -> Floats:
    sentences = [_SENTENCES[role].format(phrase) for phrase, (role, _) in FEELINGS.items()]
    return np.concatenate([encode(sentences[at : at + _BATCH]) for at in range(0, len(sentences), _BATCH)])
