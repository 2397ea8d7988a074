import json

from data.store import changes, feeds, members, personal_data, totals
from tests.bot.features.imports.test_files import own_films, send

HISTORY = (
    "Position,Const,Created,Title,Year,Your Rating,Date Rated\n"
    "1,tt0113277,2020-01-01,Heat,1995,9,2021-02-03\n"
    "2,tt39999991,2020-01-01,=Zyxwv Qrst,2031,7,2022-02-03\n"
    "3,tt0078748,2020-01-01,Alien,1979,,\n"
)


async def delete_everything(person):
    reply = await (await person.slash("privacy")).press("Delete everything")
    assert "a hash of your id" in (await reply.press("Yes, delete everything")).text


async def settings_of(person):
    async with person.club.bot.services.store.reading() as db:
        link = await feeds.read(db, person.id)
        return await members.trains(db, person.id), await members.shared_guilds(db, person.id), link and link.username


async def test_privacy_shows_what_is_held_and_switches_sharing_and_training(ann, club):
    await ann.rate_all(["Heat 1995", "Alien"])
    reply = await ann.slash("privacy")
    assert reply.private
    assert "2 ratings" in reply.text
    assert "do not share your ratings in any server" in reply.text
    await reply.press("Share here")
    await reply.press("Opt out")
    assert await settings_of(ann) == (False, [club.guild.id], None)

    in_dm = await ann.slash_in_dm("privacy")
    assert club.bot.get_guild(club.guild.id).name in in_dm.text
    await in_dm.choose("Stop sharing", "Every server")
    await in_dm.press("Opt in")
    assert await settings_of(ann) == (True, [], None)

    await (await reply.press("Delete everything")).press("Cancel")
    assert len(await ann.ratings()) == 2


async def test_export_delete_import_gives_the_same_state_back(ann, bob, club, monkeypatch):
    await send(ann, HISTORY)
    async with club.bot.services.store.writing() as db:
        edits = {
            club.film("Jaws").movie_id: changes.rating(2.5, "conversation"),
            club.film("Fargo").movie_id: changes.marking("dismissed"),
            club.film("Casablanca").movie_id: changes.marking("seen"),
        }
        await changes.apply(db, ann.id, edits)
        await members.set_trains(db, ann.id, False)
        await members.set_sharing(db, ann.id, club.guild.id, True)
        await feeds.link(db, ann.id, "ann_1")
    before = await ann.entries(), await own_films(ann), await settings_of(ann)
    assert before[1][0].imdb_id == 39999991
    export = await ann.slash("export")
    everything, table = await export.file("usher.json"), await export.file("ratings.csv")
    assert {"changes", "change_steps", "panels", "films"} <= json.loads(everything)["other_records"].keys()

    await delete_everything(ann)
    assert (await ann.entries(), await settings_of(ann)) == ({}, (True, [], None))
    await send(ann, everything, "usher.json")
    assert (await ann.entries(), await own_films(ann), await settings_of(ann)) == before

    # Nobody's consent travels with their file to someone else, and a long history comes zipped.
    monkeypatch.setattr("data.members.export._LARGEST_UNZIPPED", 1000)
    await send(bob, await (await ann.slash("export")).file("usher.json.zip"), "usher.json.zip")
    assert (await bob.entries(), await settings_of(bob)) == (before[0], (False, [], None))

    cy = club.join("cy")
    await send(cy, table)
    assert await cy.ratings() == await ann.ratings()
    assert (await own_films(cy))[0].imdb_id == 39999991


async def test_deleted_rows_do_not_linger_and_others_keep_theirs(ann, bob, club, data_dir):
    await bob.rate_all(["Heat 1995"])
    await send(ann, "Title,Year,Rating\nHeat,1995,4\n" + "".join(f"Zyxwv {n},2031,4\n" for n in range(400)))
    async with club.bot.services.store.writing() as db:
        await feeds.link(db, ann.id, "secret_name")

    def traces():
        content = b"".join(path.read_bytes() for path in data_dir.glob("usher.db*"))
        return [trace in content for trace in (b"Zyxwv", b"secret_name", ann.id.to_bytes(8, "big"))]

    assert all(traces())
    await delete_everything(ann)
    assert not any(traces())
    async with club.bot.services.store.reading() as db:
        assert (await totals.trainable_ratings(db))["member_id"].tolist() == [bob.id]


async def test_a_servers_data_goes_with_the_bot(ann, club):
    await ann.rate_all(["Heat 1995"])
    await (await ann.slash("privacy")).press("Share here")
    store, left_while_away = club.bot.services.store, 42 << 22
    async with store.writing() as db:
        await members.set_sharing(db, ann.id, left_while_away, True)
    await club.restart()
    assert (await settings_of(ann))[1] == [club.guild.id]

    club.env.backend.remove_guild(club.guild.id)
    await club.env.settle()
    async with club.bot.services.store.reading() as db:
        assert await personal_data.servers(db) == set()
    assert await ann.ratings() == {"Heat": 5}


async def test_an_export_without_ratings_says_so_and_still_holds_the_rest(ann):
    await ann.slash("watchlist", add="Fargo")
    export = await ann.slash("export")
    assert "no ratings to export yet" in export.text
    assert [attachment.filename for attachment in export.message.attachments] == ["usher.json"]
    document = json.loads(await export.file("usher.json"))
    assert [film["title"] for film in document["films"]] == ["Fargo"]
    assert [step["film_id"] for step in document["other_records"]["change_steps"]] == ["Fargo"]
