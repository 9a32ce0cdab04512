"""A set of interfaces: JSON Schema without its prose, with each shared schema kept once."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

from rig.compatibility.breaks import FIXED, LOWER_BOUNDS, UPPER_BOUNDS, Json

_AS_THEY_ARE = ("type", "enum", "required", "pattern", "format", FIXED, *UPPER_BOUNDS, *LOWER_BOUNDS)


@dataclass
class Interfaces:
    entrances: Json = field(default_factory=dict)
    schemas: Json = field(default_factory=dict)

    def define(self, definitions: Json, prefix: str = "") -> None:
        self.schemas |= {prefix + name: compact(one, prefix) for name, one in definitions.items()}

    def of_model(self, model: type[BaseModel], mode: Literal["validation", "serialization"]) -> Json:
        schema, prefix = model.model_json_schema(mode=mode), f"{model.__name__}."
        self.define(schema.get("$defs", {}), prefix)
        return compact(schema, prefix)

    def text(self) -> str:
        """Give JSON with a line for each entrance and schema, so that a diff shows which have changed."""

        def lines(section: Json) -> str:
            pairs = sorted(section.items())
            return ",\n".join(f"{json.dumps(name)}:{json.dumps(one, separators=(',', ':'))}" for name, one in pairs)

        return f'{{"entrances":{{\n{lines(self.entrances)}\n}},"schemas":{{\n{lines(self.schemas)}\n}}}}\n'


def fields_of(properties: Mapping[str, Json], required: Iterable[str] = ()) -> Json:
    needed = list(required)
    return {"type": "object", "properties": dict(properties)} | ({"required": needed} if needed else {})


def compact(schema: Json, prefix: str = "") -> Json:
    """Keep what a caller relies on, spelt in one way."""
    kept = {key: schema[key] for key in _AS_THEY_ARE if key in schema}
    if "$ref" in schema:
        kept["$ref"] = prefix + schema["$ref"].rpartition("/")[2]
    if "const" in schema:
        kept["enum"] = [schema["const"]]
    if "properties" in schema:
        kept["properties"] = {name: compact(one, prefix) for name, one in schema["properties"].items()}
    for pattern, inner in schema.get("patternProperties", {}).items():
        schema = schema | {"additionalProperties": inner, "propertyNames": {"type": "string", "pattern": pattern}}
    for key in "items", "additionalProperties", "propertyNames":
        if (inner := schema.get(key, True)) is not True:
            kept[key] = inner and compact(inner, prefix)
    for key, spelt in ("anyOf", "anyOf"), ("oneOf", "anyOf"), ("prefixItems", "prefixItems"):
        if key in schema:
            kept[spelt] = [compact(one, prefix) for one in schema[key]]
    if "enum" in kept and "type" not in kept:
        return {"anyOf": [{"type": _type_of(value), "enum": [value]} for value in kept["enum"]]}
    if isinstance(kept.get("type"), list):
        kept["anyOf"] = [{"type": one} for one in kept.pop("type")]
    return kept


def _type_of(value: object) -> str:
    return {str: "string", bool: "boolean", int: "integer", float: "number"}.get(type(value), "null")
