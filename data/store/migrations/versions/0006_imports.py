"""Files that wait for an answer, and links to Letterboxd."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "waiting_files",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("member_id", sa.BigInteger, _member(), nullable=False, index=True),
        sa.Column("films", sa.Text, nullable=False),
        sa.Column("sent_at", sa.BigInteger, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "letterboxd_links",
        sa.Column("member_id", sa.BigInteger, _member(), primary_key=True),
        sa.Column("username", sa.Text, nullable=False),
        sa.Column("due_at", sa.BigInteger, nullable=False, index=True),
        sa.Column("checked_at", sa.BigInteger),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("validators", sa.JSON, nullable=False),
        sa.Column("applied", sa.JSON, nullable=False),
    )


def _member() -> sa.ForeignKey:
    return sa.ForeignKey("members.id", ondelete="CASCADE")
