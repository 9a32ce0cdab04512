"""Misses, names, memories, the check-up, devices and satellites: each change counts from the next spoken turn."""

import pytest
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er

from tests.support.channels import WITH_PHONES
from tests.support.schedule import pending


async def missed(admin, query=""):
    return {one["text"]: one for one in (await admin.get(f"misses?{query}"))["items"]}


def options(miss):
    return [one["entity_id"] for one in miss["fix"]["options"]]


async def test_misses_are_grouped_and_leave_once_their_fix_works(world, admin):
    hall = world.home.simulated.devices["hall"]
    dr.async_get(world.hass).async_update_device(hall, area_id=None)
    for text in ("Turn on the  Gooseneck lamp.", "turn on the gooseneck lamp"):
        await world.say(text, room="study")
    await world.say("turn on the brewer", room="kitchen")
    await world.say("turn on the coffee machine", room="kitchen")
    await world.say("turn on the lights in here", room="hall")
    for text in ("turn off the vivarium lamp", "what's the weather", "what is the capital of France"):
        await world.say(text)
    await world.say("no, the desk lamp", after=await world.say("turn on the patio", room="living_room"))
    await world.say("open the kitchen blind", room="bedroom")
    await world.say("undo that", room="bedroom")
    await world.say("unlock the frobnicator with code 4711")

    found = await missed(admin)
    assert {text: (one["reason"], one["count"], one["fix"] and one["fix"]["kind"]) for text, one in found.items()} == {
        "turn on the gooseneck lamp": ("no_target", 2, "name"),
        "turn on the brewer": ("no_target", 1, "name"),
        "turn on the lights in here": ("no_target", 1, "room"),
        "turn off the vivarium lamp": ("no_target", 1, "expose"),
        "what's the weather": ("no_target", 1, "expose"),
        "what is the capital of France": ("not_understood", 1, None),
        "turn on the patio": ("corrected", 1, None),
        "open the kitchen blind": ("undone", 1, None),
    }
    assert [*await missed(admin, "per_page=1")] == [*await missed(admin, "search=GOOSE")] == [next(iter(found))]
    assert [*await missed(admin, "reason=undone")] == ["open the kitchen blind"]
    asked = (await admin.get("checkup?kind=asked_for"))["findings"]
    assert {one["things"][0]["entity_id"] for one in asked} == {"light.vivarium", "weather.home"}

    for text, entity_id in (("turn on the gooseneck lamp", "light.desk"), ("turn on the brewer", "switch.coffee")):
        assert options(found[text])[0] == entity_id
        await admin.post("learned-names", {"name": found[text]["fix"]["name"], "entity_id": entity_id}, status=201)
    for text in ("turn off the vivarium lamp", "what's the weather"):
        await admin.patch(f"devices/{options(found[text])[0]}", {"exposed": True})
    await admin.patch(f"satellites/{found['turn on the lights in here']['device_id']}", {"area_id": "hall"})
    for text in ("what is the capital of France", "open the kitchen blind", "turn on the patio"):
        await admin.delete(f"misses/{found[text]['id']}")
    await admin.delete("misses/999999", status=404)
    assert (await admin.get("misses?per_page=2"))["total"] == 0

    world.reset()
    assert (await world.say("turn on the gooseneck lamp")).commanded == {"light.desk": 1}
    assert (await world.say("turn off the vivarium lamp")).commanded == {"light.vivarium": 1}
    assert (await world.say("turn on the lights in here", room="hall")).commanded == {"light.hall": 1}
    await world.say("what is the capital of france?")
    assert [one["count"] for one in (await missed(admin)).values()] == [1]


async def test_names_and_memories_follow_the_rules_for_voice(world, admin):
    async def teach(name, entity_id, status):
        return await admin.post("learned-names", {"name": name, "entity_id": entity_id}, status=status)

    await teach("  Homework   light ", " Light.Desk", 201)
    assert (await world.say("turn on the homework light")).commanded == {"light.desk": 1}
    for name in ("floor lamp", "kitchen", "all lights", "off", "freezer", "homework light", "?!"):
        assert (await teach(name, "light.hall", 422))["detail"].startswith("name: ")
    await teach("homework light", "light.desk", 409)
    await teach("lizard light", "light.vivarium", 422)
    await teach("ghost", "light.gone", 404)
    (listed,) = (await admin.get("learned-names?search=DESK"))["items"]
    assert (listed["name"], listed["device"]["room"]) == ("Homework light", "Study")
    await admin.delete("learned-names?entity_id=light.desk&name=homework light")
    await admin.delete("learned-names?entity_id=light.desk&name=homework light", status=404)
    assert not (await world.say("turn off the homework light")).commanded

    await admin.post("memories", {"text": "The spare key is with Mrs Okafor"}, status=201)
    await admin.post("memories", {"text": "the spare key is with mrs okafor."}, status=409)
    for bad in (
        {"text": "the alarm code is 8620"},
        {"text": "..."},
        {"text": "x" * 301},
        {"text": "a", "user_id": "b"},
    ):
        await admin.post("memories", bad, status=422)
    assert "Okafor" in (await world.say("where is the spare key")).speech
    await world.say("remember that the bins go out on Tuesday")
    assert (await admin.get("memories"))["total"] == 2
    (key,) = (await admin.get("memories?search=Spare"))["items"]
    await admin.delete(f"memories/{key['id']}")
    assert "Okafor" not in (await world.say("what do you remember")).speech


async def test_the_checkup_finds_real_faults_and_devices_are_changed_in_home_assistant(world, admin):
    async def findings():
        found = (await admin.get("checkup"))["findings"]
        return {(one["kind"], *(thing["entity_id"] for thing in one["things"])) for one in found}

    usual = {("hidden_kind", "weather.home"), ("unspeakable", "switch.plug_5")}
    assert await findings() == usual
    entities, devices = er.async_get(world.hass), dr.async_get(world.hass)
    entities.async_update_entity("light.living_ceiling", area_id="bedroom")
    entities.async_update_entity("light.hall", area_id=None)
    await world.say("what time is it", room="study")
    devices.async_update_device(world.home.simulated.devices["study"], area_id=None)
    twins = {one for one in await findings() if one[0] == "duplicate"}
    assert [set(one[1:]) for one in twins] == [{"light.living_ceiling", "light.bedroom_ceiling"}]
    assert await findings() == usual | twins | {("no_room", "light.hall"), ("satellite_no_room",)}

    await admin.patch("devices/light.hall", {"area_id": "attic", "exposed": False}, status=422)
    await admin.patch("devices/light.hall", {"area_id": "hall"})
    await admin.patch("devices/light.living_ceiling", {"exposed": False})
    await admin.patch(f"satellites/{world.home.simulated.devices['study']}", {"area_id": "hall"})
    await admin.post("learned-names", {"name": "pond pump", "entity_id": "switch.plug_5"}, status=201)
    await admin.post("checkup/ignored", {"id": "hidden_kind:weather"})
    assert not await findings()
    assert (await world.say("turn on the lights", room="study")).commanded == {"light.hall": 1}
    await admin.delete("checkup/ignored")
    assert await findings() == {("hidden_kind", "weather.home")}

    for risky in ("lock.back", "alarm_control_panel.house", "cover.garage", "cover.gate"):
        await admin.patch(f"devices/{risky}", {"exposed": False})
        await admin.patch(f"devices/{risky}", {"exposed": True}, status=409)
    assert not (await world.say("open the garage door")).commanded
    await admin.patch("devices/cover.garage", {"exposed": True, "confirmed": True})
    assert (await world.say("open the garage door")).commanded == {"cover.garage": 1}

    await admin.patch("devices/lock.front", {"mark": "safe"}, status=422)
    assert not (await admin.patch("devices/script.goodnight", {"mark": "safe"}))["opaque"]
    assert (await admin.patch("devices/switch.coffee", {"mark": "risky"}))["risky"]
    assert (await world.say("turn on the coffee")).listens
    await admin.patch("devices/switch.coffee", {"mark": "none"})
    assert (await world.say("turn on the coffee")).commanded == {"switch.coffee": 1}

    everything = (await admin.get("devices?per_page=200"))["items"]
    assert [*dict.fromkeys(one["floor"] for one in everything)] == ["Ground Floor", "First Floor", None]
    assert (await admin.get("devices?per_page=7&page=2"))["items"] == everything[7:14]
    (plug,) = (await admin.get("devices?search=Pond garden&show=exposed"))["items"]
    assert (plug["learned_names"], plug["agents"]) == (["pond pump"], ["light-agent"])
    assert [one["name"] for one in (await admin.get("devices?area_id=-&show=risky&domain=lock"))["items"]] == [
        "Cellar Hatch"
    ]


@pytest.mark.parametrize("components", [WITH_PHONES])
async def test_a_persons_satellite_speaks_as_that_person(channels, world, admin):
    ann, devices = await channels.add_phone("Ann"), world.home.simulated.devices
    bob = await channels.add_phone("Bob")
    await admin.post("memories", {"text": "my passport is in the blue box", "user_id": ann.user.id}, status=201)
    assert [one["id"] for one in (await admin.get("satellites"))["owners"]] == ["person.ann", "person.bob"]
    await admin.patch(f"satellites/{devices['study']}", {"owner": "person.eve"}, status=422)
    await world.say("turn on the bedside lamp", room="study")
    await admin.patch(f"satellites/{devices['study']}", {"owner": "person.ann"})
    # The household's question stays the household's.
    (question,) = (await admin.get("approvals"))["approvals"]
    await admin.post(f"approvals/{question['id']}", {"option": "light.bedside_left"})
    assert (world.state("light.bedside_left"), world.hass.states.get("light.bedside_left").context.user_id) == (
        "on",
        None,
    )

    assert "blue box" in (await world.say("where is my passport", room="study")).speech
    assert "blue box" not in (await world.say("where is my passport", room="kitchen")).speech
    await world.say("send the shopping list to my phone", room="study")
    assert "oat milk" in ann.messages[0]
    await world.say("turn on the desk lamp", room="study")
    assert world.hass.states.get("light.desk").context.user_id == ann.user.id
    assert "blue box" not in (await world.say("where is my passport", room="study", user=bob.user)).speech

    # Her timer is not the kitchen's, and it rings at her device even if the dashboard answered for her.
    await world.say("set a timer", room="study")
    (question,) = (await admin.get("approvals"))["approvals"]
    await admin.post(f"approvals/{question['id']}", {"text": "ten minutes"})
    assert [(one.origin.user_id, one.origin.at_own_satellite) for one in pending(world.hub)] == [(ann.user.id, True)]
    await world.say("cancel the timer", room="kitchen")
    assert len(pending(world.hub)) == 1

    # The user's limits and the satellite's both hold.
    only = {"visibility": [{"rule_type": "area_include", "rule_value": "study"}]}
    for grants in ({"users": {ann.user.id: only}}, {"devices": {devices["study"]: only}}):
        await world.hub.restart({"grants": grants})
        assert not (await world.say("turn on the hall light", room="study")).commanded
    await world.hub.restart({"grants": {}})

    turn = {"text": "toggle the hall light", "device_id": devices["study"], "turn_id": "once"}
    await admin.post("chat", turn)
    await admin.patch(f"satellites/{devices['study']}", {"owner": "person.bob"})
    await admin.post("chat", turn)
    assert world.home.simulated.entities["light.hall"].commands == 1
    assert "blue box" not in (await world.say("where is my passport", room="study")).speech
    assert [one["device_ids"] for one in await admin.get("calendar/users")] == [[], [devices["study"]]]
    await admin.patch(f"satellites/{devices['study']}", {"owner": "household"})
    assert {one["owner"] for one in (await admin.get("satellites"))["satellites"]} == {None}
