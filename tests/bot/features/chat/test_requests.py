"""Requests in conversation, and what a channel may see of their answers."""

import re

from bot import create_assistant
from tests.bot.club import FAMILY, HORROR


async def test_a_dm_gets_what_the_slash_command_would_answer(ann):
    await ann.rate_all(HORROR)
    await ann.slash("watchlist", add="Heat")
    commands = {
        "popular horror": ("popular", {"genre": "horror"}),
        "would I enjoy Zodiac?": ("film", {"title": "Zodiac"}),
        "who directed zodiac": ("film", {"title": "Zodiac"}),
        "what's on my watchlist?": ("watchlist", {}),
        "what's my top rated film": ("ratings", {"sort": "highest"}),
    }
    for message, (command, options) in commands.items():
        assert (await ann.dm(message)).text == (await ann.slash_in_dm(command, **options)).text


async def test_in_a_channel_anything_personal_is_behind_show_me(club, ann, bob):
    await ann.rate_all([*HORROR, "Casino"])
    for message in ("something like Heat", "recommend a comedy", "would I enjoy Zodiac?", "would I enjoy Casino?"):
        reply = await ann.mention(message)
        assert reply.text == (await bob.mention(message)).text
        assert "someone else's" in (await reply.by(bob).press("Show me")).text
        shown = await reply.press("Show me")
        assert shown.private
        assert "★" in shown.text
        assert "★" not in reply.text
    assert len((await ann.mention("something like Heat")).titles) == 5
    assert (await ann.mention("popular horror")).text == (await ann.slash("popular", genre="horror")).text


async def test_a_rating_and_a_request_can_come_together(ann):
    reply = await ann.mention("loved Heat, anything like it?")
    assert await ann.ratings() == {"Heat": 5}
    assert "Films like Heat (1995)" in (await reply.press("Show me")).text


async def test_a_doubtful_or_unknown_title_is_asked_about(ann):
    reply = await ann.mention("who directed harry potter")
    shown = await reply.press(reply.labels[0])
    assert shown.private
    assert shown.text.startswith("### Harry Potter")
    unknown = await ann.mention("would I enjoy Qzxv Wplk?")
    assert "could not find “Qzxv Wplk”" in unknown.text
    assert (await unknown.press("Look it up: Qzxv Wplk")).private


async def test_undo_takes_back_the_last_change_without_naming_it_in_a_channel(ann):
    assert "nothing to undo" in (await ann.mention("undo")).text
    await ann.rate_all(FAMILY[:2])
    reply = await ann.mention("undo")
    assert await ann.ratings() == {"Toy Story": 5}
    assert "Nemo" not in reply.text
    assert "**Finding Nemo** (2003) · Not rated" in (await reply.press("Show me")).text
    assert "Toy Story" in (await ann.dm("undo")).text
    assert await ann.ratings() == {}


async def test_what_should_we_watch_opens_a_group_in_the_channel(club, ann):
    assert "Join" in (await ann.mention("what should we watch?")).labels
    assert "only works in a server" in (await ann.dm("what should we watch?")).text
    await ann.say("what should we watch?")
    offer = ann.seeing(await ann.actor.context_menu(club.channel, "Rate the films in this", ann.said))
    group = await offer.press("Choose together")
    assert (offer.private, group.private, "Join" in group.labels) == (True, False, True)


def films_in(club, reply):
    return [club.film(f"{title} ({year})") for title, year in re.findall(r"\*\*([^*\n]+)\*\* \((\d{4})\)", reply.text)]


async def test_a_request_says_what_was_understood_and_why_each_film_fits(club, ann):
    reply = await ann.slash("ask", words="a 90s heist film under two hours, no comedy, with a qzxvwplk")
    assert reply.private
    assert "heist · no comedy · 1990 to 1999 · up to 2 h 00 min" in reply.text
    assert "I could not use “qzxvwplk”" in reply.text
    films = films_in(club, reply)
    assert len(films) == 5
    assert all(1990 <= film.year <= 1999 and film.minutes <= 120 and "Comedy" not in film.genres for film in films)
    assert reply.text.count("Heist") >= 4


async def test_discord_and_python_give_the_same_films(ann):
    assistant, message = create_assistant(), "like Alien but funnier"
    titles = [assistant.model.film(pick.movie_id).title for pick in assistant.picks([message], n=5)]
    assert (await ann.dm(message)).titles == (await ann.mention(message)).titles == titles


async def test_what_was_seen_stays_out_of_a_private_list_only(ann):
    first = (await ann.mention("a heist film")).titles
    await ann.rate_all(first[:1])
    assert (await ann.mention("a heist film")).titles == first
    assert first[0] not in (await ann.dm("a heist film")).titles


async def test_follow_ups_build_on_the_last_request_also_after_a_restart(club, ann):
    first = await ann.dm("a horror film")
    await club.restart()
    more = await ann.dm("more")
    assert len({*first.titles, *more.titles}) == 10
    newer = films_in(club, await ann.dm("newer"))
    assert min(film.year for film in newer) > sorted(film.year for film in films_in(club, more))[2]
    mild = await ann.dm("less gory")
    assert all("Horror" in film.genres and "gory" not in film.tags for film in films_in(club, mild))
    rest = await ann.dm("not that one")
    assert mild.titles[0] not in rest.titles
    assert (await ann.dm("why?")).titles == rest.titles
    await ann.dm("save the second one")
    assert [title for title, entry in (await ann.entries()).items() if entry.has("saved")] == [rest.titles[1]]
    fresh = await ann.dm("seen them all")
    assert set(fresh.titles).isdisjoint(rest.titles)
    assert {title for title, entry in (await ann.entries()).items() if entry.has("seen")} == set(rest.titles)
    assert "horror" not in (await ann.dm("a western")).text


async def test_a_place_in_the_list_follows_its_buttons(ann):
    second_page = await (await ann.dm("a western")).press("More")
    assert (await ann.dm("tell me about the first one")).text.startswith(f"### {second_page.titles[0]}")


async def test_it_is_the_film_that_was_last_spoken_of(ann):
    await ann.dm("I loved Heat")
    assert "Films like Heat (1995)\n-# funny" in (await ann.dm("something like it, but funnier")).text


async def test_a_reply_builds_on_the_message_replied_to_and_channels_are_apart(club, ann, bob):
    westerns = await ann.mention("a western")
    await ann.mention("a musical")
    for person in (ann, bob):
        assert "western · from" in (await person.say("newer", reply_to=westerns.message.message)).text
    assert "western" not in (await ann.dm("newer")).text


async def test_a_channel_learns_nothing_from_a_follow_up_to_a_private_list(ann):
    await ann.rate_all(HORROR)
    private = await ann.slash("ask", words="a western")
    for message in ("save the first one", "why?", "who directed the second one", "newer"):
        reply = await ann.mention(message)
        assert not reply.titles
        assert "western" not in reply.text.lower()
        if "Show me" in reply.labels:
            assert (await reply.press("Show me")).private
    assert (await ann.entries())[private.titles[0]].has("saved")


async def test_my_own_films(ann):
    await ann.rate_all(["Fargo", "Heat"], stars=4)
    assert (await ann.dm("what did I give Fargo?")).text.startswith("You gave it ★★★★")
    assert "★" not in (await ann.mention("what did I give Fargo?")).text
    removed = await ann.mention("remove my rating of Fargo")
    assert await ann.ratings() == {"Heat": 4}
    await removed.press("Undo")
    assert await ann.ratings() == {"Fargo": 4, "Heat": 4}
    await ann.dm("add Alien and Airplane! to my watchlist")
    assert set((await ann.dm("pick something from my watchlist")).titles) == {"Alien", "Airplane!"}
    assert (await ann.dm("a comedy from my watchlist")).titles == ["Airplane!"]
    hidden = await ann.mention("a comedy from my watchlist")
    assert (hidden.titles, (await hidden.press("Show me")).titles) == ([], ["Airplane!"])
    assert set((await ann.dm("what should I rewatch")).titles) == {"Fargo", "Heat"}
    assert set((await ann.dm("Alien or Heat tonight?")).titles) == {"Alien", "Heat"}


async def test_what_usher_cannot_do_is_said_with_the_nearest_thing(ann):
    for message, said in {"a horror on Netflix": "streaming services", "any good tv shows?": "no series"}.items():
        reply = await ann.dm(message)
        assert said in reply.text.splitlines()[0]
        assert len(reply.titles) == 5
    assert "Search JustWatch" in (await ann.mention("where can I stream Heat")).labels


async def test_a_groups_card_is_steered_by_its_members(club, ann, bob):
    group = await ann.slash("group")
    await group.press("Join")
    steered = await ann.mention("something lighter, under two hours")
    assert "What should we watch?" in steered.text
    assert all(film.minutes <= 120 for film in films_in(club, steered))
    assert "Press Join first" in (await bob.say("no comedy", reply_to=steered.message.message)).text
    again = await ann.say("no comedy", reply_to=steered.message.message)
    assert "light · no comedy · up to 2 h" in again.text
    assert all(film.minutes <= 120 and "Comedy" not in film.genres for film in films_in(club, again))
    assert "What should we watch?" not in (await bob.mention("newer")).text


async def test_a_follow_up_may_ask_for_one_film_or_for_a_director(ann):
    first = (await ann.dm("a comedy")).titles[0]
    assert (await ann.dm("sure, just pick one for me")).text.startswith(f"I would go with this one.\n### {first}")
    await ann.dm("who directed Casino?")
    assert "Martin Scorsese" in (await ann.dm("nice, what else of his should i see")).text


async def test_a_public_list_has_a_blank_line_between_films(ann):
    assert (await ann.mention("something like Heat")).text.count("\n\n**") >= 4


async def test_a_question_about_a_film_is_answered_above_its_card(ann):
    for question, answer in {
        "is Jaws ok for a 7 year old?": "Probably not at age 7.",
        "is The Handmaiden in english": "It is in Korean and Japanese.",
        "does Knives Out have a sequel": "The series, in order of release: Knives Out (2019), Glass Onion (2022)",
        "did Moonlight win best picture?": "My model-written guide lists it as best picture winner",
        "what is the rotten tomatoes score for Heat": "I have no figures from Rotten Tomatoes",
        "which is shorter, Heat or Collateral?": "This is the shortest of them.\n### Collateral",
    }.items():
        assert (await ann.dm(question)).text.startswith(answer)
    assert await ann.ratings() == {}


async def test_stars_say_whether_a_request_beside_them_wants_more_of_the_same(ann):
    assert "Films like Whiplash" in (await ann.dm("Whiplash 5/5. what else has that kind of intensity")).text
    assert "unlike Barbie" in (await ann.dm("Barbie 2/5. suggest a comedy")).text
    assert await ann.ratings() == {"Whiplash": 5, "Barbie": 2}


async def test_which_of_those_chooses_from_the_list(ann):
    shown = (await ann.dm("florence pugh movies")).titles
    assert "Midsommar" in shown
    assert set() < set((await ann.dm("which of those is the least disturbing")).titles) <= set(shown) - {"Midsommar"}


async def test_a_command_takes_a_kind_of_film_for_a_genre(club, ann):
    reply = await ann.slash("recommend", genre="anime")
    assert len(reply.titles) == 5
    assert all("anime" in film.tags for film in films_in(club, reply))


async def test_refusing_something_distressing_is_cautious_and_says_that_it_may_miss(club, ann):
    for message in ("revenge thriller but no sexual assault in it please, thats a hard line", "more"):
        reply = await ann.dm(message)
        assert "I cannot be sure that these are free of “sexual violence”" in reply.text
        films = films_in(club, reply)
        assert len(films) == 5
        for film in films:
            assert film.age < 18
            assert {"sexual violence", "torture", "abuse", "sex work", "disturbing"}.isdisjoint(film.tags)
    assert "I cannot be sure" in (await ann.dm("is there sexual assault in Heat?")).text


async def test_a_refusal_covers_what_goes_with_it(club, ann):
    for message, related in {
        "sci fi movies but no spaceships": {"aliens", "space"},
        "like Interstellar but less crying": {"grief", "child death", "sad"},
        "a comedy with no romance": {"romantic", "first love", "wedding"},
    }.items():
        films = films_in(club, await ann.dm(message))
        assert len(films) == 5
        assert all(related.isdisjoint(film.tags) for film in films)


async def test_what_is_only_mentioned_or_allowed_is_no_limit(ann):
    assert "1970 to 1979" not in (await ann.dm("a comedy for two people in their late seventies")).text
    assert "-# horror\n" in (await ann.dm("a horror film, can be in english too")).text
    assert "hidden gems" in (await ann.dm("underrated stuff, i've done the imdb top 250")).text
    assert "no series" not in (await ann.dm("that movie where the guy lives in a tv show")).text


async def test_having_seen_some_of_a_list_brings_others(ann):
    assert {"Shaun of the Dead", "Zombieland"} <= set((await ann.dm("zombies but funny")).titles)
    reply = await ann.dm("seen shaun and zombieland obv")
    assert "Marked 2 films as seen" in reply.text
    assert {"Shaun of the Dead", "Zombieland"}.isdisjoint(reply.titles)
    others = await ann.dm(f"he's seen {reply.titles[0]}")
    assert "zombies" in others.text
    assert reply.titles[0] not in others.titles
    assert len(await ann.entries()) == 2


async def test_a_follow_up_that_turns_something_down_keeps_the_request(club, ann):
    shown = (await ann.dm("christmas films")).titles
    reply = await ann.dm("we do die hard every year, something else")
    assert "christmas · not Die Hard" in reply.text
    assert set(shown).isdisjoint(reply.titles)
    await ann.dm("music biopics")
    films = films_in(club, await ann.dm("any about rappers or jazz instead of rock guys"))
    assert len(films) >= 3
    assert all("biopic" in film.tags or "true story" in film.tags for film in films)


async def test_more_titles_after_a_save_are_saved_too(ann):
    await ann.dm("put Sing Sing on my watchlist")
    await ann.dm("and Nickel Boys")
    assert set((await ann.dm("whats on it now")).titles) == {"Sing Sing", "Nickel Boys"}


async def test_a_rating_and_another_action_are_both_done(ann):
    await ann.dm("Heat 4/5 and add Ronin to my watchlist")
    await ann.dm("put Zodiac on my list, also Alien was a 5/5")
    await ann.dm("Fargo 3/5, don't add Casino to my watchlist")
    assert set((await ann.dm("my watchlist")).titles) == {"Ronin", "Zodiac"}
    assert "time travel" in (await ann.dm("Tenet 1.5/5. want a time travel movie that makes sense")).text
    await ann.dm("remove my tenet rating, my brother did that")
    assert await ann.ratings() == {"Heat": 4, "Alien": 5, "Fargo": 3}


async def test_questions_get_an_answer_or_an_admission(ann):
    await ann.rate_all(HORROR)
    for question, answer in {
        "when does dune 3 come out": "I cannot see release dates",
        "Do I need to have seen Top Gun before Maverick?": "I cannot say how much one relies on another",
        "is the new frankenstein any good": "### Frankenstein (2025)",
        "what kind of taste do i have": "What recurs in the films that you like: horror",
        "a Tom Hanks film where he plays a villain": "not which part they play",
    }.items():
        assert answer in (await ann.dm(question)).text


async def test_fit_comes_before_fame(club, ann):
    assert sum("blockbuster" in film.tags for film in films_in(club, await ann.dm("australian or kiwi films"))) <= 1
    assert "12 Angry Men" in (await ann.dm("a film that takes place in one room")).titles
    assert not any("Lord of the Rings" in title for title in (await ann.dm("fantasy like lotr")).titles)


async def test_the_occasion_and_the_audience_are_not_taken_for_the_subject(club, ann):
    assert "about flight" not in (await ann.dm("something for a 9 hour flight")).text
    gentle = films_in(club, await ann.dm("my son is 7 and loves dinosaurs but jurassic park is too much for him"))
    assert gentle
    assert all(film.age <= 7 for film in gentle)
    older = films_in(club, await ann.dm("a film for a 13 year old who thinks cartoons are for babies"))
    assert older
    assert not any("Animation" in film.genres for film in older)
    await ann.dm("give me a sad movie")
    assert (await ann.dm("no, changed my mind, a cheerful one")).titles
