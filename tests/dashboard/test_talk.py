"""Talk and History in a browser."""

import asyncio
import csv
from datetime import datetime
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.dashboard.walks import say
from tests.support.home import house
from tests.support.model import call, calls, says
from tests.support.schedule import ZONE

MARKUP = "<img src=x onerror=alert(1)> Lamp"
CODE = "73914"


@pytest.fixture
def home_spec():
    lamp = {"id": "light.markup", "name": MARKUP, "aliases": ["lava lamp"], "area": "garage"}
    return house() | {"entities": [*house()["entities"], lamp]}


async def test_a_chat_acts_asks_undoes_and_rehearses(screen, world, hub, model, admin):
    user = await world.hass.auth.async_create_user("Ada", group_ids=["system-users"])
    world.hass.states.async_set("person.ada", "home", {"friendly_name": "Ada", "user_id": user.id})
    await screen.open("/talk/questions")
    await screen.check("talk-questions-empty")
    await screen.open("/talk?say=turn+on+the+lava+lamp")
    await screen.check("talk-empty")
    assert world.state("light.markup") == "off"
    await screen.press("Send")
    await expect(screen.page.locator(".deed")).to_contain_text(MARKUP)
    await screen.fill({"Room": "Kitchen", "Person": "Ada", "Language": "German"})
    await say(screen, "schalte das Licht ein", "Why")
    assert (await admin.get("traces"))["traces"][0]["owner"] == f"user:{user.id}"
    await screen.press("Undo: turn on the lava lamp")
    await screen.shows("Undone")
    assert (world.state("light.markup"), world.state("light.spots")) == ("off", "on")

    await screen.fill({"Person": "Anyone", "Language": "English"})
    await say(screen, "unlock the frunt door", "Why")
    await screen.check("talk-approval")
    await screen.press("Yes, unlock Front Door")
    await screen.shows("Unlocked Front Door")
    await say(screen, "unlock the cellar hatch", "Why")
    await screen.fill({"Code": CODE})
    await screen.press("Answer")
    await screen.shows("Unlocked Cellar Hatch")
    assert CODE not in await screen.page.evaluate("JSON.stringify(sessionStorage) + document.body.innerText")

    await screen.fill({"Dry run": True})
    await say(screen, "open the garage door and turn on the bedside lamp", "Asks which")
    await screen.page.get_by_text("How the words were read").click()
    await screen.check("talk-dry-run")
    assert world.state("cover.garage") == "closed"

    # A sentence that did not get through is kept, and a model's reply shows before it has ended.
    await screen.fill({"Dry run": False})
    await hub.stop()
    await say(screen, "tell me a story", "The hub does not answer")
    screen.errors[:] = [one for one in screen.errors if "ERR_CONNECTION_REFUSED" not in one]
    await screen.check("talk-failed")
    await hub.restart(model.settings)
    model.script(says("Once upon a time there was a house. ", "It was quiet. ", gate := asyncio.Event(), "The end."))
    await screen.press("Try again")
    await screen.shows("Once upon a time")
    gate.set()
    await expect(screen.page.locator(".thread > li").last).to_contain_text("Why")
    await screen.fill({"Dry run": True})
    await say(screen, "make the kitchen cosy", "A model would decide")
    await screen.check("talk-dry-model")
    before = await screen.page.locator(".bubble").all_inner_texts()
    await screen.page.reload()
    await expect(screen.page.locator(".bubble")).to_have_text(before)

    await world.say("turn on the bedside lamp", room="hall")
    await world.say("set a timer", room="kitchen")
    await screen.open("/talk/questions")
    await screen.fill({"Your answer": "purple"})
    with screen.refused(422):
        await screen.press("Answer")
        await screen.shows("That does not answer the question.")
    await screen.check("talk-questions")
    await screen.press("Left Bedside Lamp")
    await screen.lacks("Which one?")
    assert world.state("light.bedside_left") == "on"


async def test_history_finds_explains_labels_and_exports(screen, world, hub, model, admin):
    await world.hass.config.async_update(time_zone=ZONE.key)
    await screen.open("/history")
    await screen.check("history-empty")
    hub.clock_offset_s = -3600
    lamp = await world.say("please turn on the lava lamp in the garage", room="hall")
    await world.say("is the study window open", after=lamp, room="hall")
    await world.say("set the kitchen lights to 40%", after=lamp, room="hall")
    hub.clock_offset_s = 0
    await world.say("turn on the <b>vivarium</b> lamp")
    await world.say("set a pasta timer for ten minutes", room="kitchen")
    await hub.restart(model.settings)
    model.script(calls(call("device_turn", devices=["light.desk"], state="on")))
    await admin.post("chat", {"text": "turn the desk lamp all glowy", "area_id": "study"})
    traces = (await admin.get("traces"))["traces"]
    await screen.open("/history")
    await screen.shows(f"Turned on {MARKUP}")
    await screen.shows(f"{datetime.fromisoformat(traces[0]['created_at']).astimezone(ZONE):%H:%M}")
    await screen.check("history-turns")
    await screen.press("turn the desk lamp all glowy")
    await screen.shows("Tokens in")
    await screen.check("history-why-model")
    await screen.page.get_by_text("Tokens in").evaluate("(cell) => cell.scrollIntoView()")
    await screen.check("history-why-timeline")

    await screen.open(f"/history?turn={traces[-1]['trace_id']}")
    await expect(screen.page.locator(".word", has_text="garage")).to_contain_text("Place")
    await screen.check("history-why")
    await screen.fill({"Label": "<i>odd</i>"})
    await screen.press("Save")
    await screen.shows("Saved")
    await screen.press("Undo")
    await screen.shows("Undo an earlier turn?")
    await screen.press("Undo")
    await screen.shows(f"Turned off {MARKUP}")
    assert (world.state("light.markup"), world.state("light.spots")) == ("off", "on")
    await screen.page.keyboard.press("Escape")
    await screen.shows("<i>odd</i>")
    await screen.press("Filters")
    await screen.fill({"Label": "<i>odd</i>"})
    await screen.shows("1 turn")
    await screen.check("history-filtered")
    async with screen.page.expect_download() as download:
        await screen.press("Export CSV")
    saved = await asyncio.to_thread(Path(await (await download.value).path()).read_text, "utf-8-sig")
    assert [row["text"] for row in csv.DictReader(saved.splitlines())] == [traces[-1]["text"]]
    await screen.fill({"Search what was said": "pasta"})
    await screen.shows("No turns match")
    await screen.press("Clear the filters")
    await screen.shows("set a pasta timer")

    await screen.press("Conversations")
    await screen.shows("4 turns")
    await screen.check("history-conversations")
    await screen.press(traces[-1]["text"])
    await screen.shows("Undone")
    await screen.check("history-thread")
    with screen.refused(404):
        await screen.open("/history?turn=999")
        await screen.shows("There is no such trace")
