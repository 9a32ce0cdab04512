import asyncio
import re

import pytest
from homeassistant.util import dt as dt_util

from rig.garden import Garden
from tests.support.calendar import COMPONENTS, local_calendar
from tests.support.hub import API_KEY, eventually
from tests.support.scripts import ROOT, Evaluator, commands, tsc
from tests.support.voice import PATIENT, sql, voice_of

DOCUMENTED = re.findall(r"```ts\n(.*?)```", (ROOT / "docs/scripts.md").read_text(encoding="utf-8"), re.S)
REFUSED = {
    '{ target: "light.vivarium", state: "off" }': "no_target",
    '{ target: ["light.desk", "light.vivarium"], state: "on" }': "no_target",
    '{ target: { kind: "light", place: "attic" }, state: "on" }': "no_target",
    '{ target: { kind: "light", scope: "everywhere", many: true, place: data.room }, state: "on" }': "invalid_input",
    '{ target: { kind: "light", scope: "everywhere", many: true, place: " " }, state: "on" }': "invalid_input",
    '{ target: { kind: "lihgt" }, state: "on" }': "invalid_input",
    '{ target: data.lamp, state: "on" }': "invalid_input",
    '{ target: "light.desk", state: "dim" }': "invalid_input",
    '{ target: "light.desk", state: "on", brightness: 5 }': "invalid_input",
    '"light.desk"': "invalid_input",
    '{ target: "lock.front", state: "off" }': "refused",
}


async def test_a_script_acts_and_reads_within_what_is_exposed(home, hub, api, admin, subtests):
    script = """
        const dimmed = await lightSet({ target: data.lamp, brightness: 40 });
        const [study, list] = await Promise.all([homeStates({ place: "den" }), listRead({ target: "todo.shopping" })]);
        data.study = study.entities.map((one) => [one.entity_id, one.value ?? one.state]);
        data.items = list.items;
        data.none = await deviceTurn({ target: { entity_ids: [], kind: "light", scope: "everywhere" }, state: "on" });
        console.log("dimmed", dimmed.ok);"""
    run = await api.run(script, {"lamp": "desk lamp"})
    assert (run["status"], run["console"]) == ("completed", [{"level": "log", "message": "dimmed true"}])
    assert run["data"]["items"] == ["oat milk", "Apples"]
    assert dict(run["data"]["study"]) == {
        "binary_sensor.study_window": "on",
        "fan.study": "off",
        "light.desk": "on",
        "sensor.study_temperature": 21.4,
    }
    assert (run["data"]["none"]["ok"], run["data"]["none"]["targets"]) == (True, [])
    assert [(one["functionName"], one["line"]) for one in run["callLog"]] == [
        ("lightSet", 2), ("homeStates", 3), ("listRead", 3), ("deviceTurn", 6)
    ]  # fmt: skip
    assert run["callLog"][0]["result"]["targets"] == [
        {"entity_id": "light.desk", "name": "Desk Lamp", "ok": True, "status": "done", "state": "on", "room": "Study"}
    ]
    (trace,) = (await admin.get("traces"))["traces"]
    assert trace["path"] == "script"
    assert "light.set" in str(await admin.get(f"traces/{trace['trace_id']}"))

    for given, code in REFUSED.items():
        with subtests.test(given):
            run = await api.run(f"await deviceTurn({given}).catch((error) => {{ data.code = error.code }})")
            assert run["data"] == {"code": code}
    assert commands(home) == {"light.desk": 1}

    home.simulated.entities["light.hall"].reset({"available": False})
    script = "console.log(1);\nawait deviceTurn({ target: ['light.hall', 'light.spots'], state: 'on' });\n"
    error = await api.run(f"{script}await deviceTurn({{ target: 'light.hall', state: 'on' }})", status=422)
    assert (error["code"], error["details"]["line"], len(error["details"]["console"])) == ("ACTION_FAILED", 3, 1)
    assert [(one["result"]["ok"], one["error"] is None) for one in error["details"]["callLog"]] == [
        (False, True), (False, False)
    ]  # fmt: skip
    error = await api.run(f"{script}let a: = 1", status=422)
    assert (error["code"], error["details"]["line"], error["details"]["callLog"]) == ("SYNTAX_ERROR", 3, [])
    await api.run("1", {"text": "x" * 300_000}, status=413)
    await api.run("'\ud800'", status=400)
    await Evaluator(hub, API_KEY).run("1", status=403)
    await Evaluator(hub, "wrong").request("/actions", status=401)
    assert sql(hub.data_dir, "SELECT count(*) FROM script_runs") == [(0,)]


async def test_one_action_is_called_and_limits_bind_what_is_offered(home, hub, api, admin):
    done = await api.request("/actions/deviceTurn", {"target": "Coffee Machine", "state": "on"})
    assert (done["status"], done["result"]["targets"][0]["state"]) == ("completed", "on")
    assert "state: " in (await api.request("/actions/deviceTurn", {"target": "x"}, status=400))["message"]
    assert (await api.request("/actions/deviceTurn", {"target": "Freezer", "state": "off"}, status=422))["details"]
    await api.request("/actions/scriptRun", {"script": "1"}, status=404)

    asked = (await api.request("/actions/coverMove", {"target": "cover.garage", "direction": "open"}))["interrupt"]
    assert commands(home) == {"switch.coffee": 1}
    done = await api.request("/resume", {"position": 0, "state": asked["state"], "data": {"approved": True}})
    assert done["result"]["ok"]
    assert commands(home) == {"switch.coffee": 1, "cover.garage": 1}

    await admin.put("agents/security-agent", {"enabled": False})
    await api.request("/actions/lockSet", status=404)
    run = await api.run("data.seen = [typeof lockSet, (await homeStates({ domain: 'lock' })).entities]")
    assert run["data"] == {"seen": ["undefined", []]}


@pytest.mark.parametrize("components", [COMPONENTS])
async def test_outside_tools_and_calendars_give_their_output_and_approving_is_a_permission(
    home, hub, api, admin, tmp_path
):
    garden = Garden(tmp_path)
    await hub.restart({"mcp_servers.garden": garden.config()})
    await eventually(lambda: _has(api, "mcpGardenWater"))
    calendar = await local_calendar(home.hass)
    await calendar.add("Bins", dt_util.now().date())
    own = Evaluator(hub, (await admin.post("tokens", {"name": "Cron", "role": "script"}, status=201))["token"])
    script = """
        data.events = (await calendarRead({ target: "Family" })).events.map((one) => [one.summary, one.all_day]);
        await mcpGardenWater({ bed: 3 }).catch((error) => { data.code = error.code; });
        data.text = (await mcpGardenWater({ bed: "roses" })).text;"""
    run = await own.run(script)
    assert (run["status"], run["data"]) == ("interrupted", {"events": [["Bins", True]], "code": "invalid_input"})
    for answer in ({"approved": True}, {"text": "yes"}):
        await own.resume(script, run, answer, status=403)
    await api.resume(script, run, {"approved": True}, status=404)
    assert garden.seen("water") == []
    (question,) = (await admin.get("approvals"))["approvals"]
    await admin.post(f"approvals/{question['id']}", {"decision": "approve"})
    assert (await own.request(f"/runs/{run['runId']}"))["data"]["text"] == "Watering the roses for 5 minutes."
    assert garden.seen("water") == [{"bed": "roses"}]

    (tmp_path / "hub.d.ts").write_text(await own.request("/typings"))
    (tmp_path / "script.ts").write_text(f"{script}\nexport {{}};")
    (fault,) = await tsc(tmp_path, "--noEmit", "hub.d.ts", "script.ts")
    assert fault.startswith("script.ts(3,")


async def _has(api, name):
    return any(one["functionName"] == name for one in await api.request("/actions"))


async def test_voice_goes_on_beside_a_runaway_script(hub, api):
    runaway = asyncio.create_task(api.run("await homeRooms(); for (;;);", status=422))
    async with voice_of(hub) as voice:
        assert "Hall Light" in (await voice.say("turn on the hall light"))["speech"]
    assert not runaway.done()
    error = await runaway
    assert (error["code"], error["details"]["reason"], len(error["details"]["callLog"])) == (
        "LIMIT_EXCEEDED",
        "time",
        1,
    )


async def test_a_fifth_script_at_once_is_refused(home, hub, api, monkeypatch):
    monkeypatch.setattr("agenthub.scripting.scripts.QUEUE_S", 0.05)
    await hub.restart(PATIENT)
    home.simulated.entities["light.hall"].reset({"deaf": True})
    waiting = [asyncio.create_task(api.run("await deviceTurn({ target: 'light.hall', state: 'on' })")) for _ in "abcd"]
    await eventually(lambda: commands(home) == {"light.hall": 4})
    assert "4 scripts at once" in (await api.run("1", status=429))["message"]
    home.simulated.entities["light.hall"].reset({"state": "on"})
    await asyncio.gather(*waiting, api.request("/actions/homeRooms", {}))


async def test_tsc_accepts_the_typings_and_the_docs_and_rejects_wrong_arguments(api, tmp_path):
    listed = await api.request("/actions")
    details = [await api.request(f"/actions/{one['functionName']}") for one in listed]
    wrong = {
        "state": 'deviceTurn({ target: "a", state: "dim" })',
        "missing": "lightSet({ brightness: 1 })",
        "kind": 'lightSet({ target: { kind: "lihgt" } })',
        "room": "lightSet({ target: { place: (await homeStates()).entities[0].room } })",
        "output": "(await homeRooms()).entities",
    }
    files = {f"wrong_{name}": text for name, text in wrong.items()} | {
        f"doc_{at}": one for at, one in enumerate(DOCUMENTED)
    }
    for name, text in files.items():
        (tmp_path / f"{name}.ts").write_text(f"{text}\nexport {{}};\n")
    (tmp_path / "hub.d.ts").write_text(await api.request("/typings"))
    # Pasted one after another, and each on its own.
    (tmp_path / "pasted.d.ts").write_text("".join(one["typings"] for one in details))
    alone = [tmp_path / f"{one['functionName']}.ts" for one in details]
    for path, one in zip(alone, details, strict=True):
        path.write_text(f"{one['typings']}\nexport {{}};\n")
    faults = await tsc(tmp_path, "--noEmit", "hub.d.ts", *(f"{name}.ts" for name in files))
    assert sorted(line.partition(".ts(")[0] for line in faults) == sorted(f"wrong_{name}" for name in wrong), faults
    assert await tsc(tmp_path, "--noEmit", "--lib", "es2023", "pasted.d.ts") == []
    assert await tsc(tmp_path, "--noEmit", "--lib", "es2023", *alone) == []
    assert len(DOCUMENTED) >= 3
