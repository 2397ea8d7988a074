"""A tall picture of figures, laid out to read at a phone's width. Drawing takes a while: call it from a thread."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

from bot.ui.canvas import Canvas, Colour, Font, drawable, fitted, font, length

_PAPER, _WARM, _PANEL, _TRACK = (20, 21, 26), (48, 38, 28), (32, 34, 41), (52, 55, 65)
INK, FAINT, AMBER, _BLUE = (244, 241, 234), (160, 165, 177), (240, 172, 66), (112, 164, 232)
# A phone shows it at about a third of this, so no text is under 28.
_WIDTH, _MARGIN, _GAP, _PADDING = 1080, 36, 20, 28
_HEADING, _ROW, _BAR_ROW = 80, 52, 62


class Item(NamedTuple):
    label: str
    aside: str = ""
    """Fainter, after the label. Over a column, it is the column's figure."""
    figure: str = ""
    length: float | None = None
    """Of its bar or column, from 0 to 1."""
    tone: Literal["warm", "cool", "plain"] = "warm"


@dataclass(frozen=True)
class Panel:
    title: str
    shape: Literal["bars", "columns", "lines"]
    items: Sequence[Item]
    key: str = ""
    """What its figures mean, opposite the title."""
    wide: bool = False

    @property
    def height(self) -> int:
        row = _BAR_ROW if self.shape == "bars" else _ROW
        return _HEADING + (176 if self.shape == "columns" else row * len(self.items)) + 14


@dataclass(frozen=True)
class Calendar:
    """A year as a square for each day, a column to a week."""

    title: str
    days: Mapping[date, int]
    key: str = ""
    wide = True
    height = _HEADING + 186


def draw(
    kicker: str, headline: str, figures: Sequence[tuple[str, str]], panels: Sequence[Panel | Calendar], footer: str
) -> bytes:
    """As PNG. `figures` are large, each over its caption. Panels that are not wide stand in pairs."""
    face, lines = _headline(headline)
    rows, leading = _rows(panels), round(face.size * 1.14)
    figures_top = 128 + leading * len(lines)
    top = figures_top + 166
    heights = [max(panel.height for panel in row) for row in rows]
    canvas = _Canvas(_WIDTH, top + sum(heights) + _GAP * len(rows) + (64 if footer else 20), _PAPER)
    canvas.pen.rectangle((0, 0, _WIDTH, top - _GAP), _WARM)
    left = _MARGIN + _PADDING
    canvas.text(left, 84, " ".join(kicker.upper()), font("bold", 28), AMBER)
    for number, line in enumerate(lines, 1):
        canvas.text(left, 96 + leading * number, line, face, INK)
    canvas.figures(figures_top, figures)
    for row, height in zip(rows, heights, strict=True):
        width = (_WIDTH - 2 * _MARGIN + _GAP) // len(row) - _GAP
        for column, panel in enumerate(row):
            canvas.panel(panel, _MARGIN + column * (width + _GAP), top, width, height)
        top += height + _GAP
    canvas.text(_WIDTH / 2, top + 28, footer, font("sans", 28), FAINT, "ms")
    return canvas.png()


def _rows(panels: Sequence[Panel | Calendar]) -> list[list[Panel | Calendar]]:
    rows: list[list[Panel | Calendar]] = []
    for panel in panels:
        if rows and len(rows[-1]) == 1 and not (panel.wide or rows[-1][0].wide):
            rows[-1].append(panel)
        else:
            rows.append([panel])
    return rows


def _headline(words: str) -> tuple[Font, list[str]]:
    """As large as fits on two lines, or else on three."""
    width = _WIDTH - 2 * (_MARGIN + _PADDING)
    for size, most in ((84, 2), (74, 2), (66, 3), (56, 4)):
        face, lines = font("serif", size), [""]
        for word in drawable(words).split():
            if lines[-1] and length(f"{lines[-1]} {word}", face) > width:
                lines.append(word)
            else:
                lines[-1] = f"{lines[-1]} {word}".strip()
        if len(lines) <= most:
            break
    return face, [fitted(line, face, width) for line in lines[:4]]


def _colour(item: Item) -> Colour:
    return {"warm": AMBER, "cool": _BLUE, "plain": FAINT}[item.tone]


class _Canvas(Canvas):
    def figures(self, top: int, figures: Sequence[tuple[str, str]]) -> None:
        step = (_WIDTH - 2 * _MARGIN - _PADDING) / max(len(figures), 3)
        for number, (figure, caption) in enumerate(figures):
            x = _MARGIN + _PADDING + number * step
            self.text(x, top + 70, figure, font("bold", 62), AMBER)
            self.text(x, top + 112, fitted(caption, font("sans", 29), step - 10), font("sans", 29), FAINT)

    def panel(self, panel: Panel | Calendar, left: int, top: int, width: int, height: int) -> None:
        self.pen.rounded_rectangle((left, top, left + width, top + height), 24, _PANEL)
        left, right = left + _PADDING, left + width - _PADDING
        self.text(left, top + 54, panel.title, font("serif", 42), INK)
        self.text(right, top + 54, panel.key, font("sans", 28), FAINT, "rs")
        top += _HEADING
        if isinstance(panel, Calendar):
            self._calendar(panel.days, left, right, top)
        elif panel.shape == "columns":
            self._columns(panel.items, left, right, top)
        else:
            for number, item in enumerate(panel.items):
                self._row(item, left, right, top + number * (_BAR_ROW if panel.shape == "bars" else _ROW))

    def _row(self, item: Item, left: int, right: int, top: int) -> None:
        face, small, baseline = font("sans", 31), font("sans", 28), top + 30
        figure = fitted(item.figure, font("bold", 30), 0.6 * (right - left))
        self.text(right, baseline, figure, font("bold", 30), _colour(item), "rs")
        room = right - left - length(figure, font("bold", 30)) - 14
        room -= length(item.aside, small) + 12 if item.aside else 0
        if length(item.label, face) > room:
            face = small
        label = fitted(item.label, face, room)
        self.text(left, baseline, label, face, INK)
        self.text(left + length(label, face) + 12, baseline, item.aside, small, FAINT)
        if item.length is not None:
            end = left + max(8, item.length * (right - left))
            self.pen.rounded_rectangle((left, top + 42, right, top + 49), 4, _TRACK)
            self.pen.rounded_rectangle((left, top + 42, end, top + 49), 4, _colour(item))

    def _columns(self, items: Sequence[Item], left: int, right: int, top: int) -> None:
        step, floor, small = (right - left) / len(items), top + 136, font("sans", 28)
        half = min(step * 0.4, 44)
        for number, item in enumerate(items):
            x, peak = left + (number + 0.5) * step, floor - max(4, 104 * (item.length or 0))
            self.pen.rounded_rectangle((x - half, peak, x + half, floor), 6, _colour(item) if item.length else _TRACK)
            self.text(x, peak - 9, item.aside, small, INK, "ms")
            self.text(x, floor + 34, item.label, small, FAINT, "ms")

    def _calendar(self, days: Mapping[date, int], left: int, right: int, top: int) -> None:
        first = min(days).replace(month=1, day=1)
        step = (right - left) / 53
        for number in range((first.replace(month=12, day=31) - first).days + 1):
            day = date.fromordinal(first.toordinal() + number)
            x, y = left + (number + first.weekday()) // 7 * step, top + day.weekday() * 20
            colour = (_TRACK, AMBER, INK)[min(days.get(day, 0), 2)]
            self.pen.rounded_rectangle((x, y, x + step - 4, y + 16), 3, colour)
            if day.day == 1:
                self.text(x, top + 174, f"{day:%b}", font("sans", 28), FAINT)
