"""Which members' ratings may reach the model: a film's go in and out five members at a time.

Anyone can compare two models' answers, so it is not enough that five members stand behind each. Five must also stand
behind every difference between them. So each film has a cutoff, which moves only when five more ratings can come in,
and each rating that is withdrawn or changed before the cutoff takes four others out with it.
"""

import io
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from data.models import write_atomically
from engine.picks import ANONYMOUS_MINIMUM

_FILE = "cutoffs.npz"
_COLUMNS = ["cutoff", "ratings", "checksum"]
"""For each film: a time, and the number and a checksum of the ratings up to it when it was set. None names a member."""
_CHECKSUM_RANGE = 1 << 16


def in_fives(ratings: pd.DataFrame, cutoffs: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The ratings to train on, and the cutoffs for next time. `ratings` has film_id, member_id and changed_at."""
    ratings = ratings.sort_values(["film_id", "changed_at", "member_id"], ignore_index=True)
    films = ratings["film_id"]
    totals, rank = films.value_counts(), ratings.groupby("film_id").cumcount()
    then = cutoffs.reindex(totals.index, fill_value=0)
    now = _summary(ratings, then["cutoff"])

    disturbed = np.maximum((now["ratings"] - then["ratings"]).abs(), now["checksum"] != then["checksum"])
    advances = _whole_fives(totals) - now["ratings"] >= ANONYMOUS_MINIMUM
    admitted = _whole_fives(totals).where(advances, _whole_fives(then["ratings"]) - ANONYMOUS_MINIMUM * disturbed)
    kept = ratings[rank < films.map(admitted)]

    moved = kept.groupby("film_id")["changed_at"].max().reindex(advances.index[advances])
    return kept, pd.concat([cutoffs.drop(moved.index, errors="ignore"), _summary(ratings, moved)])


def _whole_fives(counts: "pd.Series[int]") -> "pd.Series[int]":
    return counts - counts % ANONYMOUS_MINIMUM


def _summary(ratings: pd.DataFrame, cutoffs: "pd.Series[int]") -> pd.DataFrame:
    before = ratings[ratings["changed_at"] <= cutoffs.reindex(ratings["film_id"], fill_value=0).to_numpy()]
    times = (before["changed_at"] % _CHECKSUM_RANGE).groupby(before["film_id"])
    summary = pd.DataFrame({"ratings": times.size(), "checksum": times.sum() % _CHECKSUM_RANGE})
    return summary.reindex(cutoffs.index, fill_value=0).assign(cutoff=cutoffs)[_COLUMNS]


def read_cutoffs(folder: Path) -> pd.DataFrame:
    """Empty if there are none yet, or the file is damaged."""
    with suppress(FileNotFoundError, ValueError, EOFError, BadZipFile), np.load(folder / _FILE) as saved:
        return pd.DataFrame(saved["table"][:, 1:], index=saved["table"][:, 0], columns=_COLUMNS)
    return no_cutoffs()


def no_cutoffs() -> pd.DataFrame:
    return pd.DataFrame(columns=_COLUMNS, index=np.empty(0, np.int64), dtype=np.int64)


def write_cutoffs(folder: Path, cutoffs: pd.DataFrame) -> None:
    packed = io.BytesIO()
    np.savez(packed, table=cutoffs.reset_index().to_numpy(np.int64))
    write_atomically(folder / _FILE, packed.getvalue())
