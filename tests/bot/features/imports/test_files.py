import asyncio
import csv
import io
from datetime import UTC, datetime

import aiohttp
import pytest
from rapidfuzz.fuzz import partial_ratio
from rapidfuzz.utils import default_process

from bot.features.imports.files import IMPORTS_AT_ONCE
from bot.features.imports.report import LEFT_OUT_FILE
from bot.ui import progress
from data.guide.reading import read_guide
from data.imports import matching, saving
from data.store import entries, films
from tests.bot.club import Seen
from tests.data.imports.export_samples import SAMPLES, sample
from tests.datasets import dataset_path

HEADER = "Title,Year,Rating,Date\n"


async def send(person, content, name="mine.csv"):
    return await person.slash("import", file=(name, content.encode() if isinstance(content, str) else content))


async def own_films(person):
    async with person.club.bot.services.store.reading() as db:
        return list((await films.added_by(db, person.id)).values())


async def test_every_sample_gives_the_right_ratings(club):
    # The starter pack has no IMDb ids, so these links are an outside check of the matches made by title.
    with dataset_path("ml-32m-catalogue/links.csv").open() as links:
        imdb_ids = {int(row["movieId"]): int(row["imdbId"]) for row in csv.DictReader(links)}

    other_titles = read_guide()["other_titles"]

    def is_film(record, title, year, imdb_id):
        if record.added_by:
            return (record.title, record.year) == (title, year) and record.imdb_id == imdb_id
        if imdb_id and record.movielens_id in imdb_ids:
            return imdb_ids[record.movielens_id] == imdb_id
        names = (record.title, *other_titles.get(f"{record.title} ({record.year})", ()))
        title = {"부산행": "Train to Busan"}.get(title, title)
        return abs(record.year - year) <= 1 and any(
            partial_ratio(name, title, processor=default_process) > 80 for name in names
        )

    for name in SAMPLES:
        content, expected = sample(name)
        # Letterboxd does not mark its series.
        expected = {title: rated for title, rated in expected.items() if not title.startswith(("Hawkeye", "Dahmer"))}
        person = club.join(name)
        assert "Imported" in (await send(person, content, "download")).text
        async with club.bot.services.store.reading() as db:
            rated = {film: entry for film, entry in (await entries.read_all(db, person.id)).items() if entry.stars}
            records = await films.read(db, rated)
        assert len(rated) == len(expected), name
        for title, (year, stars, day, imdb_id) in expected.items():
            held = [rated[film] for film, record in records.items() if is_film(record, title, year, imdb_id)]
            assert (stars, day) in [(entry.stars, day and entry.rated_at.date()) for entry in held], (name, title)
        assert "0 added · 0 changed" in (await send(person, content, "download")).text, name


async def test_counts_report_and_undo(ann, bob, club):
    await send(ann, HEADER + "Heat,1995,2.5,2015-01-01\nAlien,1979,4,2015-01-01\n")
    await ann.rate_all(["Toy Story"], 3)
    before = await ann.entries()

    reply = await send(
        ann,
        HEADER + "Heat,1995,4.5,2020-03-04\nAlien,1979,4,2015-01-01\nToy Story,1995,1,2020-01-01\n"
        "The Matrix,1999,5,2020-01-01\nFargo,1996,,2020-01-01\n=Zyxwv Qrst,2025,3.5,2025-06-01\nBig,1988,wow,\n",
    )
    assert reply.private
    assert "3 added · 1 changed · 2 unchanged · 1 not matched · 1 skipped" in reply.text
    assert "newer: 1" in reply.text
    assert await ann.ratings() == {"Heat": 4.5, "Alien": 4, "Toy Story": 3, "The Matrix": 5, "=Zyxwv Qrst": 3.5}
    assert (await ann.entries())["Heat"].rated_at == datetime(2020, 3, 4, tzinfo=UTC)
    assert (await ann.entries())["Fargo"].has("seen")
    left_out = list(csv.reader(io.StringIO((await reply.file(LEFT_OUT_FILE)).decode())))
    assert [row[:4] for row in left_out[1:]] == [
        ["line 7", "'=Zyxwv Qrst", "2025", "not matched"],
        ["line 8", "Big", "1988", "skipped"],
    ]
    assert "Zyxwv" in (await ann.suggestions("rate", "title", "zyxwv"))[0]["name"]
    assert "Zyxwv" not in str(await bob.suggestions("rate", "title", "zyxwv"))

    await club.restart()
    assert "4 films put back" in (await reply.press("Undo import")).text
    assert await ann.entries() == before
    assert await own_films(ann) == []


async def test_a_series_never_matches_the_film_of_its_name(ann):
    reply = await send(ann, "Const,Your Rating,Title,Title Type,Year\ntt2802850,9,Fargo,TV Series,1996\n")
    assert "1 skipped" in reply.text
    assert "Undo import" not in reply.labels
    assert await ann.entries() == {}


async def test_a_known_series_is_skipped_unless_the_file_calls_it_a_film(ann, bob):
    table = "Title,Year,Rating\nHeat,1995,4.5\nBreaking Bad,2008,5\nThe Sopranos,,4\nFargo,2014,4\nFargo,1996,3\n"
    report = await ann.slash("import", file=("mine.csv", table.encode()))
    assert await ann.ratings() == {"Heat": 4.5, "Fargo": 3}
    assert "0 not matched · 3 skipped" in report.text
    assert "Series skipped, as I keep only films: 3" in report.text
    assert (await report.file(LEFT_OUT_FILE)).count(b"a series, not a film") == 3
    await bob.slash("import", file=("mine.csv", b"Title,Year,Rating,Type\nBreaking Bad,2008,4.5,Movie\n"))
    assert await bob.ratings() == {"Breaking Bad": 4.5}


async def test_a_doubtful_film_is_settled_remembered_and_undone(ann):
    await send(ann, HEADER + "Pulp Fiction,1994,2.5,2010-01-01\n")
    before = await ann.entries()
    content = HEADER + "Pulp Fiction,1997,5,2020-01-01\nThe Matrix,2002,4.5,2020-01-01\n"
    reply = await send(ann, content)
    await reply.press("Check 2 doubtful films")
    await reply.press("Pulp Fiction (1994)")
    await reply.press("None of these")
    assert "1 not matched" in reply.text
    assert [(film.title, film.year) for film in await own_films(ann)] == [("The Matrix", 2002)]
    assert await ann.ratings() == {"Pulp Fiction": 5, "The Matrix": 4.5}
    assert "0 added · 0 changed · 2 unchanged · 1 not matched" in (await send(ann, content)).text

    await reply.press("Undo import")
    assert await ann.entries() == before
    assert await own_films(ann) == []


async def test_questions_are_asked_in_turn_and_survive_a_restart(ann, club):
    rows = ["Heat,1995,8", "Alien,1979,4", "Fargo,1996,3", "Big,1988,2", "Jaws,1975,5"]
    reply = await send(ann, HEADER + "".join(f"{row},01/02/2020\n" for row in rows))
    assert (reply.labels, await ann.entries()) == (["Out of 5", "Out of 10"], {})
    await club.restart()
    await reply.press("Out of 10")
    await reply.press("Day first")
    heat = (await ann.entries())["Heat"]
    assert (heat.stars, heat.rated_at.month) == (4, 2)


async def test_a_list_without_ratings_is_asked_about(ann):
    reply = await send(ann, "Date,Name,Year,Letterboxd URI\n2020-01-01,Heat,1995,x\n")
    await reply.press("My watchlist")
    assert (await ann.entries())["Heat"].has("saved")


async def test_a_scale_that_was_assumed_is_put_right_with_one_tap(ann):
    reply = await send(ann, "Title,Year,Rating\nHeat,1995,4\n")
    assert "out of 5" in reply.text
    assert await ann.ratings() == {"Heat": 4}
    await reply.press("They are out of 10")
    assert await ann.ratings() == {"Heat": 2}
    await reply.press("Undo import")
    assert await ann.entries() == {}


@pytest.mark.parametrize("date", ["", "some day"])
async def test_a_row_without_a_date_replaces_a_rating_only_when_asked_to(ann, date):
    await ann.rate_all(["Heat 1995"], 2)
    before = await ann.entries()
    reply = await send(ann, HEADER + f"Heat,1995,4.5,{date}\nAlien,1979,4,{date}\n")
    assert "have no date: 1" in reply.text
    assert await ann.ratings() == {"Heat": 2, "Alien": 4}
    await reply.press("Use the file's ratings")
    assert "1 added · 1 changed" in reply.text
    assert await ann.ratings() == {"Heat": 4.5, "Alien": 4}
    await reply.press("Undo import")
    assert await ann.entries() == before


async def test_settling_a_row_without_a_date_replaces_no_rating(ann):
    await ann.rate_all(["Pulp Fiction"], 2)
    reply = await send(ann, HEADER + "Pulp Fiction,1997,4.5,\n")
    await reply.press("Check 1 doubtful film")
    await reply.press("Pulp Fiction (1994)")
    assert await ann.ratings() == {"Pulp Fiction": 2}


async def test_a_file_with_no_usable_row_is_not_called_imported(ann):
    reply = await send(ann, HEADER + "Heat,1995,great,\n")
    assert "Imported" not in reply.text
    assert "line 2: the rating “great” is not a number" in reply.text


async def test_a_file_in_a_dm(ann, club):
    async def answer_to(content):
        channel = ann.actor.user.dm_channel
        await ann.actor.send_dm("", attachments=club.env.backend.store_attachments(channel.id, [("a.csv", content)]))
        return Seen(ann, channel.last_message)

    assert "empty" in (await answer_to(b"\n")).text
    reply = await answer_to(b"Title,Year,Rating\nHeat,1995,4.5\n")
    assert await ann.ratings() == {"Heat": 4.5}
    await reply.press("Undo import")
    assert await ann.ratings() == {}


@pytest.mark.parametrize(
    "content", [b"Title,Year,Rating\nHeat,1995,4\nAlien,19", b"x" * (10 * 2**20 + 1)], ids=["cut", "large"]
)
async def test_a_refused_file_changes_nothing(ann, content):
    reply = await send(ann, content)
    assert reply.private
    assert "cut off" in reply.text or "10 MB" in reply.text
    assert await ann.entries() == {}


async def test_a_failure_while_saving_leaves_nothing(ann, monkeypatch, logged_errors):
    monkeypatch.setattr(saving, "_tally", None)
    assert "went wrong" in (await send(ann, HEADER + "Heat,1995,4.5,\nZyxwv,2025,4,\n")).text
    assert (await ann.entries(), await own_films(ann)) == ({}, [])
    assert logged_errors
    logged_errors.clear()


async def test_long_work_shows_its_progress(ann, club, monkeypatch):
    match = matching.match

    async def slow_match(film_service, films, report):
        report(0.5)
        await asyncio.sleep(0.1)
        return await match(film_service, films, report)

    monkeypatch.setattr(matching, "match", slow_match)
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_UPDATES", 0.03)
    monkeypatch.setattr("bot.ui.replies._SECONDS_BEFORE_DEFERRING", 0.01)
    assert "1 added" in (await send(ann, HEADER + "Heat,1995,4.5,\n")).text
    assert any("▰▰▰▰▰▱▱▱▱▱" in str(request.json) for request in club.env.http_requests)


async def test_a_newcomer_is_shown_how_to_import(ann):
    guide = await (await ann.slash("recommend")).press("Import my ratings")
    assert guide.private
    assert "/import" in guide.text


async def test_an_answer_takes_its_turn_like_a_file(ann, club, monkeypatch):
    turns, match, took_the_last_place = club.bot.get_cog("Importing").turns, matching.match, []
    for _ in range(IMPORTS_AT_ONCE - 1):
        await turns.acquire()

    async def watched_match(*arguments):
        took_the_last_place.append(turns.locked())
        return await match(*arguments)

    monkeypatch.setattr(matching, "match", watched_match)
    await (await send(ann, "Title,Year,Rating\nHeat,1995,4\n")).press("They are out of 10")
    assert "empty" in (await send(ann, "\n")).text
    assert took_the_last_place == [True, True]
    assert not turns.locked()


async def test_a_download_that_breaks_off_is_explained(ann, monkeypatch):
    async def broken(attachment):
        raise aiohttp.ClientPayloadError

    monkeypatch.setattr("discord.Attachment.read", broken)
    assert "send it again" in (await send(ann, HEADER)).text
