"""Every /rate asks whether the member has a rating in some night's verdict."""

from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_index("ix_night_ratings_member_id", "night_ratings", ["member_id"])
