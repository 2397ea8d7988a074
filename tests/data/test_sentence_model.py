"""The sentence model. These tests skip where it can be neither found nor fetched."""

import os
import pickle
import sys
import threading

import numpy as np
import pandas as pd
import pytest

from bot.core.settings import load_settings
from data import trained_judge
from data.guide.reading import title_index
from data.sentence_model import SentenceModel
from engine import Filters, Recommender
from engine.conversation import verdicts
from engine.conversation.examples import examples
from engine.errors import UsherError
from engine.requests.assistant import Assistant
from engine.search.sentences import MODEL_FILE, TOKENIZER_FILE, SentenceEncoder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    pytest.importorskip("onnxruntime")
    try:
        return SentenceModel(tmp_path_factory.mktemp("vectors")).fetch()
    except OSError as error:
        pytest.skip(f"the sentence model cannot be fetched: {error}")


@pytest.fixture(scope="module")
def model():
    tags = [["volcano"], ["volcano"], ["bakery"], ["bakery"]]
    return Recommender.fit(pd.DataFrame({"movie_id": range(4), "title": list("ABCD"), "tags": tags}), None, blend=False)


def found(model, about):
    return {pick.movie_id for pick in model.popular(filters=Filters(about=about))}


def test_it_is_pooled_as_its_model_card_says(folder):
    encoder = SentenceEncoder(folder)
    vectors = encoder.encode(["This is an example sentence", "Each sentence is converted"])
    assert vectors[0, :3] == pytest.approx([0.0459, 0.0733, 0.0540], abs=0.02)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert encoder.encode(["a cat"])[0] @ encoder.encode(["a cat", "padding " * 40])[0] > 0.98


def test_words_are_matched_by_meaning_and_vectors_are_kept(folder, model, tmp_path):
    assert found(model, "volcanic eruption") == set()
    assert found(SentenceModel(tmp_path / "v", folder, wait=True).attached(model), "volcanic") == {0, 1}
    kept = {path: path.read_bytes() for path in (tmp_path / "v").iterdir()}
    next(iter(kept)).write_bytes(b"damaged")
    again = SentenceModel(tmp_path / "v", folder, wait=True).attached(model)
    assert found(again, "volcanic") == {0, 1}
    assert {path: path.read_bytes() for path in kept} == kept
    again.save(tmp_path / "model")
    assert found(Recommender.load(tmp_path / "model"), "volcanoes") == {0, 1}


def test_it_understands_more_on_the_default_model(folder, guide_model, tmp_path):
    model = SentenceModel(tmp_path, folder, wait=True).attached(guide_model)
    assistant = Assistant(model, title_index(model.films))
    assert assistant.read("which films did I score lowest").intent == "ratings"
    assert [topic.label for topic in assistant.read("something frightful").request.wanted] == ["scary"]


def test_the_classifiers_of_ratings_are_trained_once_by_another_process(folder, model, tmp_path, monkeypatch):
    def verdict():
        attached = SentenceModel(tmp_path, folder, wait=True).attached(model)
        embedding = attached.index.search.reader().semantics.verdicts()
        return embedding and verdicts.judge(embedding).of(next(it.text for it in examples() if it.labels), 0)

    monkeypatch.setattr(verdicts, "_trained", None)
    assert (first := verdict()).stars
    monkeypatch.setattr(trained_judge, "command", lambda *_: [sys.executable, "-c", ""])
    assert verdict() == first
    [kept] = tmp_path.glob("*.judge")
    kept.write_bytes(pickle.dumps(os.getcwd))
    assert verdict() is None


def test_without_the_model_the_classifiers_of_ratings_are_warmed_up_and_kept(model, tmp_path, monkeypatch):
    few = examples()[:200]
    monkeypatch.setattr(trained_judge, "examples", lambda: few)
    monkeypatch.setattr(verdicts, "_trained", {})

    def after_a_start():
        verdicts._trained.clear()
        before = set(threading.enumerate())
        SentenceModel(tmp_path, is_on=False).warm_up(model, lambda: None)
        for thread in set(threading.enumerate()) - before:
            thread.join()
        return verdicts._trained[None].of("FILM was a joy", 0)

    first = after_a_start()
    monkeypatch.setattr(trained_judge, "examples", None)
    assert after_a_start() == first


def test_no_search_waits_for_the_download(model, tmp_path, monkeypatch):
    started, may_end = threading.Event(), threading.Event()

    def stalling(self, *, download):
        if download:
            started.set()
            may_end.wait()

    monkeypatch.setattr(SentenceModel, "_from_hub", stalling)
    assert found(SentenceModel(tmp_path, offline=True, wait=True).attached(model), "volcanoes") == {0, 1}
    assert found(SentenceModel(tmp_path, wait=True).attached(model), "volcanoes") == {0, 1}
    assert started.wait(30)
    may_end.set()


def test_a_damaged_model_is_done_without_and_a_wrong_folder_is_refused(model, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("USHER_SENTENCE_MODEL", str(tmp_path))
    with pytest.raises(UsherError, match="USHER_SENTENCE_MODEL"):
        load_settings()
    (tmp_path / "onnx").mkdir()
    for name in (MODEL_FILE, TOKENIZER_FILE):
        (tmp_path / name).write_text("damaged")
    assert found(load_settings().sentences(wait=True).attached(model), "volcanoes") == {0, 1}
    assert "Searching by words alone" in caplog.text
