"""What a real bot works out once in its life, the tests' many bots share: the starter model, its titles, and SQL."""

import os
import shutil
from functools import partial
from pathlib import Path

from sqlalchemy.util import LRUCache

from data.catalogue import service
from data.models import Models
from data.store import database
from engine.recommender import Recommender


def copy_home(home, target):
    """A data folder of its own. The model's arrays are read-only, so they are hard links; see `writable`."""

    def copy(source, destination):
        (os.link if source.endswith(".npy") else shutil.copy2)(source, destination)

    return Path(shutil.copytree(home, target, copy_function=copy))


def writable(file):
    """Call it before damaging a file, and before a bot maps it, as other tests may have the same one."""
    content = file.read_bytes()
    file.chmod(0o600)
    file.unlink()
    file.write_bytes(content)
    return file


def reuse_starter_model(patch, home):
    """Models and title indexes never change. Any other model, or other ids, take the usual way."""
    folder = Models(home).current().folder
    files, fitted = _files(folder), Recommender.load(folder)
    films = fitted.films
    real_load, real_index = Recommender.load, service.title_index
    relabelled, indexed = {}, []

    class Shared(Recommender):
        @property
        def films(self):
            return films.copy()

        def with_semantics(self, semantics):
            return fitted.with_semantics(semantics) if semantics else self

        def relabelled(self, movie_ids):
            if (key := tuple(movie_ids)) not in relabelled:
                relabelled[key] = fitted.relabelled(key)
            return relabelled[key]

    class Loader:
        @staticmethod
        def load(folder):
            return Shared(**vars(fitted)) if _files(folder) == files else real_load(folder)

    def title_index(listed):
        if len(listed) != len(films):
            return real_index(listed)
        if not (indexed and indexed[0].equals(listed)):
            indexed[:] = listed.copy(), real_index(listed)
        return indexed[1]

    patch.setattr(service, "Recommender", Loader)
    patch.setattr(service, "title_index", title_index)


def reuse_compiled_sql(patch):
    options = {"compiled_cache": _CompiledSql(5000)}
    patch.setattr(database, "create_async_engine", partial(database.create_async_engine, execution_options=options))


class _CompiledSql(LRUCache):
    """SQLAlchemy's keys begin with the dialect, of which each engine has an instance of its own."""

    def get(self, key):
        return super().get((key[0].name, *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


def _files(folder):
    return {(path.name, (stat := path.stat()).st_size, stat.st_mtime_ns) for path in folder.glob("*")}
