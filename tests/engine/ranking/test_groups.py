import pytest

from engine import TitleIndex
from engine.errors import UsherError
from engine.picks import Filters
from engine.ranking.seasons import NIGHTS_REMEMBERED, Outcome, fair_weights

HORROR = ["Halloween 1978", "The Exorcist", "A Nightmare on Elm Street 1984", "The Thing 1982", "The Evil Dead"]
FAMILY = ["Toy Story", "Finding Nemo", "The Lion King", "Monsters Inc", "Aladdin 1992"]
ACTION = ["Die Hard", "The Matrix", "Terminator 2", "Speed 1994", "The Rock"]


@pytest.fixture(scope="module")
def rated(starter_model):
    index = TitleIndex(starter_model.films)
    return lambda titles, stars=5: {index.match(title).movie_id: stars for title in titles}


def ids(picks):
    return [pick.movie_id for pick in picks]


def test_picks_are_new_to_all_and_carry_everyones_stars_but_nobodys_films(starter_model, rated):
    group = [rated(HORROR), rated(FAMILY), rated(ACTION), {}]
    picks = starter_model.recommend_group(group)
    assert len(set(ids(picks))) == 10
    assert not any(movie_id in member for movie_id in ids(picks) for member in group)
    assert all(pick.because == () for pick in picks)
    for place, member in enumerate(group):
        assert [pick.member_stars[place] for pick in picks] == pytest.approx(
            starter_model.predict(member, ids(picks)), abs=1e-4
        )


def test_fair_gives_the_odd_one_out_something_of_their_own(starter_model, rated):
    odd = rated(FAMILY)
    picks = starter_model.recommend_group([rated(ACTION), rated(ACTION[:4]), rated(ACTION[1:]), odd])
    assert set(ids(picks)) & set(ids(starter_model.recommend(odd, 10)))


def test_fair_spares_a_member_what_they_would_hate(starter_model, rated):
    scared = rated(FAMILY) | rated([*HORROR, "The Shining", "Scream 1996", "Alien"], 0.5)
    picks = starter_model.recommend_group([rated(HORROR), rated(HORROR[:3]), scared])
    assert min(pick.member_stars[2] for pick in picks) >= 2.5


@pytest.mark.parametrize(("strategy", "merit"), [("average", sum), ("least-misery", min)])
def test_the_other_strategies_order_by_the_stars_that_they_are_named_for(starter_model, rated, strategy, merit):
    picks = starter_model.recommend_group([rated(HORROR), rated(FAMILY, 4)], strategy=strategy)
    merits = [merit(pick.member_stars) for pick in picks]
    assert merits == sorted(merits, reverse=True)


def test_rewatches_filters_and_watchlists(starter_model, rated):
    group = [rated(HORROR), rated(ACTION)]
    assert starter_model.recommend_group(group, among=group[0]) == []
    assert set(ids(starter_model.recommend_group(group, among=group[0], rewatch=True))) == set(group[0])
    westerns = starter_model.recommend_group(group, filters=Filters(genres=("Western",), to_year=1970))
    assert [starter_model.film(movie_id).year <= 1970 for movie_id in ids(westerns)] == [True] * 10


def test_a_shared_taste_is_named(starter_model, rated):
    picks = starter_model.recommend_group([rated(HORROR[:3]), rated(HORROR[2:])])
    assert any("Horror" in pick.shares for pick in picks)


def test_a_group_needs_a_member(starter_model):
    with pytest.raises(UsherError, match="at least one"):
        starter_model.recommend_group([])


def test_whoever_has_enjoyed_least_or_lost_counts_for_more_and_staying_away_earns_nothing():
    night = [Outcome(5), Outcome(4, lost=True), Outcome(2), Outcome(), Outcome(4)]
    happy, outvoted, unhappy, absent, _ = weights = fair_weights([night] * 3, 5)
    assert happy < outvoted < unhappy
    assert absent == pytest.approx(happy)
    assert sum(weights) == pytest.approx(5)
    assert fair_weights([], 2) == [1, 1]


def test_a_recent_bad_night_counts_for_more_than_an_old_one_and_a_season_later_for_nothing():
    good, bad = Outcome(5), Outcome(1)
    lately, long_ago = fair_weights([[bad, good], [good, bad]], 2)
    assert lately > long_ago
    assert fair_weights([[good, good]] * NIGHTS_REMEMBERED + [[good, bad]], 2) == [1, 1]


def test_the_member_who_counts_for_more_gets_their_kind_of_film(starter_model):
    titles = TitleIndex(starter_model.films)
    members = [{titles.match(title).movie_id: 5 for title in liked} for liked in (HORROR, FAMILY)]
    for weights, genre in (([20, 1], "Horror"), ([1, 20], "Animation")):
        picks = starter_model.recommend_group(members, 5, member_weights=weights)
        assert sum(genre in starter_model.film(pick.movie_id).genres for pick in picks) >= 2
    with pytest.raises(UsherError, match="one weight"):
        starter_model.recommend_group(members, member_weights=[1, 0])
