"""A Letterboxd member's RSS feed: their latest diary entries, with TMDB ids."""

import io

import feedparser

from data.exports.documents import text_at
from data.exports.export import Export, Line
from data.tables.errors import UnreadableFileError
from data.tables.limits import MB

# A feed has a hundred entries at most, and its parser is slow.
_MAX_BYTES = 2 * MB
_MAX_TAGS = 20_000


def read_feed(content: bytes) -> Export:
    if len(content) > _MAX_BYTES or content.count(b"<") > _MAX_TAGS:
        raise UnreadableFileError("This is too large to be a Letterboxd feed.")
    # Anything but a stream would be taken for a file name or an address.
    feed = feedparser.parse(io.BytesIO(content), sanitize_html=False, resolve_relative_uris=False)
    if "letterboxd" not in feed.get("namespaces", {}):
        raise UnreadableFileError("This is a web page or XML file, not an export that I know.")
    if b"</rss>" not in content:
        raise UnreadableFileError("The feed is cut off.")
    lines = [
        Line(
            f"entry {number}",
            "seen",
            title=text_at(entry, "letterboxd_filmtitle"),
            year=text_at(entry, "letterboxd_filmyear"),
            rating=text_at(entry, "letterboxd_memberrating"),
            date=text_at(entry, "letterboxd_watcheddate") or text_at(entry, "published"),
            tmdb_id=text_at(entry, "tmdb_movieid"),
            kind="tv" if "tmdb_tvid" in entry else "",
        )
        for number, entry in enumerate(feed.entries, 1)
        if not text_at(entry, "id").startswith("letterboxd-list-")
    ]
    # Oldest first, like a diary: of two entries of one day, the later one stands.
    return Export("Letterboxd", lines[::-1], out_of=5)
