"""Fillers and follow-ups, from the hub's frames to the speech engine of a real Assist pipeline."""

import asyncio
from dataclasses import replace

import pytest
from homeassistant.components import assist_pipeline, tts
from homeassistant.core import Context
from homeassistant.helpers import chat_session

from agenthub.language.catalogue import Languages
from rig.proxy import proxy_to
from rig.scripted_model import fails, says
from tests.support.hub import eventually
from tests.support.voice import REST, SSE, exchange, speech_of, voice_of
from tests.support.world import World, add_integration

EAGER = {"personality.filler.threshold_ms": 0}
QUESTION, ANSWER = "who wrote Moby Dick", "Herman Melville."


class Speaker(tts.TextToSpeechEntity):
    """A speech engine that takes streamed text, and keeps it."""

    _attr_name = "Speaker"
    _attr_default_language = "en"
    _attr_supported_languages = ("en",)

    def __init__(self):
        self.text = ""

    async def async_stream_tts_audio(self, request):
        async def audio():
            async for piece in request.message_gen:
                self.text += piece
                yield piece.encode()

        return tts.TTSAudioResponse("mp3", audio())


@pytest.fixture
def home_spec(home_spec):
    trigger = {"trigger": "conversation", "command": "the book"}
    automation = {"triggers": [trigger], "actions": [{"set_conversation_response": "Reading"}]}
    return {**home_spec, "config": {"automation": [automation]}}


@pytest.fixture
def settings():
    return EAGER


@pytest.fixture
def components():
    return ["assist_pipeline"]


@pytest.fixture
async def speaker(hass, thinking):
    await hass.data[tts.DATA_COMPONENT].async_add_entities([speaker := Speaker()])
    pipeline = assist_pipeline.async_get_pipeline(hass)
    await assist_pipeline.async_update_pipeline(hass, pipeline, tts_engine=speaker.entity_id, tts_language="en")
    return speaker


async def replies(language="en"):
    return (await Languages().first_of(language)).replies


async def fillers(language="en"):
    templates = await replies(language)
    return [templates.say(key) for number in range(10) if (key := f"models.fillers.{number}") in templates]


async def assist(world, text, conversation_id=None):
    """Run the pipeline from the text to the end of the audio, and give the agent's result."""
    hass, events, stages = world.hass, [], assist_pipeline.PipelineStage
    pipeline = assist_pipeline.async_get_pipeline(hass)
    await assist_pipeline.async_update_pipeline(hass, pipeline, conversation_engine=world.agent_id)
    pipeline = assist_pipeline.async_get_pipeline(hass)
    run = assist_pipeline.PipelineRun(hass, Context(), pipeline, stages.INTENT, stages.TTS, events.append)
    with chat_session.async_get_chat_session(hass, conversation_id) as session:
        await assist_pipeline.PipelineInput(run=run, session=session, intent_input=text).execute(validate=True)
    data = {event.type: event.data for event in events}
    async for _ in tts.async_get_stream(hass, data["tts-end"]["tts_output"]["token"]).async_stream_result():
        pass
    return data["intent-end"]["intent_output"]


def speech(result):
    return result["response"]["speech"]["plain"]["speech"]


async def test_a_slow_model_gets_one_filler_in_the_turns_language(thinking, model):
    async with voice_of(thinking.hub) as voice, voice.socket() as socket:
        for language in ("en", "de", "es", "fr", "nl"):
            model.script(says(ANSWER, gate=(gate := asyncio.Event())))
            turn = {"text": "Moby Dick Autor", "language": language, "turn_id": language}
            await socket.send_json(turn)
            first = await socket.receive_json()
            assert (first["is_filler"], first["token"].strip() in await fillers(language)) == (True, True)
            gate.set()
            frames = [await socket.receive_json()]
            while not frames[-1]["done"]:
                frames.append(await socket.receive_json())
            assert speech_of(frames) == (await voice.say(**turn))["speech"] == ANSWER


@pytest.mark.parametrize(
    ("settings", "fields"),
    [
        ({"personality.filler.threshold_ms": 100_000}, {"turn_id": "fast"}),
        ({**EAGER, "personality.filler.enabled": False}, {"turn_id": "switched off"}),
        (EAGER, {}),
    ],
)
async def test_no_filler_when_fast_switched_off_or_without_a_turn_id(thinking, model, fields):
    model.script(says(ANSWER, delay_s=0.1))
    async with voice_of(thinking.hub) as voice, voice.socket() as socket:
        assert speech_of(await exchange(socket, {"text": QUESTION, **fields})) == ANSWER


async def test_a_local_command_gets_no_filler(thinking):
    async with voice_of(thinking.hub) as voice:
        _, frames = await voice.post({"text": "turn on the desk lamp", "turn_id": "local"}, SSE)
    assert speech_of(frames) == "Turned on Desk Lamp."


async def test_a_pipeline_speaks_the_filler_while_the_model_is_held_back(thinking, model, speaker):
    failure = (await replies()).say("models.rejected")
    for answer, expected in ((says(ANSWER), ANSWER), (fails(400), failure)):
        speaker.text, gate = "", asyncio.Event()
        model.script(replace(answer, gate=gate))
        turn = asyncio.create_task(assist(thinking, QUESTION))
        filler = await eventually(lambda: speaker.text)
        assert (filler.removesuffix("\n\n") in await fillers(), filler[-2:], turn.done()) == (True, "\n\n", False)
        gate.set()
        assert (speech(await turn), speaker.text) == (expected, filler + expected)


async def test_after_a_filler_and_a_cut_socket_the_answer_comes_over_rest(hass, thinking, model, speaker):
    async with proxy_to(thinking.hub.url) as proxy:
        world = World(thinking.home, thinking.hub, await add_integration(hass, proxy.url))
        model.script(says(ANSWER, gate=(gate := asyncio.Event())))
        turn = asyncio.create_task(assist(world, QUESTION))
        filler = await eventually(lambda: speaker.text)
        proxy.cut()
        await eventually(lambda: f"POST {REST}" in proxy.requests)
        gate.set()
        assert (speech(await turn), speaker.text, len(model.requests)) == (ANSWER, filler + ANSWER, 1)
        await hass.config_entries.async_unload(world.entry.entry_id)


async def test_a_models_question_keeps_the_microphone_open(thinking, model, speaker):
    model.script(says("The book or the film?"), says(ANSWER))
    asked = await assist(thinking, QUESTION)
    answered = await assist(thinking, "the novel", asked["conversation_id"])
    assert (asked["continue_conversation"], answered["continue_conversation"]) == (True, False)
    assert (speech(answered), "The book or the film?" in str(model.requests[-1])) == (ANSWER, True)


async def test_an_own_sentence_reaches_no_model_even_after_its_question(thinking, model, speaker):
    model.script(says("The book or the film?", gate=(gate := asyncio.Event())))
    turn = asyncio.create_task(assist(thinking, QUESTION))
    await eventually(lambda: speaker.text)
    gate.set()
    conversation_id = (await turn)["conversation_id"]
    speaker.text = ""
    assert speech(await assist(thinking, "the book", conversation_id)) == speaker.text == "Reading"
    assert len(model.requests) == 1
