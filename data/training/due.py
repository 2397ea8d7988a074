"""When the model is worth training again."""

from datetime import UTC, datetime, timedelta

from data.store import details, totals
from data.store.database import Store
from data.training.models import Edition

_MIN_CHANGES = 25
_SHARE_OF_RATINGS = 1 / 4000
_MIN_DETAILS = 100
_MAX_DETAILS = 8000
_SHARE_OF_FILMS = 1 / 50
_LONGEST_WAIT = timedelta(days=1)


async def is_due(store: Store, edition: Edition) -> bool:
    """Whether enough has changed. Larger datasets take longer and move less, so they wait for more.

    Any change at all is due after a day, so that ratings which a member withdrew leave the model soon.
    """
    async with store.reading() as db:
        changes = await totals.changes_to_learn(db, edition.read_at, edition.member_ratings)
        described = len(await details.changed_since(db, edition.details_at))
    enough_changes = max(_MIN_CHANGES, (edition.dataset_ratings + edition.member_ratings) * _SHARE_OF_RATINGS)
    # Details pour in for hours at first, so each training waits until they have doubled, up to a point.
    enough_details = min(max(_MIN_DETAILS, edition.films * _SHARE_OF_FILMS, edition.described), _MAX_DETAILS)
    is_old = datetime.now(UTC) - edition.read_at > _LONGEST_WAIT
    return changes >= enough_changes or described >= enough_details or (changes + described > 0 and is_old)
