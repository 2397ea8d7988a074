import io

import pytest
from PIL import Image

from bot.ui.canvas import Canvas, fitted, font, length


@pytest.mark.parametrize("height", [1, 64, 131])
def test_a_png_holds_exactly_what_was_drawn(height):
    canvas = Canvas(101, height, "#232428")
    canvas.text(2, height, "Amélie ★", font("serif", 30), "#e8a33d")
    canvas.capsule(50, 0, 12, 12, "#6fb1ff")
    Image.open(io.BytesIO(canvas.png())).verify()
    assert Image.open(io.BytesIO(canvas.png())).tobytes() == canvas.image.tobytes()
    assert len(canvas.image.getcolors(10_000)) > 2


def test_text_is_cut_to_fit_and_spelt_in_letters_that_the_font_has():
    sans = font("sans", 20)
    cut = fitted("Everything Everywhere All at Once", sans, 200)
    assert cut.startswith("Everything") and cut.endswith("…") and length(cut, sans) <= 200
    assert fitted("기생충", sans, 200).isascii()
