"""What an action is. The parser, and whatever else plans calls, all use this one definition."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from types import MappingProxyType
from typing import Any, Generic, TypeAlias, TypeVar

from pydantic import JsonValue, ValidationError

from agenthub.actions.situation import Situation
from agenthub.core.plan import Detail, Model, Step
from agenthub.core.results import Outcome, Result
from agenthub.core.text import Words
from agenthub.home.link import Home
from agenthub.home.model import Entity

R = TypeVar("R", bound=Model)

BAD_VALUE_COST = 19.5
NO_MATCH_COST = 30.0


class Certainty(Enum):
    UNMISTAKABLE = auto()
    """Its name, an alias, or the only device of that kind in the place."""
    GUESS = auto()
    DOUBTFUL = auto()
    """Too loose to act on without asking."""


class Hazard(Enum):
    NONE = auto()
    OPAQUE = auto()
    """Nobody can see what it does: a script, an automation, a button."""
    RISKY = auto()


@dataclass(frozen=True, slots=True, kw_only=True)
class Ready:
    """A call whose targets are resolved."""

    targets: tuple[Entity, ...] = ()
    cost: float = 0
    """How far the targets are from the words. The parser compares readings by it."""
    certainty: Certainty = Certainty.UNMISTAKABLE
    hazard: Hazard = Hazard.NONE
    needs_code: bool = False


@dataclass(frozen=True, slots=True)
class Ambiguous:
    options: tuple[Entity, ...]
    """Empty if there are too many to read out."""
    cost: float


@dataclass(frozen=True, slots=True)
class Refused:
    speech: str
    cost: float = NO_MATCH_COST
    outcome: Outcome = Outcome.NO_TARGET
    wants: Detail | None = None
    """With this, the speech is a question, and its answer completes the step."""
    options: tuple[str, ...] = ()
    """The ids of what `Detail.WHICH` chooses from, in the order in which they were read out."""


Prepared: TypeAlias = Ready | Ambiguous | Refused


class Action(ABC, Generic[R]):
    name: str
    request_type: type[R]
    """Its docstring describes the action."""
    output_type: type[Model] | None = None
    """The shape of its result's `output`, if it has one. Each field has a default, for a call that fails."""
    granted_as: str | None = None
    """The action whose grant covers this one too."""
    has_effects: bool = True
    domains: Collection[str] | None = None
    """The only ones that it can act on, where that is known."""
    looks_back: bool = False
    """It is prepared once more before it is performed, with the situation's `past` read from the journal."""
    looks_up: bool = False
    """What it acts on is not in the mirror, so the door awaits `look_up` before it asks or performs."""
    sentences: Mapping[Words, Step] = MappingProxyType({})
    """Whole sentences that call it, whatever the grammar makes of them."""

    @property
    def description(self) -> str:
        return self.request_type.__doc__ or ""

    def schema(self) -> dict[str, JsonValue]:
        """Give the JSON schema of its request."""
        return self.request_type.model_json_schema()

    def is_offered(self, situation: Situation) -> bool:
        """Tell whether it is switched on. One that is not also refuses in `prepare`."""
        return True

    @abstractmethod
    def prepare(self, request: R, situation: Situation) -> Prepared:
        """Resolve the targets and judge the risk, with no effects."""

    async def look_up(self, request: R, ready: Ready, situation: Situation, home: Home) -> Prepared:
        """Finish preparing with what only Home Assistant can tell, such as which event is meant. No effects."""
        return ready

    @abstractmethod
    async def perform(self, request: R, ready: Ready, situation: Situation, home: Home, code: str | None) -> Result:
        """Act, check the devices, and say what is true. Only `Run.call` calls this."""

    def describe(self, request: R, ready: Ready, situation: Situation) -> str:
        """Finish the sentence "Are you sure you want me to ..."."""
        names = situation.language.replies.join([entity.name for entity in ready.targets])
        return situation.language.replies.say("deeds.read.todo", names=names)


@dataclass(frozen=True, slots=True)
class Proposal:
    """A step that has been validated, checked against the grant, and prepared."""

    action: Action[Any]
    request: Model | None
    prepared: Prepared


class Registry:
    def __init__(self, actions: Iterable[Action[Any]]) -> None:
        self._actions = {action.name: action for action in actions}

    def __iter__(self) -> Iterator[Action[Any]]:
        return iter(self._actions.values())

    def get(self, name: str) -> Action[Any] | None:
        return self._actions.get(name)

    def has_effects(self, name: str) -> bool:
        return name in self._actions and self._actions[name].has_effects

    def unknown(self, names: Iterable[str]) -> list[str]:
        """A name that ends in `.*` may stand for actions that come later."""
        return [name for name in names if name not in self._actions and not name.endswith(".*")]

    def add(self, actions: Iterable[Action[Any]]) -> None:
        self._actions |= {action.name: action for action in actions}

    def replace_all(self, prefix: str, actions: Iterable[Action[Any]]) -> None:
        """Exchange the actions whose names start with the prefix, as when a server's tools have changed."""
        kept = {name: action for name, action in self._actions.items() if not name.startswith(prefix)}
        self._actions = kept | {action.name: action for action in actions}

    def propose(self, step: Step, situation: Situation) -> Proposal:
        """Work out what a step would do. The parser and the run both ask here, so they cannot disagree."""
        action, replies = self._actions[step.action], situation.language.replies
        try:
            request = action.request_type.model_validate(step.args | ({"target": step.target} if step.target else {}))
        except ValidationError:
            return Proposal(action, None, Refused(replies.say("refusals.invalid"), BAD_VALUE_COST, Outcome.FAILED))
        grant = situation.grant.for_action(action.granted_as or action.name)
        allowed = grant.allows_action(action.granted_as or action.name)
        # What is refused anyway is resolved in full, so that the speaker hears the real reason.
        narrowed = replace(situation, grant=grant) if allowed and grant is not situation.grant else situation
        prepared = action.prepare(request, narrowed)
        if not allowed and (not isinstance(prepared, Refused) or prepared.wants):
            prepared = Refused(replies.say("refusals.not_allowed"), prepared.cost, Outcome.FAILED)
        return Proposal(action, request, prepared)
