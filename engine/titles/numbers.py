"""Reads the numbers that titles spell out."""

_UNITS = "zero one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_FIRST_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth"
_ROMAN = "ii iii iv v vi vii viii ix x xi xii xiii xiv xv"

_ORDINALS = {word: value for value, word in enumerate(_FIRST_ORDINALS.split(), 1)} | {"twentieth": 20}
_VALUES = (
    {word: value for value, word in enumerate(f"{_UNITS} {_TEENS}".split())}
    | {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
    | _ORDINALS
)
_SCALES = {"hundred": 100, "thousand": 1000}

NUMBER_WORDS = frozenset((*_VALUES, *_SCALES))
ROMAN_NUMERALS = {word: str(value) for value, word in enumerate(_ROMAN.split(), 2)}
"""Without "i", which is mostly a word."""


def number_at(words: list[str], at: int) -> tuple[str, int] | None:
    """The digits for the number that is spelt out from `at` on, and where it ends."""
    if words[at] not in NUMBER_WORDS:
        return None
    total = 0
    room = 10**6  # The next word continues the number only if it is smaller than this.
    while at < len(words):
        word = words[at]
        if word in _SCALES and max(total, 1) < _SCALES[word]:
            room = _SCALES[word]
            total = max(total, 1) * room
        elif word in _VALUES and (value := _VALUES[word]) < room:
            total += value
            if word in _ORDINALS:
                return _as_ordinal(total), at + 1
            room = 10 if value >= 20 else 0
        elif not (word == "and" and room >= 100 and at + 1 < len(words) and words[at + 1] in _VALUES):
            break  # Only the "and" of "hundred and one" is skipped.
        at += 1
    return str(total), at


def _as_ordinal(number: int) -> str:
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"
