async def test_everyday_settings_count_at_once_and_an_expired_session_leads_back(screen, world, hub):
    await screen.open("/settings")
    await screen.fill({"Ask before something risky": "Always", "Also risky": ["Coffee Machine"]})
    await screen.page.get_by_role("button", name="Save").last.click()
    await screen.shows("Saved")
    assert (await world.say("turn on the coffee machine")).listens

    await screen.page.context.clear_cookies()
    with screen.refused(401):
        await screen.press("Save")
        await screen.shows("Password")
    await screen.sign_in()
    await screen.shows("Coffee Machine")
    assert screen.page.url.endswith("/dashboard/settings")
    await screen.check("settings-general")
