"""Alembic runs this inside the transaction that `Store.migrate` holds, so an upgrade happens whole or not at all."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
