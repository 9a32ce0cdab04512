"""Writes JSON schemas as TypeScript. Shared shapes are interfaces, so declarations that repeat one can be joined."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

Schema = Mapping[str, Any]

DEEPEST = 12
_PLAIN = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"}
GLOBALS = """\
/** What the script was given. What it writes here is its result, and a routine says `data.speech` aloud. */
declare var data: Record<string, any>;

/** What a call throws when its action is refused, declined, or fails on every target. */
declare class ActionError extends Error {
  code: "invalid_input" | "no_target" | "refused" | "declined" | "failed";
  functionName: string;
  /** What became of each target, if the action was tried. */
  result: ActionResult | null;
}

interface Console {
  log(...data: any[]): void;
  info(...data: any[]): void;
  warn(...data: any[]): void;
  error(...data: any[]): void;
  debug(...data: any[]): void;
}
declare var console: Console;
"""


@dataclass
class Typings:
    """Gathers the interfaces that the types it has written refer to."""

    interfaces: dict[str, str] = field(default_factory=dict)

    def type_of(self, schema: Schema, *, shared: bool) -> str:
        """Only the hub's own schemas are `shared`: two outside tools may mean different things by one name."""
        return _Writer(schema.get("$defs") or schema.get("definitions") or {}, self if shared else None).write(schema)


def comment(text: object, indent: str = "") -> str:
    """Neither end the comment early, nor let an `@` begin a tag or an order to the compiler."""
    flat = " ".join(text.split()).replace("*/", "* /") if isinstance(text, str) else ""
    flat = re.sub(r"(?<!\w)@", r"\\@", flat)
    return f"{indent}/** {flat} */\n" if flat else ""


@dataclass
class _Writer:
    definitions: Schema
    typings: Typings | None
    _open: list[str] = field(default_factory=list)

    def write(self, schema: object, depth: int = 0) -> str:
        if not isinstance(schema, Mapping) or depth > DEEPEST:
            return "never" if schema is False else "unknown"
        if isinstance(reference := schema.get("$ref"), str):
            return self._named(reference.rpartition("/")[2], depth)
        if "const" in schema or "enum" in schema:
            return _union([json.dumps(one, ensure_ascii=False) for one in schema.get("enum", [schema.get("const")])])
        kinds = schema.get("type", "object" if "properties" in schema else ())
        if not kinds and (options := schema.get("anyOf") or schema.get("oneOf")):
            return _union([self.write(one, depth) for one in options])
        if not kinds and (parts := schema.get("allOf")):
            return " & ".join(f"({self.write(one, depth)})" for one in parts)
        kinds = [kinds] if isinstance(kinds, str) else kinds
        return _union([self._of_kind(kind, schema, depth) for kind in kinds]) if kinds else "unknown"

    def _of_kind(self, kind: str, schema: Schema, depth: int) -> str:
        if kind == "object":
            return self._object(schema, depth)
        if kind != "array":
            return _PLAIN.get(kind, "unknown")
        if leading := schema.get("prefixItems"):
            return f"[{', '.join(self.write(one, depth) for one in leading)}]"
        item = self.write(schema.get("items"), depth)
        return f"{item}[]" if item.isidentifier() else f"Array<{item}>"

    def _object(self, schema: Schema, depth: int) -> str:
        others, indent = schema.get("additionalProperties"), "  " * (depth + 1)
        if not (properties := schema.get("properties")):
            return f"Record<string, {self.write(others, depth)}>"
        lines = []
        for name, one in properties.items():
            key = name if re.fullmatch(r"[A-Za-z_$][\w$]*", name, re.ASCII) else json.dumps(name)
            mark = "" if name in schema.get("required", ()) else "?"
            note = comment(_described(one), indent) if isinstance(one, Mapping) else ""
            lines.append(f"{note}{indent}{key}{mark}: {self.write(one, depth + 1)};\n")
        return f"{{\n{''.join(lines)}{'  ' * depth}}}" + (" & Record<string, unknown>" if others else "")

    def _named(self, name: str, depth: int) -> str:
        schema = self.definitions.get(name)
        if self.typings and isinstance(schema, Mapping) and schema.get("properties"):
            if name not in self.typings.interfaces:
                self.typings.interfaces[name] = ""
                self.typings.interfaces[name] = (
                    f"{comment(schema.get('description'))}interface {name} {self.write(schema)}\n"
                )
            return name
        if name in self._open:
            return "unknown"
        self._open.append(name)
        written = self.write(schema, depth)
        self._open.pop()
        return written


def _described(schema: Schema) -> str:
    bounded = {**next((one for one in schema.get("anyOf", ()) if isinstance(one, Mapping)), {}), **schema}
    notes = [str(schema.get("description", "")).rstrip(". ")]
    if isinstance(bounded.get("minimum"), int | float) and isinstance(bounded.get("maximum"), int | float):
        notes.append(f"From {bounded['minimum']:g} to {bounded['maximum']:g}")
    if schema.get("default") not in (None, False, "", [], {}):
        notes.append(f"By default {json.dumps(schema['default'], ensure_ascii=False)}")
    return ". ".join(filter(None, notes))


def _union(types: list[str]) -> str:
    return " | ".join(dict.fromkeys(types)) or "never"
