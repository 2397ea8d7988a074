"""Every title, genre, tag, plot and name is markup, a ping, a link, SQL, TeX and a formula at once."""

import asyncio
import csv
import io
import re
from datetime import UTC, datetime

from simcord.components import walk_components

from bot.ui.options import CHOSEN_PREFIX
from data.store import details
from data.store.details import Details
from data.training import job
from tests.bot.conftest import running_club
from tests.bot.limits import TEXT
from tests.bot.nights import moderator, posts, set_sharing
from tests.bot.wandering import wander
from tests.samples import GENTLE, SCARY, write_movielens

MARKUP = "*X* <@1> @here http://e.vil"
HOSTILE = f"={MARKUP} ');-- $\\x{{$"
LIVE = re.compile(r"\*X\*|<@1>|@here|http://e", re.IGNORECASE)


def write_hostile_dataset(folder):
    write_movielens(folder)
    films = list(csv.reader((folder / "movies.csv").read_text().splitlines()))[1:]
    with (folder / "movies.csv").open("w", newline="") as file:
        rows = ([film_id, f"{HOSTILE} {title}", f"{genre}|{MARKUP}"] for film_id, title, genre in films)
        csv.writer(file).writerows([["movieId", "title", "genres"], *rows])
    tags = (f"{user},{film_id},{MARKUP},1" for film_id in range(1, 9) for user in range(1, 6))
    (folder / "tags.csv").write_text("\n".join(["userId,movieId,tag,timestamp", *tags]))
    return folder


async def describe(club, film_id):
    known = Details(wikidata_id=1, title=HOSTILE, plot=HOSTILE, directors=(HOSTILE,), cast=(HOSTILE,), minutes=90)
    async with club.bot.services.store.writing(alone=True) as db:
        await details.write(db, film_id, known, datetime.now(UTC), discovered=False)
    await club.bot.services.film_service.refresh()


async def test_titles_and_names_stay_text_on_every_card(store_url, tmp_path, monkeypatch):
    monkeypatch.setenv("USHER_DATABASE_URL", store_url)
    home, dataset = tmp_path / "usher", write_hostile_dataset(tmp_path / "hostile")
    await asyncio.to_thread(job.train, home, store_url, dataset, lambda *_: None, guide=False)
    own = f'Title,Year,Rating\n"{HOSTILE} Wedding",2019,4\n"{HOSTILE} Night Terror",1983,3\n"{HOSTILE}",,"{MARKUP}"'
    async with running_club() as club:
        ann, bob, tried = moderator(club, MARKUP), club.join("bob", nick=f"{MARKUP} 2"), set()
        club.bot.get_guild(club.guild.id).name = MARKUP
        ids = {title: (await club.bot.services.film_service.search(title, ann.id, 1))[0] for title in SCARY + GENTLE}
        scary, gentle = ([f"{CHOSEN_PREFIX}{ids[title]}" for title in titles] for titles in (SCARY, GENTLE))
        await describe(club, ids[SCARY[6]])
        for person, stars in ((ann, 5), (bob, 4)):
            await set_sharing(person, True)
            await person.rate_all(scary[:5], stars)
            await person.rate_all(gentle[:2], 6 - stars)

        await ann.slash("import", file=(f"{MARKUP}.csv", own.encode()))
        exported = await (await ann.slash("export")).file("ratings.csv")
        titles = [row[0] for row in csv.reader(io.StringIO(exported.decode()))][1:]
        assert {f"'{HOSTILE} {title}" for title in (*SCARY[:5], "Wedding")} <= set(titles)

        for words in (
            f"{HOSTILE} {SCARY[5]} 4/5",
            f"loved {MARKUP} Puppy",
            f"something like {SCARY[0]}",
            f"films about {MARKUP}",
        ):
            await wander(await ann.mention(words), HOSTILE, tried)
        for command, options in (
            ("compare", {}),
            ("compare", {"member": bob.actor}),
            *(("film", {"title": title}) for title in (scary[0], scary[6], f"{HOSTILE} Wedding")),
            *(("rate", {"title": title, "stars": 3}) for title in (gentle[3], f"{MARKUP} qzx", "Night Terror")),
            ("like", {"title": scary[0], "genre": MARKUP}),
            *(("recommend", options) for options in ({}, {"about": MARKUP}, {"without": f"{MARKUP} qzx"})),
            ("popular", {"genre": MARKUP}),
            ("watchlist", {"add": gentle[4]}),
            *(("watchlist", {"add": title, "list": HOSTILE}) for title in gentle[4:6]),
            *(("diary", {"add": title, "when": when}) for title, when in ((gentle[4], "today"), (MARKUP, MARKUP))),
            ("group", {"start_from": "everyone"}),
            ("night start", {"when": MARKUP}),
            ("night start", {"when": "in 5 hours"}),
            ("night nominate", {"title": gentle[5]}),
            ("import", {"file": (f"{MARKUP}.csv", own.replace("Wedding", "Party").encode())}),
            ("import", {"file": (f"{MARKUP}.csv", f"{MARKUP},b\n1,2".encode())}),
            ("import", {"file": ("nul.json", rb'[{"title": "Nul\u0000l", "year": 2001, "rating": 4}]')}),
            ("rate", {"title": "Nul\0l 2002", "stars": 3}),
            ("letterboxd", {"username": MARKUP}),
            *((name, {}) for name in ("ratings", "stats", "start", "settings")),
        ):
            await wander(await ann.slash(command, **options), HOSTILE, tried)
        [ballot] = posts(ann, "Movie night: vote")
        for label in ("Vote", "Close vote", "We've watched it"):
            await ballot.press(label)
        await wander(posts(ann, "How was")[0], HOSTILE, tried)
        sheet = f'Film,Date,Picker,Score\n"{HOSTILE} Trip",2020-01-01,"{MARKUP}",4\n"{HOSTILE} Later",,"{MARKUP} 3",\n'
        await (await ann.slash("club import", file=("club.csv", sheet.encode()))).press("Keep as written")
        await ann.slash("club schedule", when=MARKUP)
        panel = await ann.slash("club schedule", when="every Friday 8pm UTC")
        await panel.fill_in("Theme", theme=MARKUP, month="")
        for card in (await ann.slash("club stats"), await ann.slash("club queue"), panel):
            await wander(card, HOSTILE, tried)
        await ann.slash("night history")
        await wander(await ann.slash("privacy"), HOSTILE, tried)
        bodies = [
            request.json.get("data", request.json)
            for request in club.env.http_requests
            if isinstance(request.json, dict)
        ]

    messages = [body for body in bodies if "components" in body and "title" not in body]
    texts = [
        part["content"] for body in messages for part in walk_components(body["components"]) if part["type"] == TEXT
    ]
    assert sum(r"\*X\*" in text for text in texts) > 100
    assert len(tried) > 40
    assert [text for text in texts if LIVE.search(text)] == []
    assert [body for body in messages if body["allowed_mentions"]["parse"]] == []
