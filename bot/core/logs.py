"""How the bot's log is written."""

import logging
import traceback
from typing import Any

import aiohttp
import discord
from sqlalchemy.exc import SQLAlchemyError

_SAFE_TO_QUOTE = (SQLAlchemyError, OSError, discord.HTTPException)


class RedactingFormatter(logging.Formatter):
    """A failure shows its kind and where it happened. Its message may quote a member, as a KeyError's does."""

    def __init__(self) -> None:
        super().__init__("[{asctime}] [{levelname:<8}] {name}: {message}", "%Y-%m-%d %H:%M:%S", style="{")

    def formatException(self, ei: Any) -> str:  # noqa: N802 (logging's name)
        return _describe(ei[1]) if ei[1] else ""


def _describe(error: BaseException) -> str:
    frames = "".join(traceback.format_tb(error.__traceback__))
    # aiohttp may name an address with an interaction's token, and the database's further lines give a row's values.
    is_safe = isinstance(error, _SAFE_TO_QUOTE) and not isinstance(error, aiohttp.ClientError)
    said = ": " + str(error).partition("\n")[0] if is_safe else ""
    cause = f"{_describe(error.__cause__)}\n\nThat caused:\n\n" if error.__cause__ else ""
    return f"{cause}Traceback (most recent call last):\n{frames}{type(error).__qualname__}{said}"
