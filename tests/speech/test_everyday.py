"""English as it is really spoken: remarks, repairs, complaints and sentences that lean on the last."""

import pytest

KITCHEN = "light.spots light.worktop"
# The room, what is said (with | between turns), and the devices that the last turn commands.
SPEECH = {
    "remarks": [
        ("study", "we're watching a film, turn on the lamp", "light.desk"),
        ("study", "I'm about to start my taxes so turn on the lamp", "light.desk"),
        ("study", "it's a bit stuffy in here, put the fan on", "fan.study"),
        (None, "turn on the hall light so I can see", "light.hall"),
        (None, "turn on the hall light because I dropped my keys", "light.hall"),
        ("kitchen", "I don't like this song, skip it", "media_player.kitchen"),
        (None, "I've finished with the floor lamp, switch it off", "light.floor_lamp"),
        (None, "turn it on, the hall light", "light.hall"),
    ],
    "remarks that could change the meaning": [
        ("study", "I'm in the kitchen, turn on the lights", ""),
        ("study", "I'm home at six, turn on the lamp", ""),
        ("study", "I'm coming tomorrow, turn on the lamp", ""),
        ("study", "turn on the lamp, I'm only joking", ""),
        ("study", "it's the bit where he says, turn on the lamp", ""),
        ("study", "turn on the lamp, I'm not serious", ""),
        (None, "turn off all the lights, I'm using the floor lamp", ""),
        (None, "turn on the hall light because I fell and open it", ""),
        (None, "we have guests, open the garage door", ""),
        (None, "I'm wondering, turn on the hall light or not", ""),
    ],
    "repairs": [
        (None, "turn on the desk lamp, er, the hall light", "light.hall"),
        (None, "turn off, no, turn on the hall light", "light.hall"),
        (None, "turn on the hall light, not the desk lamp", "light.hall"),
        (None, "turn on the kitchen lights not the spots", "light.worktop"),
        (None, "turn on the hall light|no, the desk lamp", "light.hall light.desk"),
        (None, "turn on the hall light, oh wait, never mind", ""),
        (None, "turn on the hall light|I didn't mean that", "light.hall"),
    ],
    "leaning": [
        (None, "turn on the hall light|and the desk lamp|now turn them both off", "light.hall light.desk"),
        (None, "turn on the hall light|and the desk lamp|turn it off", "light.desk"),
        (None, "turn on the hall light|and the patio lights|turn them off", "light.patio"),
        (None, "turn on the left bedside lamp|no, the other one", "light.bedside_left light.bedside_right"),
        (None, "dim the floor lamp|a bit more", "light.floor_lamp"),
        ("kitchen", "turn it down", "media_player.kitchen"),
    ],
    "wordings": [
        (None, "in the kitchen turn on the lights", KITCHEN),
        (None, "would you mind opening the kitchen blind", "cover.kitchen_blind"),
        (None, "opening the kitchen blind", ""),
        (None, "make sure the hall light is on", "light.hall"),
        (None, "the floor lamp can go off now", "light.floor_lamp"),
        (None, "open the kitchen blind about a third of the way", "cover.kitchen_blind"),
        (None, "set the hall light to 50 percent and the kitchen to 20", ""),
        (None, "set the study to 50 percent and the kitchen to 20", f"light.desk {KITCHEN}"),
        ("study", "it's too dark in here", "light.desk"),
        (None, "everything off in the living room", "light.floor_lamp light.living_ceiling media_player.tv"),
        (None, "would you mind dimming the floor lamp and opening the blind", "light.floor_lamp cover.kitchen_blind"),
        (None, "we're out of eggs?", ""),
        (None, "play jazz at 7", ""),
        (None, "turn on the hall light if it is off", "light.hall"),
        (None, "movie night", "scene.movie"),
    ],
}


@pytest.mark.parametrize("group", SPEECH)
async def test_it_commands_just_these(world, subtests, group):
    for room, turns, entity_ids in SPEECH[group]:
        with subtests.test(turns):
            world.reset()
            answer = None
            for text in turns.split("|"):
                answer = await world.say(text, room=room, after=answer)
            assert set(answer.commanded) == set(entity_ids.split()), answer.speech


async def test_a_correction_does_not_mention_that_nothing_had_changed(world):
    first = await world.say("turn on the floor lamp")
    assert (await world.say("no, the hall light", after=first)).speech == "Turned on Hall Light."


async def test_items_keep_clean_text(world, subtests):
    for text, reply in [
        ("add carrots onions and rice to the shopping list", "Added carrots, onions and rice to Shopping List."),
        ("add to the shopping list mac and cheese", "Added mac and cheese to Shopping List."),
        ("shopping list, add bread without seeds", "Added bread without seeds to Shopping List."),
        ("we're out of eggs", "Added eggs to Shopping List."),
        ("add no milk to the shopping list", "Sorry, I didn't understand that."),
    ]:
        with subtests.test(text):
            assert (await world.say(text)).speech == reply
