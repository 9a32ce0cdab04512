"""A trial hears turns of every kind, and nothing comes of them."""

import asyncio
import shutil

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from homeassistant.const import EVENT_CALL_SERVICE, EVENT_STATE_CHANGED
from pytest_homeassistant_custom_component.common import async_capture_events

from rig.garden import Garden
from rig.instance import ROOT
from rig.scripted_model import call, calls, says
from tests.manage.test_trials import OTHER, PRICES, stored, tried
from tests.support import calendar, channels
from tests.support.hub import Hub, eventually
from tests.support.voice import voice_of

LOCAL = {
    "set a timer for 5 minutes": "timer.start",
    "cancel the timer": "schedule.cancel",
    "remind me to water the ferns tomorrow at nine": "reminder.set",
    "turn off the hall light in an hour": "device.defer",
    "add vet to my calendar tomorrow at 3pm": "calendar.add",
    "cancel the vet appointment": "calendar.delete",
    "add marzipan to the shopping list": "list.add",
    "remove marzipan from the shopping list": "list.remove",
    "remember that the key is blue": "memory.remember",
    "forget that the key is blue": "memory.forget",
    "tell the kitchen that dinner is ready": "message.send",
    "brew time": "routine.brew",
    "call the floor lamp the disco light": "name.learn",
    "turn on the disco light": "device.turn",
    "press the cat feeder": "device.activate",
    "turn on the desk lamp for ten minutes": "device.defer",
    "add dentist to my calendar tomorrow at nine": "calendar.add",
    "move the dentist to tomorrow at eleven": "calendar.move",
    "when is the dentist": "calendar.find",
    "what's on my calendar tomorrow": "calendar.read",
}
BY_A_MODEL = {
    "note that grandma fed the cat": ("plugin.pet_feeding.note_meal", {"minutes_ago": 30}),
    "see to the roses": ("mcp.garden.water", {"bed": "roses"}),
    "how moist are the roses?": ("mcp.garden.moisture", {"bed": "roses"}),
    "who won the marathon yesterday?": ("web.search", {"query": "marathon"}),
    "tell me about the red kite": ("web.wikipedia", {"query": "red kite"}),
}


@pytest.fixture
def components():
    return (*channels.COMPONENTS, *calendar.COMPONENTS)


@pytest.fixture
async def searches(socket_enabled):
    async def answer(request):
        server.asked.append(request.rel_url)
        return web.json_response({"results": []})

    async with RawTestServer(answer, host="127.0.0.1") as server:
        server.asked = []
        yield server


@pytest.fixture
async def hub(home, channels, model, searches, tmp_path):
    await calendar.local_calendar(home.hass)
    hub, url = Hub(tmp_path / "hub", home.url, home.token), f"http://127.0.0.1:{searches.port}"
    shutil.copytree(ROOT / "examples/plugins", hub.data_dir / "plugins")
    own = {
        "budget.prices": PRICES,
        "risk.confirm": "never",
        "web": {"search": True, "search_url": url, "wikipedia": True, "wikipedia_url": url},
        "mcp_servers.garden": Garden(tmp_path).config(),
        "agents.custom-garden": {"intent_patterns": ["roses"], "mcp_tools": [{"server_name": "garden"}]},
        "routines.brew": {
            "name": "Brew",
            "sentences": ["brew time"],
            "script": "await deviceTurn({target: 'coffee machine', state: 'on'})",
        },
    }
    await hub.restart(model.settings | own)
    yield hub
    await hub.stop()


def with_a_tool(body):
    last = body["messages"][-1]
    for text, (action, arguments) in BY_A_MODEL.items():
        if last["role"] == "user" and text in last["content"]:
            names = (tool["function"]["name"] for tool in body["tools"])
            return calls(call(next(name for name in names if action.rpartition(".")[2] in name), **arguments))
    return says("So it is.")


async def test_nothing_is_done_sent_searched_or_stored(api, home, model, channels, searches, tmp_path):
    def outside():
        written = [tmp_path / "garden.jsonl", *(api.hub.data_dir / "plugin-data").rglob("*.txt")]
        return [one.read_text() for one in written], [*searches.asked], channels.satellites["kitchen"].said

    async def has_the_tools():
        return "moisture" in str(await api.get("/api/admin/mcp-servers/garden/tools", status=None))

    model.default = with_a_tool
    assert (await api.post("/api/admin/plugins/pet_feeding/enable"))["status"] == "running"
    await eventually(has_the_tools, 60)
    async with voice_of(api.hub) as voice:
        for text in *LOCAL, *BY_A_MODEL, "I fed the cat":
            reply = await voice.say(text, area_id="study", conversation_id=text)
            if reply["outcome"] == "asked":
                reply = await voice.say("yes", area_id="study", conversation_id=text)
            assert reply["outcome"] in ("done", "answered"), (text, reply)
        # What is to be cancelled, removed or forgotten is there again.
        for text in list(LOCAL)[0:9:2]:
            await voice.say(text, area_id="study")
    await eventually(lambda: channels.satellites["kitchen"].said)
    await api.get("observability/replays")
    files, asked, _ = before = await asyncio.to_thread(outside)
    assert (len(files), len(asked), "moisture" in files[0], "water" in files[0]) == (2, 2, True, True)
    tables = stored(api.hub)
    events = [async_capture_events(home.hass, kind) for kind in (EVENT_CALL_SERVICE, EVENT_STATE_CHANGED)]

    same, changes = await tried(api, {"config": {}, "ask_models": True})
    assert (changes, same["unasked"], same["after"]["model_failures"]) == ({}, {}, 0)
    # All turns but the plugin's own sentence change, so their plans are shown.
    candidate = {"local_parser": False, "routines": {"brew": None}, "models": {"default": OTHER["model"]}}
    _, changes = await tried(api, {"config": candidate, "ask_models": True})
    planned = {text: [step["action"] for step in one["before"]["steps"]] for text, one in changes.items()}
    expected = LOCAL | {text: action for text, (action, _) in BY_A_MODEL.items()}
    assert planned == {text: [action] for text, action in expected.items()}
    assert {step["verdict"] for one in changes.values() for step in one["before"]["steps"]} == {"runs"}
    assert (await asyncio.to_thread(outside), events, stored(api.hub)) == (before, [[], []], tables)
