"""When the model is worth training again."""

from datetime import UTC, datetime, timedelta

from data.guide.reading import guide_version
from data.models import ModelVersion
from data.store import details, totals
from data.store.database import Store

_MIN_CHANGES = 25
_SHARE_OF_RATINGS = 1 / 4000
_MIN_DETAILS = 100
_MAX_DETAILS = 8000
_SHARE_OF_FILMS = 1 / 50
_LONGEST_WAIT = timedelta(hours=12)
_DEADLINE = timedelta(hours=20)
"""Members are promised that withdrawn ratings leave the model within a day."""


async def is_due(store: Store, version: ModelVersion, *, has_guide: bool) -> bool:
    """Whether enough has changed. Larger datasets take longer and move less, so they wait for more.

    Any change at all is due after half a day, which leaves time to try again before withdrawn ratings are overdue.
    """
    if version.guide != (guide_version() if has_guide else 0):
        return True
    async with store.reading() as db:
        changes = sum(await totals.changes_to_learn(db, version.read_at, version.ratings_read))
        described = len(await details.changed_since(db, version.details_at))
    enough_changes = max(_MIN_CHANGES, (version.dataset_ratings + version.member_ratings) * _SHARE_OF_RATINGS)
    # Details pour in for hours at first, so each training waits until they have doubled, up to a point.
    enough_details = min(max(_MIN_DETAILS, version.films * _SHARE_OF_FILMS, version.described), _MAX_DETAILS)
    is_old = datetime.now(UTC) - version.read_at > _LONGEST_WAIT
    return changes >= enough_changes or described >= enough_details or (changes + described > 0 and is_old)


async def is_overdue(store: Store, version: ModelVersion) -> bool:
    """Whether the model may have held withdrawn ratings for nearly as long as it is allowed to."""
    if not version.member_ratings or datetime.now(UTC) - version.read_at < _DEADLINE:
        return False
    async with store.reading() as db:
        return (await totals.changes_to_learn(db, version.read_at, version.ratings_read))[1] > 0
