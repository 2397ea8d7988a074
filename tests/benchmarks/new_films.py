"""Films that nobody has rated yet: how well they are ranked, whether ratings of them count, and their share of lists.

ml-latest-small is joined to TMDB 5000 by TMDB id. A third of the users are held out whole, and are the members here.
As in the bot, a new film comes with its content and a figure for its fame, but with no stars and no users' tags.
"""

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

from data.datasets import load_dataset
from engine import Recommender
from engine.picks import LIKED_STARS
from tests.datasets import DATASETS

SPLITS = 3
TOP = 10
DISCOUNTS = 1 / np.log2(np.arange(TOP) + 2)
CONTENT = ["title", "year", "genres", "plot", "tags", "directors", "cast", "minutes"]
RECENT_YEAR = 2012


def joined():
    movielens, tmdb = (load_dataset(DATASETS / name) for name in ("ml-latest-small", "tmdb-5000"))
    links = movielens.films[["movie_id", "tmdb_id"]].dropna().drop_duplicates("tmdb_id")
    films = links.merge(tmdb.films[["tmdb_id", "votes", *CONTENT]], on="tmdb_id").rename(columns={"votes": "fame"})
    return films, movielens.ratings[movielens.ratings["movie_id"].isin(films["movie_id"])]


def split(films, ratings, is_new, random):
    """The two models, and each member's ratings of the old films and of the new."""
    users = ratings["user_id"].unique()
    held_out = ratings["user_id"].isin(random.choice(users, len(users) // 3, replace=False))
    of_new = ratings["movie_id"].isin(films["movie_id"][is_new])
    taught = ratings[~held_out & ~of_new]
    old, new = films[~is_new], films[is_new]
    # As in the bot, the best-known new films are set level with the hit of the dataset's last five years.
    lately = old["movie_id"][(old["year"] > old["year"].max() - 5).fillna(False)]
    hit_votes = taught["movie_id"][taught["movie_id"].isin(lately)].value_counts().max()
    new = new.assign(expected_votes=new["fame"] / new["fame"].quantile(0.99) * hit_votes)
    models = {
        "Usher, films added after training": Recommender.fit(old, taught).extended(new),
        "Usher, films there at training": Recommender.fit(pd.concat([old, new]), taught),
    }
    members = [
        tuple(dict(zip(part["movie_id"], part["rating"], strict=True)) for part in (own[~late], own[late]))
        for _, own in ratings[held_out].groupby("user_id")
        for late in [of_new[own.index]]
    ]
    return models, members


def liked(ratings):
    return [movie_id for movie_id, stars in ratings.items() if stars >= LIKED_STARS]


def ndcg(ranked, hits):
    return DISCOUNTS[: len(ranked)] @ np.isin(ranked, hits) / DISCOUNTS[: len(hits)].sum()


def peers(films, among):
    """Each ranks `among` for a member's ratings."""
    words = films["plot"] + " " + (films["genres"] + films["tags"] + films["directors"] + films["cast"]).map(_tokens)
    vectors = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(words)
    rows = pd.Index(films["movie_id"])
    cosines = (vectors @ vectors[rows.get_indexer(among)].T).toarray()
    fame = films["fame"].to_numpy()[rows.get_indexer(among)]

    def top(scores):
        return among[np.argsort(-scores, kind="stable")[:TOP]]

    return {
        "Fame alone": lambda ratings: top(fame),
        "TF-IDF cosine to liked films": lambda ratings: top(cosines[rows.get_indexer(liked(ratings))].sum(axis=0)),
    }


def _tokens(names):
    return " ".join(name.replace(" ", "") for name in names)


def usher(model, among=None):
    return lambda ratings: [pick.movie_id for pick in model.recommend(ratings, TOP, among=among)]


def ranking(films, models, among, cases):
    """Mean NDCG@10 of each method over `cases`, each the ratings shown and the ratings hidden."""
    methods = peers(films, among) | {name: usher(model, among) for name, model in models.items()}
    cases = [(shown, liked(hidden)) for shown, hidden in cases if liked(shown) and liked(hidden)]
    return pd.Series(
        {name: np.mean([ndcg(rank(shown), hits) for shown, hits in cases]) for name, rank in methods.items()}
    )


def random_fifth(films, ratings, seed):
    random = np.random.default_rng(seed)
    is_new = random.permutation(len(films)) < len(films) // 5
    models, members = split(films, ratings, is_new, random)
    new_ids, old_ids = films["movie_id"][is_new].to_numpy(), films["movie_id"][~is_new].to_numpy()
    few = [({key: old[key] for key in random.permutation(list(old))[:10]}, new) for old, new in members]
    return pd.DataFrame(
        {
            "new films, from all old ratings": ranking(films, models, new_ids, members),
            "new films, from ten": ranking(films, models, new_ids, few),
            "old films, from ratings of new ones": ranking(films, models, old_ids, [pair[::-1] for pair in members]),
        }
    )


def recent_share(films, ratings, seed):
    """With the latest years' films as the new ones: their share of a default list, and of members' other likes."""
    random = np.random.default_rng(seed)
    is_new = (films["year"] >= RECENT_YEAR).fillna(False).to_numpy(bool)
    recent = films["movie_id"][is_new].to_numpy()
    models, members = split(films, ratings, is_new, random)
    rows = []
    for old, new in members:
        keys = random.permutation([*old, *new])
        shown, hidden = ({key: (old | new)[key] for key in half} for half in np.array_split(keys, 2))
        if liked(hidden):
            lists = {"Liked, of the hidden half": liked(hidden)} | {name: usher(m)(shown) for name, m in models.items()}
            shares = {name: np.isin(ids, recent).mean() for name, ids in lists.items()}
            rows.append({"rated": np.isin(list(shown), recent).mean(), **shares})
    return pd.DataFrame(rows)


def main(seeds=range(SPLITS)):
    films, ratings = joined()
    print(f"{len(films):,} films, {len(ratings):,} ratings. NDCG@10, mean of {len(seeds)} splits:")
    table = sum(random_fifth(films, ratings, seed) for seed in seeds) / len(seeds)
    table.loc["Lesser Usher over the better peer"] = table.iloc[2:].min() / table.iloc[:2].max()
    print(table.round(3).to_string())

    shares = pd.concat([recent_share(films, ratings, seed) for seed in seeds])
    kinds = pd.cut(shares.pop("rated"), [-1, 0, 0.25, 1], labels=["none", "up to a quarter", "over a quarter"])
    print(f"\nShare of films from {RECENT_YEAR} on, by how many of a member's ratings are of such films:")
    print(shares.groupby(kinds, observed=True).mean().T.round(2).to_string())


if __name__ == "__main__":
    main()
