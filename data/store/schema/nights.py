"""Groups choosing a film, and the movie nights that come of them."""

import sqlalchemy as sa

from data.store.schema.base import Moment, film_column, member_column, metadata


def _part_of(table: str, name: str) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, sa.ForeignKey(f"{table}.id", ondelete="CASCADE"), primary_key=True)


def _credit(name: str) -> sa.Column[int]:
    """The member who began something that belongs to everyone. It outlasts them."""
    return sa.Column(name, sa.BigInteger, sa.ForeignKey("members.id", ondelete="SET NULL"), index=True)


groups = sa.Table(
    "groups",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("guild_id", sa.BigInteger, nullable=False, index=True),
    sa.Column("channel_id", sa.BigInteger, nullable=False),
    sa.Column("state", sa.Text, nullable=False),  # options and picks as JSON, with nothing of any one member
    sa.Column("used_at", Moment, nullable=False, index=True),
    sqlite_autoincrement=True,
)

group_members = sa.Table(
    "group_members",
    metadata,
    _part_of("groups", "group_id"),
    member_column(key=True),
    sa.Column("standing", sa.Text, nullable=False),
)

group_vetoes = sa.Table(
    "group_vetoes",
    metadata,
    _part_of("groups", "group_id"),
    member_column(key=True),
    film_column(key=True),
)

nights = sa.Table(
    "nights",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("guild_id", sa.BigInteger, nullable=False, index=True),
    sa.Column("channel_id", sa.BigInteger, nullable=False),
    _credit("organiser_id"),
    sa.Column("group_id", sa.Integer, sa.ForeignKey("groups.id", ondelete="SET NULL"), index=True),
    sa.Column("stage", sa.Text, nullable=False),
    sa.Column("closes_at", Moment, nullable=False),
    sa.Column("starts_at", Moment),
    film_column(nullable=True),
    sa.Column("decided_by", sa.Text),
    sa.Column("news", sa.Text),
    sa.Column("news_at", Moment),
    sa.Column("due_at", Moment, index=True),
    sa.Column("ballot_message_id", sa.BigInteger),
    sa.Column("verdict_message_id", sa.BigInteger),
    sa.Column("event_id", sa.BigInteger),
    sqlite_autoincrement=True,
)

night_films = sa.Table(
    "night_films",
    metadata,
    _part_of("nights", "night_id"),
    film_column(key=True),
    sa.Column("position", sa.Integer, nullable=False),
    _credit("nominated_by"),
)

night_votes = sa.Table(
    "night_votes",
    metadata,
    _part_of("nights", "night_id"),
    member_column(key=True),
    film_column(key=True),
)

night_guests = sa.Table("night_guests", metadata, _part_of("nights", "night_id"), member_column(key=True))

night_ratings = sa.Table(
    "night_ratings",
    metadata,
    _part_of("nights", "night_id"),
    member_column(key=True),
    sa.Column("stars", sa.Float, nullable=False),
    # Whether the member has put this rating in the verdict or kept it out. With neither, their sharing decides.
    sa.Column("shown", sa.Boolean),
)
