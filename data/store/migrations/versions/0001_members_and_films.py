"""Members, films, and what each member says of each film."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "members",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("trains", sa.Boolean, nullable=False),
        sa.Column("told_of_training", sa.Boolean, nullable=False),
    )
    op.create_table(
        "films",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("year", sa.Integer),
        sa.Column("genres", sa.JSON, nullable=False),
        sa.Column("movielens_id", sa.BigInteger),
        sa.Column("imdb_id", sa.BigInteger, index=True),
        sa.Column("tmdb_id", sa.BigInteger, index=True),
        sa.Column("wikidata_id", sa.BigInteger),
        sa.Column("added_by", sa.BigInteger, _owned_by("members"), index=True),
        sa.Column("merged_into", sa.Integer, _owned_by("films"), index=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "catalogue_links",
        sa.Column("fingerprint", sa.Text, primary_key=True),
        sa.Column("film_ids", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "entries",
        sa.Column("member_id", sa.BigInteger, _owned_by("members"), primary_key=True),
        sa.Column("film_id", sa.Integer, _owned_by("films"), primary_key=True, index=True),
        sa.Column("stars", sa.Float),
        sa.Column("rated_at", sa.BigInteger),
        sa.Column("source", sa.Text),
        sa.Column("seen_at", sa.BigInteger),
        sa.Column("saved_at", sa.BigInteger),
        sa.Column("dismissed_at", sa.BigInteger),
        sa.Column("changed_at", sa.BigInteger, nullable=False),
        sa.Index("ix_entries_lately", "rated_at", "source"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "changes",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("member_id", sa.BigInteger, _owned_by("members"), nullable=False, index=True),
        sa.Column("made_at", sa.BigInteger, nullable=False, index=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "change_steps",
        sa.Column("change_id", sa.Integer, _owned_by("changes"), primary_key=True),
        sa.Column("film_id", sa.Integer, _owned_by("films"), primary_key=True, index=True),
        sa.Column("before", sa.Text, nullable=False),
        sa.Column("after", sa.Text, nullable=False),
    )
    op.create_table(
        "panels",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("member_id", sa.BigInteger, _owned_by("members"), nullable=False, index=True),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("used_at", sa.BigInteger, nullable=False, index=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "shares",
        sa.Column("member_id", sa.BigInteger, _owned_by("members"), primary_key=True),
        sa.Column("guild_id", sa.BigInteger, primary_key=True, index=True),
    )
    generation = op.create_table("generation", sa.Column("token", sa.BigInteger, nullable=False))
    op.bulk_insert(generation, [{"token": 0}])


def _owned_by(table: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
