"""`usher train`, and the bot's model for the other verbs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.output import progress_bar, say
from engine.errors import DamagedModelError

if TYPE_CHECKING:
    from bot.settings import Settings
    from data.training.models import Edition
    from engine.recommender import Recommender

PATH_HELP = "A MovieLens folder or zip, a TMDB 5000 folder, or a table of person, title and rating."
DatasetPath = Annotated[Path | None, typer.Argument(help=f"{PATH_HELP} By default, the best at hand.")]


def train(
    path: DatasetPath = None,
    quiet: Annotated[bool, typer.Option("--quiet", help="Print only the model's folder.")] = False,
    download: Annotated[
        bool | None,
        typer.Option(help="Fetch MovieLens 32M first, or leave it out. By default it is used if it is here."),
    ] = None,
) -> None:
    """Build the bot's model from a dataset and members' ratings. A running bot switches to it by itself."""
    from bot.settings import load_settings

    print(_build(load_settings(), path, quiet=quiet, download=download).folder)


def bots_model(settings: "Settings") -> "Recommender":
    from engine.recommender import Recommender

    return Recommender.load(bots_edition(settings).folder)


def bots_edition(settings: "Settings") -> "Edition":
    """The model that the bot serves, built first if there is none or it is damaged."""
    from data.training.models import Models
    from engine.recommender import Recommender

    if edition := Models(settings.data_dir).current():
        try:
            Recommender.load(edition.folder)
            return edition
        except DamagedModelError as error:
            say(str(error))
    return _build(settings, None)


def _build(settings: "Settings", path: Path | None, *, quiet: bool = False, download: bool | None = None) -> "Edition":
    if not quiet:
        say("Building the model…")
    from data.training import job
    from data.training.download import Download

    full: Download | bool = download is not False
    if download and not settings.offline:
        full = Download(settings.movielens_url, settings.movielens_sha256, settings.contact)
    elif download and not quiet:
        say("USHER_OFFLINE is set, so nothing is downloaded.")
    with progress_bar(quiet=quiet) as progress:
        edition = job.train(settings.data_dir, settings.store_url, path, progress, full=full)
    if not quiet:
        say(
            f"Built from {edition.dataset}: {edition.films:,} films, {edition.dataset_ratings:,} ratings, "
            f"and {edition.member_ratings:,} from members."
        )
        if edition.share < 1:
            say(f"There was memory for only {edition.share:.0%} of the dataset's ratings, so this is a sample.")
    return edition
