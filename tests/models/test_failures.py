"""A model that fails gives a short, plain message, and every turn leaves a trace."""

import aiohttp
import pytest

from rig.scripted_model import call, calls, fails, hangs, says
from tests.support.hub import API_KEY, eventually


@pytest.mark.parametrize("settings", [{"models.cooldown_s": 0}])
async def test_each_failure_has_its_message_and_is_not_cached(thinking, model, admin, subtests):
    for answer, speech in (
        (fails(429), "The language model is busy. Please try again in a moment."),
        (fails(401), "The language model refused the hub's key. Please check the settings."),
        (fails(503), "I can't reach the language model right now. Everyday commands still work."),
        (says("Otters float. ", "They hold", cut=True), "Otters float. The language model's answer broke off."),
    ):
        with subtests.test(speech):
            model.script(answer)
            assert (await thinking.say("tell me about otters")).speech == speech
    model.script(says(calls=[call("device_turn", devices=["light.desk"], state="on")], cut=True))
    assert (await thinking.say("turn the desk lamp all glowy")).commanded == {}
    assert (await admin.post("cache/validate"))["checked"] == 0


async def test_a_model_that_hangs_is_given_up_on_and_then_not_waited_for(thinking, model):
    model.script(says("Hello."), hangs())
    await thinking.say("say hello")
    await thinking.hub.restart({"agents.general-agent.timeout_s": 1})
    for _ in range(2):
        assert (await thinking.say("tell me about otters")).speech == "The language model took too long to answer."
    assert len(model.requests) == 2
    assert (await thinking.say("turn on the desk lamp")).commanded == {"light.desk": 1}


@pytest.mark.parametrize("settings", [{"models.fallbacks": ["openai/spare"]}])
async def test_a_fallback_answers_and_both_calls_are_on_record(thinking, model, admin):
    model.script(fails(503), says("They float."))
    assert (await thinking.say("tell me about otters")).speech == "They float."
    (summary,) = (await admin.get("traces"))["traces"]
    usage = (await admin.get(f"traces/{summary['trace_id']}"))["usage"]
    assert [(one["model"], one["failure"]) for one in usage] == [
        ("openai/scripted", "unreachable"),
        ("openai/spare", None),
    ]


async def test_with_the_model_down_the_parsers_own_reason_is_given(thinking, model):
    model.default = fails(503)
    assert (await thinking.say("lights on in the attic")).speech == "Sorry, I don't know a place called attic."


async def test_what_was_read_is_told_even_if_the_model_then_fails(thinking, model):
    model.script(calls(call("state_read", devices=["light.desk"])), fails(429))
    assert (await thinking.say("is the desk lamp feeling lively")).speech.startswith("Desk Lamp is off. The language")


@pytest.mark.parametrize("settings", [{"models.default": "openai/gpt-4o-mini"}])
async def test_a_trace_holds_the_path_candidates_calls_tokens_and_cost(thinking, model, admin):
    model.script(calls(call("device_turn", devices=["light.desk"], state="on")))
    await thinking.say("turn the desk lamp all glowy", room="study")
    await thinking.say("turn off the desk lamp")
    page = await admin.get("traces?per_page=1&page=2")
    trace = await admin.get(f"traces/{page['traces'][0]['trace_id']}")
    spans = {span["name"]: span["details"] for span in trace["spans"]}
    assert (page["total"], trace["path"], trace["outcome"], trace["agents"]) == (2, "model", "done", ["light-agent"])
    assert list(spans) == ["understanding", "routing", "model", "call"]
    assert (next(iter(spans["routing"]["candidates"])), spans["call"]["targets"]) == (
        "light.desk",
        {"light.desk": "done"},
    )
    assert min(trace[key] for key in ("prompt_tokens", "completion_tokens", "cost_usd", "duration_ms")) > 0
    (local,) = (await admin.get("traces?per_page=1"))["traces"]
    assert (local["path"], local["model_calls"], local["agents"]) == ("local", 0, ["light-agent"])


async def test_traces_are_for_admins_and_go_with_their_turns(thinking, admin):
    await thinking.say("turn on the desk lamp")
    url = f"{thinking.hub.url}/api/admin/traces"
    for headers, status in (({}, 401), ({"Authorization": f"Bearer {API_KEY}"}, 403)):
        async with aiohttp.request("GET", url, headers=headers) as response:
            assert response.status == status
    thinking.hub.clock_offset_s = 31 * 86_400
    await thinking.hub.restart()

    async def gone():
        return not (await admin.get("traces"))["total"]

    await eventually(gone)
    await admin.get("traces/1", status=404)
