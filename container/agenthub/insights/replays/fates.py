"""What would become of one stored turn under one config. Nothing here can reach Home Assistant or the journal."""

from copy import copy
from dataclasses import dataclass, replace
from typing import Literal, Self, TypeAlias

from pydantic import Field, JsonValue

from agenthub.actions.definition import Registry
from agenthub.actions.profiles import check_name
from agenthub.config.agents import agent_for
from agenthub.core.errors import InvalidInputError
from agenthub.core.logs import REDACTED
from agenthub.core.plan import Model, PauseKind, Step
from agenthub.core.results import Outcome
from agenthub.core.traces import Path, Usage
from agenthub.home.index import HomeIndex
from agenthub.home.link import Home
from agenthub.insights.replays.samples import Sample
from agenthub.llm.models import Models
from agenthub.runs.agents.orchestrator import Foresight
from agenthub.runs.floors import Floors
from agenthub.runs.hearing import Hearing
from agenthub.runs.recall import Conversation
from agenthub.runs.rehearsal import Named, RehearsedStep, foreseen, judged_steps
from agenthub.runs.transcript import Transcript
from agenthub.runs.turns import Lineup, Turns

Aspect: TypeAlias = Literal["path", "agent", "model", "outcome", "plan", "targets", "speech"]


class Move(Model):
    action: str
    args: dict[str, JsonValue]
    only_if: Step | None = Field(description="It is not read. The step is judged as if it held")
    verdict: Literal["runs", "asks", "refused"]
    question: PauseKind | None
    has_effects: bool
    todo: str | None
    targets: list[Named]


class Fate(Model):
    path: Path
    agents: list[str] = Field(default_factory=list)
    models: list[str] = Field(default_factory=list)
    outcome: Outcome | None = Field(
        description="If every device obeyed. Null if a model would decide, and was not asked"
    )
    steps: list[Move] = Field(default_factory=list)
    speech: str | None = Field(default=None, description="A question, a refusal, or a model's own words")
    model_failure: str | None = None

    def without_words(self) -> Self:
        hidden: dict[str, object] = {"args": {}, "only_if": None, "todo": None}
        steps = [one.model_copy(update=hidden) for one in self.steps]
        return self.model_copy(update={"steps": steps, "speech": self.speech and REDACTED})

    def aspects(self) -> dict[Aspect, object]:
        """Give what is compared. Selectors are not, only what they come to; nor are a model's words."""
        aspects: dict[Aspect, object] = {"path": self.path, "agent": sorted(self.agents), "model": self.models}
        if self.outcome:
            aspects["outcome"] = self.outcome
            aspects["plan"] = [(one.action, one.args, one.only_if, one.verdict, one.question) for one in self.steps]
            aspects["targets"] = [sorted(it.entity_id for it in one.targets) for one in self.steps if one.targets]
        if self.path is not Path.MODEL:
            aspects["speech"] = self.speech
        return aspects

    def differences(self, other: "Fate") -> list[Aspect]:
        theirs = other.aspects()
        return [name for name, mine in self.aspects().items() if theirs.get(name, mine) != mine]


class _Unplugged(Home):
    """It has the mirror's index, and no connection."""

    def __init__(self, index: HomeIndex) -> None:
        self.index = index


def offline(registry: Registry) -> Registry:
    """Give the same actions, judged by the mirror alone: none looks into a calendar, or back into the journal."""
    actions = [copy(action) for action in registry]
    for action in actions:
        action.looks_up = action.looks_back = False
    return Registry(actions)


def understudy(turns: Turns, lineup: Lineup, now: float) -> Turns:
    """Give turns that hear under another lineup, at a standing time."""
    other = replace(turns, registry=lineup.orchestrator.router.registry, clock=lambda: now, floors=Floors())
    other.lineup = lineup
    return other


@dataclass(frozen=True)
class Reheard:
    hearing: Hearing
    seen: Foresight
    was_asked: bool = False

    @property
    def usage(self) -> list[Usage]:
        return self.hearing.request.run.trace.usage

    async def fate(self) -> Fate:
        """Judge the steps against the home as it is at this moment."""
        run, transcript = self.hearing.request.run, self.hearing.request.transcript
        plan = [*run.plan]
        run.plan[:] = [step.model_copy(update={"only_if": None}) for step in plan]
        steps = [_move(*pair) for pair in zip(plan, await judged_steps(self.hearing, transcript), strict=True)]
        is_open = run.trace.path is Path.MODEL and not self.was_asked
        if not steps and not transcript.speech:
            transcript.count(Outcome.NOT_UNDERSTOOD)
        domains = (it.entity_id.partition(".")[0] for one in steps for it in one.targets)
        return Fate(
            path=run.trace.path,
            agents=list(dict.fromkeys(self.seen.agents or map(agent_for, domains))),
            models=[*self.seen.models],
            outcome=None if is_open else transcript.reply().outcome,
            steps=steps,
            speech=transcript.speech.strip() or None,
            model_failure=run.trace.model_failure,
        )

    async def ask(self, models: Models, *, embeds: bool) -> "Reheard":
        usual = self.hearing.orchestrator
        limited = replace(usual, models=models, embeds=usual.embeds and embeds)
        await replace(limited, meanings=usual.meanings if embeds else None).propose(self.hearing.request)
        return replace(self, was_asked=True)


async def hear_again(sample: Sample, turns: Turns, index: HomeIndex) -> Reheard | Fate:
    """Give a fate at once if the turn names an agent or a profile that this config lacks."""
    turn = sample.turn
    conversation = Conversation(
        owner=turn.principal.owner,
        id=turn.conversation_id or "",
        recent=sample.recent,
        updated_at=turns.clock(),
        learned=index.learned,
    )
    transcript = Transcript(conversation.id, lambda _: None)
    try:
        check_name(turn.profile, turns.lineup.config)
        hearing = await turns.hear(turn, conversation, _Unplugged(index), transcript, dry=True)
    except InvalidInputError as error:
        return Fate(path=Path.LOCAL, outcome=Outcome.FAILED, speech=str(error).partition(":")[0] + ": not known")
    hearing = replace(hearing, request=replace(hearing.request, until=sample.row - 1))
    return Reheard(hearing, await foreseen(hearing))


def _move(step: Step, judged: RehearsedStep) -> Move:
    shown = {name: getattr(judged, name) for name in ("verdict", "question", "has_effects", "todo", "targets")}
    return Move(action=step.action, args=step.args, only_if=step.only_if, **shown)
