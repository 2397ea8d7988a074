"""Small files that other processes read while they are being replaced."""

from pathlib import Path


def write_atomically(path: Path, text: str) -> None:
    """A reader finds the old text or the new, never a part of it. Call it with the training lock held."""
    draft = path.with_suffix(".draft")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)
