"""The best open recommenders, as contenders in `engine.evaluation`."""

import numpy as np
import pandas as pd
import surprise
from implicit.cpu.als import AlternatingLeastSquares
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

from engine.evaluation.contenders import Matrix, Setting
from engine.picks import LIKED_STARS, MAX_STARS, MIN_STARS

# (factors, regularisation, confidence): from a few broad tastes, best with five ratings, to many fine ones.
ALS_SETTINGS = [(8, 30, 4), (16, 10, 1), (16, 60, 4), (32, 30, 4), (64, 20, 2), (64, 60, 4), (64, 100, 10)]
SVD_SETTINGS = [
    {},
    {"n_factors": 20, "n_epochs": 30, "reg_all": 0.05},
    {"n_epochs": 40, "lr_all": 0.01, "reg_all": 0.1},
]


def fitted_als(cells, factors=64, regularisation=30, confidence=4):
    with threadpool_limits(1, "blas"):
        model = AlternatingLeastSquares(factors, regularisation, confidence, random_state=0)
        model.fit(csr_matrix(cells, dtype=np.float32), show_progress=False)
    return model


def als_row(columns, width):
    return csr_matrix((np.ones(len(columns), np.float32), columns, [0, len(columns)]), shape=(1, width))


def implicit_als(films, ratings):
    """Learnt from ratings or from likes. A held-out user's factors are solved from what they show."""
    matrix = Matrix(films, ratings)

    def scorer(model, least_stars):
        def scores(columns, stars):
            user = model.recalculate_user(0, als_row(columns[stars >= least_stars], len(films)))
            return model.item_factors @ user + 1e-9 * matrix.raters

        return scores

    for least_stars in (MIN_STARS, LIKED_STARS):
        for setting in ALS_SETTINGS:
            yield matrix.ranking(scorer(fitted_als(matrix.stars >= least_stars, *setting), least_stars))


def trainset(ratings):
    reader = surprise.Reader(rating_scale=(MIN_STARS, MAX_STARS))
    return surprise.Dataset.load_from_df(ratings[["user_id", "movie_id", "rating"]], reader).build_full_trainset()


def refitted(ratings, algorithm, predicted):
    """Surprise cannot take in a new user, so it is fitted again with the shown ratings among its own."""

    def stars(cases):
        shown = [(-1 - user, *rating) for user, case in enumerate(cases) for rating in case.shown.items()]
        known = ratings.assign(user_id=pd.factorize(ratings["user_id"])[0])
        algorithm.fit(trainset(pd.concat([known, pd.DataFrame(shown, columns=["user_id", "movie_id", "rating"])])))
        return [predicted(algorithm, -1 - user, case.hidden) for user, case in enumerate(cases)]

    return Setting(stars=stars)


def surprise_svd(films, ratings):
    for setting in SVD_SETTINGS:
        yield refitted(ratings, surprise.SVD(random_state=0, **setting), svd_stars)


def surprise_svdpp(films, ratings):
    yield refitted(ratings, svdpp(), svdpp_stars)


def svdpp():
    return surprise.SVDpp(random_state=0, cache_ratings=True)


def svd_stars(algorithm, user, movie_ids):
    return [algorithm.predict(user, movie_id).est for movie_id in movie_ids]


def svdpp_stars(algorithm, user, movie_ids):
    """What `predict` gives, without summing the user's implicit factors again for every film."""
    known = algorithm.trainset
    row = known.to_inner_uid(user)
    rated = [column for column, _ in known.ur[row]]
    taste = algorithm.pu[row] + algorithm.yj[rated].sum(axis=0) / np.sqrt(len(rated))
    by_column = algorithm.bi + algorithm.qi @ taste
    by_id = {known.to_raw_iid(column): by_column[column] for column in known.all_items()}
    stars = known.global_mean + algorithm.bu[row] + np.array([by_id.get(movie_id, 0) for movie_id in movie_ids])
    return stars.clip(MIN_STARS, MAX_STARS)
