"""One authenticated WebSocket to Home Assistant."""

import asyncio
import itertools
import json
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any, TypeAlias

import aiohttp

from agenthub.core.errors import HomeUnreachableError, HubError

Json: TypeAlias = dict[str, Any]

CONNECT_TIMEOUT_S = 10
HEARTBEAT_S = 30
LOST = "The connection to Home Assistant was lost."


class CommandError(HubError):
    """Home Assistant refused a command. Its own message is left out: it can quote a lock's code."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"Home Assistant answered {reason}")
        self.reason = reason


class Connection:
    def __init__(self, socket: aiohttp.ClientWebSocketResponse[Any]) -> None:
        self._socket = socket
        self._ids = itertools.count(2)  # Logging in used the first.
        self._waiting: dict[int, asyncio.Future[Json]] = {}
        self._listeners: dict[int, Callable[[Json], None]] = {}
        self._open = True

    async def send(self, command: str, listener: Callable[[Json], None] | None = None, /, **fields: object) -> Any:
        """Return a command's result. With a listener, it is a subscription, and that gets its events."""
        if not self._open:
            raise HomeUnreachableError(LOST)
        number = next(self._ids)
        self._waiting[number] = answered = asyncio.get_running_loop().create_future()
        if listener:
            self._listeners[number] = listener
        try:
            await self._socket.send_json({"id": number, "type": command, **fields})
            answer = await answered
        except (aiohttp.ClientError, OSError) as error:
            raise HomeUnreachableError(LOST) from error
        finally:
            del self._waiting[number]
        if not answer:
            raise HomeUnreachableError(LOST)
        if not answer.get("success", True):
            self._listeners.pop(number, None)
            raise CommandError(answer["error"]["code"])
        return answer.get("result")

    async def first_event(self, command: str, /, **fields: object) -> Json:
        """Subscribe only until the first event. The caller sets the timeout."""
        events: asyncio.Queue[Json] = asyncio.Queue()
        listener = events.put_nowait
        try:
            await self.send(command, listener, **fields)
            return await events.get()
        finally:
            for number in [number for number, one in self._listeners.items() if one is listener]:
                del self._listeners[number]
                ending = {"id": next(self._ids), "type": "unsubscribe_events", "subscription": number}
                with suppress(aiohttp.ClientError, OSError):
                    await self._socket.send_json(ending)

    async def listen(self) -> None:
        """Deliver messages until the socket ends. Listeners must be quick: Home Assistant drops a slow reader."""
        try:
            async for frame in self._socket:
                if frame.type is not aiohttp.WSMsgType.TEXT:
                    break
                decoded = json.loads(frame.data)
                for message in decoded if isinstance(decoded, list) else [decoded]:
                    self._deliver(message)
        finally:
            self._open = False
            for answered in self._waiting.values():
                if not answered.done():
                    answered.set_result({})
        raise HomeUnreachableError(LOST)

    async def keep_alive(self) -> None:
        """Notice a peer that has gone without closing the socket."""
        while True:
            await asyncio.sleep(HEARTBEAT_S)
            try:
                async with asyncio.timeout(HEARTBEAT_S):
                    await self.send("ping")
            except TimeoutError as error:
                raise HomeUnreachableError(LOST) from error

    def _deliver(self, message: Json) -> None:
        if message["type"] == "event":
            if listener := self._listeners.get(message["id"]):
                listener(message["event"])
        elif (answered := self._waiting.get(message["id"])) and not answered.done():
            answered.set_result(message)


@asynccontextmanager
async def connect(url: str, token: str) -> AsyncIterator[Connection]:
    """Log in as an administrator, or raise HomeUnreachableError with the cause. The caller runs `listen`."""
    address = f"{url}/websocket" if url.endswith("/core") else f"{url}/api/websocket"
    async with aiohttp.ClientSession() as session, AsyncExitStack() as stack:
        try:
            async with asyncio.timeout(CONNECT_TIMEOUT_S):
                socket = await stack.enter_async_context(session.ws_connect(address, max_msg_size=0))
                await _log_in(socket, token)
        except aiohttp.ClientSSLError as error:
            raise HomeUnreachableError(f"TLS failed with Home Assistant at {url}: {error.os_error}") from error
        except (aiohttp.WSServerHandshakeError, ValueError, KeyError) as error:
            raise HomeUnreachableError(f"The server at {url} does not answer as Home Assistant does.") from error
        except (aiohttp.ClientError, OSError, TypeError) as error:
            raise HomeUnreachableError(f"Home Assistant does not answer at {url}.") from error
        yield Connection(socket)


async def _log_in(socket: aiohttp.ClientWebSocketResponse[Any], token: str) -> None:
    await socket.receive_json()
    await socket.send_json({"type": "auth", "access_token": token})
    if (await socket.receive_json())["type"] != "auth_ok":
        raise HomeUnreachableError(
            "Home Assistant refused the access token. Create a long-lived one under Profile, Security."
        )
    await socket.send_json({"id": 1, "type": "auth/current_user"})
    if not (await socket.receive_json())["result"]["is_admin"]:
        raise HomeUnreachableError("The access token's user is not an administrator of Home Assistant.")
