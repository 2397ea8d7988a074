"""Export and deletion follow the schema's keys, so a new table needs no code."""

from datetime import UTC, datetime

import pytest
import sqlalchemy as sa

from data.store import members, personal_data, schema

ANN, BOB = 1, 2
SAMPLES = {
    sa.Boolean: True,
    sa.Text: "x",
    sa.Float: 1.0,
    sa.JSON: [],
    sa.Date: datetime.now(UTC).date(),
    sa.LargeBinary: b"",
    schema.UtcDateTime: datetime.now(UTC),
}


def key(name, target, **options):
    return sa.Column(name, sa.Integer, sa.ForeignKey(target, ondelete="CASCADE"), **options)


def own_id():
    return sa.Column("id", sa.Integer, primary_key=True)


@pytest.fixture
async def tables(store, monkeypatch):
    """Today's, and some that a feature might add: a long chain, a key of two columns, and a tree."""
    metadata = sa.MetaData()
    for table in schema.metadata.sorted_tables:
        table.to_metadata(metadata)
    step = sa.ForeignKeyConstraint(["a", "b"], ["change_steps.change_id", "change_steps.film_id"], ondelete="CASCADE")
    sa.Table("step_notes", metadata, own_id(), sa.Column("a", sa.Integer), sa.Column("b", sa.Integer), step)
    sa.Table("note_tags", metadata, own_id(), key("note_id", "step_notes.id"))
    sa.Table("replies", metadata, own_id(), key("tag_id", "note_tags.id"), key("parent_id", "replies.id"))
    async with store.writing() as db:
        await db.run_sync(metadata.create_all)
    monkeypatch.setattr(schema, "metadata", metadata)
    return metadata.tables


async def fill(db, tables, number):
    """One row in every table, with this number for every id."""
    for table in schema.metadata.sorted_tables:
        if table.name not in ("generation", "deletions"):
            row = {column.name: SAMPLES.get(type(column.type), number) for column in table.columns}
            row |= {column.name: str(number) for column in table.primary_key if isinstance(column.type, sa.Text)}
            await db.execute(sa.insert(table).values(row))
    for depth in (1, 2):
        await db.execute(
            sa.insert(tables["replies"]).values(id=number + 10 * depth, parent_id=number + 10 * (depth - 1))
        )


async def contents(store, tables):
    async with store.reading() as db:
        return {name: (await db.execute(table.select())).all() for name, table in tables.items()}


async def test_the_export_holds_exactly_the_rows_that_deletion_removes_or_alters(store, tables):
    async with store.writing() as db:
        for member in (ANN, BOB):
            await fill(db, tables, member)
        # A night's film is in the catalogue, and the night outlasts whoever began it.
        await db.execute(sa.insert(tables["films"]).values(id=3, title="Heat", genres=[]))
        await db.execute(sa.update(tables["nights"]).values(film_id=3))
        exported = await personal_data.other_records(db, ANN)
    before = await contents(store, tables)
    await personal_data.forget_member(store, ANN)
    after = await contents(store, tables)

    touched = {name: gone for name in tables if (gone := sum(row not in after[name] for row in before[name]))}
    assert {name: len(rows) for name, rows in exported.items()} | {"members": 1} == touched
    assert (touched["note_tags"], touched["replies"], len(after["nights"])) == (1, 3, 2)


async def test_what_others_did_at_a_members_night_is_not_theirs(store, tables):
    async with store.writing() as db:
        await fill(db, tables, ANN)
        await members.enrol(db, BOB)
        await db.execute(sa.insert(tables["night_votes"]).values(night_id=ANN, film_id=ANN, member_id=BOB))
        assert [vote["member_id"] for vote in (await personal_data.other_records(db, ANN))["night_votes"]] == [ANN]


def test_no_key_stands_in_the_way_of_a_deletion_and_no_member_id_is_without_one():
    for table in schema.metadata.sorted_tables:
        assert all(key.ondelete in ("CASCADE", "SET NULL") for key in table.foreign_keys), table.name
        assert all(
            column.foreign_keys
            for column in table.columns
            if column.name.endswith(("member_id", "_by")) and isinstance(column.type, sa.Integer)
        ), table.name
