import logging

import aiohttp
import pytest
import sqlalchemy as sa

from bot.core.logs import RedactingFormatter
from bot.ui.errors import explain

WRITTEN = "honestly, loved Fargo"


def logged(error):
    try:
        try:
            raise error
        except Exception as cause:
            raise RuntimeError(f"Wrapped {cause}") from cause
    except RuntimeError as wrapped:
        return RedactingFormatter().format(logging.makeLogRecord({"exc_info": (RuntimeError, wrapped, None)}))


@pytest.mark.parametrize(
    ("error", "kept"),
    [
        (KeyError(WRITTEN), "KeyError"),
        (aiohttp.ClientOSError(32, f"Can not write request body for {WRITTEN}"), "ClientOSError"),
        (sa.exc.DBAPIError("", (), ValueError(f"a check failed\nDETAIL: row ({WRITTEN})")), "a check failed"),
        (OSError(28, "No space left on device"), "No space left"),
    ],
)
def test_a_failure_is_logged_with_its_place_and_without_a_members_words(error, kept):
    text = logged(error)
    assert kept in text
    assert "in logged" in text
    assert "Fargo" not in text


def test_a_lost_connection_to_discord_is_not_blamed_on_the_database(caplog):
    assert "Discord had trouble" in explain(aiohttp.ClientOSError(32, "Can not write for /webhooks/1/its-token"))
    assert "its-token" not in caplog.text
