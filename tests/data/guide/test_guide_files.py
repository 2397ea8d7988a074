"""The guide's text files: their schema, and their facts beside a public set."""

import re

import pytest
from rapidfuzz.fuzz import token_set_ratio

from data.datasets import STARTER_PACK, load_dataset
from data.guide.matching import rows_in
from data.guide.reading import read_descriptors, read_guide, read_series
from engine.errors import UsherError
from engine.titles.words import plain_words
from tests.datasets import dataset_path

GENRES = {
    *("Action", "Adventure", "Animation", "Children", "Comedy", "Crime", "Documentary", "Drama", "Fantasy", "History"),
    *("Horror", "Music", "Musical", "Mystery", "Romance", "Sci-Fi", "Thriller", "War", "Western"),
}


@pytest.fixture(scope="module")
def guide():
    return read_guide()


def test_every_entry_follows_the_schema(guide):
    shared, keys = set(read_descriptors()), set(guide.index)
    rules = {
        "year": lambda film: 1874 <= film.year <= 2030,
        "genres": lambda film: film.genres and set(film.genres) <= GENRES,
        "minutes": lambda film: not film.minutes < 1 and not film.minutes > 1000,
        "countries": lambda film: film.countries and all(re.fullmatch("[A-Z]{2}", code) for code in film.countries),
        "languages": lambda film: all(re.fullmatch("[a-z]{2,3}", code) for code in film.languages),
        "age": lambda film: 0 <= film.age <= 18,
        "seen": lambda film: 0 < film.seen_share < 1,
        "stars": lambda film: 0.5 <= film.expected_stars <= 5,
        "descriptors": lambda film: 12 <= len(set(film.descriptors)) <= 16,
        "shared descriptors": lambda film: len(shared.intersection(film.descriptors)) >= 8,
        "pitch": lambda film: 20 < len(film.pitch) <= 170,
        "kindred": lambda film: keys.issuperset(film.kindred) and film.Index not in film.kindred,
    }
    assert [(film.Index, name) for film in guide.itertuples() for name, holds in rules.items() if not holds(film)] == []
    assert guide.index.is_unique


def test_it_covers_recent_films_the_starter_pack_and_what_that_lacks(guide):
    lacking = guide.drop(list(rows_in(load_dataset(STARTER_PACK).films, guide)))
    assert (guide["year"] >= 2017).sum() >= 2500
    assert (lacking["year"] < 2017).sum() >= 1500
    assert len(guide) - len(lacking) >= 5000


def test_runtimes_and_directors_agree_with_tmdb(guide):
    tmdb = load_dataset(dataset_path("tmdb-5000")).films
    rows = rows_in(tmdb, guide)
    ours, theirs = guide.loc[list(rows)], tmdb.iloc[list(rows.values())].set_axis(list(rows))
    gaps = (ours["minutes"] - theirs["minutes"].astype(float).where(lambda minutes: minutes > 0)).dropna().abs()

    def words(names):
        return [" ".join(plain_words(name)) for name in names]

    agree = [
        any(token_set_ratio(one, other) >= 80 for one in words(own) for other in words(listed))
        for own, listed in zip(ours["directors"], theirs["directors"], strict=True)
        if own and listed
    ]
    print(f"{len(rows)} films: runtimes {(gaps <= 5).mean():.1%}, directors {sum(agree) / len(agree):.1%}")
    assert len(rows) > 2500
    assert (gaps <= 5).mean() >= 0.96
    assert sum(agree) >= 0.99 * len(agree)


def test_the_best_known_films_are_found_in_ml_32m_also_undated_or_under_a_working_title(guide):
    films = load_dataset(dataset_path("ml-32m-catalogue")).films
    rows = rows_in(films, guide)
    ids = {key: films["movie_id"].iloc[rows[key]] for key in ("Moonlight (2016)", "Avengers: Endgame (2019)")}
    assert ids == {"Moonlight (2016)": 162414, "Avengers: Endgame (2019)": 122914}
    assert guide[guide["year"] < 2023].nlargest(1000, "seen_share").index.isin(rows).mean() > 0.99


def test_series_are_listed_once_each():
    series = read_series()
    assert len(series) > 500
    assert not series.duplicated(["title", "year"]).any()


def test_a_line_with_a_field_too_few_is_named(tmp_path):
    (tmp_path / "films").mkdir()
    (tmp_path / "films" / "1979.txt").write_text("\r\nAlien|1979\r\n", "utf-8-sig")
    with pytest.raises(UsherError, match=r"Line 2 of the guide's 1979\.txt has 2 fields"):
        read_guide(tmp_path)
