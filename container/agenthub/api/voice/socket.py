"""Turns over a kept WebSocket, one after another."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from enum import IntEnum
from functools import partial
from typing import TypeAlias

from fastapi import WebSocket, WebSocketDisconnect
from pydantic import ValidationError
from starlette.types import Message
from starlette.websockets import WebSocketState

from agenthub.api.access import Keyring, RateLimit, address_of
from agenthub.api.catalogue import LARGEST_BODY_BYTES
from agenthub.api.errors import is_server_fault
from agenthub.api.voice.wire import Frame, TurnRequest, frames
from agenthub.config.document import ApiConfig, explain, origin_of
from agenthub.core.errors import ForbiddenError, HubError, InvalidInputError, TooLargeError, UnauthenticatedError
from agenthub.core.principal import Credential, Permission
from agenthub.runs.turns import Turns


class CloseCode(IntEnum):
    NORMAL = 1000
    POLICY = 1008
    SERVER_ERROR = 1011
    AUTHENTICATION = 4401
    IDLE = 4408


_Closing: TypeAlias = tuple[CloseCode, str]
_STOPPING = CloseCode.NORMAL, "The hub is stopping."
_WITHDRAWN = CloseCode.AUTHENTICATION, "The key has been replaced, or the token revoked."


@dataclass(frozen=True, eq=False)
class _Visit:
    socket: WebSocket
    task: asyncio.Task[object]
    dismissal: asyncio.Future[_Closing]

    def dismiss(self, closing: _Closing) -> None:
        """Close it once its turn is over."""
        if not self.dismissal.done():
            self.dismissal.set_result(closing)


@dataclass(kw_only=True)
class ConversationSockets:
    turns: Turns
    keyring: Keyring
    rate: RateLimit
    _config: ApiConfig = field(default_factory=ApiConfig)
    _origins: Collection[str] = ()
    _open: dict[str, set[_Visit]] = field(default_factory=dict)
    _stopping: bool = False

    def configure(self, config: ApiConfig, origins: Collection[str]) -> None:
        """Also close the sockets that would no longer be let in, such as those of an origin that was removed."""
        self._config, self._origins = config, origins
        for visit in self._visits():
            if not isinstance(verdict := self._admit(visit.socket), Credential):
                visit.dismiss(verdict)

    async def serve(self, socket: WebSocket) -> None:
        # Accept first: a refused handshake cannot carry a close code.
        await socket.accept()
        with suppress(WebSocketDisconnect):
            code, reason = await self._attend(socket)
            if socket.client_state is WebSocketState.CONNECTED:
                await socket.close(code, reason)

    async def close_all(self, timeout_s: float) -> None:
        """Let each socket finish its turn, and close it normally. A client that has stopped reading is left behind."""
        self._stopping = True
        for visit in (visits := self._visits()):
            visit.dismiss(_STOPPING)
        if visits:
            await asyncio.wait([visit.task for visit in visits], timeout=timeout_s)

    def _visits(self) -> list[_Visit]:
        return [visit for peers in self._open.values() for visit in peers]

    def _admit(self, socket: WebSocket) -> Credential | _Closing:
        if not self._origin_allowed(socket.headers.get("origin")):
            return CloseCode.POLICY, "This origin is not allowed."
        try:
            credential = self.keyring.admit(socket, Permission.CONVERSE)
        except (UnauthenticatedError, ForbiddenError) as error:
            return CloseCode.AUTHENTICATION, str(error)
        return _STOPPING if self._stopping else credential

    async def _attend(self, socket: WebSocket) -> _Closing:
        if not isinstance(verdict := self._admit(socket), Credential):
            return verdict
        address, task = address_of(socket), asyncio.current_task()
        peers = self._open.setdefault(address, set())
        if task is None or len(peers) >= self._config.sockets_per_address:
            return CloseCode.POLICY, f"More than {self._config.sockets_per_address} sockets from one address."
        peers.add(visit := _Visit(socket, task, asyncio.Future()))
        try:
            with self.keyring.watching(socket, partial(visit.dismiss, _WITHDRAWN)):
                return await self._converse(visit, verdict)
        finally:
            peers.remove(visit)
            if not peers:
                del self._open[address]

    async def _converse(self, visit: _Visit, credential: Credential) -> _Closing:
        socket = visit.socket
        while message := await self._next_message(visit):
            try:
                self.rate.spend(socket)
                async for frame in frames(self.turns.take(_request(message).as_turn(credential))):
                    await socket.send_text(frame.model_dump_json())
            except HubError as error:
                if is_server_fault(error):
                    return CloseCode.SERVER_ERROR, "The hub failed during the turn."
                await socket.send_text(Frame.of_error(error).model_dump_json())
        return visit.dismissal.result() if visit.dismissal.done() else (CloseCode.IDLE, "Idle.")

    async def _next_message(self, visit: _Visit) -> Message | None:
        """Return None if the socket stays idle for too long, or is dismissed."""
        receiving = asyncio.create_task(visit.socket.receive())
        try:
            waits = receiving, visit.dismissal
            await asyncio.wait(waits, timeout=self._config.idle_timeout_s, return_when=asyncio.FIRST_COMPLETED)
        finally:
            receiving.cancel()
        if not receiving.done() or visit.dismissal.done():
            return None
        if (message := receiving.result())["type"] == "websocket.disconnect":
            raise WebSocketDisconnect(message["code"])
        return message

    def _origin_allowed(self, origin: str | None) -> bool:
        """A browser always sends an origin, so a client that sends none is no web page."""
        try:
            return origin is None or origin_of(origin) in self._origins
        except ValueError:
            return False


def _request(message: Message) -> TurnRequest:
    if (text := message.get("text")) is None:
        raise InvalidInputError("Send JSON in a text frame, not a binary one.")
    if len(text.encode()) > LARGEST_BODY_BYTES:
        raise TooLargeError(f"The message is larger than {LARGEST_BODY_BYTES} bytes.")
    try:
        return TurnRequest.model_validate_json(text.removeprefix("\ufeff"))
    except ValidationError as error:
        too_long = any(fault["type"] == "string_too_long" for fault in error.errors())
        raise (TooLargeError if too_long else InvalidInputError)(explain(error)) from error
