"""Turns over REST, SSE and the socket, and their retries."""

import asyncio

from tests.support.hub import ADMIN_TOKEN, eventually
from tests.support.voice import PATIENT, REST, SSE, break_database, exchange, mend_database, speech_of, sql

TOGGLE = "toggle the desk lamp"
EVERY_FIELD = {
    "text": "turn on the ceiling light",
    "conversation_id": "talk",
    "device_id": "gone",
    "device_name": "Tablet",
    "area_id": "bedroom",
    "area_name": "Bedroom",
    "language": "en-GB",
    "user_id": None,
    "satellite_id": None,
    "extra_system_prompt": "Be brief. " * 2000,
    "from_a_later_version": 1,
}
ENDING = {
    "conversation_id": "talk",
    "voice_followup": False,
    "sanitized": True,
    "routed_agent": "light-agent",
    "directive": None,
    "reason": None,
    "outcome": "done",
    "action_executed": {
        "service": "light/turn_on",
        "entity_id": "light.bedroom_ceiling",
        "result": "success",
        "service_data": {},
    },
    "targets": [{"entity_id": "light.bedroom_ceiling", "name": "Ceiling Light", "status": "done", "success": True}],
}


async def test_every_transport_gives_the_same_answer(home, voice):
    light = home.simulated.entities["light.bedroom_ceiling"]
    reply = await voice.say(**EVERY_FIELD)
    assert reply == {**ENDING, "speech": reply["speech"]}
    assert "Ceiling Light" in reply["speech"]

    light.reset({})
    response, events = await voice.post(EVERY_FIELD, SSE)
    assert response.content_type == "text/event-stream"
    light.reset({})
    async with voice.socket() as socket:
        messages = await exchange(socket, EVERY_FIELD)

    for *pieces, last in (events, messages):
        assert speech_of(pieces) == reply["speech"]
        assert {(one["done"], one["conversation_id"], one["is_filler"]) for one in pieces} == {(False, None, False)}
        assert last.pop("timings").keys() == {"first_frame_ms", "total_ms"}
        unset = dict.fromkeys(("mediated_speech", "status", "agents", "error", "error_code"))
        assert last == {**ENDING, **unset, "token": "", "done": True, "is_filler": False}
    assert light.commands == 3


async def test_the_room_and_the_conversation_come_from_the_request(home, voice):
    for fields, expected in (
        ({"area_id": "bedroom"}, "light.bedroom_ceiling"),
        ({"area_name": " living ROOM"}, "light.living_ceiling"),
        ({"device_id": home.simulated.devices["bedroom"]}, "light.bedroom_ceiling"),
        ({"device_id": home.simulated.devices["bedroom"], "area_id": "living_room"}, "light.living_ceiling"),
    ):
        reply = await voice.say("turn on the ceiling light", **fields)
        assert [target["entity_id"] for target in reply["targets"]] == [expected]

    asked = await voice.say("turn off the ceiling light", conversation_id=None)
    assert asked["voice_followup"]
    answered = await voice.say("the bedroom", conversation_id=asked["conversation_id"])
    assert (answered["conversation_id"], answered["voice_followup"]) == (asked["conversation_id"], False)
    assert home.hass.states.get("light.bedroom_ceiling").state == "off"

    for language in (None, "", "auto", "*", "EN_us", "tlh", "../en"):
        assert (await voice.say("turn on the desk lamp", language=language))["outcome"] == "done", language


async def test_a_retry_gets_the_first_answer_and_has_no_effect(hub, voice, lamp):
    body = {"text": TOGGLE, "turn_id": "one"}
    first = await voice.say(**body)
    assert await voice.say(**body) == first
    assert speech_of((await voice.post(body, SSE))[1]) == first["speech"]
    async with voice.socket() as socket:
        assert speech_of(await exchange(socket, body)) == first["speech"]
        for change in ({"text": "toggle the hall light"}, {"area_id": "hall"}, {"conversation_id": "other"}):
            assert [(await voice.post(body | change, path))[0].status for path in (REST, SSE)] == [409, 409]
            assert (await exchange(socket, body | change))[-1]["error_code"] == "conflict"
    await hub.restart()
    assert await voice.say(**body) == first
    assert (lamp.commands, lamp.is_on) == (1, True)


async def test_a_retry_joins_a_turn_in_flight(hub, voice, lamp):
    await hub.restart(PATIENT)
    lamp.reset({"deaf": True})
    body = {"text": TOGGLE, "turn_id": "one"}
    tries = asyncio.gather(*(voice.say(**body) for _ in range(5)))
    await eventually(lambda: lamp.commands)
    assert (await voice.post(body | {"text": "toggle the hall light"}))[0].status == 409
    lamp.reset({"state": "on"})
    first, *others = await tries
    assert (first["outcome"], others, lamp.commands) == ("done", [first] * 4, 1)


async def test_turns_are_never_merged_by_their_text_or_across_callers(voice, lamp):
    for fields in ({}, {}, {"turn_id": ""}, {"turn_id": ""}, {"turn_id": "one"}, {"turn_id": "one", "user_id": "ann"}):
        await voice.say(TOGGLE, conversation_id="talk", **fields)
    await voice.post({"text": TOGGLE, "turn_id": "one"}, headers={"Authorization": f"Bearer {ADMIN_TOKEN}"})
    assert lamp.commands == 7


async def test_a_failing_database_is_reported_and_nothing_runs_unrecorded(hub, voice, lamp):
    break_database(hub.data_dir, "INSERT ON calls")
    for path in (REST, SSE):
        response, error = await voice.post({"text": TOGGLE}, path)
        assert (response.status, error["code"]) == (500, "storage_failed")
    assert lamp.commands == 0

    mend_database(hub.data_dir)
    break_database(hub.data_dir, "UPDATE OF reply ON turns")
    _, (*pieces, last) = await voice.post({"text": TOGGLE}, SSE)
    assert "Desk Lamp" in speech_of(pieces)
    assert (last["done"], last["error_code"]) == (True, "storage_failed")


async def test_old_turns_are_removed(hub, voice):
    await voice.say("turn on the ceiling light", turn_id="old")
    await voice.say(TOGGLE, turn_id="old too")
    hub.clock_offset_s = 29 * 86_400
    await hub.restart()
    await voice.say(TOGGLE, turn_id="recent")
    assert len(sql(hub.data_dir, "SELECT * FROM turns")) == 3

    hub.clock_offset_s = 31 * 86_400
    await hub.restart()
    await eventually(lambda: len(sql(hub.data_dir, "SELECT * FROM conversations")) == 1)
    assert sql(hub.data_dir, "SELECT turn_id FROM turns") == [("recent",)]
    for table, runs in (("calls", 1), ("events", 1), ("pauses", 0)):
        assert sql(hub.data_dir, f"SELECT count(DISTINCT run) FROM {table}") == [(runs,)]


async def test_a_turn_that_fails_leaves_no_run_and_no_refused_question_open(home, hub, voice):
    await hub.restart({"risk.confirm": "always"})
    assert (await voice.say("unlock the front door", conversation_id="door"))["outcome"] == "asked"
    break_database(hub.data_dir, "UPDATE OF reply ON turns")
    for body in ({"text": TOGGLE}, {"text": "no", "conversation_id": "door"}):
        assert (await voice.post(body))[1]["code"] == "storage_failed"
    assert sql(hub.data_dir, "SELECT status FROM runs ORDER BY id") == [("cancelled",), ("interrupted",)]
    mend_database(hub.data_dir)
    await voice.say("yes", conversation_id="door")
    assert {key: one.commands for key, one in home.simulated.entities.items() if one.commands} == {"light.desk": 1}
