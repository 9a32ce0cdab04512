"""The one door for effects."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from agenthub.actions.definition import Action, Ambiguous, Certainty, Ready, Refused
from agenthub.actions.naming import labels, name_all
from agenthub.actions.risk import is_barred
from agenthub.actions.situation import Situation
from agenthub.core.bus import ApprovalWanted, CallFinished
from agenthub.core.plan import Chooser, Deed, Model, Pause, PauseKind, Step
from agenthub.core.results import Outcome, Result
from agenthub.core.traces import Trace
from agenthub.home.link import Home
from agenthub.runs.entry import Entry
from agenthub.runs.preparing import Preparer
from agenthub.runs.standing import binding_of, left_to_do
from agenthub.runs.writing import Redo


@dataclass(frozen=True, slots=True)
class Performed:
    result: Result
    had_effects: bool

    @property
    def succeeded(self) -> bool:
        targets = self.result.targets
        return any(target.status.succeeded for target in targets) if targets else not self.result.failed


@dataclass(frozen=True, slots=True)
class Paused:
    question: str
    pause: Pause


@dataclass(frozen=True, slots=True)
class Repeated(Refused):
    """The call was made for an earlier try at the same message."""

    outcome: Outcome = Outcome.ANSWERED


Called: TypeAlias = Performed | Paused | Refused


@dataclass(frozen=True, kw_only=True)
class Run(Preparer):
    home: Home
    entry: Entry
    trace: Trace
    plan: list[Step] = field(default_factory=list)
    done: tuple[Deed, ...] = ()
    outputs: list[str] = field(default_factory=list)
    """What a chat's page has given back in this run."""
    _readings: dict[str, Result] = field(default_factory=dict)
    _explained: set[str] = field(default_factory=set)

    @property
    def redo(self) -> Redo | None:
        return self.entry.writing.redo if self.entry.writing else None

    def extend(self, steps: Sequence[Step]) -> int:
        """Add steps that a model chose, and give the position of the first."""
        start = len(self.plan)
        self.plan.extend(steps)
        self.entry.replan(tuple(self.plan), Chooser.MODEL)
        return start

    async def read_conditions(self, start: int, known: Mapping[int, Result]) -> None:
        """Read the plan's conditions before any step can change what they are about.

        The home moves on while a question waits, so after a pause they are read again, except for those `known`.
        """
        for position, step in enumerate(self.plan):
            if step.only_if and position in known:
                self._readings[step.only_if.model_dump_json()] = known[position]
            elif step.only_if and position >= start:
                await self._reading(position, step.only_if)

    async def call(self, position: int, step: Step, approved: Pause | None = None, code: str | None = None) -> Called:
        """Validate, resolve, check the grant, get approval, journal, perform, verify, and journal again."""
        cleared = await self.clear(position, step, approved, code)
        if not isinstance(cleared, Cleared):
            return cleared
        return Performed(await self._perform(cleared, code), cleared.action.has_effects)

    async def clear(
        self, position: int, step: Step, approved: Pause | None, code: str | None
    ) -> "Cleared | Paused | Refused":
        """Do all that comes before the effect. A dry run stops here."""
        if step.only_if and not (reading := await self._reading(position, step.only_if)).holds:
            self.entry.call_refused(position)
            return self._not_met(position, step.only_if, reading)
        # A server's tools can go while a question waits.
        if self.registry.get(step.action) is None and isinstance(gone := self.prepare(step), Refused):
            self.entry.call_refused(position)
            return gone
        situation = self.situation_of(step)
        proposal = self.registry.propose(step, situation)
        if proposal.action.looks_back and isinstance(proposal.prepared, Ready):
            past = await self.entry.look_back(position, tuple(self.plan), [one.id for one in proposal.prepared.targets])
            situation = replace(situation, past=past)
            proposal = self.registry.propose(step, situation)
        action, prepared = proposal.action, proposal.prepared
        if action.has_effects and self.redo and self.redo.told:
            return Repeated("")
        if action.looks_up and isinstance(prepared, Ready):
            prepared = await action.look_up(proposal.request, prepared, situation, self.home)
        if isinstance(prepared, Ready) and is_barred(prepared, situation):
            prepared = Refused(situation.language.replies.say("refusals.not_allowed"), outcome=Outcome.FAILED)
        if isinstance(prepared, Refused):
            return self._refuse(position, step, prepared)
        if isinstance(prepared, Ambiguous):
            return self._ask_which(position, step, prepared)
        if self.done and (left := left_to_do(step, prepared, self.done)) is not step:
            return await self.clear(position, left, approved, code) if left else self._not_again()
        call = Cleared(position, step, action, proposal.request, prepared, situation)
        return self._ask_leave(call, approved, code) or call

    def ask_client(self, step: Step) -> Paused:
        """Wait for a tool that the chat's own page performs."""
        pause = Pause(kind=PauseKind.CLIENT, position=self.extend([step]), step=step, entity_ids=())
        return self._pause(pause.model_copy(update={"outputs": tuple(self.outputs)}), "")

    def take_output(self, pause: Pause, output: str, *, failed: bool) -> str:
        """Journal what the page has done, and give the hub's words for that. The output itself is for a model."""
        name = pause.step.action.partition(".")[2]
        speech = self.situation.language.replies.say("tools.failed" if failed else "tools.done", name=name)
        self.entry.call_started(pause.position, pause.step.action, (), has_effects=False)
        self.entry.call_finished(pause.position, Result(speech=speech, failed=failed))
        self.outputs.extend((*pause.outputs, f"({name}) {output}"))
        return speech

    def _not_again(self) -> Repeated:
        speech = self.situation.language.replies.say("not_again")
        is_said = speech in self._explained
        self._explained.add(speech)
        return Repeated("" if is_said else speech)

    async def offer_name(self, step: Step) -> Paused | None:
        """Ask, once ever for the same words, whether to learn a name. The question waits after the plan's end."""
        proposal, name = self.registry.propose(step, self.situation), str(step.args["text"])
        if not isinstance(ready := proposal.prepared, Ready) or not await self.entry.claim_offer(name):
            return None
        pause = Pause(
            kind=PauseKind.APPROVAL,
            position=len(self.plan),
            step=step,
            entity_ids=tuple(entity.id for entity in ready.targets),
            wording=proposal.action.describe(proposal.request, ready, self.situation),
        )
        names = name_all(ready.targets, self.situation)
        return self._pause(pause, self.situation.language.replies.say("learned.offer", value=name, names=names))

    async def _perform(self, call: "Cleared", code: str | None) -> Result:
        action, entity_ids = call.action, [entity.id for entity in call.ready.targets]
        self.entry.call_started(call.position, action.name, entity_ids, has_effects=action.has_effects)
        if action.has_effects:
            await self.entry.commit()
            # A timer runs after the tasks that send the orders, so this fills the wait for the devices.
            asyncio.get_running_loop().call_later(0, self.trace.settle)
        with self.trace.span("call", action=action.name, arguments=call.step.args) as details:
            result = await action.perform(call.request, call.ready, call.situation, self.home, code)
            details["targets"] = {target.entity_id: target.status for target in result.targets}
        self.entry.call_finished(call.position, result)
        if result.learned or result.forgotten:
            # These take effect with the commit, so they are not spoken of before it.
            await self.entry.commit()
        self.entry.publish(
            CallFinished(
                origin=self.situation.origin,
                action=action.name,
                has_effects=action.has_effects,
                succeeded=Performed(result, action.has_effects).succeeded,
                speech=result.speech,
                targets=result.targets,
            )
        )
        return result

    async def _reading(self, position: int, condition: Step) -> Result:
        key = condition.model_dump_json()
        if key not in self._readings:
            proposal = self.registry.propose(condition, self.situation)
            action, ready = proposal.action, proposal.prepared
            if isinstance(ready, Ready) and ready.certainty is not Certainty.DOUBTFUL and not action.has_effects:
                call = Cleared(-1 - position, condition, action, proposal.request, ready, self.situation)
                self._readings[key] = await self._perform(call, None)
            else:
                self._readings[key] = Result(speech=ready.speech if isinstance(ready, Refused) else "")
        return self._readings[key]

    def _not_met(self, position: int, condition: Step, reading: Result) -> Refused:
        """Explain at the first step that a condition holds back. The others have no speech."""
        outcome = Outcome.FAILED if reading.holds is None else Outcome.ANSWERED
        if (key := condition.model_dump_json()) in self._explained:
            return Refused("", outcome=outcome)
        self._explained.add(key)
        say = self.situation.language.replies.say
        alone = position == 0 and all(step.only_if == condition for step in self.plan)
        sentences = (
            reading.reading or reading.speech,
            say("conditions.unsure") if reading.holds is None else "",
            say("conditions.nothing_changed" if alone else "conditions.part_skipped"),
        )
        return Refused(" ".join(filter(None, sentences)), outcome=outcome)

    def _refuse(self, position: int, step: Step, refused: Refused) -> Paused | Refused:
        if refused.wants is None:
            self.entry.call_refused(position)
            return refused
        pause = Pause(
            kind=PauseKind.DETAIL, position=position, step=step, entity_ids=refused.options, detail=refused.wants
        )
        return self._pause(pause, refused.speech)

    def _ask_which(self, position: int, step: Step, ambiguous: Ambiguous) -> Paused:
        replies, options = self.situation.language.replies, ambiguous.options
        pause = Pause(kind=PauseKind.CHOICE, position=position, step=step, entity_ids=tuple(one.id for one in options))
        if not options:
            return self._pause(pause, replies.say("questions.which_of_many"))
        pause = pause.model_copy(update={"labels": tuple(labels(options, self.situation))})
        return self._pause(pause, replies.say("questions.which", options=replies.join(pause.labels, "or")))

    def _ask_leave(self, call: "Cleared", approved: Pause | None, code: str | None) -> Paused | None:
        """Ask for what the call still lacks. An answer binds to the targets and the deed that were asked about."""
        ready, replies = call.ready, self.situation.language.replies
        risky = self._is_risky(call.step, ready)
        risky |= call.step.unsure and call.action.has_effects
        if not (risky or ready.needs_code or ready.certainty is Certainty.DOUBTFUL or approved):
            return None
        entity_ids = tuple(entity.id for entity in ready.targets)
        wording = call.action.describe(call.request, ready, call.situation)
        pause = Pause(
            kind=PauseKind.APPROVAL,
            position=call.position,
            step=call.step,
            entity_ids=entity_ids,
            wording=wording,
            labels=tuple(entity.name for entity in ready.targets),
            binding=binding_of(call.step, ready, wording, call.situation),
        )
        if self.entry.writing and (call.action.name, pause.binding) in self.entry.writing.remembered:
            approved = pause
        if approved is None or (approved.entity_ids, approved.wording) != (entity_ids, wording):
            if risky or approved:
                return self._pause(pause, replies.say("questions.sure", todo=wording))
            if ready.certainty is Certainty.DOUBTFUL:
                names = replies.join(labels(ready.targets, self.situation))
                return self._pause(pause, replies.say("questions.did_you_mean", names=names))
        if ready.needs_code and code is None:
            return self._pause(pause.model_copy(update={"kind": PauseKind.CODE}), replies.say("questions.code"))
        return None

    def _pause(self, pause: Pause, question: str) -> Paused:
        pause = pause.model_copy(update={"question": question, "done": self.done})
        life_s = self.entry.writing.pause_life_s if self.entry.writing else self.situation.config.pause_timeout_s
        self.entry.paused(pause, self.situation.clock() + life_s)
        # An offer to learn a name waits after the plan's end, and holds nothing up.
        if pause.kind is PauseKind.APPROVAL and pause.position < len(self.plan):
            origin, action = self.situation.origin, pause.step.action
            self.entry.publish(
                ApprovalWanted(origin=origin, action=action, entity_ids=pause.entity_ids, question=question)
            )
        return Paused(question, pause)


@dataclass(frozen=True, slots=True)
class Cleared:
    position: int
    step: Step
    action: Action[Any]
    request: Model | None
    ready: Ready
    situation: Situation
