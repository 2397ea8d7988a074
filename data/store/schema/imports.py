"""Files that wait for an answer, and links to Letterboxd."""

import sqlalchemy as sa

from data.store.schema.base import Moment, member_column, metadata

waiting_files = sa.Table(
    "waiting_files",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    member_column(),
    sa.Column("films", sa.Text, nullable=False),  # an Export as JSON: the film columns, never the file itself
    sa.Column("sent_at", Moment, nullable=False),
    sqlite_autoincrement=True,
)

letterboxd_links = sa.Table(
    "letterboxd_links",
    metadata,
    member_column(key=True),
    sa.Column("username", sa.Text, nullable=False),
    sa.Column("due_at", Moment, nullable=False, index=True),
    sa.Column("checked_at", Moment),
    sa.Column("failures", sa.Integer, nullable=False),
    sa.Column("validators", sa.JSON, nullable=False),  # the headers that make the next request conditional
    sa.Column("applied", sa.JSON, nullable=False),  # the stars of each entry in the feed as it was last read
)
