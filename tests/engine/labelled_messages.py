"""Scores the parser on model-labelled messages.

A line of a file in messages/ is `message => label`, with \\n for a line break. The label is the ratings
(`Heat=4; Drive (2011)=3.5`), a request (`like Heat`, `enjoy Heat`, `recommend`, `popular`, `group`, `undo`, `help`),
`ask` or `none`. A label without a year accepts any film of that title, and `Heat=4|5` either number of stars.
"""

from dataclasses import dataclass, field
from pathlib import Path

from data.guide.reading import title_index
from engine.conversation.parser import understand
from engine.titles.movielens import display_title

FOLDER = Path(__file__).with_name("messages")
BOT_ID = 123456789012345678


@dataclass
class Tally:
    messages: int = 0
    ratings: int = 0
    """Labelled ratings of films that the catalogue has."""
    doubtful: int = 0
    missed: list = field(default_factory=list)
    wrong: list = field(default_factory=list)
    unasked: list = field(default_factory=list)

    @property
    def understood(self):
        return 1 - len(self.missed) / self.ratings


def _folded(title):
    return "".join(filter(str.isalnum, title.casefold()))


class Marker:
    def __init__(self, films):
        self.index = title_index(films)
        self.ids = {}
        for movie_id, raw, year in zip(films["movie_id"], films["title"], films["year"], strict=True):
            for label in (display_title(raw), f"{display_title(raw)} ({year})"):
                self.ids.setdefault(_folded(label), set()).add(movie_id)

    def tally(self, name):
        tally = Tally()
        for line in (FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines():
            text, label = line.replace("\\n", "\n").rsplit(" => ", 1)
            self._mark(text, label, tally)
        return tally

    def _films(self, title):
        return self.ids.get(_folded(title), set())

    def _mark(self, text, label, tally):
        heard = understand(text, self.index, [BOT_ID])
        pairs = [item.rsplit("=", 1) for item in label.split("; ") if "=" in item]
        expected = [(ids, set(map(float, stars.split("|")))) for title, stars in pairs if (ids := self._films(title))]
        saved = [(rating.movie_id, rating.stars) for rating in heard.ratings]
        tally.messages += 1
        tally.ratings += len(expected)
        tally.missed += [text for ids, stars in expected if not any(i in ids and s in stars for i, s in saved)]
        tally.wrong += [text for i, s in saved if not any(i in ids and s in stars for ids, stars in expected)]
        if label == "ask":
            tally.doubtful += 1
            tally.unasked += [] if heard.questions else [text]
