"""A member's way through /start."""

import sqlalchemy as sa

from data.store.schema.base import Moment, film_column, member_column, metadata

start_answers = sa.Table(
    "start_answers",
    metadata,
    member_column(key=True),
    film_column(key=True),
    sa.Column("answered_at", Moment, nullable=False),
    # Null for "Haven't seen". No foreign key: an answer outlasts the period in which its rating can be undone.
    sa.Column("change_id", sa.Integer),
)
