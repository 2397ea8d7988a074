"""What the tables are built from."""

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
