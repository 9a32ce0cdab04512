from homeassistant.auth.const import GROUP_ID_USER

from tests.support.files import Storage
from tests.support.manage import Client

MARKUP = "<b>Tablet</b>"


async def test_a_token_is_made_a_change_is_taken_back_and_the_log_has_both(screen, world, hub, home, admin):
    await home.hass.auth.async_create_user("Ada", group_ids=[GROUP_ID_USER])
    await screen.open("/settings/keys")
    await screen.press("New token")
    await screen.fill({"Name": MARKUP, "Role": "Script or MCP client", "Acts as": "Ada"})
    await screen.shows("waits for a person")
    await screen.check("token-new")
    await screen.press("Make the token")
    script = Client(hub, await screen.page.get_by_label("Token", exact=True).input_value())
    await screen.press("Done")
    await screen.shows("As Ada")
    await screen.check("tokens")
    await script.patch("config", {}, status=403)
    await screen.press(f"Revoke {MARKUP}")
    await screen.press("Revoke")
    await screen.shows("No tokens yet")
    await script.patch("config", {}, status=401)

    await admin.put("settings", {"retention_days": 7})
    await admin.put("settings", {"risk.confirm": "always", "risk.risky_entities": ["switch.coffee"]})
    await screen.open("/history/changes")
    await screen.check("changes")
    await screen.press("Ask before something risky, Also risky")
    await screen.shows("When it had to guess")
    await screen.shows("Coffee Machine")
    await screen.press("Go back to before it")
    await screen.check("changes-rollback")
    await admin.put("settings", {"language": "en"})
    with screen.refused(412):
        await screen.press("Go back")
        await screen.shows("changed meanwhile")
    await screen.press("Cancel")
    await screen.settled()
    await screen.press("Keep the history for (days)")
    await screen.press("Go back to this version")
    await screen.press("Go back")
    await screen.shows("Version 4")
    assert not (await world.say("turn on the coffee machine")).listens

    await Storage(hub).delete(f"vector-stores/{(await Storage(hub).post('vector-stores', {}))['id']}")
    await screen.press("Audit log")
    await screen.shows("Delete a set of documents")
    await screen.press("Check the log")
    await screen.shows("Nothing was altered")
    await screen.shows(f"{MARKUP} ·")
    await screen.check("audit")
    await screen.press("Revoke a token")
    await screen.press("Show all of this kind")
    await screen.lacks("Make a token")
