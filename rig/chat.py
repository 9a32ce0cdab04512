"""Measures a page of messages in a long conversation with many streams open, and what a stalled reader costs."""

import asyncio
import socket
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

import aiohttp
from yarl import URL

from rig.errors import RigError
from rig.hub import Hub, run_hub
from rig.instance import home_assistant
from rig.report import table
from rig.synthetic import synthetic

ENTITIES = 200
PAGE = 100
STREAMS = 100
REPEATS = 200
STALLED_READERS = 10
LONG_MESSAGES = 1000
QUESTION = "what time is it"
LONG_TEXT = "so " * 3000


@dataclass(frozen=True)
class _Chat:
    http: aiohttp.ClientSession

    async def ask(self, path: str, body: dict[str, str] | None = None) -> Any:
        async with self.http.request("POST" if body else "GET", f"/api/agents/{path}", json=body) as response:
            if not response.ok:
                raise RigError(f"{path} answered {response.status}: {await response.text()}")
            return await response.json()

    async def conversation(self, messages: int) -> str:
        created = await self.ask("conversations", {"agentId": "orchestrator"})
        await self.say(path := f"conversations/{created['conversation']['id']}", QUESTION, messages // 2)
        return path

    async def say(self, path: str, text: str, times: int) -> None:
        for _ in range(times):
            await self.ask(f"{path}/messages", {"message": text})

    async def medians_ms(self, *paths: str) -> list[float]:
        """The paths take turns, so that other work on the machine slows each alike."""
        taken: list[list[float]] = [[] for _ in paths]
        for _ in range(REPEATS):
            for path, times in zip(paths, taken, strict=True):
                started = time.perf_counter()
                page = await self.ask(path)
                times.append((time.perf_counter() - started) * 1000)
                if len(page["messages"]) != PAGE:
                    raise RigError(f"{path} gave {len(page['messages'])} messages")
        return [median(times) for times in taken]

    @asynccontextmanager
    async def streams(self, path: str) -> AsyncIterator[None]:
        seq = (await self.ask(path))["conversation"]["runtime"]["lastEventSeq"]
        async with AsyncExitStack() as stack:
            url = f"/api/agents/{path}/events/stream?after={seq}"
            responses = [await stack.enter_async_context(self.http.get(url)) for _ in range(STREAMS)]
            yield
            await self.say(path, QUESTION, 1)
            for response in responses:
                await response.content.readuntil(b"session.status_idle")


async def chat(messages: int, settings: Sequence[str]) -> Iterator[str]:
    if messages < 2 * PAGE:
        raise RigError(f"a long conversation has at least {2 * PAGE} messages")
    with tempfile.TemporaryDirectory(prefix="agenthub-benchmark-") as work:
        async with (
            home_assistant(synthetic(ENTITIES).home, Path(work)) as instance,
            run_hub(instance, Path(work), settings=["api.turns_per_minute=1000000", *settings]) as hub,
            aiohttp.ClientSession(
                hub.url, headers={"Authorization": f"Bearer {hub.admin_token}"}, connector=aiohttp.TCPConnector(limit=0)
            ) as http,
        ):
            client = _Chat(http)
            print(f"Writing {messages} messages...", file=sys.stderr)
            short, long = await client.conversation(PAGE), await client.conversation(messages)
            rows = await _pages(client, short, long, messages) + await _stalled(client, hub, long)
    return table([["", "value", "ratio"], *rows], labels=1)


async def _pages(client: _Chat, short: str, long: str, messages: int) -> list[list[str]]:
    (before,) = await client.medians_ms(short)
    async with client.streams(long):
        times = await client.medians_ms(short, long, f"{long}/messages?offset={messages - PAGE}")
    (after,) = await client.medians_ms(short)
    alone = (before + after) / 2
    names = (f"of {PAGE} messages", f"newest of {messages}", f"last of {messages} by offset")
    return [
        [f"a page of {PAGE} messages, no streams, ms", f"{alone:.1f}", "1.00"],
        *(
            [f"{STREAMS} streams, page {name}, ms", f"{ms:.1f}", f"{ms / alone:.2f}"]
            for name, ms in zip(names, times, strict=True)
        ),
    ]


async def _stalled(client: _Chat, hub: Hub, path: str) -> list[list[str]]:
    """The readers ask for the whole log, and take none of it, while it grows by more than any socket holds."""
    loop, url = asyncio.get_running_loop(), URL(hub.url)
    head = (
        f"GET /api/agents/{path}/events/stream HTTP/1.1\r\nHost: hub\r\nAuthorization: Bearer {hub.admin_token}\r\n\r\n"
    )
    async with AsyncExitStack() as stack:
        for _ in range(STALLED_READERS):
            reader = stack.enter_context(socket.socket())
            reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            reader.setblocking(False)
            await loop.sock_connect(reader, (url.host, url.port))
            await loop.sock_sendall(reader, head.encode())
        await client.say(path, LONG_TEXT, LONG_MESSAGES // 2)
        before = hub.resident_mb()
        await client.say(path, LONG_TEXT, LONG_MESSAGES)
        after = hub.resident_mb()
    unread = STALLED_READERS * LONG_MESSAGES * len(LONG_TEXT) / 1e6
    return [
        [f"{STALLED_READERS} stalled readers, resident MB", f"{before:.1f}", "1.00"],
        [f"after {unread:.0f} MB more for them, resident MB", f"{after:.1f}", f"{after / before:.2f}"],
    ]
