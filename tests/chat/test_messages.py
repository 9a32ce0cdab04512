"""Messages are turns. Asking again, or asking otherwise, repeats no effect."""

import pytest

from rig.scripted_model import call, calls, fails, says
from tests.support.voice import sql

INVALID, WRONG_TARGET = (400, "VALIDATION_ERROR"), (409, "invalid_message_target")
FRANCE, COSY = "what is the capital of France", "make the desk lamp cosy for reading"
MARKDOWN = '## Steps\n\n1. **Boil**. Wait.\n2. See http://a.test/a_b\n\n```json\n{"name": "Done."}\n```\n\n| a | b |'


def of(path, message, verb):
    return f"{path}/messages/{message['id']}/{verb}"


async def test_messages_are_sent_streamed_and_paged(chat, model, devices, subtests, monkeypatch):
    path = await chat.create()
    retry = {"headers": {"Idempotency-Key": "one"}}
    sent = await chat.post(f"{path}/messages", {"message": "toggle the desk lamp", "metadata": {"n": 1}}, **retry)
    assert await chat.post(f"{path}/messages", {"message": "toggle the desk lamp"}, **retry) == sent
    assert (sent["message"]["metadata"], sent["response"]["content"]) == ({"n": 1}, "Turned on Desk Lamp.")
    assert (sent["stopReason"], sent["response"]["status"], "status" in sent) == ("end_turn", "completed", False)
    assert (sent["usage"]["totalTokens"], model.requests, devices["light.desk"].commands) == (0, [], 1)

    model.script(says("<think>Hm. ", "So.</think>\n", *MARKDOWN))
    async with chat.stream("POST", f"{path}/messages", {"message": "how do I make tea?", "stream": True}) as frames:
        start, *texts, done = await frames.until("stream.done")
        assert await frames.next() is None
    assert start["type"] == "stream.start"
    assert "".join(one["text"] for one in texts) == done["content"] == MARKDOWN
    assert (done["usage"]["outputTokens"] > 0, done["runId"]) == (True, start["runId"])
    assert (model.requests[0]["max_tokens"], "Markdown" in model.requests[0]["messages"][0]["content"]) == (2048, True)

    model.script(says("A long tale. It goes", finish="length"), *[says("I have **turned on** the desk lamp.")] * 2)
    cut = await chat.say(path, "tell me a story")
    assert (cut["response"]["content"], cut["stopReason"], cut["status"]) == (
        "A long tale. It goes",
        "limit",
        "incomplete",
    )
    assert "turned on" not in (await chat.say(path, "I like surprises"))["response"]["content"]

    everything = await chat.get(f"{path}/messages")
    ids = [one["id"] for one in everything["messages"]]
    assert (everything["total"], ids[2:4]) == (8, [start["messageId"], done["messageId"]])
    assert [one["id"] for one in (await chat.get(f"{path}/messages?order=desc&offset=1&limit=2"))["messages"]] == ids[
        6:4:-1
    ]
    for query, *expected in (
        ("limit=3", ids[5:], True, False),
        (f"limit=3&before={ids[3]}", ids[:3], False, True),
        (f"limit=2&after={ids[0]}&order=desc", ids[2:0:-1], True, True),
        ("limit=999", ids, False, False),
    ):
        page = await chat.get(f"{path}?{query}")
        more = page["messagesPage"]
        assert [[one["id"] for one in page["messages"]], more["hasMoreBefore"], more["hasMoreAfter"]] == expected

    for *request, refusal in (
        ("GET", f"{path}?before={ids[3]}&after={ids[0]}", None, INVALID),
        ("GET", f"{await chat.create()}?before={ids[3]}", None, (404, "NOT_FOUND")),
        ("POST", f"{path}/messages", {}, INVALID),
        ("POST", f"{path}/messages", {"message": " \r\n"}, INVALID),
        ("POST", f"{path}/messages", {"message": "x" * 10_001}, INVALID),
        ("POST", of(path, sent["message"], "edit"), {}, INVALID),
        ("POST", of(path, sent["response"], "edit"), {"content": "no"}, WRONG_TARGET),
        ("POST", of(path, sent["response"], "regenerate"), None, WRONG_TARGET),
        ("POST", of(path, sent["message"], "feedback"), {"rating": "up"}, WRONG_TARGET),
        ("POST", f"{path}/messages/msg_999/regenerate", None, (404, "NOT_FOUND")),
        ("POST", f"{path}/messages/msg_999/edit", {"message": "no"}, (404, "NOT_FOUND")),
        ("POST", f"{path}/messages/other/feedback", {"rating": "up"}, (404, "NOT_FOUND")),
    ):
        with subtests.test(str(request)[:120]):
            assert await chat.refusal(*request) == refusal
    monkeypatch.setattr("agenthub.chat.reading.count_of", None)
    assert await chat.refusal("GET", f"{path}/messages") == (500, "INTERNAL_ERROR")


@pytest.mark.parametrize("settings", [{"models.cooldown_s": 0}])
async def test_regenerating_rewords_and_never_acts_twice(chat, model, devices):
    path, lamp = await chat.create(), devices["light.desk"]
    model.script(says("Paris."), fails(400), *(says(f"Paris, take {n}.") for n in range(6)))
    first = again = await chat.say(path, FRANCE)
    failed = await chat.post(of(path, first["response"], "regenerate"))
    assert (failed["stopReason"], failed["response"], "error" in failed) == ("error", first["response"], True)
    for _ in range(6):
        before, again = again, await chat.post(of(path, again["response"], "regenerate"))
    metadata = again["response"]["metadata"]
    assert (again["message"], metadata["regeneratedFrom"]) == (first["message"], before["response"]["id"])
    assert metadata["previousContent"] == [f"Paris, take {n}." for n in range(5)]
    assert (await chat.contents(path), len(model.requests[-1]["messages"])) == ([FRANCE, "Paris, take 5."], 2)
    log = (await chat.get(f"{path}/events"))["events"][-4:]
    assert [one["type"] for one in log[:3]] == ["session.status_running", "session.truncated", "agent.message"]
    assert log[0]["data"] == {"mode": "regenerate"}

    said = await chat.say(path, "toggle the desk lamp")
    for _ in range(2):
        said = await chat.post(of(path, said["response"], "regenerate"))
        assert (said["response"]["content"], lamp.commands) == ("Turned on Desk Lamp.", 1)

    dims = [call("light_set", devices=["light.desk"], brightness=level) for level in (30, 60)]
    model.script(calls(dims[0]), says("Paris."), calls(dims[1]), says("It is Paris."))
    said = await chat.say(path, f"{COSY}, and {FRANCE}?")
    assert str(model.requests[-1]).count("Paris, take") == 1
    said = await chat.post(of(path, said["response"], "regenerate"))
    assert (said["response"]["content"], lamp.commands) == ("Set Desk Lamp to 30 percent. It is Paris.", 2)

    # What has had no effect is tried afresh.
    model.script(fails(400), calls(dims[1]))
    said = await chat.say(path, COSY)
    assert (said["stopReason"], said["response"]["status"]) == ("error", "incomplete")
    said = await chat.post(of(path, said["message"], "regenerate"), {"stream": False})
    assert (said["response"]["content"], lamp.commands) == ("Set Desk Lamp to 60 percent.", 3)

    # What is left of a masked message is not what was asked.
    model.default = says("I cannot tell when that is.")
    for command, device in (("turn on the hall light", "light.hall"), ("open the garage door", "cover.garage")):
        said = await chat.say(path, f"{command} 1200 seconds after the door has been unlocked by the postman")
        assert said["message"]["content"] == f"{command} ****"
        said = await chat.post(of(path, said["response"], "regenerate"))
        assert said["response"]["content"] == "I cannot tell when that is."
        said = await chat.post(of(path, said["message"], "edit"), {"content": said["message"]["content"]})
        assert (said["response"]["content"], devices[device].commands) == ("I cannot tell when that is.", 0)


async def test_an_edit_does_what_is_new_and_nothing_again(chat, hub, model, devices):
    path = await chat.create()
    first = said = await chat.say(path, "toggle the spots")
    model.script(says("Paris."), says("Rome."))
    await chat.say(path, FRANCE)
    said = await chat.post(of(path, said["message"], "edit"), {"content": "toggle the spots and the hall light"})
    assert said["message"]["metadata"] == {
        "edited": True,
        "editedFrom": first["message"]["id"],
        "previousContent": ["toggle the spots"],
    }
    log = [one["type"] for one in (await chat.get(f"{path}/events?after=10"))["events"]]
    assert log[:3] == ["session.truncated", "user.message", "session.status_running"]
    said = await chat.post(of(path, said["message"], "edit"), {"message": "toggle all the kitchen lights"})
    said = await chat.post(of(path, said["message"], "edit"), {"content": "toggle the hall light"})
    assert await chat.contents(path) == [
        "toggle the hall light",
        "I didn't repeat what was already done for the earlier message.",
    ]
    assert [devices[f"light.{name}"].commands for name in ("spots", "hall", "worktop")] == [1, 1, 1]
    await chat.say(path, "what is the capital of Italy")
    assert "France" not in str(model.requests[-1])
    assert sql(hub.data_dir, "SELECT count(*) FROM calls WHERE has_effects") == [(3,)]

    said = await chat.say(path, "add milk to my shopping list")
    for items, answer in (("Milk and eggs", "Added eggs to Shopping List."), ("eggs", "I didn't repeat")):
        said = await chat.post(of(path, said["message"], "edit"), {"content": f"add {items} to my shopping list"})
        assert said["response"]["content"].startswith(answer)
    assert devices["todo.shopping"].commands == 2


async def test_a_bad_rating_evicts_the_plan_and_shows_in_teach(chat, hub, admin, model):
    model.script(calls(call("light_set", devices=["light.desk"], brightness=30)))
    path, cached = await chat.create(), "SELECT count(*) FROM cache_entries"
    rate = of(path, (await chat.say(path, COSY))["response"], "feedback")
    assert (await chat.post(rate, {"rating": "up"}))["feedback"]["userId"] == "ada"
    assert sql(hub.data_dir, cached) == [(2,)]
    rated = await chat.post(rate, {"rating": "down", "reasons": ["unsafe", "unsafe"], "comment": " Too dark "})
    assert (rated["feedback"]["reasons"], rated["feedback"]["comment"]) == (["unsafe"], "Too dark")
    assert (await chat.get(path))["messages"][1]["feedback"] == rated["feedback"]
    assert sql(hub.data_dir, cached) == [(0,)]
    assert [(one["text"], one["reason"]) for one in (await admin.get("misses"))["items"]] == [(COSY, "rated_down")]

    for body in (
        {},
        {"rating": "meh"},
        {"rating": "up", "reasons": ["other"]},
        {"rating": "down", "reasons": ["ugly"]},
        {"rating": "down", "reasons": "other"},
        {"rating": "down", "comment": "x" * 1001},
    ):
        assert await chat.refusal("POST", rate, body) == (400, "invalid_feedback"), body
    assert (await chat.post(rate, {"rating": None}))["feedback"] is None
    assert (await admin.get("misses"))["items"] == []

    async def refusals():
        bodies = {"feedback": {"rating": "up"}, "regenerate": None, "edit": {"content": "no"}}
        return [await chat.refusal("POST", rate.replace("feedback", verb), body) for verb, body in bodies.items()]

    features = ("feedback", "regenerate", "edit", "rename", "pin", "bulk_delete")
    await admin.put("settings", {f"chat.allow_{one}": "false" for one in features})
    assert await refusals() == [(403, "feedback_disabled"), *[(403, "action_disabled")] * 2]
    for body in ({"title": "mine"}, {"pinned": True}):
        assert await chat.refusal("PATCH", path, body) == (403, "action_disabled")
    [result] = (await chat.post("conversations/bulk-delete", {"ids": [path.partition("/")[2]]}))["results"]
    assert (result["status"], "allow_bulk_delete" in result["message"]) == ("error", True)
    assert not any((await chat.get("agents/orchestrator"))["metadata"]["experience"]["history"].values())

    await admin.put("settings", {"api.turns_per_minute": "1"})
    await chat.say(path, "what time is it")
    assert await refusals() == [(429, "rate_limited")] * 3
    assert await chat.refusal("POST", f"{path}/messages", {"message": "hello"}) == (429, "rate_limited")
