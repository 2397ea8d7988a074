import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.titles.index import TitleIndex, TitleMatch
from engine.titles.movielens import display_title
from engine.titles.typed import TypedTitle, split_typed
from tests.engine.real_titles import catalogue, listed_titles, right_and_wrong, titles_of

FILMS = pd.DataFrame(
    [
        (0, "Matrix, The", 1999, 900),
        (1, "Heat", 1995, 500),
        (2, "Heat", 1986, 8),
        (3, "Heat, The", 2013, 60),
        (4, "Amelie (Fabuleux destin d'Amélie Poulain, Le)", 2001, 400),
        (5, "Seven (a.k.a. Se7en)", 1995, 700),
        (6, "Kill Bill: Vol. 1", 2003, 500),
        (7, "Kill Bill: Vol. 2", 2004, 450),
        (8, "Dr. Strangelove or: How I Learned to Stop Worrying and Love the Bomb", 1964, 300),
        (9, "Fast & Furious 6", 2013, 50),
        (10, "1917", 2019, 200),
        (11, "Blade Runner", 1982, 500),
        (12, "Blade Runner 2049", 2017, 200),
        (13, "Fix, The", 1997, 2),
        (14, "Brother", 1997, 30),
        (15, "Spirited Away", 2001, 400),
        (16, "Twenty-Eight Days Later", 2002, 200),
        (17, "Toy Story", 1995, 800),
        (18, "WALL·E", 2008, 500),
        (19, "Swan Song", 2021, 10),
        (20, "Swan Song", 2021, 11),
        (21, "Wonder Woman", 2017, 200),
        (22, "Wonder Woman 1984", 2020, 80),
        (23, "Undated Whale", None, 5),
        (24, "Star Wars: Episode V - The Empire Strikes Back", 1980, 800),
        (25, "$", 1971, 1),
        (26, "Godfather: Part II, The", 1974, 600),
        (28, "William Shakespeare's Romeo + Juliet", 1996, 90),
        (29, "Tromeo and Juliet", 1996, 5),
        (30, "Raid: Redemption, The", 2011, 50),
        (31, "I Heart Huckabees", 2004, 40),
        (32, "Wallace & Gromit in The Curse of the Were-Rabbit", 2005, 90),
        (33, "Paranormal Activity", 2009, 90),
        (-27, "Batman", 1989, 500),
    ],
    columns=["movie_id", "title", "year", "votes"],
).assign(
    original_title=lambda films: films["movie_id"].map({14: "Брат"}),
    other_titles=lambda films: films["movie_id"].map({15: ["千と千尋の神隠し", "Le Voyage de Chihiro"]}),
    imdb_id=lambda films: films["movie_id"].map({1: 113277}).astype("Int64"),
    tmdb_id=lambda films: films["movie_id"].map({1: 949}).astype("Int64"),
)
INDEX = TitleIndex(FILMS)


@pytest.fixture(scope="module")
def unvoted():
    return TitleIndex(catalogue("ml-32m-catalogue"))


@pytest.fixture(scope="module")
def starter():
    """The starter pack's index, and its films as "Title (year)"."""
    films = catalogue("starter pack")
    rows = films[["movie_id", "title", "year"]].itertuples(index=False)
    return TitleIndex(films), {movie_id: f"{display_title(title)} ({year})" for movie_id, title, year in rows}


@pytest.mark.parametrize(
    ("title", "year", "movie_id"),
    [
        ("the MATRIX", 1999, 0),
        ("Matrix, The", 2000, 0),
        ("Matrix", None, 0),
        ("The Matrix (1999)", None, 0),
        ("Heat", 1986, 2),
        ("Heat", float("nan"), 1),
        ("Amélie", 2001, 4),
        ("Ame\u0301lie", 2001, 4),
        ("Le Fabuleux Destin d’Amélie Poulain", 2001, 4),
        ("Se7en", 1995, 5),
        ("Kill Bill Volume Two", 2004, 7),
        ("Kill Bill: Vol. I", 2003, 6),
        ("Doctor Strangelove", 1964, 8),
        ("Fast and Furious VI", 2013, 9),
        ("Furious 6", 2013, 9),
        ("1917", None, 10),
        ("Blade Runner 2049", None, 12),
        ("брат", 1997, 14),
        ("千と千尋の神隠し", 2001, 15),
        ("28 Days Later...", 2002, 16),
        ("Wall-E", 2008, 18),
        ("Undated Whale", 2020, 23),
        ("The Empire Strikes Back", 1980, 24),
        ("$", 1971, 25),
        ("The Godfather 2", 1974, 26),
        ("Spirted Away", 2001, 15),
        ("Romeo & Juliet", 1996, 28),
        ("The Raid", 2011, 30),
        ("I ♥ Huckabees", 2004, 31),
        ("The Curse of the Were-Rabbit", 2005, 32),
        ("Paranormal Activity", 2007, 33),
    ],
)
def test_resolve_finds(title, year, movie_id):
    assert INDEX.resolve(title, year) == movie_id


@pytest.mark.parametrize(
    ("title", "year"),
    [
        ("The Fix", 2024),
        ("The Matrix", 2001),
        ("Swan Song", 2021),
        ("Toy Story 2", 1995),
        ("Kill Bill: Vol. 3", 2004),
        ("The Matrix Reloaded", 1999),
        ("Undated Whale", 2024),
        ("Beat", 1995),
        ("The Raid", 2010),
        ("The Raid", 2012),
        ("The Brother", 1998),
        ("The Fix", 1998),
        ("Spirted Away", 2002),
        ("", 1999),
        ("?", None),
    ],
)
def test_resolve_does_not_guess(title, year):
    assert INDEX.resolve(title, year) is None


def test_without_votes_remakes_need_a_year():
    index = TitleIndex(FILMS.drop(columns="votes"))
    assert [index.resolve("Heat"), index.resolve("Heat", 1995), index.resolve("Swan Song", 2021)] == [None, 1, None]


@pytest.mark.parametrize("title", ["The Thing (1982)", "Psycho (1960)", "Frozen (2013)", "Coco (2017)"])
def test_without_votes_outside_ids_tell_the_better_known_namesake(title, unvoted):
    typed = split_typed(title)
    assert unvoted.match(typed.title).movie_id == unvoted.resolve(typed.title, typed.year) is not None


def test_the_usual_misspelling_of_a_famous_title_is_asked_about(starter):
    index = starter[0].extended(pd.DataFrame({"movie_id": [-1], "title": ["Inglorious Bastards"], "year": [1978]}))
    match = index.match("inglorious bastards")
    assert match.movie_id is None
    assert {-1, index.resolve("Inglourious Basterds", 2009)} <= set(match.others)


def test_near_offers_only_plausible_films():
    assert set(INDEX.near("Swan Song", 2021)) == {19, 20}
    assert INDEX.near("The Matrix", 2002) == [0]
    assert INDEX.near("The Fix", 2024) == []


@pytest.mark.parametrize(
    ("text", "movie_id"),
    [
        ("https://www.imdb.com/title/tt0113277/?ref_=fn_al", 1),
        ("<https://m.imdb.com/de/title/tt0113277>", 1),
        ("tt0113277", 1),
        ("https://www.themoviedb.org/movie/949-heat", 1),
        ("https://letterboxd.com/film/heat-1986/", 2),
        ("https://www.imdb.com/title/tt9999999/", None),
        ("https://www.themoviedb.org/tv/949", None),
        ("wonder woman 1984", 22),
        ("wonder woman 2017", 21),
        ("blade runner 1982", 11),
        ("the heat", 3),
        ("matrix", 0),
        ("batman", -27),
        ("the batman", None),
        ("toy story 1", 17),
        ("toy story 4", None),
    ],
)
def test_match(text, movie_id):
    assert INDEX.match(text).movie_id == movie_id


def test_a_remake_gives_the_better_known_and_offers_the_rest():
    match = INDEX.match("heat")
    assert (match.movie_id, set(match.others)) == (1, {2, 3})


def test_a_year_that_contradicts_is_doubt():
    match = INDEX.match("Heat (2005)")
    assert (match.movie_id, match.others[0]) == (None, 1)


@pytest.mark.parametrize(
    ("text", "film"),
    [
        ("the lion king", "The Lion King (1994)"),
        ("Monsters Inc", "Monsters, Inc. (2001)"),
        ("the thing 1982", "The Thing (1982)"),
        ("king kong 2005", "King Kong (2005)"),
        ("lotr", "The Lord of the Rings: The Fellowship of the Ring (2001)"),
        ("bttf", "Back to the Future (1985)"),
        ("star wars", "Star Wars: Episode IV - A New Hope (1977)"),
        ("star wars episode 1", "Star Wars: Episode I - The Phantom Menace (1999)"),
        ("mad max", "Mad Max (1979)"),
        ("fury road", "Mad Max: Fury Road (2015)"),
        ("shawshank", "The Shawshank Redemption (1994)"),
        ("incepton", "Inception (2010)"),
        ("jurrasic park", "Jurassic Park (1993)"),
        ("spiderman 2", "Spider-Man 2 (2004)"),
        ("ET", "E.T. the Extra-Terrestrial (1982)"),
        ("2001", "2001: A Space Odyssey (1968)"),
    ],
)
def test_typed_titles_act_at_once(starter, text, film):
    index, names = starter
    assert names.get(index.match(text).movie_id) == film


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("harry potter", "Harry Potter and the"),
        ("harry potter 3", "Harry Potter and the Prisoner of Azkaban"),
        ("matrix 2", "The Matrix Reloaded"),
        ("twisters", "Twister"),
        ("once upon a time in venice", "Once Upon a Time in"),
    ],
)
def test_real_doubt_gets_alternatives(starter, text, first):
    index, names = starter
    match = index.match(text)
    assert match.movie_id is None
    assert names[match.others[0]].startswith(first)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("matri", "The Matrix (1999)"),
        ("godf", "The Godfather (1972)"),
        ("dark kn", "The Dark Knight (2008)"),
        ("up", "Up (2009)"),
        ("spiderm", "Spider-Man (2002)"),
        ("intersel", "Interstellar (2014)"),
        ("ulp fiction", "Pulp Fiction (1994)"),
        ("lambs silence", "The Silence of the Lambs (1991)"),
        ("rocky 4", "Rocky IV (1985)"),
        ("psycho 1998", "Psycho (1998)"),
        ("lotr", "The Lord of the Rings: The Fellowship of the Ring (2001)"),
        ("", "Forrest Gump (1994)"),
    ],
)
def test_search_puts_the_expected_film_first(starter, text, first):
    index, names = starter
    assert names[index.search(text)[0]] == first


def test_extended_finds_old_and_new_films_and_leaves_the_original_alone():
    first = INDEX.extended(pd.DataFrame({"movie_id": [50], "title": ["The Fix"], "year": [2024]}))
    second = first.extended(pd.DataFrame({"movie_id": [51], "title": ["Anora"], "year": [None], "imdb_id": [28607951]}))
    assert [second.resolve("The Fix", 2024), second.resolve("The Fix", 1997), second.resolve("Anora")] == [50, 13, 51]
    assert second.search("ano") == second.search("tt28607951") == [51]
    assert (INDEX.resolve("The Fix", 2024), first.resolve("Anora")) == (None, None)


@pytest.mark.parametrize("films", [FILMS.head(0), pd.DataFrame({"movie_id": [1], "title": [None]})])
def test_an_index_with_no_titles_finds_nothing_and_can_grow(films):
    index = TitleIndex(films)
    assert (index.search("heat"), index.resolve("Heat", 1995), index.match("heat")) == ([], None, TitleMatch(None))
    assert index.extended(FILMS).resolve("Heat", 1995) == 1


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        (" Heat  (1995) ", TypedTitle("Heat", 1995)),
        ("the thing, 1982", TypedTitle("the thing", 1982)),
        ("1917", TypedTitle("1917")),
        ("1917 2019", TypedTitle("1917", 2019)),
        ("Blade Runner 2049", TypedTitle("Blade Runner 2049")),
        ("https://www.imdb.com/title/tt0113277/", TypedTitle("", imdb_id=113277)),
        ("https://www.themoviedb.org/movie/603-the-matrix?language=de", TypedTitle("the matrix", tmdb_id=603)),
    ],
)
def test_split_typed(text, typed):
    assert split_typed(text) == typed


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text() | st.text("the 12i()[]:,.-&$é🎬"), st.none() | st.integers(-5, 3000))
def test_any_text_gets_known_ids_once_each(text, year):
    match = INDEX.match(text)
    for ids in (INDEX.search(text, 5), INDEX.near(text, year), match.others):
        assert len(set(ids)) == len(ids) and set(ids) <= set(FILMS["movie_id"])
    assert match.movie_id not in match.others
    assert {match.movie_id, INDEX.resolve(text, year)} <= {None, *FILMS["movie_id"]}


def test_real_titles_against_the_full_catalogue(unvoted):
    for titles in (listed_titles(), titles_of("tmdb-5000", "tmdb_id")):
        right, wrong = right_and_wrong(unvoted.resolve, titles)
        assert right >= 0.985 and wrong <= 0.005


def test_a_french_elision_is_no_part_of_the_next_word():
    titles = ["Dune", "Dune: Part Two", "Anatomy of a Fall (Anatomie d'une chute)", "Avventura, L'"]
    index = TitleIndex(pd.DataFrame({"movie_id": range(4), "title": titles, "year": 2021, "votes": 50}))
    match = index.match("Dune")
    assert (match.movie_id, match.others, index.search("Dune")) == (0, (1,), [0, 1])
    assert [index.match(typed).movie_id for typed in ("anatomie dune chute", "lavventura")] == [2, 3]
