"""Words of a message that stand where a title would, and the films to look them up in."""

from dataclasses import dataclass

from engine.conversation.everyday import is_capitalised
from engine.titles.index import TitleIndex, TitleMatch
from engine.titles.typed import split_typed

MAX_TITLE_WORDS = 12
"""For a title that has to be found without help from the words around it, or that the catalogue lacks."""


@dataclass(frozen=True, slots=True)
class Mention:
    """Words in the place of a title, and what the sentence says about them."""

    text: str
    opens_sentence: bool = False
    is_subject: bool = False
    is_label: bool = False
    """It stands alone before a score: "It 4/5"."""
    is_numbered: bool = False
    """It stands alone before a bare number: "Anora 4"."""
    scored: bool = False
    of_films: bool = False
    """The sentence speaks of watching or of films."""
    felt_now: bool = False
    """A feeling in the present tense. People say "was great" of a film, and "is great" of anything."""
    is_disliked: bool = False
    is_greeted: bool = False
    in_cinema: bool = False
    """The sentence says that it was seen in a cinema, where most films are new."""

    @property
    def is_deliberate(self) -> bool:
        """Whether the sentence treats it as a film, by more than a feeling."""
        return self.scored or self.of_films

    @property
    def has_own_capital(self) -> bool:
        """The capital that opens a sentence proves nothing, nor does that of "I"."""
        return self.text != "I" and is_capitalised(self.text[1:] if self.opens_sentence else self.text)


class Films:
    """The index, as one message uses it."""

    def __init__(self, index: TitleIndex, emphasised: frozenset[str]) -> None:
        self.index = index
        self._emphasised = emphasised
        self._matches: dict[str, TitleMatch] = {}

    def match(self, text: str) -> TitleMatch:
        if text not in self._matches:
            self._matches[text] = self.index.match(text)
        return self._matches[text]

    def is_marked(self, text: str) -> bool:
        """Whether a year, a link, quotes or bold say that this is a title."""
        typed = split_typed(text)
        return text in self._emphasised or bool(typed.year) or typed.is_link
