"""A denoising autoencoder for short histories: it sees a few of a user's films and guesses the rest.

    h = relu(Σ_i preference(stars_i) · inputs_i / √n + a)        share_j = softmax_j(outputs_j · h + b_j)

over the films of the head. A film's rows are a linear function of its traits, plus, for the most rated, terms of its
own. It errs in other ways than the ranker does, so the mean of the two beats either.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from engine.arrays import Floats, Ints, standardised
from engine.catalogue.users import Users, filled, per_rating
from engine.config import AutoencoderConfig, Config
from engine.picks import LIKED_STARS
from engine.scorers.blend.collaborative import Collaborative
from engine.scorers.blend.network import Adam
from engine.scorers.blend.training import Signals

_ERAS = 14
_FEWEST_RATINGS = 4
_FEWEST_SHOWN = 3
_MOST_SHOWN = 45
_UNLIKED_WEIGHT = 1 / 3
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
    def fit(cls, everyone: Users, signals: Signals, collaborative: Collaborative, config: Config) -> Self:
        by_raters = np.argsort(-collaborative.shares[0], kind="stable")
        films = collaborative.films[by_raters]
        sample = everyone.only(everyone.histories >= _FEWEST_RATINGS).only(slice(config.autoencoder.most_users))
        training = Trainer(
            sample.matrix()[:, films],
            sample.sampling_weights,
            _descriptions(signals, films),
            config.autoencoder,
            config.seed,
        )
        inputs, hidden_biases, outputs, biases = training.run()
        liked, slots = collaborative.shares[2], np.argsort(by_raters)
        scales = training.mean_total * liked / (liked + _UNLIKED_WEIGHT * (1 - liked))
        return cls(inputs[slots], hidden_biases, outputs[slots], biases[slots], np.log(scales))

    def logits(self, slots: Ints, stars: Floats) -> Floats:
        """For every slot, about the log-odds that someone who gave these slots these stars likes it."""
        given = _preference(stars) @ self.inputs[slots] / math.sqrt(max(len(slots), 1))
        scores = self.outputs @ np.maximum(given + self.hidden_biases, 0) + self.biases
        shares = scores - scores.max()
        logits: Floats = shares - math.log(np.exp(shares).sum()) + self.log_scales
        return logits


class Trainer:
    """`stars` is users × films and `descriptions` films × traits, the most-rated films first."""

    def __init__(
        self, stars: csr_array, weights: Floats, descriptions: Floats, config: AutoencoderConfig, seed: int
    ) -> None:
        self._stars, self._descriptions, self._random = stars, descriptions, np.random.default_rng(seed)
        self._config = config
        self._own = own = min(config.own_terms, len(descriptions))
        self._user_weights = weights
        mean_target = self._user_weights @ filled(stars, _target_weight(stars.data)) + 0.3 / len(weights)
        self.mean_total = float(mean_target.sum())
        self._biases = np.log(mean_target).astype(np.float32)

        def noise(rows: int, spread: float) -> Floats:
            return self._random.normal(0, spread, (rows, config.hidden)).astype(np.float32)

        self._own_in, self._own_out = noise(own, 0.02), noise(own, 0.02)
        self._traits_in, self._traits_out = noise(descriptions.shape[1], 0.3), noise(descriptions.shape[1], 0.05)
        self._hidden_biases = np.zeros(config.hidden, np.float32)
        self.layers = (
            self._own_in,
            self._own_out,
            self._traits_in,
            self._traits_out,
            self._hidden_biases,
            self._biases[:own],
        )

    def run(self) -> tuple[Floats, Floats, Floats, Floats]:
        """inputs, a, outputs and b."""
        own, config = self._own, self._config
        steps = int(np.clip(self._stars.nnz // config.ratings_per_step, 20, config.most_steps))
        adam = Adam(self.layers, (config.weight_decay, config.weight_decay, 0, 0, 0, 0), config.learning_rate, steps)
        for _ in range(steps):
            adam.step(self.gradients(*self.examples()))
        inputs, outputs = self._descriptions @ self._traits_in, self._descriptions @ self._traits_out
        inputs[:own] += self._own_in
        outputs[:own] += self._own_out
        return inputs, self._hidden_biases, outputs, self._biases

    def examples(self) -> tuple[csr_array, csr_array]:
        """Some users' ratings, split at random into a few that are shown and the rest."""
        random = self._random
        stars = self._stars[random.choice(len(self._user_weights), self._config.batch, p=self._user_weights)]
        histories = np.diff(stars.indptr)
        wanted = np.exp(random.uniform(math.log(_FEWEST_SHOWN), math.log(_MOST_SHOWN), self._config.batch))
        is_shown = random.random(stars.nnz) < per_rating(stars, np.minimum(wanted / np.maximum(histories, 1), 0.8))
        shown = filled(stars, stars.data * is_shown).copy()
        shown.eliminate_zeros()
        return shown, filled(stars, _target_weight(stars.data) * ~is_shown)

    def gradients(self, shown: csr_array, hidden_targets: csr_array) -> tuple[Floats, ...]:
        """Of the cross-entropy between the shares and the hidden films. A user counts as the root of their number."""
        own, descriptions, dropout = self._own, self._descriptions, self._config.dropout
        given = filled(shown, _preference(shown.data) / np.sqrt(per_rating(shown, np.diff(shown.indptr))))
        given_own, given_traits = given[:, :own], given @ descriptions
        hidden = given_own @ self._own_in + given_traits @ self._traits_in + self._hidden_biases
        gates = (hidden > 0) * (self._random.random(hidden.shape, np.float32) > dropout) / np.float32(1 - dropout)
        hidden *= gates
        outputs = self._own_out + descriptions[:own] @ self._traits_out
        scores = hidden @ outputs.T + self._biases[:own]
        scores[shown[:, :own].nonzero()] = -100
        targets = hidden_targets[:, :own].toarray()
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
    fame, appeal = standardised(traits.fame[films]) / 2, standardised(signals.factors.vectors[films, 0]) / 3
    return np.column_stack([traits.genres[films], nearness, traits.audience[films], fame, appeal]).astype(np.float32)


def _preference(stars: Floats) -> Floats:
    """0 up to a star and a half, and 1 at four."""
    preference: Floats = np.maximum(stars.astype(np.float32) - 1.5, 0) / 2.5
    return preference


def _target_weight(stars: Floats) -> Floats:
    return np.where(stars >= LIKED_STARS, 1, _UNLIKED_WEIGHT)
