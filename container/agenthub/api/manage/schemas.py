"""Cutting JSON schemas down to what one part of them needs."""

from collections.abc import Iterator, Mapping
from typing import Any


def references(schema: object) -> Iterator[str]:
    """Give the names of the definitions that it refers to itself."""
    if isinstance(schema, dict):
        if isinstance(target := schema.get("$ref"), str):
            yield target.rpartition("/")[2]
        schema = list(schema.values())
    if isinstance(schema, list):
        for one in schema:
            yield from references(one)


def needed(schema: object, definitions: Mapping[str, Any]) -> dict[str, Any]:
    """Give the definitions that it refers to, at any remove."""
    found: dict[str, Any] = {}
    waiting = list(references(schema))
    while waiting:
        if (name := waiting.pop()) not in found and name in definitions:
            found[name] = definitions[name]
            waiting += references(found[name])
    return dict(sorted(found.items()))
