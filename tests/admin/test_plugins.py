"""Plugins: found, switched, spoken to, told of events, and survived."""

import asyncio
import json
import os
import shutil
from pathlib import Path
from textwrap import dedent

from rig.instance import ROOT
from rig.scripted_model import call, calls
from tests.support.hub import eventually
from tests.support.scripts import Evaluator
from tests.support.voice import sql

HEAD = """\
import asyncio, dataclasses, json, os, sys, time
from pathlib import Path
from pydantic import BaseModel
from agenthub.plugin import *
plugin = Plugin("For a test")
Path("pid").write_text(str(os.getpid()))
class Nothing(BaseModel): pass
def note(text):
    with open("notes", "a") as file:
        print(text, file=file)
"""


def install(hub, name, code=""):
    (folder := hub.data_dir / "plugins").mkdir(exist_ok=True)
    (folder / f"{name}.py").write_text(HEAD + dedent(code))


def notes(hub, name):
    file = hub.data_dir / "plugin-data" / name / "notes"
    return file.read_text().splitlines() if file.exists() else []


def is_alive(hub, name):
    return Path("/proc", (hub.data_dir / "plugin-data" / name / "pid").read_text()).exists()


async def listed(admin):
    return {one["name"]: one for one in (await admin.get("plugins"))["plugins"]}


async def until(admin, name, **fields):
    async def fits():
        found = (await listed(admin))[name]
        return found if fields.items() <= found.items() else None

    return await eventually(fits)


async def test_the_example_is_spoken_to_with_and_without_a_model(world, admin, model):
    await world.hub.restart(model.settings)
    assert await listed(admin) == {}
    shutil.copytree(ROOT / "examples/plugins", world.hub.data_dir / "plugins")
    await admin.put("agents/light-agent", {"enabled": False})
    enabled = await admin.post("plugins/pet_feeding/enable")
    assert (enabled["status"], enabled["version"]) == ("running", "1.0")
    assert (await world.say("Has the cat been fed?")).speech == "Nobody has told me of feeding the cat."
    assert (await world.say("I’ve fed the cat?")).speech.startswith("Are you sure")
    assert (await world.say("I’ve fed the cat.")).speech == "Noted, the cat has been fed."
    assert model.requests == []

    await admin.put("agents/plugin-pet_feeding-keeper", {"model": "openai/other"})
    model.script(lambda body: calls(call(_tool(body, "note_meal"), minutes_ago=30)))
    assert (await world.say("note that grandma fed the cat")).speech == "Noted, the cat has been fed."
    assert [request["model"] for request in model.requests] == ["other"]
    await world.hub.restart()
    await until(admin, "pet_feeding", loaded=True)
    assert (await world.say("when was the cat fed")).speech == "The cat was fed 30 minutes ago."

    assert (await world.say("press the cat feeder")).commanded == {"button.feeder": 1}

    async def has_noticed():
        return (await world.say("when was the cat fed")).speech == "The cat was fed just now."

    await eventually(has_noticed)
    assert "plugin-pet_feeding-keeper" in str(await admin.get("agents"))
    assert (await admin.post("plugins/pet_feeding/disable"))["status"] == "disabled"
    assert "plugin-pet_feeding-keeper" not in str(await admin.get("agents"))
    assert "cat" not in (await world.say("I fed the cat")).speech


def _tool(body, action):
    return next(name for tool in body["tools"] if action in (name := tool["function"]["name"]))


async def test_no_code_runs_until_it_is_enabled_and_enabling_loads_it_anew(world, admin, tmp_path, monkeypatch):
    hub, code = world.hub, """
        note("imported")
        @plugin.action(Nothing, effects=False, sentences="say the word")
        async def word(request, caller): return "{}"
        @plugin.on_start
        async def start(): note("started")
        @plugin.on_stop
        async def stop(): note("stopped")
    """  # fmt: skip
    install(hub, "My Word", code.format("One."))
    install(hub, "_shared")
    (site := tmp_path / "site/packaged-1.dist-info").mkdir(parents=True)
    (site / "METADATA").write_text("Name: packaged\nVersion: 1\n")
    (site / "entry_points.txt").write_text("[agenthub.plugins]\npackaged = packaged:plugin\n")
    (site.parent / "packaged.py").write_text(HEAD + dedent(code.format("Packaged.")))
    monkeypatch.syspath_prepend(site.parent)
    monkeypatch.setenv("PYTHONPATH", str(site.parent), prepend=os.pathsep)
    statuses = {name: one["status"] for name, one in (await listed(admin)).items()}
    assert statuses == {"my_word": "disabled", "packaged": "disabled"}
    assert not (hub.data_dir / "plugin-data").exists()
    await admin.post("plugins/_shared/enable", status=404)

    await admin.post("plugins/my_word/enable")
    assert (await world.say("say the word")).speech == "One."
    install(hub, "My Word", code.format("Two."))
    await admin.post("plugins/My Word.py/enable")
    assert (await world.say("say the word")).speech == "Two."
    await admin.post("plugins/my_word/disable")
    assert notes(hub, "my_word") == ["imported", "started", "stopped"] * 2
    assert not is_alive(hub, "my_word")
    await admin.post("plugins/packaged/enable")
    assert (await world.say("say the word")).speech == "Packaged."


async def test_an_action_goes_through_the_door(world, admin, model, hass_admin_user):
    await world.hub.restart(model.settings)
    install(world.hub, "pump", """
        class Run(BaseModel):
            target: str
        @plugin.action(Run)
        async def run(request, caller):
            note(f"{request.target} {caller.area_id}")
            return "Pumping."
        @plugin.action(Nothing, effects=False, sentences=["count my lights"])
        async def count(request, caller):
            assert await plugin.state("light.vivarium") is None
            return " ".join(f"{one.name} is {one.state}." for one in await plugin.states("light"))
    """)  # fmt: skip
    await admin.post("plugins/pump/enable")
    gardener = {"name": "gardener", "system_prompt": "You water.", "intent_patterns": ["pump"]}
    await admin.post("custom-agents", gardener | {"actions": ["plugin.pump.*"]})
    model.script(calls(call("plugin_pump_run", target=5)), calls(call("plugin_pump_run", target="pond")))
    asked = await world.say("get the pump going", room="study")
    assert asked.speech == 'Are you sure you want me to use the tool pump run with target "pond"?'
    assert notes(world.hub, "pump") == []
    assert (await world.say("yes", room="study", after=asked)).speech == "Pumping."
    assert notes(world.hub, "pump") == ["pond study"]
    assert sql(world.hub.data_dir, "SELECT action, status FROM calls") == [("plugin.pump.run", "finished")]

    scripts, script = Evaluator(world.hub), "data.said = await pluginPumpRun({ target: 'well' })"
    paused = await scripts.run(script)
    assert (paused["status"], notes(world.hub, "pump")) == ("interrupted", ["pond study"])
    assert "Pumping." in str((await scripts.resume(script, paused, {"approved": True}))["data"])
    assert notes(world.hub, "pump") == ["pond study", "well None"]

    only_the_study = {"visibility": [{"rule_type": "area_include", "rule_value": "study"}]}
    devices = world.home.simulated.devices
    await world.hub.restart({"grants.devices": {devices["study"]: only_the_study, devices["hall"]: {"actions": []}}})
    await until(admin, "pump", loaded=True)
    assert (await world.say("count my lights", room="study")).speech == "Desk Lamp is off."
    assert "Patio Lights" in (await world.say("count my lights", room="kitchen")).speech
    assert "allowed" in (await world.say("count my lights", room="hall")).speech


async def test_events_come_in_order_and_hold_no_code(world, admin):
    await world.hub.restart({"risk.confirm": "always"})
    install(world.hub, "ears", """
        @plugin.on(Event)
        async def deaf(event): raise KeyError("deaf")
        @plugin.on(Event)
        async def hear(event): note(json.dumps([type(event).__name__, dataclasses.asdict(event)], default=str))
    """)  # fmt: skip
    await admin.post("plugins/ears/enable")
    await world.say("73914", after=await world.say("yes", after=await world.say("unlock the cellar hatch")))
    assert world.state("lock.safe") == "unlocked"
    await world.say("frobnicate the hatch with code 73914")
    await world.say("set a pasta timer for 5 minutes", room="kitchen")
    world.hub.clock_offset_s = 301
    await eventually(lambda: "TimerFired" in str(notes(world.hub, "ears")))
    heard = [json.loads(one) for one in notes(world.hub, "ears")]
    assert [name for name, _ in heard] == [
        *("ApprovalWanted", "TurnEnded", "TurnEnded", "CallFinished", "TurnEnded"),
        *("NotUnderstood", "TurnEnded", "CallFinished", "TurnEnded", "TimerFired"),
    ]
    assert heard[0][1]["entity_ids"] == heard[3][1]["entity_ids"] == ["lock.safe"]
    assert (heard[-1][1]["name"], heard[-1][1]["caller"]["area_id"]) == ("pasta", "kitchen")
    assert "73914" not in str(heard)
    assert "KeyError: 'deaf' (ears.py, line 13)" in (await until(admin, "ears", loaded=True, failures=10))["error"]


async def test_a_plugin_that_cannot_start_is_reported_and_holds_nothing_up(world, admin):
    await world.hub.restart({"plugins.slow.start_timeout_s": 0.05})
    hub, broken = world.hub, {
        "syntax": ("def (:", "SyntaxError: invalid syntax (syntax.py, line 11)"),
        "exits": ("sys.exit(3)", "SystemExit: 3 (exits.py, line 11)"),
        "foreign": ("del plugin", "it must set `plugin = Plugin()`"),
        "hook": ("@plugin.on_start\nasync def start(): 1 / 0", "start hook failed: ZeroDivisionError"),
        "slow": ("time.sleep(600)", "blocked for longer than 0.05 s"),
    }  # fmt: skip
    for name, (code, _) in broken.items():
        install(hub, name, code)
    replies = await asyncio.gather(*(admin.post(f"plugins/{name}/enable") for name in broken))
    for reply, (_, cause) in zip(replies, broken.values(), strict=True):
        assert (reply["enabled"], reply["loaded"], reply["status"]) == (True, False, "failed")
        assert cause in reply["error"]

    install(hub, "stuck", "note('imported')\nwhile True: pass")
    shutil.move(hub.data_dir / "plugins/syntax.py", hub.data_dir)
    await hub.restart({"plugins": {name: {"enabled": True} for name in ("stuck", "syntax")}})
    await eventually(lambda: notes(hub, "stuck"))
    assert (await world.say("turn on the desk lamp")).commanded == {"light.desk": 1}
    assert "no such file" in (await until(admin, "syntax", status="failed"))["error"]
    assert {one["name"]: one["status"] for one in (await admin.get("overview/extended"))["plugins"]}[
        "stuck"
    ] == "starting"
    await admin.post("plugins/syntax/disable")
    assert "syntax" not in await listed(admin)
    await hub.stop()
    assert not is_alive(hub, "stuck")


async def test_an_action_that_fails_or_hangs_is_told_truly_and_never_retried(world, admin):
    await world.hub.restart({"plugins.moody.timeout_s": 0.5})
    install(world.hub, "moody", """
        class Mood(BaseModel):
            mood: str
        moods = "decline raise quit wait block crash".split()
        @plugin.action(Mood, sentences={f"please {one} now": Mood(mood=one) for one in moods})
        async def act(request, caller):
            note(request.mood)
            match request.mood:
                case "decline": raise ActionError("The tank is empty.")
                case "raise": raise OSError("no pump")
                case "quit": sys.exit()
                case "wait": await asyncio.sleep(600)
                case "block": time.sleep(600)
                case "crash": os._exit(7)
        @plugin.on_stop
        async def stop(): await asyncio.to_thread(time.sleep, 600)
    """)  # fmt: skip
    await admin.post("plugins/moody/enable")
    failed, unknown = "moody act reported an error.", "can't tell whether it went through"
    moods = {
        "decline": ("The tank is empty.", "None"),
        "raise": (failed, "Its action act failed: OSError: no pump"),
        "quit": (failed, "SystemExit"),
        "wait": (unknown, "took longer than 0.5 s"),
        "block": (unknown, "blocked for longer than 0.5 s"),
        "crash": (unknown, "ended with status 7"),
    }
    for failures, (mood, (speech, cause)) in enumerate(moods.items()):
        assert speech in (await world.say(f"please {mood} now")).speech
        assert cause in str((await until(admin, "moody", loaded=True, failures=failures))["error"])
    await world.hub.stop()
    assert notes(world.hub, "moody") == [*moods]
    assert not is_alive(world.hub, "moody")
