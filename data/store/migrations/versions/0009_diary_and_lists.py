"""Viewings and named lists. Ratings stay as they are: when one was given does not say when the film was watched."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "viewings",
        sa.Column("member_id", sa.BigInteger, _key("members"), primary_key=True),
        sa.Column("film_id", sa.Integer, _key("films"), primary_key=True, index=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("day", sa.Date, nullable=False),
        sa.Column("stars", sa.Float),
        sa.Column("rewatch", sa.Boolean, nullable=False),
    )
    op.create_table(
        "lists",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("member_id", sa.BigInteger, _key("members"), nullable=False, index=True),
        sa.Column("name", sa.Text, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "list_films",
        sa.Column("member_id", sa.BigInteger, _key("members"), primary_key=True),
        sa.Column("film_id", sa.Integer, _key("films"), primary_key=True, index=True),
        sa.Column("list_id", sa.Integer, _key("lists"), primary_key=True, index=True),
        sa.Column("position", sa.Integer, nullable=False),
    )


def _key(table: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
