import csv
import gzip
import zipfile
from functools import partial

import pandas as pd
import pytest

from data.datasets import STARTER_PACK, DatasetError, load_dataset
from tests.data.files import as_csv, as_xlsx, percent_workbook
from tests.datasets import dataset_path

MOVIELENS = {
    "movies.csv": (
        "movieId,title,genres\n"
        '1,"Matrix, The (1999) ",Action|Sci-Fi\n'
        "2,Amélie (Fabuleux destin d'Amélie Poulain) (2001),Comedy\n"
        "5,1917,(no genres listed)\n"
    ),
    "ratings.csv": "userId,movieId,rating,timestamp\n7,1,4.5,1000000000\n7,2,3.0,1100000000\n8,5,0.5,1200000000\n",
    "links.csv": "movieId,imdbId,tmdbId\n1,0133093,603\n2,0211915,\n",
    "tags.csv": "userId,movieId,tag,timestamp\n7,1,NA,1\n8,1,NA,1\n8,2,paris,1\n",
}


def write(folder, files, encoding="utf-8"):
    for name, text in files.items():
        (folder / name).write_bytes(text.encode(encoding))
    return folder


def assert_is_the_sample(dataset):
    films = dataset.films
    assert films["title"].tolist() == ["Matrix, The", "Amélie (Fabuleux destin d'Amélie Poulain)", "1917"]
    assert films["year"].tolist() == [1999, 2001, pd.NA]
    assert films["genres"].tolist() == [["Action", "Sci-Fi"], ["Comedy"], []]
    assert films["movielens_id"].tolist() == [1, 2, 5]
    assert films["imdb_id"].tolist() == [133093, 211915, pd.NA]
    assert films["tmdb_id"].tolist() == [603, pd.NA, pd.NA]
    assert films["tags"].tolist() == [["NA", "NA"], ["paris"], []]
    assert dataset.ratings.to_numpy().tolist() == [[7, 1, 4.5, 1e9], [7, 2, 3.0, 1.1e9], [8, 5, 0.5, 1.2e9]]


def test_movielens_folder(tmp_path):
    assert_is_the_sample(load_dataset(write(tmp_path, MOVIELENS)))


def test_movielens_zip_with_a_folder_inside(tmp_path):
    with zipfile.ZipFile(tmp_path / "ml.zip", "w") as archive:
        for name, text in MOVIELENS.items():
            archive.writestr(f"ml/{name.upper()}", text)
            archive.writestr(f"__MACOSX/ml/._{name}", b"\0\5")
    dataset = load_dataset(tmp_path / "ml.zip")
    assert dataset.name == "ml"
    assert_is_the_sample(dataset)


def test_a_catalogue_without_ratings(tmp_path):
    dataset = load_dataset(write(tmp_path, {"movies.csv": MOVIELENS["movies.csv"]}))
    assert len(dataset.films) == 3
    assert dataset.ratings.empty
    assert list(dataset.ratings) == ["user_id", "movie_id", "rating", "timestamp"]


def test_starter_pack():
    pack = load_dataset(STARTER_PACK)
    assert (pack.name, len(pack.films), len(pack.ratings)) == ("starter pack", 9066, 100_004)
    assert set(pack.ratings["movie_id"]) == set(pack.films["movie_id"])
    assert pack.ratings.memory_usage(index=False).sum() == 16 * 100_004
    films = pack.films.set_index("movie_id")
    assert films.loc[2571, ["title", "year"]].tolist() == ["Matrix, The", 1999]
    assert films.loc[143410, "title"] == "Hyena Road"
    assert films.index[~films["pickable"]].tolist() == [108548, 108583, 162376]


@pytest.mark.parametrize(("film", "id_column", "stars"), [("0133093", "imdb_id", 2.0), ("2571", "movielens_id", 4.0)])
def test_double_colon_layout(tmp_path, film, id_column, stars):
    files = {
        "movies.dat": f"{film}::Alien: Resurrection (1997)::Horror|Sci-Fi\n",
        "ratings.dat": f"3::{film}::4::1365029107\n",
        "tags.dat": f"3::{film}::see: sequels::1365029107\n",
    }
    dataset = load_dataset(write(tmp_path, files))
    row = dataset.films.iloc[0]
    assert row[["title", "year", id_column, "tags"]].tolist() == [
        "Alien: Resurrection",
        1997,
        int(film),
        ["see: sequels"],
    ]
    assert dataset.ratings.to_numpy().tolist() == [[3, int(film), stars, 1365029107]]


def test_tmdb_5000():
    dataset = load_dataset(dataset_path("tmdb-5000"))
    avatar = dataset.films.iloc[0]
    assert (len(dataset.films), len(dataset.ratings)) == (4803, 0)
    assert avatar[["title", "year", "minutes", "votes", "mean_stars"]].tolist() == ["Avatar", 2009, 162, 11800, 3.6]
    assert (avatar["directors"], avatar["cast"][0]) == (["James Cameron"], "Sam Worthington")
    assert "space war" in avatar["tags"]


def test_critics():
    dataset = load_dataset(dataset_path("critics"))
    rated = dataset.ratings.merge(dataset.films).query("user_id == 'Toby'")
    assert len(dataset.ratings) == 31
    assert dict(zip(rated["title"], rated["rating"], strict=True)) == {
        "Snakes on a Plane": 4.5,
        "You Me and Dupree": 1.0,
        "Superman Returns": 4.0,
    }


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "no dataset"),
        ({"movies.csv": b"movieId,title,genres\n"}, "no films"),
        ({"movies.csv.gz": gzip.compress(MOVIELENS["movies.csv"].encode())[:-20]}, "cut off"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, files, message):
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    with pytest.raises(DatasetError, match=message):
        load_dataset(tmp_path)


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(DatasetError, match="no file or folder"):
        load_dataset(tmp_path / "absent")


@pytest.mark.parametrize("save", [partial(as_csv, separator=";", encoding="cp1252", line_end="\r\n"), as_xlsx])
def test_movielens_folder_saved_by_a_spreadsheet(tmp_path, save):
    for name, text in MOVIELENS.items():
        header, *rows = csv.reader(text.splitlines())
        rows = [[cell.replace(".", ",") for cell in row] for row in rows]
        content = save([["MovieLens"], [column.upper() for column in header], [], *rows])
        (tmp_path / name).with_suffix(".xlsx" if save is as_xlsx else ".csv").write_bytes(content)
    assert_is_the_sample(load_dataset(tmp_path))


@pytest.mark.parametrize("row", ["9,1,4,5,1000000000", "9,1,45,1000000000", "9,4294967297,4.5,1", "Total,,8.0,"])
def test_a_bad_rating_is_left_out_with_a_warning(tmp_path, caplog, row):
    assert_is_the_sample(
        load_dataset(write(tmp_path, MOVIELENS | {"ratings.csv": f"{MOVIELENS['ratings.csv']}{row}\n"}))
    )
    assert "line 5" in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "Ada,Amélie (2001),4.5\nBo,Amélie (2001),2\n",
        "Kritikerin;Werk;Urteil\nAda;Amélie (2001);4,5\nBo;AMÉLIE (2001);2\nBo;Amélie (2001);NA\n",
        "Our club\n\nScore\tYear\tFilm\tName\n9\t2001\tAmélie\tAda\n1\t2001\tAmélie\tBo\n4\t2001\tAmélie\tbo\n",
    ],
    ids=["no header", "unknown names", "out of ten, and rated again"],
)
def test_rating_tables_as_people_save_them(tmp_path, text):
    dataset = load_dataset(write(tmp_path, {"club.csv": text, "README.md": "Notes"}, "cp1252"))
    assert dataset.films[["title", "year"]].to_numpy().tolist() == [["Amélie", 2001]]
    assert dataset.ratings.to_numpy().tolist() == [["Ada", 1, 4.5], ["Bo", 1, 2]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("person,title,rating\nAda,A,4\nAda,B,3\nAda,C,2\nAda,D,1\nAda,E,8\n", "out of 5 or out of 10"),
        ("person,title,rating,date\nAda,A,4,01/02/2024\n", "day or with the month"),
        ("title,year,rating\nHeat,1995,4\n", "no person column"),
        ("person,title,rating,score\nAda,Heat,4,71\n", "in “rating” or “score”"),
        (MOVIELENS["ratings.csv"], "whole folder"),
    ],
)
def test_an_unclear_rating_table_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(DatasetError, match=message):
        load_dataset(write(tmp_path, {"club.csv": text}) / "club.csv")


def rated_in(tmp_path, content, name="club.csv"):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    dataset = load_dataset(tmp_path / name)
    return dataset.ratings.merge(dataset.films)[["user_id", "title", "rating"]].to_numpy().tolist()


def test_the_newest_rating_stands_wherever_its_row_is(tmp_path):
    rows = "person,title,rating,date\nAda,Heat,5,2024-03-16\nAda,Heat,1,2019-01-20\nAda,Heat,2,\n"
    assert rated_in(tmp_path, rows) == [["Ada", "Heat", 5]]


def test_spellings_of_a_title_are_one_film_and_remakes_are_not(tmp_path, caplog):
    titles = ["Heat", "Heat (1995)", '"Matrix, The"', "the matrix", "Dune (1984)", "Dune (2021)", "Dune"]
    rated_in(tmp_path, "person,title,rating\n" + "".join(f"P{n},{title},4.5\n" for n, title in enumerate(titles)))
    dataset = load_dataset(tmp_path)
    assert (len(dataset.films), dataset.ratings["movie_id"].tolist()) == (5, [2, 2, 3, 3, 4, 5, 6])
    assert "“Dune” with several years" in caplog.text


def test_a_rating_table_is_read_by_the_roles_of_its_columns(tmp_path, caplog):
    rows = "Name,Movie,Type,Rating,My Stars\nAda,Heat,Movie,8.3,1.5\nAda,Fargo,TV Series,8.9,4\n"
    assert rated_in(tmp_path, rows) == [["Ada", "Heat", 1.5]]
    assert "not films" in caplog.text


def test_every_sheet_of_a_workbook_counts_and_percentages_are_ratings(tmp_path):
    header = ["Person", "Title", "Rating"]
    sheets = as_xlsx([header, ["Ada", "Heat", 4.5]], [["Notes"]], [header, ["Bo", "Up", 2]])
    assert rated_in(tmp_path, sheets, "a.xlsx") == [["Ada", "Heat", 4.5], ["Bo", "Up", 2]]
    assert rated_in(tmp_path, percent_workbook(header, ["Ada", "Heat", 0.9]), "b.xlsx") == [["Ada", "Heat", 4.5]]


def test_a_rating_table_may_be_named_movies_and_have_a_readme_beside_it(tmp_path):
    (tmp_path / "movies.csv").write_text("person,title,rating\nAda,Heat,4.5\n")
    (tmp_path / "README.md").write_text("Our club's ratings.")
    assert load_dataset(tmp_path).ratings["rating"].tolist() == [4.5]


def test_a_garbled_title_in_a_rating_table_is_warned_of(tmp_path, caplog):
    (tmp_path / "club.csv").write_bytes("person,title,rating\nAda,Солярис,4.5\n".encode("cp1251"))
    load_dataset(tmp_path / "club.csv")
    assert "read as Windows-1252" in caplog.text


@pytest.mark.parametrize("last_line", ["2::1", "2::1::4::" + "9" * 30])
def test_a_damaged_ratings_dat_is_named(tmp_path, last_line):
    (tmp_path / "movies.dat").write_text("1::Heat (1995)::Crime\n")
    (tmp_path / "ratings.dat").write_text(f"1::1::4::978300760\n{last_line}")
    with pytest.raises(DatasetError, match=r"ratings\.dat is cut off"):
        load_dataset(tmp_path)
