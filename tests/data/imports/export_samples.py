"""What the sample exports hold, read with the standard library and none of Usher's readers."""

import csv
import io
import json
import zipfile
from datetime import UTC, date, datetime
from typing import NamedTuple
from xml.etree import ElementTree

from tests.datasets import dataset_path


class Rated(NamedTuple):
    year: int
    stars: float
    day: date | None
    imdb_id: int | None = None


def _rows(content, encoding="utf-8", delimiter=","):
    return list(csv.DictReader(io.StringIO(content.decode(encoding), newline=""), delimiter=delimiter))


def _day(text, spelling="%Y-%m-%d"):
    return datetime.strptime(text, spelling).replace(tzinfo=UTC).date()


def _imdb(encoding="utf-8", spelling="%Y-%m-%d"):
    return lambda content: {
        row["Title"]: Rated(
            int(row["Year"]),
            int(row["Your Rating"]) / 2,
            _day(row["Date Rated"] or row["Created"], spelling),
            int(row["Const"][2:]),
        )
        for row in _rows(content, encoding)
        if row["Your Rating"] and row["Title Type"].lower() in ("movie", "short", "tvmovie", "video", "tvspecial")
    }


def _imdb_2017(content):
    return {
        row["Title"]: Rated(
            int(row["Year"]),
            int(row["You rated"]) / 2,
            _day(row["created"], "%a %b %d %H:%M:%S %Y"),
            int(row["const"][2:]),
        )
        for row in _rows(content)
    }


def _letterboxd(rows, column="Date", spelling="%Y-%m-%d"):
    return {
        row["Name"]: Rated(int(row["Year"]), float(row["Rating"]), _day(row[column], spelling))
        for row in rows
        if row["Rating"]
    }


def _letterboxd_zip(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    diary = sorted(_rows(archive.read("diary.csv")), key=lambda row: row["Watched Date"])
    return _letterboxd(diary, "Watched Date") | _letterboxd(_rows(archive.read("ratings.csv")))


def _letterboxd_diary(content):
    mended = content.decode().encode("latin-1").decode().replace("\xa0", " ")
    return _letterboxd(_rows(mended.encode(), delimiter=";"), "Watched Date")


def _feed(content):
    items = [{part.tag.split("}")[-1]: part.text for part in item} for item in ElementTree.XML(content).iter("item")]
    return {
        item["filmTitle"]: Rated(int(item["filmYear"]), float(item["memberRating"]), _day(item["watchedDate"]))
        for item in items
        if "memberRating" in item
    }


def _criticker(content):
    return {
        row[" Film Name"]: Rated(
            int(row[" Year"]),
            max(0.5, int(row["Score"]) / 2),
            _day(row[" Date Rated"], "%b %d %Y, %H:%M"),
            int(row[" IMDB ID"][2:]),
        )
        for row in _rows(content)
        if "/film/" in row[" URL"]
    }


def _movielens(content):
    return {
        row["title"][:-7]: Rated(int(row["title"][-5:-1]), float(row["rating"]), None, int(row["imdb_id"]))
        for row in _rows(content)
    }


def _tmdb(content):
    return {
        row["Name"]: Rated(
            int(row["Release Date"][:4]),
            int(row["Your Rating"]) / 2,
            _day(row["Date Rated"][:10]),
            int(row["IMDb ID"][2:]),
        )
        for row in _rows(content)
        if row["Type"] == "movie"
    }


def _trakt(content):
    return {
        film["title"]: Rated(film["year"], row["rating"] / 2, _day(row["rated_at"][:10]), int(film["ids"]["imdb"][2:]))
        for row in json.loads(content)
        for film in [row["movie"]]
    }


SAMPLES = {
    "criticker-ratings.csv": _criticker,
    "imdb-ratings-2017.csv": _imdb_2017,
    "imdb-ratings-2020-cp1252.csv": _imdb(encoding="cp1252"),
    "imdb-ratings-2025.csv": _imdb(),
    "imdb-ratings-spreadsheet.csv": _imdb(spelling="%d/%m/%Y"),
    "imdb-watchlist.csv": _imdb(),
    "letterboxd-diary-semicolons.csv": _letterboxd_diary,
    "letterboxd-export.zip": _letterboxd_zip,
    "letterboxd-feed.xml": _feed,
    "letterboxd-ratings-spreadsheet.csv": lambda content: _letterboxd(_rows(content), spelling="%m/%d/%Y"),
    "movielens-ratings.csv": _movielens,
    "tmdb-ratings.csv": _tmdb,
    "trakt-ratings-movies.json": _trakt,
}


def sample(name):
    """A sample's bytes, and its film ratings by title."""
    content = dataset_path(f"exports/{name}").read_bytes()
    return content, {" ".join(title.split()): rated for title, rated in SAMPLES[name](content).items()}
