import pandas as pd
import pytest

from engine import Recommender
from engine.picks import Filters

FILMS = pd.DataFrame({"movie_id": [1, 2, 3], "title": ["Untitled Reboot", "Show", "Heat"], "year": [2016, 2001, 1995]})
RATINGS = pd.DataFrame([(user, film, 4.5) for user in range(6) for film in (1, 2, 3)])
RATINGS.columns = ["user_id", "movie_id", "rating"]
NEW = pd.DataFrame({"movie_id": [4], "title": ["Anora"], "year": [2024], "expected_votes": [50]})


def ids(picks):
    return [pick.movie_id for pick in picks]


def test_revisions_reach_titles_and_filters_and_leave_the_rest():
    model = Recommender.fit(FILMS, RATINGS)
    changes = {"movie_id": [1, 2, 9], "title": ["Homecoming", "Show", "?"], "minutes": [133, 50, 1]}
    revised = model.revised(pd.DataFrame(changes | {"pickable": [True, False, True]}))
    assert (revised.film(1).title, revised.film(1).year, model.film(1).title) == ("Homecoming", 2016, "Untitled Reboot")
    assert ids(revised.popular(filters=Filters(max_minutes=140))) == [1]
    assert 9 not in revised


@pytest.mark.parametrize("fitted", [True, False])
def test_guessed_fame_ranks_a_film_but_is_never_shown_as_ratings(fitted):
    if fitted:
        one_rating = pd.DataFrame([(0, 4, 1.0)], columns=RATINGS.columns)
        model = Recommender.fit(pd.concat([FILMS, NEW]), pd.concat([RATINGS, one_rating]))
    else:
        model = Recommender.fit(FILMS, RATINGS).extended(NEW)
    assert (model.film(4).votes, model.film(4).mean_stars) == (0, None)
    assert ids(model.popular())[0] == 4
    assert 4 not in ids(model.popular(by="most-rated") + model.popular(by="top-rated"))
