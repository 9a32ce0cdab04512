"""Sentence vectors, from a local model or a provider's. No turn waits for either to become available."""

import asyncio
import importlib
import logging
import os
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias

from agenthub.config.models import EmbeddingsConfig
from agenthub.core.traces import Usage
from agenthub.llm.download import fetch
from agenthub.llm.models import Models

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from agenthub.llm.encoder import Encoder

_LOGGER = logging.getLogger(__name__)

RETRY_S = 60
BATCH_TEXTS = 32
PROVIDER_TIMEOUT_S = 2
PROVIDER_TIMEOUT_PER_TEXT_S = 0.25

_Encode: TypeAlias = Callable[[Sequence[str], list[Usage]], Awaitable[Sequence["ArrayLike"]]]
_Loaded: TypeAlias = tuple[_Encode, "Encoder | None"]


class Embedder:
    def __init__(self, load: Callable[[], Awaitable[_Loaded]], retry_s: float) -> None:
        self._load = load
        self._retry_s = retry_s
        self._encode: _Encode | None = None
        self.encoder: Encoder | None = None
        """A local model, once it is loaded."""
        self.dimension: int | None = None
        """Known from the first vector on."""
        self._retry_at = 0.0
        self._failing = False
        self._loading = asyncio.create_task(self._try_loading())

    @property
    def state(self) -> Literal["loading", "failed", "ready"]:
        """Loading includes the download."""
        return "loading" if not self._loading.done() else "failed" if self._failing else "ready"

    async def ready(self) -> None:
        """Wait for loading to end, whether or not it succeeds."""
        await asyncio.wait([self._loading])

    async def embed(self, texts: Sequence[str], usage: list[Usage]) -> "NDArray[np.float32] | None":
        """Return a unit vector for each text, one a row, or None while the model is loading or failing."""
        if not self._loading.done() or time.monotonic() < self._retry_at:
            return None
        if self._encode is None:
            self._loading = asyncio.create_task(self._try_loading())
            return None
        # Half of a surrogate pair is valid JSON, but no tokenizer takes it.
        texts = [text.encode(errors="replace").decode() for text in texts]
        rows: list[ArrayLike] = []
        try:
            for start in range(0, len(texts), BATCH_TEXTS):
                rows += await self._encode(texts[start : start + BATCH_TEXTS], usage)
            vectors = _unit_vectors(rows)
        except Exception as error:  # noqa: BLE001 - onnxruntime's and tokenizers' errors have no narrower root.
            self._failed(error)
            return None
        self._failing, self.dimension = False, vectors.shape[1] or self.dimension
        return vectors

    async def close(self) -> None:
        self._loading.cancel()
        await self.ready()

    async def _try_loading(self) -> None:
        try:
            await asyncio.to_thread(importlib.import_module, "numpy")
            self._encode, self.encoder = await self._load()
        except Exception as error:  # noqa: BLE001 - The top of a background task.
            self._failed(error)

    def _failed(self, error: Exception) -> None:
        if not self._failing:
            _LOGGER.warning("Embeddings are not available, so only words are matched for now: %s", error)
        self._failing = True
        self._retry_at = time.monotonic() + self._retry_s


def _unit_vectors(rows: Sequence["ArrayLike"]) -> "NDArray[np.float32]":
    import numpy as np  # noqa: PLC0415 - Not loaded while embeddings are off.

    vectors = np.array(rows, np.float32) if rows else np.empty((0, 0), np.float32)
    if not np.isfinite(vectors).all():
        raise ValueError("the model gave a vector that is not finite")
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.where(lengths, lengths, 1), np.float32)


async def _load_local(model: str, data_dir: Path) -> _Loaded:
    folder = await fetch(model, data_dir)
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    encoder = await asyncio.to_thread(lambda: importlib.import_module("agenthub.llm.encoder").Encoder(folder))
    return lambda texts, _: asyncio.to_thread(encoder.encode, texts), encoder


async def _load_provider(model: str, models: Models) -> _Loaded:
    await models.warm_up()
    return lambda texts, usage: models.embed(
        model, texts, usage, PROVIDER_TIMEOUT_S + PROVIDER_TIMEOUT_PER_TEXT_S * len(texts)
    ), None


@asynccontextmanager
async def open_embedder(
    config: EmbeddingsConfig, models: Models, data_dir: Path, *, local_only: bool, retry_s: float = RETRY_S
) -> AsyncIterator[Embedder | None]:
    """Give an embedder that loads in the background, or None if the settings allow none."""
    if config.source == "local":
        load = partial(_load_local, config.local_model, data_dir)
    elif config.source == "provider" and config.provider_model and not local_only:
        load = partial(_load_provider, config.provider_model, models)
    else:
        yield None
        return
    embedder = Embedder(load, retry_s)
    try:
        yield embedder
    finally:
        await embedder.close()
