"""Finds or fetches a local embedding model's files."""

import asyncio
import os
import sys
from contextlib import suppress
from pathlib import Path

TOKENIZER_FILE = "tokenizer.json"
MODEL_FILES = tuple(
    f"{folder}{name}.onnx"
    for name in ("model_quantized", "model_int8", "model_quint8_avx2", "model")
    for folder in ("onnx/", "")
)
"""The quantised ones first."""


def model_file(folder: Path) -> Path | None:
    return next((folder / name for name in MODEL_FILES if (folder / name).is_file()), None)


async def fetch(model: str, data_dir: Path) -> Path:
    """Return the folder of a model named by its folder or its repository. Raise OSError if it cannot be had."""
    folder, at_hand = await asyncio.to_thread(_locate, model, data_dir)
    if at_hand:
        return folder
    # In a process of its own, a download can be stopped, and its libraries' memory is given back.
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", __name__, model, folder),
        env=os.environ | {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"},
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        _, errors = await process.communicate()
    except asyncio.CancelledError:
        with suppress(ProcessLookupError):
            process.kill()
        await process.communicate()
        raise
    if process.returncode:
        cause = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise OSError(f"{model} could not be downloaded: {cause}")
    return folder


def _locate(model: str, data_dir: Path) -> tuple[Path, bool]:
    if model.startswith(("/", ".", "~")) or Path(model).is_dir():
        return Path(model).expanduser(), True
    folder = data_dir / "models" / model.replace("/", "--")
    return folder, (folder / TOKENIZER_FILE).is_file() and model_file(folder) is not None


def _download(repository: str, folder: str) -> None:
    from huggingface_hub import hf_hub_download  # noqa: PLC0415 - Only the downloading process needs it.
    from huggingface_hub.errors import RemoteEntryNotFoundError  # noqa: PLC0415

    hf_hub_download(repository, TOKENIZER_FILE, local_dir=folder)
    for name in MODEL_FILES:
        with suppress(RemoteEntryNotFoundError):
            hf_hub_download(repository, name, local_dir=folder)
            return
    raise FileNotFoundError("the repository holds no ONNX model")


if __name__ == "__main__":
    try:
        _download(*sys.argv[1:])
    except Exception as error:  # noqa: BLE001 - The hub logs this line.
        sys.exit(" ".join(str(error).split()))
