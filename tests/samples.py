"""A tiny MovieLens folder with two obvious tastes, for tests that train."""

import random
import shutil
from pathlib import Path

SCARY = [f"Night Terror {name}" for name in ["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple"]]
GENTLE = [f"{name} the Puppy" for name in ["Alba", "Bruno", "Coco", "Dot", "Echo", "Fudge", "Gus", "Honey"]]
UNRATED = "The Unseen Cut"


def write_movielens(folder, first_id=1):
    folder.mkdir()
    films = [(title, "Horror") for title in SCARY] + [(title, "Children") for title in GENTLE] + [(UNRATED, "Drama")]
    rows = [f"{first_id + n},{title} ({1980 + n}),{genre}" for n, (title, genre) in enumerate(films)]
    (folder / "movies.csv").write_text("\n".join(["movieId,title,genres", *rows]))
    links = [f"{first_id + n},{n + 1:07},{n + 101}" for n in range(len(films))]
    (folder / "links.csv").write_text("\n".join(["movieId,imdbId,tmdbId", *links]))
    chance = random.Random(0)
    ratings = [
        f"{user},{first_id + n},{5 if (n < 8) == (user % 2 == 0) else 1.5},{10**9 + user}"
        for user in range(1, 41)
        for n in range(16)
        if chance.random() < (0.8 if (n < 8) == (user % 2 == 0) else 0.15)
    ]
    (folder / "ratings.csv").write_text("\n".join(["userId,movieId,rating,timestamp", *ratings]))
    return folder


def zipped(folder):
    """The folder as MovieLens would serve it."""
    return Path(shutil.make_archive(folder, "zip", folder.parent, folder.name)).read_bytes()
