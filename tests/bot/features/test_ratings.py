from tests.bot.club import FAMILY, HORROR


async def test_an_empty_list_says_what_would_fill_it(ann):
    assert "**Seen it**" in (await ann.slash("ratings", show="seen")).text


async def test_an_empty_list_says_how_to_start(ann):
    assert "/rate" in (await ann.slash("ratings")).text


async def test_pages_sorting_and_histogram(ann):
    await ann.rate_all(HORROR, 2)
    await ann.rate_all(FAMILY, 4)
    await ann.rate_all(["Fargo"], 5)
    reply = await ann.slash("ratings")
    assert reply.private
    assert "11 films · average 3.2 · page 1 of 2" in reply.text
    assert reply.titles[0] == "Fargo"
    assert (await reply.file("ratings.png")).startswith(b"\x89PNG")
    assert (await reply.press("Next")).titles == ["Halloween"]
    assert (await reply.choose("Order", "Lowest")).titles[0] == "The Evil Dead"
    assert (await reply.choose("Order", "By year")).titles[0] == "Finding Nemo"
    assert (await ann.slash("ratings", sort="title")).titles[:2] == ["Aladdin", "The Evil Dead"]


async def test_change_remove_and_undo(ann):
    await ann.rate_all(["Fargo", "Jaws"], 4)
    reply = await ann.slash("ratings")
    await reply.choose("Change or remove", "Fargo")
    await reply.press("2.5 ★")
    assert await ann.ratings() == {"Fargo": 2.5, "Jaws": 4}
    await reply.choose("Change or remove", "Jaws")
    await reply.press("Remove")
    assert await ann.ratings() == {"Fargo": 2.5}
    await reply.press("Undo")
    assert await ann.ratings() == {"Fargo": 2.5, "Jaws": 4}


async def test_a_dismissal_can_be_taken_back_later(ann, bob):
    # From its card, as a film that was among the picks is held back for a while anyway.
    dismissed = (await bob.slash("recommend")).titles[0]
    await (await ann.slash("film", title=dismissed)).press("Not for me")
    assert dismissed not in (await ann.slash("recommend")).titles
    reply = await (await ann.slash("ratings")).choose("List", "Not for me (1)")
    await reply.choose("Change or remove", dismissed)
    await reply.press("Remove")
    assert (await ann.slash("recommend")).titles[0] == dismissed


async def test_sorting_by_title_passes_over_an_article(ann):
    titles = ["Alien", "A Beautiful Mind", "The Big Lebowski", "Fargo"]
    await ann.rate_all(titles)
    assert (await ann.slash("ratings", sort="title")).titles == titles
