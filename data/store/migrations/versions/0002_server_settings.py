"""What a server's managers have chosen."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "server_settings",
        sa.Column("guild_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("time_zone", sa.Text),
        sa.Column("night_channel_id", sa.BigInteger),
        sa.Column("film_channel_id", sa.BigInteger),
        sa.Column("organisers", sa.Text, nullable=False),
        sa.Column("organiser_role_id", sa.BigInteger),
    )
