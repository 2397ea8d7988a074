from datetime import UTC, datetime

import pytest

from data.nights.stats import USHER, PastNight, Person, Stats
from data.nights.voting import Count, instant_runoff
from engine.picks import Film

ANN, BOB, CAT = PEOPLE = [Person(number, name) for number, name in enumerate(("ann", "bob", "cat"), 1)]


def night(title, picker, stars, predicted=()):
    given = dict(zip(PEOPLE, stars, strict=False))
    return PastNight(
        Film(1, title), datetime.now(UTC), picker, given, dict(zip(PEOPLE, predicted, strict=False)), frozenset(given)
    )


def test_the_clubs_records():
    stats = Stats.of(
        [
            night("Loved", USHER, [5, 5, 5], [4.5, 3]),
            night("Split", BOB, [5, 4, 0.5], [5, 4]),
            night("Good", ANN, [4, 4, 3]),
            night("Dull", BOB, [2, 2]),
            night("Unrated", CAT, []),
        ]
    )
    assert [each.film.title for each in (stats.best, stats.worst, stats.divisive)] == ["Loved", "Dull", "Split"]
    assert stats.best_picker == (ANN, pytest.approx(11 / 3), 1)
    assert stats.attendance == [(ANN, 4), (BOB, 4), (CAT, 3)]
    assert stats.contrarian == (CAT, 2.5, 2)
    assert stats.unpredictable == (BOB, 1, 2)


def test_one_lucky_pick_does_not_beat_a_good_record():
    nights = [night("Lucky", ANN, [5]), *[night("Good", BOB, [4.5])] * 4, *[night("Bad", CAT, [1])] * 4]
    assert Stats.of(nights).best_picker.person == BOB


@pytest.mark.parametrize(
    ("rankings", "count"),
    [
        ([], Count([])),
        ([[1], [1, 2], [2]], Count([1], 2)),
        ([[1, 2], [2, 1]], Count([1, 2], 1)),
        ([[1, 2], [2], [3, 2]], Count([2], 2, 2)),
        ([[1, 4], [2, 4], [3, 4]], Count([1, 2, 3], 1, 2)),
    ],
)
def test_instant_runoff(rankings, count):
    assert instant_runoff([1, 2, 3, 4], rankings) == count
