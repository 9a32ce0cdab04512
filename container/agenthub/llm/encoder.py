"""A local embedding model. Importing this loads onnxruntime, and everything in it blocks."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from numpy.typing import NDArray
from tokenizers import Tokenizer

from agenthub.llm.download import TOKENIZER_FILE, model_file

MAX_TOKENS = 256


class Encoder:
    most_tokens = MAX_TOKENS

    def __init__(self, folder: Path) -> None:
        if not (file := model_file(folder)) or not (folder / TOKENIZER_FILE).is_file():
            raise FileNotFoundError(f"{folder} must hold {TOKENIZER_FILE}, and model.onnx or onnx/model.onnx")
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # A sentence is too short for more threads to help, and they spin on the cores that Home Assistant needs.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        self.precision = None if file.stem == "model" else "int8"
        """That of a quantised file. Another's name does not tell it."""
        with file.open("rb") as weights:
            self.revision = f"sha256:{hashlib.file_digest(weights, 'sha256').hexdigest()}"

    def is_cut(self, text: str) -> bool:
        """Tell whether only its start would be encoded."""
        return bool(self._tokenizer.encode(text).overflowing)

    def encode(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        """Encode each text by itself: in a quantised model's batch, a vector would depend on its neighbours."""
        return [self._encode(text) for text in texts]

    def _encode(self, text: str) -> NDArray[np.float32]:
        tokens = self._tokenizer.encode(text)
        given = {"input_ids": tokens.ids, "attention_mask": tokens.attention_mask, "token_type_ids": tokens.type_ids}
        output = self._session.run(None, {name: np.array([given[name]], np.int64) for name in self._inputs})[0][0]
        return np.asarray(output.mean(axis=0) if output.ndim == 2 else output, np.float32)
