"""The dashboard in the add-on's panel."""

from homeassistant.auth.const import GROUP_ID_ADMIN

from tests.addon.test_ingress import PREFIX
from tests.support.admin import Admin
from tests.support.screen import screen_at


async def test_the_panel_gives_the_addons_steps_and_offers_nothing_that_is_refused(hass, addon, supervisor, home):
    await addon.start()
    user = await hass.auth.async_create_user("Ada", group_ids=[GROUP_ID_ADMIN])
    supervisor.sessions[user.id] = user.id
    async with screen_at(f"{home.url}{PREFIX}") as screen:
        await screen.page.context.add_cookies([{"name": "ingress_session", "value": user.id, "url": home.url}])
        await screen.page.goto(f"{screen.url}/setup/step/4")
        for _ in ("models", "finish"):
            async with screen.page.expect_navigation():
                await screen.page.locator(".actions button").last.click()
        for text in ("listed as discovered", "The hub is ready", "Which lights are on?"):
            await screen.shows(text)
        await screen.check("home-addon")
        await screen.press("Settings")
        for section, text in {
            "Connection": "There is nothing to enter",
            "Keys": "no password is needed",
            "Plugins": "The add-on cannot be given one",
            "Backup": "Home Assistant's own backups",
        }.items():
            await screen.press(section)
            await screen.shows(text)
            assert not await screen.page.locator("main input").count()
    await Admin(addon).post("backup", {"passphrase": "a long passphrase"}, status=409)
