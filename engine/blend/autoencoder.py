"""A second opinion for short histories: a network that sees a few of a user's films and guesses the rest.

    h = relu(Σ_i warmth(stars_i) · inputs_i / √n + a)        share_j = softmax_j(outputs_j · h + b_j)

over the films of the head. A film's rows are a linear function of its traits, plus, for the most rated, terms of its
own. It errs in other ways than the ranker does, so the mean of the two beats either.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from engine.arrays import Floats, Ints
from engine.blend.adam import Adam
from engine.blend.crowd import Crowd
from engine.blend.network import standardised
from engine.blend.signals import Signals
from engine.blend.users import FULL_VOICE, Users, filled, per_rating
from engine.picks import LIKED_STARS

_HIDDEN = 96
_OWN_TERMS = 1000
_ERAS = 14
_MOST_USERS = 20_000
_FEWEST_RATINGS = 4
_FEWEST_SHOWN = 3
_MOST_SHOWN = 45
_USERS_AT_ONCE = 256
_RATINGS_PER_STEP = 300
_STEPS = (20, 500)
_RATE = 0.03
_DECAY = 0.5
_DROPOUT = 0.2
_UNLIKED_WORTH = 1 / 3
"""A film that was watched and not liked counts for this much of a liked one: it still tells what the user watches."""


@dataclass(frozen=True, eq=False)
class Autoencoder:
    """Rows are the head's slots."""

    inputs: Floats
    hidden_biases: Floats
    outputs: Floats
    biases: Floats
    log_scales: Floats
    """What turns a film's share into the odds that a user with a history of the usual length likes it."""

    @classmethod
    def fit(cls, everyone: Users, signals: Signals, crowd: Crowd) -> Self:
        by_raters = np.argsort(-crowd.shares[0], kind="stable")
        films = crowd.films[by_raters]
        sample = everyone.only(everyone.histories >= _FEWEST_RATINGS).only(slice(_MOST_USERS))
        training = _Training(sample.matrix()[:, films], _descriptions(signals, films))
        inputs, hidden_biases, outputs, biases = training.run()
        liked, slots = crowd.shares[2], np.argsort(by_raters)
        scales = training.usual_worth * liked / (liked + _UNLIKED_WORTH * (1 - liked))
        return cls(inputs[slots], hidden_biases, outputs[slots], biases[slots], np.log(scales))

    def logits(self, slots: Ints, stars: Floats) -> Floats:
        """For every slot, about the log-odds that someone who gave these slots these stars likes it."""
        given = _warmth(stars) @ self.inputs[slots] / math.sqrt(max(len(slots), 1))
        scores = self.outputs @ np.maximum(given + self.hidden_biases, 0) + self.biases
        shares = scores - scores.max()
        logits: Floats = shares - math.log(np.exp(shares).sum()) + self.log_scales
        return logits


class _Training:
    """`stars` is users × films and `descriptions` films × traits, the most-rated films first."""

    def __init__(self, stars: csr_array, descriptions: Floats) -> None:
        self._stars, self._descriptions, self._random = stars, descriptions, np.random.default_rng(0)
        self._own = own = min(_OWN_TERMS, len(descriptions))
        voices = np.minimum(np.diff(stars.indptr), FULL_VOICE) + 1e-6
        self._voices = voices / voices.sum()
        mean_worth = self._voices @ filled(stars, _worth(stars.data)) + 0.3 / len(voices)
        self.usual_worth = float(mean_worth.sum())
        self._biases = np.log(mean_worth).astype(np.float32)

        def noise(rows: int, spread: float) -> Floats:
            return self._random.normal(0, spread, (rows, _HIDDEN)).astype(np.float32)

        self._own_in, self._own_out = noise(own, 0.02), noise(own, 0.02)
        self._traits_in, self._traits_out = noise(descriptions.shape[1], 0.3), noise(descriptions.shape[1], 0.05)
        self._hidden_biases = np.zeros(_HIDDEN, np.float32)

    def run(self) -> tuple[Floats, Floats, Floats, Floats]:
        """inputs, a, outputs and b."""
        own, steps = self._own, int(np.clip(self._stars.nnz // _RATINGS_PER_STEP, *_STEPS))
        layers = (self._own_in, self._own_out, self._traits_in, self._traits_out, self._hidden_biases)
        adam = Adam((*layers, self._biases[:own]), (_DECAY, _DECAY, 0, 0, 0, 0), _RATE, steps)
        for _ in range(steps):
            adam.step(self._slopes(*self._examples()))
        inputs, outputs = self._descriptions @ self._traits_in, self._descriptions @ self._traits_out
        inputs[:own] += self._own_in
        outputs[:own] += self._own_out
        return inputs, self._hidden_biases, outputs, self._biases

    def _examples(self) -> tuple[csr_array, csr_array]:
        """Some users' ratings, split at random into a few that are shown and the rest."""
        random = self._random
        stars = self._stars[random.choice(len(self._voices), _USERS_AT_ONCE, p=self._voices)]
        histories = np.diff(stars.indptr)
        wanted = np.exp(random.uniform(math.log(_FEWEST_SHOWN), math.log(_MOST_SHOWN), _USERS_AT_ONCE))
        is_shown = random.random(stars.nnz) < per_rating(stars, np.minimum(wanted / np.maximum(histories, 1), 0.8))
        shown = filled(stars, stars.data * is_shown).copy()
        shown.eliminate_zeros()
        return shown, filled(stars, _worth(stars.data) * ~is_shown)

    def _slopes(self, shown: csr_array, hidden_worth: csr_array) -> tuple[Floats, ...]:
        """Of the cross-entropy between the shares and the hidden films. A user counts as the root of their number."""
        own, descriptions = self._own, self._descriptions
        given = filled(shown, _warmth(shown.data) / np.sqrt(per_rating(shown, np.diff(shown.indptr))))
        given_own, given_traits = given[:, :own], given @ descriptions
        hidden = given_own @ self._own_in + given_traits @ self._traits_in + self._hidden_biases
        gates = (hidden > 0) * (self._random.random(hidden.shape, np.float32) > _DROPOUT) / np.float32(1 - _DROPOUT)
        hidden *= gates
        outputs = self._own_out + descriptions[:own] @ self._traits_out
        scores = hidden @ outputs.T + self._biases[:own]
        scores[shown[:, :own].nonzero()] = -100
        targets = hidden_worth[:, :own].toarray()
        totals = targets.sum(axis=1, keepdims=True)
        by_score = (softmax(scores, axis=1) * totals - targets) / np.sqrt(totals + 1)
        by_output, by_hidden = by_score.T @ hidden, by_score @ outputs * gates
        return (
            given_own.T @ by_hidden,
            by_output,
            given_traits.T @ by_hidden,
            descriptions[:own].T @ by_output,
            by_hidden.sum(axis=0),
            by_score.sum(axis=0),
        )


def _descriptions(signals: Signals, films: Ints) -> Floats:
    """films × traits: genres, nearness to each of some eras, audience, fame and general appeal."""
    traits = signals.traits
    ages = np.log(traits.ages(films) + 3)
    eras, width = np.linspace(ages.min(), ages.max() + 0.01, _ERAS, retstep=True)
    nearness = np.exp(-0.5 * ((ages[:, None] - eras) / width) ** 2)
    fame, appeal = standardised(traits.fame[films]) / 2, standardised(signals.factors.films[films, 0]) / 3
    return np.column_stack([traits.genres[films], nearness, traits.audience[films], fame, appeal]).astype(np.float32)


def _warmth(stars: Floats) -> Floats:
    """0 up to a star and a half, and 1 at four."""
    warmth: Floats = np.maximum(stars.astype(np.float32) - 1.5, 0) / 2.5
    return warmth


def _worth(stars: Floats) -> Floats:
    return np.where(stars >= LIKED_STARS, 1, _UNLIKED_WORTH)
