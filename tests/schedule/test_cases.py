"""Sentences about time in five languages, written without sight of the parser. docs/benchmarks.md has the format."""

from datetime import date, timedelta
from pathlib import Path

import pytest
import yaml

from tests.support.calendar import COMPONENTS as CALENDAR
from tests.support.calendar import local_calendar
from tests.support.channels import COMPONENTS as CHANNELS
from tests.support.channels import channels_in
from tests.support.hub import eventually
from tests.support.schedule import ZONE, at, cancel_everything, pending, stored

CASES = Path(__file__).with_name("cases")
FILES = sorted(str(path.relative_to(CASES).with_suffix("")) for path in CASES.glob("*/*.yaml"))
SLACK_S = 20


@pytest.fixture(params=FILES)
def suite(request):
    return yaml.safe_load((CASES / f"{request.param}.yaml").read_text(encoding="utf-8"))


@pytest.fixture
def components():
    return (*CHANNELS, *CALENDAR)


@pytest.fixture
def home_spec(suite):
    areas = suite["home"]["areas"]
    devices = [{"id": area["id"], "name": f"Voice {at}", "area": area["id"]} for at, area in enumerate(areas)]
    for entity in suite["home"]["entities"]:
        if entity["id"].startswith("media_player."):
            entity["values"]["features"] = ["turn_on", "turn_off", "play", "pause", "stop"]
    return {**suite["home"], "floors": [], "devices": devices}


def moment(text):
    return at(text) if " " in text else date.fromisoformat(text)


def listed(value):
    return value if isinstance(value, list) else [value]


async def events_of(calendar, now):
    return {(one.summary, one.start, one.end) for one in await calendar.events(now - timedelta(days=30), 400)}


def fits(item, wanted):
    following = [item.due and item.next_after(item.due, ZONE)]
    following.append(following[0] and following[0].next_after(following[0].due, ZONE))
    times = [one.due for one in (item, *following) if one and one.due]
    expected = [at(text).timestamp() for text in (*filter(None, [wanted.get("at")]), *wanted.get("then", ()))]
    return (
        item.kind == wanted["kind"]
        and times == pytest.approx(expected, abs=SLACK_S)
        and wanted.get("name", "").casefold() in item.name.casefold()
        and set(item.entity_ids) == set(wanted.get("entities", ()))
    )


async def check_schedule(world, wanted):
    """Commands are also left to come due."""
    items = pending(world.hub)
    assert len(items) == len(wanted), items
    assert all(any(fits(item, one) for item in items) for one in wanted), items
    for one in sorted((one for one in wanted if "state" in one), key=lambda one: one["at"]):
        world.hub.move_to(at(one["at"]) + timedelta(seconds=SLACK_S))
        await eventually(lambda one=one: all(world.state(key) in listed(one["state"]) for key in one["entities"]), 5)
        await eventually(lambda: all(item.kind != "notice" for item in stored(world.hub)))


def check_events(case, before, after):
    added, wanted = after - before, listed(case.get("added", []))
    assert sorted(summary for summary, _, _ in before - after) == sorted(case.get("removed", []))
    assert len(added) == len(wanted), added
    for (summary, start, end), one in zip(added, wanted, strict=True):
        assert one["summary"].casefold() in summary.casefold()
        assert (start, end) == (moment(one["start"]), moment(one["end"]) if "end" in one else end)


async def check_told(case, satellites):
    told = case.get("told", {"rooms": [], "text": ""})
    rooms = set(satellites) - {case["area"]} if told["rooms"] == "everywhere" else set(told["rooms"])
    await eventually(lambda: all(satellites[room].said for room in rooms), 5)
    heard = {room: one.said for room, one in satellites.items() if one.said and room != case["area"]}
    assert heard.keys() == rooms
    assert all(told["text"].casefold() in said[0].casefold() for said in heard.values())


async def play(world, suite, case, calendar, satellites):
    now, options = at(suite["now"]), {"room": case["area"], "language": suite["home"]["language"]}
    await cancel_everything(world)
    world.reset()
    for satellite in satellites.values():
        satellite.announcements.clear()
    await calendar.clear(now - timedelta(days=30))
    for event in suite["events"]:
        await calendar.add(event["summary"], moment(event["start"]), moment(event["end"]))
    answer = None
    world.hub.move_to(now)
    for text in case.get("given", ()):
        answer = await world.say(text, after=answer, **options)
    states = {one["id"]: world.state(one["id"]) for one in suite["home"]["entities"]}
    events = await events_of(calendar, now)
    answer = await world.say(case["say"], after=answer, **options)
    print(answer.speech)  # Shown with a failure.
    assert {key: world.state(key) for key in states} == states | case.get("changes", {})
    assert any(str(one).casefold() in answer.speech.casefold() for one in case.get("answer", [""]))
    check_events(case, events, await events_of(calendar, now))
    await check_told(case, satellites)
    await check_schedule(world, case.get("pending", []))


async def test_cases(hass, home, world, suite, subtests):
    await hass.config.async_update(time_zone=ZONE.key)
    calendar = await local_calendar(hass)
    async with channels_in(home, [area["id"] for area in suite["home"]["areas"]]) as channels:
        for case in suite["cases"]:
            with subtests.test(case["say"]):
                await play(world, suite, case, calendar, channels.satellites)
