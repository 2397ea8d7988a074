"""Every scorer of a model. A field's name is its `method`; adding the field is all that a new scorer needs."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, fields
from typing import Self, get_args, get_type_hints

from engine.catalogue.frames import RatingTable
from engine.config import Config
from engine.errors import UnsupportedError, UsherError
from engine.index import FilmIndex
from engine.scorers.base import Scorer
from engine.scorers.blend.scorer import Blend
from engine.scorers.guide import FromGuide
from engine.scorers.neighbours import UserKNN
from engine.scorers.popularity import MostLiked


@dataclass(frozen=True, eq=False)
class Scorers:
    """None for a method that was left out of the fit, or does not suit the data."""

    blend: Blend | None
    guide: FromGuide | None
    neighbours: UserKNN | None
    popularity: MostLiked | None

    @classmethod
    def fit(
        cls,
        index: FilmIndex,
        table: RatingTable,
        config: Config,
        progress: Callable[[float], None],
        skipped: Collection[str],
    ) -> Self:
        kinds = {method: get_args(hint)[0] for method, hint in get_type_hints(cls).items() if method not in skipped}
        fitted = {method: kind.fit(index, table, config, progress) for method, kind in kinds.items()}
        return cls(**dict.fromkeys(METHODS) | fitted)

    def extended(self, index: FilmIndex) -> Self:
        return type(self)(**{method: scorer and scorer.extended(index) for method, scorer in vars(self).items()})

    def are_current(self, index: FilmIndex) -> bool:
        return all(scorer.is_current(index) for scorer in vars(self).values() if scorer)

    def __getitem__(self, method: str) -> Scorer:
        if method not in METHODS:
            raise UsherError(f"“{method}” is not a method. Choose from: {', '.join(METHODS)}.")
        # "blend" names the default. Where there is a guide, that is its blend of ratings and descriptors.
        scorer: Scorer | None = getattr(self, method) or (self.guide if method == "blend" else None)
        if scorer is None and method == "guide":
            raise UnsupportedError("This model has no film guide.")
        if scorer is None:
            raise UnsupportedError("This model was fitted for the classic methods only.")
        return scorer


METHODS = tuple(field.name for field in fields(Scorers))
