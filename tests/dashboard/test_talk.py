"""Talk and History in a browser."""

import asyncio
import csv
from datetime import datetime
from pathlib import Path

import pytest
from playwright.async_api import expect

from rig.scripted_model import call, calls, says
from tests.dashboard.walks import ask_about_a_file, choose, open_chat, run_a_task, say
from tests.support.home import house
from tests.support.schedule import ZONE

MARKUP = "<img src=x onerror=alert(1)> Lamp"
CODE = "73914"
ANSWER = """## Otters
They **float**, see [this](https://example.com/a) or [that](javascript:alert(1)). <img src=x onerror=alert(1)>

![fur](https://example.com/fur.png) and snake_case_name, 2 * 3 * 4

1. Fur
   - holds *air*
2. `<b>lungs</b>`

| Kind | Kilos |
|---|--:|
| Sea | 30 |

```html
<script>alert(1)</script>
```"""


@pytest.fixture
def home_spec():
    lamp = {"id": "light.markup", "name": MARKUP, "aliases": ["lava lamp"], "area": "garage"}
    return house() | {"entities": [*house()["entities"], lamp]}


@pytest.mark.timeout(240)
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
    await screen.lacks("turn on the lava lamp")
    await say(screen, "schalte das Licht ein", "Why")
    assert (await admin.get("traces"))["traces"][0]["owner"] == f"user:{user.id}"
    await screen.fill({"Person": "Anyone", "Language": "English"})
    await open_chat(screen, "turn on the lava lamp")
    await screen.press("Undo: turn on the lava lamp")
    await screen.shows("Undone")
    assert (world.state("light.markup"), world.state("light.spots")) == ("off", "on")

    await say(screen, "unlock the frunt door", "Why")
    await screen.check("talk-approval")
    await screen.press("Yes, unlock Front Door")
    await screen.shows("Unlocked Front Door")
    await say(screen, "unlock the cellar hatch", "Why")
    await say(screen, CODE, "Code")
    await screen.shows("Answer the open question")
    await screen.fill({"Message": "", "Code": CODE})
    await screen.press("Answer")
    await screen.shows("Unlocked Cellar Hatch")
    assert CODE not in await screen.page.evaluate("JSON.stringify(sessionStorage) + document.body.innerText")
    await say(screen, "set a timer", "Your answer")
    with screen.refused(400):
        await say(screen, "turn off the kitchen lights", "Turned off")
    await say(screen, "set a timer", "Your answer")
    await say(screen, "ten minutes", "10 minutes")

    await screen.fill({"Dry run": True})
    await say(screen, "open the garage door and turn on the bedside lamp", "Asks which")
    await screen.page.get_by_text("How the words were read").click()
    await screen.check("talk-dry-run")
    assert world.state("cover.garage") == "closed"

    # A sentence that did not get through is kept, and a model's reply shows before it has ended.
    await screen.fill({"Dry run": False})
    await hub.stop()
    await say(screen, "tell me a story", "The hub does not answer")
    await screen.check("talk-failed")
    await hub.restart(model.settings)
    model.script(says("Once upon a time there was a house. ", "It was quiet. ", gate := asyncio.Event(), "The end."))
    await screen.press("Try again")
    await screen.shows("Once upon a time")
    screen.errors[:] = [one for one in screen.errors if "ERR_CONNECTION_REFUSED" not in one]
    await screen.page.reload()
    await screen.shows("Once upon a time")
    gate.set()
    story = "Once upon a time there was a house. It was quiet. The end."
    await expect(screen.page.locator(".thread > li", has_text="Once upon").filter(has_text="Why")).to_contain_text(
        story
    )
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


@pytest.mark.timeout(240)
async def test_chats_are_reworked_budgeted_and_kept_in_order(screen, world, hub, model, admin):
    await hub.restart(model.settings | {"budget.prices": {"openai/scripted": {"input": 1000, "output": 2000}}})
    await world.say("turn on the lava lamp", room="hall")
    await screen.open("/talk")
    await open_chat(screen, "turn on the lava lamp")
    await screen.press("Edit: turn on the lava lamp")
    await screen.fill({"Text": "why do otters float"})
    model.script(says("They just do."), says(ANSWER))
    await screen.press("Send")
    await screen.shows("Done earlier, for “turn on the lava lamp”")
    await screen.press("Answer again")
    await screen.shows("1 earlier answer")
    answer = screen.page.locator(".reply > .markdown")
    for selector, texts in {
        "strong, ol ul em, td": ["float", "air", "Sea", "30"],
        "a": ["this", "fur"],
        "code": ["<b>lungs</b>", "<script>alert(1)</script>"],
        "img, script, b": [],
    }.items():
        assert await answer.locator(selector).all_inner_texts() == texts
    await expect(answer).to_contain_text("snake_case_name, 2 * 3 * 4")
    await screen.press("Bad answer")
    await screen.fill({"Too long": True})
    await screen.press("Send")
    await expect(screen.page.get_by_label("Bad answer")).to_have_attribute("aria-pressed", "true")
    await screen.check("talk-markdown")
    await choose(screen, "Rename")
    await screen.fill({"Name": "<i>Otters</i>"})
    await screen.press("Save")
    await choose(screen, "Pin")

    await screen.press("New chat")
    model.script(says("The pressure is low."))
    await ask_about_a_file(screen, "The pressure is low.")
    assert "E4 means low pressure" in str(model.requests[-1])
    await screen.press("New chat")
    await say(screen, "what time is it", "Why")
    await choose(screen, "Budget")
    await screen.fill({"Limit in US dollars": 0.01})
    await screen.press("Save")
    await screen.shows("of $0.01")
    model.script(calls(call("device_turn", devices=["light.desk"], state="toggle")), says("Their fur holds air."))
    await say(screen, "toggle the desk lamp all glowy and tell me why otters float", "Raise and continue")
    await screen.press("Raise and continue")
    await screen.fill({"Limit in US dollars": 50})
    await screen.press("Raise and continue")
    await screen.shows("Their fur holds air.")
    assert world.state("light.desk") == "on"

    model.script(says("It was dark. ", "It was late. ", asyncio.Event(), "The end."))
    await say(screen, "tell me a story", "It was dark.")
    await screen.press("Stop")
    await screen.shows("Stopped")
    await say(screen, "open the garage dor", "Yes, and always in this chat")
    await screen.press("Yes, and always in this chat")
    await screen.shows("Approved")
    await choose(screen, "Remembered approvals")
    await screen.scope.get_by_text("Forget").click()
    await screen.shows("Nothing is remembered")
    await screen.press("Close")

    await screen.open("/talk/tasks")
    await screen.shows("No tasks")
    await run_a_task(screen)
    assert world.state("lock.front") == "unlocked"

    await expect(screen.page.locator(".chats li").first).to_contain_text("<i>Otters</i>")
    await screen.press("Select")
    await screen.press("All")
    await screen.fill({"Select <i>Otters</i>": False})
    await screen.press("Delete 4")
    await screen.press("Delete")
    await expect(screen.page.locator(".chats li")).to_have_count(1)
    await screen.page.set_viewport_size({"width": 360, "height": 800})
    await screen.press("Chats")
    await screen.press("Options for <i>Otters</i>")
    await screen.check("talk-list")
    await screen.press("Delete")
    await screen.press("Delete")
    await screen.shows("No chats yet")
    assert (await admin.get("traces"))["traces"] == []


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
