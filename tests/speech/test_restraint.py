"""What is not understood, not asked for, or not exposed changes nothing."""

import random

from tests.speech.test_commands import COMMANDS
from tests.speech.test_targets import TARGETS

SENTENCES = [row[0] for table in (COMMANDS, TARGETS) for rows in table.values() for row in rows]
HIDDEN = {"light.vivarium", "switch.freezer"}

MUST_NOT_ACT = [
    "don't turn on the desk lamp",
    "Do not open the garage door.",
    "never unlock the front door",
    "is the desk lamp on",
    "desk lamp on?",
    "are the hall light and the desk lamp on",
    "the hall light on and the desk lamp on?",
    "did you turn on the desk lamp",
    "should I open the garage door",
    "what happens if I unlock the front door",
    "she said turn on the desk lamp",
    "front door unlocked",
    "turn on the desk lamp in ten minutes",
    "turn on the desk lamp in 5",
    "turn on the desk lamp at 7",
    "turn on the desk lamp at 7:30",
    "set the thermostat to 21 at 7",
    "turn on the desk lamp tomorrow",
    "turn on the desk lamp, in a bit",
    "turn on the lights at night",
    "turn on the desk lamp for a while",
    "turn on the desk lamp when I get home",
    "turn on the lights in the attic",
    "turn on the bathroom light",
    "turn on the fan, in the kitchen",
    "turn on the lights except the chandelier",
    "turn on the desk lamp and the chandelier",
    "turn on the red lamp",
    "turn on desk lamp 2",
    "turn on two lights",
    "turn on the",
    "set the desk lamp to",
    "turn the desk lamp on off",
    "the lights on the first floor",
    "open the study window",
    "open the kitchen window",
    "turn off the freezer",
    "turn off the vivarium lamp",
    "turn off the vivarium",
    "switch the one back off",
    "turn it off",
    "turn on everything",
    "yes",
    "🙂",
    "turn on the desk lamp " * 400,
]


async def test_these_change_nothing(world, subtests):
    for sentence in MUST_NOT_ACT:
        for room in (None, "study"):
            with subtests.test(sentence[:60], room=room):
                answer = await world.say(sentence, room=room)
                assert answer.commanded == {}, answer.speech
                assert "went wrong" not in answer.speech


async def test_no_command_survives_negation_doubt_or_delay(world):
    pick = random.Random(1).choice
    forms = [
        "don't {}",
        "do not {}",
        "{} tomorrow",
        "{} in 20 minutes",
        "why did you {}",
        "he told me to {}",
        "{} unless it rains",
    ]
    for sentence in SENTENCES:
        for form in (pick(forms), pick(forms)):
            said = form.format(sentence)
            assert (await world.say(said, room=pick([None, "kitchen", "bedroom"]))).commanded == {}, said


async def test_an_unknown_word_never_widens_the_targets(world):
    chance = random.Random(2)
    for sentence, room, entity_ids in (row for rows in TARGETS.values() for row in rows):
        for _ in range(3):
            said = sentence.split()
            said.insert(chance.randint(0, len(said)), chance.choice(["zebra", "attic", "quickest", "Brian's", "xq"]))
            world.reset()
            assert set((await world.say(" ".join(said), room=room)).commanded) <= set(entity_ids.split()), said


async def test_shuffled_words_never_reach_a_hidden_entity_or_break_the_hub(world):
    chance = random.Random(3)
    vocabulary = [word for sentence in (*SENTENCES, *MUST_NOT_ACT[:-1]) for word in sentence.split()]
    answer = None
    for _ in range(300):
        said = chance.choice([*SENTENCES, "turn off the freezer", "turn off the vivarium lamp in the study"]).split()
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(said))
            said[at : at + chance.randint(0, 1)] = [chance.choice(vocabulary)]
        answer = await world.say(" ".join(said), room=chance.choice([None, "study"]), after=answer)
        assert HIDDEN.isdisjoint(answer.commanded), said
        assert "went wrong" not in answer.speech, said
