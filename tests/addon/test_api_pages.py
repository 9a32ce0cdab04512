"""Swagger UI, in the add-on's panel."""

from homeassistant.auth.const import GROUP_ID_ADMIN

from tests.addon.test_ingress import PREFIX
from tests.support.screen import screen_at


async def test_swagger_ui_works_under_ingress_and_asks_nothing_of_other_sites(hass, addon, supervisor, home):
    await addon.start()
    user = await hass.auth.async_create_user("Ada", group_ids=[GROUP_ID_ADMIN])
    supervisor.sessions[user.id] = user.id
    async with screen_at(f"{home.url}{PREFIX}") as screen:
        asked = []
        screen.page.on("request", lambda request: asked.append(request.url))
        await screen.page.context.add_cookies([{"name": "ingress_session", "value": user.id, "url": home.url}])
        await screen.page.goto(f"{screen.url}/api/agents/docs")
        await screen.shows("/api/agents/conversations")
        await screen.page.goto(f"{screen.url}/docs?path=/api/v1/config/validate")
        await screen.press("Try it out")
        async with screen.page.expect_response(f"{screen.url}/api/v1/config/validate") as reply:
            await screen.press("Execute")
        assert (await (await reply.value).json())["config"]["risk"]["confirm"] == "always"
        assert all(url.startswith((screen.url, "data:", "blob:")) for url in asked), asked
