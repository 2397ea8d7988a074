"""One training run: a dataset and members' ratings in, a new current model out."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from data.catalogue.linking import link, remember
from data.datasets import STARTER_PACK, load_dataset
from data.store import details, totals
from data.store.database import Store, opened_store
from data.training import room, sources
from data.training.download import Download, fetch
from data.training.material import gather, votes_of
from data.training.models import Edition, Models
from data.training.state import Journal, State
from engine.errors import UsherError
from engine.recommender import Recommender

Progress = Callable[[str, float], None]

_FEWEST_CHANGES = 25
_SHARE_OF_RATINGS = 1 / 4000
_FEWEST_DETAILS = 100
_MOST_DETAILS = 8000
_SHARE_OF_FILMS = 1 / 50
_LONGEST_WAIT = timedelta(days=1)


def train(
    data_dir: Path, database_url: str, path: Path | None, progress: Progress, *, full: Download | bool = True
) -> Edition:
    """Build the bot's model from `path`, or from the best dataset at hand. The old model serves until it is done.

    Where the operator has chosen no dataset, `full` says whether to use the downloaded one, or from where to fetch it.
    """
    models, journal = Models(data_dir), Journal(data_dir)
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    models.root.mkdir(mode=0o700, exist_ok=True)
    progress("Waiting for another training to finish", 0)
    # Retraining on the starter pack does not mend whatever keeps the bot on it.
    with journal.lock(), _recorded(journal, progress, keep_problem=not full) as report:
        source = path or sources.chosen(data_dir)
        if source is None and isinstance(full, Download):
            fetch(full, data_dir, report)
        source = source or (sources.best_at_hand(data_dir) if full else STARTER_PACK)
        report("Reading the dataset", 0)
        edition = asyncio.run(_build(source.expanduser(), data_dir, database_url, report))
        if path:
            sources.keep_as_chosen(data_dir, path)
        models.switch_to(edition)
    return edition


async def is_due(store: Store, edition: Edition) -> bool:
    """Whether enough has changed to train again. Larger datasets take longer and move less, so they wait for more.

    Any change at all is due after a day, so that ratings which a member withdrew leave the model soon.
    """
    async with store.reading() as db:
        changes = await totals.changes_to_learn(db, edition.read_at, edition.member_ratings)
        described = len(await details.changed_since(db, edition.details_at))
    enough = max(_FEWEST_CHANGES, (edition.dataset_ratings + edition.member_ratings) * _SHARE_OF_RATINGS)
    # Details pour in for hours at first, so each training waits until they have doubled, up to a point.
    enough_details = min(max(_FEWEST_DETAILS, edition.films * _SHARE_OF_FILMS, edition.described), _MOST_DETAILS)
    is_old = datetime.now(UTC) - edition.read_at > _LONGEST_WAIT
    return changes >= enough or described >= enough_details or (changes + described > 0 and is_old)


@contextmanager
def _recorded(journal: Journal, progress: Progress, *, keep_problem: bool) -> Iterator[Progress]:
    """Passes progress on, and keeps it and any failure in the journal."""
    last = State(problem=journal.read().problem if keep_problem else "")

    def report(stage: str, done: float) -> None:
        nonlocal last
        progress(stage, done)
        if (state := State(stage=stage, percent=int(100 * done), problem=last.problem)) != last:
            journal.write(last := state)

    try:
        yield report
    except Exception as error:
        problem = str(error) if isinstance(error, UsherError) else f"Training failed: {type(error).__name__}."
        with suppress(OSError):  # a full disk must not hide the error that it caused
            journal.write(State(problem=problem))
        raise
    journal.write(State(problem=last.problem))


async def _build(source: Path, data_dir: Path, database_url: str, progress: Progress) -> Edition:
    models = Models(data_dir)
    share = room.share_that_fits(source, data_dir)
    dataset = load_dataset(source, share)
    async with opened_store(database_url) as store:
        progress("Linking the films", 0)
        film_ids = await link(store, dataset.films)
        serving = models.current()
        if (
            source == sources.downloaded(data_dir)
            and serving
            and serving.dataset != dataset.name
            and serving.folder.exists()
        ):
            coming = models.write_titles(serving, dataset.films.assign(votes=votes_of(dataset)))
            await remember(store, coming, film_ids)
            models.switch_to(serving.model_copy(update={"coming": dataset.name}))
        material = await gather(store, dataset, film_ids)
        name, dataset_ratings = dataset.name, len(dataset.ratings)
        del dataset  # members' ratings were added to a copy, and fitting needs the memory
        model = Recommender.fit(material.films, material.ratings, progress=progress)
        folder = models.write(model)
        # This spares the bot the work of linking when it switches.
        await remember(store, model.films, material.film_ids)
    return Edition(
        folder=folder,
        dataset=name,
        films=len(material.films),
        dataset_ratings=dataset_ratings,
        member_ratings=len(material.ratings) - dataset_ratings,
        read_at=material.read_at,
        share=share,
        last_year=material.last_year,
        hit_votes=material.hit_votes,
        described=material.described,
        details_at=material.details_at,
    )
