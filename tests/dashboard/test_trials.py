import asyncio

from rig.scripted_model import call, calls, says


async def test_a_model_and_a_setting_are_tried_and_one_is_switched_to(screen, world, admin, model):
    await admin.put("llm-providers/custom-openai", {"base_url": model.url, "model": "scripted"})
    await admin.put("settings", {"models.deadline_s": 90, "filler.enabled": False})
    model.default = calls(call("device_turn", devices=["light.desk"], state="on"))
    for text in "it's like a <b>cave</b> in here", "turn on the coffee machine", "turn on the coffee machine":
        await world.say(text, room="study")
    model.script(
        model.default,
        says(calls=[call("device_turn", devices=["light.hall"], state="on")], gate=(gate := asyncio.Event())),
    )

    await screen.open("/history/trials")
    await screen.fill({"Model": "custom_openai/other", "Ask the models": True})
    await screen.check("trial-form")
    await screen.press("Try it")
    await screen.shows("2 of 3 turns")
    await screen.check("trial-running")
    gate.set()
    await screen.shows("1 of 3 turns would change")
    await screen.shows("it's like a <b>cave</b> in here")
    await screen.shows("Hall Light")
    await screen.check("trial-result")
    await admin.put("settings", {"language": "en"})
    await screen.press("Switch to this")
    with screen.refused(412):
        await screen.press("Switch")
        await screen.shows("changed since this trial")
    await screen.press("Cancel")

    await screen.press("Try something else")
    await screen.fill({"What to try": "A change in JSON", "Change": "{risk"})
    await screen.press("Try it")
    await screen.shows("This is not JSON")
    await screen.fill({"What to try": "A setting", "Setting": "Risk: Also risky", "New value": ["Coffee Machine"]})
    await screen.press("Try it")
    await screen.shows("None of 3 turns would change")
    await screen.press("Switch to this")
    await screen.press("Switch")
    await screen.shows("In use")

    await screen.press("Language")
    await screen.press("Try it first")
    await screen.press("Try it")
    await screen.shows("Coffee Machine")
    await screen.shows("None of 3 turns would change")
