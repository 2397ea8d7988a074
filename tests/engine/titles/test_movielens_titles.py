import pytest

from engine.titles.movielens import display_title, names_in


@pytest.mark.parametrize(
    ("raw", "shown"),
    [
        ("Matrix, The", "The Matrix"),
        ("Postman, The (Postino, Il)", "The Postman"),
        ("Seven (a.k.a. Se7en)", "Seven"),
        ("Avventura, L'", "L'Avventura"),
        ("Crow, The: Wicked Prayer", "The Crow: Wicked Prayer"),
        ("Good, the Bad and the Ugly, The", "The Good, the Bad and the Ugly"),
        ("Human Centipede II (Full Sequence), The", "The Human Centipede II (Full Sequence)"),
        ("(500) Days of Summer", "(500) Days of Summer"),
        ("(Untitled)", "(Untitled)"),
        ("Birdman or (The Unexpected Virtue of Ignorance)", "Birdman or (The Unexpected Virtue of Ignorance)"),
        ("Die, Mommie, Die", "Die, Mommie, Die"),
        ("I, Robot", "I, Robot"),
        ("  Heat ", "Heat"),
        ("", ""),
    ],
)
def test_display_title(raw, shown):
    assert display_title(raw) == shown


def test_bracketed_names_are_kept_in_order():
    assert names_in("Inquisitor, The (a.k.a. Under Suspicion) (Garde, La)") == [
        "The Inquisitor",
        "Under Suspicion",
        "La Garde",
    ]
