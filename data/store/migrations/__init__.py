"""Alembic's revisions, and running them. Alembic is slow to import and large, so only an upgrade loads it."""

from functools import cache
from pathlib import Path

import sqlalchemy as sa

_VERSION = sa.table("alembic_version", sa.column("version_num", sa.Text))


def revision_of(connection: sa.Connection) -> str | None:
    """None for a database without Usher's tables."""
    return connection.scalar(_VERSION.select()) if sa.inspect(connection).has_table(_VERSION.name) else None


@cache
def revisions() -> tuple[str, ...]:
    """The newest first. A file's name begins with its revision."""
    files = Path(__file__).with_name("versions").glob("[0-9]*.py")
    return tuple(sorted((file.name.partition("_")[0] for file in files), reverse=True))


def upgrade(connection: sa.Connection, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "data.store:migrations")
    command.upgrade(config, revision)
