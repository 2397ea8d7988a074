"""The tables. A new one also needs a migration in `migrations/versions`.

Two conventions let other code treat every table alike. A column that points at a member cascades, so deleting the
member deletes all that is theirs. A column that points at a film is a foreign key, so a merge can repoint it.
Where a row belongs to everyone, as a movie night does, the column for whoever began it is emptied instead.
"""

from datetime import UTC, datetime, timedelta

import sqlalchemy as sa

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


class UtcDateTime(sa.TypeDecorator[datetime]):
    """An aware time, kept as microseconds since 1970 so that SQLite and PostgreSQL give back the same value."""

    impl = sa.BigInteger
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> int | None:
        return None if value is None else (value - _EPOCH) // _MICROSECOND

    def process_result_value(self, value: int | None, dialect: sa.Dialect) -> datetime | None:
        return None if value is None else _EPOCH + value * _MICROSECOND


metadata = sa.MetaData()


def member_column(name: str = "member_id", *, key: bool = False, nullable: bool = False) -> sa.Column[int]:
    """A column that points at a member. `key` makes it part of the primary key; otherwise it gets an index."""
    target = sa.ForeignKey("members.id", ondelete="CASCADE")
    return sa.Column(name, sa.BigInteger, target, primary_key=key, nullable=nullable, index=not key)


def film_column(name: str = "film_id", *, key: bool = False, nullable: bool = False) -> sa.Column[int]:
    """An indexed column that points at a film."""
    target = sa.ForeignKey("films.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer, target, primary_key=key, nullable=nullable, index=True)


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
    # Set where only a server's moderator vouches for the title. It is seen where it is named, and joins no catalogue.
    sa.Column("unlisted", sa.Boolean),
    sqlite_autoincrement=True,
)

catalogue_links = sa.Table(
    "catalogue_links",
    metadata,
    sa.Column("fingerprint", sa.Text, primary_key=True),
    sa.Column("film_ids", sa.LargeBinary, nullable=False),  # little-endian 64-bit ids, in catalogue order
    sa.Column("linked_at", UtcDateTime, nullable=False, server_default="0"),
)

# The guide names films only by title and year, which Wikidata or another dataset may give otherwise.
guide_films = sa.Table("guide_films", metadata, sa.Column("entry", sa.Text, primary_key=True), film_column())

entries = sa.Table(
    "entries",
    metadata,
    member_column(key=True),
    film_column(key=True),
    sa.Column("stars", sa.Float),
    sa.Column("rated_at", UtcDateTime),
    sa.Column("source", sa.Text),
    sa.Column("seen_at", UtcDateTime),
    sa.Column("saved_at", UtcDateTime),
    sa.Column("dismissed_at", UtcDateTime),
    sa.Column("changed_at", UtcDateTime, nullable=False),
    sa.Index("ix_entries_lately", "rated_at", "source"),
    sqlite_with_rowid=False,  # keeps each member's rows together on disk
)

# A film with viewings, or on a list, also has a row in `entries`.
viewings = sa.Table(
    "viewings",
    metadata,
    member_column(key=True),
    film_column(key=True),
    sa.Column("number", sa.Integer, primary_key=True),  # from 0, in order of day
    sa.Column("day", sa.Date, nullable=False),
    sa.Column("stars", sa.Float),
    sa.Column("rewatch", sa.Boolean, nullable=False),
)

lists = sa.Table(
    "lists",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    member_column(),
    sa.Column("name", sa.Text, nullable=False),
    sqlite_autoincrement=True,
)

list_films = sa.Table(
    "list_films",
    metadata,
    member_column(key=True),
    film_column(key=True),
    sa.Column("list_id", sa.Integer, sa.ForeignKey("lists.id", ondelete="CASCADE"), primary_key=True, index=True),
    sa.Column("position", sa.Integer, nullable=False),
)

changes = sa.Table(
    "changes",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    member_column(),
    sa.Column("made_at", UtcDateTime, nullable=False, index=True),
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
    sa.Column("used_at", UtcDateTime, nullable=False, index=True),
    sqlite_autoincrement=True,
)

conversations = sa.Table(
    "conversations",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    member_column(),
    sa.Column("guild_id", sa.BigInteger, index=True),
    sa.Column("channel_id", sa.BigInteger, nullable=False),
    sa.Column("message_id", sa.BigInteger, index=True),  # of the bot's reply
    sa.Column("state", sa.Text, nullable=False),  # the understood request as JSON, never the words
    sa.Column("used_at", UtcDateTime, nullable=False, index=True),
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

start_answers = sa.Table(
    "start_answers",
    metadata,
    member_column(key=True),
    film_column(key=True),
    sa.Column("answered_at", UtcDateTime, nullable=False),
    # Null for "Haven't seen". No foreign key: an answer outlasts the period in which its rating can be undone.
    sa.Column("change_id", sa.Integer),
)

server_settings = sa.Table(
    "server_settings",
    metadata,
    sa.Column("guild_id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("time_zone", sa.Text),
    sa.Column("night_channel_id", sa.BigInteger),
    sa.Column("film_channel_id", sa.BigInteger),
    sa.Column("organisers", sa.Text, nullable=False, default="everyone"),
    sa.Column("organiser_role_id", sa.BigInteger),
)


def _part_of(table: str, name: str) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, sa.ForeignKey(f"{table}.id", ondelete="CASCADE"), primary_key=True)


def _credit(name: str) -> sa.Column[int]:
    """The member who began something that belongs to everyone. It outlasts them."""
    return sa.Column(name, sa.BigInteger, sa.ForeignKey("members.id", ondelete="SET NULL"), index=True)


groups = sa.Table(
    "groups",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("guild_id", sa.BigInteger, nullable=False, index=True),
    sa.Column("channel_id", sa.BigInteger, nullable=False),
    sa.Column("state", sa.Text, nullable=False),  # options and picks as JSON, with nothing of any one member
    sa.Column("used_at", UtcDateTime, nullable=False, index=True),
    sqlite_autoincrement=True,
)

group_members = sa.Table(
    "group_members",
    metadata,
    _part_of("groups", "group_id"),
    member_column(key=True),
    sa.Column("standing", sa.Text, nullable=False),
)

group_vetoes = sa.Table(
    "group_vetoes",
    metadata,
    _part_of("groups", "group_id"),
    member_column(key=True),
    film_column(key=True),
)

nights = sa.Table(
    "nights",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("guild_id", sa.BigInteger, nullable=False, index=True),
    sa.Column("channel_id", sa.BigInteger, nullable=False),
    _credit("organiser_id"),
    sa.Column("group_id", sa.Integer, sa.ForeignKey("groups.id", ondelete="SET NULL"), index=True),
    sa.Column("stage", sa.Text, nullable=False),
    sa.Column("closes_at", UtcDateTime, nullable=False),
    sa.Column("starts_at", UtcDateTime, index=True),
    film_column(nullable=True),
    sa.Column("decided_by", sa.Text),
    sa.Column("news", sa.Text),
    sa.Column("news_at", UtcDateTime),
    sa.Column("due_at", UtcDateTime, index=True),
    sa.Column("ballot_message_id", sa.BigInteger),
    sa.Column("verdict_message_id", sa.BigInteger),
    sa.Column("event_id", sa.BigInteger),
    sa.Column("method", sa.Text, nullable=False, server_default="vote"),
    sa.Column("club_date", sa.Text),  # for a club's round, its day in the club's calendar
    sa.Column("filters", sa.Text, nullable=False, server_default="{}"),  # Filters as JSON
    sa.Column("nudge_at", UtcDateTime),
    sa.Column("posts", sa.JSON, nullable=False, server_default="[]"),
    # From an imported sheet: a picker who is no known member, and the stars that the club gave.
    sa.Column("picker_name", sa.Text),
    sa.Column("score", sa.Float),
    sqlite_autoincrement=True,
)

night_films = sa.Table(
    "night_films",
    metadata,
    _part_of("nights", "night_id"),
    film_column(key=True),
    sa.Column("position", sa.Integer, nullable=False),
    _credit("nominated_by"),
)

night_votes = sa.Table(
    "night_votes",
    metadata,
    _part_of("nights", "night_id"),
    member_column(key=True),
    film_column(key=True),
    sa.Column("rank", sa.Integer, nullable=False, server_default="1"),  # above 1 only in a ranked vote
)

night_guests = sa.Table(
    "night_guests",
    metadata,
    _part_of("nights", "night_id"),
    member_column(key=True),
    sa.Column("answer", sa.Text, nullable=False, server_default="going"),
)

night_turns = sa.Table(
    "night_turns",
    metadata,
    _part_of("nights", "night_id"),
    member_column(key=True),
    sa.Column("passed", sa.Boolean, nullable=False),
)

night_predictions = sa.Table(
    "night_predictions",
    metadata,
    _part_of("nights", "night_id"),
    member_column(key=True),
    sa.Column("stars", sa.Float, nullable=False),
)

night_ratings = sa.Table(
    "night_ratings",
    metadata,
    _part_of("nights", "night_id"),
    member_column(key=True),
    sa.Column("stars", sa.Float, nullable=False),  # the member's rating when the verdict was last drawn; 0 for none
    # Whether the member has put this rating in the verdict or kept it out. With neither, their sharing decides.
    sa.Column("shown", sa.Boolean),
    sa.Index("ix_night_ratings_member_id", "member_id"),
)

clubs = sa.Table(
    "clubs",
    metadata,
    sa.Column("guild_id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("channel_id", sa.BigInteger, nullable=False),
    _credit("organiser_id"),
    sa.Column("calendar", sa.Text, nullable=False),  # a Calendar as JSON, with nothing of any one member
    sa.Column("method", sa.Text, nullable=False),
    sa.Column("paused", sa.Text),
    sa.Column("active_since", UtcDateTime, nullable=False),
    sa.Column("role_id", sa.BigInteger),
    sa.Column("digest_at", UtcDateTime),
    sa.Column("message_id", sa.BigInteger),
    sa.Column("news", sa.Text),
    sa.Column("news_at", UtcDateTime),
    sa.Column("due_at", UtcDateTime, index=True),
)

club_members = sa.Table(
    "club_members",
    metadata,
    member_column(key=True),
    sa.Column("guild_id", sa.BigInteger, primary_key=True, index=True),
    sa.Column("notified", sa.Boolean, nullable=False, default=False),
    sa.Column("predicted", sa.Boolean, nullable=False, default=False),
)

club_queue = sa.Table(
    "club_queue",
    metadata,
    sa.Column("guild_id", sa.BigInteger, primary_key=True),
    film_column(key=True),
    member_column(nullable=True),
    sa.Column("member_name", sa.Text),  # from an imported sheet, where it names no known member
    sa.Column("added_at", UtcDateTime, nullable=False),
    sa.Column("wanted_at", UtcDateTime, nullable=False),
)

film_details = sa.Table(
    "film_details",
    metadata,
    film_column(key=True),
    sa.Column("details", sa.Text),  # Details as JSON; null until Wikidata knows the film
    sa.Column("changed_at", UtcDateTime, index=True),
    sa.Column("due_at", UtcDateTime, nullable=False, index=True),  # when to ask again
    # Set for a film that belongs in the catalogue whatever the dataset: a year's release, or one that was looked up.
    sa.Column("discovered", sa.Boolean, nullable=False, default=False),
)

jobs = sa.Table(
    "chores",  # its name in released stores
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("due_at", UtcDateTime, nullable=False),
    sa.Column("backlog", sa.JSON, nullable=False, default=list),
)

waiting_files = sa.Table(
    "waiting_files",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    member_column(),
    sa.Column("films", sa.Text, nullable=False),  # an Export as JSON: the film columns, never the file itself
    sa.Column("sent_at", UtcDateTime, nullable=False),
    sqlite_autoincrement=True,
)

letterboxd_links = sa.Table(
    "letterboxd_links",
    metadata,
    member_column(key=True),
    sa.Column("username", sa.Text, nullable=False),
    sa.Column("due_at", UtcDateTime, nullable=False, index=True),
    sa.Column("checked_at", UtcDateTime),
    sa.Column("failures", sa.Integer, nullable=False),
    sa.Column("validators", sa.JSON, nullable=False),  # the headers that make the next request conditional
    sa.Column("applied", sa.JSON, nullable=False),  # the stars of each entry in the feed as it was last read
)

deletions = sa.Table(
    "deletions",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),  # an HMAC of the member's or server's id
    sa.Column("salt", sa.Text, nullable=False),
    sa.Column("made_at", UtcDateTime, nullable=False),
)

withdrawals = sa.Table(
    "withdrawals",
    metadata,
    member_column(key=True),
    sa.Column("consent", sa.Text, primary_key=True),
    sa.Column("scope_id", sa.BigInteger, primary_key=True),  # the server, group or night; 0 if it has none
    sa.Column("guild_id", sa.BigInteger, index=True),  # set where the scope is a server, so that the row goes with it
    sa.Column("made_at", UtcDateTime, nullable=False),
)
