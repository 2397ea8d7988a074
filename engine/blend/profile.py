"""A member's taste in terms that apply to every film: stars, genres, eras, fame and audiences."""

import math

import numpy as np

from engine.arrays import Floats, Ints
from engine.blend.factors import Factors
from engine.blend.network import feature_table
from engine.blend.traits import SAME_ERA, Traits
from engine.catalogue import Member
from engine.picks import DISLIKED_STARS, LIKED_STARS

_USUAL_DOUBT = 2
_GENRE_DOUBT = 3
_ERA_DOUBT = 2


class Profile:
    """Arrays without a note have one value for each film that the member rated."""

    def __init__(self, traits: Traits, factors: Factors, member: Member) -> None:
        self.traits, self.factors, self.positions = traits, factors, member.positions
        self.leaning = factors.leaning(member)
        stars, count = member.stars.astype(np.float32), len(member.stars)
        self.mean = (float(stars.sum()) + _USUAL_DOUBT * factors.mean) / (count + _USUAL_DOUBT)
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
        self._genre_lift = np.log((genres / scales.genre_shares + _GENRE_DOUBT) / (self._weight + _GENRE_DOUBT))
        self._era_lift = np.log((SAME_ERA[ages].sum(axis=0) / traits.era_shares + _ERA_DOUBT) / (count + _ERA_DOUBT))
        self._audience = self.interest @ self._audiences / (self._weight + 0.5)

        years = np.sort(traits.years[self.positions]) if count else np.array([scales.usual_year, scales.newest_year])
        fame = traits.fame[self.positions] if count else np.zeros(1)
        self._last_year, self._middle_year = float(years[-1]), float(years[len(years) // 2])
        self._fame = float(fame.sum()) / len(fame)
        self._summary = [
            math.log(count + 0.5),
            self.mean,
            (float(self.liked.sum()) + 1) / (count + 2),
            float(self.dislike.sum()) / (count + 2),
            math.sqrt(float(self.above_mean @ self.above_mean) / (count + 1)),
            math.log(self.leaning.noise),
            float(self.leaning.vector[0]),
            self._fame,
            math.sqrt(float((fame - self._fame) @ (fame - self._fame)) / len(fame)),
            math.log1p(max(scales.newest_year - self._last_year, 0)),
            math.log1p(max(scales.newest_year - self._middle_year, 0)),
            math.log1p(self._last_year - float(years[len(years) // 5])),
        ]

    def stars(self, positions: Ints) -> Floats:
        return self.factors.stars(self.leaning, positions)

    def fit_with(self, positions: Ints) -> Floats:
        """Roughly the log of how much likelier they are than others to watch these films."""
        genres = self.traits.genres.take(positions, axis=0) @ self._genre_lift
        lift: Floats = genres + self._era_lift[self.traits.ages(positions)] / 2
        return lift

    def audience_match(self, positions: Ints) -> Floats:
        match: Floats = self.traits.audience.take(positions, axis=0) @ self._audience
        return match

    def kinship(self, positions: Ints) -> Floats:
        """rated × positions: the cosine of genres plus that of audiences, where positive."""
        same_audience = np.maximum(self._audiences @ self.traits.audience[positions].T, 0)
        kinship: Floats = self._genres @ self.traits.genres[positions].T + same_audience
        return kinship

    def features(self, positions: Ints) -> Floats:
        """films × features. The first is the factors' predicted stars."""
        traits, surprises = self.traits, self.leaning.surprises
        stars, variances = self.stars(positions), self.factors.variances(self.leaning, positions)
        genres, years, ages = traits.genres[positions], traits.years[positions], traits.ages(positions)
        fame, same_genres = traits.fame[positions], self._genres @ genres.T
        close_genres = same_genres * same_genres
        same_audience = np.square(np.square(np.maximum(self._audiences @ traits.audience[positions].T, 0)))
        of_films = [
            stars,
            stars - self.mean,
            (stars - LIKED_STARS + 0.25) / np.sqrt(variances + self.leaning.noise),
            np.log(variances),
            self.factors.films[positions, 0],
            fame,
            np.abs(fame - self._fame),
            np.log1p(ages),
            np.arcsinh(years - self._last_year),
            np.arcsinh((years - self._middle_year) / 3),
            self._era_lift[ages],
            genres @ self._genre_excess,
            genres @ self._genre_lift,
            (same_genres * self.interest[:, None]).max(axis=0, initial=0),
            self.above_mean @ same_genres / (len(surprises) + 3),
            surprises @ close_genres / (close_genres.sum(axis=0) + 3),
            surprises @ same_audience / (same_audience.sum(axis=0) + 1),
        ]
        return feature_table(of_films, self._summary)
