"""The one door for effects."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from agenthub.actions.definition import Action, Ambiguous, Certainty, Ready, Refused, Registry
from agenthub.actions.naming import labels, name_all
from agenthub.actions.risk import needs_approval
from agenthub.actions.situation import Situation
from agenthub.core.plan import Chooser, Model, Pause, PauseKind, Plan, Step
from agenthub.core.results import Outcome, Result
from agenthub.home.link import Home
from agenthub.runs.journal import Entry


@dataclass(frozen=True, slots=True)
class Performed:
    result: Result
    had_effects: bool


@dataclass(frozen=True, slots=True)
class Paused:
    question: str


Called: TypeAlias = Performed | Paused | Refused


@dataclass(frozen=True, kw_only=True)
class Run:
    registry: Registry
    situation: Situation
    home: Home
    entry: Entry
    chooser: Chooser
    plan: Plan = ()
    _readings: dict[str, Result] = field(default_factory=dict)
    _explained: set[str] = field(default_factory=set)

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
        if step.only_if and not (reading := await self._reading(position, step.only_if)).holds:
            self.entry.call_refused(position)
            return self._not_met(position, step.only_if, reading)
        situation = self.situation
        proposal = self.registry.propose(step, situation)
        if proposal.action.looks_back and isinstance(proposal.prepared, Ready):
            past = await self.entry.look_back(position, [entity.id for entity in proposal.prepared.targets])
            situation = replace(situation, past=past)
            proposal = self.registry.propose(step, situation)
        action, prepared = proposal.action, proposal.prepared
        if isinstance(prepared, Refused):
            self.entry.call_refused(position)
            return prepared
        if isinstance(prepared, Ambiguous):
            return self._ask_which(position, step, prepared)
        call = _Call(position, step, action, proposal.request, prepared, situation)
        return self._ask_leave(call, approved, code) or Performed(await self._perform(call, code), action.has_effects)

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

    async def _perform(self, call: "_Call", code: str | None) -> Result:
        action, entity_ids = call.action, [entity.id for entity in call.ready.targets]
        self.entry.call_started(call.position, action.name, entity_ids, has_effects=action.has_effects)
        if action.has_effects:
            await self.entry.commit()
        result = await action.perform(call.request, call.ready, call.situation, self.home, code)
        self.entry.call_finished(call.position, result)
        return result

    async def _reading(self, position: int, condition: Step) -> Result:
        key = condition.model_dump_json()
        if key not in self._readings:
            proposal = self.registry.propose(condition, self.situation)
            action, ready = proposal.action, proposal.prepared
            if isinstance(ready, Ready) and ready.certainty is not Certainty.DOUBTFUL and not action.has_effects:
                call = _Call(-1 - position, condition, action, proposal.request, ready, self.situation)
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

    def _ask_which(self, position: int, step: Step, ambiguous: Ambiguous) -> Paused:
        replies, options = self.situation.language.replies, ambiguous.options
        pause = Pause(kind=PauseKind.CHOICE, position=position, step=step, entity_ids=tuple(one.id for one in options))
        if not options:
            return self._pause(pause, replies.say("questions.which_of_many"))
        return self._pause(
            pause, replies.say("questions.which", options=replies.join(labels(options, self.situation), "or"))
        )

    def _ask_leave(self, call: "_Call", approved: Pause | None, code: str | None) -> Paused | None:
        """Ask for what the call still lacks. An answer binds to the targets and the deed that were asked about."""
        ready, replies = call.ready, self.situation.language.replies
        risky = needs_approval(ready, self.chooser, self.situation.config.risk)
        risky |= call.step.unsure and call.action.has_effects
        if not (risky or ready.needs_code or ready.certainty is Certainty.DOUBTFUL or approved):
            return None
        entity_ids = tuple(entity.id for entity in ready.targets)
        wording = call.action.describe(call.request, ready, call.situation)
        pause = Pause(
            kind=PauseKind.APPROVAL, position=call.position, step=call.step, entity_ids=entity_ids, wording=wording
        )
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
        self.entry.paused(pause, self.situation.clock() + self.situation.config.pause_timeout_s)
        return Paused(question)


@dataclass(frozen=True, slots=True)
class _Call:
    position: int
    step: Step
    action: Action[Any]
    request: Model | None
    ready: Ready
    situation: Situation
