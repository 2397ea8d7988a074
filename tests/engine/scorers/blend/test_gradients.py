"""The hand-derived gradients, against finite differences of losses that are written out here."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import log_expit, log_softmax

from engine.config import AutoencoderConfig
from engine.scorers.blend.autoencoder import Trainer
from engine.scorers.blend.network import backward, forward
from engine.scorers.blend.training import POINTWISE_WEIGHTS, ranking_gradient


def assert_gradients(loss, layers, gradients):
    for layer, gradient in zip(layers, gradients, strict=True):
        numerical = np.zeros(layer.shape)
        for cell in np.ndindex(layer.shape):
            value = layer[cell]
            layer[cell] = value + 1e-6
            above = loss()
            layer[cell] = value - 1e-6
            numerical[cell], layer[cell] = (above - loss()) / 2e-6, value
        assert np.abs(numerical).max() > 1e-3
        assert gradient == pytest.approx(numerical, rel=1e-3, abs=1e-4)


def test_the_rankers_loss_through_the_network():
    random, lists = np.random.default_rng(0), np.array([2, 0])
    outcomes, weights = random.random((3, 5, 3)).round(), random.random(3)
    inputs, layers = random.normal(size=(10, 4)), [random.normal(size=size) for size in ((4, 6), 6, (6, 3), 3)]

    def loss():
        logits, wanted = forward(layers, inputs)[1].reshape(2, 5, 3), outcomes[lists]
        pointwise = -(wanted * log_expit(logits) + (1 - wanted) * log_expit(-logits)) @ POINTWISE_WEIGHTS
        listwise = -wanted[..., 0] * log_softmax(logits[..., 0], axis=1) * weights[lists, None]
        return (pointwise + listwise).sum()

    hidden, outputs = forward(layers, inputs)
    by_output = ranking_gradient(outcomes, weights, outputs.reshape(2, 5, 3), lists).reshape(10, 3)
    assert_gradients(loss, layers, backward(layers, inputs, hidden, by_output))


def test_the_autoencoders_loss():
    random, own = np.random.default_rng(0), 9
    stars = csr_array(random.integers(4, 11, (8, 12)) / 2 * (random.random((8, 12)) < 0.7))
    traits = random.normal(size=(12, 3))
    trainer = Trainer(
        stars, np.full(8, 1 / 8), traits, AutoencoderConfig(hidden=4, own_terms=own, batch=6, dropout=0), 0
    )
    shown, targets = trainer.examples()
    own_in, own_out, traits_in, traits_out, hidden_biases, biases = layers = [x.astype(float) for x in trainer.layers]

    def loss():
        given, wanted = shown.toarray(), targets.toarray()[:, :own]
        x = np.maximum(given - 1.5, 0) / 2.5 / np.sqrt(np.maximum((given > 0).sum(axis=1, keepdims=True), 1))
        hidden = np.maximum(x[:, :own] @ own_in + x @ traits @ traits_in + hidden_biases, 0)
        scores = np.where(given[:, :own] > 0, -100, hidden @ (own_out + traits[:own] @ traits_out).T + biases)
        return -((wanted * log_softmax(scores, axis=1)).sum(axis=1) / np.sqrt(wanted.sum(axis=1) + 1)).sum()

    assert_gradients(loss, layers, trainer.gradients(shown, targets))
