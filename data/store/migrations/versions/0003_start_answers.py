"""A member's way through /start."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "start_answers",
        sa.Column("member_id", sa.BigInteger, sa.ForeignKey("members.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("film_id", sa.Integer, sa.ForeignKey("films.id", ondelete="CASCADE"), primary_key=True, index=True),
        sa.Column("answered_at", sa.BigInteger, nullable=False),
        sa.Column("change_id", sa.Integer),
    )
