"""What Wikimedia says of films, and the background work that asks it."""

import sqlalchemy as sa

from data.store.schema.base import Moment, film_column, metadata

film_details = sa.Table(
    "film_details",
    metadata,
    film_column(key=True),
    sa.Column("details", sa.Text),  # Details as JSON; null until Wikidata knows the film
    sa.Column("changed_at", Moment, index=True),
    sa.Column("due_at", Moment, nullable=False, index=True),  # when to ask again
    # Set for a film that belongs in the catalogue whatever the dataset: a year's release, or one that was looked up.
    sa.Column("discovered", sa.Boolean, nullable=False, default=False),
)

chores = sa.Table(
    "chores",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("due_at", Moment, nullable=False),
    sa.Column("backlog", sa.JSON, nullable=False, default=list),
)
