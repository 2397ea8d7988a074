"""Made-up ratings and tags of real films, long-tailed like MovieLens's, for measuring speed and memory."""

import numpy as np
import pandas as pd

from data.datasets import load_dataset
from engine.catalogue.genres import Genres
from tests.datasets import DATASETS

TASTES = 50
RATINGS_PER_USER = 160
FEWEST_RATINGS = 20


def full_catalogue():
    """ml-32m's 87,585 films."""
    films = pd.read_csv(DATASETS / "ml-32m-catalogue" / "movies.csv")
    parts = films["title"].str.strip().str.extract(r"^(?P<title>.*?)(?: \((?P<year>\d{4})\))?$")
    return pd.DataFrame(
        {
            "movie_id": films["movieId"],
            "title": parts["title"],
            "year": pd.to_numeric(parts["year"]),
            "genres": films["genres"].str.split("|"),
        }
    )


def fame_shares(films, rng):
    """Each film's share of all attention. The films that are best known in ml-latest-small lead."""
    known = load_dataset(DATASETS / "ml-latest-small").ratings["movie_id"].value_counts()
    order = np.argsort(-(films["movie_id"].map(known).fillna(0).to_numpy() + rng.random(len(films))))
    shares = np.empty(len(films))
    shares[order] = (np.arange(len(films)) + 700.0) ** -2.1
    return shares / shares.sum()


def synthetic_ratings(films, size, seed=0):
    """About `size` ratings, in MovieLens's order. Each user has one of fifty tastes in genres."""
    rng = np.random.default_rng(seed)
    fame, genres = fame_shares(films, rng), Genres.of(films["genres"].tolist()).table.T
    quality = rng.normal(3.4, 0.4, len(films))
    histories = rng.lognormal(0, 1.2, max(size // RATINGS_PER_USER, TASTES))
    histories = FEWEST_RATINGS + histories / histories.mean() * (RATINGS_PER_USER - FEWEST_RATINGS)
    histories = np.minimum(histories.astype(int), len(films) // 8)
    frames = []
    for users in np.array_split(np.arange(len(histories)), TASTES):
        liking = genres @ rng.normal(0, 0.5, genres.shape[1])
        chances = fame * np.exp(liking)
        drawn = rng.choice(len(films), 3 * histories[users].sum(), p=chances / chances.sum())
        per_user = np.split(drawn, np.cumsum(3 * histories[users])[:-1])
        seen = [np.sort(pd.unique(row)[:most]) for row, most in zip(per_user, histories[users], strict=True)]
        sizes, rated = [len(row) for row in seen], np.concatenate(seen)
        stars = quality[rated] + 0.3 * liking[rated] + np.repeat(rng.normal(0, 0.4, len(users)), sizes)
        frames.append(
            pd.DataFrame(
                {
                    "user_id": np.repeat(users + 1, sizes).astype(np.int32),
                    "movie_id": films["movie_id"].to_numpy(np.int32)[rated],
                    "rating": (np.round(rng.normal(stars, 0.75) * 2) / 2).clip(0.5, 5).astype(np.float32),
                    "timestamp": rng.integers(820_000_000, 1_697_000_000, len(rated), dtype=np.uint32),
                }
            )
        )
    return pd.concat(frames, ignore_index=True)


def synthetic_tags(films, size, seed=0):
    """A list of tags for each film, `size` in all, drawn from TMDB's keywords as often as they occur there."""
    rng = np.random.default_rng(seed)
    keywords = load_dataset(DATASETS / "tmdb-5000").films["tags"].explode().dropna().to_numpy()
    attention = np.sqrt(fame_shares(films, rng))
    counts = rng.multinomial(size, attention / attention.sum())
    return [tags.tolist() for tags in np.split(rng.choice(keywords, size), np.cumsum(counts)[:-1])]
