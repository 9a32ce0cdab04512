"""Where and how the courier tells people something."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from homeassistant.core import CoreState
from pydantic import ValidationError
from pytest_homeassistant_custom_component.common import async_mock_service

from agenthub.config.delivery import SendDevice
from agenthub.config.document import Config
from agenthub.core.principal import Origin
from agenthub.delivery.courier import Courier, Told
from agenthub.home.link import HomeLink, Login
from rig.proxy import proxy_to
from tests.support.channels import WITH_PHONES
from tests.support.hub import eventually


@pytest.fixture
def components():
    return WITH_PHONES


@asynccontextmanager
async def linked(url, token):
    link = HomeLink()
    connecting = asyncio.create_task(link.keep_connected(Login(url, token)))
    await eventually(lambda: link.index)
    yield link
    connecting.cancel()
    await asyncio.wait([connecting])


@pytest.fixture
async def link(home, channels):
    async with linked(home.url, home.token) as link:
        yield link


def courier(link, **delivery):
    return Courier(link, Config(delivery=delivery))


def at(satellite, **more):
    return Origin(device_id=satellite.device_id, **more)


async def test_it_speaks_where_it_was_asked_for_as_the_profile_says(hass, channels, link):
    kitchen, player = channels.satellites["kitchen"], await channels.add_player("garage")
    pager, family = await channels.add_notifier("pager"), async_mock_service(hass, "notify", "family")

    assert await courier(link).tell("Pasta.", at(kitchen), tag="a") is Told.ALOUD
    assert await courier(link).tell("Pasta!", Origin(satellite_id=kitchen.entity_id), tag="a") is Told.ALOUD
    assert [one.said for one in channels.satellites.values()] == [["Pasta.", "Pasta!"], [], [], [], []]
    assert kitchen.announcements[0].preannounce_media_id
    assert channels.notifications == ["Pasta!"]

    targets = {"push_targets": ["family", "notify.pager"], "persistent_enabled": False}
    await courier(link, profile={"chime_enabled": False, **targets}).tell("Rice.", at(kitchen), tag="b")
    assert kitchen.announcements[-1].preannounce_media_id is None
    await courier(link, profile={"chime_url": "http://nas/gong.mp3", **targets}).tell("Tea.", at(kitchen), tag="c")
    assert kitchen.announcements[-1].preannounce_media_id == "http://nas/gong.mp3"
    assert (channels.notifications, pager.messages, family) == (["Pasta!"], [], [])

    silent = courier(link, profile={"tts_enabled": False, "push_enabled": True, **targets})
    assert await silent.tell("Eggs.", at(kitchen), tag="d") is Told.IN_WRITING
    assert (kitchen.said[-1], pager.messages, family[0].data["message"]) == ("Tea.", ["Eggs."], "Eggs.")
    assert channels.notifications == ["Pasta!"]

    assert await courier(link).tell("Glue.", Origin(area_id="garage"), tag="e") is Told.ALOUD
    chosen = courier(link, profile={"tts_engine": "tts.voice", "chime_url": "http://nas/gong.mp3"})
    await chosen.tell("Leim.", Origin(area_id="garage", language="de"), tag="f")
    assert player.said == ["Glue.", "Leim."]
    assert player.played[1] == "http://nas/gong.mp3"
    assert "language=de-DE" in player.played[2]


async def test_a_busy_satellite_is_waited_for_and_a_failure_falls_back(channels, link):
    kitchen, hall, study, bedroom = (channels.satellites[room] for room in ("kitchen", "hall", "study", "bedroom"))
    players = {room: await channels.add_player(room) for room in ("hall", "study")}
    patient, hasty = courier(link), courier(link, busy_wait_s=0.1, profile={"persistent_enabled": False})

    kitchen.set_busy(True)
    kitchen.playing_s = 0.05
    waiting = asyncio.gather(*(patient.tell(text, at(kitchen), tag=text) for text in ("One.", "Two.", "Three.")))
    hall.set_busy(True)
    study.failures, channels.satellites["living_room"].failures = 9, 1
    bedroom.set_available(False)
    others = [hasty.tell(room, at(one), tag=room) for room, one in channels.satellites.items() if one is not kitchen]

    assert await asyncio.gather(*others) == [Told.ALOUD, Told.ALOUD, Told.IN_WRITING, Told.ALOUD]
    assert channels.satellites["living_room"].said == ["living_room"]
    assert (hall.said, study.said, players["hall"].said, players["study"].said) == ([], [], ["hall"], ["study"])
    assert (channels.notifications, kitchen.said) == (["bedroom"], [])

    kitchen.set_busy(False)
    assert await waiting == [Told.ALOUD] * 3
    assert sorted(kitchen.said) == ["One.", "Three.", "Two."]
    assert kitchen.interruptions == hall.interruptions == 0


async def test_what_is_one_users_reaches_only_them_and_stays_text(hass, channels, link):
    sam, alex = await channels.add_phone("Sam"), await channels.add_phone("Alex")
    family = async_mock_service(hass, "notify", "family")
    tell = courier(link, profile={"push_enabled": True, "push_targets": ["family"]}).tell
    browser = Origin(user_id=sam.user.id, area_id="kitchen")

    assert await tell("Buy the ring.", browser, tag="a") is Told.IN_WRITING
    assert (sam.messages, channels.notifications) == (["Buy the ring."], [])

    for urgent in (False, True):
        for text in ("command_dnd", "TTS", "{{ 6 * 7 }} <b>x</b>"):
            await tell(text, Origin(user_id=sam.user.id, device_id=sam.device_id), tag="b", urgent=urgent)
        assert sam.messages[-3:] == ["“command_dnd”", "“TTS”", "{{ 6 * 7 }} ‹b›x‹/b›"]
    assert sam.pushes[-1]["data"].items() >= {"tag": "b", "priority": "high"}.items()
    assert channels.notifications == [r"{{ 6 \* 7 }} \<b\>x\</b\>"]

    sam.failing = True
    assert await tell("![x](y)", browser, tag="b") is Told.IN_WRITING
    assert channels.notifications == [r"!\[x\](y)"]
    assert (alex.messages, family, channels.satellites["kitchen"].said) == ([], [], [])

    pager = await channels.add_notifier("pager")
    mapping = {"display_name": "Pager", "device_type": "notify", "ha_service_target": "notify.pager"}
    mapped = courier(link, send_devices={"1": {**mapping, "person_entity_id": "person.alex"}})
    await mapped.tell("Call.", Origin(user_id=alex.user.id), tag="c")
    assert (pager.messages, alex.messages) == (["Call."], [])


async def test_nothing_is_given_up_while_home_assistant_is_away_or_starting(hass, home, channels):
    async with proxy_to(home.url) as proxy, linked(proxy.url, home.token) as link:
        hass.set_state(CoreState.starting)
        assert await courier(link).tell("Soon.", Origin(satellite_id="assist_satellite.slow"), tag="a") is None
        hass.set_state(CoreState.running)
        proxy.refusing = True
        proxy.cut()
        await eventually(lambda: link.index is None)
        assert await courier(link).tell("Soon.", at(channels.satellites["hall"]), tag="a") is None
    assert channels.notifications == []


@pytest.mark.parametrize(("kind", "target"), [("tts", "notify.pager"), ("notify", "lock.unlock"), ("notify", "A b")])
def test_a_send_device_names_a_target_of_its_type(kind, target):
    with pytest.raises(ValidationError):
        SendDevice(display_name="Pager", device_type=kind, ha_service_target=target)
