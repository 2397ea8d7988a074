"""Marks the ratings that 0.2.0 imported without a date. It gave them the time of the import, like any other date.

That time has a fraction of a second, as a file's dates seldom do, and either the whole import shares it or the row
was written just after it.
"""

from datetime import UTC, datetime, timedelta

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

# Times are in microseconds.
_IMPORTS = sa.text("""
    SELECT member_id, rated_at FROM entries WHERE source = 'import' AND rated_at % 1000000 <> 0
    GROUP BY member_id, rated_at HAVING count(*) > 1 OR min(changed_at) - rated_at BETWEEN 0 AND 3600000000
""")
_ENTRIES = sa.text(
    "UPDATE entries SET source = 'undated import' WHERE member_id = :member AND rated_at = :at AND source = 'import'"
)
# Undo only takes back a rating that is still as the change left it.
_STEPS = sa.text("""
    UPDATE change_steps SET "before" = replace("before", :old, :new), "after" = replace("after", :old, :new)
    WHERE change_id IN (SELECT id FROM changes WHERE member_id = :member)
""")


def upgrade() -> None:
    db = op.get_bind()
    for member_id, at in db.execute(_IMPORTS).all():
        moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(microseconds=at)
        rated = f'"rated_at":"{moment:%Y-%m-%dT%H:%M:%S.%f}Z","source":'
        db.execute(_ENTRIES, {"member": member_id, "at": at})
        db.execute(_STEPS, {"member": member_id, "old": f'{rated}"import"', "new": f'{rated}"undated import"'})
