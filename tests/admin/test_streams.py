"""The views that can be followed."""

import json
from contextlib import AsyncExitStack

import aiohttp

from tests.support.admin import ADMIN


async def until(stream, fits):
    async for line in stream.content:
        if line.strip() and fits(view := json.loads(line.removeprefix(b"data: "))):
            return view
    raise AssertionError("The stream ended.")


async def test_a_stream_follows_its_view_and_ends_with_its_session_or_the_hub(hub, admin, browser):
    await browser.request("POST", "/setup/step/1", json={"password": "a long password"}, headers=ADMIN)
    cookie = {"Cookie": f"agent_assist_session={browser.cookie('agent_assist_session')}"}
    async with aiohttp.ClientSession(hub.url) as client, AsyncExitStack() as stack:
        overview, health, traces, timers = [
            await stack.enter_async_context(client.get(f"/api/admin/{name}/stream", headers=headers))
            for name, headers in (("overview", ADMIN), ("health", ADMIN), ("traces", ADMIN), ("timers", cookie))
        ]
        assert (await until(health, bool))["ha_connection"]["status"] == "healthy"
        assert await until(timers, bool) == await admin.get("timers")

        await admin.post("chat", {"text": "set a pasta timer for ten minutes"})
        assert (await until(timers, lambda view: view["timers"]))["timers"][0]["duration_seconds"] == 600
        assert await until(traces, lambda view: view["total"]) == await admin.get("traces")
        assert (await until(overview, lambda view: view["recent_requests"]))["recent_requests"] == 1

        await browser.request("DELETE", "/api/admin/session")
        await admin.post("timers", {"logical_name": "unheard", "kind": "plain", "duration_seconds": 60}, status=201)
        assert "unheard" not in await timers.text()
        await hub.stop()
        await health.read()
