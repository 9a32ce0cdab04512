"""The service that takes a sentence."""

import asyncio

from homeassistant.const import EVENT_CALL_SERVICE
from pytest_homeassistant_custom_component.common import async_capture_events

from rig.scripted_model import call, calls, says
from tests.support.hub import eventually
from tests.support.voice import PATIENT

UNLOCK = "unlock the front door"


async def test_an_automation_asks_and_cannot_approve_by_accident(automations, world, ann):
    approvals = await automations.on_event("approval_wanted")
    reply = await automations.run("ask", text="turn on the lights", area_id=" DEN ")
    assert (reply["outcome"], [one["entity_id"] for one in reply["targets"]]) == ("done", ["light.desk"])
    assert world.state("light.desk") == "on"

    which = await automations.run("ask", text="turn on the ceiling light")
    await automations.run("ask", text="the bedroom", conversation_id=which["conversation_id"])
    assert (which["outcome"], world.state("light.bedroom_ceiling")) == ("asked", "on")

    # A person's own words would unlock it at once.
    asked = await automations.call("ask", text=UNLOCK, may_approve=True)
    await eventually(lambda: approvals)
    assert (approvals[0]["entity_ids"], approvals[0]["question"]) == (["lock.front"], asked["speech"])
    answer = {"text": "yes", "conversation_id": asked["conversation_id"]}
    key, text = await automations.refused("ask", **answer)
    assert (key, "may_approve" in text) == ("invalid_value", True)
    await automations.call("ask", user=ann, may_approve=True, **answer)
    assert (await automations.refused("ask", text=UNLOCK, respond=False, invalid=False))[0] == "not_done"
    assert world.state("lock.front") == "locked"
    await automations.run("ask", may_approve=True, **answer)
    assert world.state("lock.front") == "unlocked"

    used = async_capture_events(world.hass, EVENT_CALL_SERVICE)
    await automations.call("ask", text="turn on the hall light", user=ann, respond=False)
    assert [one.data["domain"] for one in used] == ["ha_agenthub", "light"]
    assert (used[1].context.user_id, used[1].context.id) == (ann.id, used[0].context.id)


async def test_an_agent_or_a_room_only_narrows(automations, world, model, with_model, reconfigure, ann):
    only_study = {"visibility": [{"rule_type": "area_include", "rule_value": "study"}]}
    await reconfigure({f"grants.users.{ann.id}": only_study})
    for user, data in (
        (None, {"text": "open the kitchen blind", "agent": "light-agent"}),
        (None, {"text": "turn off the freezer", "agent": "light-agent"}),
        (ann, {"text": "turn on the hall light", "agent": "light-agent"}),
        (ann, {"text": "turn on the lights in here", "area_id": "hall"}),
    ):
        assert (await automations.call("ask", user=user, **data))["outcome"] != "done", data
    assert not any(device.commands for device in world.home.simulated.entities.values())
    assert "light-agent" in (await automations.refused("ask", text="turn on the hall light", agent="lamps"))[1]
    assert (await automations.call("ask", text="turn on the desk lamp", agent="Light", user=ann))["outcome"] == "done"

    await reconfigure(with_model)
    model.script(says("Otters are mammals."))
    reply = await automations.run("ask", text="what kind of animal is an otter", agent="vacuum-agent")
    assert (reply["speech"], reply["agent"]) == ("Otters are mammals.", "vacuum-agent")
    model.script(calls(call("device_turn", targets=["light.hall"], state="on")), says("I cannot."))
    await automations.call("ask", text="make the hall light shine like the sun", agent="vacuum-agent")
    assert world.state("light.hall") == "off"


async def test_a_lost_reply_does_nothing_twice(automations, world, proxy, reconfigure):
    await reconfigure(PATIENT)
    lamp = world.home.simulated.entities["light.desk"]
    lamp.reset({"deaf": True})
    asking = asyncio.create_task(automations.call("ask", text="toggle the desk lamp"))
    await eventually(lambda: lamp.commands)
    proxy.cut()
    await eventually(lambda: proxy.requests.count("POST /api/integration/ask") == 2)
    lamp.reset({"state": "on"})
    assert ((await asking)["outcome"], lamp.commands) == ("done", 1)

    def lose_the_reply(data):
        if data.startswith(b"POST /api/integration/schedule "):
            proxy.mute()
        return data

    proxy.edit = lose_the_reply
    setting = asyncio.create_task(automations.refused("set_timer", duration=600, invalid=False))
    await eventually(lambda: b'"kind":"timer"' in proxy.lost and b"200 OK" in proxy.lost)
    proxy.cut()
    assert (await setting)[0] == "no_answer"
    assert len((await automations.call("list_scheduled"))["items"]) == 1
