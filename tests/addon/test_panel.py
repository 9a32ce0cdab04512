"""The dashboard in the add-on's panel, and so under an ingress prefix."""

import pytest
from homeassistant.auth.const import GROUP_ID_ADMIN
from homeassistant.helpers import entity_registry as er

from tests.addon.test_ingress import PREFIX
from tests.dashboard import walks
from tests.support.admin import Admin
from tests.support.channels import COMPONENTS
from tests.support.screen import screen_at


@pytest.fixture
def components():
    return COMPONENTS


@pytest.mark.timeout(240)
async def test_every_walk_holds_in_the_panel_and_nothing_is_offered_that_is_refused(hass, addon, supervisor, channels):
    er.async_get(hass).async_update_entity("switch.coffee", name=walks.HTML)
    await addon.start()
    user = await hass.auth.async_create_user("Ada", group_ids=[GROUP_ID_ADMIN])
    supervisor.sessions[user.id], admin, asked = user.id, Admin(addon), []
    async with screen_at(f"{supervisor.core_url}{PREFIX}") as screen:
        screen.page.on("request", lambda request: asked.append(request.url))
        cookie = {"name": "ingress_session", "value": user.id, "url": supervisor.core_url}
        await screen.page.context.add_cookies([cookie])
        await screen.page.goto(f"{screen.url}/")
        await screen.press("Continue")
        await screen.press("Finish")
        for text in ("listed as discovered", "The hub is ready", "Which lights are on?"):
            await screen.shows(text)
        await screen.check("home-addon")
        await walks.give_a_first_command(screen)
        assert hass.states.get("light.bedside_left").state == "on"

        await screen.fill({"Room": "Study"})
        await walks.say(screen, "turn on the gooseneck lamp", "Why")
        await screen.press("New chat")
        await walks.ask_about_a_file(screen, "Why")
        await screen.press("Teach")
        await walks.teach_the_gooseneck_lamp(screen)
        assert [one["entity_id"] for one in (await admin.get("learned-names"))["items"]] == ["light.desk"]

        await walks.create_a_gardener(screen)
        assert (await admin.get("agents/custom-gardener"))["intent_patterns"] == ["roses", "tomatoes"]
        await screen.press("Schedule")
        await walks.add_an_alarm_and_move_it(screen)
        assert "gym" in [one.get("logical_name") for one in (await admin.get("timers"))["alarms"]]

        await screen.open("/devices?search=coffee")
        await screen.press(walks.HTML)
        await screen.shows("It is exposed to Assist")
        assert not await screen.page.locator(":is(main, dialog) :is(img, b)").count()

        for section, text in {
            "connection": "There is nothing to enter",
            "keys": "no password is needed",
            "plugins": "The add-on cannot be given one",
            "backup": "Home Assistant's own backups",
        }.items():
            await screen.open(f"/settings/{section}")
            await screen.shows(text)
            assert not await screen.page.locator("main input").count()
    assert [one for one in asked if not one.startswith((f"{screen.url}/", "data:"))] == []
    await admin.post("backup", {"passphrase": "a long passphrase"}, status=409)
