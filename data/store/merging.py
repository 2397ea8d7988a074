"""Making one film of two, so that everything said of either follows."""

import sqlalchemy as sa

from data.store import entries, schema
from data.store.database import Connection, exclude_writers
from data.store.schema import metadata


async def merge(db: Connection, old_id: int, new_id: int) -> None:
    """Repoint every row of every table from the old film to the new one. Needs `writing(alone=True)`."""
    await exclude_writers(db)  # or a rating of the old film that is yet to be committed would stay behind
    holders = sa.select(schema.entries.c.member_id).where(schema.entries.c.film_id == old_id)
    for member_id in await db.scalars(holders.where(_would_collide(schema.entries.c.film_id, new_id))):
        both = await entries.read(db, member_id, [old_id, new_id])
        await entries.write(db, member_id, {new_id: both[new_id].combined(both[old_id]), old_id: entries.Entry()})
        # These steps knew only one of the two entries, so undoing them would wipe out the other as well.
        own_changes = sa.select(schema.changes.c.id).where(schema.changes.c.member_id == member_id)
        steps = schema.change_steps.c
        await db.execute(
            sa.delete(schema.change_steps).where(steps.film_id == old_id, steps.change_id.in_(own_changes))
        )

    for table in metadata.sorted_tables:
        for column in (column for column in table.columns if column.references(schema.films.c.id)):
            if column.primary_key:
                await db.execute(sa.delete(table).where(column == old_id, _would_collide(column, new_id)))
            await db.execute(sa.update(table).where(column == old_id).values({column: new_id}))

    await db.execute(sa.update(schema.films).where(schema.films.c.id == old_id).values(merged_into=new_id))


def _would_collide(film_column: sa.Column[int], new_id: int) -> sa.Exists:
    """Whether the table already holds this row's twin: the same key, but for the new film."""
    twin = film_column.table.alias()
    same_key = (twin.c[key.name] == (new_id if key is film_column else key) for key in film_column.table.primary_key)
    return sa.exists().where(*same_key).correlate(film_column.table)
