"""Describes all that other programs rely on, from the checkout and from a running hub's OpenAPI document."""

import argparse
import dataclasses
import inspect
from collections.abc import Callable, Iterator
from hashlib import sha256
from typing import Union, get_args, get_origin

import yaml
from homeassistant.exceptions import ServiceValidationError

from agenthub import plugin
from agenthub.api.integration.events import Event
from agenthub.api.voice.wire import Frame, TurnRequest
from agenthub.cli import command_line
from agenthub.config.document import Config
from agenthub.config.environment import Environment
from agenthub.store.database import migration_scripts
from custom_components.ha_agenthub.const import DOMAIN
from custom_components.ha_agenthub.fields import KINDS, Check, checked
from custom_components.ha_agenthub.services import SERVICES
from rig.compatibility.breaks import FIXED, Json
from rig.compatibility.schemas import Interfaces, compact, fields_of
from rig.instance import ROOT

type Entrances = Iterator[tuple[str, Json]]

# A service checks its fields with functions, so a field's type is which of these it takes. Rename none.
_SAMPLES: Json = {
    "null": None,
    "text": "some text",
    "number": 5,
    "switch": True,
    "list": ["some text"],
    "mapping": {"some": "text"},
    "time": "07:30",
    "date": "2030-01-02",
    "moment": "2030-01-02T07:30:00",
    "period": {"minutes": 5},
    "days": ["mon", "tue", "wed", "thu", "fri", "sat", "Sunday"],
    **{kind: kind for kind in ("timer", "alarm", "reminder")},
}


def describe(openapi: Json) -> Interfaces:
    found = Interfaces()
    found.define(openapi["components"]["schemas"])
    for entrances in _routes(openapi), _models(found), _services(), _plugin_api(), _commands(), _migrations():
        found.entrances.update(entrances)
    return found


def _routes(openapi: Json) -> Entrances:
    for path, operations in openapi["paths"].items():
        for method, operation in operations.items():
            given = {f"{one['in']} {one['name']}": one for one in operation.get("parameters", ())}
            body = operation.get("requestBody", {})
            if body:
                given["body"] = body | {"schema": fields_of(_by_media(body))}
            takes = fields_of(
                {name: one["schema"] for name, one in given.items()},
                (name for name, one in given.items() if one.get("required")),
            )
            # 4XX stands for the other errors, which have its shape.
            gives = {
                f"{status} {media}".strip(): schema
                for status, reply in operation["responses"].items()
                if status < "400" or status == "4XX"
                for media, schema in (_by_media(reply) or {"": {}}).items()
            }
            facts = {"permission": operation["x-permission"]}
            yield (
                f"{method.upper()} {path}",
                {FIXED: facts, "takes": compact(takes), "gives": compact(fields_of(gives))},
            )


def _by_media(message: Json) -> Json:
    return {media: one.get("schema", {}) for media, one in message.get("content", {}).items()}


def _models(found: Interfaces) -> Entrances:
    turn, frame = found.of_model(TurnRequest, "validation"), found.of_model(Frame, "serialization")
    yield "socket /ws/conversation", {"takes": turn, "gives": frame}
    yield "config", {"takes": found.of_model(Config, "validation")}
    yield "variables", {"takes": found.of_model(Environment, "validation")}
    for event in get_args(Event):
        kind = event.model_fields["type"]
        for name in [f"{one}_fired" for one in KINDS] if kind.is_required() else [kind.default]:
            yield f"event {DOMAIN}_{name}", {"gives": found.of_model(event, "serialization")}


def _services() -> Entrances:
    for name, service in SERVICES.items():
        checks = {**service.required, **service.optional}
        takes = {field: {"type": "string", "enum": list(_taken_by(check))} for field, check in checks.items()}
        yield (
            f"service {name}",
            {FIXED: {"response": service.response.value}, "takes": fields_of(takes, service.required)},
        )
    forms = yaml.safe_load((ROOT / "custom_components" / DOMAIN / "services.yaml").read_text(encoding="utf-8"))
    for name, form in forms.items():
        selectors = {field: _selector(one["selector"]) for field, one in form["fields"].items()}
        required = (field for field, one in form["fields"].items() if one.get("required"))
        yield f"services.yaml {name}", {"takes": fields_of(selectors, required)}


def _taken_by(check: Check) -> Iterator[str]:
    for name, sample in _SAMPLES.items():
        try:
            checked({"field": sample}, {"field": check}, {})
        except ServiceValidationError:
            continue
        yield name


def _selector(selector: Json) -> Json:
    ((kind, settings),) = selector.items()
    return {"type": kind} | ({"enum": settings["options"]} if kind == "select" else {})


def _plugin_api() -> Entrances:
    for name in plugin.__all__:
        own = getattr(plugin, name)
        entrance: Json = {FIXED: {"bases": [base.__name__ for base in own.__bases__]}}
        if dataclasses.is_dataclass(own):
            entrance["gives"] = fields_of({one.name: _annotated(one.type) for one in dataclasses.fields(own)})
        else:
            for method, function in inspect.getmembers(own, inspect.isfunction):
                if method == "__init__" or not method.startswith("_"):
                    yield f"plugin {name}.{method}", _signature(function)
        yield f"plugin {name}", entrance


def _signature(function: Callable[..., object]) -> Json:
    signature = inspect.signature(function)
    parameters = list(signature.parameters.values())[1:]
    takes = {
        one.name: _annotated(one.annotation) | ({} if one.kind is one.KEYWORD_ONLY else {FIXED: {"position": at}})
        for at, one in enumerate(parameters)
    }
    return {
        FIXED: {"being async": inspect.iscoroutinefunction(function)},
        "takes": fields_of(takes, (one.name for one in parameters if one.default is one.empty)),
        "gives": _annotated(signature.return_annotation),
    }


def _annotated(annotation: object) -> Json:
    members = get_args(annotation) if get_origin(annotation) is Union else (annotation,)
    names = ("null" if one in (None, type(None)) else inspect.formatannotation(one) for one in members)
    return {"anyOf": [{"type": name.replace("collections.abc.", "")} for name in names]}


def _commands(name: str = "agenthub", parser: argparse.ArgumentParser | None = None) -> Entrances:
    takes: Json = {}
    required, position = [], 0
    # argparse has no public list of its arguments.
    for action in (parser or command_line())._actions:
        if isinstance(action.choices, dict):
            for command, own in action.choices.items():
                yield from _commands(f"{name} {command}", own)
            continue
        kind = "switch" if action.nargs == 0 else getattr(action.type, "__name__", "str")
        schema = {"type": f"list of {kind}" if action.nargs in ("*", "+") else kind}
        position += not action.option_strings
        for key in action.option_strings or [f"argument {position}"]:
            takes[key] = schema | ({"enum": list(action.choices)} if action.choices else {})
            required += [key] if action.required else []
    yield f"command {name}", {"takes": fields_of(takes, required)}


def _migrations() -> Entrances:
    """A database that has run one never runs it again, so an edit would reach only new ones."""
    for script in migration_scripts().values():
        digest = sha256(script.read_text(encoding="utf-8").encode()).hexdigest()[:16]
        yield f"migration {script.name}", {FIXED: {"text": digest}}
