"""Each sentence that the manual tells people to say is said in the demo's home, and does what sentences.yaml holds."""

import json
import re
from dataclasses import asdict
from datetime import datetime, timedelta
from pathlib import Path

import pytest
import yaml
from homeassistant.helpers.json import json_dumps
from homeassistant.util import dt as dt_util

from rig.case_files import parse
from rig.changes import BOOKKEEPING
from rig.demo import SAMPLE_HOME
from rig.instance import ROOT
from tests.support.channels import WITH_PHONES, channels_in
from tests.support.hub import eventually
from tests.support.schedule import stored
from tests.support.voice import sql

EXPECTED = yaml.load(Path(__file__).with_name("sentences.yaml").read_text(encoding="utf-8"), yaml.CSafeLoader)
NOW = datetime(2027, 1, 13, 14)  # noqa: DTZ001 - a Wednesday, by the home's clock
PEOPLE = ("Sam", "Alex")


def sentences_of(page):
    """On the page that is all examples every quotation counts, and elsewhere those in a table's column "Say"."""
    text = (ROOT / page).read_text(encoding="utf-8")
    if page != "docs/speech.md":
        tables = [[row.split("|") for row in one.splitlines()] for one in re.findall(r"(?m)(?:^\|.*\n)+", text)]
        text = " ".join(row[head.index(" Say ")] for head, *rows in tables if " Say " in head for row in rows)
    return list(dict.fromkeys(" ".join(one.split()) for one in re.findall(r'"([^"]+)"', text)))


@pytest.fixture
def components():
    return (*WITH_PHONES, "calendar")


@pytest.fixture
def home_spec(hass, page):
    """The sample home's events and forecasts are counted in days from today, and here from NOW."""
    ahead = (NOW.date() - dt_util.now().date()).days
    text = re.sub(r'(?<=")\d+(?=d )', lambda days: str(int(days[0]) + ahead), SAMPLE_HOME.read_text(encoding="utf-8"))
    home = asdict(parse("sample", yaml.load(text, yaml.CSafeLoader)).home)
    if page == "docs/messages.md":
        # They come back as real people, with phones.
        home["entities"] = [one for one in home["entities"] if one["name"] not in PEOPLE]
    return home


def when(moment):
    return f"{moment:%a %d %b %H:%M}" if isinstance(moment, datetime) else f"{moment:%a %d %b}"


def scheduled(item):
    def due(one):
        return one and one.due and when(dt_util.as_local(dt_util.utc_from_timestamp(one.due + 30)))

    following = item.repeat and f"then {due(item.next_after(item.due, dt_util.get_default_time_zone()))}"
    name = item.name if item.kind in ("timer", "alarm", "reminder") else " ".join(item.entity_ids)
    return " ".join(filter(None, (item.kind, name, due(item), following, item.briefing and "with briefing")))


def everything(world, phones):
    """All that a sentence can change, by entity id or by a word for what the hub keeps."""
    seen = {
        state.entity_id: json.loads(json_dumps({**state.attributes, "state": state.state}))
        for state in world.hass.states.async_all()
        if not BOOKKEEPING.match(state.entity_id) and state.domain not in ("notify", "script")
    }
    for key, entity in world.home.simulated.entities.items():
        if key.startswith("todo."):
            seen[key] = [item.summary.lower() for item in entity.todo_items if item.status == "needs_action"]
        elif key.startswith("calendar."):
            del seen[key]
            for event in entity._attr_events:
                seen[f"{key} {event.summary.lower()}"] = (
                    f"{when(event.start)} to {when(event.end)} {event.rrule or ''}".strip()
                )
    seen["schedule"] = [scheduled(item) for item in stored(world.hub) if item.phase == "waiting"]
    seen["ringing"] = [item.kind for item in stored(world.hub) if item.phase == "ringing"]
    seen["names"] = [name for (name,) in sql(world.hub.data_dir, "SELECT name FROM learned_names")]
    seen["memories"] = [text for (text,) in sql(world.hub.data_dir, "SELECT text FROM memories")]
    return seen | {f"{name}'s phone": phone.messages for name, phone in phones.items()}


def changes(before, after, wanted):
    """What differs. Of an entity, only the values that are `wanted` are given."""
    found = {key: after.get(key) for key in before | after if before.get(key) != after.get(key)}
    return {
        key: {name: value.get(name) for name in wanted[key]} if isinstance(wanted.get(key), dict) else value
        for key, value in found.items()
    }


async def play(world, phones, sentence, case):
    options = {"room": case.get("room"), "user": phones[case["user"]].user if "user" in case else None}
    world.hub.pace = 1 if "today" in case else 0.001
    world.hub.move_to(dt_util.now() if "today" in case else dt_util.as_local(NOW))
    for entity_id, values in case.get("setup", {}).items():
        world.set(entity_id, **values)
    answer = None
    for earlier in case.get("after", ()):
        answer = await world.say(earlier, after=answer, **options)
    if "minutes_later" in case:
        world.hub.move_to(dt_util.as_local(NOW) + timedelta(minutes=case["minutes_later"]))
        await eventually(lambda: any(item.rings for item in stored(world.hub)))
    before, wanted = everything(world, phones), case.get("changes", {})

    answer = await world.say(sentence, after=answer, **options)

    await world.hass.async_block_till_done()
    assert changes(before, everything(world, phones), wanted) == wanted, answer.speech
    assert re.search(case.get("reply", ""), answer.speech), answer.speech
    assert answer.listens == case.get("asks", False), answer.speech
    assert wanted or "reply" in case, "a sentence that changes nothing is judged by its reply"


async def tidy_up(world, phones):
    if stored(world.hub):
        await world.say("cancel everything scheduled")
    if everything(world, {})["names"]:
        await world.say("forget the name disco light")
    for memory in everything(world, {})["memories"]:
        answer = await world.say(f"forget that {memory}")
        assert "forgotten" in answer.speech
    for phone in phones.values():
        phone.pushes.clear()
    world.reset()


@pytest.mark.parametrize("page", EXPECTED)
async def test_the_sentences_of(page, world, subtests):
    sentences = sentences_of(page)
    assert set(sentences) == set(EXPECTED[page]), "the page and sentences.yaml must have the same sentences"
    async with channels_in(world.home, rooms=()) as channels:
        phones = {name: await channels.add_phone(name) for name in PEOPLE if page == "docs/messages.md"}
        for sentence in sentences:
            with subtests.test(sentence):
                await tidy_up(world, phones)
                await play(world, phones, sentence, EXPECTED[page][sentence])
