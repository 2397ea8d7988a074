"""Made-up datasets whose right answers are known."""

import numpy as np
import pandas as pd

from tests.engine.small import ratings_of


def two_tastes(users, rated, films=120):
    """Even users love the even films and odd users the odd ones. A fifth of what each rates is of the other kind.

    Titles, years and genres give nothing away.
    """
    random, ids = np.random.default_rng(0), np.arange(films)
    rows = []
    for user in range(users):
        own = random.choice(ids[ids % 2 == user % 2], rated - rated // 5, replace=False)
        other = random.choice(ids[ids % 2 != user % 2], rated // 5, replace=False)
        rows += [(user, film, random.choice([4, 4.5, 5])) for film in own]
        rows += [(user, film, random.choice([1, 1.5, 2])) for film in other]
    titles = ["".join(random.choice(list("bcdfghjklmnpqrst"), 9)) for _ in ids]
    return pd.DataFrame({"movie_id": ids, "title": titles, "year": 2000, "genres": "Drama"}), ratings_of(*rows)
