"""The webhook: its address, what it takes, and all that it cannot do."""

import json
from types import SimpleNamespace

import aiohttp
import jwt
import pytest
from hass_nabucasa import Cloud
from hass_nabucasa.const import STATE_CONNECTED, STATE_DISCONNECTED
from homeassistant.components import cloud
from homeassistant.components.cloud.client import CloudClient
from homeassistant.components.cloud.prefs import CloudPreferences
from homeassistant.helpers.aiohttp_client import async_get_clientsession
from homeassistant.helpers.dispatcher import async_dispatcher_send
from yarl import URL

from custom_components.ha_agenthub import webhook
from rig.scripted_model import call, calls, says
from tests.support.home import house
from tests.support.hub import eventually
from tests.support.messages import message
from tests.support.schedule import pending
from tests.support.world import World, add_integration

BARRED = "Sorry, that isn't allowed from here."
FORM, JSON = "application/x-www-form-urlencoded", "application/json"


@pytest.fixture
def home_spec():
    scenes = [{"name": "Welcome", "entities": {"light.hall": "on", "lock.back": "unlocked"}}]
    return house() | {"config": house()["config"] | {"scene": scenes}}


async def switch(world, on):
    options = world.hass.config_entries.options
    form = await options.async_init(world.entry.entry_id)
    result = await options.async_configure(form["flow_id"], {"webhook": on})
    await world.hass.async_block_till_done()
    return result


class Caller:
    """Somebody who knows the address."""

    def __init__(self, world, told):
        self.url = world.home.url + URL(told["description_placeholders"]["url"]).path

    async def post(self, body, content_type="text/plain"):
        async with aiohttp.request("POST", self.url, data=body, headers={"Content-Type": content_type}) as response:
            return response.status, json.loads(await response.text() or "null")

    async def say(self, text, conversation_id="away", **fields):
        status, reply = await self.post(json.dumps({"text": text, "conversation_id": conversation_id, **fields}), JSON)
        assert status == 200, reply
        return reply["speech"]


@pytest.fixture
async def caller(world, monkeypatch):
    monkeypatch.setattr(webhook, "MOST_REQUESTS", 100)
    return Caller(world, await switch(world, True))


def commanded(world):
    return {key for key, device in world.home.simulated.entities.items() if device.commands}


async def test_a_sentence_comes_in_any_usual_form_and_each_fault_is_named(hass, world, proxy, lamp):
    assert not hass.data.get("webhook")
    await hass.config.async_update(internal_url=world.home.url)
    told = await switch(world, True)
    caller, toggle = Caller(world, told), "toggle the desk lamp"
    assert (told["reason"], told["description_placeholders"]) == ("webhook_own", {"url": caller.url})
    assert (await switch(world, True))["description_placeholders"] == {"url": caller.url}

    forms = (
        (f"\ufeff{toggle.upper()}!\r\n", "text/plain; charset=UTF-8"),
        (json.dumps({"text": toggle, "language": "en-GB", "conversation_id": None}), "Application/JSON"),
        (json.dumps({"text": toggle}), FORM),
        ("text=toggle+the+desk%20lamp&language=", FORM),
        (toggle, FORM),
    )
    for body, kind in forms:
        status, reply = await caller.post(body, kind)
        assert (status, reply["outcome"], reply.keys()) == (200, "done", {"speech", "outcome", "conversation_id"}), body
    assert (await caller.say("turn it off", reply["conversation_id"])) == "Turned off Desk Lamp."

    for body, kind, *fault in (
        ("", JSON, 400, "unreadable"),
        ('["toggle the desk lamp"]', JSON, 400, "unreadable"),
        ("Küche an".encode("latin-1"), "text/plain", 400, "unreadable"),
        (f"--x\r\n\r\n{toggle}\r\n--x--", "multipart/form-data; boundary=x", 400, "unreadable"),
        (" ", "text/plain", 400, "invalid_field"),
        ("language=de", FORM, 400, "missing_field"),
        (f"text={toggle}&language=../en", FORM, 400, "invalid_field"),
        (f"text={toggle}&user_id=owner", FORM, 400, "unknown_field"),
        ("lamp " * 5000, "text/plain", 413, "refused"),
    ):
        status, reply = await caller.post(body, kind)
        assert [status, reply["error"]] == fault, body

    # A hub that is too old to limit the webhook does not get its sentences as ordinary ones.
    proxy.edit = lambda data: data.replace(b" /api/integration/", b" /api/no-such-thing/")
    assert await caller.post(toggle) == (501, {"speech": message("hub_too_old"), "error": "hub_too_old"})
    await world.hub.stop()
    await proxy.finish()
    statuses = [(await caller.post("language=de", FORM))[0] for _ in range(webhook.MOST_REQUESTS)]
    assert (statuses[0], statuses[-1], lamp.commands) == (400, 429, len(forms) + 1)

    await switch(world, False)
    renewed = Caller(world, await switch(world, True))
    assert (await caller.post(toggle), renewed.url != caller.url) == ((200, None), True)


@pytest.mark.parametrize("settings", [{"risk.confirm": "never", "risk.safe_entities": ["button.feeder"]}])
async def test_no_sentence_does_anything_risky_whatever_the_settings(world, caller, admin, subtests):
    world.set("lock.safe", state="unlocked")
    for text in (
        "unlock the front door",
        "open the garage door",
        "disarm the house alarm with code 86205",
        "lock the cellar hatch with code 73914",
        "unlock the front door in five minutes",
        "lock the front door for five minutes",
        "run the goodnight script",
        "run the goodnight script in five minutes",
        "press the dinner bell",
        "activate the welcome scene",
    ):
        with subtests.test(text):
            assert await caller.say(text) == BARRED
            await caller.say("yes")
    assert await caller.say("Schließ Front Door auf", language="de") == "Das ist von hier aus leider nicht erlaubt."
    assert (commanded(world), pending(world.hub), world.state("script.goodnight", "last_triggered")) == (
        set(),
        [],
        None,
    )

    # A choice leads no further, not even if an administrator makes it.
    await caller.say("unlock the door")
    (question,) = (await admin.get("approvals"))["approvals"]
    assert (await admin.post(f"approvals/{question['id']}", {"option": "lock.front"}))["speech"] == BARRED

    world.set("lock.back", state="unlocked")
    await caller.say("lock the back door lock")
    assert (await caller.say("undo that"), world.state("lock.back")) == (BARRED, "locked")
    await caller.say("press the cat feeder")
    assert commanded(world) == {"lock.back", "button.feeder"}


async def test_the_households_questions_and_plans_are_out_of_reach(world, caller, admin):
    await world.say("lock the front door at 10 pm")
    await world.say("run the goodnight script at 11 pm")
    planned = pending(world.hub)
    for text in ("move the goodnight script to 5 pm", "cancel everything scheduled"):
        await caller.say(text)
    assert (len(planned), pending(world.hub)) == (2, planned)

    asked = await world.say("unlock it", after=await world.say("is the front door locked"))
    await caller.say("yes", asked.conversation_id)
    assert (asked.listens, commanded(world)) == (True, set())
    assert (await world.say("yes", after=asked)).commanded == {"lock.front": 1}

    # What was harmless when it was asked for is judged again when its time comes.
    await caller.say("turn on the desk lamp in one minute")
    assert len(pending(world.hub)) == 3
    world.hub.clock_offset_s = 65
    await world.hub.restart({"risk.risky_entities": ["light.desk"], "risk.confirm": "never"})
    await eventually(lambda: _said(admin, BARRED))
    assert "light.desk" not in commanded(world)


async def _said(admin, speech):
    return speech in str(await admin.get("traces")).replace("\\'", "'")


async def test_neither_a_model_nor_its_cached_plan_does_more(world, caller, model):
    await world.hub.restart(model.settings | {"risk.confirm": "never"})
    model.default = says("I cannot.")
    model.script(calls(call("lock_set", devices=["lock.front"], command="unlock")))
    assert BARRED in await caller.say("be a dear and unlock the front door for the plumber")

    glowy = "turn the desk lamp all glowy"
    model.script(calls(call("device_turn", devices=["light.desk"], state="on")))
    assert await caller.say(glowy, "first") == "Turned on Desk Lamp."
    world.reset()
    await world.hub.restart({"risk.risky_entities": ["light.desk"]})
    model.default = calls(call("device_turn", devices=["light.desk"], state="on"))
    asked = len(model.requests)
    assert BARRED in await caller.say(glowy, "second")
    assert len(model.requests) == asked
    assert (world.state("light.desk"), world.state("lock.front")) == ("off", "locked")


@pytest.fixture
async def account(hass):
    """The real cloud client, logged in. Its two requests to Nabu Casa are answered here, and nothing is dialled."""
    preferences = CloudPreferences(hass)
    await preferences.async_initialize()
    client = CloudClient(hass, preferences, async_get_clientsession(hass), {}, {})
    account = SimpleNamespace(client=client, made=0, fails=False)

    async def generate():
        if account.fails:
            raise TimeoutError
        account.made += 1
        return {"cloudhook_id": f"hook{account.made}", "url": f"https://hooks.invalid/{account.made}"}

    async def send(*args, **options):
        pass

    def connect(*, until="2999-01-01", state=STATE_CONNECTED):
        link.id_token, link.iot.state = jwt.encode({"custom:sub-exp": until}, "k" * 32), state
        async_dispatcher_send(hass, cloud.SIGNAL_CLOUD_CONNECTION_STATE, cloud.CloudConnectionState.CLOUD_CONNECTED)

    link = hass.data[cloud.DATA_CLOUD] = Cloud(client, "production")
    link.cloudhooks.generate, link.iot.async_send_message, account.connect = generate, send, connect
    return account


async def test_a_subscriber_gets_a_public_address_which_is_given_up_again(hass, home, hub, account):
    world = World(home, hub, await add_integration(hass, hub.url))
    account.connect(until="2020-01-01")
    hass.config.api = None
    path = (await switch(world, True))["description_placeholders"]["url"]
    assert path == f"/api/webhook/{world.entry.options['webhook_id']}"
    account.fails = True
    account.connect()
    assert (await switch(world, True))["reason"] == "webhook_own"

    account.fails = False
    account.connect()
    await eventually(lambda: account.client.cloudhooks)
    await hass.config_entries.async_reload(world.entry.entry_id)
    told = await switch(world, True)
    assert (told["reason"], told["description_placeholders"]) == ("webhook_public", {"url": "https://hooks.invalid/1"})
    relayed = {"cloudhook_id": "hook1", "method": "POST", "query": "", "headers": {"content-type": JSON}}
    for text, speech in (("turn on the desk lamp", "Turned on Desk Lamp."), ("unlock the front door", BARRED)):
        answer = await account.client.async_webhook_message(relayed | {"body": json.dumps({"text": text})})
        assert (answer["status"], json.loads(answer["body"])["speech"]) == (200, speech)

    await switch(world, False)
    assert account.client.cloudhooks == {}
    assert (await switch(world, True))["description_placeholders"] == {"url": "https://hooks.invalid/2"}
    account.connect(state=STATE_DISCONNECTED)
    await hass.config_entries.async_remove(world.entry.entry_id)
    assert (account.client.cloudhooks, account.made) == ({}, 2)
