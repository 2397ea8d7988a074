"""The quality table: every contender on the same held-out users."""

from collections.abc import Callable, Mapping, Sequence

import pandas as pd

from engine.arrays import one_blas_thread
from engine.errors import UnsupportedError
from engine.evaluation.contenders import BUILT_IN, Contender, Setting
from engine.evaluation.metrics import list_quality, rmse
from engine.evaluation.splits import Case, Split

STANDARD = (5, 20, 0.8)
CURVE = (1, 2, 5, 10, 20, 0.8)
MEASURES = ["ndcg", "disliked", "rmse"]


@one_blas_thread()
def evaluate(
    films: pd.DataFrame,
    ratings: pd.DataFrame,
    *,
    contenders: Mapping[str, Contender] | None = None,
    shown: Sequence[float] = STANDARD,
    splits: int = 3,
    first_seed: int = 0,
    progress: Callable[[str, float], None] | None = None,
) -> pd.DataFrame:
    """Columns method, shown ("5", "80%"), ndcg, disliked and rmse: means over the splits, NaN where there is none.

    A contender with several settings is given, for each `shown`, the one that did best on these very users.
    """
    if ratings.empty:
        raise UnsupportedError("This dataset has no ratings to measure against.")
    contenders = BUILT_IN if contenders is None else contenders
    report = progress or (lambda stage, done: None)
    usable = ratings["movie_id"].isin(films["movie_id"]) & ratings["rating"].notna()
    ratings = ratings if usable.all() else ratings[usable]
    rows = []
    for number in range(splits):
        split = Split.of(ratings, first_seed + number)
        cases = {label(amount): found for amount in shown if (found := split.cases(amount))}
        for place, (method, contender) in enumerate(contenders.items()):
            report(f"Split {number + 1} of {splits}: {method}", (number + place / len(contenders)) / splits)
            for index, setting in enumerate(contender(films, split.training)):
                rows += [
                    {"method": method, "shown": amount, "setting": index, **_measured(setting, some)}
                    for amount, some in cases.items()
                ]
    report("Done", 1.0)
    results = pd.DataFrame(rows, columns=["method", "shown", "setting", *MEASURES])
    means = results.groupby(["method", "shown", "setting"], sort=False, as_index=False).mean()
    ranked = means.sort_values(["ndcg", "rmse"], ascending=[False, True])
    chosen = ranked.drop_duplicates(["method", "shown"]).set_index(["method", "shown"])
    order = pd.MultiIndex.from_frame(results[["method", "shown"]].drop_duplicates())
    return chosen.loc[order, MEASURES].reset_index()


def label(shown: float) -> str:
    return f"{shown:.0f}" if shown >= 1 else f"{shown:.0%}"


def _measured(setting: Setting, cases: Sequence[Case]) -> dict[str, float]:
    measures = list_quality(setting.lists(cases), cases) if setting.lists else {}
    return measures | ({"rmse": rmse(setting.stars(cases), cases)} if setting.stars else {})
