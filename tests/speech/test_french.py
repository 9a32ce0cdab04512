"""French is understood as households speak it, and what is not a command changes nothing."""

from pathlib import Path

import pytest
import yaml

HOME = Path(__file__).parents[2] / "rig/cases/household/pavillon-fr.yaml"
SATELLITE = "voice_salon"

# sentences of one conversation, the only entity that the last commands, attribute, its value afterwards
COMMANDS = [
    ("pourriez-vous allumer la guirlande", "light.guirlande", "state", "on"),
    ("tu allumes la guirlande s'il te plaît", "light.guirlande", "state", "on"),
    ("tu m'allumes le miroir ?", "light.miroir", "state", "on"),
    ("ça te dérangerait d'éteindre l'entrée", "light.entree", "state", "off"),
    ("le lampadaire, éteins-le", "light.lampadaire", "state", "off"),
    ("éteins-la, la lampe de chevet", "light.tradfri_bulb", "state", "off"),
    ("éteins le palier, je vais me coucher", "light.palier", "state", "off"),
    ("étain le lampadaire", "light.lampadaire", "state", "off"),
    ("mais le lampadaire à quatre-vingts pour cent", "light.lampadaire", "brightness", 204),
    ("mets le lampadaire en bleu", "light.lampadaire", "hs_color", (240, 100)),
    ("baisse un peu la lumière", "light.lampadaire", "brightness", 102),
    ("allume le cellier, non, la guirlande", "light.guirlande", "state", "on"),
    ("allume le cellier|et la guirlande aussi", "light.guirlande", "state", "on"),
    ("allume le cellier|annule ça", "light.cellier", "state", "off"),
    ("allume la lampe de chevet|éteins-la", "light.tradfri_bulb", "state", "off"),
    ("si le lampadaire est allumé, éteins-le", "light.lampadaire", "state", "off"),
    ("lance la cafetière", "switch.prise_1", "state", "on"),
    ("ferme le volet de la cuisine à moitié", "cover.volet_3", "current_position", 50),
    ("assure-toi que le volet de la chambre est fermé", "cover.volet_2", "state", "closed"),
    ("le radiateur du bureau, mets-le à 21", "climate.bureau", "temperature", 21),
    ("baisse le chauffage d'un demi-degré", "climate.salon", "temperature", 19.5),
    ("monte le chauffage parce que j'ai froid", "climate.salon", "temperature", 21),
    ("la musique est trop forte", "media_player.enceinte", "volume_level", 0.25),
    ("mets pause", "media_player.enceinte", "state", "paused"),
]

REPLIES = [
    ("éteins tout en haut", "J'ai éteint Lampe d'architecte, Suspension du palier et Lampe de chevet."),
    ("ouvre la porte d'entrée", "Voulez-vous vraiment déverrouiller Porte d'entrée ?"),
    ("il fait combien dans la chambre", "Température chambre indique 16 degrés."),
    ("elle est fermée, la fenêtre du bureau ?", "Oui. Pour Fenêtre bureau, c'est fermé."),
    ("est-ce qu'il y a de la farine sur la liste de courses", "Oui. Sur Liste de courses, il y a farine."),
    ("il n'y a plus de lait", "J'ai ajouté lait à Liste de courses."),
    ("on n'a plus de lessive, ajoutes-en à la liste", "J'ai ajouté lessive à Liste de courses."),
    ("ajoute du riz des œufs du thé à la liste", "J'ai ajouté riz, œufs et thé à Liste de courses."),
    ("ajoute du pain sans gluten à la liste", "J'ai ajouté pain sans gluten à Liste de courses."),
    ("j'ai acheté la farine", "J'ai coché farine sur Liste de courses."),
]

MUST_NOT_ACT = [
    "n'allume pas la guirlande",
    "allume plus la guirlande",
    "n'ajoute pas de lait à la liste",
    "allume la guirlande à 19h30",
    "allume la guirlande cet après-midi",
    "allume la guirlande une fois dans le jardin",
    "ferme le volet s'il pleut",
    "et si on allumait la guirlande",
    "il m'a dit d'allumer la guirlande",
    "papa allume la guirlande",
    "faut-il allumer la guirlande",
    "tu as fermé le volet ?",
    "le volet de la cuisine ferme",
    "ça chauffe",
    "tout éteint",
    "l'interrupteur allume la cuisine",
    "allume la guirlande parce que le cellier",
    "montre la température du salon",
    "il n'y a plus d'eau chaude",
    "ajoute un minuteur",
    "allume le plafonnier, ah non, ne fais rien",
]


@pytest.fixture
def home_spec():
    return yaml.load(HOME.read_text(encoding="utf-8"), yaml.CSafeLoader)["home"]


async def converse(world, sentences):
    world.reset()
    await world.hass.async_block_till_done()
    answer = None
    for sentence in sentences.split("|"):
        answer = await world.say(sentence, room=SATELLITE, after=answer, language="fr")
    return answer


async def test_a_command_changes_its_one_target(world, subtests):
    for sentences, entity_id, attribute, value in COMMANDS:
        with subtests.test(sentences):
            answer = await converse(world, sentences)
            assert answer.commanded == {entity_id: 1}, answer.speech
            assert world.state(entity_id, attribute) == value


async def test_the_replies_are_french(world, subtests):
    for sentence, reply in REPLIES:
        with subtests.test(sentence):
            assert (await converse(world, sentence)).speech == reply


async def test_negation_delay_reports_and_questions_change_nothing(world, subtests):
    for sentence in MUST_NOT_ACT:
        with subtests.test(sentence):
            answer = await converse(world, sentence)
            assert answer.commanded == {}, answer.speech
            assert world.state("todo.courses") == "1"
