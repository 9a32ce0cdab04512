"""Describes a caller's actions, and the server's own four tools, as the protocol wants them."""

import inspect
from collections.abc import Iterable
from functools import cache
from typing import Any

from mcp import types
from pydantic import BaseModel

from agenthub.api.mcp.wire import AnswerRun, Declarations, Ended, ReadRun, ReadTypings, RunEnded, RunScript
from agenthub.scripting.functions import Function
from agenthub.skills.mcp_tools import ToolAction

RUN_SCRIPT, READ_TYPINGS, READ_RUN, ANSWER_RUN = "scriptRun", "scriptTypings", "runStatus", "runAnswer"
ONLY_ADD = {"list.add", "calendar.add", "timer.start", "alarm_clock.set", "reminder.set", "message.send"}
"""Any other change may replace or remove something, and so counts as destructive."""
REACH_OUT = {"web.search", "web.wikipedia", "media.play", "message.send", "briefing.give"}


def tools_of(functions: Iterable[Function]) -> list[types.Tool]:
    return [
        *map(_action, functions),
        _own(RUN_SCRIPT, "Run a script", RunScript, RunEnded, has_effects=True),
        _own(READ_TYPINGS, "Typings for scripts", ReadTypings, Declarations, has_effects=False),
        _own(READ_RUN, "Status of a run", ReadRun, RunEnded, has_effects=False),
        _own(ANSWER_RUN, "Answer a question", AnswerRun, RunEnded, has_effects=True),
    ]


def _action(function: Function) -> types.Tool:
    action, result, ended = function.action, dict(function.output_schema), _schema(Ended)
    definitions = ended["$defs"] | result.pop("$defs", {})
    return types.Tool(
        name=function.name,
        title=function.title,
        description=function.description,
        input_schema={"properties": {}, **function.input_schema, "type": "object"},
        output_schema=ended | {"$defs": definitions, "properties": ended["properties"] | {"result": result}},
        annotations=_hints(
            has_effects=action.has_effects,
            only_adds=action.only_adds if isinstance(action, ToolAction) else action.name in ONLY_ADD,
            reaches_out=function.is_outside or action.name in REACH_OUT,
        ),
    )


def _own(name: str, title: str, takes: type[BaseModel], gives: type[BaseModel], *, has_effects: bool) -> types.Tool:
    """One that runs or resumes a script can do whatever any action can."""
    return types.Tool(
        name=name,
        title=title,
        description=" ".join((inspect.getdoc(takes) or "").split()),
        input_schema={key: value for key, value in _schema(takes).items() if key != "description"},
        output_schema=_schema(gives),
        annotations=_hints(has_effects=has_effects, only_adds=False, reaches_out=has_effects),
    )


def _hints(*, has_effects: bool, only_adds: bool, reaches_out: bool) -> types.ToolAnnotations:
    """No change is offered as safe to repeat: one action both sets and toggles, or both sets and raises."""
    return types.ToolAnnotations(
        read_only_hint=not has_effects,
        destructive_hint=has_effects and not only_adds,
        idempotent_hint=not has_effects,
        open_world_hint=reaches_out,
    )


@cache
def _schema(model: type[BaseModel]) -> dict[str, Any]:
    return model.model_json_schema()
