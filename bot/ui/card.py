"""A reply under construction: text, pictures, files and controls in one frame, and the paging of its lists."""

import io
import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

import discord
from discord import ui

from bot.ui.text import shorten

ACCENT = discord.Colour(0xE8A33D)
FIRST_NOTE_ID = 1000
"""Notes are numbered from here, which is how Share tells them from a card's text."""

Button = ui.Button[ui.LayoutView]
Select = ui.Select[ui.LayoutView]
Accessory = Button | ui.Thumbnail[ui.LayoutView]
Style = discord.ButtonStyle

_BUTTONS_IN_A_ROW = 5
_MOST_PARTS = 40
_MOST_CHARACTERS = 4000

LINES_PER_PAGE = 10


def button(label: str, action_id: str, style: Style = Style.secondary, *, disabled: bool = False) -> Button:
    return Button(label=shorten(label, 80), custom_id=action_id, style=style, disabled=disabled)


def link(label: str, url: str) -> Button:
    return Button(label=label, url=url)


def select(placeholder: str, action_id: str, options: Mapping[Any, str], chosen: object = None) -> Select:
    """A menu of `options`, which map the value that the action receives to its label."""
    choices = [
        discord.SelectOption(label=shorten(label, 100), value=str(value), default=value == chosen)
        for value, label in options.items()
    ]
    return Select(placeholder=placeholder, custom_id=action_id, options=choices)


class AttachedThumbnail(ui.Thumbnail[ui.LayoutView]):
    """One whose picture is sent with the card."""

    def __init__(self, filename: str, content: bytes, description: str) -> None:
        super().__init__(f"attachment://{filename}", description=description)
        self.filename, self.content = filename, content


class Card:
    """Every reply is a card, so any reply can turn into any other. Discord allows 40 parts and 4,000 characters."""

    def __init__(self, *paragraphs: str) -> None:
        self._parts: list[ui.Item[ui.LayoutView]] = []
        self._files: dict[str, bytes] = {}
        self._stamp: int | None = None
        self.followup: Card | None = None
        for paragraph in paragraphs:
            self.text(paragraph)

    def text(self, *lines: str, beside: Accessory | None = None) -> Self:
        """A paragraph of those `lines` that are not empty. Pass other people's words through `text.plain`."""
        return self._paragraph(lines, beside, None)

    def note(self, *lines: str, beside: Accessory | None = None) -> Self:
        """A paragraph for the member alone, which Share leaves out."""
        return self._paragraph(lines, beside, FIRST_NOTE_ID + len(self._parts))

    def opening(self, *lines: str) -> Self:
        """Puts those `lines` that are not empty before the card's first paragraph, which costs no part."""
        self._first.content = "\n".join([*filter(None, lines), self._first.content])
        return self

    def after_opening(self, *lines: str) -> Self:
        """As `opening`, but at the end of that paragraph."""
        self._first.content = "\n".join([self._first.content, *filter(None, lines)])
        return self

    @property
    def _first(self) -> ui.TextDisplay[ui.LayoutView]:
        inner = (each for part in self._parts for each in (part.children if isinstance(part, ui.Section) else [part]))
        return next(part for part in inner if isinstance(part, ui.TextDisplay))

    def buttons(self, *buttons: Button | None) -> Self:
        present = [button for button in buttons if button]
        for start in range(0, len(present), _BUTTONS_IN_A_ROW):
            self._parts.append(ui.ActionRow(*present[start : start + _BUTTONS_IN_A_ROW]))
        return self

    def menu(self, menu: Select | ui.UserSelect[Any] | ui.ChannelSelect[Any] | ui.RoleSelect[Any]) -> Self:
        self._parts.append(ui.ActionRow(menu))
        return self

    def picture(self, filename: str, png: bytes, description: str) -> Self:
        self._files[filename] = png
        self._parts.append(
            ui.MediaGallery(discord.MediaGalleryItem(f"attachment://{filename}", description=description))
        )
        return self

    def file(self, filename: str, content: bytes) -> Self:
        self._files[filename] = content
        self._parts.append(ui.File(f"attachment://{filename}"))
        return self

    def without_pictures(self) -> Self:
        """For a channel where the bot may not attach files."""
        self._parts = [part for part in self._parts if not isinstance(part, ui.MediaGallery)]
        self._files.clear()
        return self

    def with_followup(self, followup: "Card") -> Self:
        """Follow a public answer to an interaction with a second card that only the member sees."""
        self.followup = followup
        return self

    def stamped(self, stamp: int) -> Self:
        """Give the frame an id that nobody sees, by which the message can be found again."""
        self._stamp = stamp
        return self

    @property
    def room(self) -> int:
        """How many more characters of text fit."""
        return _MOST_CHARACTERS - self._view().content_length()

    def sending(self) -> dict[str, Any]:
        """Keyword arguments for any of discord.py's `send` methods."""
        return {"view": self._view(), "files": list(self._attachments())}

    def editing(self) -> dict[str, Any]:
        """Keyword arguments for any of discord.py's `edit` methods."""
        # Without content, `Message.edit` leaves out the client's default, and Discord then honours every mention.
        nobody = discord.AllowedMentions.none()
        return {"view": self._view(), "attachments": list(self._attachments()), "allowed_mentions": nobody}

    def _paragraph(self, lines: Iterable[str], beside: Accessory | None, part_id: int | None) -> Self:
        if content := "\n".join(line for line in lines if line):
            paragraph: ui.TextDisplay[ui.LayoutView] = ui.TextDisplay(content, id=part_id)
            self._parts.append(ui.Section(paragraph, accessory=beside) if beside else paragraph)
        return self

    def _view(self) -> ui.LayoutView:
        frame = ui.Container(*_within_limit(self._parts), accent_colour=ACCENT, id=self._stamp)
        view = ui.LayoutView(timeout=None).add_item(frame)
        # Presses arrive through `actions`. A stopped view is one that discord.py neither keeps nor times out.
        view.stop()
        return view

    def _attachments(self) -> Iterable[discord.File]:
        beside = (part.accessory for part in _within_limit(self._parts) if isinstance(part, ui.Section))
        files = self._files | {each.filename: each.content for each in beside if isinstance(each, AttachedThumbnail)}
        return (discord.File(io.BytesIO(content), filename) for filename, content in files.items())


def _within_limit(parts: list[ui.Item[ui.LayoutView]]) -> list[ui.Item[ui.LayoutView]]:
    """A card with too many parts gives up its posters, the last first. Each frees two."""
    sizes = (1 + len([*part.walk_children()]) if isinstance(part, ui.ActionRow | ui.Section) else 1 for part in parts)
    excess, kept = 1 + sum(sizes) - _MOST_PARTS, []
    for part in reversed(parts):
        if excess > 0 and isinstance(part, ui.Section) and isinstance(part.accessory, ui.Thumbnail):
            excess, part = excess - 2, part.children[0]
        kept.append(part)
    return kept[::-1]


class Page:
    def __init__(self, wanted: int, items: int, size: int = LINES_PER_PAGE) -> None:
        """The list may have shrunk since the button was made, so this is the nearest page that there is."""
        self.count = max(1, math.ceil(items / size))
        self.number = max(0, min(wanted, self.count - 1))
        self.start = self.number * size

    @property
    def label(self) -> str:
        return f"page {self.number + 1} of {self.count}" if self.count > 1 else ""

    def buttons(self, action_id: Callable[[int], str]) -> list[Button]:
        """Back and Next, where there is such a page. `action_id` gives the id for a page's number."""
        turns = {"Back": self.number - 1, "Next": self.number + 1}
        return [button(label, action_id(number)) for label, number in turns.items() if 0 <= number < self.count]
