"""`usher train`, and the bot's model and store for the other verbs."""

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from bot.cli.output import progress_bar, say
from engine.errors import DamagedModelError

if TYPE_CHECKING:
    from bot.core.settings import Settings
    from data.catalogue.service import FilmService
    from data.models import ModelVersion
    from data.store.database import Store
    from engine.recommender import Recommender

T = TypeVar("T")

LARGEST_DISCORD_ID = 2**63 - 1
PATH_HELP = "A MovieLens folder or zip, a TMDB 5000 folder, or a table of person, title and rating."
DatasetPath = Annotated[Path | None, typer.Argument(help=f"{PATH_HELP} By default, the best at hand.")]


def train(
    path: DatasetPath = None,
    quiet: Annotated[bool, typer.Option("--quiet", help="Print only the model's folder.")] = False,
    download: Annotated[
        bool | None,
        typer.Option(help="Fetch MovieLens 32M first, or leave it out. By default it is used if it is here."),
    ] = None,
    starter: Annotated[bool, typer.Option("--starter", help="Use the starter pack, this once.")] = False,
) -> None:
    """Build the bot's model from a dataset and members' ratings. A running bot switches to it by itself."""
    from bot.core.settings import load_settings
    from data.datasets import STARTER_PACK

    print(_build(load_settings(), STARTER_PACK if starter else path, quiet=quiet, download=download).folder)


def bots_model() -> "Recommender":
    from engine.recommender import Recommender

    return with_sentences(_with_current_model(lambda version: Recommender.load(version.folder)))


def with_sentences(model: "Recommender") -> "Recommender":
    from bot.core.settings import load_settings

    return load_settings().sentences(wait=True).attached(model)


def with_store(work: Callable[["Store"], Awaitable[T]]) -> T:
    """Run something against the bot's own store."""
    import asyncio

    from bot.core.database import open_store
    from bot.core.settings import load_settings
    from data.store.database import closing_store

    async def run() -> T:
        async with closing_store(await open_store(load_settings())) as store:
            return await work(store)

    return asyncio.run(run())


def with_film_service(work: Callable[["FilmService"], Awaitable[T]]) -> T:
    """Run something against the bot's own store and model."""
    from bot.core.settings import load_settings
    from data.catalogue.service import FilmService

    async def run(version: "ModelVersion", store: "Store") -> T:
        return await work(await FilmService.load(store, version, load_settings().sentences(wait=True)))

    return _with_current_model(lambda version: with_store(partial(run, version)))


def _with_current_model(use: Callable[["ModelVersion"], T]) -> T:
    """Use the model that the bot serves, building it first if there is none or it is damaged."""
    from bot.core.settings import load_settings
    from data.models import Models

    settings = load_settings()
    models = Models(settings.data_dir)
    while version := models.current():
        try:
            return use(version)
        except DamagedModelError as error:
            if models.current() == version:  # and not just replaced by a training
                say(str(error))
                break
    return use(_build(settings))


def _build(
    settings: "Settings", path: Path | None = None, *, quiet: bool = False, download: bool | None = None
) -> "ModelVersion":
    import asyncio

    from bot.core.runtime import heavy_work
    from data.training import job, sources
    from data.training.download import Download

    tell = (lambda message: None) if quiet else say
    full: Download | bool = download is not False
    if download and (chosen := path or sources.chosen(settings.data_dir)):
        tell(f"Nothing is downloaded, as you chose the dataset at {chosen}.")
    elif download and settings.offline:
        tell("USHER_OFFLINE is set, so nothing is downloaded.")
    elif download:
        full = Download(settings.movielens_url, settings.movielens_sha256, settings.contact_to_send())

    with_store(lambda store: asyncio.sleep(0))  # refuses one that is lost, or that an older bot is using
    tell("Building the model…")
    with progress_bar(quiet=quiet) as progress, heavy_work():
        version = job.train(settings.data_dir, settings.store_url, path, progress, full=full, guide=settings.guide)
    tell(
        f"Built from {version.dataset}: {version.films:,} films, {version.dataset_ratings:,} ratings, "
        f"and {version.member_ratings:,} from members."
    )
    if version.share < 1:
        tell(f"There was memory for only {version.share:.0%} of the dataset's ratings, so this is a sample.")
    return version
