import pytest

from bot.ui import text
from data.store import members
from engine.picks import Film
from tests.bot.club import FAMILY


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("the lion king", "**The Lion King** (1994)"),
        ("Monsters Inc", "**Monsters, Inc.** (2001)"),
        ("the thing 1982", "**The Thing** (1982)"),
        ("Heat (1995) · you gave it ★★★", "**Heat** (1995)"),
    ],
)
async def test_typed_titles_are_saved_at_once(ann, typed, shown):
    reply = await ann.slash("rate", title=typed, stars=4.5)
    assert f"Rated {shown} ★★★★½" in reply.text
    assert reply.private
    assert {"Undo", "Wrong film", "Share"} <= set(reply.labels)
    [entry] = (await ann.entries()).values()
    assert (entry.stars, entry.source) == (4.5, "command")
    assert entry.rated_at is not None


async def test_autocomplete_shows_year_and_own_rating_and_its_value_rates_that_film(ann, bob):
    await ann.slash("rate", title="The Matrix", stars=4)
    first = (await ann.suggestions("rate", "title", "matri"))[0]
    assert first["name"] == "The Matrix (1999) · you gave it ★★★★"
    assert (await bob.suggestions("rate", "title", "matri"))[0]["name"] == "The Matrix (1999)"
    await bob.slash("rate", title=first["value"], stars=2)
    assert await bob.ratings() == {"The Matrix": 2}


async def test_autocomplete_offers_own_and_well_known_films_before_the_first_letter(ann):
    await ann.slash("rate", title="Zodiac", stars=4)
    names = [choice["name"] for choice in await ann.suggestions("rate", "title", "")]
    assert len(names) == 25
    assert names[0].startswith("Zodiac (2007)")
    assert "Forrest Gump (1994)" in names


async def test_there_are_ten_star_choices(club):
    choices = club.bot.tree.get_command("rate").get_parameter("stars").choices
    assert sorted(choice.value for choice in choices) == [half / 2 for half in range(1, 11)]


async def test_undo_restores_the_earlier_rating_once(ann):
    await ann.slash("rate", title="Heat 1995", stars=3)
    reply = await ann.slash("rate", title="Heat 1995", stars=5)
    assert "It was ★★★" in reply.text
    assert "Undone" in (await reply.press("Undo")).text
    assert await ann.ratings() == {"Heat": 3}


async def test_an_old_undo_leaves_a_newer_rating_alone(ann):
    first = await ann.slash("rate", title="Heat 1995", stars=3)
    await ann.slash("rate", title="Heat 1995", stars=5)
    assert "nothing to undo" in (await first.press("Undo")).text
    assert await ann.ratings() == {"Heat": 5}


async def test_wrong_film_takes_the_rating_back_and_offers_the_namesake(ann):
    reply = await ann.slash("rate", title="The Thing", stars=4)
    await reply.press("Wrong film")
    assert await ann.ratings() == {}
    await reply.press("The Thing (2011)")
    assert "Rated **The Thing** (2011) ★★★★" in reply.text
    assert await ann.ratings() == {"The Thing": 4}


async def test_doubt_saves_nothing_until_the_member_chooses(ann):
    reply = await ann.slash("rate", title="harry potter and the", stars=4)
    assert "Which film" in reply.text
    assert await ann.ratings() == {}
    chosen = reply.titles[1]
    await reply.press(reply.labels[1])
    assert await ann.ratings() == {chosen: 4}


async def test_an_unknown_title_can_be_typed_again(ann):
    reply = await ann.slash("rate", title="zzqx *wvk* @everyone", stars=3.5)
    assert "could not find “zzqx \\*wvk\\* @\u200beveryone”" in reply.text
    await reply.fill_in("Type it again", title="Fargo")
    assert await ann.ratings() == {"Fargo": 3.5}


async def test_the_first_rating_tells_of_training_and_carries_the_switch(club, ann):
    first = await ann.slash("rate", title="Fargo", stars=4)
    assert "without your name" in first.text
    assert "Opt out" not in (await ann.slash("rate", title="Jaws", stars=4)).labels
    answer = await first.press("Opt out")
    async with club.bot.services.store.reading() as db:
        assert not await members.trains(db, ann.id)
    await answer.press("Opt back in")
    async with club.bot.services.store.reading() as db:
        assert await members.trains(db, ann.id)


async def test_ratings_and_buttons_survive_a_restart(club, ann):
    await ann.rate_all(FAMILY[:2])
    reply = await ann.slash("rate", title="Fargo", stars=4)
    await club.restart()
    await reply.press("Undo")
    assert await ann.ratings() == {"Toy Story": 5, "Finding Nemo": 5}


async def test_ratings_follow_the_member_into_dms(ann):
    await ann.slash("rate", title="Fargo", stars=4)
    reply = await ann.slash_in_dm("rate", title="Jaws", stars=3)
    assert "Share" not in reply.labels
    assert (await ann.slash_in_dm("ratings")).titles == ["Jaws", "Fargo"]
    await reply.press("Undo")
    assert await ann.ratings() == {"Fargo": 4}


async def test_share_posts_the_rating_without_the_notes(ann):
    await ann.slash("rate", title="Fargo", stars=2)
    shared = await (await ann.slash("rate", title="Fargo", stars=4)).press("Share")
    assert not shared.private
    assert shared.text == f"-# Shared by <@{ann.id}>\nRated **Fargo** (1996) ★★★★"


async def test_a_mistyped_own_film_leaves_the_suggestions_with_its_rating(ann):
    reply = await ann.slash("rate", title="Qzxv Wplk", stars=4)
    await reply.fill_in("Add it", title="Qzxv Wplk", year="2024")
    assert "Qzxv" in str(await ann.suggestions("rate", "title", "Qzxv"))
    await reply.press("Undo")
    assert "Qzxv" not in str(await ann.suggestions("rate", "title", "Qzxv"))


@pytest.mark.parametrize(("stars", "stays"), [(5, False), (1, True)])
async def test_only_a_low_rating_leaves_a_film_under_not_for_me(ann, stars, stays):
    await (await ann.slash("film", title="Fargo")).press("Not for me")
    reply = await ann.slash("rate", title="Fargo", stars=stars)
    assert (await ann.entries())["Fargo"].has("dismissed") == stays
    await reply.press("Undo")
    assert (await ann.entries())["Fargo"].has("dismissed")


def test_namesakes_of_one_year_get_different_buttons():
    films = [
        Film(1, "Hamlet", 2000, (), directors=("Michael Almereyda",)),
        *(Film(n, "Hamlet", 2000, ()) for n in (2, 3)),
    ]
    assert text.labels(films) == ["Hamlet (2000) · Michael Almereyda", "Hamlet (2000)", "Hamlet (2000) · 3"]


async def test_a_new_film_is_not_taken_for_an_older_lookalike(ann):
    for title in ("Hamnet", "Heretic", "The Odyssey", "Hit Man", "Dune: Part One"):
        reply = await ann.slash("rate", title=title, stars=4)
        assert "Rated" not in reply.text or "(202" in reply.text, reply.text
    assert {"Hamnet", "Heretic", "Hit Man", "Dune"} <= set(await ann.ratings())
