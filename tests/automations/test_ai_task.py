"""The AI task entity."""

import json

from rig.scripted_model import call, fails, says
from tests.support.hub import eventually

GENERATE, SPEND = "ai_task.generate_data", "sensor.ha_agenthub_model_spend_today"
TASK = {"entity_id": "ai_task.ha_agenthub_ai_task", "task_name": "Dinner", "instructions": "Suggest a dinner."}
STRUCTURE = {
    "dish": {"description": "Its name", "required": True, "selector": {"text": None}},
    "minutes": {"required": True, "selector": {"number": {"min": 1, "max": 60}}},
    "vegan": {"selector": {"boolean": None}},
    "day": {"selector": {"date": None}},
}
SOUP = {"dish": "Soup", "minutes": 20}
MISFITS = [
    SOUP | {"minutes": 90},
    SOUP | {"vegan": "false"},
    SOUP | {"day": "soon"},
    SOUP | {"wine": "red"},
    {},
    "Soup",
]


async def test_text_and_data_come_from_the_model_and_change_nothing(automations, world, model, with_model, reconfigure):
    assert (await automations.refused(GENERATE, invalid=False, **TASK))[0] == "no_model"
    await reconfigure(with_model)

    turn_on = call("device_turn", targets=["light.desk"], state="on")
    model.script(says("<think>Hm.</think>\n# Soup\n\n- *Leeks*", calls=[turn_on]))
    assert (await automations.run(GENERATE, **TASK))["data"] == "# Soup\n\n- *Leeks*"
    assert ("tools" in model.requests[0], world.state("light.desk")) == (False, "off")
    await eventually(lambda: float(world.state(SPEND)) > 0)

    model.script(says(f"Here it is:\n```json\n{json.dumps(SOUP | {'vegan': None})}\n```"))
    assert (await automations.run(GENERATE, structure=STRUCTURE, **TASK))["data"] == SOUP
    assert (len(model.requests), "Its name" in model.requests[1]["messages"][0]["content"]) == (2, True)

    model.script(says('{"dish": "Soup"}'), says(json.dumps(SOUP)))
    assert (await automations.call(GENERATE, structure=STRUCTURE, **TASK))["data"] == SOUP
    assert "minutes" in model.requests[-1]["messages"][-1]["content"]
    for misfit in MISFITS:
        model.requests.clear()
        model.default = says(json.dumps(misfit))
        key, _ = await automations.refused(GENERATE, invalid=False, structure=STRUCTURE, **TASK)
        assert (key, len(model.requests)) == ("wrong_structure", 2), misfit

    for model.default in (fails(500), says("Sou", finish="length")):
        assert (await automations.refused(GENERATE, invalid=False, **TASK))[0] == "model_failed"
    model.requests.clear()
    await automations.call("switch.turn_on", entity_id="switch.ha_agenthub_local_only", respond=False)
    assert ((await automations.refused(GENERATE, invalid=False, **TASK))[0], model.requests) == ("local_only", [])
