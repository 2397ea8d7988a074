"""What every picture is drawn with: text that fits, smooth shapes, and PNG."""

import io
import threading
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from anyascii import anyascii
from PIL import Image, ImageDraw, ImageFont

Colour = tuple[int, int, int] | str
Font = ImageFont.FreeTypeFont
Face = Literal["sans", "bold", "italic", "serif"]

_FILES: dict[Face, str] = {
    "sans": "DejaVuSans.ttf",
    "bold": "DejaVuSans-Bold.ttf",
    "italic": "DejaVuSans-Oblique.ttf",
    "serif": "STIXGeneralBol.ttf",
}
_FIRST_SCRIPT_NOT_DRAWN, _FIRST_SYMBOL, _LAST_SYMBOL = 0x530, 0x1E00, 0x26FF
_OVERSAMPLING = 4
# Fonts are shared between pictures.
_ONE_AT_A_TIME = threading.Lock()


class Canvas:
    def __init__(self, width: int, height: int, background: Colour) -> None:
        self.image = Image.new("RGB", (width, height), background)
        self.pen = ImageDraw.Draw(self.image)

    def text(self, x: float, y: float, words: str, font: Font, colour: Colour, anchor: str = "ls") -> None:
        """By default `y` is the baseline."""
        with _ONE_AT_A_TIME:
            self.pen.text((x, y), words, colour, font, anchor)

    def capsule(self, x: float, y: float, width: float, height: float, colour: Colour) -> None:
        """Centred on (x, y), with smooth round ends."""
        shape = _capsule(round(width), round(height))
        self.image.paste(colour, (round(x - shape.width / 2), round(y - shape.height / 2)), shape)

    def png(self) -> bytes:
        """With a palette it is written in half the time, and a third as large."""
        packed = io.BytesIO()
        self.image.quantize(method=Image.Quantize.FASTOCTREE).save(packed, "PNG", compress_level=1)
        return packed.getvalue()


@cache
def font(face: Face, size: float) -> Font:
    """matplotlib brings its fonts along, so they are the same on every system. Importing it would take 25 MB."""
    spec = find_spec("matplotlib")
    assert spec and spec.origin, "it is a dependency"
    path = Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf" / _FILES[face]
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


def length(words: str, font: Font) -> float:
    with _ONE_AT_A_TIME:
        return font.getlength(words)


def drawable(words: str) -> str:
    """Scripts that the fonts lack are spelt in Latin letters."""
    return "".join(
        each if ord(each) < _FIRST_SCRIPT_NOT_DRAWN or _FIRST_SYMBOL <= ord(each) <= _LAST_SYMBOL else anyascii(each)
        for each in " ".join(words[:200].split())
    )


def fitted(words: str, font: Font, width: float) -> str:
    words = drawable(words)
    while len(words) > 1 and (needed := length(words, font)) > width:
        words = words[: max(0, min(len(words) - 2, int(len(words) * width / needed)))].rstrip(" ,:") + "…"
    return words


@lru_cache(maxsize=64)
def _capsule(width: int, height: int) -> Image.Image:
    large = Image.new("L", (_OVERSAMPLING * width, _OVERSAMPLING * height))
    ImageDraw.Draw(large).rounded_rectangle((0, 0, large.width - 1, large.height - 1), min(large.size) / 2, 255)
    return large.reduce(_OVERSAMPLING)
