"""A member's way through /start."""

import sqlalchemy as sa

from data.store.schema.base import Moment, film_column, member_column, metadata

start_answers = sa.Table(
    "start_answers",
    metadata,
    member_column(key=True),
    film_column(key=True),
    sa.Column("answered_at", Moment, nullable=False),
    sa.Column("stars", sa.Float),  # null for "Haven't seen"
    sa.Column("change_id", sa.Integer),  # no foreign key: an answer outlasts the period in which it can be undone
)
