"""Probes, status, discovery and the OpenAPI document."""

import re

import jsonschema

from agenthub.api.manage.schemas import references
from tests.support.browser import browser_of
from tests.support.hub import API_KEY, eventually
from tests.support.manage import Client


async def test_status_follows_the_start(api, hub, tmp_path):
    async def conditions():
        return {one["type"]: (one["status"], one["reason"]) for one in (await api.get("status"))["conditions"]}

    assert await conditions() == {
        "Live": ("True", "ProcessRunning"),
        "StartupComplete": ("True", "StartupComplete"),
        "ActiveConfigAvailable": ("True", "ActiveConfigAvailable"),
        "ConfigConverged": ("True", "ConfigHashesMatch"),
        "Ready": ("Unknown", "RequiredDependenciesUnobserved"),
    }
    first, startup = await api.get("status"), await api.get("/startup-status")
    assert first["config"]["active_hash"] == (await api.get("config/hash"))["active_runtime_hash"]
    assert (startup["phase"], startup["mirrored_entities"] > 10, startup["models"]) == ("ready", True, [])

    async def has_failed(part):
        return part in str(await api.get("/startup-status", status=None))

    await api.write("PATCH", "config", {"embeddings": {"source": "local", "local_model": str(tmp_path / "absent")}})
    await eventually(lambda: has_failed("'state': 'failed'"))

    hub.ha_token = "wrong"
    await hub.restart(wait_until_ready=False)
    await eventually(lambda: has_failed("'phase': 'error'"))
    assert (await conditions())["Ready"] == ("False", "StartupFailed")
    assert (await api.get("status"))["instance_id"] != first["instance_id"]

    hub.ha_url = hub.ha_token = None
    await hub.restart(wait_until_ready=False)
    assert (await api.get("/startup-status", status=503))["phase"] == "setup_needed"
    assert (await conditions())["StartupComplete"] == ("False", "StartupIncomplete")
    assert (await Client(hub, "").get("/health"))["status"] == "healthy"


async def test_the_document_has_every_route_and_its_narrowings_stand_alone(lone):
    def operations(document):
        assert set(references(document)) <= set(document["components"]["schemas"])
        return {
            (method.upper(), path): one for path, found in document["paths"].items() for method, one in found.items()
        }

    def check(reply, operation, status):
        schema = operation["responses"][status]["content"]["application/json"]["schema"]
        jsonschema.validate(reply, schema | {"components": whole["components"]})

    narrow = await lone.get("/openapi.json?path=/api/v1/config/&method=patch")
    every = operations(whole := await lone.get("/openapi.json"))
    catalogue = {(one.method, re.sub(r":\w+}", "}", one.path)): one.permission for one in lone.hub.routes}
    assert {key: one["x-permission"] for key, one in every.items()} == catalogue
    assert all(bool(one["security"]) == bool(one["x-permission"]) for one in every.values())
    assert len({one["operationId"] for one in every.values()}) == len(every)

    patch, token = every["PATCH", "/api/v1/config"], every["POST", "/api/admin/tokens"]
    assert operations(narrow) == {("PATCH", "/api/v1/config"): patch}
    assert ("Written" in narrow["components"]["schemas"], "NewToken" in narrow["components"]["schemas"]) == (
        True,
        False,
    )
    check(await lone.write("PATCH", "config", {"language": "de"}), patch, "200")
    check(await lone.patch("config", {}, status=428), patch, "428")
    check(await lone.post("/api/admin/tokens", {}, status=422), token, "422")
    assert {method for method, _ in operations(await lone.get("/openapi.json?path=/api/v1/config"))} == {
        "GET",
        "PUT",
        "PATCH",
    }
    assert len(operations(await lone.get("/openapi.json?path=/api/v1/storage/files/{id}"))) == 2
    for query, status in ("method=GET", 400), ("path=/nowhere", 404), ("path=/health&method=PUT", 404):
        await lone.get(f"/openapi.json?{query}", status=status)
    chat = operations(await Client(lone.hub, API_KEY).get("/api/agents/docs/openapi.json"))
    assert set(chat) == {key for key in every if key[1].startswith("/api/agents")}

    async with browser_of(lone.hub) as browser:
        assert (await browser.get("/docs", headers={"Accept": "text/html"})).leads_to == "/dashboard/login?next=%2Fdocs"
    assert 'data-document="/openapi.json"' in await lone.get("/docs")
    assert "SwaggerUIBundle" in await Client(lone.hub, "").get("/docs/assets/swagger.js")
    await lone.get("/docs/assets/config.py", status=404)

    found = {(one["method"], one["path"]): one for one in (await lone.get("/api/v1"))["endpoints"]}
    assert {key for key in every if key[1].startswith("/api/v1")} < set(found)
    entry = found["PATCH", "/api/v1/config"]
    assert (entry["permission"], entry["sensitivity"]) == ("config.write", "mutation")
    assert await lone.get(entry["openapi"]) == narrow
    assert {one["capability"] for one in (await lone.get("/api/v1?capability=system"))["endpoints"]} == {"system"}
