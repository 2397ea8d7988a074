"""The operator's settings, from the environment and from `.env`."""

import pytest

from bot.core.settings import load_settings
from data.store.database import opened_store
from engine.errors import UsherError
from tests.conftest import ROOT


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
        ("USHER_DATA_DIR", "$NOT_SET/usher", "a folder"),
        ("USHER_DATABASE_URL", "sqlite:///$NOT_SET/usher.db", "a database"),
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


def refusal():
    with pytest.raises(UsherError, match="Check your settings") as raised:
        load_settings()
    assert "hunter2" not in str(raised.value).lower()
    return str(raised.value)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("USHER_OFLINE=1", "USHER_OFLINE is not a setting (did you mean USHER_OFFLINE?)"),
        ("usher_password=hunter2", "USHER_PASSWORD is not a setting"),
        ("USHER_OFFLINE: 1", "Line 3 of .env (USHER_OFFLINE) must look like NAME=value"),
        ("USHER_OFFLINE:1", "Line 3 of .env (USHER_OFFLINE)"),
        ("USHER_OFFLINE", "Line 3 of .env (USHER_OFFLINE)"),
        ("set USHER_OFFLINE=1", "Line 3 of .env (USHER_OFFLINE)"),
        ("DISCORD_TOKEN=\nhunter2.token", "Line 4 of .env must"),
        ('USHER_DATABASE_URL="postgresql://u:hunter2@h/d', "Line 3 of .env (USHER_DATABASE_URL)"),
        ("USHER_DATABASE_URL:postgresql://u:hunter2@h/d?sslmode=require", "Line 3 of .env (USHER_DATABASE_URL)"),
        ('OTHER="hunter2\nUSHER_POSTERS=0\nMORE=x"', "quote that is not closed"),
        ('USHER_DATA_DIR="C:\\new"', "single quotes"),
        ("USHER_DATA_DIR=“/srv/usher”", "curly quotes"),
        ("USHER_DATA_DIR=${NOT_SET}/usher", "not set"),
        ("USHER_POSTERS=0\nUSHER_POSTERS=", "Line 4 of .env (USHER_POSTERS) is empty"),
    ],
)
def test_a_mistake_in_dotenv_is_named_without_its_value(tmp_path, lines, expected):
    (tmp_path / ".env").write_text(f"# Mine\n\n{lines}\n", encoding="utf-8")
    assert expected in refusal()


def test_an_unknown_name_in_the_environment_is_named(monkeypatch):
    monkeypatch.setenv("USHER_TOKEN", "hunter2")
    assert "USHER_TOKEN is not a setting (did you mean DISCORD_TOKEN?)" in refusal()


def test_the_example_with_additions_and_other_programs_settings_is_read(tmp_path, monkeypatch):
    additions = "export USHER_POSTERS = '0' # none\nUSHER_UNUSED=\nPGPASSWORD=x\nUSHER_DATASETS=here\n"
    (tmp_path / ".env").write_text((ROOT / ".env.example").read_text() + additions, newline="\r\n")
    monkeypatch.setenv("USHER_TEST_POSTGRES", "postgresql://")
    assert load_settings().posters is False


@pytest.mark.parametrize("home", ["$HOME", "${HOME}", "~"])
def test_a_path_is_expanded_as_in_a_shell(tmp_path, monkeypatch, home):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("USHER_DATA_DIR")
    (tmp_path / ".env").write_text(f"USHER_DATA_DIR={home}/usher\nUSHER_DATABASE_URL=sqlite:///{home}/films.db\n")
    assert load_settings().data_dir == tmp_path / "home" / "usher"
    assert load_settings().store_url == f"sqlite:///{tmp_path}/home/films.db"


def test_data_in_a_folder_named_like_a_variable_is_not_left_behind(tmp_path, monkeypatch):
    (tmp_path / "$HOME").mkdir()
    (tmp_path / "$HOME" / "usher.db").touch()
    monkeypatch.setenv("USHER_DATA_DIR", "$HOME")
    assert f"Your data is in {tmp_path}/$HOME" in refusal()
