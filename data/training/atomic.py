"""Small files that other processes read while they are being replaced."""

from pathlib import Path

from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_random

# Windows refuses to replace a file that is open, and to open one that is being replaced. Either lasts a moment.
_patiently = retry(
    retry=retry_if_exception_type(PermissionError), wait=wait_random(0, 0.02), stop=stop_after_delay(3), reraise=True
)


def write_atomically(path: Path, content: bytes) -> None:
    """A reader finds the old content or the new, never a part of it. Call it with the training lock held."""
    draft = path.with_suffix(".draft")
    draft.write_bytes(content)
    _patiently(draft.replace)(path)


@_patiently
def read_whole(path: Path) -> bytes:
    return path.read_bytes()
