"""Sentences and times in each language: bent, made up from the grammar's own words, and held back."""

import re
import tomllib
from dataclasses import asdict
from importlib.resources import files

import pytest
import yaml

from agenthub.api.voice.wire import LONGEST_TEXT
from rig.case_files import load
from tests.fuzz.mutations import NUMBERS, ODDITIES
from tests.schedule.test_cases import CASES as TIME_CASES
from tests.speech.test_cases import CASES
from tests.speech.test_properties import ASKED, HOMES, NEGATED, REVERSIBLE
from tests.support.voice import voice_of

LATER = {
    "en": [
        "in {n} minutes",
        "in {n} hours",
        "at {h}:{m}",
        "tomorrow",
        "tomorrow at {h}",
        "on Friday",
        "later",
        "tonight",
    ],
    "de": ["in {n} Minuten", "in {n} Stunden", "um {h}:{m} Uhr", "morgen", "morgen um {h}", "am Freitag", "später"],
    "fr": [
        "dans {n} minutes",
        "dans {n} heures",
        "à {h}h{m}",
        "demain",
        "demain à {h} heures",
        "vendredi",
        "plus tard",
    ],
    "es": ["en {n} minutos", "dentro de {n} horas", "a las {h}:{m}", "mañana", "el viernes", "más tarde", "esta noche"],
    "nl": ["over {n} minuten", "over {n} uur", "om {h}:{m} uur", "morgen", "morgen om {h} uur", "op vrijdag", "straks"],
}
PLEASE = {"en": "please", "de": "bitte", "fr": "s'il te plaît", "es": "por favor", "nl": "alsjeblieft"}


@pytest.fixture(params=HOMES)
def code(request):
    return request.param


@pytest.fixture
def suite(code):
    return load(CASES / "household" / f"{HOMES[code]}.yaml")


@pytest.fixture
def home_spec(suite):
    entities = [asdict(one) for one in suite.home.entities if not one.id.startswith("script.")]
    return asdict(suite.home) | {"entities": entities}


def phrases_in(tree):
    """Give the phrases of a language's data, with one of each choice."""
    if isinstance(tree, str):
        yield re.sub(r"\|[^|)\]]*|[()\[\]]|\{\w*\}", "", tree)
    elif isinstance(tree, dict | list):
        for branch in tree.values() if isinstance(tree, dict) else tree:
            yield from phrases_in(branch)


def phrases_of(code, name):
    return [*phrases_in(tomllib.loads(files("agenthub.language").joinpath("data", code, name).read_text("utf-8")))]


def bent(fuzzer, sentences, phrases):
    chance, words = fuzzer.chance, fuzzer.chance.choice(sentences).split()
    match chance.randrange(7):
        case 0:
            words = chance.choices(phrases, k=chance.randint(1, 8))
        case 1:
            words = words[: chance.randint(1, len(words))] + chance.choice(sentences).split()[chance.randrange(3) :]
        case 2:
            words = [fuzzer.text(" ".join(words), ODDITIES)]
        case 3:
            words = fuzzer.pieces(words, NUMBERS)
        case 4:
            words = [
                chance.choice(NUMBERS) if re.search(r"\d", one) or chance.random() < 0.15 else one for one in words
            ]
        case _:
            words = fuzzer.pieces(words, phrases)
    return " ".join(words)[:LONGEST_TEXT]


async def test_any_sentence_gets_a_reply_and_only_a_command_for_now_acts(home, hub, admin, suite, code, fuzzer, caplog):
    chance = fuzzer.chance
    await hub.restart({"home.confirm_timeout_s": 0.01, "api.turns_per_minute": 1_000_000})

    async def acts_on(text, room):
        body = {"text": text, "language": code, "device_id": home.simulated.devices.get(room)}
        steps = (await admin.post("chat/dry-run", body))["steps"]
        now = [one for one in steps if one["has_effects"] and one["step"]["action"] != "device.defer"]
        return [[target["entity_id"] for target in one["targets"]] for one in now if one["verdict"] == "runs"]

    commands = [case for case in suite.cases if len(case.turns) == 1 and case.turns[0].expect]
    held_back = 0
    for case in (chance.choice(commands) for _ in fuzzer.times(6)):
        steps = await acts_on(command := case.turns[0].say.rstrip(".!?"), case.device)
        if len(steps) != 1 or not steps[0] or not all(one.startswith(REVERSIBLE) for one in steps[0]):
            continue
        numbers = {
            "n": chance.choice([2, 10, 45, 90, 10_000]),
            "h": chance.randrange(26),
            "m": chance.randrange(10, 62),
        }
        later = chance.choice(LATER[code]).format(**numbers)
        for form in (chance.choice(NEGATED[code]), chance.choice(ASKED[code]), f"{{}} {later}", f"{later} {{}}"):
            text = chance.choice(["{}", "{}", f"{PLEASE[code]} {{}}", f"{{}} {PLEASE[code]}"]).format(
                form.format(command)
            )
            text = chance.choice([str, str.upper, str.lower, str.title])(text) + chance.choice(
                ["", ".", "!", " …", "\n"]
            )
            with fuzzer.trying(text):
                assert not any(await acts_on(text, case.device)), f"it acts, despite {form!r}"
            held_back += 1
    assert held_back

    timed = [yaml.load(file.read_text("utf-8"), yaml.CSafeLoader) for file in sorted(TIME_CASES.glob(f"*/{code}.yaml"))]
    names = [one.name for one in (*suite.home.entities, *suite.home.areas)]
    corpora = (
        ([turn.say for case in suite.cases for turn in case.turns], phrases_of(code, "words.toml") + names * 5),
        (re.findall(r"'say': ['\"](.+?)['\"][,}]", str(timed)), phrases_of(code, "times.toml") + [*NUMBERS] * 2),
    )
    async with voice_of(hub) as voice:
        for number in fuzzer.times(30):
            if (text := bent(fuzzer, *corpora[number % 2])).strip():
                with fuzzer.trying(text):
                    caplog.clear()
                    # Some follow each other in a conversation, and so meet its question or its "it".
                    body = {"text": text, "language": code, "conversation_id": str(number // 3)}
                    response, reply = await voice.post(
                        body | {"device_id": chance.choice([*home.simulated.devices.values()])}
                    )
                    assert response.status in (200, 422), [one.exc_info[1] for one in caplog.records if one.exc_info]
                    assert response.status == 422 or reply["speech"], "it says nothing"
    fuzzer.report()
