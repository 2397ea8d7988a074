"""The manual's examples, through the real bot, on a small catalogue that has their films."""

import pytest

from data.training import job

FILMS = """Heat (1995); Arrival (2016); Drive (2011); Cars (2006); Zodiac (2007); Coco (2017); Moana (2016);
Frozen (2013); Alien (1979); Jaws (1975); Paddington (2014); Cats (2019); Prometheus (2012); Thor (2011);
Ocean's Eleven (2001); Crouching Tiger, Hidden Dragon (2000); I Love You, Man (2009); Gravity (2013); Rocky (1976)"""


@pytest.fixture
def data_dir(tmp_path):
    films = dict(enumerate((title.strip() for title in FILMS.split(";")), 1))
    tables = {
        "movies": ["movieId,title,genres", *(f'{film},"{title}",Drama' for film, title in films.items())],
        "ratings": ["userId,movieId,rating", *(f"{u},{f},{1 + u * f % 5}" for u in range(1, 9) for f in films)],
        "tags": ["userId,movieId,tag", "1,7,zebrafish", "1,6,music"],
    }
    (folder := tmp_path / "examples").mkdir()
    for name, rows in tables.items():
        (folder / f"{name}.csv").write_text("\n".join(rows))
    job.train(tmp_path / "usher", f"sqlite:///{tmp_path}/usher/usher.db", folder, lambda stage, done: None, guide=False)
    return tmp_path / "usher"


@pytest.mark.parametrize(
    "table",
    [
        {
            "I give Heat 4/5": {"Heat": 4},
            "Arrival was a 9 out of 10": {"Arrival": 4.5},
            "Drive (2011) ★★★½": {"Drive": 3.5},
            "two and a half stars for Cars": {"Cars": 2.5},
            "rate Zodiac 4,5": {"Zodiac": 4.5},
            "Coco 5/5, Moana 4/5 and Frozen 3/5": {"Coco": 5, "Moana": 4, "Frozen": 3},
            "Alien 5/5\nJaws 3/5": {"Alien": 5, "Jaws": 3},
        },
        {
            "loved Paddington, hated Cats (2019)": {"Paddington": 5, "Cats": 1},
            "did not enjoy Prometheus": {"Prometheus": 2},
            "Thor was fine": {"Thor": 3},
            "Ocean's 11 4 stars": {"Ocean's Eleven": 4},
            "Crouching Tiger, Hidden Dragon 5/5": {"Crouching Tiger, Hidden Dragon": 5},
            "liked I Love You, Man": {"I Love You, Man": 4},
            "Gravity 7": {"Gravity": 3.5},
            "Gravity 4": {"Gravity": 4},
        },
    ],
    ids=["scores", "feelings and titles"],
)
async def test_ratings_are_saved_at_once_from_a_mention_or_a_dm(ann, bob, table):
    for person, write in ((ann, ann.mention), (bob, bob.dm)):
        expected = {}
        for message, ratings in table.items():
            reply = await write(message)
            expected |= ratings
            assert await person.ratings() == expected, message
            assert reply.titles == list(ratings)
            assert {"Undo", "Wrong film", "Change stars"} <= set(reply.labels)
        assert {entry.source for entry in (await person.entries()).values()} == {"conversation"}


async def test_talk_that_is_no_rating_saves_nothing_and_offers_a_next_step(ann):
    offers = {
        "haven't seen Rocky": "Save to watchlist",
        "can't wait to see Coco": "Save to watchlist",
        "is Drive a 4/5?": "Would I enjoy it?",
        "my friend rated Cars 5/5": "Rate it",
        "great bot, 5 stars": "Rate a few films",
        "": "Rate a few films",
    }
    replies = {message: await ann.mention(message) for message in offers}
    assert await ann.entries() == {}
    assert all(offers[message] in reply.labels for message, reply in replies.items())
    assert (await replies["haven't seen Rocky"].press("Save to watchlist")).private
    assert (await ann.entries())["Rocky"].has("saved")
    await (await replies["my friend rated Cars 5/5"].press("Rate it")).press("2 ★")
    assert await ann.ratings() == {"Cars": 2}


async def test_no_words_of_a_message_are_kept(club, ann, data_dir, caplog):
    caplog.set_level("INFO")
    for message in ("Alien 5/5\nZebrafish Quorum (2024) 4/5", "something like Zebrafish Quorum", "zebrafish!"):
        await ann.dm(message)
        await ann.mention(message)
    for message in (
        "a film about zebrafish",
        "popular films about zebrafish",
        "something like Coco but about zebrafish",
    ):
        assert (await ann.dm(message)).titles == ["Moana"]
        reply = await ann.mention(message)
        assert not any("zebrafish" in part.get("custom_id", "") for part in reply.parts)
        assert (await reply.press("Show me") if "Show me" in reply.labels else reply).titles == ["Moana"]
    kept = b"".join(path.read_bytes() for path in data_dir.glob("usher.db*")) + caplog.text.encode()
    assert b"conversation" in kept
    assert b"zebrafish" not in kept.lower()
