from playwright.async_api import expect


async def test_a_routine_is_written_tried_approved_and_saved(screen, world):
    await screen.open("/routines")
    await screen.shows("No routines yet")
    await screen.press("New routine")
    await screen.press("Try it")
    await screen.shows("Still open: Study Window.")

    script = screen.page.get_by_label("Script", exact=True)
    await screen.fill({"Name": "<b>Guests</b>", "Sentences": "let them in", "Script": "console.log('<i>');\nconst = 1"})
    with screen.refused(422):
        await screen.press("Save")
        await screen.shows("Line 2: SyntaxError")
    await screen.fill({"Script": "await homeRooms();\n\nnull.a"})
    with screen.refused(422):
        await screen.press("Try it")
        await screen.shows("Line 3: TypeError")
    await expect(screen.page.locator(".blamed")).to_have_text("3")

    await screen.fill({"Script": "console.log('<i>');", "Search actions": "deviceturn"})
    await screen.lacks("lockSet")
    await screen.page.get_by_text("deviceTurn", exact=True).click()
    await screen.press("Insert deviceTurn")
    await screen.fill({"Insert a device": ["Hall Light"]})
    written = """console.log('<i>');\nawait deviceTurn({ target: "light.hall", state: "on" });\n"""
    await expect(script).to_have_value(written)
    await script.fill(f"{written}await lockSet({{ target: 'lock.front', command: 'unlock' }});")
    await screen.press("Try it")
    await screen.shows("Waiting for you")
    assert (world.state("light.hall"), world.state("lock.front")) == ("on", "locked")
    await screen.check("routine")
    await screen.press("Yes, unlock Front Door")
    await screen.shows("Completed")
    assert world.state("lock.front") == "unlocked"

    await screen.press("Save")
    await screen.shows("Saved")
    await screen.press("All routines")
    await screen.shows("“let them in”")
    await screen.check("routines")
    world.reset()
    assert (await world.say("let them in")).commanded == {"light.hall": 1}

    await screen.press("<b>Guests</b>")
    await screen.press("Delete")
    await screen.shows("Its sentences will stop working")
    await screen.press("Delete")
    await screen.shows("No routines yet")
