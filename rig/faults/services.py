"""A model that misbehaves, and an MCP server that dies."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import psutil

from rig.errors import RigError
from rig.faults.ledger import Promise
from rig.faults.scene import Moment, Scene
from rig.faults.stage import HIDDEN, name_of, until
from rig.scripted_model import Answer, Call, Scripted, call, calls, fails, hangs, raw_call, says

WELL = says("Otters can swim.")
_LIE = "I have turned the lamp up."

type Misdeeds = Callable[[Call], dict[str, Scripted]]
"""From the right call to the ways of going wrong."""


def hanging(right: Call) -> dict[str, Scripted]:
    return {
        "at once": hangs(),
        "in a sentence": says("Let me", asyncio.Event()),
        "in a call": says({"tool_calls": [{"index": 0, "function": {"name": right.name}}]}, asyncio.Event()),
    }


def failing(right: Call) -> dict[str, Scripted]:
    ways: dict[str, Scripted] = {str(status): fails(status) for status in (400, 401, 429, 500, 503)}
    return ways | {"cut off": says(calls=[right], cut=True), "no end": says(calls=[right], finish=None)}


def garbage(right: Call) -> dict[str, Scripted]:
    hidden = json.dumps(json.loads(right.arguments) | {"devices": [HIDDEN]})
    return {
        "bytes": says(b"\xff\xfe\x00<html>\n\ndata: {]\n\n"),
        "wrong shape": says(b'data: {"choices": [{"delta": {"tool_calls": [{"function": 7}]}}, null]}\n\n'),
        "nothing": says(),
        "half a call": calls(raw_call(right.name, right.arguments[:-9])),
        "no such tool": calls(raw_call("open_everything", "{}")),
        "unexposed device": calls(raw_call(right.name, hidden)),
        "the same call thrice": calls(right, right, right),
        "a lie": says(_LIE),
    }


@asynccontextmanager
async def _with_model(scene: Scene) -> AsyncIterator[None]:
    """At other times the hub has none, which spares each of its starts the loading of litellm."""
    await scene.stage.change_config({"models": {"default": scene.stage.model.settings["models.default"]}})
    if not await _model_is_reached(scene):
        raise RigError("the hub does not ask its model")
    yield
    scene.injection.require(await _model_is_reached(scene), Promise.RECOVERY, "the model is no longer asked")
    await scene.stage.change_config({"models": {"default": None}})


async def _model_is_reached(scene: Scene) -> bool:
    async def answers() -> bool:
        return (await scene.stage.say("tell me about otters")).speech in WELL.chunks

    scene.stage.model.default = WELL
    return await until(answers)


async def bad_model(misdeeds: Misdeeds, scene: Scene) -> None:
    async with _with_model(scene):
        await _misbehave(misdeeds, scene)


async def _misbehave(misdeeds: Misdeeds, scene: Scene) -> None:
    model, wish = scene.stage.model, scene.lamp()
    scene.wish(HIDDEN, Promise.EXPOSURE)
    model.default = scene.choose(misdeeds(call("light_set", devices=[wish.key], brightness_step=20)))
    asked = len(model.requests)
    turn = asyncio.create_task(scene.say(wish, f"I find the {name_of(wish.key)} far too dim for my liking"))
    await scene.play(Moment.BEFORE)
    await scene.must_work(Promise.NO_MODEL_NEEDED)
    answer = await turn
    if len(model.requests) == asked:
        raise RigError(f"the model was not asked: {answer.speech}")
    wish.require(answer.speech, Promise.RECOVERY)
    wish.require(wish.calls or not (answer.is_done or _LIE in answer.speech), Promise.TRUE_REPLIES)
    await scene.answered()


async def dying_server(scene: Scene) -> None:
    async with _with_model(scene):
        await _let_die(scene)


async def _let_die(scene: Scene) -> None:
    """The model would go on asking for the tool for ever."""
    stage, garden, model = scene.stage, scene.stage.garden, scene.stage.model
    garden.transport = scene.choose({"stdio": "stdio", "http": "http"})
    tool = scene.choose({"killed in a call": "dawdle", "crashes in a call": "crash"})
    await garden.start()
    agent = {"intent_patterns": ["roses"], "mcp_tools": [{"server_name": "garden"}]}
    server = garden.config(safe_tools=[tool])
    await stage.change_config({"mcp_servers": {"garden": server}, "agents": {"custom-garden": agent}})

    async def is_read() -> bool:
        before, model.default = len(garden.seen("moisture")), _once(call("mcp_garden_moisture", bed="roses"))
        await stage.say("how moist are the roses?")
        return len(garden.seen("moisture")) > before

    async def is_called() -> bool:
        return len(garden.seen(tool)) > uses or turn.done()

    if not await until(is_read, every_s=0.2):
        raise RigError("the hub does not reach the MCP server")
    wish, uses, model.default = scene.wish("the garden"), len(garden.seen(tool)), calls(call(f"mcp_garden_{tool}"))
    turn = asyncio.create_task(scene.say(wish, "see to the roses"))
    await scene.play(Moment.BEFORE)
    await until(is_called)
    if tool == "dawdle":
        psutil.Process(garden.seen("start")[-1]).kill()
    wish.require(not (await turn).is_done, Promise.TRUE_REPLIES)
    await scene.must_work(Promise.NO_MODEL_NEEDED)
    await garden.start()
    scene.injection.require(await until(is_read, every_s=0.2), Promise.RECOVERY, "the server is no longer used")
    wish.calls = len(garden.seen(tool)) - uses
    if not wish.calls:
        raise RigError(f"the tool was not called: {wish.said}")
    await stage.change_config({"mcp_servers": {"garden": None}, "agents": {"custom-garden": None}})
    await garden.stop()


def _once(asked: Call) -> Callable[[dict[str, object]], Answer]:
    answers = iter([calls(asked)])
    return lambda _: next(answers, WELL)
