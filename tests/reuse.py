"""Spares each test's bot the work of loading the starter model, which is most of what a start costs.

Models and title indexes never change, so bots can share them. Any other model, or other ids, take the usual way.
"""

import os
import shutil
from pathlib import Path

from data.catalogue import service
from data.models import Models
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


def _files(folder):
    return {(path.name, (stat := path.stat()).st_size, stat.st_mtime_ns) for path in folder.glob("*")}
