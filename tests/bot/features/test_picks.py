import pytest

from tests.bot.club import FAMILY, HORROR


def picks(reply):
    """The page's films, without one that the status line names."""
    return reply.titles[:5]


def films_of(club, reply):
    lines = [line for line in reply.text.splitlines() if line.startswith("**")]
    return [club.film(line.split(" · ")[0].replace("*", "")) for line in lines]


async def test_different_tastes_get_fitting_lists_that_last_over_a_restart(club, ann, bob):
    await ann.rate_all(HORROR)
    await bob.rate_all(FAMILY)
    await club.restart()
    scary, gentle = await ann.slash("recommend"), await bob.slash("recommend")
    assert scary.private
    assert not set(scary.titles) & set(gentle.titles)
    assert sum("Horror" in film.genres for film in films_of(club, scary)) >= 3
    assert sum("Children" in film.genres for film in films_of(club, gentle)) >= 3
    assert not any("Horror" in film.genres for film in films_of(club, gentle))
    assert scary.text.count(" for you\n") == scary.text.count("Because you loved") == 5


async def test_without_ratings_it_shows_popular_films_and_how_to_make_them_personal(ann):
    reply = await ann.slash("recommend")
    assert "Parasite" in reply.titles
    assert "/start" in reply.text
    assert "**Seen it**" in reply.text
    assert "Seen it" in reply.labels
    assert "for you" not in reply.text


async def test_a_pick_is_rated_on_the_spot_and_its_slot_refills(ann):
    reply = await ann.slash("recommend")
    before = picks(reply)
    await reply.press("Seen it", nth=2)
    await reply.press("4.5 ★")
    after = picks(reply)
    assert await ann.ratings() == {before[2]: 4.5}
    assert after[2] not in before
    assert after[:2] + after[3:] == before[:2] + before[3:]
    assert "Opt out" in reply.labels


async def test_the_fullest_page_fits(ann):
    reply = await ann.slash("recommend")
    await reply.press("More")
    await reply.press("Seen it")
    await reply.press("5 ★")
    assert {"Undo", "Back", "More", "Share", "Opt out"} <= set(reply.labels)


@pytest.mark.parametrize(("label", "mark"), [("Seen it", "seen"), ("Save", "saved"), ("Not for me", "dismissed")])
async def test_marks_last_and_can_be_undone(club, ann, label, mark):
    await ann.rate_all(HORROR[:2])
    reply = await ann.slash("recommend")
    before = picks(reply)
    await (reply.choose(label, before[0]) if mark == "dismissed" else reply.press(label))
    if mark == "seen":
        await reply.press("No stars")
    assert before[0] not in picks(reply)
    assert len(picks(reply)) == 5
    await club.restart()
    assert (await ann.entries())[before[0]].has(mark)
    assert before[0] not in (await ann.slash("recommend")).titles
    await reply.press("Undo")
    assert picks(reply) == before


async def test_a_pick_has_its_runtime_director_pitch_and_the_genre_asked_for(club, ann):
    await ann.rate_all(["Hereditary", "Past Lives"])
    reply = await ann.slash("recommend", genre="mystery")
    for film in films_of(club, reply):
        assert film.pitch[:20] in reply.text.replace("\\", "")
        assert film.directors[0] in reply.text
    assert reply.text.count("-# Mystery, ") == reply.text.count(" min · ") == 5
    assert "model-written" in reply.text
    assert len(reply.labels) <= 15


async def test_picks_that_are_passed_over_give_way_also_after_a_restart(club, ann):
    await ann.rate_all(HORROR)
    first = picks(await ann.slash("recommend"))
    await ann.slash("like", title="Alien")
    await club.restart()
    later = [picks(await ann.slash("recommend")) for _ in range(3)]
    assert len({title for page in later for title in page} - set(first)) >= 5


async def test_surprise_me_reaches_far_down_and_keeps_the_filters(club, ann):
    await ann.rate_all(HORROR)
    reply = await ann.slash("recommend", genre="horror")
    drawn = [film for _ in range(4) for film in films_of(club, await reply.press("Surprise me"))]
    assert all("Horror" in film.genres for film in drawn)
    assert len({film.movie_id for film in drawn}) >= 12


async def test_more_never_repeats_and_back_returns(ann):
    await ann.rate_all(FAMILY[:2])
    reply = await ann.slash("recommend")
    pages = [picks(reply)]
    for _ in range(2):
        pages.append(picks(await reply.press("More")))
    assert len({title for page in pages for title in page}) == 15
    assert picks(await reply.press("Back")) == pages[1]


async def test_a_narrow_request_fills_its_page_and_keeps_its_filters(club, ann):
    await ann.rate_all(HORROR[:2])
    reply = await ann.slash("recommend", genre="western", without="comedy, war", from_year=1950, to_year=1975)
    assert "Western · no Comedy or War · 1950–1975" in reply.text
    found = films_of(club, reply) + films_of(club, await reply.press("More"))
    assert len(found) == 10
    assert all(
        "Western" in f.genres and not {"Comedy", "War"} & set(f.genres) and 1950 <= f.year <= 1975 for f in found
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"genre": "polka"}, "Comedy"),
        ({"from_year": 2029}, "from 2025"),
    ],
)
@pytest.mark.parametrize("command", ["recommend", "popular"])
async def test_a_filter_that_cannot_be_served_is_refused_in_words(ann, command, options, words):
    reply = await ann.slash(command, **options)
    assert words in reply.text
    assert reply.private
    assert not reply.titles


async def test_like_lists_kindred_films_and_marks_those_seen(ann):
    await ann.slash("rate", title="Aliens", stars=4)
    reply = await ann.slash("like", title="Alien")
    assert "Films like Alien (1979)" in reply.text
    assert reply.titles[0] == "Aliens"
    assert "You gave it ★★★★" in reply.text
    second = reply.titles[1]
    await reply.press("Seen it", nth=1)
    await reply.press("No stars")
    assert reply.titles[1] == second
    assert "✓ Seen" in reply.text


async def test_like_names_what_the_films_share(ann):
    reply = await ann.slash("like", title="Toy Story")
    assert "In common: John Lasseter, Pixar" in reply.text


async def test_like_keeps_its_filters_through_the_chooser(club, ann):
    reply = await ann.slash("like", title="harry potter and the", to_year=1990)
    await reply.press(reply.labels[0])
    assert [film.year <= 1990 for film in films_of(club, reply)] == [True] * 5


async def test_a_rating_leads_to_picks_in_one_tap(ann):
    rated = await ann.slash("rate", title="Alien", stars=5)
    assert "Because you loved Alien" in (await rated.press("My picks")).text
    assert (await rated.press("More like this")).titles[0] == "Aliens"


async def test_film_card_predicts_explains_and_takes_a_rating(ann):
    await ann.slash("rate", title="Alien", stars=5)
    card = await ann.slash("film", title="Aliens")
    assert card.private
    assert all(words in card.text for words in ("Aliens (1986)", "Sci-Fi", "for you", "Because you loved Alien"))
    await card.press("Rate")
    await card.press("3.5 ★")
    assert "You gave it ★★★½" in card.text
    assert await ann.ratings() == {"Alien": 5, "Aliens": 3.5}


async def test_film_card_gives_no_reason_that_played_no_part(ann):
    await ann.slash("rate", title="Alien", stars=5)
    card = await ann.slash("film", title="Pretty Woman")
    assert "Because" not in card.text
    assert "for you" in card.text
    assert card.text.count(" ratings") == 1


async def test_only_a_well_liked_film_is_called_so(ann):
    await ann.rate_all(["Aftersun"])
    for title, said in [("Heat 1995", "Well liked"), ("Dragonball Evolution", "Not much liked")]:
        assert f"{said} by viewers today" in (await ann.slash("film", title=title)).text


async def test_going_by_the_fans_of_a_film_without_ratings_says_what_to_do(ann):
    assert "Try `/like` without `by`" in (await ann.slash("like", title="Anora", by="fans")).text


async def test_a_pitch_is_called_model_written_wherever_it_goes(ann):
    tonight = await (await ann.slash("watchlist", add="Heat 1995")).press("Pick one for me")
    for card in (await ann.slash("recommend"), tonight):
        assert "model-written" in card.text
        assert "model-written" in (await card.press("Share")).text
