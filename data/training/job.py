"""One training run: a dataset and members' ratings in, a new current model out."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from data.catalogue.linking import link, link_with_guide, remember
from data.catalogue.pending_titles import read_pending_titles, write_pending_titles
from data.datasets import STARTER_PACK, Dataset, check_dataset, load_dataset
from data.guide.joining import with_notes
from data.guide.reading import guide_version, read_guide
from data.models import Models, ModelVersion
from data.store.database import Store, opened_store
from data.training import cohorts, resources, sources
from data.training.download import Download, fetch
from data.training.inputs import load_training_data, votes_of
from data.training.status import StatusFile, TrainingStatus
from engine.catalogue.frames import RatingTable, unique_ids
from engine.errors import UsherError
from engine.recommender import Progress, Recommender


def train(
    data_dir: Path,
    database_url: str,
    path: Path | None,
    progress: Progress,
    *,
    full: Download | bool = True,
    guide: bool = True,
) -> ModelVersion:
    """Build the bot's model from `path`, or from the best dataset at hand. The old model serves until it is done.

    Where the operator has chosen no dataset, `full` says whether to use the downloaded one, or from where to fetch it.
    """
    if path:
        check_dataset(path)  # a slip in the path should neither wait for the lock nor show in `usher status`
    models, status_file = Models(data_dir), StatusFile(data_dir)
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    models.root.mkdir(mode=0o700, exist_ok=True)
    progress("Waiting for another training to finish", 0)
    # Retraining on the starter pack does not fix whatever keeps the bot on it.
    with status_file.lock(), _recorded(status_file, progress, keep_problem=not full or path == STARTER_PACK) as report:
        source = path or sources.chosen(data_dir)
        if source is None and isinstance(full, Download):
            fetch(full, data_dir, report)
        source = source or (sources.best_at_hand(data_dir) if full else STARTER_PACK)
        report("Reading the dataset", 0)
        with asyncio.Runner() as runner:
            # `run` would hold Ctrl+C back until the next await, which comes only after the whole fit.
            version = runner.get_loop().run_until_complete(
                _build(source.expanduser(), data_dir, database_url, report, guide)
            )
        if path and path != STARTER_PACK:
            sources.keep_as_chosen(data_dir, path)
        models.switch_to(version)
    return version


@contextmanager
def _recorded(status_file: StatusFile, progress: Progress, *, keep_problem: bool) -> Iterator[Progress]:
    """Passes progress on, and keeps it and any failure in the status file."""
    last = TrainingStatus(problem=status_file.read().problem if keep_problem else "")

    def report(stage: str, done: float) -> None:
        nonlocal last
        progress(stage, done)
        status = TrainingStatus(stage=stage, percent=int(100 * done), problem=last.problem)
        if status != last:
            status_file.write(status)
            last = status

    try:
        yield report
    except Exception as error:
        problem = str(error) if isinstance(error, UsherError) else f"Training failed: {type(error).__name__}."
        with suppress(OSError):  # a full disk must not hide the error that it caused
            status_file.write(TrainingStatus(problem=problem))
        raise
    status_file.write(TrainingStatus(problem=last.problem))


async def _build(source: Path, data_dir: Path, database_url: str, progress: Progress, has_guide: bool) -> ModelVersion:
    models = Models(data_dir)
    share = resources.share_that_fits(source, data_dir)
    dataset = load_dataset(source, share)
    async with opened_store(database_url) as store:
        progress("Linking the films", 0)
        guide = read_guide() if has_guide else None
        if guide is None:
            films, film_ids = dataset.films, await link(store, dataset.films)
        else:
            films, film_ids = await link_with_guide(store, dataset.films, guide)
        if source == sources.downloaded(data_dir):
            await _make_films_findable(store, models, dataset, film_ids[: len(dataset.films)])
        cutoffs = cohorts.read_cutoffs(models.root)
        training_data, ratings = await load_training_data(store, dataset, films, film_ids, cutoffs)
        name, dataset_ratings, member_ratings = dataset.name, len(dataset.ratings), len(ratings) - len(dataset.ratings)
        del dataset  # members' ratings were added to a copy, and fitting needs the memory
        films = training_data.films if guide is None else with_notes(training_data.films, guide)
        table = RatingTable.of(ratings, unique_ids(films["movie_id"]), training_data.members)
        del ratings
        model = Recommender.fit(films, table, progress)
        folder = models.write(model)
        cohorts.write_cutoffs(models.root, training_data.cutoffs)
        # This spares the bot the work of linking when it switches.
        await remember(store, model.films, training_data.film_ids)
    return ModelVersion(
        folder=folder,
        dataset=name,
        films=len(training_data.films),
        dataset_ratings=dataset_ratings,
        member_ratings=member_ratings,
        ratings_read=training_data.ratings_read,
        read_at=training_data.read_at,
        share=share,
        guide=guide_version() if has_guide else 0,
        last_year=training_data.last_year,
        hit_votes=training_data.hit_votes,
        described=training_data.described,
        details_at=training_data.details_at,
    )


async def _make_films_findable(store: Store, models: Models, dataset: Dataset, film_ids: list[int]) -> None:
    """Let the serving model's bot find and rate a new dataset's films while that dataset is being learnt."""
    serving = models.current()
    if serving is None or serving.dataset == dataset.name or not serving.folder.exists():
        return
    write_pending_titles(serving, dataset.films.assign(votes=votes_of(dataset)))
    await remember(store, read_pending_titles(serving), film_ids)
    models.switch_to(serving.model_copy(update={"pending_dataset": dataset.name}))
