"""What Wikimedia says of films, and the background work that asks it."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "film_details",
        sa.Column("film_id", sa.Integer, sa.ForeignKey("films.id", ondelete="CASCADE"), primary_key=True, index=True),
        sa.Column("details", sa.Text),
        sa.Column("changed_at", sa.BigInteger, index=True),
        sa.Column("due_at", sa.BigInteger, nullable=False, index=True),
        sa.Column("discovered", sa.Boolean, nullable=False),
    )
    op.create_table(
        "chores",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("due_at", sa.BigInteger, nullable=False),
        sa.Column("backlog", sa.JSON, nullable=False),
    )
    op.add_column("catalogue_links", sa.Column("linked_at", sa.BigInteger, nullable=False, server_default="0"))
    op.create_index("ix_films_wikidata_id", "films", ["wikidata_id"])
