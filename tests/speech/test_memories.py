"""Facts that are remembered, recalled and forgotten with no model."""

import time
from dataclasses import replace

import pytest

from agenthub.actions.definition import Refused, Registry
from agenthub.actions.situation import Situation
from agenthub.config.document import Config
from agenthub.config.models import MemoryConfig
from agenthub.core.plan import Step
from agenthub.core.principal import Origin
from agenthub.home.index import HomeIndex
from agenthub.language.catalogue import Languages
from agenthub.skills.memories import MOST_MEMORIES, Memories, Memory, actions
from agenthub.store.database import open_database

KEY = "the spare key is with the neighbour"
EVERYTHING = "what do you remember"
NONE = "I haven't been asked to remember anything."
UNKNOWN = "I don't remember anything about that."
# The fact, then how to store it, ask for it in three ways, fail to forget it, and forget it.
SENTENCES = {
    "en": (
        KEY,
        "please remember that {}",
        ["what do you remember about the spare key", EVERYTHING, "where's the spare key?"],
        "don't forget the spare key",
        "forget about the spare key",
    ),
    "de": (
        "der Ersatzschlüssel beim Nachbarn ist",
        "merk dir, dass {}",
        ["was hast du dir zum Ersatzschlüssel gemerkt", "was hast du dir gemerkt", "wo ist der Ersatzschlüssel?"],
        "vergiss den Ersatzschlüssel nicht",
        "vergiss das mit dem Ersatzschlüssel",
    ),
    "fr": (
        "la clé de secours est chez le voisin",
        "retiens que {}",
        ["qu'as-tu retenu sur la clé", "de quoi te souviens-tu ?", "où est la clé de secours ?"],
        "oublie pas la clé de secours",
        "oublie la clé de secours",
    ),
    "es": (
        "la llave de repuesto está con el vecino",
        "recuerda que {}",
        ["qué recuerdas de la llave", "¿qué recuerdas?", "¿dónde está la llave de repuesto?"],
        "no olvides la llave de repuesto",
        "olvida lo de la llave de repuesto",
    ),
    "nl": (
        "de reservesleutel bij de buren ligt",
        "onthoud dat {}",
        ["wat weet je nog over de reservesleutel", "wat heb je onthouden", "waar ligt de reservesleutel?"],
        "vergeet de reservesleutel niet",
        "vergeet de reservesleutel",
    ),
}


async def hear(world, text, **options):
    answer = await world.say(text, **options)
    assert answer.commanded == {}
    return answer.speech


@pytest.mark.parametrize("code", SENTENCES)
async def test_a_fact_is_remembered_recalled_and_forgotten(world, code):
    fact, remember, questions, keep, forget = SENTENCES[code]
    await hear(world, remember.format(fact), language=code)
    await hear(world, keep, language=code)
    for question in questions:
        assert fact in await hear(world, question, language=code), question
    assert fact in await hear(world, forget, language=code)
    assert await hear(world, EVERYTHING) == NONE


async def test_a_users_memories_reach_nobody_else(world, hass_admin_user, hass_read_only_user):
    sam, others = {"user": hass_admin_user}, [{"user": hass_read_only_user}, {"room": "kitchen"}]
    assert await hear(world, "remember that the cake is for everyone", **sam) == "I'll remember that for you."
    for other in others:
        assert await hear(world, EVERYTHING, **other) == NONE
        assert await hear(world, "forget about the cake", **other) == UNKNOWN
        assert "everyone" not in await hear(world, "where is the cake", **other)
    assert await hear(world, EVERYTHING, **sam) == "I remember this: the cake is for everyone."

    await hear(world, f"remember for everyone that {KEY}", **sam)
    await hear(world, "remember that the bins go out on Tuesday, for the household", **sam)
    for other in others:
        assert await hear(world, EVERYTHING, **other) == f"I remember this: the bins go out on Tuesday; {KEY}."


async def test_of_several_that_fit_none_is_forgotten(world):
    await hear(world, f"remember that {KEY}")
    await hear(world, "remember that the car key is in the bowl")
    assert await hear(world, f"Remember that {KEY.title()}!") == "I already remember that."
    assert "I forgot none" in await hear(world, "forget about the key")
    for text in ("forget it", "forget about it", "forget that", "forget about the shed key"):
        await hear(world, text)
    assert await hear(world, f"forget that {KEY}") == f"I've forgotten this: {KEY}."
    assert await hear(world, EVERYTHING) == "I remember this: the car key is in the bowl."


async def test_a_fact_moves_nothing_and_takes_no_other_sentence(world, subtests):
    for fact in (
        "I have to unlock the door tomorrow",
        "the dog is out and open the garage door",
        "the cat is called Tom",
        "Sam likes honey",
        "the floor lamp is the neighbour's",
    ):
        with subtests.test(fact):
            await hear(world, f"remember that {fact}")
            assert await hear(world, f"forget that {fact}") == f"I've forgotten this: {fact}."
    assert "also answers to" in await hear(world, "remember that the floor lamp is called disco light")
    assert await hear(world, "forget the name disco light") == "I've forgotten the name disco light."
    assert (await world.say("remember to buy milk")).speech == "Added milk to Shopping List."
    for text in ("remember to lock the front door", f"remember that {KEY}?", f"remember that {KEY}, I mean with Sam"):
        assert await hear(world, text) == "Sorry, I didn't understand that."
    assert await hear(world, EVERYTHING) == NONE

    await hear(world, "remember that Robbie needs a new brush")
    assert "brush" not in await hear(world, "where is Robbie")


async def test_a_code_is_stored_nowhere(world, subtests):
    for code, text in [
        ("en", "remember that the front door code is 73914"),
        ("en", "remember that 73914 opens the cellar hatch"),
        ("en", "remember that the front door is the 73914"),
        ("en", "remember that the alarm is seven three nine one four"),
        ("en", "remember that the alarm password is quokka"),
        ("en", "forget that the front door code is 73914"),
        ("de", "merk dir, dass der Türcode 73914 ist"),
        ("fr", "retiens que le digicode est 73914"),
        ("es", "recuerda que la clave de la alarma es 73914"),
        ("nl", "onthoud dat de deurcode 73914 is"),
    ]:
        with subtests.test(text):
            await hear(world, text, language=code)
            assert await hear(world, EVERYTHING) == NONE
    await world.hub.stop()
    stored = b"".join(path.read_bytes() for path in world.hub.data_dir.rglob("*") if path.is_file())
    assert [code for code in (b"73914", b"three nine", b"quokka") if code in stored] == []


async def test_undo_says_that_it_cannot(world):
    lit = await world.say("turn on the hall light")
    kept = await world.say(f"remember that {KEY}", after=lit)
    assert (await hear(world, "undo that", after=kept)).startswith("I can't undo that.")


async def test_memories_outlive_retention_and_being_switched_off(world):
    await hear(world, f"remember that {KEY}")
    world.hub.clock_offset_s = 1000 * 86_400
    await world.hub.restart({"memory.enabled": False})
    for text in (EVERYTHING, "remember that Sam likes tea", "forget about the key"):
        assert await hear(world, text) == "Memory is switched off."
    assert "neighbour" not in await hear(world, "where is the spare key")
    await world.hub.restart({"memory.enabled": True})
    assert await hear(world, EVERYTHING) == f"I remember this: {KEY}."


@pytest.fixture
async def memories(tmp_path):
    async with open_database(tmp_path / "hub.db") as database:
        yield Memories(database, time.time)


@pytest.fixture
async def situation():
    language = await Languages().first_of("en")
    return Situation(
        index=HomeIndex(), language=language, config=Config(), clock=time.time, origin=Origin(user_id="sam")
    )


async def test_a_model_is_shown_few_and_only_the_speakers(memories, situation):
    for owner, text in [
        *(("household", f"key {letter} is on the hook") for letter in "wxyz"),
        ("user:sam", KEY),
        ("user:kim", "my spare key is in the shed"),
    ]:
        await memories.add(Memory.of(owner, text))
    found = await memories.relevant("who has the spare keys", situation)
    assert found == [KEY, "key z is on the hook", "key y is on the hook"]
    assert await memories.relevant("is the light on", situation) == []
    disabled = replace(situation, config=Config(memory=MemoryConfig(enabled=False)))
    assert await memories.relevant("spare key", disabled) == []
    assert not any(action.is_offered(disabled) for action in actions(memories))


async def test_the_action_refuses_codes_and_keeps_to_its_limits(memories, situation):
    def refusal(text, **args):
        step = Step(action="memory.remember", args={"text": text, **args})
        prepared = Registry(actions(memories)).propose(step, situation).prepared
        return prepared.speech if isinstance(prepared, Refused) else None

    assert refusal("Garage keypad: 4711") == "I never keep codes or passwords."
    assert refusal("Sam's number is 555 0100") is None
    assert "too long" in refusal("very " * 100)
    for number in range(MOST_MEMORIES):
        await memories.add(Memory.of("user:sam", f"box {number} is full"))
    assert "memory is full" in refusal(KEY)
    assert refusal(KEY, household=True) is None
