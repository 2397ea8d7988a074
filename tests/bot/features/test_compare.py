from scipy.stats import pearsonr

from tests.bot.club import FAMILY, HORROR
from tests.bot.nights import seed, set_sharing, sharers

FILMS = HORROR + FAMILY
ANN = [5, 5, 4, 4.5, 4, 2, 1, 3, 2.5, 3]
BOB = [5, 4, 4, 3.5, 1, 2, 2, 3, 3, 4]


def given(stars):
    return dict(zip(FILMS, stars, strict=False))


async def test_two_members_match_agree_fight_and_show_each_other_films(ann, bob):
    await seed(ann, given(ANN) | {"Heat 1995": 5, "Casino": 2}, shares=True)
    await seed(bob, given(BOB) | {"Casablanca": 4.5}, shares=True)
    card = await ann.slash("compare", member=bob.actor)
    assert card.private
    assert f"{pearsonr(ANN, BOB).statistic:+.2f} · 10 films in common" in card.text
    assert "rough guess" in card.text
    assert "Agree on__\n**Halloween** (1978) ★ 5 vs 5" in card.text
    assert "Fight about__\n**The Evil Dead** (1981) ★ 4 vs 1\n" in card.text
    assert "ann should show bob__\n**Heat** (1995) ★ 5\n__bob should show ann__\n**Casablanca**" in card.text

    shared = await card.press("Share")
    assert (shared.private, shared.text) == (False, card.text)
    await set_sharing(bob, False)
    refused = await card.press("Share")
    assert refused.private
    assert not refused.titles


async def test_nobody_fights_about_a_film_that_both_disliked_or_both_liked(ann, bob):
    await seed(ann, {"Heat 1995": 5, "Casino": 2}, shares=True)
    await seed(bob, {"Heat 1995": 3.5, "Casino": 0.5}, shares=True)
    assert "Fight about" not in (await ann.slash("compare", member=bob.actor)).text


async def test_a_small_overlap_gets_no_figure(ann, bob):
    await seed(ann, given(ANN[:4]), shares=True)
    await seed(bob, given(ANN[:4]), shares=True)
    assert "Too early to say\n-# 4 films" in (await ann.slash("compare", member=bob.actor)).text
    assert "Too early" in (await ann.slash("compare")).text


async def test_closest_matches_need_the_member_to_share_and_leave_out_those_who_do_not(club, ann, bob):
    await seed(ann, given(ANN))
    await seed(bob, given(BOB), shares=True)
    await seed(club.join("twin"), given(ANN), shares=True)
    await seed(club.join("hermit"), given(ANN))
    card = await ann.slash("compare")
    assert "twin" not in card.text
    await card.press("Share my ratings here")
    assert card.text.index("twin") < card.text.index("bob")
    assert "hermit" not in str(card.parts)
    await card.choose("Compare with", "twin")
    assert "Much the same taste\n-# +1.00" in card.text


async def test_film_shows_what_sharers_gave_it_but_share_does_not_pass_that_on(club, ann, bob):
    await seed(bob, ["Heat 1995"], 4.5, shares=True)
    await seed(club.join("hermit"), ["Heat 1995"], 1)
    card = await ann.slash("film", title="Heat 1995")
    assert "**In this server:** bob ★★★★½" in card.text
    assert "bob" not in (await card.press("Share")).text
    assert "bob" not in (await ann.slash_in_dm("film", title="Heat 1995")).text
    club.guild.remove_member(bob.actor)
    assert "bob" not in (await ann.slash("film", title="Heat 1995")).text
    assert await sharers(club) == set()


async def test_a_servers_favourites_need_five_sharing_members(club, ann):
    ratings = {"Heat 1995": 4, "Jaws": 5, "Casino": 1}
    people = [await seed(club.join(f"member{n}"), ratings, shares=n > 0) for n in range(5)]
    assert "None yet" in (await ann.slash("popular", by="server")).text
    await set_sharing(people[0], True)
    assert (await ann.slash("popular", by="server")).titles == ["Jaws", "Heat"]
    assert (await ann.slash("popular", by="server", genre="crime")).titles == ["Heat"]
    assert "only works in a server" in (await ann.slash_in_dm("popular", by="server")).text
    club.guild.remove_member(people[1].actor)
    assert "None yet" in (await ann.slash("popular", by="server")).text
