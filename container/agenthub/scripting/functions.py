"""Actions as functions: their names, and what goes into them and comes out."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from pydantic import Field, JsonValue, create_model

from agenthub.actions.definition import Action, Registry
from agenthub.actions.situation import Situation
from agenthub.config.agents import OUTSIDE_ACTIONS
from agenthub.core.plan import Model, Step
from agenthub.core.results import Result, Status
from agenthub.core.text import fold
from agenthub.runs.preparing import Preparer
from agenthub.runs.programs import Program
from agenthub.scripting.readers import READERS, Reader, is_readable
from agenthub.scripting.selectors import SHORT_OR_FULL, selector_schema
from agenthub.scripting.typings import GLOBALS, Schema, Typings, comment

Code = Literal["invalid_input", "no_target", "refused", "declined", "failed"]


class TargetOutcome(Model):
    entity_id: str
    name: str
    ok: bool
    status: Status
    state: str | None = Field(description="As it is now. Null for a speaker or phone that is not exposed")
    room: str | None


class ActionResult(Model):
    ok: bool = Field(description="False if it failed on some targets. If it fails on all, the call throws")
    speech: str = Field(description="What the hub would say of it")
    targets: list[TargetOutcome]
    holds: bool | None = Field(description="The answer to a yes-or-no question, if it is sure")
    text: str | None = Field(description="What a search or an outside tool gave back")


@dataclass(frozen=True)
class Function:
    name: str
    action: Action[Any]

    @property
    def title(self) -> str:
        return re.sub(r"[\W_]+", " ", self.action.name).strip().capitalize()

    @property
    def description(self) -> str:
        return " ".join(self.action.description.split())

    @property
    def is_outside(self) -> bool:
        """It is a plugin's or an MCP server's."""
        return self.action.name.startswith(OUTSIDE_ACTIONS)

    @property
    def takes_a_target(self) -> bool:
        return "target" in self.action.request_type.model_fields

    @property
    def input_schema(self) -> Schema:
        request_type: type[Model] = self.action.request_type
        return self.action.schema() if self.is_outside else _input_schema(request_type)

    @property
    def output_schema(self) -> Schema:
        own = self.action.output_type
        return _output_schema(own, bare=isinstance(self.action, Reader))

    def signature(self, typings: Typings) -> str:
        """Give its parameters and return type, in TypeScript."""
        schema, is_plain = self.input_schema, self.action.output_type is None
        given = typings.type_of(schema, shared=not self.is_outside)
        returned = _result_type(typings) if is_plain else typings.type_of(self.output_schema, shared=True)
        return f"(input{'' if schema.get('required') else '?'}: {given}): Promise<{returned}>"

    @property
    def typings(self) -> str:
        """Give a declaration that stands alone."""
        typings = Typings()
        return "\n".join((f"declare function {self.name}{self.signature(typings)};\n", *typings.interfaces.values()))

    def output(self, result: Result, situation: Situation) -> dict[str, JsonValue]:
        if isinstance(self.action, Reader):
            return result.output
        targets = list(_outcomes(result, situation))
        ok = not result.failed and all(one.ok for one in targets)
        told = ActionResult(ok=ok, speech=result.speech, targets=targets, holds=result.holds, text=result.data or None)
        own = self.action.output_type.model_validate(result.output) if self.action.output_type else Model()
        return told.model_dump(mode="json") | own.model_dump(mode="json")


def with_readers(registry: Registry) -> Registry:
    return Registry((*registry, *READERS))


def functions_of(preparer: Preparer, agent: str | None = None) -> dict[str, Function]:
    """Give those that the grant allows, by name. A program cannot be called from a script, so none can recur."""
    actions = [action for action in preparer.registry if not isinstance(action, Program)]
    counts, functions = Counter(_camel(action.name) for action in actions), {}
    for action in actions:
        situation, name = preparer.situation_of(Step(action=action.name, agent=agent)), _camel(action.name)
        if situation.grant.allows_action(action.granted_as or action.name) and action.is_offered(situation):
            name += f"_{zlib.crc32(action.name.encode(errors='replace')):08x}" if counts[name] > 1 else ""
            functions[name] = Function(name, action)
    return dict(sorted(functions.items()))


def declarations(functions: Iterable[Function]) -> str:
    """Give a whole `.d.ts` file for scripts."""
    typings = Typings()
    _result_type(typings)
    own = [f"{comment(one.description)}declare function {one.name}{one.signature(typings)};\n" for one in functions]
    return "\n".join((GLOBALS, *own, *typings.interfaces.values()))


def _result_type(typings: Typings) -> str:
    schema = _output_schema(None, bare=False)
    return typings.type_of({"$ref": "ActionResult", "$defs": {**schema["$defs"], "ActionResult": schema}}, shared=True)


@cache
def _camel(action: str) -> str:
    first, *rest = re.findall(r"[A-Za-z0-9]+", action if action.isascii() else fold(action))
    return str(first + "".join(word[0].upper() + word[1:] for word in rest))


@cache
def _input_schema(request_type: type[Model]) -> Schema:
    schema = request_type.model_json_schema()
    if "target" in request_type.model_fields:
        schema["properties"]["target"] = SHORT_OR_FULL
        schema["$defs"]["Selector"] = selector_schema()
    return schema


@cache
def _output_schema(own: type[Model] | None, *, bare: bool) -> Schema:
    """Every field of an output is always there."""
    model = own if own and bare else create_model("Output", __base__=(own, ActionResult)) if own else ActionResult
    schema = model.model_json_schema(mode="serialization")
    for shape in (schema, *schema.get("$defs", {}).values()):
        shape |= {"required": list(shape["properties"])} if "properties" in shape else {}
    return schema


def _outcomes(result: Result, situation: Situation) -> Iterator[TargetOutcome]:
    for target in result.targets:
        entity = situation.index.entity(target.entity_id)
        area = situation.index.area(entity.area_id) if entity else None
        yield TargetOutcome(
            entity_id=target.entity_id,
            name=target.name,
            ok=target.status.succeeded,
            status=target.status,
            state=entity.state if entity and is_readable(entity, situation) else None,
            room=area.name if area else None,
        )
