"""From the add-on's first start to a spoken command, and through whatever changes later."""

import logging

from homeassistant.config_entries import ConfigEntryState

from agenthub.store.folder import open_store
from tests.addon.conftest import DOMAIN, click, flows
from tests.support.admin import Admin
from tests.support.hub import eventually

LAMP = {"light.desk": 1}


async def rotate(addon):
    return (await Admin(addon).post("container-api-key/rotate"))["api_key"]


async def follows(world, key):
    await eventually(lambda: world.entry.data["api_key"] == key)
    await world.hass.async_block_till_done()
    assert world.entry.state is ConfigEntryState.LOADED
    assert (await world.say("toggle the desk lamp")).commanded == LAMP
    assert not flows(world.hass)


async def test_one_click_lasts_through_restarts_and_new_keys(hass, addon, supervisor, home, caplog):
    caplog.set_level(logging.DEBUG, "agenthub")
    supervisor.refusals = 1
    await addon.start()
    (first,) = await eventually(lambda: flows(hass))
    assert (first["step_id"], first["context"]["confirm_only"]) == ("hassio_confirm", True)

    key = await rotate(addon)
    await eventually(lambda: flows(hass) not in ([], [first]))
    await addon.stop()
    refused = await hass.config_entries.flow.async_configure(flows(hass)[0]["flow_id"], {})
    assert refused["errors"] == {"base": "cannot_connect"}

    tokens = [supervisor.token]
    await addon.start()
    tokens.append(supervisor.token)
    world = await click(home, addon)
    assert (world.entry.unique_id, world.entry.data) == (
        supervisor.discovery["uuid"],
        {"url": addon.url, "api_key": key},
    )
    assert (await world.say("turn on the desk lamp")).speech == "Turned on Desk Lamp."

    await follows(world, await rotate(addon))
    for source in ("reauth", "reconfigure"):
        context = {"source": source, "entry_id": world.entry.entry_id}
        assert (await hass.config_entries.flow.async_init(DOMAIN, context=context))["reason"] == "follows_addon"

    # Installed anew while Home Assistant was not told.
    supervisor.discovery = None
    await follows(world, await rotate(addon))
    assert hass.config_entries.async_entries(DOMAIN) == [world.entry]
    assert world.entry.unique_id == supervisor.discovery["uuid"]

    for path, send in (("ha-connection", Admin(addon).put), ("ha-connection/test", Admin(addon).post)):
        await send(path, {"ha_url": home.url}, status=409)
    await Admin(addon).put("ha-connection", {})
    await addon.stop()
    async with open_store(addon.data_dir) as store:
        assert list(await store.secrets.seals()) == ["api_key"]
    stored = b"".join(file.read_bytes() for file in addon.data_dir.iterdir())
    logged = "\n".join(record.getMessage() for record in caplog.records if record.name.startswith("agenthub"))
    assert len(set(tokens)) == 2
    assert not any(secret.encode() in stored or secret in logged for secret in (*tokens, key))
    assert "set-up code" not in logged


async def test_the_watchdog_is_content_while_home_assistant_is_down(addon, supervisor, home):
    supervisor.core_url = f"{supervisor.url}/gone"
    await addon.start(wait_until_ready=False)
    await eventually(lambda: supervisor.discovery)
    assert (await supervisor.is_alive(), await addon.is_ready()) == (True, False)

    supervisor.core_url = home.url
    await eventually(addon.is_ready)
