"""The tables, a module for each feature. Import a new one here, and give it a migration in `migrations/versions`.

Two conventions let other code treat every table alike. A column that points at a member cascades, so deleting the
member deletes all that is theirs. A column that points at a film is a foreign key, so a merge can repoint it.
Where a row belongs to everyone, as a movie night does, the column for whoever began it is emptied instead.
"""

from data.store.schema import catalogue, core, imports, nights, privacy, servers, start
from data.store.schema.base import metadata

__all__ = ["catalogue", "core", "imports", "metadata", "nights", "privacy", "servers", "start"]
