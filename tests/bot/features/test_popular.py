from bot.ui import charts

PNG = b"\x89PNG"


async def test_top_ten_with_a_chart_for_everyone(ann):
    reply = await ann.slash("popular")
    assert not reply.private
    assert len(reply.titles) == 10
    assert reply.titles[:2] == ["Parasite", "Interstellar"]
    assert (await reply.file("popular.png")).startswith(PNG)
    first_page = reply.titles
    await reply.press("More")
    assert "11. " in reply.text
    assert not set(first_page) & set(reply.titles)


async def test_sci_fi_and_science_fiction_are_one_genre(ann):
    short, long = await ann.slash("popular", genre="sci-fi"), await ann.slash("popular", genre="Science Fiction")
    assert short.titles == long.titles
    assert "Inception" in short.titles


async def test_genres_autocomplete_one_after_another(ann):
    assert [choice["value"] for choice in await ann.suggestions("popular", "genre", "hor")] == ["Horror"]
    assert [choice["value"] for choice in await ann.suggestions("popular", "genre", "Horror, com")] == [
        "Horror, Comedy"
    ]


async def test_anyone_rates_from_the_list_but_only_its_owner_turns_it(ann, bob):
    reply = await ann.slash("popular")
    stars = await reply.by(bob).choose("Seen one?", "Parasite")
    assert stars.private
    await stars.press("4 ★")
    assert (await bob.ratings(), await ann.ratings()) == ({"Parasite": 4}, {})
    refusal = await reply.by(bob).press("More")
    assert refusal.private
    assert "someone else's" in refusal.text
    assert "1. " in reply.text


async def test_trending_follows_members_once_five_are_behind_a_film(club):
    people = [club.join(f"member{number}") for number in range(5)]
    for person in people[:4]:
        await person.slash("rate", title="Nosferatu 1922", stars=4)
    assert "Nosferatu" not in (await people[0].slash("popular", by="trending")).titles
    await people[4].slash("rate", title="Nosferatu 1922", stars=4)
    trending = await people[0].slash("popular", by="trending")
    assert (trending.titles[0], len(trending.titles)) == ("Nosferatu", 10)
    assert "Nosferatu" not in (await people[0].slash("popular", by="trending", genre="comedy")).titles


async def test_members_counts_are_not_dwarfed_by_the_datasets_in_the_trending_chart(club, ann, monkeypatch):
    for number in range(7):  # the sixth and the seventh must not show
        await club.join(f"member{number}").slash("rate", title="Nosferatu 1922", stars=4)
    drawn = []
    monkeypatch.setattr(charts, "bar_chart", lambda bars: drawn.extend(bars) or PNG)
    await ann.slash("popular", by="trending")
    assert drawn[0].caption == "5 members"
    assert drawn[0].value == max(bar.value for bar in drawn)


async def test_box_office_is_not_offered_where_the_catalogue_has_none(ann):
    offered = [choice["value"] for choice in await ann.suggestions("popular", "by", "")]
    assert offered == ["popular", "top-rated", "most-rated", "trending", "server"]
    assert "### Top rated" in (await ann.slash("popular", by="top rated")).text
    assert "Most rated, Trending, This server" in (await ann.slash("popular", by="length")).text
    assert "no box-office figures" in (await ann.slash("popular", by="box-office")).text


async def test_a_films_main_genre_comes_first(ann):
    assert "-# Horror, Sci-Fi ·" in (await ann.slash("film", title="Alien 1979")).text
    assert "-# Sci-Fi, Action" in (await ann.slash("film", title="The Matrix")).text


async def test_imax_is_neither_offered_nor_shown_as_a_genre(ann):
    assert "IMAX" not in [choice["value"] for choice in await ann.suggestions("popular", "genre", "")]
    card = await ann.slash("film", title="Inception")
    assert "Thriller" in card.text
    assert "IMAX" not in card.text
    assert "Inception" in (await ann.slash("popular", genre="imax")).titles


async def test_orders_that_count_ratings_say_so_and_point_to_one_that_has_new_films(ann):
    for by in ("top-rated", "most-rated"):
        assert "mostly of older films" in (await ann.slash("popular", by=by)).text
        assert "`by:Popular`" in (await ann.slash("popular", by=by, from_year=2020)).text
