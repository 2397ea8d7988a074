"""A data folder with a model and a crowd of members, for the benchmarks that drive a real bot process."""

import sqlite3
import time
from contextlib import closing

import numpy as np

from bot.core.settings import Settings
from bot.core.trainer import load_or_build
from data.store.database import opened_store

FIRST_MEMBER = 10**17


async def prepare(data_dir):
    """Builds the starter model if the folder has none. Returns films as (id, title), best known first."""
    settings = Settings(data_dir=data_dir)
    async with opened_store(settings.store_url) as store:
        model = (await load_or_build(settings, store, settings.sentences(wait=True))).model
    # A new data folder's vectors take a minute, in which the bot would be timed while it works them out.
    if semantics := model.index.search.reader().semantics:
        semantics.pitches(), semantics.verdicts()
    ids = model.films.sort_values("votes", ascending=False)["movie_id"].tolist()
    return [(film_id, model.film(film_id).title) for film_id in ids]


def add_members(data_dir, films, sizes, first=FIRST_MEMBER):
    """Members with these numbers of ratings, spread over three years. They have opted out, so no training starts."""
    chance = np.random.default_rng(0)
    ids = np.array([film_id for film_id, _ in films])
    fame = np.cumsum(1 / (np.arange(len(ids)) + 50))
    now, three_years = int(time.time() * 1e6), 3 * 365 * 86_400 * 10**6
    with closing(sqlite3.connect(data_dir / "usher.db")) as db, db:
        db.execute("PRAGMA cache_size = -1000000")
        for member, size in enumerate(sizes, first):
            if not db.execute("INSERT OR IGNORE INTO members VALUES (?, 0, 1)", (member,)).rowcount:
                continue
            drawn = np.unique(np.searchsorted(fame, chance.random(4 * size + 10) * fame[-1]))
            rated = ids[chance.permutation(drawn)[:size]].tolist()
            stars = (np.clip(np.round(chance.normal(7, 2, len(rated))), 1, 10) / 2).tolist()
            times = (now - chance.integers(three_years, size=len(rated))).tolist()
            db.executemany(
                "INSERT INTO entries (member_id, film_id, stars, rated_at, source, changed_at) "
                f"VALUES ({member}, ?, ?, ?3, 'command', ?3)",
                zip(rated, stars, times, strict=True),
            )
    return list(range(first, first + len(sizes)))


def milliseconds(seconds, percentile):
    return f"{1000 * np.percentile(seconds, percentile):.0f}"
