"""A loopback TCP proxy that can lose replies and cut connections."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from yarl import URL

from rig.process import HOST


class Proxy:
    def __init__(self, target_url: str) -> None:
        self.target_url = target_url
        self.url = ""
        self.refusing = False
        self.admitting = asyncio.Event()
        """While this is clear, new connections wait."""
        self.admitting.set()
        self.edit: Callable[[bytes], bytes] = lambda data: data
        """Rewrites what clients send."""
        self.requests: list[str] = []
        """The method and path of each HTTP request, socket handshakes included."""
        self.sockets = 0
        """How many socket handshakes the target has accepted."""
        self.close_codes: list[int] = []
        """Of each close frame that the target sent."""
        self.lost = b""
        self._links: dict[asyncio.Task[None], list[asyncio.StreamWriter]] = {}
        self._muted: set[asyncio.Task[None]] = set()

    def mute(self) -> None:
        """From now on, what the target sends on the open connections ends up in `lost`."""
        self._muted = set(self._links)

    def cut(self) -> None:
        for writers in self._links.values():
            for writer in writers:
                writer.transport.abort()

    async def relay(self, from_client: asyncio.StreamReader, to_client: asyncio.StreamWriter) -> None:
        task = asyncio.current_task()
        assert task
        self._links[task] = writers = [to_client]
        try:
            await self.admitting.wait()
            if not self.refusing:
                with suppress(OSError):
                    from_target, to_target = await asyncio.open_connection(HOST, URL(self.target_url).port)
                    writers.append(to_target)
                    await asyncio.gather(
                        _pump(from_client, to_target, self._sent),
                        _pump(from_target, to_client, lambda data: self._answered(task, data)),
                    )
        finally:
            to_client.close()
            del self._links[task]

    async def finish(self) -> None:
        self.refusing = True
        self.admitting.set()
        while self._links:
            self.cut()
            await asyncio.wait(self._links, timeout=0.05)

    def _sent(self, data: bytes) -> bytes:
        self.requests += [line.decode() for line in re.findall(rb"^((?:GET|POST) \S+) HTTP/1", data)]
        return self.edit(data)

    def _answered(self, task: asyncio.Task[None], data: bytes) -> bytes:
        self.sockets += data.startswith(b"HTTP/1.1 101")
        # Every code in use begins with one of these bytes, which JSON cannot hold.
        self.close_codes += [int.from_bytes(code) for code in re.findall(rb"(?s)\x88.([\x03\x11].)", data)]
        if task in self._muted:
            self.lost += data
            return b""
        return data


async def _pump(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, inspect: Callable[[bytes], bytes]) -> None:
    with suppress(OSError):
        while data := await reader.read(65536):
            writer.write(inspect(data))
    writer.close()


@asynccontextmanager
async def proxy_to(url: str) -> AsyncIterator[Proxy]:
    proxy = Proxy(url)
    async with await asyncio.start_server(proxy.relay, HOST, 0) as server:
        proxy.url = f"http://{HOST}:{server.sockets[0].getsockname()[1]}"
        try:
            yield proxy
        finally:
            server.close()
            await proxy.finish()
