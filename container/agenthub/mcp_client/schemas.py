"""A tool's JSON schema: whole for checking arguments, and short for a prompt."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import jsonschema  # type: ignore[import-untyped]
from pydantic import JsonValue
from referencing import Registry
from referencing.exceptions import Unresolvable

LONGEST_SCHEMA_CHARS = 2000
_NOTE_LENGTHS_CHARS = (200, 60, 0)
_UNUSED = ("title", "examples", "$comment", "$schema")
_NAMED_SCHEMAS = ("properties", "patternProperties", "$defs", "definitions")
_SCHEMAS = ("items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "not", "if", "then", "else")


def checker(schema: dict[str, Any]) -> Callable[[Mapping[str, JsonValue]], bool]:
    """Give the test of a tool's arguments. Raises ValueError if the schema is not one."""
    dialect = jsonschema.Draft202012Validator
    if isinstance(schema.get("$schema"), str):
        dialect = jsonschema.validators.validator_for(schema, default=dialect)
    try:
        dialect.check_schema(schema, format_checker=None)
    except jsonschema.SchemaError as error:
        raise ValueError(f"its schema is invalid at {error.json_path}") from error
    # With a registry of its own, the validator fetches no reference.
    validator = jsonschema.validators.extend(dialect, {"pattern": _pattern})(schema, registry=Registry())

    def accepts(arguments: Mapping[str, JsonValue]) -> bool:
        try:
            return bool(validator.is_valid(dict(arguments)))
        except (Unresolvable, RecursionError, OverflowError, re.error):
            return False

    return accepts


def _pattern(validator: object, pattern: str, value: object, schema: object) -> Iterator[jsonschema.ValidationError]:
    """Patterns are JavaScript's. One that Python cannot read is left to the server."""
    with suppress(re.error, OverflowError):
        if isinstance(value, str) and not re.search(pattern, value):
            yield jsonschema.ValidationError("does not match")


def shortened(schema: dict[str, Any]) -> dict[str, JsonValue]:
    """Give up descriptions, then nested detail, then optional fields, until it fits. Raises ValueError if none does."""
    required = schema.get("required", [])
    outline = {
        name: {"type": field["type"]} if isinstance(field, dict) and "type" in field else {}
        for name, field in schema.get("properties", {}).items()
    }
    forms: list[dict[str, JsonValue]] = [_trimmed(schema, length) for length in _NOTE_LENGTHS_CHARS]
    for names in (outline, required):
        forms.append({"properties": {name: outline.get(name, {}) for name in names}, "required": required})
    for form in forms:
        whole: dict[str, JsonValue] = {"type": "object", "properties": {}, **form}
        if len(json.dumps(whole, ensure_ascii=False)) <= LONGEST_SCHEMA_CHARS:
            return whole
    raise ValueError("its schema is too long for a prompt")


def _trimmed(schema: Any, note_chars: int) -> Any:
    if isinstance(schema, list):
        return [_trimmed(one, note_chars) for one in schema]
    if not isinstance(schema, dict):
        return schema
    kept = {}
    for key, value in schema.items():
        if key in _NAMED_SCHEMAS and isinstance(value, dict):
            kept[key] = {name: _trimmed(one, note_chars) for name, one in value.items()}
        elif key == "description":
            kept |= {key: str(value)[:note_chars]} if note_chars else {}
        elif key not in _UNUSED:
            kept[key] = _trimmed(value, note_chars) if key in _SCHEMAS else value
    return kept
