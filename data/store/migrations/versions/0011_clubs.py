"""Film clubs: their schedules, members and queues, and what a club's round adds to a night."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "clubs",
        sa.Column("guild_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("organiser_id", sa.BigInteger, _key("members", "SET NULL"), index=True),
        sa.Column("calendar", sa.Text, nullable=False),
        sa.Column("method", sa.Text, nullable=False),
        sa.Column("paused", sa.Text),
        sa.Column("active_since", sa.BigInteger, nullable=False),
        sa.Column("role_id", sa.BigInteger),
        sa.Column("digest_at", sa.BigInteger),
        sa.Column("message_id", sa.BigInteger),
        sa.Column("news", sa.Text),
        sa.Column("news_at", sa.BigInteger),
        sa.Column("due_at", sa.BigInteger, index=True),
    )
    op.create_table(
        "club_members",
        _member(),
        sa.Column("guild_id", sa.BigInteger, primary_key=True, index=True),
        sa.Column("notified", sa.Boolean, nullable=False),
        sa.Column("predicted", sa.Boolean, nullable=False),
    )
    op.create_table(
        "club_queue",
        sa.Column("guild_id", sa.BigInteger, primary_key=True),
        sa.Column("film_id", sa.Integer, _key("films"), primary_key=True, index=True),
        sa.Column("member_id", sa.BigInteger, _key("members"), index=True),
        sa.Column("member_name", sa.Text),
        sa.Column("added_at", sa.BigInteger, nullable=False),
        sa.Column("wanted_at", sa.BigInteger, nullable=False),
    )
    op.create_table("night_turns", _night(), _member(), sa.Column("passed", sa.Boolean, nullable=False))
    op.create_table("night_predictions", _night(), _member(), sa.Column("stars", sa.Float, nullable=False))
    for column in (
        sa.Column("method", sa.Text, nullable=False, server_default="vote"),
        sa.Column("club_date", sa.Text),
        sa.Column("filters", sa.Text, nullable=False, server_default="{}"),
        sa.Column("nudge_at", sa.BigInteger),
        sa.Column("posts", sa.JSON, nullable=False, server_default="[]"),
        sa.Column("picker_name", sa.Text),
        sa.Column("score", sa.Float),
    ):
        op.add_column("nights", column)
    op.add_column("night_votes", sa.Column("rank", sa.Integer, nullable=False, server_default="1"))
    op.add_column("night_guests", sa.Column("answer", sa.Text, nullable=False, server_default="going"))
    op.add_column("films", sa.Column("unlisted", sa.Boolean))
    op.create_index("ix_nights_starts_at", "nights", ["starts_at"])


def _key(table: str, on_delete: str = "CASCADE") -> sa.ForeignKey:
    return sa.ForeignKey(f"{table}.id", ondelete=on_delete)


def _night() -> sa.Column[int]:
    return sa.Column("night_id", sa.Integer, _key("nights"), primary_key=True)


def _member() -> sa.Column[int]:
    return sa.Column("member_id", sa.BigInteger, _key("members"), primary_key=True)
