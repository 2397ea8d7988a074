"""Groups choosing a film, and the movie nights that come of them."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "groups",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("guild_id", sa.BigInteger, nullable=False, index=True),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("used_at", sa.BigInteger, nullable=False, index=True),
        sqlite_autoincrement=True,
    )
    op.create_table("group_members", _part_of("group"), _member(), sa.Column("standing", sa.Text, nullable=False))
    op.create_table("group_vetoes", _part_of("group"), _member(), _film())
    op.create_table(
        "nights",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("guild_id", sa.BigInteger, nullable=False, index=True),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("organiser_id", sa.BigInteger, _key("members", "SET NULL"), index=True),
        sa.Column("group_id", sa.Integer, _key("groups", "SET NULL"), index=True),
        sa.Column("stage", sa.Text, nullable=False),
        sa.Column("closes_at", sa.BigInteger, nullable=False),
        sa.Column("starts_at", sa.BigInteger),
        sa.Column("film_id", sa.Integer, _key("films"), index=True),
        sa.Column("decided_by", sa.Text),
        sa.Column("news", sa.Text),
        sa.Column("news_at", sa.BigInteger),
        sa.Column("due_at", sa.BigInteger, index=True),
        sa.Column("ballot_message_id", sa.BigInteger),
        sa.Column("verdict_message_id", sa.BigInteger),
        sa.Column("event_id", sa.BigInteger),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "night_films",
        _part_of("night"),
        _film(),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("nominated_by", sa.BigInteger, _key("members", "SET NULL"), index=True),
    )
    op.create_table("night_votes", _part_of("night"), _member(), _film())
    op.create_table("night_guests", _part_of("night"), _member())
    op.create_table(
        "night_ratings",
        _part_of("night"),
        _member(),
        sa.Column("stars", sa.Float, nullable=False),
        sa.Column("shown", sa.Boolean),
    )


def _key(table: str, on_delete: str = "CASCADE") -> sa.ForeignKey:
    return sa.ForeignKey(f"{table}.id", ondelete=on_delete)


def _part_of(whole: str) -> sa.Column[int]:
    return sa.Column(f"{whole}_id", sa.Integer, _key(f"{whole}s"), primary_key=True)


def _member() -> sa.Column[int]:
    return sa.Column("member_id", sa.BigInteger, _key("members"), primary_key=True)


def _film() -> sa.Column[int]:
    return sa.Column("film_id", sa.Integer, _key("films"), primary_key=True, index=True)
