import json
import os
import random
import re
import signal
import subprocess
import sys
import urllib.request

import pytest
from typer.testing import CliRunner

from bot.cli import app
from engine import Recommender
from engine.errors import UsherError
from tests.datasets import dataset_path
from tests.samples import SCARY, write_movielens

USHER = [sys.executable, "-m", "bot"]


def usher(*words):
    return CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False).stdout


def listed(*words):
    return json.loads(usher(*words, "--json"))


def scores(*words):
    return {film["title"]: film["score"] for film in listed(*words)}


def test_like_answers_from_the_bots_model(data_dir):
    [first] = listed("like", "Alien", "-n", 1)
    assert (first["title"], first["year"], set(first)) == ("Aliens", 1986, {"title", "year", "score"})
    assert re.search(r"1 +Aliens +1986", usher("like", "alien", "--by", "fans"))


def test_popular_filters_and_draws(data_dir, tmp_path):
    assert "Inception" in scores("popular", "--genre", "Science Fiction", "--chart", tmp_path / "top.png")
    assert (tmp_path / "top.png").read_bytes().startswith(b"\x89PNG")
    assert len(listed("popular", "--by", "trending", "-n", 3)) == 3


def test_tmdb_by_path_leaves_the_bots_model_alone(tmp_path):
    top = scores("popular", "--data", dataset_path("tmdb-5000"), "-n", 3)
    assert list(top) == ["Minions", "Interstellar", "Deadpool"]
    assert not (tmp_path / "usher").exists()


def test_neighbours_on_the_critics():
    asking = ("recommend", "--data", dataset_path("critics") / "movie_rating.csv", "--method", "neighbours", "--user")
    assert scores(*asking, "Toby") == {"The Night Listener": pytest.approx(3.347790, abs=1e-6)}
    expected = {"The Night Listener": 3.347790, "Lady in the Water": 2.832550, "Just My Luck": 2.530981}
    assert scores(*asking, "toby", "--all") == pytest.approx(expected, abs=1e-6)
    complete = scores(*asking, "Claudia Puig", "--all", "--complete-only")
    assert complete == {"Lady in the Water": pytest.approx(2.856137, abs=1e-6)}


def test_recommend_for_a_user_of_the_dataset(data_dir):
    assert usher("recommend", "--user", 15, "-n", 3).count("because of") == 3


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("like", "zzqx wvk"), "No film is called"),
        (("recommend", "--user", "nobody"), "no ratings by"),
        (("recommend", "--user", "9" * 5000), "no ratings by"),
        (("recommend", "--user", 123456789012345678), "no ratings by the member"),
        (("popular", "--data", "~nobody-at-all/films"), "home directory"),
        (("train", "~nobody-at-all/films"), "home directory"),
        (("popular", "--genre", "polka"), "Comedy"),
        (("popular", "--data", "absent"), "no file or folder"),
    ],
)
def test_bad_input_names_the_cause(data_dir, words, cause):
    with pytest.raises(UsherError, match=cause):
        usher(*words)


def test_train_ends_with_the_models_folder_and_lists_then_use_it(tmp_path, short_guide):
    folder = usher("train", write_movielens(tmp_path / "tiny", first_id=50)).splitlines()[-1]
    assert Recommender.load(folder).film(50).title == SCARY[0]
    assert set(scores("like", SCARY[0], "-n", 3)) < set(SCARY)


def test_evaluate_prints_the_table_and_draws_the_curve(tmp_path):
    chance = random.Random(0)
    rows = [f"u{u},Film {f},{4.5 if f % 2 == u % 2 else 2}" for u in range(30) for f in chance.sample(range(60), 30)]
    (table := tmp_path / "ratings.csv").write_text("\n".join(["person,title,rating", *rows]))
    printed = usher("evaluate", table, "--splits", 1, "--chart", tmp_path / "curve.png")
    at_20 = dict(re.findall(r"^ +20 +(Usher|Popularity) +(0\.\d{3})", printed, re.MULTILINE))
    assert float(at_20["Usher"]) > float(at_20["Popularity"])
    assert "█" in printed
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")


def test_a_missing_token_gets_one_line():
    result = subprocess.run([*USHER, "run"], capture_output=True, text=True, check=False)
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert "DISCORD_TOKEN" in line


def test_help_loads_nothing_heavy():
    script = "import sys, bot.cli; print(*{'numpy', 'discord', 'sqlalchemy', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
def test_the_demo_serves_its_page_and_leaves_no_store(starter_home, tmp_path):
    (tmp_path / "usher" / "demo").mkdir(parents=True)
    (tmp_path / "usher" / "demo" / "models").symlink_to(starter_home / "models")
    (scratch := tmp_path / "scratch").mkdir()
    environment = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen([*USHER, "demo", "--no-browser"], stdout=subprocess.PIPE, text=True, env=environment) as demo:
        try:
            url = re.search(r"http://127\.0\.0\.1:\S+", demo.stdout.readline())[0]
            assert b"<html" in urllib.request.urlopen(url).read()
        finally:
            demo.send_signal(signal.SIGTERM)
        assert "/recommend" in demo.stdout.read()
    assert demo.returncode == 0
    assert not list(tmp_path.rglob("*.db"))


def test_import_asks_by_option_and_then_saves(data_dir, tmp_path):
    (tmp_path / "mine.csv").write_text("Title,Year,Rating,Date\nHeat,1995,4.5,01/02/2020\nBig,1988,wow,\n")
    with pytest.raises(UsherError, match="--dates day-first or --dates month-first"):
        usher("import", "mine.csv", "--user", 7)
    words = ("import", "mine.csv", "--user", 7, "--dates", "day-first")
    assert "1 added, 0 changed, 0 unchanged, 0 not matched, 1 skipped" in usher(*words, "--report", "left.csv")
    assert "wow" in (tmp_path / "left.csv").read_text(encoding="utf-8")
    assert "0 added, 0 changed, 1 unchanged" in usher(*words)


def test_import_names_a_column_and_a_person_by_option(data_dir, tmp_path):
    (tmp_path / "mine.csv").write_text("User,Film,Plot score,Fun score\nAnn,Heat,4.5,3\nBob,Alien,2,1.5\n")
    words = ["import", "mine.csv", "--user", 7]
    with pytest.raises(UsherError, match="--column rating='Plot score' or --column rating='Fun score'"):
        usher(*words)
    words += ["--column", "rating=fun score"]
    with pytest.raises(UsherError, match="--whose Ann or --whose Bob"):
        usher(*words)
    with pytest.raises(UsherError, match="no “Cy”"):
        usher(*words, "--whose", "Cy")
    assert "1 added" in usher(*words, "--whose", "bob")


def test_import_replaces_a_rating_with_an_undated_one_only_by_option(data_dir, tmp_path):
    for stars, options, counted in (
        (2.5, (), "1 added"),
        (4.5, (), "1 unchanged"),
        (4.5, ("--undated", "replace"), "1 changed"),
    ):
        (tmp_path / "mine.csv").write_text(f"Title,Year,Rating\nHeat,1995,{stars}\n")
        assert counted in usher("import", "mine.csv", "--user", 7, *options)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("import mine.csv --user 7 --report ./mine.csv", "overwrite"),
        ("import mine.csv --user 7 --report nowhere/left.csv", "no folder"),
        ("import other.csv --user 7", "does not exist"),
        ("popular --chart top.svg", "end in .png"),
        ("popular --chart mine.csv", "end in .png"),
        ("evaluate --chart nowhere/curve.png", "no folder"),
        ("like Alien --weights counts", "--by plot"),
        ("recommend --user 1 --method neighbours --depth hidden-gems", "--method blend"),
    ],
)
def test_a_bad_path_or_idle_option_is_refused_before_any_work(tmp_path, words, cause):
    (mine := tmp_path / "mine.csv").write_text(content := "Title,Year,Rating\nHeat,1995,4.5\n")
    result = CliRunner().invoke(app, words.split(), env={"COLUMNS": "200", "TERM": "dumb"})
    assert result.exit_code == 2
    assert cause in result.stderr
    assert (list(tmp_path.iterdir()), mine.read_text()) == ([mine], content)


def test_a_report_that_could_not_be_written_is_refused_before_the_import(tmp_path, monkeypatch):
    (tmp_path / "mine.csv").write_text("Title,Year,Rating\nHeat,1995,4.5\n")
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)  # root may write anywhere
    words = ["import", "mine.csv", "--user", "7", "--report", "left.csv"]
    assert "may not write" in CliRunner().invoke(app, words, env={"COLUMNS": "200", "TERM": "dumb"}).stderr
    assert not (tmp_path / "usher").exists()


def test_a_title_needs_no_quotation_marks(data_dir):
    assert usher("like", "the", "matrix", "1999", "-n", 1).startswith("Like The Matrix (1999)")


def test_version_and_short_help():
    assert re.fullmatch(r"Usher \d+\.\d+\S*\n", usher("--version"))
    assert usher("like", "-h") == usher("like", "--help")


def test_recommend_for_a_member_leaves_out_what_they_rated(data_dir, tmp_path):
    (tmp_path / "mine.csv").write_text("Title,Year,Rating\nAlien,1979,4.5\n")
    usher("import", "mine.csv", "--user", 123456789012345678)
    assert "because of Alien" in usher("recommend", "--user", 123456789012345678)
    assert "Alien" not in scores("recommend", "--user", 123456789012345678)


def test_a_narrow_terminal_cuts_nothing_short(data_dir):
    narrow = {"COLUMNS": "36", "FORCE_COLOR": "1", "TERM": "xterm"}
    printed = CliRunner().invoke(app, ["like", "Alien", "-n", "3"], env=narrow).stdout
    assert "…" not in printed
    assert "body horror, aliens" in re.sub(r"\s+", " ", printed)


def test_a_pipe_that_cannot_take_every_character_still_gets_the_list(data_dir):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output([*USHER, "recommend", "--user", "15", "-n", "3"], env=environment)
    assert printed.count(b"because of") == 3


def test_a_list_from_the_bots_model_loads_neither_the_store_nor_the_file_readers(data_dir):
    script = (
        "import sys, bot.cli; bot.cli.app(['like', 'Alien', '--json'], standalone_mode=False);"
        "print({'sqlalchemy', 'discord', 'ftfy', 'sklearn', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()[-1] == "set()"


def test_ask_says_what_it_understood(data_dir):
    films = listed("ask", "a", "western", "from the 60s", "--max-minutes", 140, "-n", 4)
    assert len(films) == 4
    assert all(1960 <= film["year"] <= 1969 for film in films)
    assert "Films like Heat (1995) · funny" in usher("ask", "like Heat but funnier")
