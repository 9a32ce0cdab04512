from rig.scripted_model import says


async def test_the_budget_is_set_in_settings_and_shown_at_home(screen, world, admin, model):
    await admin.put("llm-providers/custom-openai", {"base_url": model.url, "model": "scripted"})
    await admin.put("settings", {"models.deadline_s": 90, "filler.enabled": False})
    model.default = says("They float.")
    await world.say("tell me about otters")
    await screen.open("/settings/budget")
    await screen.shows("Not counted, for want of a price: custom_openai/scripted")
    await screen.fill({"Most to spend in a day": 0.05, "Most for each new chat or task": 2})
    await screen.press("Save")
    await screen.shows("$0.05 left")
    await screen.check("settings-budget")
    await screen.press("Set a price")
    await screen.fill({"Input": 1000, "Output": 0})
    await screen.press("Save")
    await screen.shows("$1000.00 in")
    await world.say("tell me about seals")
    await screen.open()
    await screen.shows("Today's budget is used up")
    await screen.shows("of $0.05")
    await screen.check("home-budget")

    await screen.open("/settings/tasks")
    await screen.fill({"Hosts that may be called back": "https://Hooks.example/done\n\n192.0.2.5:8123"})
    await screen.press("Save")
    await screen.shows("Saved")
    await screen.check("settings-tasks")
    [hosts] = [one for one in (await admin.get("settings"))["settings"]["tasks"] if one["key"].endswith("hosts")]
    assert hosts["value"] == '["hooks.example", "192.0.2.5:8123"]'
    assert (await admin.get("budget"))["conversation_usd"] == 2
