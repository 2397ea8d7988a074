"""AdamW (Loshchilov and Hutter, 2019), for the blend's small networks."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats

_WARM_UP = 20


class Adam:
    """Changes `layers` in place. The rate rises for a few steps, then falls evenly to nothing at the last."""

    def __init__(self, layers: Sequence[Floats], decays: Sequence[float], rate: float, steps: int) -> None:
        self._layers, self._decays, self._rate, self._steps = layers, decays, rate, steps
        self._momenta, self._energies = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
        self._taken = 0

    def step(self, slopes: Sequence[Floats]) -> None:
        self._taken += 1
        rate = self._rate * min(self._taken / _WARM_UP, 1) * (1 - self._taken / self._steps)
        for layer, slope, momentum, energy, decay in zip(
            self._layers, slopes, self._momenta, self._energies, self._decays, strict=True
        ):
            momentum += 0.1 * (slope - momentum)
            energy += 0.01 * (slope**2 - energy)
            layer -= rate * momentum / (np.sqrt(energy / (1 - 0.99**self._taken)) + 1e-8)
            layer *= 1 - rate * decay
