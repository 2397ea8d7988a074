"""A member's taste in terms that apply to every film: stars, genres, eras, fame and audiences."""

import math

import numpy as np
from scipy.special import betaln

from engine.arrays import Floats, Ints, sigmoid
from engine.catalogue.films import Member
from engine.picks import DISLIKED_STARS, LIKED_STARS
from engine.scorers.blend.factors import Factors
from engine.scorers.blend.features import SAME_ERA, FilmFeatures
from engine.scorers.blend.network import Features

_USUAL_PRIOR_COUNT = 2
_GENRE_PRIOR_COUNT = 3
_ERA_PRIOR_COUNT = 2


class Profile:
    """Arrays without a note have one value for each film that the member rated."""

    def __init__(self, traits: FilmFeatures, factors: Factors, member: Member) -> None:
        self.traits, self.factors, self.positions = traits, factors, member.positions
        self.posterior = factors.posterior(member)
        stars, count = member.stars.astype(np.float32), len(member.stars)
        self.mean = (float(stars.sum()) + _USUAL_PRIOR_COUNT * factors.mean) / (count + _USUAL_PRIOR_COUNT)
        self.above_mean = stars - self.mean
        self.liked = (stars >= LIKED_STARS).astype(np.float32)
        self.dislike = np.square(np.minimum(np.maximum(DISLIKED_STARS - stars, 0) / 2, 1))
        """0 from three stars up, ¼ at two and 1 at one."""
        self.interest = 1 - self.dislike
        """How far choosing to watch a film still speaks for films like it, given what they thought of it."""

        self._genres, self._audiences = traits.genres[self.positions], traits.audience[self.positions]
        self._weight = float(self.interest.sum())
        scales, ages = traits.scales, traits.ages(self.positions)
        genres = self.interest @ self._genres
        self._genre_excess = (genres - self._weight * scales.genre_shares) / (self._weight + 0.5)
        self._genre_lift = np.log(
            (genres / scales.genre_shares + _GENRE_PRIOR_COUNT) / (self._weight + _GENRE_PRIOR_COUNT)
        )
        self._era_lift = np.log(
            (SAME_ERA[ages].sum(axis=0) / traits.era_shares + _ERA_PRIOR_COUNT) / (count + _ERA_PRIOR_COUNT)
        )
        self._audience = self.interest @ self._audiences / (self._weight + 0.5)

        years = np.sort(traits.years[self.positions]) if count else np.array([scales.usual_year, scales.newest_year])
        fame = traits.fame[self.positions] if count else np.zeros(1)
        self._last_year, self._middle_year = float(years[-1]), float(years[len(years) // 2])
        self._fame = float(fame.sum()) / len(fame)
        self._summary = {
            "ratings": math.log(count + 0.5),
            "mean stars": self.mean,
            "share liked": (float(self.liked.sum()) + 1) / (count + 2),
            "share disliked": float(self.dislike.sum()) / (count + 2),
            "spread of stars": math.sqrt(float(self.above_mean @ self.above_mean) / (count + 1)),
            "noise": math.log(self.posterior.noise),
            "member's bias": float(self.posterior.vector[0]),
            "mean fame": self._fame,
            "spread of fame": math.sqrt(float((fame - self._fame) @ (fame - self._fame)) / len(fame)),
            "age of newest film": math.log1p(max(scales.newest_year - self._last_year, 0)),
            "median age": math.log1p(max(scales.newest_year - self._middle_year, 0)),
            "span of years": math.log1p(self._last_year - float(years[len(years) // 5])),
        }

    def stars(self, positions: Ints) -> Floats:
        return self.factors.stars(self.posterior, positions)

    def fit_with(self, positions: Ints) -> Floats:
        """Roughly the log of how much likelier they are than others to watch these films."""
        genres = self.traits.genres.take(positions, axis=0) @ self._genre_lift
        lift: Floats = genres + self._era_lift[self.traits.ages(positions)] / 2
        return lift

    def audience_match(self, positions: Ints) -> Floats:
        match: Floats = self.traits.audience.take(positions, axis=0) @ self._audience
        return match

    def similarity(self, positions: Ints) -> Floats:
        """rated × positions: the cosine of genres plus that of audiences, where positive."""
        same_audience = np.maximum(self._audiences @ self.traits.audience[positions].T, 0)
        similarity: Floats = self._genres @ self.traits.genres[positions].T + same_audience
        return similarity

    def features(self, positions: Ints) -> Features:
        traits, residuals = self.traits, self.posterior.residuals
        stars, variances = self.stars(positions), self.factors.variances(self.posterior, positions)
        genres, years, ages = traits.genres[positions], traits.years[positions], traits.ages(positions)
        fame, same_genres = traits.fame[positions], self._genres @ genres.T
        close_genres = same_genres * same_genres
        same_audience = np.square(np.square(np.maximum(self._audiences @ traits.audience[positions].T, 0)))
        of_films = {
            "stars": stars,
            "stars above mean": stars - self.mean,
            "margin over liked": (stars - LIKED_STARS + 0.25) / np.sqrt(variances + self.posterior.noise),
            "variance": np.log(variances),
            "film's bias": self.factors.vectors[positions, 0],
            "fame": fame,
            "fame gap": np.abs(fame - self._fame),
            "age": np.log1p(ages),
            "years after newest film": np.arcsinh(years - self._last_year),
            "years after median": np.arcsinh((years - self._middle_year) / 3),
            "era lift": self._era_lift[ages],
            "genre excess": genres @ self._genre_excess,
            "genre lift": genres @ self._genre_lift,
            "closest genres": (same_genres * self.interest[:, None]).max(axis=0, initial=0),
            "stars by genre": self.above_mean @ same_genres / (len(residuals) + 3),
            "residuals by genre": residuals @ close_genres / (close_genres.sum(axis=0) + 3),
            "residuals by audience": residuals @ same_audience / (same_audience.sum(axis=0) + 1),
        }
        return Features.of(of_films, self._summary)


_PRIOR_ODDS = 0.02
_NICHE = 5
"""The prior odds shrink as (1 − the genre's usual share) to this power: nobody comes for "Drama"."""
_DEVOTED = (9, 1)
"""The beta distribution of the genre's share in a devotee's films."""
_ORDINARY_STEADINESS = 20
"""How closely other people's shares keep to the usual one, as a beta distribution's a + b."""


class GenreFocus:
    """Notices a member who has come for one genre, by a beta-binomial test on how many of their films have it.

    The networks learn from random parts of long histories, where five horror films in a row are rare and mean a broad
    viewer who likes horror. Someone who tells a bot about five horror films and nothing else has chosen them.
    """

    def __init__(self, profile: Profile) -> None:
        self._genres, usual = profile.traits.genres, profile.traits.scales.genre_presence
        weights = (profile.liked + (profile.dislike == 0)) / 2
        having = weights @ (self._genres[profile.positions] > 0)
        lacking = weights.sum() - having

        def evidence(a: Floats | float, b: Floats | float) -> Floats:
            log_likelihood: Floats = betaln(a + having, b + lacking) - betaln(a, b)
            return log_likelihood

        ordinary = evidence(_ORDINARY_STEADINESS * usual + 0.1, _ORDINARY_STEADINESS * (1 - usual) + 0.1)
        prior = np.log(_PRIOR_ODDS) + _NICHE * np.log(1 - usual)
        probability = sigmoid(prior + evidence(*_DEVOTED) - ordinary) * (having > lacking)
        self.strength = float(probability.max(initial=0)) ** 1.5
        # Of two genres that all their films have, the rarer says more.
        informative = probability * -np.log(usual)
        self._weights = (informative / (informative.sum() + 1e-9)).astype(np.float32)

    def mismatch(self, positions: Ints) -> Floats:
        """From 0 to 1: how far each film lacks the genres that the member seems devoted to."""
        lack: Floats = self.strength * (1 - (self._genres.take(positions, axis=0) > 0) @ self._weights)
        return lack
