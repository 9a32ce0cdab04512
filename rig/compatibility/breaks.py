"""Tells what a program that was written for one set of interfaces would miss in another. Additions are no break."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

type Json = dict[str, Any]

UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
FIXED = "x-fixed"
"""Beside JSON Schema's own keywords: facts that may not change at all, such as a route's permission."""


def breaks(old: Json, new: Json) -> list[str]:
    """Each has `entrances`, by name, and the `schemas` that they refer to. An entrance `takes` and `gives` a schema."""
    inputs, outputs = (_Comparison(old["schemas"], new["schemas"], is_input) for is_input in (True, False))
    found = []
    for name, was in old["entrances"].items():
        if (now := new["entrances"].get(name)) is None:
            found.append(f"{name}: removed")
            continue
        found += [name + fault for fault in _changed_facts(was, now)]
        for side, comparison in ("takes", inputs), ("gives", outputs):
            found += [f"{name} {side} {fault}" for fault in comparison.faults(was.get(side, {}), now.get(side, {}))]
    return found


@dataclass
class _Comparison:
    old: Json
    new: Json
    is_input: bool
    _known: dict[tuple[str, str], list[str]] = field(default_factory=dict)

    def faults(self, was: Json, now: Json) -> list[str]:
        """Each starts with its place inside the schema."""
        key = json.dumps(was), json.dumps(now)
        if key not in self._known:
            # A schema may hold itself.
            self._known[key] = []
            self._known[key] = [*_changed_facts(was, now), *self._of_choices(was, now)]
        return self._known[key]

    def _of_choices(self, was: Json, now: Json) -> Iterator[str]:
        before, after = list(_choices(was, self.old)), list(_choices(now, self.new))
        retyped = f": retyped from {_kinds(before)} to {_kinds(after)}"
        if not self.is_input and not all(any(_fits(one, other) for other in before) for one in after):
            yield retyped
            return
        for one in before:
            heirs = [other for other in after if _fits(one, other) or (not self.is_input and _fits(other, one))]
            if heirs:
                yield from min((list(self._of_one(one, heir, heirs)) for heir in heirs), key=len)
            # Whoever coped with a null copes without one.
            elif self.is_input or one.get("type") != "null":
                yield retyped

    def _of_one(self, was: Json, now: Json, heirs: list[Json]) -> Iterator[str]:
        if "type" not in now:
            return
        if "enum" in now:
            values = [value for heir in heirs for value in heir.get("enum", ())]
            yield from (f": the value {one!r} is removed" for one in was.get("enum", ()) if one not in values)
        if self.is_input:
            yield from _narrowings(was, now)
        elif "format" in was and was["format"] != now.get("format"):
            yield f": retyped, it is no longer a {was['format']}"
        fields = now.get("properties", {})
        for name, schema in was.get("properties", {}).items():
            faults = self.faults(schema, fields[name]) if name in fields else [": removed"]
            yield from (f".{name}{fault}" for fault in faults)
        for keyword in "items", "additionalProperties", "propertyNames":
            if isinstance(inner := was.get(keyword), dict) and isinstance(heir := now.get(keyword, {}), dict):
                yield from (f"[]{fault}" for fault in self.faults(inner, heir))
        for at, (inner, heir) in enumerate(zip(was.get("prefixItems", ()), now.get("prefixItems", ()), strict=False)):
            yield from (f"[{at}]{fault}" for fault in self.faults(inner, heir))


def _choices(schema: Json, schemas: Json) -> Iterator[Json]:
    """Give the alternatives of a schema, each of one type or of any."""
    if "$ref" in schema:
        yield from _choices(schemas[schema["$ref"]], schemas)
    elif "anyOf" in schema:
        beside = {key: value for key, value in schema.items() if key != "anyOf"}
        yield from (beside | one for member in schema["anyOf"] for one in _choices(member, schemas))
    else:
        yield schema


def _fits(one: Json, other: Json) -> bool:
    """Tell whether the second's type holds every value of the first's."""
    kind, wider = one.get("type"), other.get("type")
    return wider in (None, kind) or (kind, wider) == ("integer", "number")


def _kinds(choices: list[Json]) -> str:
    return " or ".join(dict.fromkeys(one.get("type", "anything") for one in choices))


def _narrowings(was: Json, now: Json) -> Iterator[str]:
    yield from (f".{name}: newly required" for name in now.get("required", ()) if name not in was.get("required", ()))
    for keyword in (*UPPER_BOUNDS, *LOWER_BOUNDS):
        sign = 1 if keyword in UPPER_BOUNDS else -1
        if keyword in now and (keyword not in was or sign * now[keyword] < sign * was[keyword]):
            yield f": narrowed by {keyword} {now[keyword]}"
    for keyword in "pattern", "format":
        if keyword in now and now[keyword] != was.get(keyword):
            yield f": narrowed by {keyword} {now[keyword]}"
    if "enum" in now and "enum" not in was:
        yield ": narrowed to a list of values"
    if now.get("additionalProperties") is False and was.get("additionalProperties") is not False:
        yield ": narrowed, it refuses unknown fields"


def _changed_facts(was: Json, now: Json) -> Iterator[str]:
    for name, value in was.get(FIXED, {}).items():
        if (latest := now.get(FIXED, {}).get(name)) != value:
            yield f": its {name} changed from {value!r} to {latest!r}"
