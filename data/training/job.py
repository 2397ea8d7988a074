"""One training run: a dataset and members' ratings in, a new current model out."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from data.catalogue.linking import link, remember
from data.datasets import STARTER_PACK, Dataset, check_dataset, load_dataset
from data.store.database import Store, opened_store
from data.training import cohorts, coming, room, sources
from data.training.download import Download, fetch
from data.training.material import gather, votes_of
from data.training.models import Edition, Models
from data.training.state import Journal, State
from engine.errors import UsherError
from engine.recommender import Progress, Recommender


def train(
    data_dir: Path, database_url: str, path: Path | None, progress: Progress, *, full: Download | bool = True
) -> Edition:
    """Build the bot's model from `path`, or from the best dataset at hand. The old model serves until it is done.

    Where the operator has chosen no dataset, `full` says whether to use the downloaded one, or from where to fetch it.
    """
    if path:
        check_dataset(path)  # a slip in the path should neither wait for the lock nor show in `usher status`
    models, journal = Models(data_dir), Journal(data_dir)
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    models.root.mkdir(mode=0o700, exist_ok=True)
    progress("Waiting for another training to finish", 0)
    # Retraining on the starter pack does not mend whatever keeps the bot on it.
    with journal.lock(), _recorded(journal, progress, keep_problem=not full or path == STARTER_PACK) as report:
        source = path or sources.chosen(data_dir)
        if source is None and isinstance(full, Download):
            fetch(full, data_dir, report)
        source = source or (sources.best_at_hand(data_dir) if full else STARTER_PACK)
        report("Reading the dataset", 0)
        with asyncio.Runner() as runner:
            # `run` would hold Ctrl+C back until the next await, which comes only after the whole fit.
            edition = runner.get_loop().run_until_complete(_build(source.expanduser(), data_dir, database_url, report))
        if path and path != STARTER_PACK:
            sources.keep_as_chosen(data_dir, path)
        models.switch_to(edition)
    return edition


@contextmanager
def _recorded(journal: Journal, progress: Progress, *, keep_problem: bool) -> Iterator[Progress]:
    """Passes progress on, and keeps it and any failure in the journal."""
    last = State(problem=journal.read().problem if keep_problem else "")

    def report(stage: str, done: float) -> None:
        nonlocal last
        progress(stage, done)
        state = State(stage=stage, percent=int(100 * done), problem=last.problem)
        if state != last:
            journal.write(state)
            last = state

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
        if source == sources.downloaded(data_dir):
            await _make_films_findable(store, models, dataset, film_ids)
        material = await gather(store, dataset, film_ids, cohorts.read_cutoffs(models.root))
        name, dataset_ratings = dataset.name, len(dataset.ratings)
        del dataset  # members' ratings were added to a copy, and fitting needs the memory
        model = Recommender.fit(material.films, material.ratings, progress=progress)
        folder = models.write(model)
        cohorts.write_cutoffs(models.root, material.cutoffs)
        # This spares the bot the work of linking when it switches.
        await remember(store, model.films, material.film_ids)
    return Edition(
        folder=folder,
        dataset=name,
        films=len(material.films),
        dataset_ratings=dataset_ratings,
        member_ratings=len(material.ratings) - dataset_ratings,
        ratings_read=material.ratings_read,
        read_at=material.read_at,
        share=share,
        last_year=material.last_year,
        hit_votes=material.hit_votes,
        described=material.described,
        details_at=material.details_at,
    )


async def _make_films_findable(store: Store, models: Models, dataset: Dataset, film_ids: list[int]) -> None:
    """Let the serving model's bot find and rate a new dataset's films while that dataset is being learnt."""
    serving = models.current()
    if serving is None or serving.dataset == dataset.name or not serving.folder.exists():
        return
    coming.write_titles(serving, dataset.films.assign(votes=votes_of(dataset)))
    await remember(store, coming.read_titles(serving), film_ids)
    models.switch_to(serving.model_copy(update={"coming": dataset.name}))
