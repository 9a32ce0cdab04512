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
from agenthub.config.agents import OUTSIDE_ACTIONS, Agent
from agenthub.config.document import explain
from agenthub.core.plan import Model, Selector, Step
from agenthub.core.text import words
from agenthub.core.when import When
from agenthub.llm.messages import Tool, ToolCall
from agenthub.skills.schedule.deferring import can_wait
from agenthub.understanding.routing.timing import ON_THE_SCHEDULE
from agenthub.understanding.times.later import deferred

FIND, HAND_OVER = "find_devices", "hand_over"
LONGEST_TOOL_NAME = 64
_TEXT: JsonValue = {"type": "string"}
_DEVICES: dict[str, JsonValue] = {"devices": {"type": "array", "items": _TEXT}}
_TARGET = _DEVICES | {"place": _TEXT, "kind": _TEXT}
_TIMING: dict[str, JsonValue] = {
    "start_in_seconds": {"type": "integer"},
    "start_time": {"type": "string", "description": "HH:MM, 24 hours"},
    "start_day": {"type": "integer", "description": "Days from today"},
    "for_seconds": {"type": "integer", "description": "It is changed back after this long"},
}
_START = {"start_in_seconds": "seconds", "start_time": "time", "start_day": "day"}
_KEPT = ("type", "enum", "description", "items", "properties", "required")
_FIND_TOOL = Tool(
    FIND,
    "Look for devices that are not listed, by name, kind or room.",
    {"type": "object", "properties": {"words": _TEXT}, "required": ["words"]},
)


class BadCallError(Exception):
    """Its message tells the model what was wrong."""


def tool_name(action: str) -> str:
    """An outside action whose name has to be bent gets a digest too, so that two cannot end up alike."""
    name = re.sub(r"[^a-zA-Z0-9_-]", "_", action)
    if len(name) > LONGEST_TOOL_NAME or (
        action.startswith(OUTSIDE_ACTIONS) and not re.fullmatch(r"\w+\.[^._]+\.[\w-]+", action, re.ASCII)
    ):
        return f"{name[: LONGEST_TOOL_NAME - 9]}_{zlib.crc32(action.encode(errors='replace')):08x}"
    return name


def takes_a_target(action: Action[Any]) -> bool:
    return "target" in action.request_type.model_fields


def tools_for(
    actions: Iterable[Action[Any]], others: Sequence[Agent], *, by_place: bool, timed: bool
) -> tuple[Tool, ...]:
    """`others` are the agents that the model may hand over to. Small models fill in every field, so few are shown."""
    tools = {
        tool_name(one.name): Tool(
            tool_name(one.name), one.description, _parameters(one, by_place=by_place, timed=timed)
        )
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


def _parameters(action: Action[Any], *, by_place: bool, timed: bool) -> dict[str, JsonValue]:
    if not (takes_a_target(action) or action.name in ON_THE_SCHEDULE):
        return {key: value for key, value in action.schema().items() if key not in ("title", "description")}
    request_type: type[Model] = action.request_type
    own, required = _fields(request_type)
    own = own | _TIMING if timed and can_wait(action) else own
    if not takes_a_target(action):
        return {"type": "object", "properties": own, "required": [*required]}
    if by_place:
        return {"type": "object", "properties": _TARGET | own, "required": [*required]}
    return {"type": "object", "properties": _DEVICES | own, "required": ["devices", *required]}


@cache
def _fields(request_type: type[Model]) -> tuple[dict[str, JsonValue], list[str]]:
    schema = request_type.model_json_schema()
    shared = schema.get("$defs", {})
    own = {name: _brief(field, shared) for name, field in schema["properties"].items() if name != "target"}
    return own, [name for name in schema.get("required", ()) if name != "target"]


def _brief(field: Mapping[str, Any], shared: Mapping[str, Any]) -> JsonValue:
    """Leave out titles, bounds, defaults and "or null". They cost tokens, and validation sees to them."""
    merged = {**field, **field.get("anyOf", [{}])[0]}
    merged = shared.get(merged.get("$ref", "").rpartition("/")[2], {}) | merged
    if "properties" in merged:
        merged["properties"] = {name: _brief(one, shared) for name, one in merged["properties"].items()}
    return {key: _brief(value, shared) if key == "items" else value for key, value in merged.items() if key in _KEPT}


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
    # Models fill the fields that they do not need with null or nothing.
    given: dict[str, JsonValue] = {key: value for key, value in arguments.items() if value not in (None, "", [], {})}
    if can_wait(action) and (times := _times(given)):
        return deferred(step_of(action, {key: given[key] for key in given if key not in _TIMING}, situation), times)
    given = {key: value for key, value in given.items() if key not in _TIMING}
    target, arguments = None, given if action.name in ON_THE_SCHEDULE else arguments
    if takes_a_target(action):
        target = _selector(given, action, situation)
        arguments = {key: value for key, value in given.items() if key not in _TARGET}
    try:
        request = action.request_type.model_validate(arguments | ({"target": target} if target else {}))
    except ValidationError as error:
        raise BadCallError(explain(error)) from error
    # An outside action may have an argument of its own that is named "target".
    own = set(arguments) - {"target"} if target else set(arguments)
    return Step(action=action.name, target=target, args=request.model_dump(mode="json", include=own))


def _times(given: Mapping[str, JsonValue]) -> dict[str, JsonValue]:
    start = {field: given[key] for key, field in _START.items() if given.get(key)}
    times = {"start": start, "end": {"seconds": given["for_seconds"]} if given.get("for_seconds") else {}}
    try:
        return {side: When.model_validate(one).model_dump(exclude_defaults=True) for side, one in times.items() if one}
    except ValidationError as error:
        raise BadCallError(explain(error)) from error


def _selector(given: Mapping[str, JsonValue], action: Action[Any], situation: Situation) -> Selector:
    devices, place, said = given.get("devices"), str(given.get("place", "")), str(given.get("kind", ""))
    if devices:
        names = _without_labels(_listed(devices), situation)
        return Selector(entity_ids=tuple(dict.fromkeys(_entity_id(name, place, situation) for name in names)))
    kind = (
        said if said in KINDS else next((word.kind for word in situation.language.vocabulary.kinds[words(said)]), None)
    )
    if (said and not kind) or (not kind and action.has_effects and len(action.domains or ()) > 1):
        raise BadCallError("Give `devices`, with ids from the list.")
    if place.lower() in ("here", "everywhere"):
        return Selector(kind=kind, many=True, scope="here" if place.lower() == "here" else "everywhere")
    return Selector(kind=kind, place=place or None, many=bool(place))


def _listed(devices: JsonValue) -> list[str]:
    """Models also give one id without a list, or the list written as a string."""
    if isinstance(devices, list):
        return list(map(str, devices))
    return re.findall(r'"([^"]+)"', text) or [text] if (text := str(devices)).startswith("[") else [text]


def _without_labels(names: list[str], situation: Situation) -> list[str]:
    """Small models copy the room or the class from a device's line, and give it beside the id."""
    index = situation.index
    given = list(filter(situation.grant.allows, index.entities(names)))
    rooms = (area.name for one in given if (area := index.area(one.area_id)))
    labels = {*rooms, *(one.device_class for one in given)}
    return [name for name in names if name not in labels]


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
