"""Members, films, and what each member says of each film."""

import sqlalchemy as sa

from data.store.schema.base import Moment, film_column, member_column, metadata

members = sa.Table(
    "members",
    metadata,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),  # Discord's user id
    sa.Column("trains", sa.Boolean, nullable=False, default=True),
    sa.Column("told_of_training", sa.Boolean, nullable=False, default=False),
)

# Ids that end up in buttons are never reused (sqlite_autoincrement), so an old button cannot reach a new row.
films = sa.Table(
    "films",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("year", sa.Integer),
    sa.Column("genres", sa.JSON, nullable=False, default=list),
    sa.Column("movielens_id", sa.BigInteger),
    sa.Column("imdb_id", sa.BigInteger, index=True),
    sa.Column("tmdb_id", sa.BigInteger, index=True),
    sa.Column("wikidata_id", sa.BigInteger, index=True),
    # Set while only this member vouches for the title. Nobody else sees such a film.
    member_column("added_by", nullable=True),
    # Set once the film has turned out to be another. The row stays so that old buttons still lead somewhere.
    film_column("merged_into", nullable=True),
    sqlite_autoincrement=True,
)

catalogue_links = sa.Table(
    "catalogue_links",
    metadata,
    sa.Column("fingerprint", sa.Text, primary_key=True),
    sa.Column("film_ids", sa.LargeBinary, nullable=False),  # little-endian 64-bit ids, in catalogue order
    sa.Column("linked_at", Moment, nullable=False, server_default="0"),
)

entries = sa.Table(
    "entries",
    metadata,
    member_column(key=True),
    film_column(key=True),
    sa.Column("stars", sa.Float),
    sa.Column("rated_at", Moment),
    sa.Column("source", sa.Text),
    sa.Column("seen_at", Moment),
    sa.Column("saved_at", Moment),
    sa.Column("dismissed_at", Moment),
    sa.Column("changed_at", Moment, nullable=False),
    sa.Index("ix_entries_lately", "rated_at", "source"),
    sqlite_with_rowid=False,  # keeps each member's rows together on disk
)

changes = sa.Table(
    "changes",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    member_column(),
    sa.Column("made_at", Moment, nullable=False, index=True),
    sqlite_autoincrement=True,
)

change_steps = sa.Table(
    "change_steps",
    metadata,
    sa.Column("change_id", sa.ForeignKey("changes.id", ondelete="CASCADE"), primary_key=True),
    film_column(key=True),
    sa.Column("before", sa.Text, nullable=False),  # an Entry as JSON
    sa.Column("after", sa.Text, nullable=False),
)

panels = sa.Table(
    "panels",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    member_column(),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("used_at", Moment, nullable=False, index=True),
    sqlite_autoincrement=True,
)

shares = sa.Table(
    "shares",
    metadata,
    member_column(key=True),
    sa.Column("guild_id", sa.BigInteger, primary_key=True, index=True),
)

# One row. A restore changes it, which tells a running bot that the film ids it holds may mean other films now.
generation = sa.Table("generation", metadata, sa.Column("token", sa.BigInteger, nullable=False))
