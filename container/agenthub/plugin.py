"""What a plugin imports. These names keep working in every later release; the rest of the package may change."""

import inspect
import re
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeAlias, TypeVar

from pydantic import BaseModel, JsonValue

__all__ = [
    "ActionError",
    "ApprovalWanted",
    "CallFinished",
    "Caller",
    "Event",
    "NotUnderstood",
    "Plugin",
    "State",
    "TimerFired",
    "TurnEnded",
]


class ActionError(Exception):
    """Raised by an action that could not do what was asked. Its message is spoken."""


@dataclass(frozen=True, kw_only=True)
class Caller:
    """Who asked, and where. Ids are Home Assistant's."""

    user_id: str | None = None
    """None at a satellite, which speaks for the household."""
    device_id: str | None = None
    area_id: str | None = None
    language: str = "en"


@dataclass(frozen=True, kw_only=True)
class State:
    entity_id: str
    name: str
    state: str
    attributes: Mapping[str, JsonValue]
    area_id: str | None


@dataclass(frozen=True, kw_only=True)
class Event:
    """The base of all events. None holds the code of a lock or an alarm."""

    caller: Caller


@dataclass(frozen=True, kw_only=True)
class TurnEnded(Event):
    text: str
    speech: str
    outcome: str
    """done, answered, asked, cancelled, not_understood, no_target or failed."""
    conversation_id: str


@dataclass(frozen=True, kw_only=True)
class NotUnderstood(Event):
    text: str


@dataclass(frozen=True, kw_only=True)
class CallFinished(Event):
    """An action was performed: any of the hub's or a plugin's, in a turn or from the schedule."""

    action: str
    has_effects: bool
    succeeded: bool
    entity_ids: tuple[str, ...]
    """The targets on which it succeeded."""
    speech: str


@dataclass(frozen=True, kw_only=True)
class ApprovalWanted(Event):
    """The hub has asked the speaker whether to go ahead. Only the speaker can answer."""

    action: str
    entity_ids: tuple[str, ...]
    question: str


@dataclass(frozen=True, kw_only=True)
class TimerFired(Event):
    kind: str
    """timer, alarm or reminder."""
    name: str
    due: datetime


_R = TypeVar("_R", bound=BaseModel)
_E = TypeVar("_E", bound=Event)
_Hook: TypeAlias = Callable[[], Coroutine[Any, Any, None]]
_Handler: TypeAlias = Callable[[_E], Coroutine[Any, Any, None]]
_Perform: TypeAlias = Callable[[_R, Caller], Coroutine[Any, Any, str]]


@dataclass(frozen=True, kw_only=True)
class _Action:
    request: type[BaseModel]
    perform: _Perform[Any]
    effects: bool
    risky: bool
    sentences: Mapping[str, BaseModel]


class Plugin:
    """A plugin's file makes one of these, named `plugin`, and declares everything on it while it is imported."""

    def __init__(self, description: str = "", *, version: str = "") -> None:
        self._description, self._version = description, version
        self._actions: dict[str, _Action] = {}
        self._agents: dict[str, dict[str, object]] = {}
        self._handlers: list[tuple[type[Event], _Handler[Any]]] = []
        self._hooks: dict[str, list[_Hook]] = {"start": [], "stop": []}
        self._read: Callable[[str], Awaitable[list[State]]] | None = None

    def action(
        self,
        request: type[_R],
        *,
        effects: bool = True,
        risky: bool | None = None,
        sentences: Mapping[str, _R] | Iterable[str] = (),
    ) -> Callable[[_Perform[_R]], _Perform[_R]]:
        """Declare a function that returns speech. With `effects` it is risky, unless it says otherwise.

        Each of the `sentences` calls it with no model: with its own request, or else with the request's defaults.
        """
        triggers = sentences if isinstance(sentences, Mapping) else {one: request() for one in _texts(sentences)}
        is_risky = effects if risky is None else risky

        def declare(perform: _Perform[_R]) -> _Perform[_R]:
            self._actions[_new_name(perform.__name__, self._actions)] = _Action(
                request=request, perform=_checked(perform), effects=effects, risky=is_risky, sentences=triggers
            )
            return perform

        return declare

    def agent(
        self,
        name: str,
        *,
        description: str,
        prompt: str = "",
        keywords: Iterable[str] = (),
        examples: Iterable[str] = (),
        actions: Iterable[str] | None = None,
    ) -> None:
        """Declare an agent. It has all of the plugin's actions, unless `actions` names some, or some of the hub's."""
        self._agents[_new_name(name, self._agents)] = {
            "description": description,
            "prompt": prompt,
            "intent_patterns": _texts(keywords),
            "examples": _texts(examples),
            "actions": None if actions is None else _texts(actions),
        }

    def on(self, event: type[_E]) -> Callable[[_Handler[_E]], _Handler[_E]]:
        """Have a function called with each event of a type, in the order in which they happened."""
        if not (isinstance(event, type) and issubclass(event, Event)):
            raise TypeError("plugin.on takes the class of an event, as in @plugin.on(TurnEnded)")

        def declare(handler: _Handler[_E]) -> _Handler[_E]:
            self._handlers.append((event, _checked(handler)))
            return handler

        return declare

    def on_start(self, hook: _Hook) -> _Hook:
        """Have a function called before any action or handler. If it fails, the plugin does not start."""
        self._hooks["start"].append(_checked(hook))
        return hook

    def on_stop(self, hook: _Hook) -> _Hook:
        """Have a function called when the plugin is disabled or loaded anew, and when the hub stops."""
        self._hooks["stop"].append(_checked(hook))
        return hook

    async def states(self, domain: str = "") -> list[State]:
        """Read the exposed entities, or those of a domain. An action sees only what its caller may."""
        if self._read is None:
            raise RuntimeError("States can be read only in the hub, from the start hook on.")
        return await self._read(domain)

    async def state(self, entity_id: str) -> State | None:
        """Read one entity. What may not be seen is None, as if it did not exist."""
        found = await self.states(entity_id.partition(".")[0])
        return next((one for one in found if one.entity_id == entity_id), None)


_F = TypeVar("_F", bound=Callable[..., object])


def _checked(function: _F) -> _F:
    is_async: bool = inspect.iscoroutinefunction(function)
    if not is_async:
        raise TypeError(f"{function.__name__} must be defined with `async def`")
    return function


def _new_name(name: str, taken: Iterable[str]) -> str:
    if not re.fullmatch(r"[a-z0-9_-]{1,63}", name):
        raise ValueError(f"The name {name!r} must be up to 63 lower-case letters, digits, - and _")
    if name in taken:
        raise ValueError(f"The name {name!r} is used twice")
    return name


def _texts(given: Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)
