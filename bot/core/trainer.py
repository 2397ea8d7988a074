"""Running `usher train` in a process of its own, so that the bot keeps answering."""

import asyncio
import logging
import os
import subprocess
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Literal

import psutil
from filelock import AsyncFileLock

from bot.core.settings import Settings
from engine.errors import DamagedModelError, UsherError

# The demo starts a training first, and loads these while it runs.
if TYPE_CHECKING:
    from data.catalogue.service import FilmService
    from data.sentence_model import SentenceModel
    from data.store.database import Store

log = logging.getLogger(__name__)

Source = Literal["download", "no-download", "starter"]
"""The option of `usher train` that says which dataset to use."""

BACKGROUND_PRIORITY = getattr(psutil, "IDLE_PRIORITY_CLASS", 19)

_NOT_BUILT = "The model could not be built. `usher train` shows why."


def start_training(settings: Settings, source: Source, *, in_background: bool) -> subprocess.Popen[bytes]:
    passed_on = ("data_dir", "offline", "guide", "contact", "movielens_url", "movielens_sha256")
    environment = os.environ | {f"USHER_{name.upper()}": str(getattr(settings, name)) for name in passed_on}
    environment["USHER_DATABASE_URL"] = settings.store_url
    options = [f"--{source}", *(["--quiet"] if in_background else [])]
    # -P keeps a folder named bot, data or engine in the working folder from being imported.
    command = [sys.executable, "-P", "-m", "bot", "train", *options]
    process = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    if in_background:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(process.pid).nice(BACKGROUND_PRIORITY)
    return process


async def load_or_build(settings: Settings, store: "Store", sentences: "SentenceModel | None" = None) -> "FilmService":
    """The current model, built first if there is none or it is damaged."""
    from data.catalogue.service import FilmService
    from data.models import Models

    models = Models(settings.data_dir)
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    if unusable := models.current():
        try:
            return await FilmService.load(store, unusable, sentences)
        except DamagedModelError as error:
            log.warning("Building the model again: %s", error)
    # Of several processes that start together, one builds and the others find its model.
    async with AsyncFileLock(settings.data_dir / "building.lock"):
        if models.current() == unusable:
            await _build(settings)
    if not (version := models.current()):
        raise UsherError(_NOT_BUILT)
    return await FilmService.load(store, version, sentences)


async def _build(settings: Settings) -> None:
    # The starter pack takes seconds. The full model follows in the background.
    process = start_training(settings, "no-download", in_background=False)
    try:
        failed = await asyncio.to_thread(process.wait)
    finally:
        process.terminate()
    if failed:
        raise UsherError(_NOT_BUILT)
