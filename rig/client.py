"""A client for Home Assistant's WebSocket and REST APIs."""

import asyncio
from collections.abc import AsyncIterator, Container
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, Self

import aiohttp

from rig.case_files import States
from rig.errors import CallError, RigError
from rig.instance import Instance
from rig.process import tail

REPLY_TIMEOUT_S = 120


@dataclass(frozen=True)
class Reply:
    speech: str
    conversation_id: str | None
    failed: bool = False  # the call itself failed, and the speech says how
    listens: bool = False  # it waits for an answer

    @classmethod
    def from_result(cls, result: dict[str, Any]) -> Self:
        speech = next((part["speech"] for part in result["response"]["speech"].values()), None)
        return cls(speech or "", result["conversation_id"], listens=result.get("continue_conversation", False))


@dataclass
class Client:
    """Serves one command at a time."""

    instance: Instance
    http: aiohttp.ClientSession
    socket: aiohttp.ClientWebSocketResponse
    last_id: int = 0

    async def call(self, command: str, **fields: Any) -> Any:
        self.last_id += 1
        await self.socket.send_json({"id": self.last_id, "type": command, **fields})
        message = await self._receive(command)
        if not message["success"]:
            raise CallError(f"{command}: {message['error']['message']}")
        return message["result"]

    async def post(self, path: str, body: dict[str, Any]) -> Any:
        headers = {"Authorization": f"Bearer {self.instance.token}"}
        async with self.http.post(self.instance.url + path, json=body, headers=headers) as response:
            if not response.ok:
                raise RigError(f"POST {path}: {response.status} {await response.text()}")
            return await response.json()

    async def states(self, entity_ids: Container[str] | None = None) -> States:
        return {
            state["entity_id"]: {**state["attributes"], "state": state["state"]}
            for state in await self.call("get_states")
            if entity_ids is None or state["entity_id"] in entity_ids
        }

    async def converse(self, agent_id: str, text: str, **fields: str | None) -> Reply:
        """Say something to one agent."""
        return Reply.from_result(await self.call("conversation/process", agent_id=agent_id, text=text, **fields))

    async def assist(self, text: str, conversation_id: str | None, device_id: str | None = None) -> Reply:
        """Say something to the preferred pipeline, as the Assist dialog does."""
        command, stages = "assist_pipeline/run", {"start_stage": "intent", "end_stage": "intent"}
        await self.call(command, input={"text": text}, conversation_id=conversation_id, device_id=device_id, **stages)
        while (event := (await self._receive(command))["event"])["type"] != "intent-end":
            if event["type"] == "error":
                raise CallError(f"{command}: {event['data']['message']}")
        return Reply.from_result(event["data"]["intent_output"])

    async def _receive(self, command: str) -> Any:
        """Return the next message that belongs to the last command."""
        try:
            async with asyncio.timeout(REPLY_TIMEOUT_S):
                while (message := await self.socket.receive_json()).get("id") != self.last_id:
                    pass
        except TimeoutError as error:
            raise CallError(f"{command}: no reply in {REPLY_TIMEOUT_S} s") from error
        except (aiohttp.ClientError, TypeError) as error:
            raise RigError(f"{command}: Home Assistant closed the connection:\n{tail(self.instance.log)}") from error
        return message


@asynccontextmanager
async def connect(instance: Instance) -> AsyncIterator[Client]:
    """Open a connection. It answers pings only during a call, so Home Assistant drops one that idles for a minute."""
    async with (
        aiohttp.ClientSession() as http,
        http.ws_connect(f"{instance.url}/api/websocket", max_msg_size=0) as socket,
    ):
        await socket.receive_json()
        await socket.send_json({"type": "auth", "access_token": instance.token})
        if (await socket.receive_json())["type"] != "auth_ok":
            raise RigError("Home Assistant refused the token")
        yield Client(instance, http, socket)
