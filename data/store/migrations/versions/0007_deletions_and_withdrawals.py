"""Records of deletions and of withdrawn consent, which a restore repeats."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "deletions",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("salt", sa.Text, nullable=False),
        sa.Column("made_at", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "withdrawals",
        sa.Column("member_id", sa.BigInteger, sa.ForeignKey("members.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("consent", sa.Text, primary_key=True),
        sa.Column("scope_id", sa.BigInteger, primary_key=True),
        sa.Column("guild_id", sa.BigInteger, index=True),
        sa.Column("made_at", sa.BigInteger, nullable=False),
    )
    # The withdrawals that the tables show already. When they were made is not known.
    for known in (
        "id, 'training', 0, 0 FROM members WHERE NOT trains",
        "member_id, 'group', group_id, 0 FROM group_members WHERE standing = 'left'",
        "member_id, 'verdict', night_id, 0 FROM night_ratings WHERE NOT shown",
    ):
        op.execute(f"INSERT INTO withdrawals (member_id, consent, scope_id, made_at) SELECT {known}")
