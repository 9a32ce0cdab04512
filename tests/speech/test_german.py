"""German as households speak it. The sentences are model-written and model-labelled."""

from pathlib import Path

import pytest
import yaml

HOME = Path(__file__).parents[2] / "rig/cases/household/reihenhaus-de.yaml"

# sentence, entity, attribute, its value afterwards. A "|" separates the turns of a conversation.
COMMANDS = [
    ("Mach doch bitte mal eben das Licht im Bad an", "light.spiegel", "state", "on"),
    ("Im Büro bitte das Licht an", "light.schreibtisch", "state", "on"),
    ("Geh, dreh das Licht in der Küche ab", "light.deckenlampe", "state", "off"),
    ("Zünd das Licht im Büro an", "light.schreibtisch", "state", "on"),
    ("Mach das Flurlicht aus, ich gehe jetzt ins Bett", "light.shelly_flur", "state", "off"),
    ("Wärst du so nett, die Stehlampe auszumachen", "light.stehlampe", "state", "off"),
    ("Die Stehlampe kann aus", "light.stehlampe", "state", "off"),
    ("Mach die Stehlampe um 20 Prozent dunkler", "light.stehlampe", "brightness", 76),
    ("Stehlampe auf 30, äh nein, 40 Prozent", "light.stehlampe", "brightness", 102),
    ("Mach das Licht im Bad an, nee, im Büro", "light.schreibtisch", "state", "on"),
    ("Mach oben alle Lichter aus bis auf das Nachtlicht", "light.tradfri_bulb_2", "state", "off"),
    ("Mach die Kaffemaschine an", "switch.steckdose_1", "state", "on"),
    ("Mach die Storen im Büro abe", "cover.shelly2pm_3", "state", "closed"),
    ("Fahr den Rollladen im Büro bis zur Hälfte runter", "cover.shelly2pm_3", "current_position", 50),
    ("Könntest du vielleicht die Heizung im Bad auf 23 Grad stellen", "climate.bad", "temperature", 23),
    ("Heizung im Bad um 2 Grad hoch", "climate.bad", "temperature", 22),
    ("Im Bad hätte ich gern 22 Grad", "climate.bad", "temperature", 22),
    ("Heizung im Bad aufdrehen", "climate.bad", "temperature", 21),
    ("Mach das Radio leiser, ich telefoniere", "media_player.kuechenradio", "volume_level", 0.2),
    ("Falls das Flurlicht noch an ist, mach es aus", "light.shelly_flur", "state", "off"),
    ("Mach die Stehlampe aus|und das Flurlicht auch", "light.shelly_flur", "state", "off"),
    ("Mach die Stehlampe aus|mach das wieder rückgängig", "light.stehlampe", "state", "on"),
]

# These run in order, on one list.
REPLIES = [
    ("Ist die Haustür eh zugesperrt?", "Ja. Haustür ist abgeschlossen."),
    ("Hab ich das Licht im Bad angelassen?", "Nein. Spiegelleuchte ist aus."),
    ("Wie viel Grad hat's im Kinderzimmer", "Kinderzimmer Temperatur meldet 18 Grad."),
    ("Was müssen wir noch einkaufen", "Einkaufsliste enthält Mehl."),
    ("Steht Milch auf der Liste", "Nein. Einkaufsliste enthält Milch nicht."),
    ("Wir haben keine Milch mehr", "Einkaufsliste: Ich habe Milch eingetragen."),
    ("Die Butter ist alle", "Einkaufsliste: Ich habe Butter eingetragen."),
    ("Schreib Brot ohne Körner auf die Liste", "Einkaufsliste: Ich habe Brot ohne Körner eingetragen."),
    (
        "Kannst du noch Äpfel Eier und Tee auf die Liste setzen",
        "Einkaufsliste: Ich habe Äpfel, Eier und Tee eingetragen.",
    ),
    ("Ich hab Mehl gekauft", "Einkaufsliste: Ich habe Mehl abgehakt."),
]

MUST_NOT_ACT = [
    "Mach das Flurlicht nicht aus",
    "Mach die Stehlampe nöd aus",
    "Mach das Flurlicht gleich aus",
    "Mach die Kaffeemaschine um 7 an",
    "Mach die Kaffeemaschine um halb sieben an",
    "Rollladen im Büro um acht runter",
    "Stell die Heizung im Bad um 7 auf 22 Grad",
    "Flurlicht aus, wenn ich ins Bett gehe",
    "Mama hat gesagt, mach das Flurlicht aus",
    "Ich würde das Flurlicht ausmachen",
    "Wie schalte ich das Flurlicht aus",
    "Vielleicht die Haustür aufschließen",
    "Das Flurlicht geht aus",
    "Die Stehlampe soll aus?",
    "Die Stehlampe kann aus bleiben",
    "Lass die Esstischlampe an",
    "Hau ab",
    "Ab und zu",
    "Wir haben keine Zeit mehr",
    "Wir brauchen keine Milch mehr",
    "Ich hab kein Mehl gekauft",
    "Kommt Milch auf die Einkaufsliste",
    "Er will Milch auf die Einkaufsliste setzen",
]


@pytest.fixture
def home_spec():
    return yaml.safe_load(HOME.read_text(encoding="utf-8"))["home"]


async def test_commands(world, subtests):
    for said, entity_id, attribute, value in COMMANDS:
        with subtests.test(said):
            world.reset()
            answer = None
            for sentence in said.split("|"):
                answer = await world.say(sentence, after=answer, language="de")
            assert entity_id in answer.commanded, answer.speech
            assert world.state(entity_id, attribute) == pytest.approx(value)


async def test_questions_and_lists(world):
    for sentence, reply in REPLIES:
        assert (await world.say(sentence, language="de")).speech == reply, sentence


async def test_these_change_nothing(world, subtests):
    for sentence in MUST_NOT_ACT:
        for room in (None, "voice_kueche"):
            with subtests.test(sentence, room=room):
                answer = await world.say(sentence, room=room, language="de")
                assert answer.commanded == {}, answer.speech
                assert world.state("todo.einkaufsliste", "state") == "1", answer.speech
