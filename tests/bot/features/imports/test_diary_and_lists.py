import csv
import io
from datetime import date

from data.store import films, lists, merging, viewings
from data.store.films import FilmRecord
from data.store.viewings import Viewing
from tests.data.files import as_zip

FILMS = "Date,Name,Year,Letterboxd URI"
DIARY = f"""{FILMS},Rating,Rewatch,Tags,Watched Date
2020-01-02,Alien,1979,x,3,,,2020-01-01
2024-06-01,Alien,1979,x,4.5,Yes,,2024-05-31
2024-06-01,Alien,1979,x,4.5,Yes,,2024-05-31
2024-06-02,Heat,1995,x,,Yes,,2024-06-02
2024-06-03,Our Wedding Video,2019,x,5,,,2024-06-03
"""


def list_file(name, *titles):
    rows = "".join(f"{position},{title},x,\n" for position, title in enumerate(titles, 1))
    about = f'Date,Name,Tags,URL,Description\n2024-01-01,{name},,x,"Two lines,\n\nof words"\n'
    return f"Letterboxd list export v7\n{about}\nPosition,Name,Year,URL,Description\n{rows}"


EXPORT = as_zip(
    {
        "ratings.csv": f"{FILMS},Rating\n2024-07-01,Alien,1979,x,5\n2024-07-01,Fargo,1996,x,4\n",
        "watched.csv": f"{FILMS}\n2024-07-01,Fargo,1996,x\n",
        "diary.csv": DIARY,
        "reviews.csv": f"{FILMS},Rating,Rewatch,Review,Tags,Watched Date\n2020-01-02,Alien,1979,x,3,,Wow,,2020-01-01\n",
        "watchlist.csv": f"{FILMS}\n2024-07-01,Jaws,1975,x\n",
        "lists/best.csv": list_file('"Best, ranked"', "Heat,1995", "Casablanca,1942", "Alien,1979"),
        "lists/later.csv": list_file("Later"),
        "lists/noel.csv": list_file("Noël", "Die Hard,1988"),
        "lists/noel-1.csv": list_file("Noël", "Elf,2003"),
        "deleted/lists/old.csv": list_file("Old", "Cats,2019"),
    }
)


async def diary_and_lists(person):
    """As the member sees them: by title, and in order."""
    async with person.club.bot.services.store.reading() as db:
        rows = await viewings.between(db, person.id)
        held = {each.name: list(await lists.positions(db, each)) for each in await lists.owned(db, person.id)}
        records = await films.read(db, {row.film_id for row in rows}.union(*held.values()))
    diary = [(str(row.day), records[row.film_id].title, row.stars, row.rewatch) for row in rows]
    return diary, {name: [records[film_id].title for film_id in ids] for name, ids in held.items()}


async def delete_everything(person):
    card = await (await person.slash("privacy")).press("Delete everything")
    await card.press("Yes, delete everything")
    assert await diary_and_lists(person) == ([], {})


async def test_letterboxds_diary_and_lists_come_over_once_and_undo_takes_them_away(ann):
    report = await ann.slash("import", file=("letterboxd.zip", EXPORT))
    assert "5 viewings for your diary · 4 lists" in report.text
    imported = await diary_and_lists(ann)
    assert imported == (
        [
            ("2020-01-01", "Alien", 3, False),
            ("2024-05-31", "Alien", 4.5, True),
            ("2024-05-31", "Alien", 4.5, True),
            ("2024-06-02", "Heat", None, True),
            ("2024-06-03", "Our Wedding Video", 5, False),
        ],
        {"Best, ranked": ["Heat", "Casablanca", "Alien"], "Later": [], "Noël": ["Elf"], "Noël (2)": ["Die Hard"]},
    )
    assert await ann.ratings() == {"Alien": 5, "Fargo": 4, "Our Wedding Video": 5}
    assert (await ann.slash("watchlist")).titles == ["Jaws"]
    assert not (await ann.entries())["Casablanca"].has("seen")

    assert "0 added · 0 changed" in (await ann.slash("import", file=("again.zip", EXPORT))).text
    assert await diary_and_lists(ann) == imported
    await report.press("Undo import")
    assert (await diary_and_lists(ann), await ann.entries()) == (([], {}), {})


async def test_export_delete_and_import_gives_back_the_same_diary_and_lists(ann):
    await ann.slash("import", file=("letterboxd.zip", EXPORT))
    await ann.slash("diary", add="Fargo 1996", when="yesterday", stars=2.5)
    await ann.slash("watchlist", list="=Rainy *days*", add="Jaws 1975")
    # A viewing's stars must not come back as a rating that was removed.
    await (await (await ann.slash("ratings")).choose("Change or remove", "Alien")).press("Remove")
    held, own, export = await diary_and_lists(ann), await ann.entries(), await ann.slash("export")
    everything, diary = await export.file("usher.json"), await export.file("diary.csv")
    assert (len(held[0]), len(held[1]), own["Alien"].stars) == (6, 5, None)

    await delete_everything(ann)
    await ann.slash("import", file=("usher.json", everything))
    assert (await diary_and_lists(ann), await ann.entries()) == (held, own)

    header, first, *_ = csv.reader(io.StringIO(diary.decode()))
    assert header == ["Title", "Year", "Rating", "imdbID", "tmdbID", "WatchedDate", "Rewatch"]
    assert first[:3] + first[5:] == ["Alien", "1979", "3.0", "2020-01-01", "No"]
    await delete_everything(ann)
    await ann.slash("import", file=("diary.csv", diary))
    assert await diary_and_lists(ann) == (held[0], {})


async def test_the_day_of_a_rating_is_no_viewing(ann, bob):
    await ann.slash("import", file=("a.csv", b"Title,Year,Rating,Date\nHeat,1995,4.5,2020-02-20\n"))
    await bob.slash("import", file=("ratings.csv", await (await ann.slash("export")).file("ratings.csv")))
    for person in (ann, bob):
        assert (await person.ratings(), await diary_and_lists(person)) == ({"Heat": 4.5}, ([], {}))


async def test_an_older_file_leaves_a_corrected_viewing_as_it_is(ann):
    await ann.slash("import", file=("diary.csv", DIARY.encode()))
    await ann.slash("diary", add="Alien 1979", when="2020-01-01", stars=1)
    await ann.slash("import", file=("diary.csv", DIARY.encode()))
    assert [each.stars for each in (await ann.entries())["Alien"].viewings] == [1, 4.5, 4.5]


async def test_viewings_and_lists_follow_a_merge(club, ann):
    store, heat = club.bot.services.store, club.film("Heat 1995").movie_id
    async with store.writing() as db:
        [twin] = await films.add(db, [FilmRecord("Hitze", 1995)])
    for film_id, days, name in ((heat, ("2020-01-01", "2022-01-01"), "A"), (twin, ("2020-01-01", "2021-01-01"), "B")):
        for day in days:
            await ann.slash("diary", add=f"usher:{film_id}", when=day)
        for each in ("Both", name):
            await ann.slash("watchlist", add=f"usher:{film_id}", list=each)
    async with store.writing(alone=True) as db:
        await merging.merge(db, twin, heat)
    diary, held = await diary_and_lists(ann)
    assert [(day[:4], title) for day, title, *_ in diary] == [("2020", "Heat"), ("2021", "Heat"), ("2022", "Heat")]
    assert held == {"A": ["Heat"], "B": ["Heat"], "Both": ["Heat"]}
    assert (await ann.entries())["Heat"].viewings[0] == Viewing(date(2020, 1, 1))


async def test_a_viewing_that_comes_again_leaves_the_current_rating_alone(ann):
    files = {"ratings.csv": f"{FILMS},Rating\n2020-01-02,Alien,1979,x,5\n", "diary.csv": DIARY}
    await ann.slash("import", file=("letterboxd.zip", as_zip(files)))
    before = await ann.entries()
    assert before["Alien"].stars == 5
    own = await (await ann.slash("export")).file("diary.csv")
    for again in (own, DIARY.encode()):
        assert "0 changed" in (await ann.slash("import", file=("diary.csv", again))).text
        assert await ann.ratings() == {"Alien": 5, "Our Wedding Video": 5}
    await ann.slash("import", file=("diary.csv", f"{DIARY}2025-01-02,Alien,1979,x,3,Yes,,2025-01-01\n".encode()))
    assert (await ann.ratings())["Alien"] == 3
