"""Named tokens, their roles, and the audit log."""

import hashlib
import json
import re

import aiohttp

from agenthub.access import audit
from agenthub.core.principal import Permission
from tests.support.hub import API_KEY
from tests.support.manage import Client
from tests.support.voice import break_database, close_code, exchange, mend_database, sql, voice_of

TOKENS, LOG = "/api/admin/tokens", "observability/audit"
NEEDS = {
    "ready.read": ["GET /startup-status", "GET /api/v1/status"],
    "docs.read": ["GET /api/v1", "GET /openapi.json", "GET /docs"],
    "config.read": [
        *(f"GET /api/v1/config{rest}" for rest in ("", "/schema", "/versions", "/versions/{version}", "/hash")),
        *(f"POST /api/v1/config/{rest}" for rest in ("validate", "plan")),
    ],
    "config.write": ["PATCH /api/v1/config", "PUT /api/v1/config", "POST /api/v1/config/rollback"],
    "audit.read": ["GET /api/v1/observability/audit", "GET /api/v1/observability/audit/verify"],
    "converse": ["GET /api/agents/docs", "GET /api/agents/docs/openapi.json", "POST /api/conversation"],
    "integration": ["PUT /api/integration/local-only"],
    "admin": [f"POST {TOKENS}", f"DELETE {TOKENS}/{{token_id}}"],
}


async def test_each_role_opens_its_routes_and_no_others(lone):
    roles = {one["id"]: set(one["permissions"]) for one in (await lone.get(TOKENS))["roles"]}
    assert (roles["admin"], roles["script"]) == (set(Permission), {"script", "docs.read"})
    assert {role for role, held in roles.items() if "converse" in held and "approve" not in held} == set()
    declared = {f"{route.method} {route.path}": route.permission for route in lone.hub.routes}
    for role, held in roles.items():
        client = await lone.with_role(role)
        for permission, routes in NEEDS.items():
            for route in routes:
                assert declared[route] == permission
                method, path = re.sub(r"{.*}", "0", route).split()
                reply = await client.request(method, f"{path}?path=/health", status=None)
                assert (f"lacks the permission {permission}" in str(reply)) == (permission not in held), (role, route)


async def test_a_token_speaks_as_its_user_and_ends_at_once_when_revoked(api, hub, home):
    ada = await home.hass.auth.async_create_user("Ada")
    assert {"id": ada.id, "name": "Ada"} in await api.get(f"{TOKENS}/users")
    for body in {"user_id": "nobody"}, {"role": "king"}, {"name": " "}:
        await api.post(TOKENS, {"name": "Phone", "role": "member"} | body, status=422)
    made = await api.post(TOKENS, {"name": " Phone ", "role": "integration", "user_id": ada.id}, status=201)
    await api.post(TOKENS, {"name": "phone", "role": "member"}, status=409)
    phone, other = Client(hub, made["token"]), await api.with_role("member")

    await phone.post("/api/conversation", {"text": "turn on the desk lamp", "user_id": "someone-else"})
    await phone.post("/api/integration/schedule", {"kind": "timer", "seconds": 600, "user_id": "someone-else"})
    assert sql(hub.data_dir, "SELECT DISTINCT owner FROM conversations") == [(f"user:{ada.id}",)]
    stored = b"".join(file.read_bytes() for file in hub.data_dir.glob("hub.db*"))
    assert (made["token"].encode() in stored, b"someone-else" in stored) == (False, False)
    await hub.restart()
    listed = (await api.get(TOKENS))["tokens"][0]
    assert (listed["name"], listed["user_name"], "token" in listed) == ("Phone", "Ada", False)
    assert listed["last_used_at"] > listed["created_at"]

    owner = await api.with_role("admin")
    async with (
        voice_of(hub) as voice,
        voice.socket(headers=phone.headers) as socket,
        voice.socket(headers=other.headers) as spared,
        aiohttp.request("GET", f"{hub.url}/api/integration/updates", headers=phone.headers) as stream,
    ):
        await stream.content.readuntil(b"\n\n")
        await owner.delete(f"{TOKENS}/{made['id']}")
        assert (await close_code(socket), await stream.content.read()) == (4401, b"")
        assert (await exchange(spared, {"text": "turn off the desk lamp"}))[-1]["outcome"] == "done"
    await api.delete(f"{TOKENS}/{made['id']}", status=404)
    await hub.restart()
    assert "revoked" in (await phone.post("/api/conversation", {"text": "hello"}, status=403))["detail"]


async def test_the_audit_log_chains_every_write_outlasts_a_restart_and_shows_tampering(lone, monkeypatch):
    hub, viewer = lone.hub, await lone.with_role("viewer")
    await lone.write("PATCH", "config", {"personality": {"prompt": "private words"}})
    await lone.post("config/plan", {"config": {}})
    await viewer.write("PATCH", "config", {}, status=403)
    await Client(hub, "wrong").patch("config", {}, status=401)
    await hub.restart(wait_until_ready=False)
    await lone.delete("/api/admin/custom-agents/nobody", status=404)
    await Client(hub, API_KEY).put("/api/integration/local-only", {"enabled": True})
    await lone.get("/api/admin/fernet-key-backup")

    entries = (await viewer.get(LOG))["entries"]
    assert [(one["action"], one["principal_name"], one["status"]) for one in entries] == [
        (f"POST {TOKENS}", "Admin token", 201),
        ("config.patch", "Admin token", 200),
        ("config.patch", "viewer", 403),
        ("DELETE /api/admin/custom-agents/{name}", "Admin token", 404),
        ("PUT /api/integration/local-only", "Conversation key", 200),
        ("GET /api/admin/fernet-key-backup", "Admin token", 200),
    ]
    assert "private words" not in str(entries)
    previous = ""
    for entry in entries:
        stated, text = entry.pop("hash"), json.dumps(entry, sort_keys=True, separators=(",", ":"))
        assert (entry["previous_hash"], stated) == (previous, previous := hashlib.sha256(text.encode()).hexdigest())
    page = await lone.get(f"{LOG}?action=config.patch&limit=1")
    assert (page["next_sequence"], page["has_more"], page["truncated"]) == (2, True, False)
    page = await lone.get(f"{LOG}?action=config.patch&after_sequence=2")
    assert ([one["sequence"] for one in page["entries"]], page["has_more"]) == ([3], False)
    assert [one["sequence"] for one in (await lone.get(f"{LOG}?order=desc&before_sequence=3"))["entries"]] == [2, 1]
    await lone.get(f"{LOG}?limit=1001", status=400)

    break_database(hub.data_dir, "INSERT ON audit")
    assert (await lone.write("PATCH", "config", {"language": "de"}))["status"] == "success"
    mend_database(hub.data_dir)
    monkeypatch.setattr(audit, "KEPT_ENTRIES", 20)
    hub.pace = 0
    for _ in range(audit.REFUSALS_PER_HOUR + 5):
        await viewer.put("config", {}, status=403)
    page = await lone.get(f"{LOG}?after_sequence=3")
    assert (page["truncated"], page["oldest_sequence"], page["next_sequence"]) == (True, 17, 36)
    assert await lone.get(f"{LOG}/verify") == {"intact": True, "checked": 20, "broken_at": None}
    for tampering, broken_at in (
        ("DELETE FROM audit WHERE sequence = 17", 17),
        ("UPDATE audit SET status = 200 WHERE sequence = 25", 25),
        ("DELETE FROM audit WHERE sequence = 36", 36),
    ):
        sql(hub.data_dir, tampering)
        assert (await lone.get(f"{LOG}/verify"))["broken_at"] == broken_at
