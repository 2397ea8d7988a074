"""The speed of `similar` over ml-32m's 87,585 films, beside scikit-learn's cosine scan of the same features.

Ratings and tags are synthetic. The argument is the number of ratings, 32 million by default.
"""

import sys
import tempfile
import time

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.metrics.pairwise import cosine_similarity

from engine import NO_FILTERS
from engine.index import FilmIndex
from engine.storage import load_part, save_part
from tests.benchmarks.kindred import fitted
from tests.benchmarks.synthetic import full_catalogue, synthetic_ratings, synthetic_tags

QUERIES = 30
RATINGS_PER_TAG = 16


def milliseconds(ask, queries):
    ask(queries[0])
    times = []
    for query in queries:
        start = time.perf_counter()
        ask(query)
        times.append(time.perf_counter() - start)
    return 1000 * float(np.median(times))


def scan(blocks):
    """A top ten by the summed cosines of feature matrices, each films × features."""
    return lambda film: np.argpartition(-sum(cosine_similarity(x[[film]], x)[0] for x in blocks), 10)[:10]


def features(index):
    """What each kind of likeness reads, as matrices."""
    content, raters = index.content, index.audience.by_film.astype(np.float32)
    facets = sparse.hstack([facet.by_film[0] for facet in content.facets.values()], format="csr", dtype=np.float32)
    words = index.plots.counts.fitted.values.T.tocsr()
    return {
        "both": [facets, content.topics.fitted.astype(np.float32), index.fans.profiles, raters],
        "fans": [raters],
        "plot": [words],
    }


def main(size=32_000_000):
    films = full_catalogue()
    films["tags"] = synthetic_tags(films, size // RATINGS_PER_TAG)
    with tempfile.TemporaryDirectory() as folder:
        save_part(fitted(films, synthetic_ratings(films, size))[0], folder)
        index = load_part(FilmIndex, folder)
        ids, votes = index.catalogue.movie_ids, index.catalogue.votes
        # People ask about films as often as they rate them.
        seeds = np.random.default_rng(0).choice(len(ids), QUERIES, p=votes / votes.sum())
        rows = []
        for by, blocks in features(index).items():
            ours = milliseconds(
                lambda film, by=by: index.similar(ids[film], 10, by, "tfidf", index.allowed(NO_FILTERS)), seeds
            )
            theirs = milliseconds(scan(blocks), seeds)
            rows.append({"by": by, "Usher ms": ours, "scikit-learn ms": theirs, "times faster": theirs / ours})
    print(f"Median time of a top ten: {len(ids):,} films, {votes.sum():,} ratings")
    print(pd.DataFrame(rows).to_string(index=False, float_format="%.1f"))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
