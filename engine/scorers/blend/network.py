"""A neural network with one hidden layer, its named input features, and its optimiser."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from engine.arrays import Floats, Ints, Mask
from engine.config import Config, NetworkConfig

Gradient = Callable[[Floats, Ints], Floats]
"""The loss's derivative by the outputs (lists × rows × outputs), given them and which lists they are."""


@dataclass(frozen=True, eq=False)
class Features:
    names: tuple[str, ...]
    values: Floats
    """films × features."""

    @classmethod
    def of(cls, of_films: dict[str, Any], of_member: dict[str, float]) -> Self:
        """From the features that differ by film, and those that are the same for all."""
        columns = list(of_films.values())
        table = np.empty((len(columns) + len(of_member), len(columns[0])), np.float32)
        table[: len(columns)] = columns
        table[len(columns) :] = np.array(list(of_member.values()))[:, None]
        return cls((*of_films, *of_member), table.T)

    def __getitem__(self, name: str) -> Floats:
        return self.values[:, self.names.index(name)]

    def rows(self, chosen: Mask) -> Self:
        return type(self)(self.names, self.values[chosen])

    def joined(self, other: Self) -> Self:
        return type(self)(self.names + other.names, np.hstack([self.values, other.values]))


@dataclass(frozen=True, eq=False)
class Network:
    """outputs = relu(x A + a) B + b, with x first held within the range that training saw."""

    lowest: Floats
    highest: Floats
    layers: tuple[Floats, ...]
    """A (features × hidden), a, B (hidden × outputs) and b."""

    @classmethod
    def fit(cls, features: Floats, gradient: Gradient, biases: Floats, config: Config) -> Self:
        """The mean of several networks, which is one wider network and is steadier than any of them."""
        runs = config.network.runs
        seeds = range(config.seed * runs, (config.seed + 1) * runs)
        parts = [cls._trained(features, gradient, biases, config.network, seed) for seed in seeds]
        first, first_bias, second, second_bias = zip(*(part.layers for part in parts), strict=True)
        layers = (np.hstack(first), np.hstack(first_bias), np.vstack(second) / runs, np.mean(second_bias, axis=0))
        return replace(parts[0], layers=layers)

    @classmethod
    def _trained(cls, features: Floats, gradient: Gradient, biases: Floats, config: NetworkConfig, seed: int) -> Self:
        """AdamW over `features` (lists × rows × features), starting with `biases` as the outputs."""
        (lists, rows, width), random = features.shape, np.random.default_rng(seed)
        sample = features[:: lists // 400 + 1].reshape(-1, width)
        lowest, highest = np.quantile(sample, [0.0002, 0.9998], axis=0).astype(np.float32)
        centre, scale = sample.mean(axis=0), sample.std(axis=0) + 1e-3
        first = random.normal(0, width**-0.5, (width, config.hidden))
        second = random.normal(0, 0.1 * config.hidden**-0.5, (config.hidden, len(biases)))
        layers = [layer.astype(np.float32) for layer in (first, np.zeros(config.hidden), second, biases)]

        steps = min(config.steps, config.most_epochs * lists // config.batch)
        order = np.concatenate([random.permutation(lists) for _ in range(config.most_epochs)])
        adam = Adam(layers, (config.weight_decay, 0, config.weight_decay, 0), config.learning_rate, steps)
        for batch in order[: steps * config.batch].reshape(steps, -1):
            inputs = (features[batch].reshape(-1, width).clip(lowest, highest) - centre) / scale
            hidden, outputs = forward(layers, inputs)
            by_output = gradient(outputs.reshape(len(batch), rows, -1), batch).reshape(outputs.shape)
            adam.step(backward(layers, inputs, hidden, by_output))
        scaled = layers[0] / scale[:, None]
        return cls(lowest, highest, (scaled, layers[1] - centre @ scaled, *layers[2:]))

    def __call__(self, features: Floats) -> Floats:
        """rows × outputs."""
        return forward(self.layers, np.minimum(np.maximum(features, self.lowest), self.highest))[1]


def forward(layers: Sequence[Floats], inputs: Floats) -> tuple[Floats, Floats]:
    """The hidden layer's activations, and the outputs."""
    hidden = inputs @ layers[0]
    hidden += layers[1]
    np.maximum(hidden, 0, out=hidden)
    return hidden, hidden @ layers[2] + layers[3]


def backward(layers: Sequence[Floats], inputs: Floats, hidden: Floats, by_output: Floats) -> tuple[Floats, ...]:
    """The gradient by each layer, given that by the outputs."""
    by_hidden, ones = (by_output @ layers[2].T) * (hidden > 0), np.ones(len(inputs), np.float32)
    return inputs.T @ by_hidden, ones @ by_hidden, hidden.T @ by_output, ones @ by_output


class Adam:
    """AdamW (Loshchilov and Hutter, 2019), in place. The rate warms up for 20 steps, then falls linearly to zero."""

    def __init__(self, layers: Sequence[Floats], decays: Sequence[float], rate: float, steps: int) -> None:
        self._layers, self._decays, self._rate, self._steps = layers, decays, rate, steps
        self._first_moments, self._second_moments = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
        self._taken = 0

    def step(self, gradients: Sequence[Floats]) -> None:
        self._taken += 1
        rate = self._rate * min(self._taken / 20, 1) * (1 - self._taken / self._steps)
        for layer, gradient, first, second, decay in zip(
            self._layers, gradients, self._first_moments, self._second_moments, self._decays, strict=True
        ):
            first += 0.1 * (gradient - first)
            second += 0.01 * (gradient**2 - second)
            layer -= rate * first / (np.sqrt(second / (1 - 0.99**self._taken)) + 1e-8)
            layer *= 1 - rate * decay
