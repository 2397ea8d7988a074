"""The tables. A change here needs a migration in `migrations/versions`.

Two conventions let other code treat every table alike. A column that points at a member cascades, so deleting the
member deletes all that is theirs. A column that points at a film is a foreign key, so a merge can repoint it.
"""

from datetime import UTC, datetime, timedelta

import sqlalchemy as sa

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


class Moment(sa.TypeDecorator[datetime]):
    """An aware time, kept as microseconds since 1970 so that SQLite and PostgreSQL give back the same value."""

    impl = sa.BigInteger
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> int | None:
        return None if value is None else (value - _EPOCH) // _MICROSECOND

    def process_result_value(self, value: int | None, dialect: sa.Dialect) -> datetime | None:
        return None if value is None else _EPOCH + value * _MICROSECOND


metadata = sa.MetaData()


def member_column(name: str = "member_id", *, key: bool = False, nullable: bool = False) -> sa.Column[int]:
    """A column that points at a member. `key` makes it part of the primary key; otherwise it gets an index."""
    target = sa.ForeignKey("members.id", ondelete="CASCADE")
    return sa.Column(name, sa.BigInteger, target, primary_key=key, nullable=nullable, index=not key)


def film_column(name: str = "film_id", *, key: bool = False, nullable: bool = False) -> sa.Column[int]:
    """An indexed column that points at a film."""
    target = sa.ForeignKey("films.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer, target, primary_key=key, nullable=nullable, index=True)


members = sa.Table(
    "members",
    metadata,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),  # Discord's user id
    sa.Column("trains", sa.Boolean, nullable=False, default=True),
    sa.Column("told_of_training", sa.Boolean, nullable=False, default=False),
)

# Ids that end up in buttons are never reused (sqlite_autoincrement), so an old button cannot reach a new row.
films = sa.Table(
    "films",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("year", sa.Integer),
    sa.Column("genres", sa.JSON, nullable=False, default=list),
    sa.Column("movielens_id", sa.BigInteger),
    sa.Column("imdb_id", sa.BigInteger, index=True),
    sa.Column("tmdb_id", sa.BigInteger, index=True),
    sa.Column("wikidata_id", sa.BigInteger),
    # Set while only this member vouches for the title. Nobody else sees such a film.
    member_column("added_by", nullable=True),
    # Set once the film has turned out to be another. The row stays so that old buttons still lead somewhere.
    film_column("merged_into", nullable=True),
    sqlite_autoincrement=True,
)

catalogue_links = sa.Table(
    "catalogue_links",
    metadata,
    sa.Column("fingerprint", sa.Text, primary_key=True),
    sa.Column("film_ids", sa.LargeBinary, nullable=False),  # little-endian 64-bit ids, in catalogue order
)

entries = sa.Table(
    "entries",
    metadata,
    member_column(key=True),
    film_column(key=True),
    sa.Column("stars", sa.Float),
    sa.Column("rated_at", Moment, index=True),
    sa.Column("source", sa.Text),
    sa.Column("seen_at", Moment),
    sa.Column("saved_at", Moment),
    sa.Column("dismissed_at", Moment),
    sa.Column("changed_at", Moment, nullable=False),
)

changes = sa.Table(
    "changes",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    member_column(),
    sa.Column("made_at", Moment, nullable=False, index=True),
    sqlite_autoincrement=True,
)

change_steps = sa.Table(
    "change_steps",
    metadata,
    sa.Column("change_id", sa.ForeignKey("changes.id", ondelete="CASCADE"), primary_key=True),
    film_column(key=True),
    sa.Column("before", sa.Text, nullable=False),  # an Entry as JSON
    sa.Column("after", sa.Text, nullable=False),
)

panels = sa.Table(
    "panels",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    member_column(),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("used_at", Moment, nullable=False, index=True),
    sqlite_autoincrement=True,
)

shares = sa.Table(
    "shares",
    metadata,
    member_column(key=True),
    sa.Column("guild_id", sa.BigInteger, primary_key=True, index=True),
)
