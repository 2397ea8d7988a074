"""Reads a films frame, any of whose optional columns may be missing."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.titles.spelling import names_in


def names_of(films: pd.DataFrame) -> Iterator[list[str]]:
    """Each film's names, its display title first."""
    columns: list[list[Any]] = [
        films[column].tolist() if column in films else [None] * len(films)
        for column in ("title", "original_title", "other_titles")
    ]
    for title, original, others in zip(*columns, strict=True):
        names = names_in(title) if isinstance(title, str) else []
        listed = others if isinstance(others, list | tuple | np.ndarray) else ()
        for other in (original, *listed):
            if isinstance(other, str) and other != title:
                names += names_in(other)
        yield [name for name in dict.fromkeys(names) if name]


def whole_numbers(films: pd.DataFrame, column: str) -> NDArray[np.int64]:
    """A column with 0 for whatever is missing."""
    if column not in films:
        return np.zeros(len(films), np.int64)
    return pd.to_numeric(films[column], errors="coerce").fillna(0).to_numpy(np.int64)
