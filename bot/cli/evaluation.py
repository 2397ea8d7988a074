"""`usher evaluate`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.models import DatasetPath
from bot.cli.output import output_file, print_table, progress_bar

if TYPE_CHECKING:
    import pandas as pd

_BAR_LENGTH = 30
_FORMATS = {"ndcg": ".3f", "disliked": ".1%", "rmse": ".3f"}


def evaluate(
    path: DatasetPath = None,
    chart: Annotated[Path | None, output_file(".png", "Also draw the curve in this PNG.")] = None,
    splits: Annotated[int, typer.Option(min=1, max=20, help="How many random splits to average.")] = 3,
) -> None:
    """Measure a dataset's model beside the baselines, on users that it has not seen."""
    from bot.core.settings import load_settings
    from bot.ui.charts import line_chart
    from data.datasets import load_dataset
    from data.training.sources import best_at_hand
    from engine.evaluation import protocol

    dataset = load_dataset(path or best_at_hand(load_settings().data_dir))
    with progress_bar() as progress:
        results = protocol.evaluate(
            dataset.films, dataset.ratings, shown=protocol.CURVE, splits=splits, progress=progress
        )
    _print_measures(dataset.name, results[results["shown"].isin(map(protocol.label, protocol.STANDARD))])

    ranking = results.dropna(subset="ndcg")
    curves = {str(method): rows["ndcg"].tolist() for method, rows in ranking.groupby("method", sort=False)}
    steps = ranking["shown"].unique().tolist()
    _print_curves(curves, steps)
    if chart:
        chart.write_bytes(line_chart(curves, steps, "Ratings given", "NDCG@10"))


def _print_measures(name: str, results: "pd.DataFrame") -> None:
    rows = []
    for _, at_one_step in results.groupby("shown", sort=False):
        for _, row in at_one_step.iterrows():
            measures = ("" if math.isnan(row[key]) else format(row[key], how) for key, how in _FORMATS.items())
            rows.append((row["shown"], row["method"], *measures))
    print_table(f"Quality on {name}", ("Given", "Method", "NDCG@10", "Disliked", "RMSE"), rows)


def _print_curves(curves: dict[str, list[float]], steps: list[str]) -> None:
    """Each method's NDCG at each step, as bars."""
    highest = max(max(curve) for curve in curves.values()) or 1
    rows = []
    for position, step in enumerate(steps):
        for number, (method, curve) in enumerate(curves.items()):
            bar = "█" * round(_BAR_LENGTH * curve[position] / highest)
            rows.append((step if number == 0 else "", method, f"{curve[position]:.3f} {bar}"))
    print()
    print_table("Quality by the number of ratings given", ("Given", "Method", "NDCG@10"), rows)
