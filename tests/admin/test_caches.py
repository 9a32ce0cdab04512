"""Browsing, removing, exporting and importing the caches."""

import asyncio
import json
from io import BytesIO

import aiohttp
import pytest

from rig.scripted_model import call, calls, says
from tests.support.hub import ADMIN_TOKEN
from tests.support.voice import break_database, mend_database, sql

CAVE, GLOWY, STORY = "it's like a cave in here", "turn the desk lamp all glowy", "set the mood for a story"
LAMP_ON = calls(call("device_turn", devices=["light.desk"], state="on"))
MIB = 1024 * 1024


@pytest.fixture
async def cost(world, model):
    """Gives the number of model calls that a sentence takes, and what it moved."""
    await world.hub.restart(model.settings)
    model.default = says("No idea.")

    async def say(text, **options):
        world.reset()
        before = len(model.requests)
        answer = await world.say(text, **options)
        return len(model.requests) - before, set(answer.commanded)

    return say


def envelope(**tiers):
    return {"format_version": 4, "schema_version": 4, "tiers": tiers}


def route(text, agent="light-agent", **fields):
    return {"query_text": text, "language": "en", "agent_id": agent} | fields


def original(text, service="light/turn_on", entity_id="light.desk", data=None, **fields):
    action = {"service": service, "entity_id": entity_id, "service_data": data or {}}
    return route(text, response_text="Done.", cached_action=action, origin_area_id="study") | fields


def planned(text, *steps):
    return route(text, agents=["light-agent"], plan=steps)


def turn(name, state="on", **fields):
    return {"action": "device.turn", "target": {"name": name}, "args": {"state": state}} | fields


async def upload(admin, content, status=200, **fields):
    form = aiohttp.FormData(fields)
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    form.add_field("file", BytesIO(data), filename="cache.json")
    return await admin.post("cache/import", data=form, status=status)


async def texts(admin, **query):
    return [one["query_text"] for one in (await admin.get("cache/entries", params=query))["entries"]]


async def test_what_a_model_taught_is_listed_exported_removed_and_brought_back(world, admin, model, cost):
    await world.say("call the floor lamp the beanpole")
    assert sql(world.hub.data_dir, "SELECT name FROM learned_names")
    model.script(LAMP_ON, LAMP_ON, LAMP_ON)
    for text in (CAVE, STORY, GLOWY, GLOWY):
        await cost(text, room="study")
    stats = await admin.get("cache/stats")
    assert [stats["action"][key] for key in ("count", "hits", "stale")] == [3, 1, 0]
    page = await admin.get("cache/entries?tier=Action&per_page=2")
    assert (page["total"], [one["query_text"] for one in page["entries"]]) == (3, [GLOWY, STORY])
    assert await texts(admin, tier="action", per_page=2, page=2) == [CAVE]

    exported = await admin.get("cache/export")
    last_use = next(one for one in exported["tiers"]["action"] if one["query_text"] == GLOWY)
    assert last_use["response_text"] == "Turned on Desk Lamp."
    assert last_use["cached_action"] == {"service": "light/turn_on", "entity_id": "light.desk", "service_data": {}}
    assert [*(await admin.get("cache/export?tier=routing"))["tiers"]] == ["routing"]

    await admin.delete(f"cache/entries/{page['entries'][0]['id']}?tier=action")
    await admin.delete(f"cache/entries/{page['entries'][0]['id']}?tier=action", status=404)
    assert await cost(GLOWY) == (1, set())
    assert (await admin.post("cache/flush", {"tier": "action"}))["removed"] == {"action": 2}
    assert await texts(admin) != []
    await admin.post("cache/flush")
    assert await texts(admin) == []

    # No turn has loaded the learned name yet, and it is part of what an entry must fit.
    await world.hub.restart()
    for _ in range(2):
        report = (await upload(admin, exported, mode="replace"))["tiers"]
        assert [(one["imported"], one["warnings"]) for one in report.values()] == [(3, []), (3, [])]
        exported = await admin.get("cache/export")
    assert await cost(GLOWY) == (0, {"light.desk"})
    assert await cost(CAVE, room="hall") == (0, {"light.hall"})
    assert await cost(STORY, room="study") == (0, {"light.desk"})
    assert (await cost(STORY, room="bedroom"))[1] == set()

    switched_off = {tier: one | {"enabled": False} for tier, one in (await admin.get("cache/stats")).items()}
    await admin.put("settings/cache.enabled", {"value": "false"})
    model.script(LAMP_ON)
    assert await cost("make the desk lamp all shiny") == (1, {"light.desk"})
    assert await cost(GLOWY) == (1, set())
    assert await admin.get("cache/stats") == switched_off
    assert (await admin.get("health/extended"))["cache"]["status"] == "disabled"
    judge = {"temperature": 0.2, "max_tokens": 2000}
    await admin.put("settings", {"cache.enabled": True} | {f"cache.validator.{key}": judge[key] for key in judge})
    assert await cost(GLOWY) == (0, {"light.desk"})
    assert (await admin.post("cache/validate"))["checked"] == 3
    assert judge.items() <= model.requests[-1].items()

    await admin.put("agents/light-agent", {"temperature": 0.9})
    assert (await admin.get("cache/stats"))["action"]["stale"] == 3


async def test_only_safe_entries_of_a_file_are_taken_and_they_serve_the_next_turn(world, admin, model, cost):
    await world.hub.restart({"local_parser": False})
    taken = {
        "light.desk": original(GLOWY),
        "light.floor_lamp": original("floor lamp off", "light/turn_off", "light.floor_lamp", agent_id="general-agent"),
        "light.spots": original("whack the spots to 40%", "light/turn_on", "light.spots", {"brightness": 102}),
        "cover.curtains": original("yank the bedroom curtains shut", "cover/close_cover", "cover.curtains"),
        "light.hall": original("mach mal flott das Hall Light an", entity_id="light.hall", language="de-DE"),
        "switch.coffee": planned("turn the coffee machine all bubbly", turn("Coffee Machine", agent="custom-gone")),
    }  # fmt: skip
    skipped = [
        (original("turn it on"), "pronoun"),
        (original("turn on the light"), "depends on the room"),
        (original("turn on the ceiling light", entity_id="light.bedroom_ceiling"), "not clearly"),
        (original("turn on the kitchen lights", entity_id="light.spots"), "do not name"),
        (original("turn on the floor lamp"), "do not name"),
        (original("turn on the desk lamp and the floor lamp"), "only a part"),
        (original("turn on the desk lamp and the kitchen lights"), "only a part"),
        (original("turn off the desk lamp"), "not clearly"),
        (original("desk lamp to 20%", data={"brightness_pct": 90}), "not clearly"),
        (original("turn on the desk lamp", data={"flash": "long"}), "no counterpart"),
        (original("unlock the front door", "lock/unlock", "lock.front"), "risky"),
        (original("open the garage door", "cover/open_cover", "cover.garage"), "risky"),
        (original("run goodnight", "script/turn_on", "script.goodnight"), "risky"),
        (original("unlock the cellar hatch 73914", "lock/unlock", "lock.safe"), "code"),
        (original("don't turn on the desk lamp"), "negated"),
        (original("is the desk lamp on"), "question"),
        (original("turn on the desk lamp in ten minutes"), "later"),
        (original("turn on the vivarium lamp", entity_id="light.vivarium"), "not exposed"),
        (original("turn the desk lamp red"), "otherwise"),
        (original("toggle the desk lamp"), "otherwise"),
        (original("find robbie", "vacuum/start", "vacuum.robbie"), "only name"),
        (original("turn on the desk lamp and play jazz"), "only a part"),
        (original("tell Anna to turn on the desk lamp"), "message"),
        (original("ask grandma to turn on the desk lamp"), "message"),
        (original("sag Anna sie soll Desk Lamp einschalten", language="de"), "message"),
        (original("the desk lamp"), "only name"),
        (original("włącz desk lamp", language="pl"), "grammar"),
        (original(GLOWY.upper()), "same words"),
        (planned("turn it on", turn("Desk Lamp")), "pronoun"),
        (planned("turn the desk lamp all shiny", turn("Desk Lamp"), turn("Coffee Machine")), "not clearly"),
        (planned("toggle the desk lamp", *[turn("Desk Lamp", "toggle")] * 2), "twice"),
        (planned("turn on the vivarium lamp", turn("Vivarium Lamp")), "not exposed"),
        (planned("front door sesame", turn("Front Door", action="lock.set", args={"command": "unlock"})), "risky"),
        (planned("zap the desk lamp", turn("Desk Lamp", action="device.zap")), "action"),
        (planned("zap the desk lamp", turn("Desk Lamp", "zapped")), "arguments"),
        ({"query_text": "lamp"}, "language: Field required"),
        (7, "not an object"),
    ]
    helper = "what is our little helper up to"
    routes = [route(helper, "vacuum-agent"), route("lamp", "x"), route("stop it")]
    routes += [route(text, "general-agent") for text in ("who wrote Hamlet", "lamp on", "set an egg timer")]
    content = envelope(action=[*taken.values(), *(entry for entry, _ in skipped)], routing=routes)
    report = (await upload(admin, json.dumps(content, ensure_ascii=False).encode("utf-8-sig")))["tiers"]
    reasons = dict(one.split(": ", 1) for one in report["action"]["warnings"])
    wrong = [
        (number, given)
        for number, (_, reason) in enumerate(skipped, len(taken) + 1)
        if reason not in (given := reasons.pop(f"entry {number}", ""))
    ]
    assert (wrong, reasons) == ([], {})
    assert [(one["imported"], one["skipped"]) for one in report.values()] == [(6, len(skipped)), (2, 4)]
    assert sorted(await texts(admin)) == [helper, "who wrote Hamlet"]

    for entity_id, entry in taken.items():
        assert await cost(entry["query_text"], room="kitchen", language=entry["language"]) == (0, {entity_id})
    assert {one["path"] for one in (await admin.get("traces"))["traces"]} == {"cache"}
    await cost(helper, room="kitchen")
    assert "vacuum.robbie" in str(model.requests[0])


async def test_a_search_is_plain_text_and_a_bad_file_changes_nothing(hub, admin):
    kept = ["100% glow", "a_b", 'Joe\'s "den"', "ΦΩΣ Straße", "100 axb Joes"]
    await upload(admin, json.dumps(envelope(routing=[*map(route, kept)])).encode("utf-16"), tiers=" Routing ")
    for search, found in {"%": 0, "_": 1, "'": 2, '"DEN"': 2, "φως STRASSE": 3}.items():
        assert await texts(admin, search=search) == [kept[found]]

    other = envelope(routing=[route("another")], action=[original(GLOWY)])
    bad = (b"", b"\xff\x00\xfe", json.dumps(other).encode()[:-2], [], other | {"format_version": 3})
    huge = envelope(routing=[route("another"), route("x" * MIB)])
    bad += (huge, json.dumps(other).encode() * 2, b'{"tiers": {"action": [' + b"[" * 100_000, {"tiers": other["tiers"]})
    for content in (*bad, envelope(), envelope(response=[]), envelope(routing={}), {"format_version": 4}):
        await upload(admin, content, 400, mode="replace")
    await upload(admin, other, 422, mode="overwrite")
    await upload(admin, other, 422, tiers="response")
    await upload(admin, b" " * (50 * MIB + 1), 413, mode="replace")
    assert len((await upload(admin, envelope(routing=[{}]), mode="replace"))["warnings"]) == 2
    break_database(hub.data_dir, "INSERT ON cache_entries WHEN new.tier = 'action'")
    await upload(admin, other, 500, mode="replace")
    mend_database(hub.data_dir)
    assert sorted(await texts(admin)) == sorted(kept)

    reader, writer = await asyncio.open_connection("127.0.0.1", hub.port)
    head = f"Host: hub\r\nAuthorization: Bearer {ADMIN_TOKEN}\r\nContent-Length: {51 * MIB}"
    writer.write(f"POST /api/admin/cache/import HTTP/1.1\r\n{head}\r\n\r\n".encode())
    assert b" 413 " in await reader.readline()
    writer.close()

    await hub.restart({"cache.routing.max_entries": 2})
    report = await upload(admin, envelope(routing=[*map(route, ("a lamp", "a fan", "a blind"))]), mode="Replace")
    assert report["tiers"]["routing"]["warnings"] == ["entry 3: the tier is full at cache.routing.max_entries"]
    assert sorted(await texts(admin)) == ["a fan", "a lamp"]

    # Its entries lie across the pieces in which it is read, and its versions come last.
    long = envelope(routing=[*[{"note": "é" * 9999}] * 150, route("a café")], action=[])
    long = json.dumps(dict(reversed(long.items())), indent=2, ensure_ascii=False).replace("\n", "\r\n")
    report = await upload(admin, long.encode(), mode="replace")
    assert ([one["skipped"] for one in report["tiers"].values()], await texts(admin)) == ([150, 0], ["a café"])
