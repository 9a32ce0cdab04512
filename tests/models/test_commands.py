"""What the parser hands over costs one call, and goes through the same door."""

from tests.support.model import call, calls, says


def tools(request):
    return {tool["function"]["name"] for tool in request["tools"]}


async def test_a_command_costs_one_call_and_a_template_tells_the_result(thinking, model):
    model.script(says("Sure, I have done it!", calls=[call("light_set", devices=["light.desk"], brightness=30)]))
    answer = await thinking.say("make it cosy for reading in here", room="study")
    assert (answer.speech, answer.commanded) == ("Set Desk Lamp to 30 percent.", {"light.desk": 1})
    (request,) = model.requests
    assert "light_set" in tools(request)
    assert 'light.desk "Desk Lamp"' in request["messages"][-1]["content"]
    assert "vivarium" not in str(request).lower()


async def test_what_the_parser_knows_never_reaches_the_model(thinking, model):
    model.script(calls(call("device_turn", devices=["light.hall"], state="on")))
    assert (await thinking.say("turn on the desk lamp")).commanded == {"light.desk": 1}
    assert model.requests == []
