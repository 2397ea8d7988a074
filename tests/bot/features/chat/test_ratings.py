"""Ratings in conversation, and putting them right."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from data.store import films


async def sources(person):
    return {entry.source for entry in (await person.entries()).values()}


async def test_the_context_menu_reads_only_ones_own_message(club, ann, bob):
    assert await ann.say("loved Alien, Jaws 3/5") is None
    refusal = bob.seeing(await bob.actor.context_menu(club.channel, "Rate the films in this", ann.said))
    assert "your own messages" in refusal.text
    reply = ann.seeing(await ann.actor.context_menu(club.channel, "Rate the films in this", ann.said))
    assert reply.private
    assert (await ann.ratings(), await bob.ratings()) == ({"Alien": 5, "Jaws": 3}, {})
    assert await sources(ann) == {"conversation"}


async def test_undo_restores_earlier_ratings_after_a_restart_and_only_for_the_author(club, ann, bob):
    await ann.slash("rate", title="Alien", stars=2)
    reply = await ann.mention("Alien 5/5, Jaws 3/5")
    await club.restart()
    assert "someone else's" in (await reply.by(bob).press("Undo")).text
    await reply.press("Undo")
    assert await ann.ratings() == {"Alien": 2}
    assert "Undone" in reply.text
    assert "★" not in reply.text


async def test_an_earlier_rating_is_shown_only_in_private(ann):
    await ann.slash("rate", title="Alien", stars=1.5)
    reply = await ann.mention("Alien 5/5")
    assert "½" not in reply.text
    shown = await reply.press("Show me")
    assert shown.private
    assert "Alien was ★½" in shown.text
    assert "was ★★★★★" in (await ann.dm("Alien 3/5")).text


async def test_stars_can_be_changed_for_one_film_of_several(ann):
    reply = await ann.mention("Alien 5/5, Jaws 3/5")
    for label in ("Change stars", "Jaws (1975)", "1.5 ★"):
        await reply.press(label)
    assert await ann.ratings() == {"Alien": 5, "Jaws": 1.5}
    assert "**Jaws** (1975) ★½" in reply.text
    assert await sources(ann) == {"conversation"}
    await reply.press("Undo")
    assert await ann.ratings() == {}


async def test_wrong_film_takes_the_rating_back_and_offers_the_remake(ann):
    reply = await ann.mention("Alien 5/5, The Thing 4/5")
    await reply.press("Wrong film")
    await reply.press("The Thing (1982)")
    assert await ann.ratings() == {"Alien": 5}
    await reply.press("The Thing (2011)")
    assert "**The Thing** (2011) ★★★★" in reply.text
    assert await ann.ratings() == {"Alien": 5, "The Thing": 4}
    assert await sources(ann) == {"conversation"}


async def test_the_right_film_can_be_typed(ann):
    reply = await ann.dm("Alien 4/5")
    await reply.press("Wrong film")
    await reply.fill_in("Type it again", title="Qzxvq")
    assert "could not find “Qzxvq”" in reply.text
    assert await ann.ratings() == {}
    await reply.fill_in("Type it again", title="aliens")
    assert await ann.ratings() == {"Aliens": 4}
    assert await sources(ann) == {"conversation"}


async def test_a_correction_to_a_film_of_the_same_message_leaves_one_line(ann):
    await ann.slash("rate", title="Jaws", stars=1)
    reply = await ann.dm("Alien 4/5, Jaws 3/5")
    await reply.press("Wrong film")
    await reply.press("Alien (1979)")
    await reply.fill_in("Type it again", title="Jaws")
    assert (reply.titles, await ann.ratings()) == (["Jaws"], {"Jaws": 4})
    await reply.press("Undo")
    assert await ann.ratings() == {"Jaws": 1}


async def test_rocky_4_is_a_question(ann, bob):
    first, sequel = await ann.mention("Rocky 4"), await bob.mention("Rocky 4")
    assert first.titles == ["Rocky IV", "Rocky"]
    assert await ann.ratings() == {}
    await first.press("★★★★ for Rocky (1976)")
    await sequel.press("Rocky IV (1985)")
    await sequel.press("3 ★")
    assert (await ann.ratings(), await bob.ratings()) == ({"Rocky": 4}, {"Rocky IV": 3})


async def test_questions_come_one_at_a_time_beside_what_was_saved(ann):
    reply = await ann.mention("Alien 5/5\nRocky 4\nJaws 2")
    assert "1 more to ask" in reply.text
    await reply.press("Skip")
    await reply.press("Jaws 2 (1978)")
    await reply.press("Skip")
    assert (reply.titles, await ann.ratings()) == (["Alien"], {"Alien": 5})


async def test_an_unknown_film_keeps_its_button_through_redraws_and_restarts(club, ann):
    reply = await ann.mention("Alien 5/5\nQzxv Wplk (2024) 4/5")
    assert "“Qzxv Wplk (2024)”" in reply.text
    await club.restart()
    for label in ("Change stars", "3 ★"):
        await reply.press(label)
    await reply.fill_in("Add it: Qzxv Wplk (2024)", title="Qzxv Wplk", year="2024")
    assert (reply.titles, await ann.ratings()) == (["Alien", "Qzxv Wplk"], {"Alien": 3, "Qzxv Wplk": 4})
    assert "not saved" not in reply.text
    await reply.press("Undo")
    assert await ann.ratings() == {}


async def test_a_long_list_is_saved_whole_and_paged(club, ann):
    model = club.bot.services.film_service.model
    films = [model.film(pick.movie_id) for pick in model.popular(n=40)]
    lines = [f"{film.title} ({film.year}) 4/5" for film in films] + [
        f"Qzxv{'k' * n} Wplk (2024) 3/5" for n in range(20)
    ]
    reply = await ann.dm("\n".join(lines))
    assert len(await ann.ratings()) == 40
    await reply.press("Next")
    await reply.press("Change stars")
    await reply.press(reply.labels[2])
    await reply.press("1 ★")
    assert (await ann.ratings())[films[17].title] == 1
    assert "16–30" in reply.text
    await reply.press("Undo")
    assert await ann.ratings() == {}


async def test_undo_after_change_stars_restores_the_stars(ann):
    reply = await ann.dm("Alien 5/5")
    for label in ("Change stars", "3 ★", "Change stars", "2 ★"):
        await reply.press(label)
    await ann.dm("undo")
    assert await ann.ratings() == {"Alien": 3}
    await reply.press("Wrong film")
    assert "I took that back" in reply.text
    assert await ann.ratings() == {}


async def test_wrong_film_on_an_older_reply_says_that_it_took_nothing(ann):
    for reply in (await ann.dm("Alien 4/5"), await ann.slash("rate", title="Alien", stars=3)):
        await ann.slash("rate", title="Alien", stars=5)
        await reply.press("Wrong film")
        assert "has changed since, so I left it" in reply.text
        assert await ann.ratings() == {"Alien": 5}


async def test_wrong_film_never_lands_on_the_rejected_film_and_keeps_offering(ann, bob):
    for person, reply in ((ann, await ann.dm("Alien 4/5")), (bob, await bob.slash("rate", title="Alien", stars=4))):
        await reply.press("Wrong film")
        await reply.fill_in("Type it again", title="Alien")
        assert await person.ratings() == {}
        await reply.press("Aliens (1986)")
        await reply.press("Wrong film")
        assert len(reply.titles) > 2
        await reply.fill_in(next(label for label in reply.labels if "Add it" in label), title="Aliens", year="1986")
        assert "Only you see this film" in reply.text
        assert await person.ratings() == {"Aliens": 4}


async def test_every_film_or_series_that_is_named_is_in_the_reply(ann):
    reply = await ann.dm("loved Jaws, Alien not really, hated Heat\nBreaking Bad 5/5")
    assert await ann.ratings() == {"Jaws": 5, "Heat": 1}
    assert "Breaking Bad is a series" in reply.text
    assert "no rating for Alien" in reply.text
    for label in ("Rate Alien (1979)", "2 ★"):
        await reply.press(label)
    assert (await ann.ratings())["Alien"] == 2
    assert "no rating for" not in reply.text


async def test_a_rating_with_its_day_goes_in_the_diary(ann):
    reply = await ann.dm("Rewatched Alien last night, 4.5. Jaws 3/5")
    assert reply.text.count("in your diary") == 1
    for label in ("Change stars", "Alien (1979)", "4 ★"):
        await reply.press(label)
    entries = await ann.entries()
    [viewing] = entries["Alien"].viewings
    assert (viewing.day, viewing.stars, viewing.rewatch) == (datetime.now(UTC).date() - timedelta(days=1), 4, True)
    assert (entries["Alien"].stars, entries["Jaws"].viewings) == (4, ())
    await reply.press("Undo")
    assert await ann.entries() == {}


async def test_a_day_before_the_films_year_is_dropped_and_the_rating_kept(club, ann):
    yesterday = datetime.now(UTC).date() - timedelta(days=1)
    years = {club.film("Alien").movie_id: yesterday.year + 1, club.film("Jaws").movie_id: yesterday.year}
    async with club.bot.services.store.writing() as db:
        records = await films.read(db, years)
        await films.update(db, {film_id: replace(records[film_id], year=year) for film_id, year in years.items()})
    assert "in your diary" not in (await ann.dm("Watched Alien last night, 4/5")).text
    assert "in your diary" in (await ann.dm("Watched Jaws last night, 3/5")).text
    entries = await ann.entries()
    assert (entries["Alien"].stars, entries["Alien"].viewings) == (4, ())
    assert [viewing.day for viewing in entries["Jaws"].viewings] == [yesterday]


async def test_a_feeling_that_the_vocabulary_lacks_takes_one_tap(ann):
    reply = await ann.dm("Hereditary fucked me up")
    assert await ann.ratings() == {}
    await reply.press("4.5 ★")
    assert await ann.ratings() == {"Hereditary": 4.5}
