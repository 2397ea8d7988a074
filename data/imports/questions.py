"""The decisions that reading a file takes. Each is the member's answer, or an assumption that they can change."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from data.tables.roles import ROLE_NAMES
from data.tables.validation import AmbiguousFileError

Answers = Mapping[str, str]
"""The member's choice for each topic so far: an option's key, or its label."""

SHELVES = {"seen": "Films I have seen", "saved": "My watchlist"}
MAX_OPTIONS = 25

# An answer about the values of one column says nothing of another's.
_OUTDATED_BY = {"rating": "scale", "date": "dates", "person": "whose", "title": "whose"}


@dataclass(frozen=True)
class Decision:
    topic: str
    name: str
    options: dict[str, str]
    chosen: str


@dataclass
class Decisions:
    answers: Answers
    made: list[Decision] = field(default_factory=list)

    def answer(self, topic: str, options: Mapping[str, str]) -> str | None:
        if (given := self.answers.get(topic)) is None or given in options:
            return given
        if found := next((key for key, label in options.items() if label.casefold() == given.casefold()), None):
            return found
        raise AmbiguousFileError(f"The file has no “{given}” to choose.", topic, dict(options))

    def decide(self, topic: str, name: str, options: dict[str, str], assumed: str | None, question: str = "") -> str:
        """Raises `AmbiguousFileError` with the question where nothing was answered and nothing can be assumed."""
        chosen = self.answer(topic, options) or assumed
        if chosen is None:
            raise AmbiguousFileError(question, topic, options)
        self.record(topic, name, options, chosen)
        return chosen

    def record(self, topic: str, name: str, options: dict[str, str], chosen: str) -> None:
        self.made.append(Decision(topic, name, options, chosen))


def with_answer(answers: Answers, topic: str, answer: str) -> dict[str, str]:
    """A column that is given a new role loses its old one."""

    def stands(earlier: str) -> bool:
        same_column = topic in ROLE_NAMES and earlier in ROLE_NAMES and answers[earlier] == answer != "none"
        return not same_column and earlier != _OUTDATED_BY.get(topic)

    return {earlier: answers[earlier] for earlier in answers if stands(earlier)} | {topic: answer}
