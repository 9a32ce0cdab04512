"""Finding something by name and playing it."""

import pytest
from homeassistant.exceptions import HomeAssistantError

from tests.support.home import house

LIBRARY = {
    "Blue Notes": "directory",
    "Kind of Blue": "album",
    "Blue": "track",
    "Yesterday": "track",
    "Miles Davis": "artist",
    "Miles Davis Essentials": "playlist",
}


@pytest.fixture
def home_spec():
    speaker = {"device_class": "speaker", "library": LIBRARY, "features": ["play_media", "search_media", "stop"]}
    added = [
        {"id": "media_player.study", "name": "Bookshelf", "area": "study", "values": speaker},
        {"id": "media_player.bedroom", "name": "Nest Mini", "area": "bedroom", "values": speaker},
        {
            "id": "media_player.bedroom_2",
            "name": "Nest Mini",
            "area": "bedroom",
            "values": speaker | {"music_assistant": True},
        },
        {"id": "media_player.nursery", "name": "Baby Monitor", "exposed": False, "values": speaker},
    ]
    return house() | {"entities": house()["entities"] + added}


async def test_home_assistants_search(world, subtests):
    for sentence, room, title in [
        ("play Kind of Blue on the bookshelf", None, "Kind of Blue"),
        ("play kind of blue in the study", "kitchen", "Kind of Blue"),
        ("play blue", "study", "Blue"),
        ("play the song Yesterday", "study", "Yesterday"),
    ]:
        with subtests.test(sentence):
            world.reset()
            answer = await world.say(sentence, room=room)
            assert (answer.speech, answer.commanded) == (f"Playing {title} on Bookshelf.", {"media_player.study": 1})
            assert world.state("media_player.study", "media_title") == title

    for sentence, title in [
        ("riproduci album blue su Bookshelf", "Kind of Blue"),
        ("riproduci playlist Miles Davis su Bookshelf", "Miles Davis Essentials"),
    ]:
        with subtests.test(sentence):
            world.reset()
            answer = await world.say(sentence, language="it")
            assert world.state("media_player.study", "media_title") == title, answer.speech

    for sentence, values, reply in [
        ("play Wonderwall", {}, "I couldn't find Wonderwall to play on Bookshelf."),
        ("play Blue Notes", {}, "I couldn't find Blue Notes to play on Bookshelf."),
        ("play Miles Davis", {"available": False}, "Bookshelf is unavailable."),
        ("play Miles Davis on the Sonos One", {}, "Sorry, Sonos One can't do that."),
        ("play Miles Davis on the baby monitor", {}, None),
        ("play Miles Davis in the attic", {}, None),
        ("play Miles Davis tomorrow", {}, None),
        ("don't play Miles Davis", {}, None),
    ]:
        with subtests.test(sentence):
            world.reset()
            world.set("media_player.study", **values)
            answer = await world.say(sentence, room="study")
            assert answer.commanded == {}
            assert reply in (None, answer.speech)

    await world.hub.restart({"home.confirm_timeout_s": 0.3})
    world.set("media_player.study", state="playing", media_title="The News", deaf=True)
    answer = await world.say("play Miles Davis", room="study")
    assert answer.speech == "I tried to play Miles Davis on Bookshelf, but it hasn't reported the change."
    world.set("media_player.study", fails=True)
    assert (await world.say("play Miles Davis", room="study")).speech == "I couldn't play Miles Davis on Bookshelf."


async def test_music_assistant(world):
    calls = []

    async def play_media(call):
        """Music Assistant needs its server, so this stands in for its action, with the same fields and error."""
        calls.append(dict(call.data))
        if call.data["media_id"] not in LIBRARY:
            raise HomeAssistantError("Could not resolve it to a playable media item")
        world.set("media_player.bedroom_2", state="playing", media_title=call.data["media_id"])

    world.hass.services.async_register("music_assistant", "play_media", play_media)
    answer = await world.say("play Kind of Blue", room="bedroom")
    assert (answer.speech, answer.commanded) == ("Playing Kind of Blue on Nest Mini.", {})
    assert calls == [{"media_id": "Kind of Blue", "entity_id": ["media_player.bedroom_2"]}]
    assert (await world.say("play Miles Davis on the nest mini")).speech == "Playing Miles Davis on Nest Mini."
    await world.say("riproduci album Kind of Blue su Nest Mini", language="it")
    assert calls[-1]["media_type"] == "album"
    answer = await world.say("play Wonderwall", room="bedroom")
    assert answer.speech == "I couldn't find Wonderwall to play on Nest Mini."
