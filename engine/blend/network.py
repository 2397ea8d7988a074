"""A neural network with one hidden layer: small enough to train in a second and to answer in microseconds."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.arrays import Floats, Ints
from engine.blend.adam import Adam

Gradient = Callable[[Floats, Ints], Floats]
"""The loss's derivative by the outputs (lists × rows × outputs), given them and which lists they are."""

_HIDDEN = 64
_STEPS = 900
_LISTS_AT_ONCE = 24
_MOST_EPOCHS = 8
_RATE = 0.02
_DECAY = 0.3


@dataclass(frozen=True, eq=False)
class Network:
    """outputs = relu(x A + a) B + b, with x first held within the range that training saw."""

    lowest: Floats
    highest: Floats
    layers: tuple[Floats, ...]
    """A (features × hidden), a, B (hidden × outputs) and b."""

    @classmethod
    def fit(cls, features: Floats, gradient: Gradient, usual: Floats, runs: int = 1) -> Self:
        """The mean of `runs` networks, which is one wider network and is steadier than any of them."""
        parts = [cls._trained(features, gradient, usual, np.random.default_rng(run)) for run in range(runs)]
        first, first_bias, second, second_bias = zip(*(part.layers for part in parts), strict=True)
        layers = (np.hstack(first), np.hstack(first_bias), np.vstack(second) / runs, np.mean(second_bias, axis=0))
        return replace(parts[0], layers=layers)

    @classmethod
    def _trained(cls, features: Floats, gradient: Gradient, usual: Floats, random: np.random.Generator) -> Self:
        """AdamW over `features` (lists × rows × features), starting from the `usual` outputs."""
        lists, rows, width = features.shape
        glance = features[:: lists // 400 + 1].reshape(-1, width)
        lowest, highest = np.quantile(glance, [0.0002, 0.9998], axis=0).astype(np.float32)
        centre, scale = glance.mean(axis=0), glance.std(axis=0) + 1e-3
        first = random.normal(0, width**-0.5, (width, _HIDDEN))
        second = random.normal(0, 0.1 * _HIDDEN**-0.5, (_HIDDEN, len(usual)))
        layers = [layer.astype(np.float32) for layer in (first, np.zeros(_HIDDEN), second, usual)]

        steps = min(_STEPS, _MOST_EPOCHS * lists // _LISTS_AT_ONCE)
        order = np.concatenate([random.permutation(lists) for _ in range(_MOST_EPOCHS)])
        adam = Adam(layers, (_DECAY, 0, _DECAY, 0), _RATE, steps)
        for batch in order[: steps * _LISTS_AT_ONCE].reshape(steps, -1):
            inputs = (features[batch].reshape(-1, width).clip(lowest, highest) - centre) / scale
            hidden, outputs = _forward(layers, inputs)
            by_output = gradient(outputs.reshape(len(batch), rows, -1), batch).reshape(outputs.shape)
            by_hidden = (by_output @ layers[2].T) * (hidden > 0)
            ones = np.ones(len(inputs), np.float32)
            adam.step((inputs.T @ by_hidden, ones @ by_hidden, hidden.T @ by_output, ones @ by_output))
        scaled = layers[0] / scale[:, None]
        return cls(lowest, highest, (scaled, layers[1] - centre @ scaled, *layers[2:]))

    def __call__(self, features: Floats) -> Floats:
        """rows × outputs."""
        return _forward(self.layers, np.minimum(np.maximum(features, self.lowest), self.highest))[1]


def _forward(layers: tuple[Floats, ...] | list[Floats], inputs: Floats) -> tuple[Floats, Floats]:
    hidden = inputs @ layers[0]
    hidden += layers[1]
    np.maximum(hidden, 0, out=hidden)
    return hidden, hidden @ layers[2] + layers[3]


def feature_table(of_films: list[np.ndarray], of_member: list[float]) -> Floats:
    """films × features, from features that differ by film and those that are the same for all."""
    table = np.empty((len(of_films) + len(of_member), len(of_films[0])), np.float32)
    table[: len(of_films)] = of_films
    table[len(of_films) :] = np.array(of_member)[:, None]
    return table.T


def standardised(values: Floats) -> Floats:
    centred = values - values.sum() / len(values)
    scores: Floats = centred / (float(centred @ centred / len(values)) ** 0.5 + 1e-6)
    return scores


def chances(logits: Floats) -> Floats:
    halves: Floats = np.tanh(logits / 2)
    return (1 + halves) / 2
