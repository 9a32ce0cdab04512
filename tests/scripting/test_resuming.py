import asyncio
import copy
import random

from tests.support.scripts import commands
from tests.support.voice import sql

YES, NO = {"approved": True}, {"approved": False}
EVENING = """
data.before = [Date.now(), Math.random()];
await deviceTurn({ target: "light.hall", state: "toggle" });
console.log("toggled", data.guest);
await lockSet({ target: "lock.safe", command: "unlock" });
await deviceTurn({ target: "Ceiling Light", state: "on" });
await timerStart({ name: "tea" });
await coverMove({ target: "cover.garage", direction: "open" }).catch((error) => { data.garage = error.code; });
"""
LIGHTS = ("light.hall", "light.desk", "light.spots", "light.patio", "switch.coffee", "light.worktop")


async def test_a_run_pauses_several_times_and_survives_a_restart(home, hub, api, admin):
    first = await api.run(EVENING, {"guest": "Ann"})
    assert (first["status"], first["interrupt"]["position"], first["callLog"][1:]) == ("interrupted", 1, [None])
    assert first["interrupt"]["data"]["question"] == "Are you sure you want me to unlock Cellar Hatch?"

    forged = copy.deepcopy(first["callLog"])
    forged[0]["result"]["ok"] = False
    token = first["interrupt"]["state"]["token"]
    for status, changed in (
        (409, {"script": f"{EVENING} "}),
        (409, {"data": {"guest": "Bob"}}),
        (409, {"callLog": forged}),
        (409, {"callLog": []}),
        (409, {"resumption": {"position": 0, "state": {"token": token}, "data": YES}}),
        (409, {"resumption": {"position": 1, "state": {"token": f"{token}0"}, "data": YES}}),
        (404, {"resumption": {"position": 1, "state": {"token": "made-up"}, "data": YES}}),
        (400, {"resumption": {"position": 1, "state": {"token": token}, "data": {"approved": "yes"}}}),
        (400, {"resumption": {"position": 1, "state": {"token": token}, "data": {"option": "lock.front"}}}),
        (400, {"resumption": None}),
    ):
        await api.resume(EVENING, first, YES, status=status, **changed)
    assert commands(home) == {"light.hall": 1}

    await hub.restart()
    hub.clock_offset_s = 3600
    both = await asyncio.gather(*(api.resume(EVENING, first, YES, data={"guest": "Ann"}, status=None) for _ in "ab"))
    assert sorted(one.get("code") or one["interrupt"]["data"]["kind"] for one in both) == ["RESUMPTION_USED", "code"]
    run = await api.resume(EVENING, next(one for one in both if "interrupt" in one), {"code": "73914"})
    assert [one["entity_id"] for one in run["interrupt"]["data"]["targets"]] == [
        "light.bedroom_ceiling",
        "light.living_ceiling",
    ]
    run = await api.resume(EVENING, run, {"option": "light.living_ceiling"})
    run = await api.resume(EVENING, run, {"text": "ten minutes"})

    (question,) = (await admin.get("approvals"))["approvals"]
    assert (question["conversation_id"], question["todo"]) == (run["runId"], "open Garage Door")
    await admin.post(f"approvals/{question['id']}", {"decision": "decline"})
    await api.resume(EVENING, run, YES, status=409)
    last = await api.request(f"/runs/{run['runId']}")
    assert (last["status"], last["data"]) == ("completed", first["data"] | {"garage": "declined"})
    assert (last["callLog"][0], last["console"]) == (first["callLog"][0], first["console"])
    assert commands(home) == {"light.hall": 1, "lock.safe": 1, "light.living_ceiling": 1}
    assert (await admin.get("approvals"))["approvals"] == []
    tables = [name for (name,) in sql(hub.data_dir, "SELECT name FROM sqlite_schema WHERE type = 'table'")]
    assert not any('"73914"' in str(sql(hub.data_dir, f"SELECT * FROM {name}")) for name in tables)

    run = await api.run(script := "await lockSet({ target: 'lock.front', command: 'unlock' })")
    assert (await api.resume(script, run, NO, status=422))["details"]["reason"] == "declined"
    run = await api.run(script)
    hub.clock_offset_s += 2 * 86_400
    await api.resume(script, run, YES, status=410)
    assert "lock.front" not in commands(home)


def generated(rng):
    """Give a script that toggles each light once, in some order, through every way of awaiting."""
    waiting, lines = rng.sample(LIGHTS, len(LIGHTS)), []
    while waiting:
        some = [f'flip("{waiting.pop()}")' for _ in range(min(len(waiting), rng.randint(1, 3)))]
        lines += rng.choice((
            [f"await {one};" for one in some],
            [f"data.seen.push(await Promise.all([{', '.join(some)}]));"],
            [f"data.seen.push(await Promise.race([{', '.join(some)}]));"],
            [f"await Promise.allSettled([homeStates({{ place: 'attic' }}), {', '.join(some)}]);"],
            [f"void Promise.resolve().then(() => {one});" for one in some],
        ))  # fmt: skip
        lines.append(
            "data.seen.push((await homeStates({ domain: 'light', state: 'on' })).entities.map((one) => one.name));"
        )
    return """data.seen = []; data.chance = [];
        async function flip(id: string): Promise<string | null> {
          data.chance.push([Math.random(), Date.now()]);
          const { targets } = await deviceTurn({ target: id, state: "toggle" });
          console.log(id);
          return targets[0].state;
        }""" + "\n".join(lines)


async def test_a_script_that_is_interrupted_at_any_position_ends_as_an_unbroken_one(home, api, admin):
    async def outcome(script, risky):
        await admin.put("settings", {"items": {"risk.risky_entities": risky}})
        for key in LIGHTS:
            home.simulated.entities[key].reset({})
        before, run, pauses = commands(home), await api.run(script), 0
        while run["status"] == "interrupted":
            earlier, run, pauses = run, await api.resume(script, run, YES), pauses + 1
            assert run["data"]["chance"][: len(earlier["data"]["chance"])] == earlier["data"]["chance"]
        assert pauses == len(risky)
        effects = {
            key: (count - before.get(key, 0), home.hass.states.get(key).state) for key, count in commands(home).items()
        }
        calls = [(one["functionName"], one["input"], one["error"]) for one in run["callLog"]]
        return run["data"]["seen"], run["console"], calls, effects

    for seed in range(2):
        script = generated(random.Random(seed))
        unbroken = await outcome(script, [])
        assert unbroken[3] == dict.fromkeys(LIGHTS, (1, "on"))
        for risky in (*([one] for one in LIGHTS), [*LIGHTS]):
            assert await outcome(script, risky) == unbroken, (seed, risky)
