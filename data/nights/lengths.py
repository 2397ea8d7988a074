"""Lengths of time, as people say them."""

import re
from datetime import timedelta

_UNITS = {"m": timedelta(minutes=1), "h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}
_ARTICLES = {"a": 1, "an": 1, "half an": 0.5}
_AMOUNT = rf"\d{{1,5}}(?:\.\d+)?|(?:{'|'.join(_ARTICLES)})(?= )"
_PART = rf"({_AMOUNT}) ?(min(?:ute)?s?|m|h(?:ou)?rs?|h|days?|d|weeks?|w)"


def read_length(words: str) -> timedelta | None:
    """For "in 2 hours", "1h30" or "a day and 3 hours", in lower case. None for anything else."""
    words = re.sub(r"^(?:in|for) | from now$", "", words)
    words = re.sub(r"^(\d+ ?h)(\d\d)$", r"\1 \2m", words)
    if not re.fullmatch(rf"(?:{_PART}(?: (?:and )?)?)+", words):
        return None
    total = timedelta()
    for amount, unit in re.findall(_PART, words):
        total += (_ARTICLES.get(amount) or float(amount)) * _UNITS[unit[0]]
    return total
