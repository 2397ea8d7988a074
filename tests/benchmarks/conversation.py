"""What the parser understands and what it saves wrongly, and how its time grows.

uv run --group bench python -m tests.benchmarks.conversation
"""

import time

import pandas as pd
from rich.console import Console
from rich.table import Table

from engine.conversation.parser import MAX_MESSAGE_LENGTH, understand
from engine.titles.fit import name_of
from engine.titles.movielens import display_title, names_in
from tests.benchmarks.today import default_model
from tests.datasets import dataset_path
from tests.engine.labelled_messages import Marker
from tests.engine.real_titles import catalogue

DEFAULT = "default model"
TODAYS_SETS = ("blind", "independent", "today", "today_held_out")
"""Nothing is ever mended against the first, so only totals are shown."""
CATALOGUES = ("starter pack", "ml-latest-small", "ml-32m-catalogue")


def labelled(markers):
    columns = ("catalogue", "set", "messages", "ratings", "understood", "saved wrongly", "asked about", "ms a message")
    table = Table(*columns, title="model-labelled messages")
    for name, marker in markers.items():
        for messages in TODAYS_SETS if name == DEFAULT else ("tuning", "hard", "held_out", "everyday"):
            start = time.perf_counter()
            tally = marker.tally(messages)
            each = 1000 * (time.perf_counter() - start) / tally.messages
            asked = f"{tally.doubtful - len(tally.unasked)} of {tally.doubtful}"
            figures = (
                tally.messages,
                tally.ratings,
                f"{tally.understood:.1%}",
                len(tally.wrong),
                asked,
                f"{each:.1f}",
            )
            table.add_row(name, messages, *map(str, figures))
    return table


def false_saves(markers):
    table = Table("text", "catalogue", "messages", "saved wrongly", title="text that must save nothing")
    taglines = pd.read_csv(next(dataset_path("tmdb-5000").glob("*movies.csv*")))["tagline"].dropna()
    for name, marker in markers.items():
        saved = sum(bool(understand(tagline, marker.index).ratings) for tagline in taglines)
        table.add_row("TMDB's taglines", name, f"{len(taglines):,}", str(saved))

    starter, everything = catalogue("starter pack"), catalogue("ml-32m-catalogue")
    known = {name_of(name).key for title in starter["title"] for name in names_in(title)}
    newer = everything[everything["year"] > starter["year"].max()].groupby("year").head(500)["title"].map(display_title)
    is_reused = newer.map(lambda title: name_of(title).key in known)
    index = markers["starter pack"].index
    for films, titles in (("<a film that it lacks>", newer[~is_reused]), ("<a newer namesake>", newer[is_reused])):
        for wording in ("{} 4/5", "loved {}", "saw {} in theaters, 4/5"):
            saved = sum(bool(understand(wording.format(title), index).ratings) for title in titles)
            table.add_row(wording.format(films), "starter pack", f"{len(titles):,}", str(saved))
    return table


def growth(index):
    lengths = (MAX_MESSAGE_LENGTH // 8, MAX_MESSAGE_LENGTH // 2, MAX_MESSAGE_LENGTH)
    table = Table("message", *(f"{length:,} characters" for length in lengths), title="ms on ml-32m-catalogue")
    titles = list(map(display_title, catalogue("ml-32m-catalogue")["title"].sample(500, random_state=0)))
    for name, text in {
        "one rating a line": "\n".join(f"{title} 4/5" for title in titles),
        "a list with commas": "loved " + ", ".join(titles),
        "plot summaries": " ".join(catalogue("tmdb-5000")["plot"].head(40)),
        "no punctuation": " ".join(word for title in titles for word in title.split() if word.isalpha()),
        "scores alone": "4/5 " * MAX_MESSAGE_LENGTH,
    }.items():
        row = []
        for length in lengths:
            start = time.perf_counter()
            understand(text[-length:], index)
            row.append(f"{1000 * (time.perf_counter() - start):.0f}")
        table.add_row(name, *row)
    return table


def main():
    markers, console = {name: Marker(catalogue(name)) for name in CATALOGUES}, Console(width=120)
    console.print(labelled({DEFAULT: Marker(default_model().films), **markers}))
    console.print(false_saves(markers))
    console.print(growth(markers["ml-32m-catalogue"].index))


if __name__ == "__main__":
    main()
