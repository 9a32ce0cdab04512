"""Models, through real litellm, against servers on loopback."""

import asyncio
import json
import logging
import socket
import sys
from contextlib import AsyncExitStack, aclosing

import pytest
from aiohttp import web

from agenthub.config.environment import Environment
from agenthub.config.models import ModelsConfig
from agenthub.llm.messages import Completion, Failure, Message, ModelError, Prompt, Tool, ToolCall
from agenthub.llm.providers import Providers
from agenthub.store.folder import open_store
from rig.scripted_model import call, calls, fails, hangs, raw_call, says, scripted_model, serve_posts

pytestmark = pytest.mark.filterwarnings("ignore:.*`ReadOnly` qualifier", "ignore:.*on the instance is deprecated")

MAIN, SPARE = "custom_openai/main", "custom_openai/spare"
KEY = "sk-a-key-of-the-household"
QUESTION = Message("user", "Where is the spare key hidden?")
LIGHT = Tool("light_set", "Set a light", {"type": "object", "properties": {"name": {"type": "string"}}})
BROKEN_ROUND = (
    Message("system", "Be brief."),
    QUESTION,
    Message("assistant", "", (ToolCall("call_1", "light_set", '{"name": "de'),)),
    Message("tool", "Those arguments are not JSON.", tool_call_id="call_1"),
)


def prompt(*messages, timeout_s=60, within_s=60, **fields):
    deadline = asyncio.get_running_loop().time() + within_s
    return Prompt(messages=messages or (QUESTION,), timeout_s=timeout_s, deadline=deadline, **fields)


async def failure_of(models, usage=None, **fields):
    with pytest.raises(ModelError) as raised:
        await models.complete(prompt(**fields), [] if usage is None else usage)
    return raised.value.failure


def asked(model):
    return [request["model"] for request in model.requests]


@pytest.fixture
async def stack(socket_enabled):
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
async def model(stack):
    return await stack.enter_async_context(scripted_model())


@pytest.fixture
def hidden():
    return []


@pytest.fixture
async def start(stack, model, hidden, tmp_path):
    store = await stack.enter_async_context(open_store(tmp_path))
    await store.secrets.put("key", KEY)
    await store.secrets.put("pass", "a-gateway-pass")

    async def start(variables=None, **config):
        config = ModelsConfig(**{"default": MAIN, "providers": {"custom_openai": {"api_base": model.url}}} | config)
        providers = Providers(Environment(**variables or {}), store.secrets, hidden.extend)
        models = await (await stack.enter_async_context(aclosing(providers))).models(config)
        await models.warm_up()
        return models

    return start


async def test_text_is_given_as_it_arrives_and_reasoning_is_not(start, model):
    models, rest, usage = await start(), asyncio.Event(), []
    model.script(says({"reasoning_content": "Let me think."}, "It is ", rest, "under ", "the pot."))
    pieces = models.stream(prompt(temperature=0.2, max_tokens=50), usage)
    assert await anext(pieces) == "It is "
    rest.set()
    assert [piece async for piece in pieces] == ["under ", "the pot.", Completion(text="It is under the pot.")]
    (request,), (used,) = model.requests, usage
    assert (request["model"], request["temperature"], request["max_tokens"]) == ("main", 0.2, 50)
    assert (used.model, used.failure, used.cost_usd) == (MAIN, None, None)
    assert used.prompt_tokens > used.completion_tokens > 0


@pytest.mark.parametrize(
    "name",
    [MAIN, "openai/own", "openrouter/maker/big", "groq/openai/gpt-oss-20b", "cerebras/gpt-oss-120b", "mistral/small"],
)
async def test_each_provider_gets_its_key_and_gives_whole_calls(start, model, hidden, name):
    provider = {"api_base": model.url, "key_secret": "key", "header_secrets": {"X-Pass": "pass"}}
    models = await start(default=name, providers={name.partition("/")[0]: provider}, cooldown_s=0)
    first = call("light_set", name="the lamp on the desk")
    model.script(calls(first, raw_call("light_set", '{"name": "de'), raw_call("undo", "")))
    usage = []
    answer = await models.complete(prompt(tools=(LIGHT,), reasoning_effort="low"), usage)
    assert [(each.name, each.arguments) for each in answer.tool_calls] == [
        ("light_set", first.arguments),
        ("light_set", '{"name": "de'),
        ("undo", "{}"),
    ]
    assert len({each.id for each in answer.tool_calls}) == 3
    assert usage[0].prompt_tokens
    assert asked(model) == [name.partition("/")[2]]
    assert model.requests[0]["tools"][0]["function"]["parameters"] == LIGHT.parameters
    assert (model.headers[0]["Authorization"], model.headers[0]["X-Pass"]) == (f"Bearer {KEY}", "a-gateway-pass")
    assert set(hidden) == {KEY, "a-gateway-pass"}

    model.script(fails(429), fails(500), says("It is", cut=True))
    assert [await failure_of(models) for _ in range(3)] == [Failure.BUSY, Failure.UNREACHABLE, Failure.CUT]
    assert len(model.requests) == 4


async def test_calls_that_share_an_index_stay_apart(start, model):
    whole = [{"index": 0, "id": name, "function": {"name": name, "arguments": "{}"}} for name in ("on", "off")]
    model.script(says(*({"tool_calls": [each]} for each in whole)))
    answer = await (await start()).complete(prompt(), [])
    assert answer.tool_calls == (ToolCall("on", "on", "{}"), ToolCall("off", "off", "{}"))


async def test_an_answer_that_ran_out_of_tokens_says_so(start, model):
    model.script(says("It is", finish="length"))
    assert await (await start()).complete(prompt(), []) == Completion(text="It is", truncated=True)


@pytest.mark.parametrize("name", ["openai/gpt-4o-mini", "gpt-4o-mini"])
async def test_a_known_model_has_a_price_and_loses_what_it_does_not_support(start, model, name):
    models, usage = await start(default=name, providers={"openai": {"api_base": model.url}}), []
    model.script(says("Yes."))
    await models.complete(prompt(reasoning_effort="low"), usage)
    assert "reasoning_effort" not in model.requests[0]
    assert usage[0].cost_usd == pytest.approx((usage[0].prompt_tokens * 0.15 + usage[0].completion_tokens * 0.6) / 1e6)


async def test_requests_share_a_connection(start, model):
    models, model.default = await start(), says("Yes.")
    for _ in range(3):
        await models.complete(prompt(), [])
    assert len(model.connections) == 1


@pytest.mark.parametrize(
    ("answer", "failure", "down"),
    [
        (fails(429), Failure.BUSY, True),
        (fails(401), Failure.DENIED, True),
        (fails(403), Failure.DENIED, True),
        (fails(500), Failure.UNREACHABLE, True),
        (fails(503), Failure.UNREACHABLE, True),
        (fails(400), Failure.REJECTED, False),
        (fails(404), Failure.REJECTED, False),
        (fails(422), Failure.REJECTED, False),
        (says("It is", cut=True), Failure.CUT, False),
        (says("It is", finish=None), Failure.CUT, False),
        (says(calls=[call("light_set", name="desk")], cut=True), Failure.CUT, False),
    ],
)
async def test_a_failure_is_not_retried_and_a_model_that_is_down_is_left_alone(start, model, answer, failure, down):
    models, usage, model.default = await start(), [], answer
    assert await failure_of(models, usage) == failure
    assert len(model.requests) == 1
    assert await failure_of(models, usage) == failure
    assert len(model.requests) == (1 if down else 2)
    assert [used.failure for used in usage] == [failure] * len(model.requests)


async def test_a_model_is_asked_again_after_its_cooldown(start, model):
    models = await start(cooldown_s=0.01)
    model.script(fails(503), says("Back."))
    await failure_of(models)
    await asyncio.sleep(0.02)
    assert (await models.complete(prompt(), [])).text == "Back."


async def test_a_closed_port_is_unreachable(start):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        models = await start(providers={"custom_openai": {"api_base": f"127.0.0.1:{reserved.getsockname()[1]}"}})
        assert await failure_of(models) == Failure.UNREACHABLE


async def test_a_slow_model_is_left_alone_only_by_those_who_allow_it_no_longer(start, model):
    models, usage, model.default = await start(), [], hangs()
    assert [await failure_of(models, usage, timeout_s=0.2) for _ in range(2)] == [Failure.SLOW] * 2
    assert len(usage) == 1
    model.default = says("Here.")
    assert (await models.complete(prompt(), usage)).text == "Here."


async def test_the_deadline_ends_the_fallbacks_and_blames_no_model(start, model):
    models, usage, model.default = await start(fallbacks=[SPARE]), [], says("It is", asyncio.Event())
    assert await failure_of(models, usage, within_s=-1) == Failure.SLOW
    assert not usage
    assert await failure_of(models, usage, within_s=0.2) == Failure.SLOW
    model.default = says("Here.")
    await models.complete(prompt(), usage)
    assert [(used.model, used.failure) for used in usage] == [(MAIN, "slow"), (MAIN, None)]


async def test_fallbacks_are_tried_in_order(start, model):
    models, usage = await start(fallbacks=[MAIN, SPARE, "custom_openai/last"]), []
    model.script(fails(429), says(calls=[call("light_set")], cut=True), says("Here."), says("Again."))
    assert await models.complete(prompt(), usage) == Completion(text="Here.")
    assert [used.failure for used in usage] == ["busy", "cut", None]
    await models.complete(prompt(), usage)
    assert asked(model) == ["main", "spare", "last", "spare"]


async def test_no_fallback_follows_text_that_was_given(start, model):
    model.script(says("It is", cut=True))
    assert await failure_of(await start(fallbacks=[SPARE])) == Failure.CUT
    assert asked(model) == ["main"]


async def test_a_reader_that_leaves_is_counted_and_blames_no_model(start, model):
    models, usage = await start(), []
    model.script(says("It is", asyncio.Event()), hangs(), says("Here."))
    async with aclosing(models.stream(prompt(), usage)) as pieces:
        await anext(pieces)
    waiting = asyncio.create_task(models.complete(prompt(), usage))
    while len(model.requests) < 2:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    waiting.cancel()
    await asyncio.wait([waiting])
    await models.complete(prompt(), usage)
    assert [used.failure for used in usage] == ["cancelled", "cancelled", None]


async def test_the_variables_outrank_the_config_for_one_provider(start, stack, model):
    other = await stack.enter_async_context(scripted_model())
    variables = {"llm_model": "groq/fast", "llm_api_base": other.url, "llm_api_key": "sk-from-the-variable"}
    models = await start(variables, fallbacks=[SPARE])
    other.script(fails(500))
    model.script(says("Here."))
    await models.complete(prompt(), [])
    assert models.default == "groq/fast"
    assert other.headers[0]["Authorization"] == "Bearer sk-from-the-variable"
    assert "sk-from-the-variable" not in str(model.headers)


async def test_no_key_goes_to_an_address_that_it_is_not_for(start, stack, model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    other = await stack.enter_async_context(scripted_model())
    provider = {"api_base": model.url, "key_secret": "key", "header_secrets": {"X-Pass": "key"}}
    models = await start({"llm_model": MAIN, "llm_api_base": other.url}, providers={"custom_openai": provider})
    other.script(says("Here."))
    await models.complete(prompt(), [])
    assert KEY not in str(other.headers)
    assert "Authorization" not in other.headers[0]


async def test_a_redirect_is_not_followed(start, stack, model):
    async def redirect(_):
        raise web.HTTPTemporaryRedirect(f"{model.url}/chat/completions")

    url = await stack.enter_async_context(serve_posts({"/chat/completions": redirect}))
    await failure_of(await start(providers={"custom_openai": {"api_base": url, "key_secret": "key"}}))
    assert not model.requests


async def test_a_header_can_stand_in_for_the_key(start, model):
    provider = {"api_base": model.url, "header_secrets": {"Authorization": "pass"}}
    model.script(says("Here."))
    await (await start(providers={"custom_openai": provider})).complete(prompt(), [])
    assert model.headers[0].getall("Authorization") == ["a-gateway-pass"]


@pytest.mark.parametrize("config", [{"default": None}, {"local_only": True}, {"default": "nobody-knows-this"}])
async def test_nothing_is_sent_without_a_model_to_use(start, model, config):
    models = await start(**config)
    assert models.has(None) == bool(config.get("default"))
    assert models.has(SPARE) != ("local_only" in config)
    assert await failure_of(models) == Failure.REJECTED
    assert not model.requests


async def test_neither_keys_nor_prompts_are_logged(start, stack, caplog, capfd):
    async def echo(request):
        words = (await request.json())["messages"][0]["content"]
        return web.json_response(
            {"error": {"message": f"Refused {request.headers['Authorization']}: {words}"}}, status=400
        )

    url = await stack.enter_async_context(serve_posts({"/chat/completions": echo}))
    caplog.set_level(logging.DEBUG)
    await failure_of(await start(providers={"custom_openai": {"api_base": url, "key_secret": "key"}}))
    assert "Refused" in caplog.text
    assert KEY not in caplog.text
    assert "spare key" not in caplog.text
    assert not capfd.readouterr().out


@pytest.fixture
async def stand_in(start, stack):
    """Start models whose one provider answers at this path with these lines."""

    async def serve(name, path, lines):
        requests = []

        async def answer(request):
            requests.append((request.path, request.headers, await request.json()))
            return web.Response(text="".join(lines))

        url = await stack.enter_async_context(serve_posts({"/{path:.*}": answer}))
        providers = {name.partition("/")[0]: {"api_base": url, "key_secret": "key"}}
        models, usage = await start(default=name, providers=providers), []
        pieces = [
            piece async for piece in models.stream(prompt(*BROKEN_ROUND, tools=(LIGHT,), reasoning_effort="low"), usage)
        ]
        del lines[-2:]
        with pytest.raises(ModelError) as raised:
            await models.complete(prompt(*BROKEN_ROUND), usage)
        assert raised.value.failure == Failure.CUT
        assert [request[0] for request in requests] == [path, path]
        return pieces, usage[0], *requests[0][1:]

    return serve


async def test_anthropic(stand_in):
    message = {"id": "msg_1", "role": "assistant", "content": [], "usage": {"input_tokens": 40, "output_tokens": 1}}
    use = {"type": "tool_use", "id": "toolu_1", "name": "light_set", "input": {}}
    events = [
        ("message_start", {"message": message}),
        ("content_block_start", {"index": 0, "content_block": {"type": "text", "text": ""}}),
        ("content_block_delta", {"index": 0, "delta": {"type": "text_delta", "text": "One moment."}}),
        ("content_block_stop", {"index": 0}),
        ("content_block_start", {"index": 1, "content_block": use}),
        ("content_block_delta", {"index": 1, "delta": {"type": "input_json_delta", "partial_json": '{"name": '}}),
        ("content_block_delta", {"index": 1, "delta": {"type": "input_json_delta", "partial_json": '"desk"}'}}),
        ("content_block_stop", {"index": 1}),
        ("message_delta", {"delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 9}}),
        ("message_stop", {}),
    ]
    lines = [f"event: {kind}\ndata: {json.dumps({'type': kind} | data)}\n\n" for kind, data in events]
    pieces, used, headers, body = await stand_in("anthropic/claude-haiku-4-5", "/v1/messages", lines)
    whole = Completion(text="One moment.", tool_calls=(ToolCall("toolu_1", "light_set", '{"name": "desk"}'),))
    assert pieces == ["One moment.", whole]
    assert (used.prompt_tokens, used.completion_tokens, used.cost_usd) == (40, 9, pytest.approx(85e-6))
    assert headers["x-api-key"] == KEY
    assert "thinking" not in body
    assert body["tools"][0]["input_schema"] == LIGHT.parameters
    assert [block["type"] for each in body["messages"] for block in each["content"]] == [
        "text",
        "tool_use",
        "tool_result",
    ]


@pytest.mark.parametrize("prefix", ["ollama", "ollama_chat"])
async def test_ollama(stand_in, prefix):
    def line(done=False, counts=None, **message):
        chunk = {"model": "tiny:1b", "message": {"role": "assistant", "content": ""} | message, "done": done}
        return json.dumps(chunk | (counts or {})) + "\n"

    lines = [
        line(thinking="Let me think."),
        line(content="One moment."),
        line(tool_calls=[{"function": {"name": "light_set", "arguments": {"name": "desk"}}}]),
        line(tool_calls=[{"function": {"name": "undo", "arguments": {}}}]),
        line(done=True, counts={"done_reason": "stop", "prompt_eval_count": 40, "eval_count": 9}),
    ]
    (text, whole), used, _, body = await stand_in(f"{prefix}/tiny:1b", "/api/chat", lines)
    assert text == whole.text == "One moment."
    found = [(each.name, json.loads(each.arguments)) for each in whole.tool_calls]
    assert found == [("light_set", {"name": "desk"}), ("undo", {})]
    assert len({each.id for each in whole.tool_calls}) == 2
    assert (used.prompt_tokens, used.completion_tokens) == (40, 9)
    assert (body["model"], body["tools"][0]["function"]["name"]) == ("tiny:1b", "light_set")
    assert body["messages"][2]["tool_calls"][0]["function"] == {"name": "light_set", "arguments": {}}


FRESH_PROCESS = """
import asyncio, sys
from urllib.parse import urlsplit

url, reached = sys.argv[1], []

def watch(event, details):
    address = details[1] if event == "socket.connect" else details[:2]
    if event in ("socket.connect", "socket.getaddrinfo") and address != ("127.0.0.1", urlsplit(url).port):
        reached.append(address)
        raise OSError("Only the scripted model may be reached")

sys.addaudithook(watch)
from agenthub.config.environment import Environment
from agenthub.config.models import EmbeddingsConfig, ModelsConfig
from agenthub.llm.messages import Message, ModelError, Prompt
from agenthub.llm.providers import Providers
from contextlib import aclosing
from agenthub.search.embeddings import open_embedder

async def main():
    async with aclosing(Providers(Environment(), None, list)) as providers:
        models = await providers.models(ModelsConfig())
        async with open_embedder(EmbeddingsConfig(), models, None, local_only=False):
            assert not {"litellm", "numpy", "onnxruntime"} & set(sys.modules)
    for name in ("custom_openai/a", "openrouter/a/b", "groq/a", "cerebras/a", "mistral/a", "ollama/a", "anthropic/a"):
        async with aclosing(Providers(Environment(llm_model=name, llm_api_base=url), None, list)) as providers:
            models = await providers.models(ModelsConfig())
            for model in (name, "custom_openai/nowhere"):
                prompt = Prompt(messages=(Message("user", "Hi"),), model=model, timeout_s=60, deadline=1e12)
                try:
                    await models.complete(prompt, [])
                except ModelError as error:
                    assert error.failure == "rejected", error
    assert not reached, reached

asyncio.run(main())
"""


async def test_litellm_is_loaded_only_for_a_model_and_then_keeps_quiet(model):
    model.default = says("Hello.")
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", FRESH_PROCESS, model.url, stdout=pipe, stderr=pipe
    )
    printed, errors = await process.communicate()
    assert (process.returncode, printed) == (0, b""), errors.decode()
    assert len(model.requests) == 6
