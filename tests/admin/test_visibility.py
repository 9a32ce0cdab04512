"""What agents see, and how names are matched: each change counts from the next spoken turn."""

from homeassistant.components.homeassistant.exposed_entities import async_expose_entity


def rules(**values):
    return [{"rule_type": rule_type, "rule_value": value} for rule_type, value in values.items()]


async def test_rules_and_switches_bind_the_next_turn(world, admin):
    path = "entity-visibility/light-agent"
    assert await admin.get(path) == [*rules(domain_include="light"), *rules(domain_include="switch")]
    assert await admin.put(path, {"rules": rules(area_exclude="Den")}) == {"agent_id": "light-agent", "rules_count": 1}
    assert not (await world.say("turn on the desk lamp")).commanded
    assert (await world.say("turn on the hall light")).commanded == {"light.hall": 1}
    seen = (await admin.get("agents/visibility-summary"))["summary"]["light-agent"]
    assert (seen["domains"], seen["excluded_areas"], seen["has_rules"]) == (["light", "switch"], ["study"], True)

    for bad in (
        rules(entity_exclude="light.desk"),
        rules(area_exclude="stdy"),
        rules(entity_include="desk lamp"),
        rules(domain_exclude="Switches"),
        rules(device_class_exclude="garages"),
    ):
        assert "rule_" in str((await admin.put(path, {"rules": bad}, status=422))["detail"])
    await admin.put("entity-visibility/nobody", {"rules": []}, status=404)
    assert await admin.get(path) == rules(area_exclude="study")
    await admin.put(path, {"rules": []})
    assert (await world.say("turn on the desk lamp")).commanded == {"light.desk": 1}

    await admin.put("agents/light-agent", {"enabled": False})
    assert not (await world.say("turn off the desk lamp")).commanded
    listed = {agent["agent_id"]: agent for agent in (await admin.get("agents"))["agents"]}
    assert (listed["light-agent"]["name"], listed["light-agent"]["enabled"]) == ("Light", False)
    await admin.put("agents/light-agent", listed["light-agent"] | {"enabled": True})
    assert (await world.say("turn off the desk lamp")).commanded == {"light.desk": 1}


async def test_the_map_moves_one_domain_or_class_and_nothing_else(world, admin):
    async def read():
        found = await admin.get("domain-agent-map")
        return {row["domain"]: set(row["agents"]) for row in found["domains"]}, found["device_class_agents"]

    await admin.post("custom-agents", {"name": "all-seeing"})
    expected, _ = await read()
    assert expected["switch"] == {"light-agent", "custom-all-seeing"}
    for domain, agents in (
        ("switch", []),
        ("light", ["general-agent"]),
        ("scene", ["cover-agent"]),
        ("switch", ["custom-all-seeing", "scene-agent"]),
        ("scene", ["scene-agent"]),
        ("switch", []),
    ):
        await admin.put("domain-agent-map", {"domain": domain.upper(), "agent_ids": agents})
        expected[domain] = set(agents)
        assert (await read())[0] == expected
    await admin.put("domain-agent-map", {"domain": "light", "agent_ids": ["nobody"]}, status=422)
    assert not (await world.say("turn on the coffee machine")).commanded
    assert (await world.say("turn on the desk lamp")).commanded == {"light.desk": 1}

    _, classes = await read()
    for name, agents in (("garage", []), ("temperature", ["cover-agent"]), ("battery", ["climate-agent"])):
        await admin.put("domain-agent-map/device-class", {"device_class": name, "agent_ids": agents})
        classes[name] = agents
        assert (await read())[1] == classes
    await admin.put("domain-agent-map/device-class", {"device_class": "unheard_of", "agent_ids": []}, status=422)
    refused = await world.say("open the garage door")
    assert (refused.commanded, refused.listens) == ({}, False)
    assert (await world.say("close the bedroom curtains")).commanded == {"cover.curtains": 1}
    assert (await admin.get("entity-index/match-preview?q=side gate motor&agent_id=cover-agent"))["hybrid"]
    await admin.put("domain-agent-map/device-class", {"device_class": "garage", "agent_ids": ["cover-agent"]})
    assert (await world.say("open the garage door")).commanded == {"cover.garage": 1}


async def test_a_weight_makes_its_matches_act_ask_or_fail_as_the_preview_shows(world, admin):
    async def outcome(name):
        world.reset()
        picked = (await admin.get("entity-index/match-preview", params={"q": name}))["deterministic"]
        answer = await world.say(f"turn on the {name}")
        assert (answer.listens, list(answer.commanded)) == (
            picked["asks_first"],
            [picked["entity_id"]] if picked["entity_id"] and not picked["asks_first"] else [],
        )
        return "asks" if answer.listens else "acts" if answer.commanded else "fails"

    usual = (await admin.get("entity-matching-weights"))["weights"]
    assert usual["weight.phonetic"] == "0.15"
    for name, signals in (
        ("cofee machine", ("levenshtein", "jaro_winkler", "phonetic")),
        ("worktop light", ("alias",)),
    ):
        assert await outcome(name) == "acts"
        for weight, expected in (("0.05", "asks"), (0, "fails")):
            await admin.put("entity-matching-weights", {f"weight.{one}": weight for one in signals} | {"other": 1})
            assert await outcome(name) == expected
            assert await outcome("desk lamp") == "acts"
        await admin.put("entity-matching-weights", {"items": usual})
    refusal = await admin.put("entity-matching-weights", {"weight.alias": 0, "weight.phonetic": "7"}, status=422)
    assert refusal["detail"].startswith("weight.phonetic")
    assert (await admin.get("entity-matching-weights"))["weights"] == usual


async def test_the_index_is_listed_counted_and_previewed(home, admin):
    lights = next(group for group in (await admin.get("entities"))["domains"] if group["name"] == "light")
    assert next(area for area in lights["areas"] if area["name"] == "Study")["entities"] == [
        {"entity_id": "light.desk", "friendly_name": "Desk Lamp", "exposed": True},
        {"entity_id": "light.vivarium", "friendly_name": "Vivarium Lamp", "exposed": False},
    ]
    for query, reason in (
        ("q=vivarium lamp", "filtered_out"),
        ("q=desk lamp&agent_id=cover-agent", "filtered_out"),
        ("q=trampoline", "unknown"),
        ("q=%25_'&domain=camera", "no_entities_of_allowed_domains"),
    ):
        assert (await admin.get(f"entity-index/match-preview?{query}"))["diagnostics"]["reason"] == reason
    both = await admin.get("entity-index/match-preview?q=Bedside lamp&agent_id=light-agent&domain=light")
    assert {one["entity_id"] for one in both["hybrid"]} == {"light.bedside_left", "light.bedside_right"}
    assert both["deterministic"]["metadata"]["resolution_path"] == "ambiguous"
    assert 0 < both["hybrid"][1]["score"] <= both["hybrid"][0]["score"] < 1

    before = await admin.get("entity-index/stats")
    async_expose_entity(home.hass, "conversation", "light.vivarium", True)
    assert await admin.post("entity-index/refresh") == {"status": "ok", "count": before["count"] + 1}
    after = await admin.get("entity-index/stats")
    assert after["domains"]["light"] == before["domains"]["light"] + 1
    assert after["last_refresh"] > before["last_refresh"]
