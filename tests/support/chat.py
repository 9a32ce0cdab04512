"""A client of the chat API."""

import json
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from functools import partialmethod

import aiohttp

from tests.support.hub import API_KEY


@dataclass(frozen=True)
class ChatClient:
    hub: object
    """Anything with a `url`."""
    user: str | None = "ada"
    key: str = API_KEY

    def acting_as(self, user, key=None):
        return replace(self, user=user, key=key or self.key)

    def open(self, method, path, body=None, *, headers=None, **options):
        """Give aiohttp's own request, to be entered. `path` is below /api/agents."""
        own = {"Authorization": f"Bearer {self.key}"} | ({"X-User-Id": self.user} if self.user else {})
        url = f"{self.hub.url}/api/agents/{path}"
        return aiohttp.request(method, url, json=body, headers=own | (headers or {}), **options)

    async def request(self, method, path, body=None, *, status=200, **options):
        """Check the status, and give the JSON or else the text."""
        async with self.open(method, path, body, **options) as response:
            assert response.status == status, await response.text()
            return await (response.json() if response.content_type == "application/json" else response.text())

    get = partialmethod(request, "GET")
    post = partialmethod(request, "POST")
    patch = partialmethod(request, "PATCH")
    delete = partialmethod(request, "DELETE")

    async def refusal(self, method, path, body=None, **options):
        """Give the status and the code of an error."""
        async with self.open(method, path, body, **options) as response:
            assert response.status >= 400, await response.text()
            return response.status, (await response.json())["error"]["code"]

    async def create(self, agent="orchestrator", **fields):
        """Give a new conversation's path, such as conversations/conv_1."""
        created = await self.post("conversations", {"agentId": agent, **fields}, status=201)
        return f"conversations/{created['conversation']['id']}"

    async def say(self, path, text, **fields):
        return await self.post(f"{path}/messages", {"message": text, **fields})

    async def resolve(self, path, asked, *, status=200, **resolution):
        """Answer the pending action of the reply `asked`."""
        [action] = asked["pendingActions"]
        body = {"resolution": {"type": action["type"], **resolution}}
        return await self.post(f"{path}/actions/{action['id']}", body, status=status)

    async def contents(self, path):
        return [one["content"] for one in (await self.get(f"{path}/messages"))["messages"]]

    @asynccontextmanager
    async def stream(self, method, path, body=None, **options):
        async with self.open(method, path, body, **options) as response:
            assert (response.status, response.content_type) == (200, "text/event-stream"), await response.text()
            yield Frames(response.content)


@dataclass
class Frames:
    content: aiohttp.StreamReader

    async def next(self):
        """Give a frame's data, with its `id` if it has one. The first is {"type": ": open"}, and the end None."""
        if not (block := (await self.content.readuntil(b"\n\n")).decode().removesuffix("\n\n")):
            return None
        if block == ": ping":
            return await self.next()
        fields = dict(line.split(": ", 1) for line in block.split("\n"))
        if "data" not in fields:
            return {"type": block}
        data = json.loads(fields["data"])
        assert fields.get("event", data["type"]) == data["type"]
        return data | ({"id": int(fields["id"])} if "id" in fields else {})

    async def until(self, kind):
        """Give the frames up to and with the first of this type."""
        frames = [await self.next()]
        while frames[-1]["type"] != kind:
            frames.append(await self.next())
        return frames
