"""The routes of profiles."""

from agenthub.core.logs import REDACTED

KIDS = "config/recipes/kids-room"


async def test_a_profile_is_checked_stored_chosen_and_deleted(api, home, voice):
    mia, study = await home.hass.auth.async_create_user("Mia"), home.simulated.devices["study"]
    entrypoints = {"satellites": ["study satellite"], "rooms": ["Bedroom"], "users": ["mia"], "names": ["Kids’ Room"]}
    headers = {"*": {"header_mutation": {"update": {"X-Key": "hunter2"}}}}
    kids = {"entrypoints": entrypoints, "reach": "listed", "rooms": ["Living Room"], "policies": headers}

    for change, fault in {
        "entrypoints.rooms: there is no room Nursery": {"entrypoints": {"rooms": ["Nursery"]}},
        "entrypoints.users: there is no user Bo": {"entrypoints": {"users": ["Bo"]}},
        "there is no agent custom-cook": {"agents": ["custom-cook"]},
        "there is no entity light.none": {"entities": ["light.none"]},
        "there is no vector store vs_1": {"policies": {"*": {"rag": {"vector_store_ids": ["vs_1"]}}}},
        "there is no action lock.open": {"policies": {"*": {"tools": {"block": ["lock.open"]}}}},
        "limit nothing while reach is home": {"reach": "home"},
        "holds the provider's key": {"policies": {"*": {"header_mutation": {"delete": ["Authorization"]}}}},
        "X-A": {"policies": {"*": {"header_mutation": {"add": {"X-A": "one\r\nX-B: two"}}}}},
    }.items():
        assert change in (await api.write("PUT", KIDS, kids | fault, status=400))["error"]["message"]
    checked = await api.post("config/recipes/validate", {"name": "Kids' Room", "recipe": kids})
    tidy = {"satellites": [study], "rooms": ["bedroom"], "users": [mia.id], "names": ["kids-room"]}
    assert (checked["recipe"]["entrypoints"], checked["changed"]) == (tidy, True)
    by_alias = await api.post("config/recipes/validate", {"name": "x", "recipe": kids | {"rooms": ["Den"]}})
    assert by_alias["recipe"]["rooms"] == ["study"]
    await api.get(KIDS, status=404)
    await api.put(KIDS, kids, status=428)
    await api.put(KIDS, kids, headers={"If-Match": '"old"'}, status=412)
    assert (await api.write("PUT", KIDS, kids))["etag"] == checked["candidate_etag"]
    twin = await api.write("PUT", "config/recipes/twin", {"entrypoints": {"rooms": ["bedroom"]}}, status=400)
    assert "both kids-room and twin" in twin["error"]["message"]

    operator = await api.with_role("operator")
    read = await operator.get(KIDS)
    assert read["policies"]["*"]["header_mutation"]["update"] == {"X-Key": REDACTED}
    written = await operator.write("PUT", KIDS, read | {"models": "local"})
    assert "no model in the house" in written["warnings"][0]["message"]
    listed = await api.get("config/recipes")
    assert [(one["name"], one["is_default"]) for one in listed["recipes"]] == [("default", True), ("kids-room", False)]
    assert listed["recipes"][1]["policies"]["*"]["header_mutation"]["update"] == {"X-Key": "hunter2"}
    assert listed["models"] == [{"name": "openai/scripted", "is_in_the_house": False}]
    assert [one["id"] for one in (await api.get("/v1/models"))["data"]] == ["default", "kids-room"]

    async def outcomes(**fields):
        return [(await voice.say(f"turn on the {name} lamp", **fields))["outcome"] for name in ("floor", "desk")]

    for fields in ({"device_id": study}, {"area_id": "bedroom"}, {"user_id": mia.id}, {"profile": "KIDS' room"}):
        assert await outcomes(**fields) == ["done", "no_target"], fields
    assert await outcomes() == ["done", "done"]
    for name in ("desk lamp", "freezer"):
        speech = (await voice.say(f"turn on the {name}", area_id="bedroom"))["speech"]
        assert speech == f"Sorry, I can't find {name} among the devices that can be used from here."
    await api.write("PUT", "config/recipes/default", {"agents": ["timer-agent"], "models": "none"})
    assert ("done" in await outcomes(), await outcomes(profile="kids-room")) == (False, ["done", "no_target"])

    for listed in ([], ["button.feeder"]):
        await api.write("PUT", "config/recipes/default", {"reach": "room", "entities": listed})
        reply = await voice.say("press the cat feeder", area_id="kitchen")
        assert [one["entity_id"] for one in reply["targets"] if one["success"]] == listed, reply

    await api.write("DELETE", "config/recipes/default", status=409)
    await api.write("DELETE", KIDS, status=409)
    await api.write("PUT", KIDS, {})
    await api.delete(KIDS, status=428)
    await api.write("DELETE", KIDS)
    await api.write("DELETE", KIDS, status=404)
    assert len((await api.get("observability/audit?action=recipe.delete"))["entries"]) == 5


async def test_a_write_of_the_whole_config_cannot_miss_its_room_unnoticed(api, home):
    def kids(**fields):
        return {"profiles": {"kids": fields}}

    for kind, name in {"rooms": "Bedroom", "satellites": "nursery", "users": "mia"}.items():
        for method, path in ("PATCH", "config"), ("PUT", "config"), ("POST", "config/validate"):
            error = (await api.write(method, path, kids(entrypoints={kind: [name]}), status=400))["error"]
            assert [one["path"] for one in error["details"]["faults"]] == [f"profiles.kids.entrypoints.{kind}"]
    doubtful = kids(agents=["custom-cook"], policies={"*": {"tools": {"block": ["lock_set"]}}}) | {
        "agents": {"custom-cook": {"prompt": "Cook."}},
        "risk": {"risky_entities": ["switch.coffee", "switch.cofee"]},
        "grants": {"users": {"mia": {"actions": []}}, "devices": {"nursery": {"actions": []}}},
    }
    assert [one["message"] for one in (await api.write("PATCH", "config", doubtful))["warnings"]] == [
        f"there is no {one}" for one in ("action lock_set", "entity switch.cofee", "device nursery", "user mia")
    ]

    # What has left the home since does not stand in the way of another change, or of going back.
    mia = await home.hass.auth.async_create_user("Mia")
    version = (await api.write("PATCH", "config", kids(entrypoints={"users": [mia.id]})))["version"]
    await home.hass.auth.async_remove_user(mia)
    assert (await api.write("PATCH", "config", kids(title="Kids")))["warnings"] == []
    await api.write("PATCH", "config", kids(entrypoints=None))
    (warning,) = (await api.write("POST", "config/rollback", {"version": version}))["warnings"]
    assert warning["path"] == "profiles.kids.entrypoints.users"


async def test_a_guard_is_probed_only_with_the_permission_to_classify(api):
    viewer, body = await api.with_role("viewer"), {"binding": {"recipe": "default"}, "configuration": {}}
    for kind in ("response_jailbreak", "hallucination"):
        await viewer.post(f"plugins/{kind}/preview", body)
        await viewer.post(f"plugins/{kind}/preview", body | {"mode": "probe"}, status=403)
