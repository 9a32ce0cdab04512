"""Nothing that a release offered is gone, and no migration has been edited."""

import copy
import json

from rig.compatibility.breaks import FIXED, breaks
from rig.compatibility.interfaces import describe
from tests.compatibility.records import RELEASES, recorded
from tests.support.hub import Hub
from tests.support.manage import Client

TEXT = {"type": "string"}
REMOVE = object()
# A place in the first release's record, with `|` between its keys; what is put there; and the break, if it is one.
CHANGES = [
    ("entrances|GET /api/v1/storage/memories", REMOVE, "GET /api/v1/storage/memories: removed"),
    ("entrances|GET /api/v1/storage/memories|x-fixed|permission", "admin", "its permission changed"),
    ("entrances|GET /api/v1/storage/memories|takes|properties|query limit", REMOVE, "query limit: removed"),
    ("entrances|GET /api/v1/storage/memories|takes|properties|query limit", TEXT, "retyped from integer to string"),
    ("entrances|GET /api/v1/storage/memories|takes|properties|query limit|maximum", 9, "narrowed by maximum"),
    ("entrances|GET /api/v1/storage/memories|takes|required", ["query limit"], "query limit: newly required"),
    ("entrances|GET /api/v1/storage/memories|gives|properties|200 application/json", REMOVE, "json: removed"),
    ("schemas|MemoryView|properties|content", REMOVE, "memories[].content: removed"),
    ("schemas|MemoryView|properties|content", {"type": "integer"}, "content: retyped"),
    ("schemas|MemoryView|properties|content", {"anyOf": [TEXT, {"type": "null"}]}, "to string or null"),
    ("schemas|MemoryView|properties|created_at", TEXT, "no longer a date-time"),
    ("schemas|MemoryView|properties|scope|enum", ["user"], "the value 'household' is removed"),
    ("schemas|Invalidation|required", ["selector", "dry_run"], "dry_run: newly required"),
    ("schemas|Partition|properties|room", TEXT, "room: retyped from string or null to string"),
    ("schemas|Config.RiskConfig|properties|confirm|enum", ["always", "inferred"], "config takes .risk.confirm"),
    ("schemas|Config.KnowledgeBase|properties|enabled", REMOVE, "knowledge_bases[].enabled: removed"),
    ("entrances|socket /ws/conversation|gives|properties|done", REMOVE, "done: removed"),
    ("entrances|service announce", REMOVE, "service announce: removed"),
    ("entrances|service ask|takes|properties|agent", REMOVE, "agent: removed"),
    ("entrances|service ask|takes|properties|may_approve|enum", ["text"], "the value 'switch' is removed"),
    ("entrances|service ask|takes|required", ["text", "agent"], "agent: newly required"),
    ("entrances|services.yaml ask|takes|properties|area_id|type", "text", "retyped from area to text"),
    ("entrances|event ha_agenthub_timer_fired", REMOVE, "timer_fired: removed"),
    ("entrances|event ha_agenthub_alarm_fired|gives|properties|due", REMOVE, "due: removed"),
    ("entrances|plugin Plugin.on_stop", REMOVE, "on_stop: removed"),
    ("entrances|plugin Plugin.action|takes|properties|risky", {"type": "bool"}, "retyped from bool or null to bool"),
    ("entrances|plugin Plugin.agent|takes|properties|name|x-fixed|position", 1, "its position changed"),
    ("entrances|plugin Plugin.agent|takes|required", ["name", "description", "prompt"], "prompt: newly required"),
    ("entrances|plugin Plugin.states|x-fixed|being async", False, "its being async changed"),
    ("entrances|plugin TurnEnded|gives|properties|speech", REMOVE, "speech: removed"),
    ("entrances|command agenthub connect|takes|properties|--new-key", REMOVE, "--new-key: removed"),
    ("entrances|command agenthub connect|takes|required", ["argument 1"], "argument 1: newly required"),
    ("entrances|variables|takes|properties|AGENTHUB_PORT", REMOVE, "AGENTHUB_PORT: removed"),
    ("entrances|migration 0003_memories.sql|x-fixed|text", "edited", "its text changed"),
    ("entrances|GET /api/v1/weather", {}, None),
    ("entrances|migration 9999_later.sql", {FIXED: {"text": "new"}}, None),
    ("entrances|GET /api/v1/storage/memories|takes|properties|query order", TEXT, None),
    ("entrances|GET /api/v1/storage/memories|takes|properties|query limit", {"type": "number", "maximum": 999}, None),
    ("schemas|MemoryView|properties|language", TEXT, None),
    ("schemas|MemoryView|properties|scope|enum", ["household", "user", "room"], None),
    ("schemas|MemoryView|properties|person", TEXT, None),
    ("schemas|Invalidation|required", REMOVE, None),
    ("entrances|plugin Plugin.action|takes|properties|hidden", {"type": "bool"}, None),
]


async def test_nothing_that_a_release_offered_is_broken(tmp_path, socket_enabled):
    hub = Hub(tmp_path)
    try:
        await hub.start(wait_until_ready=False)
        present = json.loads(describe(await Client(hub).get("/openapi.json")).text())
    finally:
        await hub.stop()
    found = [f"{one.name}: {fault}" for one in RELEASES for fault in breaks(recorded(one, "interfaces"), present)]
    assert not found, "\n".join(found)


def test_each_kind_of_break_is_caught_and_additions_pass(subtests):
    whole = recorded(RELEASES[0], "interfaces")
    about = ("/storage/memories", "/invalidate")
    old = whole | {"entrances": {k: v for k, v in whole["entrances"].items() if " /api" not in k or k.endswith(about)}}
    for place, value, told in CHANGES:
        section, name, *_ = keys = place.split("|")
        new = old | {section: old[section] | {name: copy.deepcopy(old[section].get(name))}}
        parent = new
        for key in keys[:-1]:
            parent = parent[key]
        parent.pop(keys[-1]) if value is REMOVE else parent.update({keys[-1]: value})
        with subtests.test(place):
            found = breaks(old, new)
            assert any(told in one for one in found) if told else not found, found
