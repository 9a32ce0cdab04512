"""Turns over a kept WebSocket, one after another."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from enum import IntEnum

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


@dataclass(kw_only=True)
class ConversationSockets:
    turns: Turns
    keyring: Keyring
    rate: RateLimit
    config: ApiConfig
    origins: Collection[str]
    _open: dict[str, set[asyncio.Task[object]]] = field(default_factory=dict)
    _closing: asyncio.Event = field(default_factory=asyncio.Event)

    async def serve(self, socket: WebSocket) -> None:
        # Accept first: a refused handshake cannot carry a close code.
        await socket.accept()
        with suppress(WebSocketDisconnect):
            code, reason = await self._attend(socket)
            if socket.client_state is WebSocketState.CONNECTED:
                await socket.close(code, reason)

    async def close_all(self, timeout_s: float) -> None:
        """Let each socket finish its turn, and close it normally. A client that has stopped reading is left behind."""
        self._closing.set()
        if tasks := set().union(*self._open.values()):
            await asyncio.wait(tasks, timeout=timeout_s)

    async def _attend(self, socket: WebSocket) -> tuple[CloseCode, str]:
        if not self._origin_allowed(socket.headers.get("origin")):
            return CloseCode.POLICY, "This origin is not allowed."
        try:
            credential = self.keyring.admit(socket, Permission.CONVERSE)
        except (UnauthenticatedError, ForbiddenError) as error:
            return CloseCode.AUTHENTICATION, str(error)
        address, task = address_of(socket), asyncio.current_task()
        peers = self._open.setdefault(address, set())
        if task is None or len(peers) >= self.config.sockets_per_address:
            return CloseCode.POLICY, f"More than {self.config.sockets_per_address} sockets from one address."
        peers.add(task)
        try:
            return await self._converse(socket, credential)
        finally:
            peers.remove(task)
            if not peers:
                del self._open[address]

    async def _converse(self, socket: WebSocket, credential: Credential) -> tuple[CloseCode, str]:
        while message := await self._next_message(socket):
            try:
                self.rate.spend(socket)
                async for frame in frames(self.turns.take(_request(message).as_turn(credential))):
                    await socket.send_text(frame.model_dump_json())
            except HubError as error:
                if is_server_fault(error):
                    return CloseCode.SERVER_ERROR, "The hub failed during the turn."
                await socket.send_text(Frame.of_error(error).model_dump_json())
        return (CloseCode.NORMAL, "The hub is stopping.") if self._closing.is_set() else (CloseCode.IDLE, "Idle.")

    async def _next_message(self, socket: WebSocket) -> Message | None:
        """Return None if the socket stays idle for too long, or the hub is stopping."""
        waits = receiving, closing = asyncio.create_task(socket.receive()), asyncio.create_task(self._closing.wait())
        try:
            await asyncio.wait(waits, timeout=self.config.idle_timeout_s, return_when=asyncio.FIRST_COMPLETED)
        finally:
            receiving.cancel()
            closing.cancel()
        if not receiving.done() or self._closing.is_set():
            return None
        if (message := receiving.result())["type"] == "websocket.disconnect":
            raise WebSocketDisconnect(message["code"])
        return message

    def _origin_allowed(self, origin: str | None) -> bool:
        """A browser always sends an origin, so a client that sends none is no web page."""
        try:
            return origin is None or origin_of(origin) in self.origins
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
