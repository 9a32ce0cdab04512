"""The config as one document."""

import asyncio
import time

import aiohttp
import jsonschema

from agenthub.config.live import LiveConfig, Update
from agenthub.store.folder import open_store
from tests.support.command import serving
from tests.support.hub import ADMIN_TOKEN
from tests.support.manage import Client
from tests.support.voice import sql, voice_of

RISKY = {"risk": {"confirm": "always", "risky_entities": ["switch.coffee"]}}
ADDRESS = "http://127.0.0.1:1/mcp?key=hunter2"
SERVER = {"transport": "http", "command_or_url": ADDRESS, "enabled": False}


def paths(entries):
    return [one["path"] for one in entries]


async def test_a_change_is_planned_written_felt_and_taken_back(api, hub):
    async def asks():
        async with voice_of(hub) as voice:
            return (await voice.say("turn on the coffee machine"))["voice_followup"]

    first, guard = await api.get("config"), await api.if_match()
    plan = await api.post("config/plan", {"config": RISKY})
    assert (plan["current_etag"], plan["changed"]) == (guard["If-Match"], True)
    assert plan["changes"][0] == {
        "path": "risk.confirm",
        "keys": ["risk", "confirm"],
        "before": "inferred",
        "after": "always",
    }
    checked = await api.post("config/validate", {"web": {"search_url": " localhost:8888/ "}})
    assert (checked["config"]["web"]["search_url"], checked["config"]["risk"]) == (
        "http://localhost:8888",
        first["risk"],
    )
    assert (await api.get("config/versions"), await asks()) == ({"versions": [], "has_more": False}, False)

    assert (await api.patch("config", RISKY, status=428))["error"]["code"] == "PRECONDITION_REQUIRED"
    await api.patch("config", RISKY, headers={"If-Match": "*"}, status=412)
    written = await api.patch("config", RISKY, headers={"If-Match": f"W/{guard['If-Match']}"})
    assert written["etag"] == api.reply_headers["ETag"] == plan["candidate_etag"]
    assert (written["activation_status"], await asks()) == ("active", True)
    hashes = await api.get("config/hash")
    assert hashes["active_runtime_hash"] == hashes["generated_runtime_hash"] == written["generated_runtime_hash"]
    for method, path, body in (
        ("PATCH", "config", {}),
        ("PUT", "config", {}),
        ("POST", "config/rollback", {"version": 0}),
    ):
        await api.request(method, path, body, status=428)
        await api.request(method, path, body, headers=guard, status=412)

    guard = await api.if_match()
    racers = [api.patch("config", {"retention_days": days}, headers=guard, status=None) for days in range(2, 10)]
    (winner,) = (one for one in await asyncio.gather(*racers) if "error" not in one)
    assert (await api.get("config"))["retention_days"] == winner["changes"][0]["after"]
    assert paths((await api.write("PATCH", "config", {"retention_days": None}))["changes"]) == ["retention_days"]
    await api.write("PUT", "config", {"language": "en"})
    assert (await api.get("config"), await asks()) == (first | {"language": "en"}, False)

    await api.write("POST", "config/rollback", {"version": 99}, status=404)
    old = await api.get("config/versions/1")
    assert paths(old["rollback"]["changes"]) == ["language", *paths(old["changes"])]
    assert (await api.write("POST", "config/rollback", {"version": 1}))["etag"] == written["etag"]
    assert await asks()
    page = await api.get("config/versions?limit=3")
    assert [(one["version"], one["is_active"]) for one in page["versions"]] == [(5, True), (4, False), (3, False)]
    assert (page["versions"][2]["changed"], page["has_more"]) == (["retention_days"], True)
    assert [one["version"] for one in (await api.get("config/versions?before=3"))["versions"]] == [2, 1]


async def test_faults_are_named_and_secrets_outlast_a_redacted_round_trip(lone, subtests):
    for document, faults in (
        (
            {"risk": {"confirm": "sometimes", "typo": 1}, "retention_days": 0},
            ["retention_days", "risk.confirm", "risk.typo"],
        ),
        ({"language": "klingon"}, ["language"]),
        ({"retention_days": True, "local_parser": True}, ["retention_days"]),
        ({"profiles": {"Kids": {}}}, ["profiles.Kids"]),
        ({"api": {"turns_per_minute": 10**400}}, ["api.turns_per_minute"]),
        ({"agents": {"light-agent": {"examples": ["\ud800"]}}, "\ud800": 1}, [""]),
        ({"models": {"providers": {"openai": {"key_secret": "sk-pasted"}}}}, ["models.providers.openai.key_secret"]),
        ({"mcp_servers": {"new": SERVER | {"command_or_url": "[redacted]"}}}, ["mcp_servers.new.command_or_url"]),
        (
            {"agents": {"light-agent": {"mcp_tools": [{"server_name": "no"}]}}},
            ["agents.light-agent.mcp_tools.0.server_name"],
        ),
        ([], ["body"]),
    ):
        for method, path in ("PATCH", "config"), ("PUT", "config"), ("POST", "config/validate"):
            with subtests.test(f"{method} {faults}"):
                error = (await lone.write(method, path, document, status=400))["error"]
                assert (error["code"], "sk-pasted" in str(error)) == ("INVALID_INPUT", False)
                assert faults == [""] or paths(error["details"]["faults"]) == faults
    assert (await lone.put("/api/admin/settings", {"items": {"x\ud800": 1}}, status=400))["detail"][:3] == "x?:"
    assert not (await lone.get("config/versions"))["versions"]
    as_json = {"Content-Type": "application/json"}
    for path, text, message in (
        ("config/validate", '{\n"language": de}', "body: is not JSON at line 2, column 13"),
        ("config/validate", '{"risk": {"risky_entities": "a.b"}}', "risk.risky_entities: Input should be a list"),
        ("diagnostics/classify/pii", '{"text": " "}', "text: must not be empty"),
    ):
        assert (await lone.post(path, data=text, headers=as_json, status=400))["error"]["message"] == message

    async with open_store(lone.hub.data_dir) as store:
        await store.secrets.put("notes", "sk-stored")
    await lone.write("PATCH", "config", {"mcp_servers": {"notes": SERVER | {"header_secrets": {"X-Key": "notes"}}}})
    operator = await lone.with_role("operator")
    read = await operator.get("config")
    assert "hunter2" not in str([read, await operator.get("config/versions/1")])
    assert paths((await operator.write("PUT", "config", read | {"language": "de"}))["changes"]) == ["language"]
    whole = await lone.get("config")
    assert (whole["mcp_servers"]["notes"]["command_or_url"], "sk-stored" in str(whole)) == (ADDRESS, False)
    assert (await operator.post("config/plan", {"mode": "replace", "config": read}))["needs_admin"] == []
    for takeover in (
        {"mcp_servers": {"notes": {"transport": "stdio"}}},
        {"models": {"providers": {"openai": {"api_base": "http://127.0.0.1:1"}}}},
        {"home": {"url": "http://127.0.0.1:1"}},
    ):
        assert "permission admin" in str(await operator.write("PATCH", "config", takeover, status=403))

    schema = await lone.get("config/schema")
    jsonschema.validate(whole, schema)
    jsonschema.validate(SERVER, await lone.get("config/schema?path=mcp_servers.any"))
    assert (await lone.get("config/schema?path=risk.confirm"))["enum"] == ["always", "inferred", "never"]
    assert "risk.confirm" in (await lone.get("config/schema?path=risk&view=index"))["paths"]
    await lone.get("config/schema?path=risk.typo", status=404)


async def test_a_candidate_that_fails_leaves_the_last_good_one_and_a_rollback_keeps_the_key(lone):
    async def convergence():
        return next(one for one in (await lone.get("status"))["conditions"] if one["type"] == "ConfigConverged")

    lone.hub.api_key = None
    await lone.hub.restart(wait_until_ready=False)
    key = (await lone.post("/api/admin/container-api-key/rotate"))["api_key"]
    good = (await lone.get("config/hash"))["active_runtime_hash"]
    (file,) = lone.hub.data_dir.glob("*.key")
    moved = file.rename(file.with_suffix(".away"))

    failed = await lone.write("PATCH", "config", {"api": {"turns_per_minute": 1}}, status=503)
    assert (failed["status"], failed["activation_status"]) == ("activation_failed", "failed")
    assert (failed["active_runtime_hash"], "key file" in failed["activation"]["failure_detail"]) == (good, True)
    assert (await lone.get("config"))["api"]["turns_per_minute"] == 1
    assert (await convergence())["reason"] == "ConfigActivationFailed"
    for _ in range(2):
        await Client(lone.hub, key).post("/api/conversation", {"text": "hello"}, status=503)

    moved.rename(file)
    assert (await lone.write("POST", "config/rollback", {"version": 0}))["active_runtime_hash"] == good
    assert (await convergence())["reason"] == "ConfigHashesMatch"
    await Client(lone.hub, key).get("/api/health")


async def test_a_version_that_breaks_the_hub_does_not_keep_it_from_starting(tmp_path):
    async def activate(config):
        if config.language == "de":
            raise ZeroDivisionError

    async with open_store(tmp_path) as store:
        live = LiveConfig(store, time.time, activate)
        await live.set({"language": "fr"})
        assert (await live.submit(lambda _: Update({"language": "de"}))).error
        await (restarted := LiveConfig(store, time.time, activate)).catch_up()
    assert (live.config.language, restarted.config.language, restarted.attempt.version.number) == ("fr", "fr", 2)


async def test_kill_9_amid_writes_leaves_a_whole_document(tmp_path, socket_enabled):
    def document(number):
        return {
            "retention_days": number,
            "agents": {f"custom-{at}": {"prompt": f"{number} " * 5000} for at in range(20)},
        }

    async with serving(tmp_path, admin_token=ADMIN_TOKEN) as hub:
        api, acknowledged = Client(hub), 0
        try:
            while True:
                started, guard = time.monotonic(), await api.if_match()
                await api.put("config", document(acknowledged + 1), headers=guard)
                if (acknowledged := acknowledged + 1) == 3:
                    asyncio.get_running_loop().call_later((time.monotonic() - started) * 0.6, hub.process.kill)
        except aiohttp.ClientError:
            assert await hub.status() == -9
    assert sql(tmp_path / "hub", "PRAGMA integrity_check") == [("ok",)]
    async with serving(tmp_path, admin_token=ADMIN_TOKEN) as hub:
        api = Client(hub)
        found = await api.get("config")
        assert (number := int(found["retention_days"])) in (acknowledged, acknowledged + 1)
        assert not (await api.post("config/plan", {"mode": "replace", "config": document(number)}))["changed"]
        assert (await api.get("config/hash"))["activation_status"] == "active"
        assert (await api.get("observability/audit/verify"))["intact"]
