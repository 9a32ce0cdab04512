"""Reads a script's `target`. What is empty or missing in it never comes to mean more devices."""

import re
from typing import Any

from pydantic import JsonValue

from agenthub.actions.kinds import KINDS
from agenthub.core.plan import Selector

_OF_THE_PARSER = ("among", "tentative")
_ENTITY_ID = re.compile(r"[a-z_]+\.[a-z0-9_]+")
SHORT_OR_FULL = {
    "description": "An entity id or a name, a list of entity ids, or a selector. An empty list changes nothing",
    "anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}, {"$ref": "#/$defs/Selector"}],
}


def selector_schema() -> dict[str, Any]:
    schema: dict[str, Any] = Selector.model_json_schema()["$defs"]["Selector"]
    fields = {name: one for name, one in schema["properties"].items() if name not in _OF_THE_PARSER}
    for name in ("name", "kind", "place"):
        fields[name] = {"type": "string", "description": fields[name]["description"]}
    fields["kind"]["enum"] = sorted(KINDS)
    return schema | {"properties": fields}


def selector_of(given: JsonValue) -> JsonValue:
    """Give the full form, or None if it stands for no entity at all. Raise ValueError if it cannot be trusted."""
    if isinstance(given, str):
        given = [given.strip()] if _ENTITY_ID.fullmatch(given.strip()) else {"name": given}
    if isinstance(given, list):
        given = {"entity_ids": given}
    if not isinstance(given, dict):
        raise ValueError("target: must be an entity id, a name, a list of entity ids or a selector")
    for name, value in given.items():
        if name in _OF_THE_PARSER:
            raise ValueError(f"target.{name}: Extra inputs are not permitted")
        if value is None or (isinstance(value, str) and not value.strip()):
            raise ValueError(f"target.{name}: is empty. Leave it out, if it is not to narrow the target")
    if isinstance(kind := given.get("kind"), str) and kind not in KINDS:
        raise ValueError(f"target.kind: must be one of {', '.join(sorted(KINDS))}")
    if isinstance(without := given.get("without"), list):
        given = given | {"without": [one for one in map(selector_of, without) if one is not None]}
    return None if given.get("entity_ids") == [] else given
