"""The WebSockets to the hub: one is kept open, and overlapping turns get more."""

import asyncio
import logging
import random
from collections.abc import Callable, Coroutine, Mapping
from contextlib import suppress
from typing import Any

import aiohttp

_LOGGER = logging.getLogger(__name__)

type Spawn = Callable[[Coroutine[Any, Any, None]], asyncio.Task[None]]

CONNECT_TIMEOUT_S = 3
HEARTBEAT_S = 15
FIRST_RETRY_S = 1
LONGEST_RETRY_S = 30
MOST_IDLE = 64
"""Opening a socket costs more than a turn. Home Assistant allows 100 connections to a host, and REST needs some."""

CLOSE_POLICY = 1008
CLOSE_SERVER_ERROR = 1011
CLOSE_AUTHENTICATION = 4401
_KEEP_READING = (aiohttp.WSMsgType.TEXT, aiohttp.WSMsgType.PING, aiohttp.WSMsgType.PONG)


class SocketClosedError(Exception):
    """The socket could not be opened, or ended before the turn did."""


class Socket:
    """A socket that is always being read, so that pings are answered and a close is noticed at once."""

    def __init__(self, connection: aiohttp.ClientWebSocketResponse) -> None:
        self.close_code: int | None = None
        self.ended = asyncio.Event()
        self.answered = False
        self._connection = connection
        self._frames: asyncio.Queue[str | None] = asyncio.Queue()

    async def read(self) -> None:
        """Read until the socket ends."""
        try:
            with suppress(aiohttp.ClientError, OSError):
                while (message := await self._next_message()).type in _KEEP_READING:
                    if message.type is aiohttp.WSMsgType.TEXT:
                        self._frames.put_nowait(message.data)
                    elif message.type is aiohttp.WSMsgType.PING:
                        await self._connection.pong(message.data)
                self.close_code = message.data if message.type is aiohttp.WSMsgType.CLOSE else None
        finally:
            self.ended.set()
            self._frames.put_nowait(None)
            await self.close()

    async def _next_message(self) -> aiohttp.WSMessage:
        """Ping a silent hub. The heartbeat of aiohttp is not used, because it leaves a timer behind after a close."""
        with suppress(TimeoutError):
            return await asyncio.wait_for(self._connection.receive(), HEARTBEAT_S)
        await self._connection.ping()
        return await asyncio.wait_for(self._connection.receive(), HEARTBEAT_S)

    async def send(self, body: Mapping[str, object]) -> None:
        """Send a turn."""
        try:
            await self._connection.send_json(body)
        except (aiohttp.ClientError, OSError) as error:
            raise SocketClosedError from error

    async def receive(self) -> str:
        """Return the next frame."""
        if (frame := await self._frames.get()) is None:
            raise SocketClosedError
        self.answered = True
        return frame

    async def close(self) -> None:
        """Close normally, without waiting long for a hub that is gone."""
        with suppress(TimeoutError):
            async with asyncio.timeout(CONNECT_TIMEOUT_S):
                await self._connection.close()


class SocketPool:
    """Lends sockets, each to one turn at a time."""

    def __init__(self, session: aiohttp.ClientSession, url: str, headers: Mapping[str, str], spawn: Spawn) -> None:
        self._session = session
        self._url = url
        self._headers = headers
        self._spawn = spawn
        self._idle: list[Socket] = []
        self._all: set[Socket] = set()
        self._refused = False
        """The hub turned the socket away. Turns use REST until the keeper gets through again."""

    async def keep_one_open(self, on_refused_key: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Reconnect with backoff for as long as the entry is loaded."""
        delay_s, complained = FIRST_RETRY_S, False
        while True:
            code, lasted = await self._hold_one(announce=complained)
            self._refused = code in (CLOSE_AUTHENTICATION, CLOSE_POLICY)
            if lasted:
                delay_s, complained = FIRST_RETRY_S, False
            if code == CLOSE_AUTHENTICATION:
                await on_refused_key()
            if not complained and (self._refused or not lasted):
                complained = True
                _LOGGER.warning(
                    "The hub at %s %s", self._url, f"closed the socket with {code}" if code else "is unreachable"
                )
            # After a fault in one turn the hub itself is still there.
            if code != CLOSE_SERVER_ERROR or not lasted:
                await asyncio.sleep(delay_s * random.uniform(0.5, 1))
                delay_s = min(delay_s * 2, LONGEST_RETRY_S)

    async def _hold_one(self, *, announce: bool) -> tuple[int | None, bool]:
        """Wait for a socket to end. Give its close code, and whether it had been of any use."""
        try:
            if (socket := next((one for one in self._all if not one.ended.is_set()), None)) is None:
                self._idle.append(socket := await self._open())
        except SocketClosedError:
            return None, False
        with suppress(TimeoutError):
            await asyncio.wait_for(socket.ended.wait(), FIRST_RETRY_S)
            return socket.close_code, socket.answered or socket.close_code == CLOSE_SERVER_ERROR
        self._refused = False
        if announce:
            _LOGGER.info("The hub at %s is back", self._url)
        await socket.ended.wait()
        return socket.close_code, True

    async def borrow(self) -> Socket:
        """Return an idle socket or a new one."""
        while self._idle:
            if not (socket := self._idle.pop()).ended.is_set():
                return socket
        if self._refused:
            raise SocketClosedError
        return await self._open()

    def give_back(self, socket: Socket, *, clean: bool) -> None:
        """Keep a socket only if its turn was read to the end: leftover frames would answer the next speaker."""
        if clean and len(self._idle) < MOST_IDLE:
            self._idle.append(socket)
        elif not socket.ended.is_set():
            self._all.discard(socket)
            self._spawn(socket.close())

    async def close(self) -> None:
        """Close every socket."""
        await asyncio.gather(*(socket.close() for socket in self._all))

    async def _open(self) -> Socket:
        try:
            async with asyncio.timeout(CONNECT_TIMEOUT_S):
                connection = await self._session.ws_connect(self._url, headers=self._headers, autoping=False)
        except (aiohttp.ClientError, OSError) as error:
            raise SocketClosedError from error
        self._all.add(socket := Socket(connection))
        self._spawn(self._read(socket))
        return socket

    async def _read(self, socket: Socket) -> None:
        try:
            await socket.read()
        finally:
            self._all.discard(socket)
            self._idle = [one for one in self._idle if one is not socket]
