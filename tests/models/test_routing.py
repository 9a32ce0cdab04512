"""What the first prompt holds: the likely agents' tools, the likely entities, and nothing that is hidden."""

import pytest
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity

from rig.case_files import load
from rig.instant_model import MOST_APPROVALS, YES, Consultation
from rig.needs import needs
from rig.scripted_model import call, calls, says
from tests.models import test_embeddings
from tests.speech import test_cases
from tests.support.hub import eventually

model_folder = test_embeddings.model_folder

NO_PARSER = {"local_parser": False, "cache.action.enabled": False, "cache.routing.enabled": False}
ALWAYS_OFFERED = {"state_read", "find_devices", "hand_over"}
MEMORY = "memory_remember memory_recall memory_forget"
LISTS = "list_add list_complete list_remove list_read"


@pytest.fixture
def more_settings():
    return {}


@pytest.fixture
def settings(more_settings):
    return NO_PARSER | more_settings


@pytest.fixture
def shown(thinking, model):
    """Say something, and get the tools and the entities of its first prompt."""
    model.default = says("I cannot.")

    async def shown(text, **options):
        model.requests.clear()
        await thinking.say(text, **options)
        prompt = model.requests[0]
        devices = prompt["messages"][-1]["content"].partition("Devices:\n")[2].partition("\n\n")[0]
        tools = {tool["function"]["name"] for tool in prompt["tools"]} - ALWAYS_OFFERED
        return tools, {line.split()[0] for line in devices.splitlines()}

    return shown


async def test_a_sentence_that_says_its_target_is_shown_nothing_else(shown, subtests):
    for text, room, tools, entities in (
        ("turn on the coffee machine", "bedroom", "device_turn", "switch.coffee"),
        ("switch the lights off", "kitchen", "device_turn light_set", "light.spots light.worktop"),
        ("close the curtains in the bedroom", "kitchen", "cover_move", "cover.curtains"),
        ("make it 22 degrees", "bedroom", "device_turn temperature_set mode_set", "climate.bedroom"),
        ("add oil, bin bags and tea to the shopping list", "kitchen", LISTS, "todo.shopping"),
        ("is the study window open", "kitchen", "", "binary_sensor.study_window"),
    ):
        with subtests.test(text):
            assert await shown(text, room=room) == (set(tools.split()), set(entities.split()))


async def test_a_sentence_that_hints_is_shown_what_could_serve(thinking, shown, subtests):
    async_expose_entity(thinking.hass, "conversation", "weather.home", True)
    await thinking.hub.restart()
    for text, language, tools, entities in (
        ("I'm shivering", "en", "temperature_set", "climate.living_room"),
        ("what should I wear", "en", "weather_read", "weather.home"),
        ("qu'est-ce que je dois porter demain", "fr", "weather_read", "weather.home"),
        ("we have no butter left", "en", "list_add", "todo.shopping"),
        ("find a recipe and add the ingredients to my list", "en", "list_add", "todo.shopping"),
        ("remember that the garage door sticks in winter", "en", "memory_remember", ""),
        ("recuerda que la llave está con la vecina", "es", "memory_remember", ""),
        ("play some jazz", "en", "media_play", "media_player.kitchen"),
        ("nenn die Coffee Machine ab jetzt Gustav", "de", "name_learn", "switch.coffee"),
        ("alle lampen uit behalve in de garden", "nl", "device_turn", "light.desk light.hall light.patio"),
        ("turn on the sprink ler", "en", "device_turn", "valve.sprinkler"),
    ):
        with subtests.test(text):
            offered, listed = await shown(text, room="kitchen", language=language)
            assert (set(tools.split()) - offered, set(entities.split()) - listed) == (set(), set())
            assert "lock_set" not in offered


async def test_a_follow_up_is_shown_others_of_the_last_turns_kind(thinking, model, shown):
    model.script(calls(call("device_turn", devices=["light.bedside_left"], state="on")))
    first = await thinking.say("turn on the left bedside lamp")
    assert "light.bedside_right" in (await shown("no, the other one", after=first))[1]


CHEF = {"agents.custom-chef": {"prompt": "You are a chef.", "intent_patterns": ["supper idea"]}}


@pytest.mark.parametrize("more_settings", [CHEF])
async def test_an_intent_pattern_brings_its_agent_and_not_the_room(model, shown):
    assert await shown("give me some supper ideas", room="kitchen") == (set(MEMORY.split()), set())
    assert "You are a chef." in model.requests[0]["messages"][0]["content"]
    await shown("give me some gift ideas", room="kitchen")
    assert "chef." not in model.requests[0]["messages"][0]["content"]


NO_GARDEN = {"agents.light-agent.visibility": [{"rule_type": "area_exclude", "rule_value": "garden"}]}


@pytest.mark.parametrize("more_settings", [NO_GARDEN | {"agents.vacuum-agent.enabled": False}])
async def test_what_is_unexposed_or_invisible_is_in_no_prompt(thinking, model):
    for text in (
        "turn on all the lights",
        "is the vivarium lamp on",
        "switch off the freezer and the patio lights",
        "what is going on in the garden",
        "start Robbie",
        "what is the weather",
    ):
        looks = (call("find_devices", words=words) for words in ("lights", "freezer", "garden", "vacuum", "weather"))
        model.script(calls(*looks), calls(call("hand_over", agent="light-agent")), says("I cannot."))
        await thinking.say(text, room="study")
    sent = str(model.requests)
    hidden = ("light.vivarium", "switch.freezer ", "weather.home", "light.patio", "switch.plug_5", "vacuum.robbie")
    assert "light.desk" in sent
    assert [one for one in (*hidden, "Vivarium", "Patio", "KP115") if one in sent] == []


async def test_the_head_of_the_system_prompt_never_changes(thinking, model, shown):
    prompts = []
    for text, room, language in (
        ("turn on the desk lamp", None, "en"),
        ("tell me a joke", "kitchen", "en"),
        ("mir ist eiskalt", "bedroom", "de"),
        ("close the curtains", "study", "en"),
    ):
        thinking.hub.clock_offset_s += 90_000
        await shown(text, room=room, language=language)
        prompts.append(model.requests[0]["messages"][0]["content"])
    assert all(prompt.startswith(prompts[0]) for prompt in prompts)
    assert {prompt.removeprefix(prompts[0]) for prompt in prompts} == {"", "\nA position is percent open."}


async def assert_meaning_routes(shown):
    """Neither sentence shares a word with an example of the agent, or with a name of the entity."""

    async def finds_the_entity():
        return "switch.coffee" in (await shown("brew an espresso"))[1]

    await eventually(finds_the_entity, timeout_s=120)
    tools, entities = await shown("dusty carpets annoy me")
    assert ("vacuum_clean_room" in tools, "vacuum.robbie" in entities) == (True, True)


@pytest.mark.timeout(600)
async def test_a_local_embedding_model_chooses_an_agent_and_an_entity(model_folder, thinking, shown):
    assert "switch.coffee" not in (await shown("brew an espresso"))[1]
    assert "vacuum.robbie" not in (await shown("dusty carpets annoy me"))[1]
    await thinking.hub.restart({"embeddings.source": "local", "embeddings.local_model": str(model_folder)})
    await assert_meaning_routes(shown)


async def test_a_providers_embeddings_do_so_too_and_see_no_hidden_name(thinking, model, shown):
    subjects = (("espresso", "Coffee Machine"), ("dusty", "crumbs"))
    model.embed = lambda text: [float(any(word in text for word in words)) for words in subjects]
    await thinking.hub.restart({"embeddings.source": "provider", "embeddings.provider_model": "openai/small"})
    await assert_meaning_routes(shown)
    assert "Vivarium" not in str(model.embedding_requests)


class TestHousehold:
    """The floor holds for each home, with one miss allowed in those that have too few commands for a percentage."""

    home_spec = staticmethod(test_cases.home_spec)

    @pytest.fixture(params=[name for name in test_cases.FILES if name.startswith("household/")])
    def suite(self, request):
        return load(test_cases.CASES / f"{request.param}.yaml")

    async def test_the_first_prompt_holds_what_95_percent_of_commands_need(self, thinking, model, suite):
        commands = []
        for case in suite.cases:
            for entity_id, device in thinking.home.simulated.entities.items():
                device.reset(case.setup.get(entity_id, {}))
            answer, options = None, {"room": case.device, "language": case.language}
            for turn, need in zip(case.turns, needs(suite.home, case), strict=True):
                model.default = answering(consultation := Consultation(need))
                answer = await thinking.say(turn.say, after=answer, **options)
                for _ in range(MOST_APPROVALS):
                    if need.calls and answer.listens:
                        answer = await thinking.say(YES.get(case.language, "yes"), after=answer, **options)
                commands += [(turn.say, consultation.missing)] if turn.expect else []
        misses = [command for command in commands if command[1]]
        assert len(misses) <= max(1, 0.05 * len(commands)), misses


def answering(consultation):
    def answer(prompt):
        given = consultation.answer(prompt)
        return says(given) if isinstance(given, str) else calls(*(call(tool, **fields) for tool, fields in given))

    return answer
