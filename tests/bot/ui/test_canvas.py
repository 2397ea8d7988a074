import io

from PIL import Image, ImageChops

from bot.ui.canvas import Canvas, fitted, font, length


def test_a_png_holds_what_was_drawn_to_within_a_shade():
    canvas = Canvas(101, 64, "#232428")
    canvas.text(2, 64, "Amélie ★", font("serif", 30), "#e8a33d")
    canvas.capsule(50, 0, 12, 12, "#6fb1ff")
    Image.open(io.BytesIO(canvas.png())).verify()
    errors = ImageChops.difference(Image.open(io.BytesIO(canvas.png())).convert("RGB"), canvas.image)
    assert max(errors.tobytes()) < 16
    assert len(canvas.image.getcolors(10_000)) > 2


def test_text_is_cut_to_fit_and_spelt_in_letters_that_the_font_has():
    sans = font("sans", 20)
    cut = fitted("Everything Everywhere All at Once", sans, 200)
    assert cut.startswith("Everything") and cut.endswith("…") and length(cut, sans) <= 200
    assert fitted("기생충", sans, 200).isascii()
