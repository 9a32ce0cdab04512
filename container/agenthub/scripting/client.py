"""Writes the TypeScript client: the part that every hub shares, and then one caller's actions."""

import json
from collections.abc import Collection
from importlib import resources

from agenthub.scripting.functions import Function
from agenthub.scripting.typings import Typings, comment


def client_module(functions: Collection[Function]) -> str:
    typings = Typings()
    methods = "\n".join(_method(one, typings) for one in functions)
    names = "".join(f"\n  | {json.dumps(one.name)}" for one in functions) or " never"
    outside = [one.name for one in functions if one.is_outside]
    return "\n".join(
        (
            resources.files(__package__).joinpath("client.ts").read_text(encoding="utf-8"),
            f"export class AgentHub extends HubConnection {{\n{methods}}}\n",
            f"export type HubActionName ={names};\n",
            f"const OUTSIDE_ACTIONS: readonly HubActionName[] = {json.dumps(outside)};\n",
            *(_exported(name, text) for name, text in typings.interfaces.items()),
            f"export const toolDefinitions: readonly HubToolDefinition[] = [\n{''.join(map(_tool, functions))}];\n",
        )
    )


def _method(function: Function, typings: Typings) -> str:
    signature = function.signature(typings).replace("\n", "\n  ")
    body = f"    return this.perform({json.dumps(function.name)}, input);\n"
    return f"{comment(function.description, '  ')}  {function.name}{signature} {{\n{body}  }}\n"


def _exported(name: str, declaration: str) -> str:
    return f"\n{declaration}".replace(f"\ninterface {name} ", f"\nexport interface {name} ", 1).lstrip()


def _tool(function: Function) -> str:
    """The schema is parsed from a string: in a literal, a property called `__proto__` would not be a property."""
    schema = json.dumps({"properties": {}, **function.input_schema, "type": "object"}, separators=(",", ":"))
    fields = {"name": function.name, "description": function.description, "hasEffects": function.action.has_effects}
    lines = "".join(f"    {key}: {json.dumps(value)},\n" for key, value in fields.items())
    return f"  {{\n{lines}    inputSchema: JSON.parse({json.dumps(schema)}),\n  }},\n"
