"""Every figure here is worked out by hand from the ratings beside it."""

import io
import re
from datetime import UTC, datetime

from PIL import Image

from data.guide.reading import read_countries, read_guide
from tests.bot.club import FAMILY, HORROR
from tests.bot.nights import seed

KUBRICK = {"The Shining 1980": 5, "2001: A Space Odyssey": 5, "Full Metal Jacket": 4.5, "A Clockwork Orange": 4.5}
MIYAZAKI = {"Spirited Away": 4, "My Neighbor Totoro": 4, "Princess Mononoke": 4.5}
BAY = {"Armageddon 1998": 1, "Transformers 2007": 1.5, "Pearl Harbor 2001": 2}
ODD_ONES = {"Batman & Robin": 4.5, "The Godfather 1972": 1.5}


def crowd(club, title):
    index = club.bot.services.film_service.model.index
    return float(index.typical_stars([index.catalogue.position(club.film(title).movie_id)])[0])


async def test_the_portrait_agrees_with_a_hand_calculation(club, ann):
    given = KUBRICK | MIYAZAKI | BAY | ODD_ONES
    await seed(ann, given)
    card = await ann.slash("stats")
    assert card.private
    gap = sum(stars - crowd(club, title) for title, stars in given.items()) / 12
    assert f"12 ratings · average 3.5 · most often ★★★★½ · about {-gap:.1f} below the crowd" in card.text  # 42 / 12
    assert (
        "Directors: Stanley Kubrick 4.8 (4), Hayao Miyazaki 4.2 (3)\n-# Least liked: Michael Bay 1.5 (3)" in card.text
    )
    assert "Decades: 1980s 4.5 (3)\n-# Least liked: 2000s 2.5 (3)" in card.text
    assert "Japan 4.2 (3)" in card.text
    assert "5★ 2 · 4.5★ 4 · 4★ 2 · 2★ 1 · 1.5★ 2 · 1★ 1" in card.text
    assert "soft spot for Stanley Kubrick" in card.text
    assert f"**Batman & Robin** (1997) ★★★★½, crowd ≈ {crowd(club, 'Batman & Robin'):.1f}" in card.text
    assert f"**The Godfather** (1972) ★½, crowd ≈ {crowd(club, 'The Godfather 1972'):.1f}" in card.text
    assert "are estimates" in card.text
    assert "Blind spots**" not in card.text
    assert Image.open(io.BytesIO(await card.file("portrait.png"))).width == 1080


async def test_liking_counts_for_more_than_numbers(ann):
    spielberg = ["Jaws 1975", "Jurassic Park 1993", "Hook 1991", "Minority Report", "Munich 2005", "The Terminal 2004"]
    await seed(ann, KUBRICK | dict.fromkeys(spielberg, 3))
    assert (
        "Directors: Stanley Kubrick 4.8 (4)\n-# Most rated, but least liked: Steven Spielberg 3.0 (6)"
        in (await ann.slash("stats")).text
    )


async def test_few_ratings_claim_little(ann):
    assert "Rate a few" in (await ann.slash("stats")).text
    await seed(ann, MIYAZAKI)
    card = await ann.slash("stats")
    assert "3 films in, and none better than Princess Mononoke." in card.text
    assert "Rate 7 more" in card.text
    assert not re.search("soft spot|Best liked|Blind|the crowd", card.text)


async def test_a_blind_spot_is_unseen_and_comes_with_a_film_of_its_kind(club, ann):
    model = club.bot.services.film_service.model
    films = [model.film(pick.movie_id) for pick in model.popular(n=300)]
    live_action = [film for film in films if "Animation" not in film.genres][:80]
    await seed(ann, [f"{film.title} {film.year}" for film in live_action], 4)
    card = await ann.slash("stats")
    [(title, year)] = re.findall(r"Animation, none yet: start with \*\*(.+)\*\* \((\d+)\)", card.text)
    assert "Animation" in club.film(f"{title} {year}").genres
    assert title in (await card.press(f"{title} ({year})")).text


async def test_share_posts_the_picture_and_no_title_that_only_the_member_has(club, ann, bob):
    await seed(ann, HORROR + FAMILY, 4)
    await ann.slash(
        "import",
        file=(
            "a.csv",
            b"Title,Year,Rating,Date watched\nOur Wedding Video,2019,5,2020-02-20\nHeat,1995,4.5,2020-03-01",
        ),
    )
    for options, picture in (({}, "portrait.png"), ({"year": 2020}, "2020.png")):
        card = await ann.slash("stats", **options)
        shared = await card.press("Share")
        assert not shared.private
        assert await shared.file(picture) == await card.file(picture)
        assert not re.search("Wedding|none better", shared.text)
    assert "Rate a few" in (await shared.by(bob).press("See my own")).text


async def test_a_year_goes_by_the_days_of_viewings(club, ann):
    diary = """Date,Name,Year,Letterboxd URI,Rating,Rewatch,Watched Date
2025-01-01,Heat,1995,x,3,,2023-12-31
2025-01-01,Alien,1979,x,4,,2024-01-01
2025-01-01,Heat,1995,x,5,,2024-02-28
2025-01-01,The Insider,1999,x,,,2024-02-29
2025-01-01,Fargo,1996,x,3,Yes,2024-03-01
2025-01-01,Jaws,1975,x,1,,
"""
    report = await ann.slash("import", file=("diary.csv", diary.encode()))
    card = await (await report.press("My stats")).choose("A year", "2024 (4 viewings)")
    minutes = sum(club.film(title).minutes for title in ("Alien 1979", "Heat 1995", "The Insider 1999", "Fargo 1996"))
    for fact in (
        "4 films in 2024, and none better than Heat.",
        f"4 viewings · 2 rewatched · {minutes // 60} hours · average 4.0 · 1 in 2023",
        "Busiest: February, with 2\nLongest streak: 3 days",
        "First: **Alien** (1979) on 1 Jan 2024\nLatest: **Fargo** (1996) on 1 Mar 2024",
        "Decades: 1990s (3)",
        "Directors: Michael Mann (2)",
    ):
        assert fact in card.text
    for year in (2025, datetime.now(UTC).year):
        assert f"no viewings in {year}" in (await ann.slash("stats", year=year)).text


def test_every_country_in_the_guide_has_a_name():
    assert {code for codes in read_guide()["countries"] for code in codes} <= read_countries().keys()


async def test_chat_leads_to_the_same_cards(ann):
    await ann.slash("diary", add="Heat 1995", stars=4)
    for words, heading in {"my stats": "Taste portrait", "my diary": "Diary", "my watchlist": "Watchlist"}.items():
        assert f"### {heading}" in (await ann.dm(words)).text


async def test_the_taste_line_does_not_say_a_genre_twice(ann):
    loved = ["Before Sunrise", "Before Sunset", "Notting Hill", "The Notebook 2004", "Past Lives", "Carol 2015"]
    loved += ["Pride & Prejudice 2005", "Sleepless in Seattle", "Roman Holiday", "About Time 2013", "Brooklyn 2015"]
    await seed(ann, dict.fromkeys(loved, 5) | BAY)
    line = (await ann.slash("stats")).text.splitlines()[1].lower()
    assert "romances" in line
    assert "romantic" not in line
