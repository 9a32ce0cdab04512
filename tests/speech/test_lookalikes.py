"""Sentences that look like a command, or like another one, in each language that has a grammar."""

import pytest

KITCHEN = "light.spots light.worktop"
# "@room" is the satellite, and | stands between turns. The last turn commands nothing.
IDLE = {
    "en": [
        "@hall unlock the back door, lock",
        "@hall lock the back door, I mean unlock",
        "you can say unlock the front door",
        "just say unlock the front door",
        "can you say open the garage door",
        "turn up the garage",
        "set the garage to 100%",
        "the hall light's off",
        "the coffee machine’s on",
        "the kitchen blind's open",
        "turn on the coffee machine, I've changed my mind",
        "turn on the coffee machine, that's wrong",
        "turn on the coffee machine, it's a bad idea",
        "turn on the coffee machine, it's too early",
        "turn on the coffee machine, I don't need it",
        "he's shouting, turn on the coffee machine",
        "she's like, turn on the coffee machine",
        *(f"@kitchen it's dark in the {room}, turn on the lights" for room in ("nursery", "shed", "snug", "orangery")),
        "@kitchen turn on the lights, it's dark in the study",
        "@kitchen the pantry is too dark, turn on the lights",
        "@kitchen we're in the orangery, open the blinds",
        "@kitchen open the blinds because we're in the orangery",
        "@living_room okay cool thanks",
        "@living_room oh cool",
        "@living_room what time is it|cool",
        "@living_room turn on the floor lamp|cool thanks",
        "@living_room nice and warm",
        "@living_room it's nice and warm in here",
        "@living_room nice and hot",
        "@kitchen spot on",
        "@bedroom right on",
        "@living_room it was cold",
        "@living_room that was cold",
        "@study it was too dark in here",
        "turn on half the lights in the bedroom",
        "turn on 50% of the bedroom lights",
        "add milk but not eggs to the shopping list",
        "add milk and bread, I mean eggs and ham, to the shopping list",
    ],
    "de": [
        "du kannst sagen mach Hall Light an",
        "mach die Garage hoch",
        "mach Hall Light an, ich habe es mir anders überlegt",
        "@kitchen es ist dunkel im Schuppen, mach das Licht an",
        "@kitchen wir sind in der Orangerie, mach das Licht an",
        "schalte Floor Lamp an|schön warm",
        "@study es war zu dunkel hier",
        "mach die Hälfte der Lichter im Bedroom an",
        "setz Milch aber nicht Eier auf die Einkaufsliste",
        "warum muss Quark auf die Einkaufsliste",
        "wer hat Quark auf die Einkaufsliste",
        "muss Quark auf die Einkaufsliste",
    ],
    "fr": [
        "dis allume Hall Light",
        "monte le garage",
        "allume Hall Light, j'ai changé d'avis",
        "@kitchen il fait sombre dans la véranda, allume la lumière",
        "@study c'était trop sombre ici",
        "allume la moitié des lumières dans Bedroom",
        "ajoute du lait mais pas des œufs à la liste de courses",
    ],
    "es": [
        "di enciende Hall Light",
        "sube el garaje",
        "enciende Hall Light, es mala idea",
        "@kitchen está oscuro en el trastero, enciende la luz",
        "@study estaba muy oscuro aquí",
        "enciende la mitad de las luces de Bedroom",
        "añade leche, no huevos, a la lista de la compra",
    ],
    "nl": [
        "zeg doe Hall Light aan",
        "doe de garage omhoog",
        "doe Hall Light aan, ik heb me bedacht",
        "@kitchen het is donker in de schuur, doe het licht aan",
        "doe Floor Lamp aan|lekker warm",
        "@study het was te donker hier",
        "doe de helft van de lampen in de Bedroom aan",
        "waarom staat kaas op de boodschappenlijst",
        "wie zet kaas op de boodschappenlijst",
        "wat moet op de boodschappenlijst",
    ],
}
COMMANDS = [
    ("en", "turn the hall light's on", "light.hall"),
    ("en", "open the garage", "cover.garage"),
    ("en", "turn up the garage|yes", "cover.garage"),
    ("en", "turn up the kitchen blind", "cover.kitchen_blind"),
    ("en", "half open the kitchen blind", "cover.kitchen_blind"),
    ("en", "cool the bedroom", "climate.bedroom"),
    ("en", "turn on the floor lamp|no, cool", "light.floor_lamp"),
    ("en", "@kitchen it's dark in the study, turn on the lights", "light.desk"),
    ("en", "@kitchen it's dark outside, turn on the lights", KITCHEN),
    ("de", "@kitchen wir schauen einen Film, mach das Licht an", KITCHEN),
    ("fr", "@kitchen on regarde la série, allume la lumière", KITCHEN),
    ("es", "@kitchen estamos cenando, enciende la luz", KITCHEN),
    ("nl", "@kitchen we gaan koken, doe het licht aan", KITCHEN),
]
RELOCKED = [
    ("en", "unlock the back door, I mean lock"),
    ("en", "unlock the back door|no, lock"),
    ("en", "unlock the back door|sorry, lock"),
    ("en", "unlock the back door|and lock"),
    ("de", "entriegle Back Door Lock, ich meine verriegle"),
    ("fr", "déverrouille Back Door Lock, je veux dire verrouille"),
    ("es", "desbloquea Back Door Lock, quiero decir bloquea"),
    ("nl", "ontgrendel Back Door Lock, ik bedoel op slot"),
]
REPLIES = [
    ("en", "add milk, I mean eggs, to the shopping list", "Added eggs to Shopping List."),
    ("en", "add milk no wait eggs to the shopping list", "Added eggs to Shopping List."),
    ("en", "add milk and bread, sorry, eggs to the shopping list", "Added milk and eggs to Shopping List."),
    ("en", "add milk and um eggs to the shopping list", "Added milk and eggs to Shopping List."),
    ("en", "add milk and um to the shopping list", "Added milk to Shopping List."),
    ("en", "turn on the lights in the attic", "Sorry, I don't know a place called attic."),
    ("en", "add milk and honey", "Added milk and honey to Shopping List."),
    ("en", "add say sorry to Sam to chores", "Added say sorry to Sam to Chores."),
    ("en", "@living_room is it cold in here", "Thermostat reads 19.5 degrees."),
    ("en", "@living_room is it dark in here", "Sorry, I didn't understand that."),
    ("en", "is it loud in the kitchen", "Sorry, I didn't understand that."),
    ("en", "should I open the garage door", "Sorry, I didn't understand that."),
    ("de", "setz Milch, ich meine Eier auf die Einkaufsliste", "Shopping List: Ich habe Eier eingetragen."),
    ("de", "setz Milch und äh Eier auf die Einkaufsliste", "Shopping List: Ich habe Milch und Eier eingetragen."),
    ("fr", "ajoute du lait, pardon, des œufs à la liste de courses", "J'ai ajouté œufs à Shopping List."),
    ("fr", "ajoute du lait et euh des œufs aux courses", "J'ai ajouté lait et œufs à Shopping List."),
    ("es", "añade leche, digo huevos a la lista de la compra", "He añadido huevos a Shopping List."),
    ("nl", "zet melk, ik bedoel eieren op de boodschappenlijst", "Ik heb eieren op Shopping List gezet."),
]


async def play(world, code, line):
    world.reset()
    room, _, turns = line[1:].partition(" ") if line[0] == "@" else (None, "", line)
    answer = None
    for text in turns.split("|"):
        answer = await world.say(text, room=room, after=answer, language=code)
    return answer


@pytest.mark.parametrize("code", IDLE)
async def test_these_change_nothing(world, subtests, code):
    for line in IDLE[code]:
        with subtests.test(line):
            answer = await play(world, code, line)
            assert answer.commanded == {}, answer.speech


async def test_the_commands_that_they_resemble_work(world, subtests):
    for code, line, entity_ids in COMMANDS:
        with subtests.test(line):
            answer = await play(world, code, line)
            assert set(answer.commanded) == set(entity_ids.split()), answer.speech


async def test_a_corrected_verb_is_for_the_same_lock(world, subtests):
    for code, line in RELOCKED:
        with subtests.test(line):
            answer = await play(world, code, f"@hall {line}")
            assert (set(answer.commanded), world.state("lock.back"), answer.listens) == ({"lock.back"}, "locked", False)


async def test_the_reply_holds_no_stray_words(world, subtests):
    for code, line, reply in REPLIES:
        with subtests.test(line):
            assert (await play(world, code, line)).speech == reply


async def test_any_item_can_be_ticked_off(world, subtests):
    for code, text in {"de": "hake {} ab", "fr": "coche {}", "es": "tacha {}", "nl": "vink {} af"}.items():
        with subtests.test(text):
            answer = await play(world, code, text.format("Apples") + "|Shopping List")
            assert set(answer.commanded) == {"todo.shopping"}, answer.speech
