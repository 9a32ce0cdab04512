import re

from tests.dashboard.walks import give_a_first_command
from tests.support.hub import Hub
from tests.support.screen import PASSWORD, screen_at
from tests.support.world import add_integration


async def test_from_the_link_in_the_log_through_the_wizard_to_a_first_command(home, tmp_path, caplog):
    hub = Hub(tmp_path / "hub", api_key=None)
    await hub.start(wait_until_ready=False)
    try:
        async with screen_at(hub.url) as screen:
            await screen.page.goto(re.findall(rf"{hub.url}/setup/\?code=\S+", caplog.text)[-1])
            await screen.fill({"Password": PASSWORD, "Password, again": PASSWORD})
            await screen.check("wizard-password")
            await screen.press("Continue")
            await screen.fill({"Home Assistant's address": home.url, "Access token": home.token})
            await screen.press("Test the connection")
            await screen.shows("the token is an administrator's")
            await screen.check("wizard-home")
            await screen.press("Continue")
            await screen.press("Make the key")
            key = await screen.page.get_by_label("API key", exact=True).input_value()
            await screen.check("wizard-key")
            await screen.press("I have copied it")
            await screen.shows("go on without a model")
            await screen.check("wizard-models")
            await screen.press("Continue")
            await screen.shows("Next, in Home Assistant")
            await screen.check("wizard-finish")
            entry = await add_integration(home.hass, hub.url, key)
            await screen.press("Finish")
            await give_a_first_command(screen)
        assert home.hass.states.get("light.bedside_left").state == "on"
        await home.hass.config_entries.async_unload(entry.entry_id)
    finally:
        await hub.stop()
