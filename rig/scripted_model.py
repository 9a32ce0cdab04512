"""A scripted model behind an OpenAI-compatible server on loopback."""

import asyncio
import json
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from rig.process import HOST

FRAGMENT_CHARS = 12
CHARS_PER_TOKEN = 4

type Json = dict[str, Any]
type Chunk = str | bytes | Json | asyncio.Event
type Scripted = Answer | Callable[[Json], Answer]


@dataclass(frozen=True)
class Call:
    name: str
    arguments: str


@dataclass(frozen=True)
class Answer:
    chunks: tuple[Chunk, ...] = ()
    calls: tuple[Call, ...] = ()
    delay_s: float = 0
    gate: asyncio.Event | None = None
    cut: bool = False
    finish: str | None = "stop"
    status: int = 200


def says(
    *chunks: Chunk,
    calls: Iterable[Call] = (),
    delay_s: float = 0,
    gate: asyncio.Event | None = None,
    cut: bool = False,
    finish: str | None = "stop",
) -> Answer:
    """Stream exactly these chunks, then the calls.

    `gate` is awaited before the first byte, and an event among the chunks where it stands. A dict among them is sent
    as the delta itself, and bytes as they are. `cut` drops the connection before the end; `finish=None` ends politely,
    but gives no reason.
    """
    return Answer(chunks, tuple(calls), delay_s, gate, cut, "tool_calls" if calls and finish == "stop" else finish)


def calls(*tool_calls: Call) -> Answer:
    return says(calls=tool_calls)


def call(name: str, /, **arguments: object) -> Call:
    return Call(name, json.dumps(arguments))


def raw_call(name: str, argument_text: str) -> Call:
    return Call(name, argument_text)


def fails(status: int) -> Answer:
    return Answer(status=status)


def hangs() -> Answer:
    return Answer(gate=asyncio.Event())


class ScriptedModel:
    def __init__(self) -> None:
        self.url = ""
        self.requests: list[Json] = []
        """The body of each chat request."""
        self.embedding_requests: list[Json] = []
        self.headers: list[Mapping[str, str]] = []
        """Of every request."""
        self.connections: set[object] = set()
        """The client's end of each connection that carried a request."""
        self.default: Scripted = fails(400)
        """An answer, or a function from a request's body to one, for when the script has run out."""
        self.embed: Callable[[str], list[float] | Answer] = lambda text: fails(400)
        """From a text to its vector, or to `fails(status)`."""
        self._script: deque[Scripted] = deque()

    @property
    def settings(self) -> Json:
        """Those that make it a hub's default model, with no hurry and no fillers."""
        return {
            "models.default": "openai/scripted",
            "models.providers.openai.api_base": self.url,
            "models.deadline_s": 90,
            "personality.filler.threshold_ms": 90_000,
        }

    def script(self, *answers: Scripted) -> None:
        """Queue answers, or functions from a request's body to one. Each is used once."""
        self._script += answers

    async def chat(self, request: web.Request) -> web.StreamResponse:
        self.requests.append(body := await self._read(request))
        answer = self._script.popleft() if self._script else self.default
        answer = answer(body) if callable(answer) else answer
        if answer.gate:
            await answer.gate.wait()
        await asyncio.sleep(answer.delay_s)
        if answer.status != 200:
            return _error(answer.status)
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        with suppress(ConnectionError):
            await response.prepare(request)
            async for fields in _stream(answer, body, serial=len(self.requests)):
                chunk = {"id": "scripted", "object": "chat.completion.chunk", "created": 1, "model": body["model"]}
                await response.write(
                    fields if isinstance(fields, bytes) else f"data: {json.dumps(chunk | fields)}\n\n".encode()
                )
            if not answer.cut:
                await response.write_eof(b"data: [DONE]\n\n")
            elif request.transport:
                request.transport.close()
        return response

    async def embeddings(self, request: web.Request) -> web.Response:
        self.embedding_requests.append(body := await self._read(request))
        texts = [body["input"]] if isinstance(body["input"], str) else body["input"]
        vectors = [self.embed(text) for text in texts]
        if isinstance(vectors[0], Answer):
            return _error(vectors[0].status)
        data = [{"object": "embedding", "index": index, "embedding": vector} for index, vector in enumerate(vectors)]
        usage = {"prompt_tokens": _tokens(texts), "total_tokens": _tokens(texts)}
        return web.json_response({"object": "list", "model": body["model"], "data": data, "usage": usage})

    async def _read(self, request: web.Request) -> Any:
        self.headers.append(request.headers)
        self.connections.add(request.get_extra_info("peername"))
        return await request.json()


async def _stream(answer: Answer, body: Json, serial: int) -> AsyncIterator[Json | bytes]:
    yield _choice({"role": "assistant", "content": ""})
    for chunk in answer.chunks:
        if isinstance(chunk, asyncio.Event):
            await chunk.wait()
        elif isinstance(chunk, bytes):
            yield chunk
        else:
            yield _choice(chunk if isinstance(chunk, dict) else {"content": chunk})
    for index, each in enumerate(answer.calls):
        head = {"index": index, "id": f"call_{serial}_{index}", "type": "function"}
        yield _choice({"tool_calls": [head | {"function": {"name": each.name, "arguments": ""}}]})
        for start in range(0, len(each.arguments), FRAGMENT_CHARS):
            fragment = each.arguments[start : start + FRAGMENT_CHARS]
            yield _choice({"tool_calls": [{"index": index, "function": {"arguments": fragment}}]})
    if answer.finish and not answer.cut:
        yield _choice({}, answer.finish)
        written = [chunk for chunk in answer.chunks if isinstance(chunk, str)] + [c.arguments for c in answer.calls]
        asked, answered = _tokens([body["messages"], body.get("tools")]), _tokens(written)
        usage = {"prompt_tokens": asked, "completion_tokens": answered, "total_tokens": asked + answered}
        yield {"choices": [], "usage": usage}


def _choice(delta: Json, finish: str | None = None) -> Json:
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}


def _tokens(value: object) -> int:
    return len(json.dumps(value)) // CHARS_PER_TOKEN + 1


def _error(status: int) -> web.Response:
    return web.json_response(
        {"error": {"message": f"Scripted provider error {status}", "type": "error"}}, status=status
    )


@asynccontextmanager
async def serve_posts(handlers: Mapping[str, Handler]) -> AsyncIterator[str]:
    """Serve these handlers, by path, and give the address. One that still waits at the end is cancelled."""
    app = web.Application()
    app.add_routes([web.post(path, handler) for path, handler in handlers.items()])
    runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.01, access_log=None)
    await runner.setup()
    try:
        await web.TCPSite(runner, HOST, 0).start()
        yield f"http://{HOST}:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()


@asynccontextmanager
async def scripted_model() -> AsyncIterator[ScriptedModel]:
    model = ScriptedModel()
    async with serve_posts({"/v1/chat/completions": model.chat, "/v1/embeddings": model.embeddings}) as url:
        model.url = f"{url}/v1"
        yield model
