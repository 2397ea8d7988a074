"""The operator's settings, from the environment and from `.env`."""

import pytest

from bot.settings import load_settings
from data.store.database import opened_store
from engine.errors import UsherError


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("USHER_OFFLINE", "maybe", "1 or 0"),
        ("USHER_PRIVACY_URL", "example.org/privacy", "a link"),
        ("USHER_WIKIDATA_URL", "localhost", "a link"),
        ("USHER_MOVIELENS_SHA256", "abc", "64 hexadecimal digits"),
        ("USHER_CONTACT", "x" * 201, "at most 200"),
        ("USHER_SHARD_COUNT", "0", "a whole number"),
        ("USHER_SHARDS", "9", "a range"),
        ("USHER_DATA_DIR", "~nobody-at-all/usher", "a folder"),
        ("USHER_DATA_DIR", __file__, "a folder"),
    ],
)
def test_a_wrong_value_is_told_what_it_must_be(monkeypatch, name, value, expected):
    monkeypatch.setenv(name, value)
    with pytest.raises(UsherError, match=f"{name} must be {expected}"):
        load_settings()


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_dotenv_in_another_encoding_is_named(tmp_path, encoding):
    (tmp_path / ".env").write_text("USHER_CONTACT=zoë@example.org\n", encoding=encoding)
    with pytest.raises(UsherError, match=r"\.env must be saved as UTF-8"):
        load_settings()


@pytest.mark.parametrize("folder", ["50%25 off", "what?", "a@b #1"])
async def test_the_database_is_inside_the_data_folder_whatever_its_name(monkeypatch, tmp_path, folder):
    monkeypatch.setenv("USHER_DATA_DIR", str(tmp_path / folder))
    async with opened_store(load_settings().store_url):
        assert [path.name for path in tmp_path.iterdir()] == [folder]
        assert (tmp_path / folder / "usher.db").exists()
