"""The sentence model: all-MiniLM-L6-v2, or any ONNX model that is pooled the same way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.arrays import Floats, Ints, best, unit_rows
from engine.conversation.verdicts import Embedding

MODEL_FILE = "onnx/model_quantized.onnx"
TOKENIZER_FILE = "tokenizer.json"

_BATCH = 32


class SentenceEncoder:
    """As the model card has it: the mean of the tokens' vectors, padding left out, at unit length. Thread-safe."""

    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Padding, Tokenizer

        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        tokenizer.padding = Padding()  # The file pads every text to 128 tokens.
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        options.add_session_config_entry("session.disable_prepacking", "1")  # It would hold the weights twice.
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(folder / MODEL_FILE, options, ["CPUExecutionProvider"])

    def encode(self, texts: Sequence[str]) -> Floats:
        """texts × dimensions, in one batch."""
        encodings = self._tokenizer.encode_batch(list(texts))
        ids, mask = np.array([each.ids for each in encodings]), np.array([each.attention_mask for each in encodings])
        given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {each.name: given[each.name] for each in self._session.get_inputs()})[0]
        return unit_rows((tokens * mask[:, :, None]).sum(axis=1, dtype=np.float32))

    def encode_all(self, texts: Sequence[str], encode: Callable[[Sequence[str]], Floats] | None = None) -> Floats:
        """In batches of like length, each through `encode`."""
        order = np.argsort([len(text) for text in texts], kind="stable")
        vectors = np.empty((0, 0), np.float32)
        for start in range(0, len(texts), _BATCH):
            rows = order[start : start + _BATCH]
            batch = (encode or self.encode)([texts[at] for at in rows])
            vectors = vectors if start else np.empty((len(texts), batch.shape[1]), np.float32)
            vectors[rows] = batch
        return vectors


@dataclass(frozen=True, eq=False)
class Semantics:
    """The sentence model, with the vectors of what it is compared with."""

    encoder: SentenceEncoder
    tags: Floats
    """For `SearchIndex.tags`."""
    phrases: Floats
    """For the lexicon's `moods_and_subjects`."""
    pitched: Ints
    """The positions of the films that have a pitch."""
    pitches: Callable[[], Floats | None]
    """Their vectors, or None while those are being worked out."""
    examples: Floats
    """For the examples of `engine.requests.intents`."""
    verdicts: Callable[[], Embedding | None]
    """For the classifiers of ratings, or None while those are being trained."""


def nearest(vectors: Floats, vector: Floats, n: int) -> list[tuple[int, float]]:
    """Rows and their cosines, nearest first."""
    cosines = vectors @ vector
    rows = best(cosines, np.ones(len(cosines), bool), n)
    return list(zip(rows.tolist(), cosines[rows].tolist(), strict=True))
