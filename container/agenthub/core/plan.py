"""Plans: actions whose targets are still words, to be resolved anew on every turn."""

from enum import StrEnum
from typing import Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, JsonValue, TypeAdapter

DEFER = "device.defer"
"""The action that holds another, to be taken later or for a while."""
WATCH = "watch.start"
UNDO = "turn.undo"
SCRIPT = "script.run"
ROUTINE_ACTIONS = "routine."
CLIENT_ACTIONS = "client."
"""How the names of tools start that a chat's own page performs."""


class Model(BaseModel):
    """The base of everything that is validated or stored: immutable, and strict about unknown fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Selector(Model):
    """Which entities are meant. Every field that is given narrows the choice."""

    name: str | None = Field(default=None, description="A name or alias, whole or in part")
    kind: str | None = Field(default=None, description="A kind of device, such as light or blind")
    place: str | None = Field(default=None, description="The name of a room, floor or label")
    scope: Literal["nearby", "here", "everywhere"] = Field(
        default="nearby", description="Without a place: prefer the speaker's room, only that room, or the whole home"
    )
    many: bool = Field(default=False, description="All that fit are meant, not one of them")
    entity_ids: tuple[str, ...] = Field(default=(), description="Entities that are already known")
    among: tuple[str, ...] = Field(default=(), description="An answer has narrowed the choice to these")
    without: tuple["Selector", ...] = Field(default=(), description="Entities to leave out")
    tentative: bool = Field(default=False, description="The speaker left the target or the command to inference")

    @property
    def names_a_thing(self) -> bool:
        """Otherwise it says at most where, and leaves the kind to the verb."""
        return bool(self.name or self.kind or self.entity_ids)


class Phrasing(Model):
    """Which of Home Assistant's response templates tells of a step, and the words that it may quote."""

    intent: str
    response: str
    slots: dict[str, JsonValue] = Field(default_factory=dict)
    state: str | None = None
    """The state that a question asked about."""


class Step(Model):
    action: str
    target: Selector | None = None
    args: dict[str, JsonValue] = Field(default_factory=dict)
    only_if: "Step | None" = None
    """A reading of the present state that must hold for this step to be taken."""
    unsure: bool = False
    """The sentence may not have been a command, so the speaker is asked first."""
    phrasing: Phrasing | None = None
    agent: str | None = None
    """The agent whose model chose it, and whose limits bind it."""
    undoes: int | None = None
    """The one turn that an undo is for. It is no argument, so that no model can reach another speaker's turns."""
    within: int | None = None
    """The position of the script or routine that made this call."""
    declined: bool = False
    """It was asked about and refused, which its script is yet to be told."""

    def as_guess(self) -> "Step":
        """Mark its target as inferred, so that whatever is risky asks first."""
        return self.model_copy(update={"target": self.target and self.target.model_copy(update={"tentative": True})})


Plan: TypeAlias = tuple[Step, ...]


class Recent(Model):
    """What the last turn leaves for the next to lean on."""

    focus: tuple[str, ...] = ()
    """The entities that "it" and "them" mean."""
    series: tuple[str, ...] = ()
    """The targets of turns in a row that did the same thing. "Them" means these, if the focus is only one thing."""
    step: Step | None = None
    """What "and the bedroom" repeats, and "no, 60" corrects."""


class Chooser(StrEnum):
    """Who picked a call's action and targets."""

    PERSON = "person"
    MODEL = "model"
    SCRIPT = "script"
    MCP = "mcp"


class PauseKind(StrEnum):
    CHOICE = "choice"
    APPROVAL = "approval"
    CODE = "code"
    DETAIL = "detail"
    CLIENT = "client"
    """It waits for the output of a tool in a chat's page."""


class Detail(StrEnum):
    """What a call lacks, and the speaker can add."""

    LENGTH = "length"
    TIME = "time"
    TEXT = "text"
    WHICH = "which"


class Deed(Model):
    """An effect that has been had, or may have been."""

    action: str
    args: dict[str, JsonValue]
    entity_ids: tuple[str, ...]


class Pause(Model):
    """A call that waits for an answer. It is a stored row, so it outlives the process."""

    kind: PauseKind
    position: int
    step: Step
    entity_ids: tuple[str, ...]
    """The options of a choice, or the targets that an approval or a code binds to."""
    wording: str = ""
    """What was to be approved. A toggle that has come to mean the opposite is asked about again."""
    detail: Detail | None = None
    labels: tuple[str, ...] = ()
    """What the `entity_ids` were called in the question."""
    question: str = ""
    binding: str | None = None
    """What an approval would stand for if it were remembered. None if it may not be."""
    done: tuple[Deed, ...] = ()
    """What the rest of the run must not do again, whoever answers."""
    outputs: tuple[str, ...] = ()
    """What a chat's page has given back so far in this run."""


PLAN = TypeAdapter[Plan](Plan)


def dump_plan(plan: Plan) -> str:
    """Give a plan as it is stored."""
    return PLAN.dump_json(plan, exclude_defaults=True).decode()
