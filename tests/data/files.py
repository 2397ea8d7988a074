"""Small files in the forms that people save them in."""

import csv
import io
import zipfile

import openpyxl


def as_csv(rows, separator=",", encoding="utf-8", line_end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def percent_workbook(*rows):
    """Its last column is shown as percentages."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
        book.active.cell(book.active.max_row, len(row)).number_format = "0%"
    book.save(content := io.BytesIO())
    return content.getvalue()


def as_zip(files, compression=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def letterboxd_feed(*entries):
    """An RSS feed of (title, year, rating, date, TMDB id) entries, newest first."""
    items = "".join(
        f"<item><guid isPermaLink='false'>letterboxd-watch-{number}</guid>"
        f"<letterboxd:filmTitle>{title}</letterboxd:filmTitle><letterboxd:filmYear>{year}</letterboxd:filmYear>"
        + (f"<letterboxd:memberRating>{rating}</letterboxd:memberRating>" if rating else "")
        + f"<letterboxd:watchedDate>{date}</letterboxd:watchedDate><tmdb:movieId>{tmdb_id}</tmdb:movieId></item>"
        for number, (title, year, rating, date, tmdb_id) in enumerate(entries)
    )
    return (
        "<?xml version='1.0' encoding='utf-8'?>"
        '<rss version="2.0" xmlns:letterboxd="https://letterboxd.com" xmlns:tmdb="https://themoviedb.org">'
        f"<channel><title>Letterboxd</title>{items}</channel></rss>"
    ).encode()
