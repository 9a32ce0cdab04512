"""The one door for effects."""

from dataclasses import dataclass
from typing import Any, TypeAlias

from agenthub.actions.definition import Action, Ambiguous, Certainty, Ready, Refused, Registry
from agenthub.actions.naming import labels
from agenthub.actions.risk import needs_approval
from agenthub.actions.situation import Situation
from agenthub.core.plan import Chooser, Model, Pause, PauseKind, Step
from agenthub.core.results import Result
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

    async def call(self, position: int, step: Step, approved: Pause | None = None, code: str | None = None) -> Called:
        """Validate, resolve, check the grant, get approval, journal, perform, verify, and journal again."""
        proposal = self.registry.propose(step, self.situation)
        action, prepared = proposal.action, proposal.prepared
        if isinstance(prepared, Refused):
            self.entry.call_refused(position)
            return prepared
        if isinstance(prepared, Ambiguous):
            return self._ask_which(position, step, prepared)
        if paused := self._ask_leave(_Call(position, step, action, proposal.request, prepared), approved, code):
            return paused
        self.entry.call_started(position, action.name, [entity.id for entity in prepared.targets])
        if action.has_effects:
            await self.entry.commit()
        result = await action.perform(proposal.request, prepared, self.situation, self.home, code)
        self.entry.call_finished(position, result)
        return Performed(result, action.has_effects)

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
        if not (risky or ready.needs_code or ready.certainty is Certainty.DOUBTFUL or approved):
            return None
        entity_ids = tuple(entity.id for entity in ready.targets)
        wording = call.action.describe(call.request, ready, self.situation)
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
