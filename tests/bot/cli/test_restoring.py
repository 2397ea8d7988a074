"""A restore takes only a whole backup, and brings back nothing that was deleted or withdrawn."""

import random
import sqlite3
from contextlib import closing

import pytest

from data.store import feeds, groups, nights, personal_data
from data.store.database import StoreError
from tests.bot.cli.test_operating import usher
from tests.bot.conftest import running_club
from tests.bot.core.test_released_stores import contents
from tests.bot.core.test_upgrading import old_store
from tests.bot.features.test_privacy import delete_everything, settings_of
from tests.bot.nights import moderator, planned, posts, set_sharing, sharers


@pytest.fixture
async def club(data_dir, store_url, monkeypatch):
    monkeypatch.setenv("USHER_DATABASE_URL", store_url)
    async with running_club() as running:
        yield running


async def restore(club, name):
    said = " ".join((await usher("restore", name, "--replace")).output.split())
    await club.env.advance_time(6)
    return said


async def test_a_deleted_member_stays_deleted_and_keeps_what_they_did_on_coming_back(club, ann, bob, tmp_path):
    await bob.rate_all(["Alien"])
    await ann.rate_all(["Fargo"])
    await set_sharing(ann, True)
    await usher("backup", "before.db")
    await delete_everything(ann)
    await usher("backup", "without.db")
    assert ann.id.to_bytes(8) not in (content := (tmp_path / "without.db").read_bytes())
    assert str(ann.id).encode() not in content

    for _ in range(2):
        assert "1 deleted member," in await restore(club, "before.db")
        assert (await ann.ratings(), await sharers(club), await bob.ratings()) == ({}, set(), {"Alien": 5})
        assert not any(ann.id.to_bytes(8) in path.read_bytes() for path in tmp_path.glob("store.db*"))

    await ann.rate_all(["Jaws"])
    await set_sharing(ann, True)
    await usher("backup", "back.db")
    await restore(club, "before.db")
    assert await ann.ratings() == {}
    assert "0 deleted members" in await restore(club, "back.db")
    assert (await ann.ratings(), await sharers(club)) == ({"Jaws": 5}, {ann.id})
    await delete_everything(ann)
    assert "1 deleted member," in await restore(club, "back.db")


async def test_the_record_of_deletions_travels_in_a_backup(club, ann, monkeypatch, tmp_path):
    await ann.rate_all(["Fargo"])
    await usher("backup", "before.db")
    await delete_everything(ann)
    await usher("backup", "after.db")
    monkeypatch.setenv("USHER_DATABASE_URL", f"sqlite:///{tmp_path}/new.db")
    assert "knew of no deletion" in await restore(club, "after.db")
    assert "Restored 0 ratings" in await restore(club, "before.db")


async def test_an_older_store_adds_nothing_of_a_member_whom_the_backup_has_deleted(club, ann, monkeypatch, tmp_path):
    await (await ann.slash("privacy")).press("Opt out")
    await usher("backup", "before.db")
    await delete_everything(ann)
    await usher("backup", "after.db")
    monkeypatch.setenv("USHER_DATABASE_URL", f"sqlite:///{tmp_path}/new.db")
    await restore(club, "before.db")
    await restore(club, "after.db")
    assert "0 members" in (await usher("status")).output


async def test_every_kind_of_withdrawal_stands(club, bob):
    mia, cy = moderator(club), club.join("cy")
    await mia.rate_all(["Fargo", "Alien"])
    await set_sharing(mia, True)
    group = await mia.slash("group")
    ballot = await planned(mia)
    await ballot.press("We've watched it")
    rated = await posts(mia, "How was")[0].press("4 ★")
    async with club.bot.services.store.writing() as db:
        await feeds.link(db, mia.id, "mia")
        await feeds.link(db, bob.id, "former_name")
    await usher("backup", "before.db")

    await rated.press("Keep it out")
    await group.by(cy).press("Join")
    await group.by(cy).press("Leave")
    await group.press("Leave")
    privacy = await mia.slash("privacy")
    for label in ("Opt out", "Stop sharing here", "Unlink"):
        await privacy.press(label)
    await (await cy.slash("privacy")).press("Opt out")
    async with club.bot.services.store.writing() as db:
        await nights.remove_guest(db, 1, mia.id)
        await feeds.link(db, bob.id, "new_name")

    assert "8 withdrawn consents" in await restore(club, "before.db")
    assert await settings_of(mia) == await settings_of(cy) == (False, [], None)
    assert await settings_of(bob) == (True, [], None)
    async with club.bot.services.store.reading() as db:
        assert await groups.standings(db, 1) == {mia.id: "left", cy.id: "left"}
        assert await nights.guests(db, 1) == []
        assert (await nights.ratings(db, await nights.read(db, 1)))[mia.id].shown is False


async def test_consent_that_was_given_again_or_after_an_earlier_backup_is_kept(club, ann, bob):
    await bob.rate_all(["Alien"])
    await set_sharing(ann, True)
    await usher("backup", "first.db")
    for person, sharing in ((ann, False), (ann, True), (bob, True)):
        await set_sharing(person, sharing)
    await usher("backup", "second.db")
    assert "0 withdrawn" in await restore(club, "first.db")
    assert await sharers(club) == {ann.id}
    assert "0 withdrawn" in await restore(club, "second.db")
    assert await sharers(club) == {ann.id, bob.id}


async def test_a_removed_server_stays_removed(club, ann, bob):
    await ann.rate_all(["Fargo"])
    await set_sharing(ann, True)
    await ann.slash("group")
    await usher("backup", "before.db")
    await set_sharing(ann, False)
    club.env.backend.remove_guild(club.guild.id)
    await club.env.settle()
    assert "1 removed server" in await restore(club, "before.db")
    async with club.bot.services.store.reading() as db:
        assert await personal_data.servers(db) == set()
    assert await ann.ratings() == {"Fargo": 5}


async def test_what_was_withdrawn_under_0_2_0_counts(tmp_path):
    old_store(tmp_path / "backup.db")
    old_store(
        tmp_path / "usher" / "usher.db",
        "UPDATE members SET trains = 0; DELETE FROM shares; DELETE FROM letterboxd_links;"
        "UPDATE group_members SET standing = 'left'",
    )
    for _ in range(2):
        said = " ".join((await usher("restore", "backup.db", "--replace")).output.split())
        assert "4 withdrawn consents" in said
        assert "no record of deletions" in said
    kept = contents(tmp_path / "usher" / "usher.db")
    assert kept["shares"][1] == kept["letterboxd_links"][1] == []
    assert [trains for _, trains, _ in kept["members"][1]] == [0]


@pytest.mark.parametrize("release", ["this", "0.2.0"])
async def test_a_backup_that_is_cut_short_touches_nothing(data_dir, tmp_path, release):
    path = tmp_path / "backup.db"
    await usher("backup", path) if release == "this" else old_store(path)
    whole, before = path.read_bytes(), (data_dir / "usher.db").read_bytes()
    for missing in (1, 2, 100, 3000, 4096, 40_960, len(whole) - 50):
        path.write_bytes(whole[:-missing])
        with pytest.raises(StoreError, match=r"backup\.db is damaged: it is cut short"):
            await usher("restore", path, "--replace")
    assert (data_dir / "usher.db").read_bytes() == before


async def test_one_changed_bit_anywhere_is_found(data_dir, tmp_path):
    await usher("backup", path := tmp_path / "backup.db")
    whole = path.read_bytes()
    for place in [*range(100), *random.Random(0).sample(range(len(whole)), 20)][::3]:
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        with pytest.raises(StoreError, match=r"damaged|not a file"):
            await usher("restore", path, "--replace")


@pytest.mark.parametrize("damage", ["index", "reference", "column", "key"])
async def test_a_backup_without_a_checksum_is_read_through(tmp_path, damage):
    changes = {"reference": "DELETE FROM members", "key": "UPDATE nights SET organiser_id = NULL"}
    path = old_store(tmp_path / "backup.db", changes.get(damage, ""))
    if damage == "column":
        path.write_bytes(path.read_bytes().replace(b"told_of_training", b"told_of_trainimg"))
    elif damage == "key":
        before, _, after = path.read_bytes().partition(b"FOREIGN KEY(organiser_id) REFERENCES members")
        path.write_bytes(before + b"FOREIGN KEY(organiser_id) REFERENCES membdrs" + after)
    elif damage == "index":
        with closing(sqlite3.connect(path)) as db:
            [(page,)] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'ix_shares_guild_id'")
        content = bytearray(path.read_bytes())
        content[page * 4096 - 3] ^= 1
        path.write_bytes(content)
    with pytest.raises(StoreError, match="damaged") as refusal:
        await usher("restore", path)
    assert str(refusal.value).count("Nothing was restored.") == 1
    assert not (tmp_path / "usher" / "usher.db").exists()
