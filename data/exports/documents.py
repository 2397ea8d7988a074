"""JSON files, and values in them that may be absent or of any type."""

import json

from data.exports.export import LIMITS, LONGEST_TITLE
from data.tables.errors import UnreadableFileError
from data.tables.text import clean


def parse_json(text: str) -> object:
    LIMITS.check_values(text.count(",") + text.count("[") + text.count("{"))
    try:
        # The hook gives other threads a turn after each object. Without it the parser holds the GIL to the end.
        return json.loads(text, object_hook=lambda parsed: parsed)
    except RecursionError:
        raise UnreadableFileError("The JSON is nested too deeply to be an export.") from None
    except json.JSONDecodeError as error:
        raise UnreadableFileError(f"The JSON is broken or cut off at line {error.lineno}. Export it again.") from None
    except ValueError:
        raise UnreadableFileError("The JSON holds a number that is far too long.") from None


def value_at(document: object, *keys: str) -> object:
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document


def text_at(document: object, *keys: str) -> str:
    """The text or number under these keys, as a table's cell would hold it."""
    value = value_at(document, *keys)
    return clean(str(value)[: LONGEST_TITLE + 1]) if isinstance(value, str | int | float) else ""
