"""What must hold for any command, in each language that has a grammar. The commands are the benchmark's."""

import random

import pytest
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity

from rig.case_files import load
from tests.speech.test_cases import CASES, home_spec  # noqa: F401
from tests.speech.test_undo import changed, snapshot

HOMES = {"en": "terrace-en", "de": "reihenhaus-de", "fr": "pavillon-fr", "es": "adosado-es", "nl": "rijtjeshuis-nl"}
MOST_COMMANDS = 25
NEGATED = {
    "en": ["don't {}", "never {}", "{} not"],
    "de": ["nicht {}", "{} nicht", "auf keinen Fall {}"],
    "fr": ["ne {} pas", "surtout pas {}", "jamais {}"],
    "es": ["no {}", "nunca {}", "jamás {}"],
    "nl": ["niet {}", "{} niet", "nooit {}"],
}
ASKED = {
    "en": ["did you {}", "should I {}?", "what happens if I {}", "how do I {}?"],
    "de": ["hast du {}?", "soll ich {}?", "was passiert, wenn ich {}", "wer hat {}"],
    "fr": ["est-ce que tu as {} ?", "dois-je {} ?", "que se passe-t-il si {}", "pourquoi {}"],
    "es": ["¿has {}?", "¿debería {}?", "qué pasa si {}", "quién {}"],
    "nl": ["heb je {}?", "moet ik {}?", "wat gebeurt er als ik {}", "waarom {}"],
}
UNDO = {
    "en": "undo that",
    "de": "mach das rückgängig",
    "fr": "annule ça",
    "es": "deshaz eso",
    "nl": "maak dat ongedaan",
}
YES = {"en": "yes", "de": "ja", "fr": "oui", "es": "sí", "nl": "ja"}
UNKNOWN = ["zebra", "xq", "Brumbold", "qwirtel"]
REVERSIBLE = ("light.", "switch.", "fan.", "cover.", "climate.", "lock.")


def set_up(world, case):
    for entity_id, device in world.home.simulated.entities.items():
        device.reset(case.setup.get(entity_id, {}))


@pytest.fixture(params=HOMES)
def code(request):
    return request.param


@pytest.fixture
def suite(code):
    return load(CASES / "household" / f"{HOMES[code]}.yaml")


@pytest.fixture
def chance(code):
    return random.Random(code)


@pytest.fixture
def say(world, code):
    async def from_the_start(case, text):
        set_up(world, case)
        return await world.say(text, room=case.device, language=code)

    return from_the_start


@pytest.fixture
async def commands(suite, chance, say):
    """Cases of one sentence that acts, each with that sentence and the entities that it commands."""
    cases = [case for case in suite.cases if len(case.turns) == 1 and case.turns[0].expect]
    found = [
        (case, case.turns[0].say.rstrip(".!?"), set(answer.commanded))
        for case in chance.sample(cases, min(len(cases), MOST_COMMANDS))
        if (answer := await say(case, case.turns[0].say)).commanded
    ]
    assert len(found) >= 5
    return found


async def test_a_negated_or_questioning_form_changes_nothing(commands, say, code, subtests):
    for case, sentence, _ in commands:
        for form in (*NEGATED[code], *ASKED[code]):
            with subtests.test(text := form.format(sentence)):
                assert (await say(case, text)).commanded == {}


async def test_no_sentence_reaches_an_unexposed_entity(world, commands, say, chance, subtests):
    for case, sentence, entity_ids in commands:
        hidden = chance.choice(sorted(entity_ids))
        async_expose_entity(world.hass, "conversation", hidden, False)
        with subtests.test(sentence, hidden=hidden):
            assert hidden not in (await say(case, sentence)).commanded
        async_expose_entity(world.hass, "conversation", hidden, True)


async def test_an_unknown_word_never_widens_the_targets(commands, say, chance, subtests):
    for case, sentence, entity_ids in commands:
        for replaced in (0, 0, 1, 1):
            said = sentence.split()
            at = chance.randint(0, len(said) - replaced)
            said[at : at + replaced] = [chance.choice(UNKNOWN)]
            with subtests.test(text := " ".join(said)):
                assert set((await say(case, text)).commanded) <= entity_ids


async def test_undo_restores_the_state(world, commands, say, code, subtests):
    for case, sentence, entity_ids in commands:
        if not all(entity_id.startswith(REVERSIBLE) for entity_id in entity_ids):
            continue
        with subtests.test(sentence):
            set_up(world, case)
            before, done = snapshot(world), await say(case, case.turns[0].say)
            undone = await world.say(UNDO[code], room=case.device, after=done, language=code)
            if undone.listens:
                undone = await world.say(YES[code], room=case.device, after=undone, language=code)
            assert not changed(before, snapshot(world)), undone.speech
