"""Finds the public datasets that tests and benchmarks read in place."""

import os
from pathlib import Path

import pytest

DATASETS = Path(os.environ.get("USHER_DATASETS") or Path(__file__).parents[2] / "shared" / "data")


def dataset_path(name):
    """The path of a public dataset; skips the calling test where it is absent."""
    path = DATASETS / name
    if not path.exists():
        pytest.skip(f"{name} is not in USHER_DATASETS; docs/datasets.md says where to get it")
    return path
