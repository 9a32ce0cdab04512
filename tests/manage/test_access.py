"""Named tokens, their roles, and the audit log."""

import hashlib
import json
import re

import aiohttp

from agenthub.access import audit
from agenthub.api.envelope import MANAGEMENT, envelope_at
from agenthub.core.principal import Permission
from tests.support.hub import API_KEY
from tests.support.manage import Client
from tests.support.voice import break_database, close_code, exchange, mend_database, sql, voice_of

TOKENS, LOG = "/api/admin/tokens", "observability/audit"
# A line is methods, a path, and optionally what may follow it. A path with no leading slash is below /api/v1.
NEEDS = {
    None: """
        GET /health
        GET /ready
        GET /docs/assets/{}""",
    "ready.read": """
        GET /startup-status
        GET status""",
    "docs.read": """
        GET /api/v1
        GET /openapi.json
        GET /docs
        GET /v1/models""",
    "metrics.read": "GET observability classification-metrics plugins/context_compression/stats",
    "audit.read": "GET observability/audit . verify",
    "config.read": """
        GET config . schema versions versions/{} hash recipes recipes/{}
        POST config validate plan recipes/validate
        GET plugins . {} {}/bindings context_compression/capabilities context_compression/health
        POST plugins system_prompt/preview request_params/preview header_mutation/preview fast_response/preview
        POST plugins tools/preview tool_selection/preview context_compression/preview
        POST plugins response_jailbreak/preview hallucination/preview
        GET diagnostics/models
        GET inventory models classifier embedding-models
        GET storage/knowledge-bases . {} {}/map/metadata {}/map/data.ndjson""",
    "config.write": """
        PATCH,PUT config
        POST config/rollback
        PUT,DELETE config/recipes/{}
        POST storage/knowledge-bases
        PUT,DELETE storage/knowledge-bases/{}
        POST observability/trials . {}/cancel {}/apply""",
    "classify.invoke": """
        POST routing/preview
        POST diagnostics nli embeddings similarity similarity/batch
        POST diagnostics/classify intent pii security fact-check user-feedback combined batch
        POST diagnostics/models labels label-scores tokens embeddings rerank""",
    "data.read": """
        GET storage/files . {} {}/content
        GET storage/vector-stores . {} {}/files
        POST storage/vector-stores/{}/search
        GET storage/memories . {}
        POST plugins/rag/preview""",
    "data.write": """
        POST storage files vector-stores vector-stores/{} vector-stores/{}/files context-recovery/invalidate
        DELETE storage files/{} vector-stores/{} vector-stores/{}/files/{} memories memories/{}""",
    "cache.read": "GET storage/response-cache capabilities health stats",
    "cache.invalidate": "POST storage/response-cache/invalidate",
    "cache.manage": "POST storage/response-cache test flush",
    "replay.read": """
        GET observability/replays . aggregate trajectory dataset {}
        GET observability/trials . {} {}/changes""",
    "learning.ingest": "POST observability/outcomes",
}
OF_OTHER_APIS = {
    "converse": "GET /api/agents/docs . openapi.json\nPOST /api/conversation",
    "integration": "PUT /api/integration/local-only",
    "admin": f"POST {TOKENS}\nDELETE {TOKENS}/{{}}",
}
MONITOR = {"docs.read", "ready.read", "metrics.read"}
VIEWER = MONITOR | {"config.read", "cache.read", "replay.read", "audit.read"}
WRITING = {"config.write", "data.write", "cache.invalidate", "cache.manage", "learning.ingest"}
ROLES = {
    "member": {"docs.read", "converse", "approve"},
    "script": {"docs.read", "script"},
    "approving_script": {"docs.read", "script", "approve"},
    "integration": {"docs.read", "converse", "approve", "integration"},
    "monitor": MONITOR,
    "viewer": VIEWER,
    "operator": VIEWER | WRITING | {"data.read", "classify.invoke", "replay.detail"},
    "admin": set(Permission),
}


def by_route(table):
    return {
        (method, (path if path[0] == "/" else f"/api/v1/{path}") + f"/{rest}".removesuffix("/.")): permission
        for permission, lines in table.items()
        for methods, path, *rests in map(str.split, lines.strip().splitlines())
        for method in methods.split(",")
        for rest in rests or "."
    }


async def test_each_role_opens_its_routes_and_no_others(lone):
    hub, expected = lone.hub, by_route(NEEDS)
    served = {(one.method, re.sub(r"{.*?}", "{}", one.path)): one for one in hub.routes}
    assert {key: one.permission for key, one in served.items() if envelope_at(one.path) is MANAGEMENT} == expected
    writes = {key for key, permission in expected.items() if permission in WRITING and key[1].split("/")[-1] != "test"}
    assert {key for key in expected if served[key].audited_as} == writes
    assert {one["id"]: set(one["permissions"]) for one in (await lone.get(TOKENS))["roles"]} == ROLES

    callers = {(await lone.with_role(role)).token: held for role, held in ROLES.items()}
    callers[API_KEY] = {"converse", "approve", "integration"}
    async with aiohttp.ClientSession(hub.url) as session:

        async def ask(method, path, token):
            url, headers = f"{path.replace('{}', '0')}?path=/health", {"Authorization": f"Bearer {token}"}
            async with session.request(method, url, headers=headers) as reply:
                return reply.status, await reply.text()

        for route, permission in (expected | by_route(OF_OTHER_APIS)).items():
            for token, held in callers.items():
                status, text = await ask(*route, token)
                if permission is None or permission in held:
                    assert status not in (401, 403, 405, 500), (route, held, text)
                else:
                    assert (status, f"lacks the permission {permission}." in text) == (403, True), (route, held)
            for token in ("", "wrong") if permission and route in expected else ():
                assert (await ask(*route, token))[0] == 401, route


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
