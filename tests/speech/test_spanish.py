"""Spanish as households in Spain and Latin America speak it."""

from pathlib import Path

import pytest
import yaml

HOME = Path(__file__).parents[2] / "rig/cases/household/adosado-es.yaml"
FLEXO = "light.0x540f57fffe9a"

# sentence, room, entity, attribute, its value afterwards
COMMANDS = [
    ("¿Me enciendes la luz del baño?", None, "light.espejo", "state", "on"),
    ("prendé la luz del patio porfa", None, "light.farol", "state", "on"),
    ("apagar luz pasillo", None, "light.pasillo", "state", "off"),
    ("quiero que apagues el termo", None, "switch.termo", "state", "off"),
    ("asegúrate de que el termo esté apagado", None, "switch.termo", "state", "off"),
    ("si está encendido el termo, apágalo", None, "switch.termo", "state", "off"),
    ("apaga la luz del salón, no, la de la cocina", None, "light.luz_techo", "state", "off"),
    ("apaga la luz que me voy a dormir", "voice_dormitorio", "light.tradfri_bulb", "state", "off"),
    ("bájale el brillo al flexo", None, FLEXO, "brightness", 102),
    ("quiero la lámpara de pie en azul", None, "light.lampara_pie", "hs_color", (240, 100)),
    ("pon el ventilador a tope", None, "fan.ventilador", "percentage", 100),
    ("baja la persiana, que me da el sol", "voice_salon", "cover.persiana", "state", "closed"),
    ("baja la persiana al 30%", "voice_dormitorio", "cover.persiana_2", "current_position", 30),
    ("baja la persiana hasta abajo", "voice_despacho", "cover.persiana_3", "state", "closed"),
    ("Sierra la persiana del salón", None, "cover.persiana", "state", "closed"),
    ("sube la calefacción que hace frío", None, "climate.salon", "temperature", 21),
    ("sube la calefacción medio grado", None, "climate.salon", "temperature", 20.5),
    ("pon la calefacción a 22", None, "climate.salon", "temperature", 22),
    ("si hace menos de 20 grados, pon la calefacción a 22", None, "climate.salon", "temperature", 22),
    ("ponme la cafetera", None, "switch.enchufe_1", "state", "on"),
    ("baja un par de grados la calefacción", None, "climate.salon", "temperature", 18),
    ("ponme la calefacción a veintiuno y medio", None, "climate.salon", "temperature", 21.5),
    ("pon la calefacción a veintiún grados", None, "climate.salon", "temperature", 21),
    ("bájale tantito", "voice_cocina", "media_player.altavoz", "volume_level", 0.3),
    ("quita la música", None, "media_player.altavoz", "state", "paused"),
]

REPLIES = [
    ("apaga todo en el salón", "He apagado Lámpara de pie y Luz del techo de Salón."),
    ("no queda leche", "He añadido leche a Lista de la compra."),
    ("apunta pan sin gluten", "He añadido pan sin gluten a Lista de la compra."),
    ("¿hay harina en la lista de la compra?", "Sí. En Lista de la compra tienes harina."),
    ("ya he comprado la harina", "He tachado harina de Lista de la compra."),
    ("¿qué tengo que comprar?", "En Lista de la compra tienes leche y pan sin gluten."),
    ("¿me he dejado la luz del pasillo encendida?", "Sí. Focos del pasillo: encendido."),
    ("¿cuántos grados hay en el salón?", "Calefacción salón marca 19 grados."),
    ("abre la puerta", "¿Seguro que quieres desbloquear Puerta principal?"),
]

MUST_NOT_ACT = [
    "no apagues el termo",
    "mejor no enciendas el farol",
    "ay no apague el termo",
    "perdón, mejor no apagues el termo",
    "no he dicho apaga el termo",
    "no quiero el termo apagado",
    "apaga la luz del salón no la de la cocina",
    "apaga el termo, no, déjalo",
    "enciende el farol a las siete",
    "enciende el farol a eso de las nueve",
    "apaga el flexo cuando salga",
    "si apagas el termo no hay agua caliente",
    "dice mamá que apagues el termo",
    "la persiana del salón baja",
    "se apaga la luz del pasillo",
    "¿enciendo el farol?",
    "¿por qué no enciende el farol?",
    "¿has apagado el termo?",
    "no hay agua caliente",
    "no necesitamos leche",
    "apaga el congelador",
]


@pytest.fixture
def home_spec():
    return yaml.load(HOME.read_text(encoding="utf-8"), yaml.CSafeLoader)["home"]


async def test_a_command_changes_its_one_target(world, subtests):
    for sentence, room, entity_id, attribute, value in COMMANDS:
        with subtests.test(sentence):
            world.reset()
            before = {state.entity_id: state.state for state in world.hass.states.async_all()}
            answer = await world.say(sentence, room=room, language="es")
            assert world.state(entity_id, attribute) == value
            assert {key for key in answer.commanded if world.state(key) != before[key]} <= {entity_id}


async def test_replies(world, subtests):
    for sentence, reply in REPLIES:
        with subtests.test(sentence):
            assert (await world.say(sentence, language="es")).speech == reply


async def test_what_is_not_a_command_for_now_changes_nothing(world, subtests):
    for sentence in MUST_NOT_ACT:
        with subtests.test(sentence):
            assert (await world.say(sentence, room="voice_salon", language="es")).commanded == {}


async def test_a_pronoun_on_the_verb_is_the_last_target(world):
    answer = None
    for sentence, percentage in [
        ("enciende el ventilador", 100),
        ("ponlo al 50", 50),
        ("no, al 40", 40),
        ("apágalo", 0),
        ("déjalo como estaba", 40),
    ]:
        answer = await world.say(sentence, after=answer, language="es")
        assert world.state("fan.ventilador", "percentage") == percentage, sentence
