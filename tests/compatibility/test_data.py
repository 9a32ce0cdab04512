"""This hub, on the data folder of each release. Its clock is put back to when the folder was made."""

from datetime import UTC, datetime

import aiohttp
import pytest

from agenthub import __version__
from agenthub.access.restoring import restore
from rig.scripted_model import says
from tests.compatibility.records import RELEASES, recorded, unpack
from tests.support.browser import SESSION, browser_of
from tests.support.hub import Hub, eventually
from tests.support.manage import Client
from tests.support.scripts import commands

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda one: one.name)


@pytest.fixture
def expected(release):
    return recorded(release, "expected")


@pytest.fixture
def home_spec(expected):
    return {"floors": [], "devices": []} | expected["home"]


@pytest.fixture
def components():
    return ("persistent_notification",)


@pytest.fixture
async def hub(release, expected, home, tmp_path):
    await home.hass.config.async_update(time_zone="UTC")
    hub = Hub(unpack(release, tmp_path / "hub"), home.url, home.token, pace=0.1)
    hub.move_to(datetime.fromtimestamp(expected["made_at"], UTC))
    await hub.start()
    yield hub
    await hub.stop()


def as_far_as(reply, old):
    """Leave out the fields that a release did not record."""
    if isinstance(reply, dict) and isinstance(old, dict):
        return {key: as_far_as(reply[key], one) for key, one in old.items() if key in reply}
    if isinstance(reply, list) and isinstance(old, list) and len(reply) == len(old):
        return list(map(as_far_as, reply, old, strict=True))
    return reply


def test_this_version_has_a_record():
    assert __version__ in [one.name for one in RELEASES], "Run scripts/freeze"


@each_release
async def test_all_that_a_release_stored_is_read_back_and_still_works(hub, expected, home, model):
    async def say(text):
        return (await api.post("/api/conversation", {"text": text}))["speech"]

    async def holds(path, word):
        return word in str(await api.get(path))

    api, known = Client(hub), expected["known"]
    read = {path: as_far_as(await api.get(path), old) for path, old in expected["readings"].items()}
    for path, old in expected["readings"].items():
        assert read[path] == old, path
    assert commands(home) == {}

    assert (await Client(hub, known["fake_token"]).get("observability/audit/verify"))["intact"]
    async with aiohttp.request(
        "GET", f"{hub.url}/api/admin/session", cookies={SESSION: known["fake_session"]}
    ) as reply:
        assert reply.status == 200
    async with browser_of(hub) as browser:
        assert (await browser.sign_in(known["fake_password"])).status == 303

    assert "Tuesday" in await say("what do you remember")
    assert "water pressure" in await say("what does E4 mean")
    await eventually(lambda: holds("/api/admin/agents", "plugin-pet_feeding"))
    assert "The cat was fed" in await say("has the cat been fed")
    assert await say("I am home") == "Welcome home."
    await say("turn on the anglepoise")
    assert commands(home) == {"light.hall": 1, "light.desk": 1}

    for waiting in known["waiting_chat"], known["task"]:
        found = await api.get(waiting)
        task = found.get("task")
        chat = f"/api/agents/conversations/{task['conversationId']}" if task else waiting
        (action,) = (await api.get(chat))["pendingActions"]
        home.simulated.entities["lock.front"].reset({})
        await api.post(f"{chat}/actions/{action['id']}", {"resolution": {"type": "tool_approval", "decision": "allow"}})
        assert home.hass.states.get("lock.front").state == "unlocked"
    await eventually(lambda: holds(f"{known['task']}/status", "'completed'"))
    position, state = known["resumption"].values()
    resumption = {"position": position, "state": state, "data": {"approved": True}}
    assert (await api.post("/api/eval/resume", resumption))["data"] == {"ok": True}

    model.default = says("Water them.")
    provider = {"default": "openai/scripted", "deadline_s": 90, "providers": {"openai": {"api_base": model.url}}}
    await api.write("PATCH", "config", {"models": provider})
    await say("the tomatoes look thirsty")
    assert model.headers[0]["Authorization"] == f"Bearer {known['fake_provider_key']}"
    assert "You know plants." in str(model.requests[0])
    for version in range(1, len(expected["readings"]["/api/v1/config/versions"]["versions"]) + 1):
        await api.get(f"config/versions/{version}")

    hub.clock_offset_s += 2 * 3600 + 30
    await eventually(lambda: "light.roomless" in commands(home))
    hub.clock_offset_s += 3600
    await eventually(lambda: holds("/api/admin/timers/recently-expired", "pasta"))
    assert await holds("/api/admin/timers", "watch")
    home.simulated.entities["binary_sensor.window"].reset({"state": "on"})

    async def has_told():
        return not await holds("/api/admin/timers", "watch")

    await eventually(has_told)


@each_release
async def test_a_releases_backup_is_restored(release, expected, tmp_path, socket_enabled):
    hub, made_at = Hub(tmp_path / "hub"), expected["made_at"]
    hub.move_to(datetime.fromtimestamp(made_at, UTC))
    await restore(release / "backup.tar.gz", hub.data_dir, hub.now)
    try:
        await hub.start(wait_until_ready=False)
        stored = {path: old for path, old in expected["readings"].items() if "/memories" in path or "/files" in path}
        assert {path: as_far_as(await Client(hub).get(path), old) for path, old in stored.items()} == stored
    finally:
        await hub.stop()
