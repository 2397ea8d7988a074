"""A vector for every film, such that a dot product is how far watching one film goes with watching another.

The guide's films are described by blocks of features, each of unit length, and

    φ_i · φ_j ≈ Σ_block weight · cos_block(i, j),   centred on the average viewing

by a truncated SVD. Two blocks are collaborative: the SVD of who rated what, and of what they gave it. A film with few
ratings or none takes those from its kindred and from a regression on its descriptors. Films outside the guide get
their vectors from a regression on whatever is known of them: genres, year, people, text and ratings.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, eye_array, hstack

from engine.arrays import Floats, Ints, conjugate_gradients, divide, unit_rows
from engine.catalogue.postings import Block, find_keys
from engine.catalogue.users import Users, audience_vectors, main_directions
from engine.config import GuideConfig
from engine.content.features import Content
from engine.guide.prior import Prior

_REGRESSED_FACETS = ("genres", "era", "words", "directors", "cast")
_FILMS_AT_ONCE = 8192
_LARGEST_BYTE = 127
_RIDGE_STEPS = 12


@dataclass(frozen=True, eq=False)
class Embeddings:
    fitted: Ints
    """films × dimensions, in bytes. Dimensions are uncorrelated over all viewings, and the widest come first."""
    added: Ints
    """The same for films added later."""
    steps: Floats
    """What one is worth, in each dimension of those."""
    variances: Floats
    terms: dict[str, Ints]
    loadings: Floats
    """The regression for films outside the guide: a row for each of `terms`, and then for each of `_scales`."""

    @classmethod
    def fit(
        cls,
        films: pd.DataFrame,
        wait_for_content: Callable[[], Content],
        prior: Prior,
        kindred: csr_array,
        users: tuple[Users, Users],
        config: GuideConfig,
    ) -> Self:
        """`users` are the dataset's and the current ones."""
        rows = np.flatnonzero(films["seen_share"].notna())
        blocks = _blocks(films.iloc[rows], kindred[rows][:, rows], prior.seen[rows], prior.stars[rows])
        rated = _collaborative_blocks(*users, config)
        links = _shares(kindred[rows][:, rows] + kindred[rows][:, rows].T)
        inputs = hstack([blocks[name] for name in ("descriptors", "genres", "era", "stars", "fame")], format="csr")
        for name, (vectors, trust) in rated.items():
            blocks[name] = csr_array(_imputed(vectors[rows], trust[rows, None], inputs, links))
        features = hstack([block * config.weights[name] ** 0.5 for name, block in blocks.items()], format="csr")
        vectors, variances = _reduced(features.astype(np.float32), prior.seen[rows], config.dimensions)

        content = wait_for_content()
        terms = {name: _common_terms(content, name, rows) for name in _REGRESSED_FACETS}
        known = np.hstack(
            [np.empty((len(films), 0), np.float32), *(each * trust[:, None] for each, trust in rated.values())]
        )

        def predictors(some: Ints) -> csr_array:
            return hstack([_predictors(content, prior, terms, some), csr_array(known[some])], format="csr")

        loadings = _ridge(predictors(rows), vectors, np.ones(len(rows), np.float32))
        steps = (np.abs(vectors).max(axis=0) / _LARGEST_BYTE + 1e-9).astype(np.float32)
        fitted, others = np.empty((len(films), len(steps)), np.int8), np.flatnonzero(films["seen_share"].isna())
        fitted[rows] = _in_bytes(vectors, steps)
        for some in np.array_split(others, len(others) // _FILMS_AT_ONCE + 1):
            fitted[some] = _in_bytes(predictors(some) @ loadings, steps)
        unrated = loadings[: len(loadings) - known.shape[1]].astype(np.float16)
        return cls(fitted, fitted[:0], steps, variances, terms, unrated)

    def extended(self, content: Content, prior: Prior) -> Self:
        late = np.arange(len(self.fitted) + len(self.added), content.size)
        vectors = _predictors(content, prior, self.terms, late) @ self.loadings.astype(np.float32)
        return replace(self, added=np.concatenate([self.added, _in_bytes(vectors, self.steps)]))

    def __getitem__(self, positions: Ints) -> Floats:
        is_added = positions >= len(self.fitted)
        vectors = self.fitted.take(np.where(is_added, 0, positions), axis=0)
        vectors[is_added] = self.added[positions[is_added] - len(self.fitted)]
        return vectors.astype(np.float32) * self.steps


def _in_bytes(vectors: Floats, steps: Floats) -> Ints:
    counts: Ints = np.rint(vectors / steps).clip(-_LARGEST_BYTE, _LARGEST_BYTE).astype(np.int8)
    return counts


def _blocks(films: pd.DataFrame, kindred: csr_array, seen: Floats, stars: Floats) -> dict[str, csr_array]:
    """films × features, for each block that the guide gives."""
    descriptors, links = _tfidf(films["descriptors"]), kindred + kindred.T
    log_age = np.log(films["year"].max() - films["year"].to_numpy() + 4)
    origins = (
        [*countries[:1], *languages[:1]] for countries, languages in films[["countries", "languages"]].to_numpy()
    )
    return {
        "descriptors": descriptors,
        "kindred's descriptors": _unit(descriptors / 2 + (_shares(kindred) + _shares(links)) @ descriptors),
        "kindred": _unit(links + eye_array(len(films))),
        **{name: _tfidf(films[name]) for name in ("genres", "directors", "cast", "collections")},
        "origin": _tfidf([] if origin == ["US", "en"] else origin for origin in origins),
        "era": _bumps(log_age, 1.2, 5, 0.15),
        "period": _bumps(log_age, 1.2, 5, 0.5),
        "age": _bumps(films["age"].fillna(13).to_numpy(), 3, 19, 2.5),
        **_scales(seen, stars),
    }


def _scales(seen: Floats, stars: Floats) -> dict[str, csr_array]:
    return {"fame": _bumps(np.log(seen).clip(-6), -6, 0, 0.8), "stars": _bumps(stars.clip(1.5), 1.5, 5, 0.4)}


def _collaborative_blocks(dataset: Users, current: Users, config: GuideConfig) -> dict[str, tuple[Floats, Floats]]:
    """For each block, every film's vector and how far to trust it, from 0 to 1."""
    blocks: dict[str, tuple[Floats, Floats]] = {}
    for name, users, by_stars in (
        ("audience", dataset, False),
        ("opinions", dataset, True),
        ("current", current, False),
    ):
        if len(users) > 1:
            vectors = unit_rows(audience_vectors(users, config.audience_directions, by_stars=by_stars))
            # A handful of users can say which films they saw, but not which go together.
            size = (len(users) / (len(users) + config.users_prior)) ** 0.5
            blocks[name] = (size * vectors, users.raters / (users.raters + 8))
    return blocks


def _imputed(vectors: Floats, trust: Floats, inputs: csr_array, links: csr_array) -> Floats:
    """Each film's own vector as far as it is trusted, and for the rest its regression's and its kindred's."""
    regressed = inputs @ _ridge(inputs, vectors, trust[:, 0])
    filled: Floats = trust * vectors + (1 - trust) * regressed
    for _ in range(2):
        filled = trust * vectors + (1 - trust) * (regressed + links @ filled) / 2
    return unit_rows(filled) * float(np.linalg.norm(vectors, axis=1).max())


def _reduced(features: csr_array, seen: Floats, dimensions: int) -> tuple[Floats, Floats]:
    """Principal components, which serve well-known films best, and their variances over all viewings."""
    vectors = features @ main_directions(csr_array(features * seen[:, None] ** 0.25), min(dimensions, *features.shape))
    viewings = seen / seen.sum()
    vectors -= viewings @ vectors
    variances, axes = np.linalg.eigh((vectors.T * viewings) @ vectors)
    return vectors @ axes[:, ::-1], variances[::-1].clip(0)


def _ridge(inputs: csr_array, targets: Floats, weights: Floats) -> Floats:
    """(XᵀWX + I)⁻¹ XᵀWY."""
    inputs = inputs.astype(np.float32)
    weighted = csr_array(inputs.T * weights)
    diagonal = (weighted * inputs.T).sum(axis=1)[:, None] + 1
    right = weighted @ targets.astype(np.float32)
    return conjugate_gradients(lambda x: weighted @ (inputs @ x) + x, right, diagonal, _RIDGE_STEPS)


def _common_terms(content: Content, facet: str, rows: Ints) -> Ints:
    keys, counts = np.unique(content.facets[facet].entries(rows)[1], return_counts=True)
    common: Ints = keys[counts >= (2 if facet == "directors" else 4)]
    return common


def _predictors(content: Content, prior: Prior, terms: dict[str, Ints], positions: Ints) -> csr_array:
    parts = []
    for name, known in terms.items():
        places, keys, values = content.facets[name].entries(positions)
        found, columns = find_keys(known, keys)
        parts.append(csr_array((values[found], (places[found], columns)), shape=(len(positions), len(known))))
    return hstack([*parts, *_scales(prior.seen[positions], prior.stars[positions]).values()], format="csr")


def _tfidf(lists: Iterable[Sequence[str]]) -> csr_array:
    """Over the terms that two films or more have."""
    lists = list(lists)
    counts = Counter(term for terms in lists for term in set(terms))
    rarity = {term: np.log(len(lists) / count) for term, count in counts.items() if 1 < count < len(lists)}
    return _unit(Block.of({term: rarity[term] for term in terms if term in rarity} for terms in lists).values.T)


def _bumps(values: Floats, first: float, last: float, width: float) -> csr_array:
    """Radial basis functions: the cosine of two rows falls smoothly with the gap between their values."""
    bumps = np.exp(-0.5 * ((values[:, None] - np.arange(first, last, width)) / width) ** 2).astype(np.float32)
    return _unit(csr_array(bumps * (bumps > 0.01)))


def _unit(rows: csr_array) -> csr_array:
    return csr_array(rows * divide(np.ones(rows.shape[0], np.float32), np.sqrt((rows * rows).sum(axis=1)))[:, None])


def _shares(rows: csr_array) -> csr_array:
    return csr_array(rows * divide(np.ones(rows.shape[0], np.float32), rows.sum(axis=1))[:, None])
