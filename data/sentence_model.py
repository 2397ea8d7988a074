"""Finds or fetches the sentence model, and keeps the vectors of a model's tags and pitches on disk."""

import atexit
import hashlib
import logging
import os
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np

from data import trained_judge
from engine.arrays import Floats
from engine.conversation import verdicts
from engine.recommender import Recommender
from engine.requests import intents
from engine.search.lexicon import moods_and_subjects
from engine.search.sentences import MODEL_FILE, TOKENIZER_FILE, Semantics, SentenceEncoder

log = logging.getLogger(__name__)

T = TypeVar("T")

REPOSITORY = "Xenova/all-MiniLM-L6-v2"

_SECONDS_BETWEEN_TRIES = 3600
_SECONDS_TO_LOAD = 1.5
"""The first request waits this long for a model that is on disk, and then goes on without it."""
_KEPT_FILES = 15


class SentenceModel:
    """Loaded on first use, in a thread of its own. Until it is ready, and if it fails, search goes by stemmed words."""

    def __init__(
        self, cache: Path, folder: Path | None = None, *, is_on: bool = True, offline: bool = False, wait: bool = False
    ) -> None:
        """`folder` holds the model's two files. Without it they come from the hub, or its cache if `offline`.

        With `wait`, a request waits for everything but a download.
        """
        self._is_on, self._wait = is_on, wait
        self._cache, self._folder, self._offline = cache, folder, offline
        self._encoder: SentenceEncoder | None = None
        self._name = ""
        self._encoding, self._is_closed = threading.Lock(), False
        self._training: subprocess.Popen[bytes] | None = None
        self._training_turn = threading.Lock()

    def attached(self, model: Recommender) -> Recommender:
        """`model`, searching by meaning too."""
        return model.with_semantics(
            _InBackground(lambda: self._semantics(model), self._patience) if self._is_on else None
        )

    def at_hand(self) -> Path | None:
        return self._folder or self._from_hub(download=False)

    def fetch(self) -> Path | None:
        return self.at_hand() or (None if self._offline else self._from_hub(download=True))

    def close(self) -> None:
        """Stops any encoding. onnxruntime aborts the process if Python ends while it is running."""
        self._is_closed = True
        with self._encoding:
            atexit.unregister(self.close)
            if self._training:
                self._training.kill()

    def warm_up(self, model: Recommender, rehearse: Callable[[], object]) -> None:
        """A thread prepares what a first message would wait for. It downloads nothing."""

        def prepare() -> None:
            semantics = _waited_for(model.index.terms.semantics) if self._is_on and self.at_hand() else None
            if not semantics:
                verdicts.judge(None, lambda: trained_judge.by_words(self._cache))
            elif _waited_for(semantics.verdicts) and _waited_for(semantics.pitches) is not None:
                with self._encoding:
                    if not self._is_closed:
                        rehearse()

        threading.Thread(target=prepare, name="warm-up", daemon=True).start()

    def _patience(self) -> float | None:
        return 0 if not self.at_hand() else None if self._wait else _SECONDS_TO_LOAD

    def _semantics(self, model: Recommender) -> Semantics | None:
        if (folder := self.fetch()) is None:
            return None
        if self._encoder is None:
            atexit.register(self.close)
            with self._encoding, (folder / MODEL_FILE).open("rb") as file:
                self._name, self._encoder = hashlib.file_digest(file, "sha256").hexdigest(), SentenceEncoder(folder)
        encoder, pitches = self._encoder, model.index.catalogue.texts["pitch"]
        return Semantics(
            encoder,
            tags=self._vectors(encoder, list(model.index.terms.tags)),
            phrases=self._vectors(encoder, moods_and_subjects()),
            pitched=np.flatnonzero([bool(pitch) for pitch in pitches]),
            pitches=_InBackground(lambda: self._vectors(encoder, list(filter(None, pitches))), self._patience),
            examples=self._vectors(encoder, [intents.as_sentence(text) for text, _ in intents.examples()]),
            verdicts=_InBackground(lambda: self._for_verdicts(encoder, folder), self._patience),
        )

    def _for_verdicts(self, encoder: SentenceEncoder, folder: Path) -> verdicts.Embedding | None:
        with self._training_turn:
            path = self._path([trained_judge.source_digest()]).with_suffix(".judge")
            if not (embedding := trained_judge.load(encoder, path)):
                with self._encoding:
                    if self._is_closed:
                        raise _ClosedError
                    self._training = subprocess.Popen(trained_judge.command(folder, path), stderr=subprocess.DEVNULL)
                if self._training.wait() and not self._is_closed:
                    log.warning("Judging ratings by words alone, as the classifiers could not be kept in %s", path)
                embedding = trained_judge.load(encoder, path)
            return embedding

    def _path(self, texts: Sequence[str]) -> Path:
        return self._cache / f"{hashlib.sha256(chr(0).join([self._name, *texts]).encode()).hexdigest()[:24]}.npy"

    def _from_hub(self, *, download: bool) -> Path | None:
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import LocalEntryNotFoundError

        try:
            paths = [
                hf_hub_download(REPOSITORY, name, local_files_only=not download)
                for name in (MODEL_FILE, TOKENIZER_FILE)
            ]
        except LocalEntryNotFoundError:
            if download:
                raise
            return None
        return Path(paths[-1]).parent

    def _vectors(self, encoder: SentenceEncoder, texts: Sequence[str]) -> Floats:
        """Memory-mapped, so that they cost memory only once they are used."""
        if not texts:
            return np.empty((0, 0), np.float32)
        path = self._path(texts)
        try:
            vectors = np.asarray(np.load(path, mmap_mode="r"))
            path.touch()
            return vectors
        except (OSError, ValueError, EOFError):
            vectors = self._encoded(encoder, texts)
        try:
            self._keep(vectors, path)
            vectors = np.asarray(np.load(path, mmap_mode="r"))
        except OSError as error:
            log.warning("Could not keep the sentence model's vectors: %s", error)
        return vectors

    def _encoded(self, encoder: SentenceEncoder, texts: Sequence[str]) -> Floats:
        def encode(batch: Sequence[str]) -> Floats:
            with self._encoding:
                if self._is_closed:
                    raise _ClosedError
                return encoder.encode(batch)

        return encoder.encode_all(texts, encode)

    def _keep(self, vectors: Floats, path: Path) -> None:
        self._cache.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(f".{os.getpid()}.{threading.get_ident()}.npy")
        np.save(partial, vectors)
        partial.replace(path)
        for old in sorted(self._cache.iterdir(), key=lambda each: each.stat().st_mtime)[:-_KEPT_FILES]:
            old.unlink()


class _InBackground(Generic[T]):
    """A value that a thread works out when it is first asked for, and None until then."""

    def __init__(self, work: Callable[[], T | None], patience: Callable[[], float | None]) -> None:
        self._work, self._patience = work, patience
        self._value: T | None = None
        self._thread: threading.Thread | None = None
        self._lock, self._next_try = threading.Lock(), 0.0

    def __call__(self) -> T | None:
        if self._value is None:
            with self._lock:
                if time.monotonic() >= self._next_try and not (self._thread and self._thread.is_alive()):
                    self._next_try, seconds = time.monotonic() + _SECONDS_BETWEEN_TRIES, self._patience()
                    self._thread = threading.Thread(target=self._run, name="sentences", daemon=True)
                    self._thread.start()
                    self._thread.join(seconds)
        return self._value

    def waited_for(self) -> T | None:
        self()
        if self._thread:
            self._thread.join()
        return self._value

    def _run(self) -> None:
        try:
            self._value = self._work()
        except _ClosedError:
            pass
        except Exception as error:  # onnxruntime and the hub raise many kinds, and none may stop a search.
            log.warning("Searching by words alone, as the sentence model could not be loaded: %s", error)


def _waited_for(value: Callable[[], T | None] | None) -> T | None:
    return value.waited_for() if isinstance(value, _InBackground) else None


class _ClosedError(Exception):
    pass
