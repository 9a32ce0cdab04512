"""Settings, the personality, the connection and the key: each change counts at once."""

import json

import pytest
from homeassistant.config_entries import SOURCE_REAUTH

from tests.support.command import agenthub
from tests.support.home import token_for
from tests.support.hub import ADMIN_TOKEN, Hub, eventually
from tests.support.voice import close_code, exchange, voice_of
from tests.support.world import add_integration


async def settings_of(admin):
    return {row["key"]: row for rows in (await admin.get("settings"))["settings"].values() for row in rows}


async def test_a_setting_changes_the_next_turn_and_a_bad_write_changes_nothing(world, admin, tmp_path):
    before = await settings_of(admin)
    assert all(row["description"] and row["updated_at"] is None for row in before.values())
    assert await admin.put("settings", {key: row["value"] for key, row in before.items()}) == {"status": "ok"}
    assert await settings_of(admin) == before

    await admin.put("settings", {"items": {"risk.confirm": " Always ", "risk.risky_entities": '["Switch.Coffee"]'}})
    asked = await world.say("turn on the coffee machine")
    assert (asked.listens, asked.commanded) == (True, {})
    row = (saved := await settings_of(admin))["risk.risky_entities"]
    assert (row["value"], row["value_type"], row["category"]) == ('["switch.coffee"]', "json", "risk")
    assert row["updated_at"]
    assert saved["retention_days"]["updated_at"] is None

    for key, value in (
        ("cache.routing.semantic_threshold", "0.9"),
        ("general.conversation_context_turns", "many"),
        ("general.conversation_context_turns", True),
        ("retention_days", "inf"),
        ("retention_days", None),
        ("filler.enabled", "perhaps"),
        ("risk.safe_entities", "script.a, script.b"),
        ("language", "Klingon"),
        ("home.token_secret", "api_key"),
        *((key, "1" + "0" * 30) for key, row in before.items() if row["value_type"] in ("int", "float")),
    ):
        refusal = await admin.put("settings", {"risk.confirm": "never", key: value}, status=400)
        assert refusal["detail"].startswith(key)
    assert "/ha-connection" in (await admin.put("settings/ha_url", {"value": "x"}, status=400))["detail"]
    await admin.put("settings", {"\ud800": "x"}, status=422)
    assert await settings_of(admin) == saved

    single = {"value": "never", "value_type": "string", "category": "risk"}
    assert await admin.put("settings/risk.confirm", single) == {"status": "ok", "key": "risk.confirm"}
    assert (await world.say("turn on the coffee machine")).commanded == {"switch.coffee": 1}
    await admin.put("settings/language", {"value": "de"})
    assert (await admin.post("chat", {"text": "schalte Desk Lamp ein"}))["speech"] == "Desk Lamp ist jetzt an."

    assert (await agenthub(tmp_path, "config", "language=en"))[0] == 0

    async def follows_the_command_line():
        return (await settings_of(admin))["language"]["value"] == "en"

    await eventually(follows_the_command_line)
    events = (await admin.post("chat/stream", {"text": "turn off the desk lamp"})).split("\n\n")[:-1]
    frames = [json.loads(event.removeprefix("data: ")) for event in events]
    assert ("".join(frame["token"] for frame in frames), frames[-1]["done"]) == ("Turned off Desk Lamp.", True)


async def test_what_a_variable_sets_is_not_changed_in_vain(home, admin):
    assert await admin.get("ha-connection") == {"ha_url": home.url, "token_configured": True}
    await admin.put("ha-connection", {"ha_url": f"{home.url}/", "ha_token": ""})
    assert "AGENTHUB_HA_TOKEN" in (await admin.put("ha-connection", {"ha_token": "another"}, status=409))["detail"]
    assert "AGENTHUB_API_KEY" in (await admin.post("container-api-key/rotate", status=409))["detail"]


class TestWithoutVariables:
    @pytest.fixture
    async def hub(self, home, tmp_path):
        hub = Hub(tmp_path / "hub", api_key=None)
        await hub.start(wait_until_ready=False)
        yield hub
        await hub.stop()

    async def test_the_connection_is_made_tested_and_replaced_while_running(self, home, hub, admin):
        pasted = {"ha_url": f" {home.url.removeprefix('http://')}/lovelace/0 ", "ha_token": f" {home.token}\n"}
        assert await admin.post("ha-connection/test", pasted) == {"status": "ok"}
        assert await admin.get("ha-connection") == {"ha_url": None, "token_configured": False}
        await admin.get("entities", status=503)
        assert (await admin.put("ha-connection", pasted | {"ha_url": "ftp://x"}, status=422))["detail"][:6] == "ha_url"

        await admin.put("ha-connection", pasted)
        await admin.post("chat", {"text": "turn on the desk lamp"})
        assert home.hass.states.get("light.desk").state == "on"
        assert await admin.get("ha-connection") == {"ha_url": home.url, "token_configured": True}
        assert await admin.post("ha-connection/test") == {"status": "ok"}

        guest = await token_for(home.hass, await home.hass.auth.async_create_user("Guest"))
        for token, cause in (("wrong", "refused the access token"), (guest, "not an administrator")):
            assert cause in (await admin.post("ha-connection/test", {"ha_token": token}))["detail"]
        await admin.put("ha-connection", {"ha_token": "wrong"})
        assert "refused the access token" in (await admin.post("chat", {"text": "desk lamp off"}, status=503))["detail"]
        await admin.put("ha-connection", {"ha_token": home.token})
        await hub.restart()

    async def test_a_rotated_key_closes_its_sockets_and_starts_reauthentication(self, home, hub, admin):
        await admin.put("ha-connection", {"ha_url": home.url, "ha_token": home.token})
        assert await admin.get("container-api-key") == {"configured": False}
        first = (await admin.post("container-api-key"))["api_key"]
        await admin.post("container-api-key", status=409)
        entry = await add_integration(home.hass, hub.url, first)
        await admin.put("container-api-key", {"api_key": "short"}, status=422)

        async with (
            voice_of(hub) as voice,
            voice.socket(headers={"Authorization": f"Bearer {first}"}) as old,
            voice.socket(headers={"Authorization": f"Bearer {ADMIN_TOKEN}"}) as other,
        ):
            await exchange(old, {"text": "turn on the desk lamp"})
            second = (await admin.post("container-api-key/rotate"))["api_key"]
            assert await close_code(old) == 4401
            assert (await exchange(other, {"text": "turn off the desk lamp"}))[-1]["outcome"] == "done"
            await eventually(lambda: any(entry.async_get_active_flows(home.hass, {SOURCE_REAUTH})))

            async def status(key):
                return (await voice.get("/api/health", {"Authorization": f"Bearer {key}"}))[0]

            assert [await status(first), await status(second)] == [403, 200]
            await admin.put("container-api-key", {"api_key": " a-key-of-my-own-choosing "})
            assert [await status(second), await status("a-key-of-my-own-choosing")] == [403, 200]
        await home.hass.config_entries.async_unload(entry.entry_id)
