"""Keys, limits, bad input and close codes."""

import asyncio
import json

from agenthub import __version__
from tests.support.hub import ADMIN_TOKEN, API_KEY, eventually
from tests.support.voice import KEY, PATIENT, REST, SSE, break_database, close_code, exchange

GOOD = {"text": "is the desk lamp on"}
TOGGLE = {"text": "toggle the desk lamp"}
INVALID = (
    '{"text": "toggle the desk lamp"',
    "",
    "toggle the desk lamp",
    '["toggle the desk lamp"]',
    "null",
    "[" * 50_000,
    "{}",
    *(json.dumps({"text": text}) for text in ("", " \t\n\u00a0", None, 5, ["on"], "toggle the desk lamp \ud83d")),
    *(json.dumps(TOGGLE | {field: 5}) for field in ("conversation_id", "language", "device_id", "turn_id")),
    *(json.dumps(TOGGLE | {field: "\udc00"}) for field in ("conversation_id", "extra_system_prompt")),
    '{"text": "toggle the desk lamp in the Küche"}'.encode("latin-1"),
)
HUGE = json.dumps(TOGGLE | {"padding": "x" * 300_000})


async def test_keys(voice):
    for headers in (
        KEY,
        {"Authorization": f"bearer   {API_KEY}"},
        {"Authorization": f"Bearer {ADMIN_TOKEN}"},
        {"X-Container-API-Key": API_KEY},
        {"X-Container-API-Key": API_KEY, "Authorization": "Basic Zm9yOnByb3h5"},
    ):
        assert [(await voice.post(GOOD, path, headers))[0].status for path in (REST, SSE)] == [200, 200]
        async with voice.socket(headers=headers) as socket:
            assert (await exchange(socket, GOOD))[-1]["outcome"] == "answered"
    async with voice.socket(f"?token={API_KEY}", headers={}) as socket:
        assert (await exchange(socket, GOOD))[-1]["outcome"] == "answered"

    for query, headers, status in (
        ("", {}, 401),
        ("", {"Authorization": "Bearer"}, 401),
        ("", {"Authorization": API_KEY}, 401),
        ("?token=stale", {}, 401),
        ("", {"Authorization": "Bearer stale"}, 403),
        ("", {"X-Container-API-Key": "schlüssel"}, 403),
    ):
        for path in (REST, SSE):
            response, error = await voice.post("not even JSON", path + query, headers)
            assert (response.status, "WWW-Authenticate" in response.headers) == (status, status == 401)
            assert "key" in error["detail"]
        async with voice.socket(query, headers) as socket:
            assert await close_code(socket) == 4401
    assert (await voice.post(GOOD, f"{REST}?token={API_KEY}", {}))[0].status == 401


async def test_a_key_may_hold_any_letters(hub, voice):
    hub.api_key = "clé à moi voilà"
    await hub.restart()
    headers = {"Authorization": f"Bearer {hub.api_key}"}
    assert (await voice.post(GOOD, headers=headers))[0].status == 200
    for query, given in (("", headers), (f"?token={hub.api_key}", {})):
        async with voice.socket(query, given) as socket:
            assert (await exchange(socket, GOOD))[-1]["outcome"] == "answered"


async def test_probes_and_turns_with_and_without_a_home(hub, voice):
    health = {"status": "ok", "version": __version__}
    assert await voice.get("/ready") == (200, {"status": "ready", "ready": True, "detail": None})
    probe = {"probe": "readiness", "setup_complete": True}
    assert await voice.get("/readyz") == (200, (await voice.get("/ready"))[1] | probe)
    assert (await voice.get("/api/health", {"Authorization": "Bearer stale"}))[0] == 403

    hub.ha_url = None
    await hub.restart(wait_until_ready=False)
    for path, headers in (("/api/health", {}), ("/api/health", KEY), ("/healthz", {})):
        health |= {"probe": "liveness"} if path == "/healthz" else {}
        status, body = await voice.get(path, headers)
        assert (status, body) == (200, {**health, "log_level": body["log_level"]})
    assert (await voice.get("/readyz"))[1]["setup_complete"] is False
    status, body = await voice.get("/ready")
    assert (status, body["ready"]) == (503, False)
    for path in (REST, SSE):
        response, error = await voice.post(GOOD, path)
        assert (response.status, error["detail"]) == (503, body["detail"])
    async with voice.socket() as socket:
        for _ in range(2):
            assert (await exchange(socket, GOOD))[-1]["error_code"] == "home_unreachable"


async def test_bad_bodies_are_refused(voice, lamp):
    async def chunked():
        for start in range(0, len(HUGE), 10_000):
            yield HUGE[start : start + 10_000].encode()

    for path in (REST, SSE):
        for body in (*INVALID, {"text": "a" * 10_001}, TOGGLE | {"device_id": "a" * 256}):
            response, error = await voice.post(body, path)
            assert (response.status, error.get("code")) == (422, "invalid_input"), str(body)[:80]
            assert "desk lamp" not in str(error)
        for body in (HUGE, chunked()):
            assert (await voice.post(body, path))[0].status == 413
    response, error = await voice.post(TOGGLE, headers=KEY | {"Content-Type": "application/x-www-form-urlencoded"})
    assert (response.status, "Content-Type" in str(error)) == (422, True)
    assert lamp.commands == 0


async def test_bad_messages_leave_the_socket_usable(voice, lamp):
    refused = [(body, "invalid_input") for body in (*INVALID, json.dumps(TOGGLE).encode())]
    async with voice.socket() as socket:
        for body, code in (*refused, ({"text": "a" * 10_001}, "too_large"), (HUGE, "too_large")):
            (frame,) = await exchange(socket, body)
            assert (frame["error_code"], "max_bytes" in frame) == (code, code == "too_large"), str(body)[:80]
            assert frame["error"]
            assert (await exchange(socket, GOOD))[-1]["outcome"] == "answered"
    assert lamp.commands == 0


async def test_odd_but_valid_input_is_answered(voice):
    async with voice.socket() as socket:
        for number, text in enumerate(("\0", "is the desk\0 lamp on", "💡?", "\u200b", "lamp " * 2000, "9" * 10_000)):
            body = {"text": text, "turn_id": f"\0{number}", "conversation_id": f"a\0{number}"}
            reply = await voice.say(**body)
            assert reply["speech"]
            assert (await exchange(socket, body))[-1]["conversation_id"] == body["conversation_id"]
        marked = "\ufeff" + json.dumps(GOOD, indent=2).replace("\n", "\r\n")
        assert (await exchange(socket, marked))[-1]["outcome"] == "answered"
    for encoding in ("utf-8", "utf-16-le"):
        assert (await voice.post(marked.encode(encoding)))[1]["outcome"] == "answered"


async def test_all_transports_share_one_rate_limit(hub, voice, lamp):
    await hub.restart({"api.turns_per_minute": 1})
    await voice.say(**GOOD)
    for path in (REST, SSE):
        response, _ = await voice.post(TOGGLE, path)
        assert (response.status, int(response.headers["Retry-After"]) > 0) == (429, True)
    async with voice.socket() as socket:
        for _ in range(2):
            (frame,) = await exchange(socket, TOGGLE)
            assert (frame["error_code"], frame["retry_after_ms"] > 0) == ("rate_limited", True)
    assert lamp.commands == 0


async def test_policy_closes_with_1008(home, hub, voice):
    await hub.restart({"api.allowed_origins": ["HTTPS://Panel.example:443/"], "api.sockets_per_address": 2})
    for origin in ("https://other.example", "http://panel.example", "null", "file://", "http://127.0.0.1:1"):
        async with voice.socket(origin=origin) as socket:
            assert await close_code(socket) == 1008
    async with voice.socket(origin=home.url) as first, voice.socket(origin="https://panel.example") as second:
        for socket in (first, second):
            assert (await exchange(socket, GOOD))[-1]["outcome"] == "answered"
        async with voice.socket() as third:
            assert await close_code(third) == 1008
        await first.close()
        await voice.say(**GOOD)
        async with voice.socket() as fourth:
            assert (await exchange(fourth, GOOD))[-1]["outcome"] == "answered"


async def test_a_fault_closes_with_1011_and_idleness_with_4408(hub, voice):
    break_database(hub.data_dir, "INSERT ON calls")
    async with voice.socket() as socket:
        await socket.send_json(TOGGLE)
        assert await close_code(socket) == 1011
    await hub.restart({"api.idle_timeout_s": 0.05})
    async with voice.socket() as socket:
        assert await close_code(socket) == 4408


async def test_stopping_finishes_the_turn_and_closes_with_1000(hub, voice, lamp):
    await hub.restart(PATIENT)
    lamp.reset({"deaf": True})
    async with voice.socket() as idle, voice.socket() as busy:
        turn = asyncio.create_task(exchange(busy, TOGGLE))
        await eventually(lambda: lamp.commands)
        stopping = asyncio.create_task(hub.stop())
        assert await close_code(idle) == 1000
        lamp.reset({"state": "on"})
        assert (await turn)[-1]["outcome"] == "done"
        assert await close_code(busy) == 1000
    await stopping
