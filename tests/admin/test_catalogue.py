"""No route is open by oversight."""

import json
import re

from agenthub.core.principal import Permission
from tests.support.browser import SESSION, browser_of
from tests.support.hub import Hub
from tests.support.voice import KEY

OPEN = {
    "GET /api/health",
    "GET /health",
    "GET /healthz",
    "GET /ready",
    "GET /readyz",
    "GET /static/{digest}/{name:path}",
    "GET /docs/assets/{name}",
    "GET /dashboard/login",
    "POST /dashboard/login",
    "POST /dashboard/logout",
}
# These answer a stranger with a page or a redirect, so they check the session or the wizard's code themselves.
PAGES = {
    "GET /",
    "GET /dashboard",
    "GET /dashboard/{where:path}",
    "GET /setup",
    "GET /setup/",
    "POST /setup/",
    "GET /setup/step/{n}",
    "POST /setup/step/{n}",
    "POST /setup/test/ha",
    "POST /setup/test/llm",
}


ENVELOPED = ("/api/agents", "/api/eval", "/api/mcp", "/api/v1", "/v1", "/startup-status", "/openapi.json", "/docs")
OPENED_BY_THE_KEY = ("/api/conversation", "/api/integration", "/api/agents")


async def test_every_route_asks_for_its_credential(tmp_path, socket_enabled):
    hub = Hub(tmp_path)
    await hub.start(wait_until_ready=False)
    try:
        assert {f"{route.method} {route.path}" for route in hub.routes if not route.permission} == OPEN | PAGES
        assert {route.permission for route in hub.routes if route.path.startswith("/api/admin")} == {Permission.ADMIN}
        async with browser_of(hub) as browser:
            for route in filter(lambda route: route.permission, hub.routes):
                enveloped = route.path.startswith(ENVELOPED)
                wrong = {"Authorization": "Bearer no"}, 401 if enveloped else 403
                refusals = [({}, 401), ({"Cookie": f"{SESSION}=made-up"}, 401), wrong]
                if not route.path.startswith(OPENED_BY_THE_KEY):
                    refusals.append((KEY, 403))
                for headers, status in refusals:
                    page = await browser.request(route.method, re.sub(r"{.*?}", "1", route.path), headers=headers)
                    assert page.status == status, (route.method, route.path, headers)
                    assert ("error" if enveloped else "detail") in json.loads(page.source)
    finally:
        await hub.stop()
