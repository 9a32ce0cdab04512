"""What the parser hands over costs one call, and goes through the same door."""

import asyncio

import pytest

from rig.scripted_model import call, calls, raw_call, says

COSY = "make it cosy for reading in here"


def tools(request):
    return {tool["function"]["name"] for tool in request["tools"]}


def last(request):
    return request["messages"][-1]["content"]


async def test_a_command_costs_one_call_and_a_template_tells_the_result(thinking, model):
    model.script(says("Sure, I have done it!", calls=[call("light_set", devices=["light.desk"], brightness=30)]))
    answer = await thinking.say(COSY, room="study")
    assert (answer.speech, answer.commanded) == ("Set Desk Lamp to 30 percent.", {"light.desk": 1})
    (request,) = model.requests
    assert "light_set" in tools(request)
    assert 'light.desk "Desk Lamp"' in last(request)
    assert "vivarium" not in str(request).lower()


async def test_what_the_parser_knows_never_reaches_the_model(thinking, model):
    model.script(calls(call("device_turn", devices=["light.hall"], state="on")))
    assert (await thinking.say("turn on the desk lamp")).commanded == {"light.desk": 1}
    assert model.requests == []


@pytest.mark.parametrize("settings", [{"local_parser": False}])
async def test_with_the_parser_off_the_model_takes_everything(thinking, model):
    model.script(calls(call("device_turn", devices="Desk Lamp", state="on", place=None)))
    assert (await thinking.say("turn on the desk lamp")).commanded == {"light.desk": 1}
    model.script(calls(call("device_turn", kind="lights", place="Kitchen", state="on")))
    assert (await thinking.say("kitchen lights on")).commanded == {"light.spots": 1, "light.worktop": 1}
    assert len(model.requests) == 2


@pytest.mark.parametrize("settings", [{"models.local_only": True, "local_parser": False}])
async def test_local_only_keeps_every_turn_from_the_model(thinking, model):
    assert (await thinking.say("tell me a joke")).speech == "Sorry, I didn't understand that."
    assert (await thinking.say("turn on the desk lamp")).commanded == {"light.desk": 1}
    assert model.requests == []


async def test_an_answer_is_spoken_and_a_question_keeps_the_microphone_open(thinking, model):
    model.script(says("Paris. ", "Would you like to know more?"), says("It lies on the Seine."))
    first = await thinking.say("what is the capital of France")
    assert (first.speech, first.listens) == ("Paris. Would you like to know more?", True)
    second = await thinking.say("yes", after=first)
    assert (second.speech, second.listens) == ("It lies on the Seine.", False)
    assert [one["content"] for one in model.requests[1]["messages"][1:3]] == [
        "what is the capital of France",
        first.speech,
    ]


async def test_a_question_is_shown_the_states_and_no_tool_that_changes_the_home(thinking, model):
    model.script(says("Yes, it is dimmed."))
    await thinking.say("is the floor lamp romantic enough for a date")
    (request,) = model.requests
    assert "on at 50 percent" in last(request)
    assert tools(request).isdisjoint({"light_set", "device_turn"})


async def test_a_follow_up_sees_the_local_turn_and_the_parser_sees_the_models(thinking, model):
    first = await thinking.say("turn on the desk lamp", room="kitchen")
    model.script(calls(call("light_set", devices=["light.desk"], brightness=10)))
    second = await thinking.say("make it moodier", room="kitchen", after=first)
    assert second.commanded == {"light.desk": 1}
    assert '"turn on the desk lamp", and the hub answered "Turned on Desk Lamp."' in last(model.requests[0])
    assert (await thinking.say("turn it off", room="kitchen", after=second)).speech == "Turned off Desk Lamp."
    assert len(model.requests) == 1


async def test_a_risky_call_asks_even_after_a_restart_and_the_code_never_reaches_the_model(thinking, model, admin):
    model.script(calls(call("lock_set", devices=["lock.safe"], command="unlock")))
    asked = await thinking.say("the plumber needs you to unlock the cellar hatch pronto, code 73914")
    assert (asked.speech, asked.commanded) == ("Are you sure you want me to unlock Cellar Hatch?", {})
    await thinking.hub.restart()
    assert (await thinking.say("yes", after=asked)).speech == "What is the code?"
    assert (await thinking.say("73914", after=asked)).commanded == {"lock.safe": 1}
    model.script(says("You are welcome."))
    await thinking.say("you are a marvel", after=asked)
    await thinking.say("7 3 9 1 4", after=asked)
    traces = [await admin.get(f"traces/{one['trace_id']}") for one in (await admin.get("traces"))["traces"]]
    assert len(model.requests) == 2
    assert "73914" not in f"{model.requests}{traces}"


async def test_a_number_beside_a_locks_name_or_after_its_turn_is_masked(thinking, model, admin):
    model.default = says("I cannot.")
    for text in ("cellar hatch 73914 pronto", "the combination for the safe is 73914"):
        await thinking.say(text)
    await thinking.say("my neighbour swears by 73914", after=await thinking.say("is the cellar hatch locked"))
    assert len(model.requests) >= 3
    assert "73914" not in f"{model.requests}{await admin.get('traces')}"


async def test_numbers_that_are_no_code_reach_the_model(thinking, model):
    model.script(says("It is 500."), says("It was in France."))
    await thinking.say("what is 125 times 4")
    await thinking.say("tell me about the revolution of 1789")
    assert ["125 times 4" in last(model.requests[0]), "1789" in last(model.requests[1])] == [True, True]


async def test_a_bad_call_goes_back_once(thinking, model, subtests):
    good = calls(call("light_set", devices=["light.desk"], brightness=30))
    bad = {
        "no device": call("light_set", devices=["light.reading_nook"], brightness=30),
        "no device ": call("light_set", devices=["light.vivarium"], brightness=30),
        "less than or equal": call("light_set", devices=["light.desk"], brightness=300),
        "mood": call("light_set", devices=["light.desk"], mood="cosy"),
        "not valid JSON": raw_call("light_set", '{"devices": ["light.de'),
        "no such tool": call("make_cosy", devices=["light.desk"]),
    }
    for advice, one in bad.items():
        with subtests.test(advice):
            model.requests.clear()
            model.script(calls(one), calls(one))
            answer = await thinking.say(COSY, room="study")
            assert (answer.speech, answer.commanded) == ("Sorry, I couldn't do that, so nothing has changed.", {})
            assert (len(model.requests), advice in last(model.requests[1])) == (2, True)
            model.script(calls(one), good)
            assert (await thinking.say(COSY, room="study")).commanded == {"light.desk": 1}


async def test_a_small_models_untidy_call_is_taken_for_what_the_words_say(thinking, model, subtests):
    filled = {"direction": "open", "position": 0, "position_step": 50, "tilt": 0}
    for text, made, entity_id in (
        (
            "turn the desk lamp all glowy",
            call("device_turn", devices=["light.desk", "Study"], state="on"),
            "light.desk",
        ),
        ("turn the hall light all glowy", call("device_turn", devices='["light.hall"]', state="on"), "light.hall"),
        (
            "open the kitchen blind wideish",
            call("cover_move", devices=["cover.kitchen_blind"], **filled),
            "cover.kitchen_blind",
        ),
    ):
        with subtests.test(text):
            model.script(calls(made))
            assert (await thinking.say(text)).commanded == {entity_id: 1}
    assert thinking.state("cover.kitchen_blind", "current_position") == 100


async def test_a_call_that_is_repeated_runs_once(thinking, model):
    toggle = call("device_turn", devices=["light.desk"], state="toggle")
    model.script(calls(toggle, toggle, call("state_read", devices=["light.desk"])), calls(toggle))
    assert (await thinking.say("toggle the heck out of the desk lamp")).commanded == {"light.desk": 1}


async def test_a_model_that_only_says_done_is_not_believed(thinking, model, subtests):
    for words in (
        "Done!",
        "I've turned on the lamp for you.",
        "The desk lamp is glowing nicely.",
        "No problem!",
        "Sure! Anything else?",
        "The desk lamp is on, so nobody will trip.",
    ):
        with subtests.test(words):
            model.script(says(words), says(words))
            answer = await thinking.say("turn the desk lamp all glowy")
            assert (answer.speech, answer.commanded) == ("Sorry, I couldn't do that, so nothing has changed.", {})
    model.script(says("Done!"), calls(call("device_turn", devices=["light.desk"], state="on")))
    assert (await thinking.say("turn the desk lamp all glowy")).speech == "Turned on Desk Lamp."
    model.script(says("I can't make it do that."))
    assert (await thinking.say("make the desk lamp sing")).speech == "I can't make it do that."


@pytest.mark.parametrize("settings", [{"local_parser": False}])
async def test_nor_is_it_believed_when_the_sentence_was_no_plain_command(thinking, model, subtests):
    for text, words, claim in (
        ("time to hit the hay", "Sleep well! The doors are locked and the lights are off.", "locked"),
        ("is the desk lamp feeling lively", "It was off. I have turned it on for you.", "turned"),
        ("add eggs to the shopping list", "Eggs are on your list.", "Eggs"),
    ):
        with subtests.test(text):
            model.default = says(words)
            speech = (await thinking.say(text)).speech
            assert (claim in speech, "nothing has changed" in speech) == (False, True), speech
    for text, words in (
        ("tell me a story", "It was night. I opened the door. The lights were off."),
        ("I have a headache", "Open the window. Drink some water."),
        ("is the floor lamp feeling lively", "Quite. The floor lamp is on now."),
    ):
        with subtests.test(text):
            model.default = says(words)
            assert (await thinking.say(text)).speech == words


async def test_the_reply_tells_what_the_device_did_and_not_what_the_model_hoped(thinking, model):
    thinking.set("light.desk", available=False)
    model.script(says("The desk lamp is now on.", calls=[call("device_turn", devices=["light.desk"], state="on")]))
    assert (await thinking.say("turn the desk lamp all glowy")).speech == "Desk Lamp is unavailable."


async def test_the_model_finds_other_devices_or_hands_over(thinking, model):
    model.script(
        calls(call("find_devices", words="coffee")), calls(call("device_turn", devices=["switch.coffee"], state="on"))
    )
    asked = await thinking.say("I crave some caffeine")
    assert 'switch.coffee "Coffee Machine"' in last(model.requests[1])
    assert asked.speech == "Are you sure you want me to turn on Coffee Machine?"
    assert (await thinking.say("yes", after=asked)).commanded == {"switch.coffee": 1}
    model.script(calls(call("hand_over", agent="vacuum-agent")), says("Robbie is on his dock."))
    assert (await thinking.say("what is our little helper up to")).speech == "Robbie is on his dock."
    assert "vacuum.robbie" in last(model.requests[-1])


async def test_a_request_that_spans_agents_gets_one_answer(thinking, model):
    both = calls(
        call("device_turn", devices=["light.desk"], state="on"),
        call("cover_move", devices=["cover.curtains"], direction="close"),
    )
    model.script(both)
    answer = await thinking.say("turn the desk lamp all glowy and close the curtains nice and snug")
    assert (answer.speech, len(model.requests)) == ("Turned on Desk Lamp. Closed Bedroom Curtains.", 1)


async def test_a_part_that_the_model_left_out_is_asked_for_and_else_owned_up_to(thinking, model):
    model.script(calls(call("device_turn", devices=["light.desk"], state="on")), says("All done."))
    answer = await thinking.say("turn the desk lamp all glowy and close the curtains nice and snug")
    assert answer.speech == "Turned on Desk Lamp. I didn't do the rest."


async def test_a_recipe_and_its_ingredients_take_one_call(thinking, model):
    add = call("list_add", devices=["todo.shopping"], items=["flour", "eggs"])
    model.script(says("Whisk flour with eggs, and fry.", calls=[add]))
    answer = await thinking.say("find a pancake recipe and add the ingredients to my shopping list")
    assert answer.speech == "Whisk flour with eggs, and fry. Added flour and eggs to Shopping List."


TWO_MODELS = {"agents.cover-agent.model": "openai/covers", "agents.general-agent.model": "openai/chat"}


@pytest.mark.parametrize("settings", [TWO_MODELS])
async def test_agents_with_their_own_models_think_side_by_side(thinking, model):
    both_asked = asyncio.Event()

    def answer(body):
        if len(model.requests) == 2:
            both_asked.set()
        lamp = call("device_turn", devices=["light.desk"], state="on")
        curtains = call("cover_move", devices=["cover.curtains"], direction="close")
        return says(calls=[curtains if body["model"] == "covers" else lamp], gate=both_asked)

    model.default = answer
    answer = await thinking.say("turn the desk lamp all glowy and close the curtains nice and snug")
    assert answer.speech == "Turned on Desk Lamp. Closed Bedroom Curtains."
    assert sorted(request["model"] for request in model.requests) == ["covers", "scripted"]


@pytest.mark.parametrize("settings", [TWO_MODELS])
async def test_and_in_order_when_one_needs_the_other(thinking, model):
    add = call("list_add", devices=["todo.shopping"], items=["flour", "eggs"])
    model.script(says("Whisk flour with eggs, and fry."), calls(add))
    answer = await thinking.say("tell me a pancake recipe and add the ingredients to my shopping list")
    assert answer.speech == "Whisk flour with eggs, and fry. Added flour and eggs to Shopping List."
    assert [request["model"] for request in model.requests] == ["chat", "scripted"]
    assert "Whisk flour with eggs" in last(model.requests[1])


@pytest.mark.parametrize("settings", [TWO_MODELS])
async def test_an_agent_whose_part_is_talk_is_not_expected_to_act(thinking, model):
    lamp = calls(call("device_turn", devices=["light.desk"], state="on"))
    model.default = lambda body: says("Knock knock.") if body["model"] == "chat" else lamp
    answer = await thinking.say("tell me a joke and turn the desk lamp all glowy")
    assert answer.speech == "Knock knock. Turned on Desk Lamp."


@pytest.mark.parametrize("settings", [TWO_MODELS])
async def test_an_agent_that_fails_does_not_deny_what_another_did(thinking, model):
    lamp = calls(call("device_turn", devices=["light.desk"], state="on"))
    model.default = lambda body: says("Done!") if body["model"] == "covers" else lamp
    answer = await thinking.say("turn the desk lamp all glowy and close the curtains nice and snug")
    assert answer.speech == "Turned on Desk Lamp. Sorry, I couldn't finish that."
