"""Whatever a member who does not share has rated or marked, everyone else sees exactly the same."""

import re
import shutil

from discord import AppCommandOptionType, app_commands

from data.store import changes, members
from tests.bot.club import FAMILY, HORROR
from tests.bot.conftest import running_club
from tests.bot.nights import DAY, moderator, outage, posts, seed
from tests.reuse import copy_home

FILMS = [*HORROR, *FAMILY, "Heat 1995"]
REQUIRED = {"title": "Heat 1995", "stars": 4, "file": ("ratings.csv", b"Title,Year,Rating\nFargo,1996,4\n")}


def visible(seen):
    """Without ids and clock times, which differ from one run to the next."""
    shown = [(part.get("content"), part.get("label"), part.get("options")) for part in seen.parts]
    return re.sub(r"\d{9,}", "", str(shown))


async def club_rounds(club, ann, hermit, hermit_stars):
    """A round by each method, with the hermit as a regular who is going, and then the digest."""
    panel = await ann.slash("club schedule", when="every Friday 8pm UTC")
    await panel.press("Weekly digest")
    await posts(hermit, "### Film club")[0].press("Notify me")
    await hermit.slash("night nominate", title="Casablanca")
    seen = []
    for method in ("A ranked vote", "Usher picks", "Taking turns"):
        await (await ann.slash("club schedule")).choose("How films", method)
        card = posts(ann, "### Movie night: ")[-1]
        await card.by(hermit).press("Going")
        seen += [visible(card), visible(await ann.slash("club queue"))]
        if method == "A ranked vote":
            await card.choose("Rank them", card.titles[-1])
        elif method == "Taking turns":
            if f"<@{hermit.id}>'s turn" in card.text:
                await (await card.by(hermit).press("Choose the film")).press("Pass")
            [picker] = [person for person in club.people if f"<@{person.id}>'s turn" in card.text]
            seen.append(visible(await card.by(picker).press("Choose the film")))
        await card.press("Close vote" if method == "A ranked vote" else "Pick now")
        await card.press("We've watched it")
        verdict = posts(ann, "How was")[-1]
        await verdict.press("2 ★")
        await (await verdict.by(hermit).press("Rate privately")).press(hermit_stars)
        await (await ann.slash("club schedule")).press("Open the next round now")
    await outage(club, 5 * DAY)
    stats = await ann.slash("club stats")
    return [*seen, await stats.file("club-stats.png"), await (await stats.press("Export")).file("club-nights.csv")]


async def what_others_see(hermit_ratings, hermit_marks, hermit_stars):
    async with running_club() as club:
        ann = await seed(moderator(club, "ann"), {title: 5 - n % 4 for n, title in enumerate(FILMS)}, shares=True)
        # Four who share, so that a fifth member's ratings would tip every anonymous total.
        for n in range(3):
            await seed(
                club.join(f"member{n}"), {title: 5 - at % (n + 2) for at, title in enumerate(FILMS)}, shares=True
            )
        hermit, lounge = await seed(club.join("hermit"), hermit_ratings), club.guild.create_voice_channel("lounge")
        for person in (ann, hermit):
            await person.actor.join_voice(lounge)
        async with club.bot.services.store.writing() as db:
            await members.set_sharing(db, hermit.id, club.env.create_guild().id, True)
            top = [pick.movie_id for pick in club.bot.services.film_service.model.popular(n=300)]
            marks = {film_id: changes.marking(mark) for film_id, mark in zip(top, hermit_marks * 100, strict=False)}
            await changes.apply(db, hermit.id, marks)

        requests = [
            ("compare", {"member": hermit.actor}),
            ("popular", {"by": "server"}),
            ("group", {"members": f"<@{hermit.id}>"}),
            ("group", {"start_from": "voice", "watchlists": True}),
            ("group", {"start_from": "everyone"}),
        ]
        seen = [visible(await ann.slash(name, **options)) for name, options in requests]
        await ann.slash("night start")
        (ballot,) = posts(ann, "Movie night: vote")
        for nth, voter in enumerate((ann, hermit)):
            await ballot.by(voter).press("Vote", nth)
        await ballot.press("Close vote")
        await ballot.press("We've watched it")
        (verdict,) = posts(ann, "How was")
        await verdict.press("4 ★")
        await (await verdict.by(hermit).press("Rate privately")).press(hermit_stars)
        seen += await club_rounds(club, ann, hermit, hermit_stars)

        for command in club.bot.tree.walk_commands():
            if isinstance(command, app_commands.Command):
                needed = (each for each in command.parameters if each.required or each.name == "title")
                options = {
                    each.name: hermit.actor if each.type is AppCommandOptionType.user else REQUIRED.get(each.name, "x")
                    for each in needed
                }
                reply = await ann.slash(command.qualified_name, **options)
                seen.append(visible(reply))
                if "Share" in reply.labels:
                    await reply.press("Share")
        return seen + [visible(post) for post in posts(ann)]


async def test_nothing_about_a_member_who_does_not_share_reaches_anyone_through_any_command(data_dir, starter_home):
    blank = await what_others_see({}, [], "5 ★")
    shutil.rmtree(data_dir)
    copy_home(starter_home, data_dir)
    opinionated = {title: 5 - n % 4 for n, title in enumerate(FILMS)} | {"Fargo 1996": 0.5, "Jaws": 5}
    assert await what_others_see(opinionated, ["seen", "saved", "dismissed"], "0.5 ★") == blank
    shown = ("A tie", "Verdict", "In this server", "Matches for", "Your turn", "This week", "Best night")
    assert all(words in str(blank) for words in shown)
