"""Sending by voice, with and without a model."""

from pathlib import Path

import pytest
import yaml

from rig.scripted_model import call, calls, scripted_model
from tests.support.channels import WITH_PHONES, Satellite
from tests.support.hub import Hub, eventually
from tests.support.voice import sql

SENTENCES = yaml.safe_load(Path(__file__).with_name("messages.yaml").read_text(encoding="utf-8"))
KIDS = {
    "1": {"display_name": "The Kids", "device_type": "tts", "ha_service_target": "assist_satellite.bedroom"},
    "2": {"display_name": "Kids", "device_type": "notify", "ha_service_target": "mobile_app_alex_pixel"},
}


@pytest.fixture
def components():
    return WITH_PHONES


@pytest.fixture
async def phones(channels):
    return {name: await channels.add_phone(name) for name in ("Sam", "Alex")}


@pytest.fixture
async def hub(home, phones, tmp_path):
    hub = Hub(tmp_path / "hub", home.url, home.token)
    await hub.restart({"delivery.send_devices": KIDS})
    yield hub
    await hub.stop()


@pytest.fixture
def delivered(channels, phones):
    """Give what has arrived since the last call, by room or person."""

    def take():
        found = {room: one.said for room, one in channels.satellites.items()}
        found |= {name: phone.messages for name, phone in phones.items()}
        for log in (*(one.announcements for one in channels.satellites.values()), *(p.pushes for p in phones.values())):
            log.clear()
        return {key: texts for key, texts in found.items() if texts}

    return take


async def test_sentences(world, delivered, subtests):
    for language, sentences in SENTENCES.items():
        for text, expected in sentences.items():
            with subtests.test(text):
                answer = await world.say(text, room="study", language=language)
                who, message = expected if isinstance(expected, list) else ("", "")
                recipients = "kitchen living_room hall bedroom" if who == "all" else who
                assert delivered() == {key: [message] for key in recipients.split()}, answer.speech
                assert not (expected and answer.commanded)
                assert answer.listens or expected != "asks", answer.speech
    assert not sql(world.hub.data_dir, "SELECT 1 FROM turns WHERE text LIKE '%73914%'")
    assert not sql(world.hub.data_dir, "SELECT 1 FROM scheduled WHERE item LIKE '%notice%'")


async def test_a_conversation_about_messages(world, phones, delivered):
    told = await world.say("tell the kitchen that dinner is ready", room="study")
    assert (told.speech, delivered()) == ("Announced in Kitchen.", {"kitchen": ["Dinner is ready"]})
    again = await world.say("announce it everywhere", room="study", after=told)
    assert (again.speech, delivered().keys()) == (
        "Announced in 4 rooms.",
        {"kitchen", "living_room", "hall", "bedroom"},
    )
    assert "which message" in (await world.say("announce it everywhere", room="hall")).speech

    asked = await world.say("send a message to Sam", room="study")
    sent = await world.say("turn on the desk lamp", room="study", after=asked)
    assert (asked.speech, sent.speech, sent.commanded) == ("What's the message?", "Sent to Sam.", {})
    assert phones["Sam"].pushes[0]["title"] == "From Study"
    assert delivered() == {"Sam": ["Turn on the desk lamp"]}

    asked = await world.say("announce lunch is ready in the kitchen", room="study")
    assert asked.speech == "Are you sure you want me to send “Lunch is ready” to Kitchen now?"
    await world.say("yes", room="study", after=asked)
    assert delivered() == {"kitchen": ["Lunch is ready"]}

    alex, listed = phones["Alex"].user, {"Alex": ["Shopping List\n• oat milk\n• Apples"]}
    assert (await world.say("send the shopping list to my phone", user=alex)).speech == "Sent to your phone."
    assert delivered() == listed
    await world.say("send it to me", user=alex, after=await world.say("what's on the shopping list", user=alex))
    assert delivered() == listed
    for language, text in {
        "en": "text me the shopping list",
        "fr": "envoie-moi la liste de courses",
        "nl": "stuur de boodschappenlijst naar mijn telefoon",
        "de": "schick mir die Einkaufsliste aufs Handy",
        "es": "mándame la lista de la compra",
    }.items():
        await world.say(text, user=alex, language=language)
        assert delivered() == listed

    both = await world.say("turn on the desk lamp and tell Sam that I'm working", room="study")
    assert (both.commanded, delivered()) == ({"light.desk": 1}, {"Sam": ["I'm working"]})
    own = await world.say("tell the study that I'm busy", room="study")
    assert (own.speech, delivered()) == ("The message is: I'm busy", {})


async def test_only_what_arrived_is_claimed_and_limits_bind(world, channels, phones, delivered):
    rooms, player = channels.satellites, await channels.add_player("garden")
    telephone = await channels.add(Satellite("garage", None), "voip")
    rooms["kitchen"].set_busy(True)
    rooms["hall"].failures, phones["Sam"].failing = 3, True
    rooms["bedroom"].set_available(False)
    answer = await world.say("tell everyone and Sam that the taxi is here", room="study")
    assert answer.speech == (
        "Announced in Living Room and Garden. The message is on its way to Kitchen. "
        "The speaker in Bedroom is unavailable. I couldn't announce it in Hall. I couldn't send it to Sam."
    )
    assert (delivered(), player.said) == ({"living_room": ["The taxi is here"]}, ["The taxi is here"])
    assert telephone.said == []

    study, alex = world.home.simulated.devices["study"], phones["Alex"].user
    no_lists = {"visibility": [{"rule_type": "domain_exclude", "rule_value": "todo"}]}
    await world.hub.restart(
        {
            "grants.devices": {study: {"visibility": [{"rule_type": "area_include", "rule_value": "hall"}]}},
            "grants.users": {phones["Sam"].user.id: {"actions": ["device.turn"]}, alex.id: no_lists},
        }
    )
    rooms["kitchen"].set_busy(False)
    assert await eventually(delivered) == {"kitchen": ["The taxi is here"]}
    assert rooms["kitchen"].interruptions == 0

    assert (await world.say("announce lunch", room="study")).speech == "Announced in Hall."
    assert delivered() == {"hall": ["Lunch"]}
    for text, speaker in (
        ("tell the kitchen that I'm bored", {"room": "study"}),
        ("tell Alex that I'm bored", {"room": "study"}),
        ("announce lunch", {"user": phones["Sam"].user}),
    ):
        assert (await world.say(text, **speaker)).speech == "Sorry, that isn't allowed from here."
    await world.say("send the shopping list to my phone", user=alex)
    assert delivered() == {}

    await world.hub.restart({"delivery.profile.tts_enabled": False})
    muted = await world.say("announce tea", room="hall")
    assert (muted.speech, delivered()) == ("Announcements are switched off. I left a notification instead.", {})
    assert channels.notifications[-1] == "Tea"


async def test_a_model_sends_only_what_the_speaker_asked_for(world, phones, delivered, subtests):
    async with scripted_model() as model:
        settings = {"models.default": "openai/scripted", "models.providers.openai.api_base": model.url}
        settings |= {"models.deadline_s": 90, "personality.filler.threshold_ms": 90_000, "local_parser": False}
        await world.hub.restart(settings)
        for text, to, message, expected in (
            ("let Sam know that I'm late", "Sam", "I'm late", {"Sam": ["I'm late"]}),
            ("announce that dinner is ready", "kitchen", "Dinner is ready", "asks"),
            ("send a pancake recipe to my phone", "me", "Mix and fry.", {"Alex": ["Mix and fry."]}),
            ("tell the kitchen that dinner is ready", "everywhere", "Dinner is ready", "asks"),
            ("announce in the attic that dinner is ready", "everywhere", "Dinner is ready", "asks"),
            ("tell Sam I'm not late", "Sam", "I'm late", "asks"),
            ("tell Sam something nice", "Sam", "You are great", "asks"),
            ("did you tell Sam I'm late", "Sam", "I'm late", {}),
            ("don't tell Sam I'm late", "Sam", "I'm late", {}),
            ("in ten minutes tell Sam I'm late", "Sam", "I'm late", {}),
            ("tell me a joke", "Sam", "joke", {}),
        ):
            with subtests.test(text):
                model.default = calls(call("message_send", to=[to], text=message))
                answer = await world.say(text, user=phones["Alex"].user)
                assert delivered() == ({} if expected == "asks" else expected), answer.speech
                assert answer.speech.startswith("Are you sure") or expected != "asks", answer.speech
