"""A hub that does no work. No hub behind this integration can be faster, so its time is the floor.

It understands nothing, stores nothing and checks nothing. It is told beforehand which lights each sentence turns on,
and makes that one call. For any other sentence it pings Home Assistant.
"""

import asyncio
import itertools
import json
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp
from aiohttp import web

from rig.case_files import Suite
from rig.client import connect
from rig.hub import add_integration, wait_until_ready
from rig.instance import ROOT, Instance
from rig.process import HOST, child, free_port


@asynccontextmanager
async def run_floor(instance: Instance, work: Path, suite: Suite) -> AsyncIterator[str]:
    """Start it as a process of its own, and give its conversation entity."""
    port, log, lights = free_port(), work / "floor.log", work / "floor.json"
    lights.write_text(json.dumps({turn.say: [*turn.expect] for case in suite.cases for turn in case.turns}))
    command = (sys.executable, "-P", "-m", "rig.floor", str(port), instance.url, lights)
    async with child(command, log, {"PYTHONPATH": str(ROOT), "FLOOR_TOKEN": instance.token}) as process:
        await wait_until_ready(process, url := f"http://{HOST}:{port}", log)
        async with connect(instance) as client:
            agent_id = await add_integration(client, url, "any key")
        yield agent_id


class _Floor:
    def __init__(self, home: aiohttp.ClientWebSocketResponse, lights: dict[str, list[str]]) -> None:
        self._home, self._lights = home, lights
        self._ids = itertools.count(1)
        self._answers: asyncio.Queue[object] = asyncio.Queue()

    async def listen(self) -> None:
        async for message in self._home:
            self._answers.put_nowait(message)

    async def converse(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        async for message in socket:
            command: dict[str, object] = {"type": "ping"}
            if entity_ids := self._lights.get(message.json()["text"]):
                target = {"entity_id": entity_ids}
                command = {"type": "call_service", "domain": "light", "service": "turn_on", "target": target}
            await self._home.send_json({"id": next(self._ids), **command})
            await self._answers.get()
            await socket.send_json({"token": "Done.", "done": True})
        return socket


async def _health(_: web.Request) -> web.Response:
    return web.json_response({"status": "ok"})


async def _serve(port: int, url: str, lights: dict[str, list[str]]) -> None:
    async with aiohttp.ClientSession() as http, http.ws_connect(f"{url}/api/websocket") as home:
        await home.receive()
        await home.send_json({"type": "auth", "access_token": os.environ["FLOOR_TOKEN"]})
        await home.receive()
        floor, app = _Floor(home, lights), web.Application()
        app.add_routes([web.get("/ready", _health), web.get("/api/health", _health)])
        app.add_routes([web.get("/ws/conversation", floor.converse)])
        runner = web.AppRunner(app, access_log=None)
        await runner.setup()
        await web.TCPSite(runner, HOST, port).start()
        await floor.listen()


if __name__ == "__main__":
    asyncio.run(_serve(int(sys.argv[1]), sys.argv[2], json.loads(Path(sys.argv[3]).read_text(encoding="utf-8"))))
