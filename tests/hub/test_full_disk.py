"""A hub whose writes really fail, because its process may not write past the start of any file."""

from contextlib import contextmanager

import pytest

from agenthub.language.catalogue import Languages
from rig.faults.storage import limit_files
from tests.support.admin import Admin
from tests.support.channels import COMPONENTS
from tests.support.command import serving
from tests.support.hub import ADMIN_TOKEN, API_KEY, eventually
from tests.support.voice import sql, voice_of

TURN_ON = {
    "en": "turn on Desk Lamp",
    "de": "schalte Desk Lamp ein",
    "fr": "allume Desk Lamp",
    "es": "enciende Desk Lamp",
    "nl": "zet Desk Lamp aan",
}


@pytest.fixture
def components():
    return COMPONENTS


@pytest.fixture
async def hub(home, channels, tmp_path):
    async with serving(tmp_path, ha_url=home.url, ha_token=home.token, api_key=API_KEY, admin_token=ADMIN_TOKEN) as hub:
        await hub.says("Mirrored")
        yield hub


@contextmanager
def full_disk(hub):
    limit_files(hub.process.pid, 0)
    yield
    limit_files(hub.process.pid, None)


async def test_the_hub_says_so_claims_nothing_and_goes_on_when_there_is_room(home, hub, channels, tmp_path):
    devices, admin, said = home.simulated.entities, Admin(hub), channels.satellites["kitchen"]
    async with voice_of(hub) as voice:

        def say(text, **fields):
            return voice.say(text, device_id=home.simulated.devices["kitchen"], **fields)

        await admin.put("settings/risk.confirm", {"value": "always"})
        assert (await say("unlock the front door", conversation_id="door"))["outcome"] == "asked"
        await say("tell me when the study window closes")
        await say("set a pasta timer for 2 seconds")
        await say("toggle the hall light in 2 seconds")
        with full_disk(hub):
            for code, text in TURN_ON.items():
                reply, words = await say(text, language=code), (await Languages().first_of(code)).replies.say
                assert reply["speech"] == f"{words('storage.full')} {words('storage.nothing_done')}"
            for text in (
                "set a tea timer for 5 minutes",
                "call the floor lamp the disco light",
                "open the garage door",
            ):
                reply = await say(text)
                assert (reply["outcome"], "disk is full" in reply["speech"]) == ("failed", True)
            assert (await say("is the desk lamp on?"))["outcome"] == "answered"
            await say("no", conversation_id="door")
            assert "disk is full" in (await admin.get("health/extended"))["database"]["detail"]
            await admin.get("traces", status=200)

            devices["binary_sensor.study_window"].reset({"state": "off"})
            await eventually(lambda: len(said.said) == 2)
            assert not any(device.commands for device in devices.values())

        await say("yes", conversation_id="door")
        assert (await admin.get("health/extended"))["database"]["status"] == "healthy"
        await eventually(lambda: devices["light.hall"].commands)
        await eventually(lambda: sql(tmp_path / "hub", "SELECT item ->> 'phase' FROM scheduled") == [("rang",)])
        assert {key: one.commands for key, one in devices.items() if one.commands} == {"light.hall": 1}
        assert (len(said.said), "Your pasta timer is done." in said.said) == (2, True)

        # The room runs out between an effect and its record.
        devices["light.desk"].reset({"hangs_s": 0.5})
        turn = home.hass.async_create_task(say("toggle the desk lamp", turn_id="once"))
        await eventually(lambda: devices["light.desk"].commands)
        with full_disk(hub):
            reply = await turn
            assert (reply["outcome"], "disk is full" in reply["speech"]) == ("done", True)
            assert "can't tell" in (await say("toggle the desk lamp", turn_id="once"))["speech"]
        await eventually(lambda: not sql(tmp_path / "hub", "SELECT 1 FROM runs WHERE status = 'running'"))
        assert devices["light.desk"].commands == 1
    assert "Traceback" not in hub.output
