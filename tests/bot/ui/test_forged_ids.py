"""A control's id comes back from a client, and after a restore an old one may name somebody else's night."""

import pytest
from simcord.components import walk_components

from tests.bot.club import HORROR, Person
from tests.bot.nights import open_ballot, planned, posts, seed, votes


async def press_forged(person, card, custom_id):
    """Press one of the card's buttons as if it had this id."""
    stored = person.club.env.backend.get_message(card.channel_id, card.id)
    next(part for part in walk_components(stored.components) if "custom_id" in part)["custom_id"] = custom_id
    return person.seeing(await person.actor.click(card.message, custom_id=custom_id))


async def test_a_night_answers_only_to_its_own_server(club, ann):
    ballot = await open_ballot(ann, "Heat 1995")
    heat = club.film("Heat 1995").movie_id
    elsewhere = club.env.create_guild(owner=ann.actor.user)
    channel, ann_elsewhere = elsewhere.create_text_channel("films"), Person(club, elsewhere.add_member(ann.actor.user))
    before = ballot.text
    for name, arguments in (
        ("cast_vote", f"1,{heat}"),
        ("sign_up", "1"),
        ("nominate_this", f"1,{club.film('Jaws').movie_id}"),
        ("withdraw_nomination", f"1,{heat}"),
        ("close_vote", "1"),
        ("cancel_night", "1"),
        ("rate_night", "1,4"),
        ("show_night_rating", "1,true"),
        ("unrate_night", "1,1,null"),
    ):
        card = ann_elsewhere.seeing(await ann_elsewhere.actor.slash(channel, "help"))
        assert "too old" in (await press_forged(ann_elsewhere, card, f"{name}:0:[{arguments}]")).text, name
    assert (ballot.text, votes(ballot)) == (before, [0])


async def test_a_group_or_a_night_cannot_be_reached_from_another_channel(club, ann, bob):
    await seed(ann, HORROR)
    await (await ann.slash("group")).press("Join")
    await open_ballot(ann, "Heat 1995")
    general = club.guild.create_text_channel("general")
    for custom_id in ("join_group:0:[1]", "start_from_group:0:[1]", "undo_in_group:0:[1,1,1,0]", "sign_up:0:[1]"):
        card = bob.seeing(await bob.actor.slash(general, "help"))
        assert "too old" in (await press_forged(bob, card, custom_id)).text, custom_id


async def test_wrong_film_does_not_name_a_title_that_another_member_supplied(club, ann, bob):
    await ann.slash("import", file=("mine.csv", b"Title,Year,Rating\nZyxwv Qrst,2020,4\n"))
    secret = (await club.bot.services.film_service.match("Zyxwv Qrst 2020", ann.id)).movie_id
    heat = club.film("Heat 1995").movie_id
    answer = await press_forged(bob, await bob.slash("help"), f"wrong_film:0:[1,{heat},4,[{secret}]]")
    assert "Zyxwv" not in answer.text


@pytest.mark.parametrize("stars", ["50", "3.3"])
async def test_only_real_stars_reach_a_verdict(club, ann, stars):
    await (await planned(ann)).press("We've watched it")
    (verdict,) = posts(ann, "How was Heat")
    await verdict.press("4 ★")
    receipt = await verdict.press("3 ★")
    undo = next(part["custom_id"] for part in receipt.parts if part.get("label") == "Undo")
    assert "too old" in (await press_forged(ann, receipt, undo.replace("4.0", stars))).text
    assert "★ 3.0 from 1 rating" in verdict.text


async def test_a_receipt_takes_only_its_own_lines_and_real_stars(ann):
    receipt = await ann.mention("Alien 4/5")
    await receipt.press("Change stars")
    real = next(part["custom_id"] for part in receipt.parts if part.get("label") == "3 ★")
    for forged in (real.replace(",3.0]", ",3.3]"), real.replace(",0,", ",7,")):
        assert "too old" in (await press_forged(ann, receipt, forged)).text
    assert await ann.ratings() == {"Alien": 4}
