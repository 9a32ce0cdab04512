"""Shows actions to a model as tools, and reads its calls back as steps."""

import json
import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from pydantic import JsonValue, ValidationError

from agenthub.actions.definition import Action
from agenthub.actions.kinds import KINDS
from agenthub.actions.situation import Situation
from agenthub.config.agents import Agent
from agenthub.config.document import explain
from agenthub.core.plan import Model, Selector, Step
from agenthub.core.text import words
from agenthub.llm.messages import Tool, ToolCall

FIND, HAND_OVER = "find_devices", "hand_over"
LONGEST_TOOL_NAME = 64
_TEXT: JsonValue = {"type": "string"}
_DEVICES: dict[str, JsonValue] = {"devices": {"type": "array", "items": _TEXT}}
_TARGET = _DEVICES | {"place": _TEXT, "kind": _TEXT}
_KEPT = ("type", "enum", "description", "items", "properties", "required")
_FIND_TOOL = Tool(
    FIND,
    "Look for devices that are not listed, by name, kind or room.",
    {"type": "object", "properties": {"words": _TEXT}, "required": ["words"]},
)


class BadCallError(Exception):
    """Its message tells the model what was wrong."""


def tool_name(action: str) -> str:
    """A server's tool whose name has to be bent gets a digest too, so that two cannot end up alike."""
    name = re.sub(r"[^a-zA-Z0-9_-]", "_", action)
    if len(name) > LONGEST_TOOL_NAME or (
        action.startswith("mcp.") and not re.fullmatch(r"mcp\.[^._]+\.[\w-]+", action, re.ASCII)
    ):
        return f"{name[: LONGEST_TOOL_NAME - 9]}_{zlib.crc32(action.encode(errors='replace')):08x}"
    return name


def takes_a_target(action: Action[Any]) -> bool:
    return "target" in action.request_type.model_fields


def tools_for(actions: Iterable[Action[Any]], others: Sequence[Agent], *, by_place: bool) -> tuple[Tool, ...]:
    """`others` are the agents that the model may hand over to. Small models fill in every field, so few are shown."""
    tools = {
        tool_name(one.name): Tool(tool_name(one.name), one.description, _parameters(one, by_place=by_place))
        for one in actions
    }
    choices = "; ".join(f"{one.id}: {one.description}" for one in others if one.is_custom and one.description)
    hand_over = Tool(
        HAND_OVER,
        f"Pass the request on, if no tool here fits it. {choices}".strip(),
        {
            "type": "object",
            "properties": {"agent": {"type": "string", "enum": [one.id for one in others]}},
            "required": ["agent"],
        },
    )
    return (*tools.values(), _FIND_TOOL, *([hand_over] if others else []))


def _parameters(action: Action[Any], *, by_place: bool) -> dict[str, JsonValue]:
    if not takes_a_target(action):
        return {key: value for key, value in action.schema().items() if key not in ("title", "description")}
    request_type: type[Model] = action.request_type
    own, required = _fields(request_type)
    if by_place:
        return {"type": "object", "properties": _TARGET | own, "required": [*required]}
    return {"type": "object", "properties": _DEVICES | own, "required": ["devices", *required]}


@cache
def _fields(request_type: type[Model]) -> tuple[dict[str, JsonValue], list[str]]:
    schema = request_type.model_json_schema()
    own = {name: _brief(field) for name, field in schema["properties"].items() if name != "target"}
    return own, [name for name in schema.get("required", ()) if name != "target"]


def _brief(field: Mapping[str, Any]) -> JsonValue:
    """Leave out titles, bounds, defaults and "or null". They cost tokens, and validation sees to them."""
    merged = {**field, **field.get("anyOf", [{}])[0]}
    return {key: _brief(value) if key == "items" else value for key, value in merged.items() if key in _KEPT}


def arguments_of(call: ToolCall) -> dict[str, JsonValue]:
    try:
        arguments = json.loads(call.arguments or "{}")
    except (ValueError, RecursionError) as error:
        raise BadCallError("The arguments are not valid JSON.") from error
    if not isinstance(arguments, dict):
        raise BadCallError("The arguments must be a JSON object.")
    return arguments


def step_of(action: Action[Any], arguments: dict[str, JsonValue], situation: Situation) -> Step:
    """Raise BadCallError for an invented entity, or for arguments that do not fit."""
    target = None
    if takes_a_target(action):
        # Models fill the fields that they do not need with null or nothing.
        given = {key: value for key, value in arguments.items() if value not in (None, "", [])}
        target = _selector(given, action, situation)
        arguments = {key: value for key, value in given.items() if key not in _TARGET}
    try:
        request = action.request_type.model_validate(arguments | ({"target": target} if target else {}))
    except ValidationError as error:
        raise BadCallError(explain(error)) from error
    return Step(
        action=action.name, target=target, args=request.model_dump(mode="json", include=set(arguments) - {"target"})
    )


def _selector(given: Mapping[str, JsonValue], action: Action[Any], situation: Situation) -> Selector:
    devices, place, said = given.get("devices"), str(given.get("place", "")), str(given.get("kind", ""))
    if devices:
        names = devices if isinstance(devices, list) else [devices]
        return Selector(entity_ids=tuple(dict.fromkeys(_entity_id(str(name), place, situation) for name in names)))
    kind = (
        said if said in KINDS else next((word.kind for word in situation.language.vocabulary.kinds[words(said)]), None)
    )
    if (said and not kind) or (not kind and action.has_effects and len(action.domains or ()) > 1):
        raise BadCallError("Give `devices`, with ids from the list.")
    if place.lower() in ("here", "everywhere"):
        return Selector(kind=kind, many=True, scope="here" if place.lower() == "here" else "everywhere")
    return Selector(kind=kind, place=place or None, many=bool(place))


def _entity_id(name: str, place: str, situation: Situation) -> str:
    """A name will do for an id, if it is one entity's. What is not exposed is answered as if it did not exist."""
    index = situation.index
    found = list(filter(situation.grant.allows, index.entities([name.strip(), *index.names.exactly(words(name))])))
    if len(found) > 1:
        rooms = {one.id for one in index.place_names.exactly(words(place))}
        found = [entity for entity in found if entity.area_id in rooms]
    if len(found) != 1:
        raise BadCallError(f"There is no device {json.dumps(name[:80])}. Use an id from the list, or {FIND}.")
    return found[0].id
