"""What a server's managers have chosen."""

import sqlalchemy as sa

from data.store.schema.base import metadata

server_settings = sa.Table(
    "server_settings",
    metadata,
    sa.Column("guild_id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("time_zone", sa.Text),
    sa.Column("night_channel_id", sa.BigInteger),
    sa.Column("film_channel_id", sa.BigInteger),
    sa.Column("organisers", sa.Text, nullable=False, default="everyone"),
    sa.Column("organiser_role_id", sa.BigInteger),
)
