"""One page of a list whose length is known."""

import math
from collections.abc import Callable

from bot.ui.card import Button, button

PAGE_SIZE = 10


class Page:
    def __init__(self, wanted: int, items: int) -> None:
        """The list may have shrunk since the button was made, so this is the nearest page that there is."""
        self.count = max(1, math.ceil(items / PAGE_SIZE))
        self.number = max(0, min(wanted, self.count - 1))
        self.start = self.number * PAGE_SIZE

    @property
    def label(self) -> str:
        return f"page {self.number + 1} of {self.count}" if self.count > 1 else ""

    def buttons(self, action_id: Callable[[int], str]) -> list[Button]:
        """Back and Next, where there is such a page. `action_id` gives the id for a page's number."""
        turns = {"Back": self.number - 1, "Next": self.number + 1}
        return [button(label, action_id(number)) for label, number in turns.items() if 0 <= number < self.count]
