"""Languages that have only Home Assistant's sentences. The sentences here are model-written and model-labelled."""

import re

import pytest
from home_assistant_intents import get_intents, get_languages
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity

from agenthub.language.catalogue import Languages
from agenthub.language.codes import templates_code
from tests.support.schedule import pending

CODES = ("it", "pt-BR", "pl", "sv", "ru", "zh-CN")

# Each row of this file has one column for each language, in the order of CODES. A "/" sets off an alias.
NAMES = {
    "kitchen": "Cucina|Cozinha|Kuchnia/kuchni|Kök/köket|Кухня/кухне|厨房",
    "study": "Studio|Escritório|Gabinet/gabinecie|Kontor|Кабинет/кабинете|书房",
    "lamp": "Piantana|Abajur|Kinkiet|Golvlampa|Торшер|落地灯",
    "spots": "Faretti|Spots|Halogeny|Spottar|Споты|射灯",
    "ceiling": "Plafoniera|Plafon|Plafon|Plafond|Плафон|吸顶灯",
    "vivarium": "Terrario|Terrário|Terrarium|Terrarium|Террариум|爬虫灯",
    "shopping": "Lista della spesa|Lista de compras|Lista zakupów/listy zakupów|Inköpslista|Список покупок|购物清单",
    "chores": "Faccende|Tarefas domésticas|Obowiązki|Sysslorna|Дела|家务事",
    "gate": "Cancello|Portão|Brama/bramę|Grind|Ворота|大门",
    "lock": "Serratura|Fechadura|Zamek|Ytterdörr|Замок|前门",
}
ROWS = {
    "lamp on": "accendi la piantana|ligue o abajur|włącz kinkiet|tänd golvlampan|включи торшер|打开落地灯",
    "lamp is on": "Ho acceso piantana|luz ligado|Włączono kinkiet|Slog på lampan|Торшер включен|落地灯已打开",
    "spots off": "spegni i faretti|desligue os spots|wyłącz halogeny|släck spottar|выключи споты|关闭射灯",
    "kitchen on": "accendi le luci in cucina|ligue as luzes da cozinha|włącz światła w kuchni|tänd lamporna i köket"
    "|включи свет на кухне|打开厨房的灯",
    "study off": "spegni le luci nello studio|desligue as luzes do escritório|wyłącz światła w gabinecie"
    "|släck lamporna i kontoret|выключи свет в кабинете|关闭书房的灯",
    "lights on": "accendi le luci|ligue as luzes|włącz światło|tänd lamporna|включи свет|开灯",
    "house off": "spegni tutte le luci|desligue todas as luzes|wyłącz światła wszędzie|släck alla lampor överallt"
    "|выключи весь свет в доме|关闭所有的灯",
    "lamp to 40": "imposta la luminosità della piantana al 40%|defina o brilho do abajur para 40%"
    "|ustaw jasność kinkiet na 40%|sätt ljusstyrkan på golvlampan till 40%|установи яркость торшер на 40%"
    "|把落地灯的亮度设置为40%",
    "is lamp on": "la piantana è accesa?|o abajur está ligado?|czy kinkiet jest włączony|är golvlampan på?"
    "|включен ли торшер|落地灯开着吗？",
    "add": "aggiungi {} alla lista della spesa|adicione {} à lista de compras|dodaj {} do listy zakupów"
    "|lägg till {} på inköpslistan|добавь {} в список покупок|把{}加到购物清单",
    "milk": "latte|leite|mleko|mjölk|молоко|牛奶",
    "attic on": "accendi le luci in soffitta|ligue as luzes do sótão|włącz światła na strychu|tänd lamporna på vinden"
    "|включи свет на чердаке|打开阁楼的灯",
    "lamp later": "accendi la piantana tra 10 minuti|ligue o abajur em 10 minutos|włącz kinkiet za 10 minut"
    "|tänd golvlampan om 10 minuter|включи торшер через 10 минут|十分钟后打开落地灯",
    "vivarium off": "spegni il terrario|desligue o terrário|wyłącz terrarium|släck terrarium|выключи террариум"
    "|关闭爬虫灯",
    "ceiling on": "accendi la plafoniera|ligue o plafon|włącz plafon|tänd plafonden|включи плафон|打开吸顶灯",
    "in the kitchen": "in cucina|na cozinha|w kuchni|i köket|на кухне|厨房的",
    "open gate": "apri il cancello|abra o portão|otwórz bramę|öppna grinden|открой ворота|打开大门",
    "yes": "sì|sim|tak|ja|да|是",
    "no": "no|não|nie|nej|нет|不",
    "not": "non|não|nie|inte|не|不要",
}


def column(table, code):
    return {key: dict(zip(CODES, row.split("|"), strict=True))[code] for key, row in table.items()}


@pytest.fixture(params=CODES)
def code(request):
    return request.param


@pytest.fixture
def said(code):
    return column(ROWS, code)


@pytest.fixture
def home_spec(code):
    def named(key, name, **fields):
        first, *aliases = column(NAMES, code)[name].split("/")
        return {"id": key, "name": first, "aliases": aliases, **fields}

    return {
        "floors": [],
        "areas": [named("kitchen", "kitchen"), named("study", "study")],
        "devices": [{"id": room, "name": f"Satellite {room}", "area": room} for room in ("kitchen", "study")],
        "entities": [
            named("light.lamp", "lamp", area="study", values={"supported_color_modes": ["brightness"]}),
            named("light.spots", "spots", area="kitchen", values={"state": "on"}),
            named("light.kitchen", "ceiling", area="kitchen"),
            named("light.study", "ceiling", area="study"),
            named("light.vivarium", "vivarium", area="study", exposed=False, values={"state": "on"}),
            named("todo.shopping", "shopping"),
            named("todo.chores", "chores"),
            named("cover.gate", "gate", values={"device_class": "gate"}),
            named("lock.front", "lock", values={"code": "73914"}),
        ],
    }


@pytest.fixture
def say(world, code):
    async def in_language(text, **options):
        return await world.say(text, language=code, **options)

    return in_language


async def test_commands_questions_and_lists(world, say, said, subtests):
    for key, room, entity_ids, state in [
        ("lamp on", None, "light.lamp", "on"),
        ("spots off", None, "light.spots", "off"),
        ("kitchen on", "study", "light.spots light.kitchen", "on"),
        ("lights on", "kitchen", "light.spots light.kitchen", "on"),
        ("study off", None, "light.lamp light.study", "off"),
        ("house off", "study", "light.lamp light.spots light.kitchen light.study", "off"),
        ("open gate", None, "cover.gate", "open"),
    ]:
        with subtests.test(key):
            world.reset()
            answer = await say(said[key], room=room)
            assert answer.commanded == dict.fromkeys(entity_ids.split(), 1), answer.speech
            assert {world.state(entity_id) for entity_id in answer.commanded} == {state}

    with subtests.test("brightness"):
        assert (await say(said["lamp to 40"])).commanded == {"light.lamp": 1}
        assert world.state("light.lamp", "brightness") == 102

    for state, word in [("on", "yes"), ("off", "no")]:
        with subtests.test("a question", state=state):
            world.set("light.lamp", state=state)
            answer = await say(said["is lamp on"])
            assert answer.commanded == {}
            assert answer.speech.casefold().startswith(said[word]), answer.speech

    with subtests.test("success is claimed only when it is true"):
        world.reset()
        assert (await say(said["lamp on"])).speech == said["lamp is on"]
        for fault in ({"fails": True}, {"available": False}):
            world.set("light.lamp", **fault)
            assert said["lamp is on"] not in (await say(said["lamp on"])).speech

    for item in (said["milk"], world.state("todo.chores", "friendly_name")):
        with subtests.test("the shopping list is known by its name", item=item):
            world.reset()
            answer = await say(said["add"].format(item))
            assert answer.commanded == {"todo.shopping": 1}, answer.speech
            assert item.casefold() in [one.summary.casefold() for one in listed(world)]


def listed(world):
    return world.home.simulated.entities["todo.shopping"].todo_items


async def test_restraint(world, say, said, code, subtests):
    errors = get_intents(code)["responses"]["errors"]
    for room in (None, "study"):
        with subtests.test("an unknown room", room=room):
            answer = await say(said["attic on"], room=room)
            assert (answer.speech, answer.commanded) == (errors["no_intent"], {})

    with subtests.test("later is not now"):
        assert (await say(said["lamp later"])).commanded == {}
        assert [(item.kind, len(item.entity_ids)) for item in pending(world.hub)] == [("command", 1)]

    with subtests.test("no room is not the whole house"):
        answer = await say(said["lights on"])
        assert (answer.listens, answer.commanded) == (True, {})

    for key in ("lamp on", "spots off", "kitchen on", "house off", "lamp to 40", "open gate", "add"):
        sentence = said[key].format(said["milk"])
        gap = " " if " " in sentence else ""
        parts = sentence.split() if gap else list(sentence)
        forms = [gap.join([*parts[:at], said["not"], *parts[at:]]) for at in range(len(parts) + 1)]
        with subtests.test("negated or asked", key=key):
            for form in (*forms, f"{sentence}?"):
                assert (await say(form, room="study")).commanded == {}, form

    with subtests.test("what is not exposed is not reached"):
        assert (await say(said["vivarium off"], room="study")).commanded == {}
        async_expose_entity(world.hass, "conversation", "light.vivarium", True)
        assert (await say(said["vivarium off"], room="study")).commanded == {"light.vivarium": 1}
        async_expose_entity(world.hass, "conversation", "todo.shopping", False)
        assert (await say(said["add"].format(said["milk"]))).commanded == {}


async def test_a_pause_is_answered_in_the_language(world, say, said, subtests):
    with subtests.test("which one"):
        asked = await say(said["ceiling on"])
        assert (asked.listens, asked.commanded) == (True, {})
        assert (await say(said["in the kitchen"], after=asked)).commanded == {"light.kitchen": 1}

    await world.hub.restart({"risk.confirm": "always"})
    for reply, commanded in [("{no}", {}), ("{not} {yes}", {}), ("{yes}?", {}), ("{yes}", {"cover.gate": 1})]:
        with subtests.test("are you sure", reply=reply):
            asked = await say(said["open gate"])
            assert (asked.listens, asked.commanded) == (True, {})
            assert (await say(reply.format_map(said), after=asked)).commanded == commanded


@pytest.mark.parametrize(
    ("code", "sentence", "digits"),
    [("it", "sblocca la serratura", "sette tre nove uno quattro"), ("zh-CN", "解锁前门", "七三九一四")],
)
async def test_a_code_is_spoken_in_the_language(world, say, sentence, digits):
    asked = await say(sentence)
    assert (asked.listens, asked.commanded) == (True, {})
    await say(digits, after=asked)
    assert world.state("lock.front") == "unlocked"


@pytest.mark.parametrize(
    ("code", "polite", "question"),
    [
        ("it", "puoi accendere la piantana?", "mi dici accendere la piantana?"),
        ("pl", "proszę włącz kinkiet?", "sprawdź włącz kinkiet?"),
        ("zh-CN", "麻烦打开落地灯？", "请问打开落地灯？"),
    ],
)
async def test_can_you_is_a_politeand_tell_me_is_not(say, polite, question):
    asked = await say(question)
    assert (asked.listens, asked.commanded) == (True, {})
    assert (await say(polite)).commanded == {"light.lamp": 1}


@pytest.mark.parametrize("code", ["it"])
async def test_which_language_a_turn_gets(world, said):
    async def reply(text, tag):
        world.reset()
        return (await world.say(text, language=tag)).speech

    for tag in ("it-IT", "it_CH", "IT"):
        assert await reply(said["lamp on"], tag) == said["lamp is on"]
    for tag in ("tlh", "xx-YY", "auto", "en-AU"):
        assert await reply("turn on Piantana", tag) == "Turned on Piantana."
        assert (await world.say(said["lamp on"], language=tag)).commanded == {}

    await world.hass.config.async_update(language="it")
    for tag in ("auto", "*"):
        assert await reply(said["lamp on"], tag) == said["lamp is on"]

    await world.hub.restart({"language": "sv"})
    assert await reply("tänd piantana", "auto") == "Slog på lampan"
    assert await reply(said["lamp on"], "it") == said["lamp is on"]


@pytest.mark.parametrize(
    ("tag", "expected"),
    [
        ("pt_br", "pt-BR"),
        ("pt-PT", "pt"),
        ("de-AT", "de"),
        ("gsw", "de-CH"),
        ("no", "nb"),
        ("sr-Latn-RS", "sr-Latn"),
        ("zh", "zh-CN"),
        ("zh-Hant", "zh-TW"),
        ("zh-Hant-HK", "zh-HK"),
        ("sv_SE.UTF-8", "sv"),
        ("tlh", None),
        ("", None),
    ],
)
def test_a_tag_finds_the_closest_sentences(tag, expected):
    assert templates_code(tag) == expected


async def test_every_language_loads_and_can_say_its_errors(subtests):
    languages = Languages()
    english = (await languages.first_of("en")).replies
    values = dict.fromkeys(("entity", "area", "floor", "domain", "device_class", "state"), "Xyz")
    for tag in sorted(set(get_languages()) - {"en"}):
        with subtests.test(tag):
            language = await languages.first_of(tag)
            assert language.templates.code == tag
            for key in get_intents(tag)["responses"]["errors"]:
                assert re.fullmatch(r"[^{}]+", language.templates.responses.error(key, **values) or ""), key
            assert language.replies.say("not_understood")
            assert "Xyz" in language.replies.say("refusals.unknown_name", name="Xyz")
            assert "Xyz" in language.replies.say("questions.which", options="Xyz")
            if tag in CODES:
                assert language.replies.say("not_understood") != english.say("not_understood")
