from rig.garden import Garden
from rig.scripted_model import says
from tests.dashboard.walks import create_a_gardener


async def test_a_provider_a_tool_server_and_a_custom_agent_that_answers(screen, world, admin, model, tmp_path):
    model.default = says("Prune them in March.")
    await admin.put("settings", {"models.deadline_s": 90, "filler.enabled": False})
    await screen.open("/agents")
    await screen.check("agents-empty")
    await screen.press("Set up a model")
    await screen.press("Add Your own server")
    await screen.fill({"Address": model.url, "Model (optional)": "small"})
    await screen.press("Test")
    await screen.shows("It works: custom_openai/small answered.")
    await screen.check("agents-provider")
    await screen.press("Save")
    await screen.press("Test Your own server")
    await screen.shows("It works")
    await screen.check("agents-providers")

    await screen.open("/agents/tools")
    await screen.press("Add a server")
    command = Garden(tmp_path).config()["command_or_url"]
    await screen.fill({"Name": "Garden", "How it is reached": "As a program on this machine", "Command": command})
    await screen.press("Save and connect")
    await screen.page.locator("summary", has_text="tools").click()
    await screen.shows("Water a bed.")
    await screen.check("agents-tools")

    await create_a_gardener(screen)
    await screen.press("Gardener")
    await screen.fill({"Tools": ["garden: moisture"]})
    await screen.page.get_by_text("Limits").click()
    await screen.fill({"Variety": 7, "Instructions": "You know plants well."})
    with screen.refused(422):
        await screen.press("Save")
        await screen.shows("less than or equal to 2")
    await screen.check("agents-editor")
    await screen.fill({"Variety": 0.7})
    await screen.press("Save")
    await screen.shows("Saved")

    assert (await world.say("any advice about my roses")).speech == "Prune them in March."
    asked = model.requests[-1]
    assert (asked["messages"][0]["content"].count("You know plants well."), asked["temperature"]) == (1, 0.7)
    assert [name for tool in asked["tools"] if "garden" in (name := tool["function"]["name"])] == [
        "mcp_garden_moisture"
    ]
    assert (await admin.get("agents/custom-gardener"))["actions"] == ["state.read", "cover.move"]

    await screen.open("/agents/personality")
    await screen.fill({"Manner": "Butler: courteous and composed", "Reword replies to commands too": True})
    await screen.fill({"Wait for the rewording (seconds)": 60})
    model.script(says("Very **well**, thank you."), says("The Desk Lamp is on, sir."))
    await screen.press("Preview")
    await screen.shows("Very well, thank you.")
    await screen.shows("The Desk Lamp is on, sir.")
    assert all("butler" in one["messages"][0]["content"] and not one.get("tools") for one in model.requests[-2:])
    assert (await admin.get("personality/config"))["preset"] == "plain"
    await screen.check("agents-personality")
