"""Stars, by probabilistic matrix factorisation that learns its own regularisation (variational EM).

    stars(u, j) = mean + b_j + b_u + p_u · q_j + noise
    (b_u, p_u) ~ N(m, Σ)        (b_j, q_j) ~ N(Wᵀ predictors_j, Λ)

A row of `vectors` is (b_j, q_j) and a user's vector is (b_u, p_u). A film with few ratings or none stays near what its
genres, age, fame and audience predict.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.catalogue.films import Member
from engine.catalogue.users import Users, filled, main_directions, per_rating
from engine.config import FactorConfig
from engine.scorers.blend.features import FilmFeatures

_FIRST_SHARE = 0.5
"""Of what the biases leave unexplained, the share that the first guess gives to the factors."""
_BIAS_VARIANCE = 0.15
_USUAL_NOISE = 0.6
_LEAST_NOISE = 0.05
_NOISE_PRIOR_COUNT = 30


@dataclass(frozen=True, eq=False)
class Posterior:
    """The Gaussian posterior of a member's vector."""

    vector: Floats
    covariance: Floats
    residuals: Floats
    """Each rating less its fitted value."""
    noise: float


@dataclass(frozen=True, eq=False)
class Factors:
    mean: float
    noise: float
    vectors: Floats
    """films × (1 + factors)."""
    film_variances: Floats
    """The variance that not knowing each film adds to a prediction."""
    prior_variance: float
    weights: Floats
    """W, predictors × (1 + factors)."""
    user_mean: Floats
    user_precision: Floats

    @classmethod
    def fit(cls, users: Users, traits: FilmFeatures, config: FactorConfig, start: Self | None) -> Self:
        """`start`, a fit on most of the same users, spares the passes that find the factors' directions."""
        sample = users.sample(config.sample_ratings)
        model = start or cls._first_guess(sample.matrix(), config.factors)
        predictors = traits.predictors(slice(None))
        spread = np.diag(np.average(model.vectors**2, axis=0, weights=sample.raters) / 2 + 1e-4).astype(np.float32)
        uncertainty = _FilmCovariances.certain(model.vectors, spread)
        for some, passes in ((sample, 0 if start else config.sample_passes), (users, config.whole_passes)):
            for _ in range(passes):
                model, uncertainty = model._em_step(some, predictors, traits.prior_bias, uncertainty, config.ridge)
        return model

    @classmethod
    def of_genres(cls, traits: FilmFeatures, usual_stars: float) -> Self:
        """For too few ratings to learn from: genres stand in for factors, and prior_bias for biases."""
        predictors, genres = traits.predictors(slice(None)), traits.genres.shape[1]
        weights = np.zeros((predictors.shape[1], 1 + genres), np.float32)
        weights[len(weights) - genres :, 1:] = 0.3 * np.eye(genres)
        films = _expected(predictors, weights, traits.prior_bias)
        return cls._initial(usual_stars, _USUAL_NOISE, films, weights)

    @classmethod
    def _first_guess(cls, stars: csr_array, count: int) -> Self:
        """Damped biases, and the SVD of what they leave."""
        mean, histories = float(stars.data.mean()), np.diff(stars.indptr)
        raters = np.bincount(stars.indices, minlength=stars.shape[1])
        left = stars.data - mean
        left = left - per_rating(stars, filled(stars, left).sum(axis=1) / (histories + 5))
        biases = filled(stars, left).sum(axis=0) / (raters + 5)
        left = left - biases[stars.indices]
        damped = left / np.sqrt(per_rating(stars, histories + 10.0) * (raters + 10)[stars.indices])
        directions, noise = main_directions(filled(stars, damped), count), max(float(left.var()), _LEAST_NOISE)
        strengths = np.square(np.square(filled(stars, damped) @ directions).sum(axis=0)) + 1e-12
        factors = directions / np.sqrt(raters + 10)[:, None]
        variances = _FIRST_SHARE * noise * strengths / strengths.sum()
        factors *= np.sqrt(variances / (np.average(factors**2, axis=0, weights=raters) + 1e-12))
        films = np.column_stack([biases, factors]).astype(np.float32)
        return cls._initial(mean, noise, films, np.zeros(0))

    @classmethod
    def _initial(cls, mean: float, noise: float, films: Floats, weights: Floats) -> Self:
        precision = np.diag([1 / _BIAS_VARIANCE] + [1] * (films.shape[1] - 1)).astype(np.float32)
        film_variances = np.full(len(films), _BIAS_VARIANCE, np.float32)
        return cls(mean, noise, films, film_variances, _BIAS_VARIANCE, weights, np.zeros_like(precision[0]), precision)

    def _em_step(
        self, users: Users, predictors: Floats, prior_bias: Floats, uncertainty: "_FilmCovariances", ridge: float
    ) -> tuple[Self, "_FilmCovariances"]:
        """One pass: every user given the films, then every film given the users, then the priors of both."""
        evidence = _SufficientStatistics(self, uncertainty.covariances)
        for chunk in users.chunks():
            evidence.add(chunk)
        user_mean, user_spread = evidence.users.mean_and_spread()

        rated = np.flatnonzero(users.raters)
        trust = users.raters[rated] / (users.raters[rated] + 5)
        known, trusted = predictors[rated], predictors[rated].T * trust
        regression = np.linalg.solve(trusted @ known + ridge * np.eye(known.shape[1], dtype=np.float32), trusted)
        precision = np.linalg.inv(uncertainty.spread)
        covariances = np.linalg.inv(_square(evidence.products[rated]) + precision)
        vectors = self.vectors[rated]
        for _ in range(3):  # The prior and the films depend on each other, and agree after a few rounds.
            weights = regression @ vectors
            vectors = np.matvec(covariances, evidence.targets[rated] + known @ weights @ precision)
        departures = _Moments(len(user_mean))
        departures.add(vectors - known @ weights, covariances, trust)
        spread = departures.mean_and_spread()[1]

        films = _expected(predictors, weights, prior_bias)
        films[rated] = vectors
        uncertainty = _FilmCovariances(np.tile(spread, (len(films), 1, 1)), spread)
        uncertainty.covariances[rated] = covariances
        user_moments = user_spread.copy()
        user_moments[0], user_moments[:, 0], user_moments[0, 0] = 0, 0, 1
        film_variances = uncertainty.covariances.reshape(len(films), -1) @ user_moments.ravel()
        noise = max(evidence.squared_error / evidence.ratings, _LEAST_NOISE)
        prior_variance, user_precision = float(np.vdot(spread, user_moments)), np.linalg.inv(user_spread)
        return type(self)(
            self.mean, noise, films, film_variances, prior_variance, weights, user_mean, user_precision
        ), uncertainty

    def extended(self, traits: FilmFeatures) -> Self:
        late = slice(len(self.vectors), None)
        new = _expected(traits.predictors(late), self.weights, traits.prior_bias[late])
        film_variances = np.pad(self.film_variances, (0, len(new)), constant_values=self.prior_variance)
        return replace(self, vectors=np.concatenate([self.vectors, new]), film_variances=film_variances)

    def posterior(self, member: Member) -> Posterior:
        """One Bayesian linear regression of the member's ratings on their films' factors."""
        films = self.vectors[member.positions]
        inputs, targets = _inputs(films), member.stars.astype(np.float32) - self.mean - films[:, 0]
        weighted = inputs.T / (self.noise + self.film_variances[member.positions])
        covariance = np.linalg.inv(weighted @ inputs + self.user_precision)
        vector = covariance @ (weighted @ targets + self.user_precision @ self.user_mean)
        residuals = targets - inputs @ vector
        error = residuals @ residuals + np.vdot(inputs @ covariance, inputs)
        noise = (error + _NOISE_PRIOR_COUNT * self.noise) / (len(targets) + _NOISE_PRIOR_COUNT)
        return Posterior(vector, covariance, residuals, float(noise))

    def stars(self, posterior: Posterior, positions: Ints) -> Floats:
        weights = posterior.vector.copy()
        weights[0] = 1
        stars: Floats = self.vectors.take(positions, axis=0) @ weights + (self.mean + posterior.vector[0])
        return stars

    def variances(self, posterior: Posterior, positions: Ints) -> Floats:
        inputs = _inputs(self.vectors[positions])
        variances: Floats = np.vecdot(inputs @ posterior.covariance, inputs) + self.film_variances[positions]
        return variances


@dataclass(frozen=True, eq=False)
class _FilmCovariances:
    """What a fit carries from pass to pass and a saved model does not need: each film's covariance, and Λ."""

    covariances: Floats
    spread: Floats

    @classmethod
    def certain(cls, films: Floats, spread: Floats) -> Self:
        return cls(np.zeros((len(films), *spread.shape), np.float32), spread)


class _Moments:
    """The weighted mean and covariance of uncertain vectors."""

    def __init__(self, size: int) -> None:
        self.weight, self.first, self.second = 0.0, np.zeros(size, np.float32), np.zeros((size, size), np.float32)

    def add(self, vectors: Floats, covariances: Floats, weights: Floats) -> None:
        self.weight += float(weights.sum())
        self.first += weights @ vectors
        self.second += (vectors.T * weights) @ vectors + np.tensordot(weights, covariances, 1)

    def mean_and_spread(self) -> tuple[Floats, Floats]:
        mean = self.first / self.weight
        return mean, self.second / self.weight - np.outer(mean, mean) + 1e-5 * np.eye(len(mean), dtype=np.float32)


class _SufficientStatistics:
    """Solves for users, and sums for each film: Σ E[x xᵀ] and Σ E[x · (stars − mean − b_u)], over noise."""

    def __init__(self, model: Factors, covariances: Floats) -> None:
        self.model = model
        self.film_inputs, self.film_products, self.film_offsets = _expectations(model.vectors, covariances)
        self.bias_squares = model.vectors[:, 0] ** 2 + covariances[:, 0, 0]
        self.products, self.targets = np.zeros_like(self.film_products), np.zeros_like(model.vectors)
        self.users = _Moments(model.vectors.shape[1])
        self.squared_error, self.ratings = 0.0, 0

    def add(self, stars: csr_array) -> None:
        model, histories = self.model, np.diff(stars.indptr).astype(np.float32)
        rated, centred = filled(stars, np.ones(stars.nnz)), filled(stars, stars.data - model.mean)
        products = _square(rated @ self.film_products)
        targets = centred @ self.film_inputs - rated @ self.film_offsets
        covariances = np.linalg.inv(products / model.noise + model.user_precision)
        vectors = np.matvec(covariances, targets / model.noise + model.user_precision @ model.user_mean)
        self.users.add(vectors, covariances, histories / (histories + 10))

        errors = filled(stars, centred.data**2) @ np.ones_like(self.bias_squares) + rated @ self.bias_squares
        errors -= 2 * (centred @ model.vectors[:, 0] + np.vecdot(vectors, targets))
        errors += np.einsum("uij,uij->u", products, covariances) + np.vecdot(vectors, np.matvec(products, vectors))
        self.squared_error += float(errors.sum())
        self.ratings += stars.nnz
        # Someone whose ratings make no sense has less weight in what films are like.
        weight = ((histories + _NOISE_PRIOR_COUNT) / (np.maximum(errors, 0) + _NOISE_PRIOR_COUNT * model.noise))[
            :, None
        ]
        inputs, products, offsets = _expectations(vectors, covariances)
        self.products += rated.T @ (products * weight)
        self.targets += centred.T @ (inputs * weight) - rated.T @ (offsets * weight)


def _expected(predictors: Floats, weights: Floats, prior_bias: Floats) -> Floats:
    films: Floats = predictors @ weights
    films[:, 0] += prior_bias
    return films


def _inputs(vectors: Floats) -> Floats:
    """x = (1, factors): what the other side's (bias, factors) is multiplied by."""
    inputs = vectors.copy()
    inputs[:, 0] = 1
    return inputs


def _expectations(vectors: Floats, covariances: Floats) -> tuple[Floats, Floats, Floats]:
    """E[x], the upper triangle of E[x xᵀ], and E[bias · x]."""
    inputs, (rows, columns) = _inputs(vectors), np.triu_indices(vectors.shape[1])
    products = inputs[:, rows] * inputs[:, columns] + covariances[:, rows, columns] * (rows > 0)
    offsets = vectors[:, :1] * inputs
    offsets[:, 1:] += covariances[:, 0, 1:]
    return inputs, np.ascontiguousarray(products), offsets


def _square(triangles: Floats) -> Floats:
    """Symmetric matrices from their upper triangles."""
    size = int((2 * triangles.shape[1]) ** 0.5)
    cells = np.zeros((size, size), np.intp)
    cells[np.triu_indices(size)] = np.arange(triangles.shape[1])
    return triangles.take(np.maximum(cells, cells.T), axis=1)
