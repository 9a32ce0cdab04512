"""The hub's client: a turn goes over a socket, and over REST if that fails."""

import asyncio
import json
from collections.abc import AsyncGenerator, Callable, Iterator, Mapping
from contextlib import aclosing, contextmanager, suppress
from http import HTTPStatus
from typing import Any

import aiohttp

from .models import (
    NO_SUCH_ROUTE,
    BusyError,
    Filler,
    HomeUnreachableError,
    HubError,
    NoAnswerError,
    RefusedError,
    Reply,
    Turn,
    UnreachableError,
    Update,
    WrongKeyError,
)
from .sockets import CLOSE_AUTHENTICATION, CLOSE_POLICY, CONNECT_TIMEOUT_S, Socket, SocketClosedError, SocketPool, Spawn

CHECK_TIMEOUT_S = 10
LEAVE_TIMEOUT_S = 3
SILENCE_S = 40
"""The stream of updates has a message every 15 seconds."""
REDELIVERY_DELAYS_S = (0.5, 1, 2, 2)
"""A hub that was cut off in a turn may be restarting, and will then know what became of it."""

_BY_STATUS: Mapping[int, type[HubError]] = {
    HTTPStatus.UNAUTHORIZED: WrongKeyError,
    HTTPStatus.FORBIDDEN: WrongKeyError,
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: RefusedError,
    HTTPStatus.UNPROCESSABLE_ENTITY: RefusedError,
    HTTPStatus.TOO_MANY_REQUESTS: BusyError,
    HTTPStatus.BAD_GATEWAY: NoAnswerError,
    HTTPStatus.SERVICE_UNAVAILABLE: HomeUnreachableError,
    HTTPStatus.GATEWAY_TIMEOUT: NoAnswerError,
}
_BY_CODE: Mapping[str | None, type[HubError]] = {
    "home_unreachable": HomeUnreachableError,
    "rate_limited": BusyError,
    "invalid_input": RefusedError,
    "too_large": RefusedError,
}


async def check_hub(session: aiohttp.ClientSession, url: str, api_key: str) -> str:
    """Give the hub's version. Raise a HubError unless a hub answers there and takes the key."""
    health = await _request(session, "GET", f"{url}/api/health", _headers(api_key), None, CHECK_TIMEOUT_S)
    if health.get("status") != "ok":
        raise HubError
    return str(health.get("version") or "?")


class HubClient:
    """Talks to one hub."""

    def __init__(
        self,
        session: aiohttp.ClientSession,
        url: str,
        api_key: str,
        *,
        timeout_s: float,
        on_wrong_key: Callable[[], None],
        spawn: Spawn,
    ) -> None:
        self._session = session
        self._url = url.rstrip("/")
        self._api_key = api_key
        self._timeout_s = timeout_s
        self._on_wrong_key = on_wrong_key
        self._spawn = spawn
        self._pool = SocketPool(session, f"{self._url}/ws/conversation", _headers(api_key), spawn)
        self._keeper: asyncio.Task[None] | None = None

    def start(self) -> None:
        """Keep a socket open from now on."""
        self._keeper = self._spawn(self._pool.keep_one_open(self._check_key))

    async def close(self) -> None:
        """Stop, and close the sockets normally."""
        if self._keeper:
            self._keeper.cancel()
        await self._pool.close()

    async def converse(self, turn: Turn) -> AsyncGenerator[str | Filler | Reply]:
        """Yield fillers and pieces of speech, and then the reply, or raise a HubError."""
        spoken, socket = "", None
        with suppress(SocketClosedError):
            socket = await self._pool.borrow()
            async with aclosing(self._over_socket(socket, turn)) as pieces:
                async for piece in pieces:
                    spoken += piece if isinstance(piece, str) else ""
                    yield piece
            return
        delivered = socket is not None and socket.close_code not in (CLOSE_AUTHENTICATION, CLOSE_POLICY)
        answer = await self._deliver("/api/conversation", vars(turn), maybe_delivered=delivered)
        reply = Reply.from_json(answer, str(answer.get("speech") or ""))
        # What was streamed cannot be unsaid, so only the remainder follows.
        if rest := reply.speech.removeprefix(spoken) if reply.speech.startswith(spoken) else f" {reply.speech}":
            yield rest
        yield reply

    async def ask(self, question: Mapping[str, object]) -> dict[str, Any]:
        """Send an automation's sentence. It has a turn id, so it is sent again if the reply is lost."""
        return await self._deliver("/api/integration/ask", question, maybe_delivered=False)

    async def ask_remotely(self, sentence: Mapping[str, object]) -> dict[str, Any]:
        """Send the webhook's sentence. It has a route of its own, so a hub that would not limit it refuses it."""
        return await self._deliver("/api/integration/remote", sentence, maybe_delivered=False)

    async def call(self, method: str, path: str, body: Mapping[str, object]) -> dict[str, Any]:
        """Use another route for automations. It is sent once, because the hub would not know it again."""
        url = f"{self._url}/api/integration/{path}"
        return await _request(self._session, method, url, _headers(self._api_key), body, self._timeout_s)

    async def leave_for_own_sentences(self, speaker: Mapping[str, object]) -> dict[str, Any]:
        """It gives up soon, because those sentences work without the hub."""
        url = f"{self._url}/api/integration/own-sentences"
        return await _request(self._session, "POST", url, _headers(self._api_key), speaker, LEAVE_TIMEOUT_S)

    async def updates(self, after: str) -> AsyncGenerator[Update]:
        """Yield the state and the events since a cursor, and then each change, until the hub stops."""
        timeout = aiohttp.ClientTimeout(sock_connect=CONNECT_TIMEOUT_S, sock_read=SILENCE_S)
        url, headers = f"{self._url}/api/integration/updates", _headers(self._api_key)
        with _translating_failures():
            async with self._session.get(url, params={"after": after}, headers=headers, timeout=timeout) as response:
                await _check_status(response)
                unread = b""
                # After a break, one message can be longer than aiohttp lets a line be.
                async for chunk in response.content.iter_any():
                    *messages, unread = (unread + chunk).split(b"\n\n")
                    for message in messages:
                        yield Update.from_json(_json_object(message.removeprefix(b"data: ")))

    async def version(self) -> str:
        """Raise a HubError unless the hub answers and takes the key."""
        return await check_hub(self._session, self._url, self._api_key)

    async def _over_socket(self, socket: Socket, turn: Turn) -> AsyncGenerator[str | Filler | Reply]:
        spoken, frame = "", dict[str, Any]()
        try:
            await socket.send(vars(turn))
            while not frame.get("done"):
                frame = await self._next_frame(socket)
                if (token := frame.get("token")) and frame.get("is_filler"):
                    yield Filler(token)
                elif token:
                    spoken += token
                    yield token
        finally:
            self._pool.give_back(socket, clean=bool(frame.get("done")))
        if frame.get("error"):
            raise _BY_CODE.get(frame.get("error_code"), HubError)
        speech = frame.get("mediated_speech") or spoken
        if speech and not spoken:
            yield speech
        yield Reply.from_json(frame, speech)

    async def _next_frame(self, socket: Socket) -> dict[str, Any]:
        try:
            async with asyncio.timeout(self._timeout_s):
                return _json_object(await socket.receive())
        except TimeoutError as error:
            raise NoAnswerError from error

    async def _deliver(self, path: str, turn: Mapping[str, object], *, maybe_delivered: bool) -> dict[str, Any]:
        """Send a turn over REST, and again if need be. The hub knows its id, so nothing is done twice."""
        url, headers = f"{self._url}{path}", _headers(self._api_key)
        delays = iter(REDELIVERY_DELAYS_S)
        while True:
            try:
                return await _request(self._session, "POST", url, headers, turn, self._timeout_s)
            except WrongKeyError:
                self._on_wrong_key()
                raise
            except (UnreachableError, BusyError, NoAnswerError) as error:
                # Once a try may have run, "nothing happened" and "try again" could both be wrong.
                maybe_delivered |= isinstance(error, NoAnswerError)
                if not maybe_delivered:
                    raise
                timed_out = isinstance(error, NoAnswerError) and isinstance(error.__cause__, TimeoutError)
                if timed_out or (delay_s := next(delays, None)) is None:
                    raise NoAnswerError from error
                await asyncio.sleep(delay_s)

    async def _check_key(self) -> None:
        """Ask over REST before troubling the user: a proxy may only have dropped the socket's header."""
        try:
            await self.version()
        except WrongKeyError:
            self._on_wrong_key()
        except HubError:
            pass


def _headers(api_key: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {api_key}"}


async def _request(
    session: aiohttp.ClientSession, method: str, url: str, headers: Mapping[str, str], body: object, timeout_s: float
) -> dict[str, Any]:
    timeout = aiohttp.ClientTimeout(total=timeout_s, sock_connect=CONNECT_TIMEOUT_S)
    with _translating_failures():
        async with session.request(method, url, headers=headers, json=body, timeout=timeout) as response:
            await _check_status(response)
            return _json_object(await response.read())


async def _check_status(response: aiohttp.ClientResponse) -> None:
    if response.status == HTTPStatus.OK:
        return
    is_json = response.content_type == "application/json"
    if response.status == HTTPStatus.SERVICE_UNAVAILABLE and not is_json:
        raise UnreachableError  # This is a reverse proxy with no hub behind it.
    told = _json_object(await response.read()) if is_json else {}
    code = told.get("code", NO_SUCH_ROUTE if response.status == HTTPStatus.NOT_FOUND else None)
    if isinstance(reason := told.get("detail", ""), list):
        reason = "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in reason)
    raise _BY_STATUS.get(response.status, HubError)(code, reason)


@contextmanager
def _translating_failures() -> Iterator[None]:
    try:
        yield
    except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
        raise UnreachableError from error
    except (aiohttp.ClientError, TimeoutError) as error:
        raise NoAnswerError from error


def _json_object(text: str | bytes) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(decoded := json.loads(text), dict):
            return decoded
    raise HubError
