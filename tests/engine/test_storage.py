"""Saving model parts, and noticing damage."""

import mmap
from dataclasses import dataclass

import numpy as np
import pytest
from scipy.sparse import csr_array

from engine import storage
from engine.arrays import Floats
from engine.catalogue.texts import Texts
from engine.errors import DamagedModelError
from engine.storage import load_part, save_part


@dataclass
class Part:
    dense: Floats
    sparse: csr_array
    texts: dict[str, Texts]
    layers: tuple[Floats, ...]
    absent: Floats | None
    scale: float


def part(scale=2.5):
    texts = {"title": Texts.of(["Amélie", "", "七人の侍"]).extended(["Up"])}
    return Part(np.eye(3) * scale, csr_array(np.eye(2)), texts, (np.ones(2), np.empty(0)), None, np.float32(scale))


def is_mapped(array):
    return isinstance(array, mmap.mmap) or (array is not None and is_mapped(getattr(array, "base", None)))


def test_a_part_comes_back_memory_mapped(tmp_path):
    save_part(part(), str(tmp_path / "new" / "folder"))
    loaded = load_part(Part, tmp_path / "new" / "folder")
    assert (loaded.dense == np.eye(3) * 2.5).all() and (loaded.sparse.toarray() == np.eye(2)).all()
    assert (
        list(loaded.texts["title"])
        == [loaded.texts["title"][at] for at in range(4)]
        == ["Amélie", "", "七人の侍", "Up"]
    )
    assert ([len(layer) for layer in loaded.layers], loaded.absent, loaded.scale) == ([2, 0], None, 2.5)
    assert all(map(is_mapped, (loaded.dense, loaded.sparse.data, loaded.sparse.indices)))


def test_saving_over_a_loaded_part_leaves_it_working(tmp_path):
    save_part(part(1), tmp_path)
    loaded = load_part(Part, tmp_path)
    save_part(part(9), tmp_path)
    assert (loaded.dense[0, 0], load_part(Part, tmp_path).dense[0, 0]) == (1, 9)


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(b"[]"),
        lambda path: path.write_bytes(path.read_bytes()[:-1]),
        lambda path: path.write_bytes(path.read_bytes()[:-3] + b"7" + path.read_bytes()[-2:]),
    ],
    ids=["missing", "empty", "other", "cut", "changed"],
)
def test_damage_to_any_file_is_noticed(tmp_path, damage):
    save_part(part(), tmp_path)
    for path in list(tmp_path.iterdir()):
        whole = path.read_bytes()
        path.chmod(0o600)
        damage(path)
        with pytest.raises(DamagedModelError):
            load_part(Part, tmp_path)
        path.write_bytes(whole)
    assert load_part(Part, tmp_path).scale == 2.5


def test_other_formats_are_refused(tmp_path, monkeypatch):
    save_part(part(), tmp_path)
    with pytest.raises(DamagedModelError, match="another version"):
        load_part(Texts, tmp_path)
    monkeypatch.setattr(storage, "FORMAT", storage.FORMAT + 1)
    with pytest.raises(DamagedModelError, match="another version"):
        load_part(Part, tmp_path)


def test_a_part_saved_before_a_field_with_a_default_came_still_loads(tmp_path):
    @dataclass
    class Later(Part):
        extra: Floats | None = None

    save_part(part(), tmp_path)
    loaded = load_part(Later, tmp_path)
    assert (loaded.scale, loaded.extra) == (2.5, None)
