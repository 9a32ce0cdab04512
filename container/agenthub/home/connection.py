"""One authenticated WebSocket to Home Assistant."""

import asyncio
import itertools
import json
import ssl
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any, TypeAlias
from urllib.parse import urlsplit

import aiohttp

from agenthub.core.errors import HomeUnreachableError, HubError

Json: TypeAlias = dict[str, Any]

CONNECT_TIMEOUT_S = 10
TLS_PROBE_TIMEOUT_S = 2
HEARTBEAT_S = 30
LONG_FRAME_CHARS = 250_000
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
                decoded = json.loads(frame.data) if len(frame.data) < LONG_FRAME_CHARS else await _decoded(frame.data)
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


async def _decoded(text: str) -> Any:
    """Without a hook written in Python, the decoder's thread would hold the GIL to the end."""
    return await asyncio.to_thread(json.loads, text, object_hook=lambda found: found)


@asynccontextmanager
async def connect(url: str, token: str) -> AsyncIterator[Connection]:
    """Log in as an administrator, or raise HomeUnreachableError with the cause. The caller runs `listen`."""
    address = f"{url}/websocket" if url.endswith("/core") else f"{url}/api/websocket"
    async with aiohttp.ClientSession() as session, AsyncExitStack() as stack:
        try:
            async with asyncio.timeout(CONNECT_TIMEOUT_S):
                socket = await stack.enter_async_context(session.ws_connect(address, max_msg_size=0))
                await _log_in(socket, token)
        except (aiohttp.ClientError, OSError, ValueError, KeyError, TypeError) as error:
            raise HomeUnreachableError(await _cause(error, url)) from error
        yield Connection(socket)


async def _cause(error: Exception, url: str) -> str:
    silent = f"Home Assistant does not answer at {url}."
    match error:
        case aiohttp.ClientConnectorCertificateError():
            reason = getattr(error.certificate_error, "verify_message", "it is not valid").rstrip(".")
            return f"TLS failed with {url}, because of its certificate: {reason}. Use the name that it was issued for."
        case aiohttp.ClientSSLError():
            return f"TLS failed with {url}. That port may speak plain HTTP: try the address with http://."
        case aiohttp.ClientConnectorDNSError():
            return f"{silent} The hub's machine does not know that name: check it, or use the IP address."
        case aiohttp.ClientConnectorError() | TimeoutError():
            return f"{silent} Check the address and the port, which is usually 8123."
        case _ if url.startswith("http://") and await _speaks_tls(url):
            return f"The server at {url} expects TLS. Write the address with https://."
        case aiohttp.WSServerHandshakeError(status=502 | 503 | 504):
            return f"{silent} The proxy in front of it answered {error.status}."
        case aiohttp.ClientResponseError() | ValueError() | KeyError():
            return f"The server at {url} does not answer as Home Assistant does."
        case _:
            return silent


async def _speaks_tls(url: str) -> bool:
    """Only shake hands. Nothing is sent, so any certificate will do."""
    parts, context = urlsplit(url), ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with suppress(OSError, ValueError):
        async with asyncio.timeout(TLS_PROBE_TIMEOUT_S):
            _, writer = await asyncio.open_connection(parts.hostname, parts.port or 80, ssl=context)
        writer.transport.abort()
        return True
    return False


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
