import re

import pytest

from tests.bot.club import FAMILY, HORROR
from tests.bot.nights import posts, seed, set_sharing, sharers


@pytest.fixture
async def pair(ann, bob):
    return await seed(ann, HORROR, shares=True), await seed(bob, FAMILY, shares=True)


async def test_sharers_are_in_at_once_and_stars_are_named_only_after_join(club, pair):
    ann, bob = pair
    cat = await seed(club.join("cat"), ["Heat 1995"])
    group = await ann.slash("group", members=f"<@{bob.id}> and <@{cat.id}>")
    assert not group.private
    assert "For ann and bob\n" in group.text
    assert "Ask the others to press Join" in (await group.pick("Add members", cat.actor)).text
    assert "cat" not in group.text
    assert len(group.titles) == group.text.count("on average") == 5
    assert not re.search(r"(ann|bob|cat) \d\.\d", group.text)

    notice = await group.by(cat).press("Join")
    assert notice.private
    assert "your predicted stars" in notice.text
    assert re.findall(r"(ann|bob|cat) \d\.\d", group.text) == ["cat"] * 5
    assert cat.id not in await sharers(club)
    await club.restart()
    await notice.press("Remember for this server")
    assert cat.id in await sharers(club)

    await group.by(cat).press("Leave")
    await group.press("Add all who share")
    assert "cat" not in group.text


async def test_someone_with_no_ratings_joins_and_is_offered_start(ann):
    group = await ann.slash("group")
    assert "Nobody is in yet" in group.text
    assert "/start" in (await group.press("Join")).text
    assert "For ann" in group.text
    assert len(group.titles) == 5


async def test_a_veto_or_seen_it_refills_that_slot_alone_and_undo_restores_it(club, pair):
    ann, bob = pair
    group = await ann.slash("group", start_from="everyone")
    before = group.titles
    assert "Press Join first" in (await group.by(club.join("cat")).press("Veto")).text
    vetoed = await group.by(bob).press("Veto", 1)
    assert [old == new for old, new in zip(before, group.titles, strict=True)] == [True, False, True, True, True]
    await club.restart()
    await vetoed.press("Undo")
    assert group.titles == before

    seen = await group.press("Seen it", 4)
    assert (await ann.entries())[before[4]].has("seen")
    assert group.titles[:4] == before[:4]
    assert before[4] not in (await bob.slash("group", start_from="everyone")).titles
    await seen.press("Undo")
    assert group.titles == before


async def test_what_anyone_has_seen_or_dismissed_is_left_out_unless_rewatches_are_allowed(club, pair):
    ann, bob = pair
    for title in ("Heat 1995", "Fargo 1996", "Jaws"):
        await ann.slash("watchlist", add=title)
    await (await bob.slash("film", title="Heat 1995")).press("Seen it")
    await (await bob.slash("film", title="Fargo 1996")).press("Not for me")
    assert (await ann.slash("group", start_from="everyone", watchlists=True)).titles == ["Jaws"]
    again = await ann.slash("group", start_from="everyone", watchlists=True, rewatches=True)
    assert sorted(again.titles) == ["Heat", "Jaws"]
    await again.press("Seen it", again.titles.index("Jaws"))
    assert again.titles == ["Heat"]


async def test_joining_a_group_that_picks_from_watchlists_says_that_they_will_show(ann):
    notice = await (await ann.slash("group", watchlists=True)).press("Join")
    assert "Any film on your watchlist may be among the picks" in notice.text
    assert "may pick from your watchlist" in notice.text


async def test_filters_pages_and_strategies(club, pair):
    ann, _ = pair
    group = await ann.slash("group", start_from="everyone", genre="western", to_year=1980)
    named = re.findall(r"^\*\*(.+)\*\* \((\d{4})\)", group.text, re.MULTILINE)
    assert ["Western" in club.film(f"{title} ({year})").genres for title, year in named] == [True] * 5
    assert "Western · up to 1980" in group.text
    first = group.titles
    await group.press("More")
    assert not set(first) & set(group.titles)
    await group.press("Back")
    assert group.titles == first
    await group.choose("Strategy", "Least misery")
    direct = await ann.slash("group", start_from="everyone", genre="western", to_year=1980, strategy="least-misery")
    assert group.titles == direct.titles
    await direct.press("More")
    assert (await ann.slash("group", genre="nonsense")).private
    await ann.slash("night start")
    assert posts(ann, "Movie night: vote")[0].titles == direct.titles


async def test_it_starts_from_the_voice_channel(club, pair):
    ann, bob = pair
    await seed(club.join("cat"), ["Heat 1995"], shares=True)
    assert "not in a voice channel" in (await ann.slash("group", start_from="voice")).text
    lounge = club.guild.create_voice_channel("lounge")
    for person in pair:
        await person.actor.join_voice(lounge)
    assert "For ann and bob\n" in (await bob.slash("group", start_from="voice")).text


async def test_a_large_group_gets_a_summary_one_veto_each_and_drops_only_what_a_third_have_seen(club):
    people = [await seed(club.join(f"_member_{n}_"), [HORROR[n % 5]], shares=True) for n in range(9)]
    for title in ("Heat 1995", "Fargo 1996", "Jaws", "Casablanca"):
        await people[0].slash("watchlist", add=title)
    for person in people[1:3]:
        await seed(person, ["Heat 1995"], shares=True)
        await (await person.slash("film", title="Fargo 1996")).press("Seen it")
    await seed(people[3], ["Heat 1995"], shares=True)
    group = await people[0].slash("group", start_from="everyone", watchlists=True)
    await group.press("Join")
    assert "For 9 members" in group.text
    assert "member\\_" not in group.text
    assert sorted(group.titles) == ["Casablanca", "Fargo", "Jaws"]
    await group.by(people[8]).press("Seen it", group.titles.index("Fargo"))
    await group.press("Veto", group.titles.index("Jaws"))
    assert "used yours" in (await group.press("Veto")).text
    assert group.titles == ["Casablanca"]


async def test_eight_members_with_the_longest_names_fit_on_the_card(club):
    people = [await seed(club.join("_" * 31 + str(n)), HORROR[:2]) for n in range(8)]
    group = await people[0].slash("group")
    for person in people:
        await group.by(person).press("Join")
    assert len(re.findall(r"… \d\.\d", group.text)) == 40


async def test_whoever_stops_sharing_or_leaves_the_server_drops_out_with_their_influence(club, pair):
    ann, bob = pair
    cat = await seed(club.join("cat"), ["Heat 1995", "Casino", "Goodfellas"], shares=True)
    group = await ann.slash("group", start_from="everyone")
    await set_sharing(bob, False)
    club.guild.remove_member(cat.actor)
    await group.press("Add all who share")
    assert group.text == (await ann.slash("group")).text
    assert await sharers(club) == {ann.id}
