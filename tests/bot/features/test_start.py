import re

from data.store import members
from tests.bot.club import FAMILY

FEELINGS = {"Loved": 5, "Liked": 4, "Okay": 3, "Disliked": 2, "Hated": 1}
UNSEEN = "Haven't seen"


def asked(card):
    """The title in a question, without its year."""
    return re.search(r"### (.+) \(\d{4}\)", card.text)[1]


async def tap(card, *labels):
    """Answer questions, and return the titles that were asked about."""
    titles = []
    for label in labels:
        titles.append(asked(card))
        assert (await card.press(label)).id == card.id
    return titles


async def test_ten_taps_on_one_private_message_lead_to_picks(ann):
    card = await ann.slash("start")
    assert card.private
    assert card.labels == [*FEELINGS, UNSEEN]
    titles = await tap(card, *FEELINGS, *[UNSEEN] * 5)
    assert len(set(titles)) == 10
    assert await ann.ratings() == dict(zip(titles, FEELINGS.values(), strict=False))
    assert {entry.source for entry in (await ann.entries()).values()} == {"button"}
    assert "Your picks" in card.text
    assert len(card.titles) == 5
    assert not set(card.titles) & set(titles[:5])

    await card.press("More questions")
    assert "1 of 10" in card.text
    assert not set(await tap(card, "Liked", UNSEEN)) & set(titles)


async def test_answers_steer_the_questions(ann, bob):
    seen, unseen = (
        await tap(await ann.slash("start"), *["Loved"] * 4),
        await tap(await bob.slash("start"), *[UNSEEN] * 4),
    )
    assert seen[0] == unseen[0]
    assert set(seen) != set(unseen)


async def test_undo_steps_back_through_mistaps(ann):
    card = await ann.slash("start")
    first, second = await tap(card, "Hated", UNSEEN)
    assert f"{UNSEEN}: {second[:20]}" in card.text
    await card.press("Undo")
    assert (asked(card), await ann.ratings()) == (second, {first: 1})
    await card.press("Undo")
    assert (asked(card), await ann.ratings()) == (first, {})
    assert "1 of 10" in card.text
    await card.press("Loved")
    assert await ann.ratings() == {first: 5}


async def test_the_tenth_tap_can_be_a_first_rating_and_be_undone(club, ann):
    card = await ann.slash("start")
    *_, last = await tap(card, *[UNSEEN] * 9, "Loved")
    assert {"Opt out", "More questions", "Import my ratings"} <= set(card.labels)
    await (await card.press("Opt out")).press("Opt back in")
    async with club.bot.services.store.reading() as db:
        assert await members.trains(db, ann.id)
    await card.press("Undo")
    assert (asked(card), await ann.ratings()) == (last, {})
    assert "10 of 10" in card.text


async def test_it_resumes_after_a_restart_and_when_run_again(club, ann):
    card = await ann.slash("start")
    await tap(card, "Loved", UNSEEN, UNSEEN)
    await club.restart()
    again = await ann.slash("start")
    assert asked(again) == asked(card)
    assert "4 of 10" in again.text
    await tap(card, "Liked")
    assert "5 of 10" in card.text


async def test_a_second_answer_about_one_film_replaces_the_first(ann):
    one, other = await ann.slash("start"), await ann.slash("start")
    [title] = await tap(one, "Loved")
    await tap(other, "Okay")
    assert "2 of 10" in other.text
    assert await ann.ratings() == {title: 3}
    await other.press("Undo")
    assert await ann.ratings() == {}


async def test_rated_films_are_not_asked_about(club, ann, bob):
    usual = await tap(await bob.slash("start"), *["Liked"] * 3)
    await ann.rate_all([*usual, *FAMILY])
    rated = set(await ann.ratings())
    assert not set(await tap(await ann.slash_in_dm("start"), *["Liked"] * 9)) & rated


async def test_empty_handed_cards_offer_it(ann):
    for command in ("help", "recommend", "ratings"):
        card = await (await ann.slash(command)).press("Rate a few films")
        assert card.private
        assert "1 of 10" in card.text
    await ann.rate_all(FAMILY)
    assert "Rate a few films" not in (await ann.slash("recommend")).labels
