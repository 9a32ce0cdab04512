"""The schedule's timers on satellites that count down by themselves."""

import asyncio
import time
from contextlib import asynccontextmanager

import pytest
from homeassistant.helpers import intent
from homeassistant.setup import async_setup_component

from agenthub.core.principal import Origin
from agenthub.delivery.native import NativeTimers
from agenthub.home.link import HomeLink, Login
from agenthub.schedule.book import Schedule
from agenthub.schedule.items import Item, Kind, Phase
from agenthub.store.folder import open_store
from custom_components.ha_agenthub import timers as commands
from rig.proxy import proxy_to
from tests.support.channels import COMPONENTS
from tests.support.hub import eventually


@pytest.fixture
def components():
    return COMPONENTS


@pytest.fixture
async def schedule(tmp_path):
    async with open_store(tmp_path) as store:
        yield Schedule(store.database)


@pytest.fixture
async def kitchen(hass, channels):
    assert await async_setup_component(hass, "ha_agenthub", {})
    channels.satellites["kitchen"].support_timers()
    return channels.satellites["kitchen"]


@asynccontextmanager
async def in_step(url, token, schedule):
    link = HomeLink()
    native = NativeTimers(link, schedule, time.time)
    chores = [asyncio.create_task(one) for one in (link.keep_connected(Login(url, token)), native.keep_in_step())]
    await eventually(lambda: link.index)
    try:
        yield native
    finally:
        for chore in chores:
            chore.cancel()
        await asyncio.wait(chores)


def timer(satellite, name, seconds):
    now, origin = time.time(), Origin(device_id=satellite.device_id)
    return Item(id=name, kind=Kind.TIMER, origin=origin, created_at=now, due=now + seconds, name=name, total_s=seconds)


async def change(schedule, name, **changes):
    old = schedule.get(name)
    assert await schedule.replace([old], [old.but(**changes)])
    return schedule.get(name)


async def ask(satellite, name, /, **slots):
    slots = {key: {"value": value} for key, value in slots.items()}
    return await intent.async_handle(satellite.hass, "test", name, slots, device_id=satellite.device_id)


async def shows(satellite, **minutes):
    """Wait until Home Assistant has these timers and no others. A paused one counts as negative."""

    async def matches():
        status = (await ask(satellite, "HassTimerStatus")).speech_slots["timers"]
        found = [(one["name"], round(one["total_seconds_left"] / (60 if one["is_active"] else -60))) for one in status]
        return sorted(found) == sorted(minutes.items())

    await eventually(matches, 5)


async def test_both_sides_follow_each_other_and_are_silent_meanwhile(home, channels, kitchen, schedule):
    hall, study = channels.satellites["hall"], channels.satellites["study"]
    async with proxy_to(home.url) as proxy, in_step(proxy.url, home.token, schedule) as native:
        await schedule.add(timer(kitchen, "pasta", 600), timer(kitchen, "rice", 1200), timer(hall, "tea", 300))
        await shows(kitchen, pasta=10, rice=20)
        assert kitchen.timer_events == [("started", "pasta", 600, True), ("started", "rice", 1200, True)]
        await change(schedule, "pasta", due=time.time() + 900)
        await change(schedule, "rice", due=None, left_s=420)
        await shows(kitchen, pasta=15, rice=-7)

        await ask(kitchen, "HassPauseTimer", start_minutes=10)
        await ask(kitchen, "HassUnpauseTimer", name="rice")
        await ask(kitchen, "HassIncreaseTimer", name="rice", minutes=3)
        await eventually(lambda: schedule.get("pasta").due is None and schedule.get("rice").left(time.time()) > 590)
        assert schedule.get("pasta").left_s == pytest.approx(900, abs=5)
        await ask(kitchen, "HassCancelTimer", name="pasta")
        await eventually(lambda: schedule.get("pasta") is None)
        await schedule.replace([schedule.get("rice")])
        await shows(kitchen)
        assert kitchen.timer_events[-1][:2] == ("cancelled", "rice")

        # A satellite that comes late gets its timer, and one that has gone leaves it to another channel.
        hall.support_timers()
        hall.set_busy(True)
        await shows(hall, tea=5)
        hall.set_available(False)
        assert not await native.ring(await change(schedule, "tea", phase=Phase.RINGING))
        await schedule.add(timer(study, "ink", 60), timer(kitchen, "egg", 240))
        await shows(kitchen, egg=4)
        assert not await native.ring(await change(schedule, "ink", phase=Phase.RINGING))

        egg = await change(schedule, "egg", phase=Phase.RINGING)
        await asyncio.sleep(0.1)
        assert [await native.ring(egg), await native.ring(egg)] == [True, True]
        await asyncio.sleep(0.1)
        assert (kitchen.rung, hall.rung) == (["egg"], [])

        sent = []
        proxy.edit = lambda data: sent.append(data) or data
        await schedule.add(timer(kitchen, "call", 60).but(kind=Kind.REMINDER))
        await asyncio.sleep(0.6)
        assert sent == []


async def test_a_restart_of_either_side_neither_loses_nor_doubles_a_timer(hass, home, kitchen, schedule):
    lengths = {"egg": 1, "pasta": 600, "rice": 600, "tea": 600, "soup": 600}
    async with in_step(home.url, home.token, schedule):
        await schedule.add(*(timer(kitchen, name, seconds) for name, seconds in lengths.items()))
        await eventually(lambda: len(kitchen.timer_events) == len(lengths))
    await ask(kitchen, "HassCancelTimer", name="tea")
    await ask(kitchen, "HassCancelTimer", name="soup")
    await ask(kitchen, "HassIncreaseTimer", name="rice", minutes=10)
    await eventually(lambda: kitchen.rung)
    came_due = [await change(schedule, name, phase=Phase.RINGING) for name in ("egg", "rice", "soup")]

    async with proxy_to(home.url) as proxy, in_step(proxy.url, home.token, schedule) as native:
        assert [await native.ring(item) for item in came_due] == [True] * 3
        await eventually(lambda: schedule.get("tea") is None)
        assert (schedule.get("soup"), schedule.get("rice").phase, kitchen.rung) == (None, Phase.WAITING, ["egg"])
        await shows(kitchen, pasta=10, rice=20)
        assert sum(kind == "started" for kind, *_ in kitchen.timer_events) == len(lengths)

        # Home Assistant comes back with no timers, and with the integration set up anew.
        proxy.refusing = True
        proxy.cut()
        await ask(kitchen, "HassCancelAllTimers")
        commands.async_setup(hass)
        proxy.refusing = False
        await shows(kitchen, pasta=10, rice=20)


async def test_only_an_administrator_has_the_commands(hass, kitchen, hass_ws_client, hass_read_only_access_token):
    socket = await hass_ws_client(hass, hass_read_only_access_token)
    for command, fields in {"sync": {"timers": [], "ringing": []}, "ring": {"key": "a"}, "wait": {}}.items():
        await socket.send_json_auto_id({"type": f"ha_agenthub/timers/{command}", **fields})
        assert (await socket.receive_json())["error"]["code"] == "unauthorized"
