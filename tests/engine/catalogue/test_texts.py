import numpy as np
import pytest

from engine.catalogue.texts import Texts

STRINGS = ["Amélie", "", "七人の侍", "Heat", ""]


@pytest.mark.parametrize("stored", range(len(STRINGS) + 1))
def test_stored_and_added_strings_are_read_alike(stored):
    texts = Texts.of(STRINGS[:stored]).extended(STRINGS[stored:])
    assert texts.take(np.array([4, 0, 2, 2, 3])) == ["", "Amélie", "七人の侍", "七人の侍", "Heat"]
    assert texts.given.tolist() == [True, False, True, True, False]
    for first in range(len(STRINGS) + 1):
        assert list(texts.since(first)) == STRINGS[first:]
