"""What has been deleted or withdrawn, so that restoring an earlier backup does not bring it back."""

import sqlalchemy as sa

from data.store.schema.base import Moment, member_column, metadata

deletions = sa.Table(
    "deletions",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),  # an HMAC of the member's or server's id
    sa.Column("salt", sa.Text, nullable=False),
    sa.Column("made_at", Moment, nullable=False),
)

withdrawals = sa.Table(
    "withdrawals",
    metadata,
    member_column(key=True),
    sa.Column("consent", sa.Text, primary_key=True),
    sa.Column("scope_id", sa.BigInteger, primary_key=True),  # the server, group or night; 0 if it has none
    sa.Column("guild_id", sa.BigInteger, index=True),  # set where the scope is a server, so that the row goes with it
    sa.Column("made_at", Moment, nullable=False),
)
