"""Turns a model's tool calls into steps that the speaker's words permit, with no effects."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from pydantic import JsonValue

from agenthub.actions.definition import Action, Ambiguous, Ready, Refused
from agenthub.config.agents import Agent
from agenthub.core.plan import DEFER, Step
from agenthub.home.model import Entity
from agenthub.llm.messages import ToolCall
from agenthub.runs.agents.tools import BadCallError, arguments_of, step_of, takes_a_target, tool_name
from agenthub.runs.run import Run
from agenthub.understanding.routing.calendars import without_a_guessed_calendar
from agenthub.understanding.routing.checks import Checker
from agenthub.understanding.routing.deeds import Deed
from agenthub.understanding.routing.routes import Router
from agenthub.understanding.routing.rulings import Mistake, Verdict, Veto
from agenthub.understanding.routing.timing import ON_THE_SCHEDULE, without_times


@dataclass(frozen=True, slots=True)
class Fault:
    """Why a call was not made."""

    advice: str
    """For the model."""
    speech: str
    """For the speaker, if the model does no better."""
    final: bool = False


@dataclass(frozen=True, slots=True)
class Planned:
    step: Step
    targets: tuple[Entity, ...]
    has_effects: bool

    @property
    def deed(self) -> str:
        """Two steps with the same deed are one: a model that repeats itself toggles nothing twice."""
        return f"{self.step.action} {sorted(self.step.args.items())} {sorted(one.id for one in self.targets)}"

    def adds_to(self, other: "Planned") -> bool:
        """Tell whether both would toggle a device, or move it by a step, though they are not the same deed."""
        relative = (key for key, value in self.step.args.items() if key.endswith("_step") or value == "toggle")
        return (
            self.deed != other.deed
            and any(key in other.step.args for key in relative)
            and not {one.id for one in self.targets}.isdisjoint(one.id for one in other.targets)
        )


Reading: TypeAlias = list[Planned] | Fault | str
"""What one tool call comes to: steps, a fault, or the text with which the loop answers it by itself."""


@dataclass(frozen=True)
class CallReader:
    run: Run
    router: Router
    team: Sequence[Agent]
    checker: Checker

    def read(self, call: ToolCall) -> list[Planned] | Fault:
        not_done = self.run.situation.language.replies.say("models.not_done")
        try:
            action = self._action(call.name)
            shares = self._shares(step_of(action, self._mended(action, call), self.run.situation))
        except BadCallError as error:
            return Fault(str(error), not_done)
        if isinstance(shares, Refused):
            return Fault(f"{shares.speech} Check the arguments against the tool's schema.", shares.speech)
        planned = []
        for step, targets in shares:
            match self.checker.check(step, targets) if action.has_effects else Verdict.GO:
                case Veto(speech=speech):
                    return Fault(speech, speech, final=True)
                case Mistake(advice=advice, reply=reply):
                    return Fault(advice, self.run.situation.language.replies.say(reply))
                case verdict:
                    checked = step.model_copy(update={"unsure": verdict is Verdict.ASK})
                    planned.append(Planned(checked, targets, action.has_effects))
        return planned

    def _mended(self, action: Action[Any], call: ToolCall) -> dict[str, JsonValue]:
        arguments, clues = arguments_of(call), without_times(self.checker.clues)
        if action.name == "memory.remember" and not clues.is_for_everyone:
            # Only the speaker can share a memory.
            arguments.pop("household", None)
        is_for_a_device = action.has_effects and takes_a_target(action) and action.name not in ON_THE_SCHEDULE
        if not (is_for_a_device and clues.situation.language.has_grammar):
            return arguments
        if action.name.startswith("calendar."):
            return without_a_guessed_calendar(arguments, clues)
        named = [one.entity for key, one in clues.named.items() if f'"{key}"' in call.arguments]
        return Deed(clues, clues.stretches_about(named)).mended(arguments)

    def _action(self, name: str) -> Action[Any]:
        for action in self.run.registry:
            if (
                action.name != DEFER
                and tool_name(action.name) == tool_name(name)
                and any(self.router.has(one, action.name) for one in self.team)
            ):
                return action
        raise BadCallError("There is no such tool. Use one of those that you were given.")

    def _shares(self, step: Step) -> list[tuple[Step, tuple[Entity, ...]]] | Refused:
        """Divide a step among the agents that may take it. Each takes the targets that it sees."""
        left = dict.fromkeys(step.target.entity_ids if step.target else ())
        shares, refusals, taken = [], [], set[str]()
        for agent in (one for one in self.team if self.router.has(one, step.action)):
            target = step.target
            if target and target.entity_ids:
                own = [one.id for one in self.run.situation.index.entities(left) if self.router.sees(agent, one)]
                target = target.model_copy(update={"entity_ids": tuple(own)})
                if not own:
                    continue
            share = step.model_copy(update={"agent": agent.id, "target": target})
            prepared = self.run.prepare(share)
            if isinstance(prepared, Refused):
                refusals.append(prepared)
                continue
            targets = prepared.targets if isinstance(prepared, Ready) else prepared.options
            if taken.isdisjoint(one.id for one in targets):
                shares.append((share, targets))
                taken.update(one.id for one in targets)
                left = dict.fromkeys(key for key in left if not (target and key in target.entity_ids))
            if not target or isinstance(prepared, Ambiguous):
                break
        if left and not refusals:
            raise BadCallError(f"This tool cannot be used on {next(iter(left))} here. Use find_devices or hand_over.")
        return shares if shares and not left else min(refusals, key=lambda refusal: refusal.cost)
