"""Embeddings, from the real local model and from a scripted provider."""

import asyncio
import fcntl
import hashlib
import subprocess
import sys
from contextlib import AsyncExitStack, aclosing
from pathlib import Path

import numpy as np
import pytest
from aiohttp import web

from agenthub.config.environment import Environment
from agenthub.config.models import EmbeddingsConfig, ModelsConfig
from agenthub.llm.providers import Providers
from agenthub.search.embeddings import open_embedder
from agenthub.store.folder import open_store
from rig.scripted_model import fails, scripted_model
from tests.support.hub import Hub, eventually
from tests.support.manage import Client

DOWNLOADS = Path(__file__).parents[2] / ".cache" / "embeddings"
FETCH = """
import asyncio, pathlib, sys
from agenthub.llm.download import fetch
print(asyncio.run(fetch(sys.argv[1], pathlib.Path(sys.argv[2]))))
"""

pytestmark = pytest.mark.timeout(600)


@pytest.fixture(scope="module")
def model_folder():
    DOWNLOADS.mkdir(parents=True, exist_ok=True)
    with (DOWNLOADS / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        command = [sys.executable, "-c", FETCH, EmbeddingsConfig().local_model, DOWNLOADS]
        return Path(subprocess.check_output(command, text=True).strip())


@pytest.fixture
async def stack(socket_enabled):
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
async def model(stack):
    return await stack.enter_async_context(scripted_model())


@pytest.fixture
async def repositories(stack, monkeypatch):
    """Stands in for Hugging Face. It has nothing, and says so once `answering` is set."""
    asked, answering = asyncio.Event(), asyncio.Event()

    async def refuse(_):
        asked.set()
        await answering.wait()
        return web.Response(status=404, headers={"X-Error-Code": "RepoNotFound"})

    runner = web.ServerRunner(web.Server(refuse, handler_cancellation=True), shutdown_timeout=0.01)
    await runner.setup()
    stack.push_async_callback(runner.cleanup)
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{runner.addresses[0][1]}")
    return asked, answering


@pytest.fixture
async def start(stack, model, repositories, tmp_path):
    store = await stack.enter_async_context(open_store(tmp_path))
    providers = {prefix: {"api_base": model.url} for prefix in ("custom_openai", "openai", "openrouter", "mistral")}
    config = ModelsConfig(providers=providers | {"ollama": {"api_base": model.url.removesuffix("/v1")}}, cooldown_s=0)
    opened = await stack.enter_async_context(aclosing(Providers(Environment(), store.secrets, list)))
    models = await opened.models(config)

    def start(data_dir=tmp_path, local_only=False, retry_s=600, **config):
        opened = open_embedder(EmbeddingsConfig(**config), models, data_dir, local_only=local_only, retry_s=retry_s)
        return stack.enter_async_context(opened)

    return start


async def test_there_is_none_when_off_or_when_it_would_leave_the_house(start):
    assert await start() is None
    assert await start(source="provider", provider_model="custom_openai/small", local_only=True) is None


async def test_a_downloaded_model_finds_meaning_without_the_network(model_folder, start, repositories):
    embedder, usage = await start(DOWNLOADS, source="local", local_only=True), []
    assert await embedder.embed(["Not yet."], usage) is None
    await embedder.ready()
    texts = [
        "It's freezing in here",
        "Turn up the heating",
        "Add milk to the shopping list",
        "",
        "\ud83d",
        "la " * 9000,
    ]
    vectors = await embedder.embed(texts, usage)
    assert (vectors.shape, vectors.dtype) == ((6, 384), np.float32)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2]
    assert (await embedder.embed(texts[:1], usage) == vectors[:1]).all()
    assert len(await embedder.embed([], usage)) == 0
    assert [file.name for file in model_folder.rglob("*.onnx")] == ["model_quantized.onnx"]
    assert not usage
    assert not repositories[0].is_set()


async def test_a_missing_folder_is_logged_once_and_found_later(model_folder, start, tmp_path, caplog):
    embedder = await start(source="local", local_model=str(tmp_path / "mine"), retry_s=0)
    for _ in range(2):
        await embedder.ready()
        assert await embedder.embed(["Hello"], []) is None
    await embedder.ready()
    assert caplog.text.count("mine must hold tokenizer.json") == 1
    (tmp_path / "mine").symlink_to(model_folder)
    assert await embedder.embed(["Hello"], []) is None
    await embedder.ready()
    assert (await embedder.embed(["Hello"], [])).shape == (1, 384)


async def test_a_damaged_model_gives_nothing(model_folder, start, tmp_path, caplog):
    (tmp_path / "tokenizer.json").symlink_to(model_folder / "tokenizer.json")
    (tmp_path / "model.onnx").write_text("Not a model.")
    embedder = await start(source="local", local_model=str(tmp_path))
    await embedder.ready()
    assert await embedder.embed(["Hello"], []) is None
    assert "model.onnx" in caplog.text


async def test_neither_a_turn_nor_closing_waits_for_a_download(start, repositories):
    embedder = await start(source="local")
    await repositories[0].wait()
    assert await embedder.embed(["Hello"], []) is None


async def test_a_failed_download_is_logged(start, repositories, caplog):
    repositories[1].set()
    embedder = await start(source="local", local_model="nobody/nothing")
    await embedder.ready()
    assert await embedder.embed(["Hello"], []) is None
    assert "nobody/nothing could not be downloaded: 404" in caplog.text


@pytest.mark.parametrize("prefix", ["custom_openai", "openai", "ollama", "openrouter", "mistral"])
async def test_a_providers_vectors_come_in_order_and_of_unit_length(start, model, prefix):
    model.embed = lambda text: [3.0, 4.0] if text == "last" else [2.0, 0.0]
    embedder, usage = await start(source="provider", provider_model=f"{prefix}/small"), []
    await embedder.ready()
    vectors = await embedder.embed(["first"] * 40 + ["last"], usage)
    assert vectors == pytest.approx(np.array([[1, 0]] * 40 + [[0.6, 0.8]]))
    assert [request["model"] for request in model.embedding_requests] == ["small", "small"]
    assert [(used.model, used.prompt_tokens > 0) for used in usage] == [(f"{prefix}/small", True)] * 2


@pytest.mark.parametrize("answer", [fails(500), fails(400), [], [float("nan")]])
@pytest.mark.parametrize("retry_s", [0, 600])
async def test_a_failing_provider_is_logged_once_and_asked_again_later(start, model, caplog, answer, retry_s):
    model.embed = lambda _: answer
    embedder = await start(source="provider", provider_model="custom_openai/small", retry_s=retry_s)
    await embedder.ready()
    assert [await embedder.embed(["Hello"], []) for _ in range(2)] == [None, None]
    assert len(model.embedding_requests) == (1 if retry_s else 2)
    assert caplog.text.count("Embeddings are not available") == 1
    model.embed = lambda _: [1.0]
    assert (await embedder.embed(["Hello"], []) is None) == bool(retry_s)


async def test_diagnostics_name_the_local_model_and_refuse_what_it_would_cut_short(model_folder, tmp_path, stack):
    api = Client(hub := Hub(tmp_path / "hub"))
    await hub.restart(
        {"embeddings.source": "local", "embeddings.local_model": str(model_folder)}, wait_until_ready=False
    )
    stack.push_async_callback(hub.stop)

    async def is_ready():
        return any(one["loaded"] for one in (await api.get("inventory/embedding-models"))["models"])

    await eventually(is_ready, 120)
    body = {"query": "It's freezing in here", "candidates": ["Add milk to the list", "Turn up the heating"]}
    reply = await api.post("diagnostics/similarity/batch", body)
    digest = hashlib.sha256((model_folder / "onnx/model_quantized.onnx").read_bytes()).hexdigest()
    assert [one["index"] for one in reply["matches"]] == [1, 0]
    assert reply["binding"].items() >= {"revision": f"sha256:{digest}", "precision": "int8", "dimension": 384}.items()
    await api.post("diagnostics/embeddings", {"text": "la " * 254})
    error = (await api.post("diagnostics/embeddings", {"text": "la " * 255}, status=400))["error"]
    assert (error["code"], error["details"]["limit"]) == ("INVALID_INPUT", 256)
