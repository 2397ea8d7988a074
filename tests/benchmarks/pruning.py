"""What the limits that bound a large fit cost in quality, by shrinking them until they bite on the small datasets.

On ml-32m the head is 3.4% of the films, and its matrices come from a quarter of the users. The other samples there
are larger than these whole datasets, so they are cut to a tenth of the data here.
"""

from concurrent.futures import ProcessPoolExecutor
from functools import partial

import pandas as pd

from engine.config import CollaborativeConfig, Config, FactorConfig
from engine.evaluation.contenders import usher
from engine.evaluation.protocol import evaluate
from tests.benchmarks.quality import REAL_DATASETS, SHOWN, plain


def limits(films, ratings):
    users, tenth = ratings["user_id"].nunique(), len(ratings) // 10
    return {
        "As shipped": Config(),
        "Head of 1,000 films": Config(collaborative=CollaborativeConfig(head=1000)),
        "Head of 3.4% of the films": Config(collaborative=CollaborativeConfig(head=int(0.034 * len(films)))),
        "Head from a quarter of the users": Config(collaborative=CollaborativeConfig(most_users=users // 4)),
        "Nearest users from a tenth": Config(collaborative=CollaborativeConfig(most_neighbours=users // 10)),
        "Factors started on a tenth": Config(factors=FactorConfig(sample_ratings=tenth, audience_ratings=tenth)),
    }


def measured(path, name, config):
    return evaluate(*plain(path), contenders={name: partial(usher, config=config)}, splits=1)


def main():
    with ProcessPoolExecutor(2) as pool:
        for path in REAL_DATASETS:
            jobs = {name: pool.submit(measured, path, name, config) for name, config in limits(*plain(path)).items()}
            results = pd.concat(job.result() for job in jobs.values())
            table = results.pivot(index="method", columns="shown", values=["ndcg", "rmse"])
            table = table.reindex(list(jobs)).reindex(SHOWN, axis=1, level=1)
            print(f"\n{path.name}: one split, by ratings shown\n{table.round(3).to_string()}", flush=True)


if __name__ == "__main__":
    main()
