"""Works out what steps would do, with no effects and no journal."""

from dataclasses import dataclass, replace

from agenthub.actions.definition import Certainty, Prepared, Ready, Refused, Registry
from agenthub.actions.grants import Agents
from agenthub.actions.risk import needs_approval
from agenthub.actions.situation import Situation
from agenthub.config.agents import OUTSIDE_ACTIONS
from agenthub.core.plan import ROUTINE_ACTIONS, Chooser, Step
from agenthub.core.results import Outcome


@dataclass(frozen=True, kw_only=True)
class Preparer:
    registry: Registry
    situation: Situation
    agents: Agents
    chooser: Chooser = Chooser.PERSON
    """Of the steps that no agent chose."""

    def prepare(self, step: Step) -> Prepared:
        """Work out what a step would do, with no effects."""
        if self.registry.get(step.action) is None:
            return Refused(self.situation.language.replies.say("models.not_done"), outcome=Outcome.FAILED)
        return self.registry.propose(step, self.situation_of(step)).prepared

    def routine_targets(self, step: Step) -> set[str] | None:
        """Give a step's targets, if it would run with no question asked."""
        ready = self.prepare(step)
        if not isinstance(ready, Ready) or step.unsure or ready.needs_code or ready.certainty is Certainty.DOUBTFUL:
            return None
        expand = self.situation.index.expand
        return None if self._is_risky(step, ready) else {one.id for entity in ready.targets for one in expand(entity)}

    def _is_risky(self, step: Step, ready: Ready) -> bool:
        return needs_approval(ready, Chooser.MODEL if step.agent else self.chooser, self.situation.config.risk)

    def situation_of(self, step: Step) -> Situation:
        """An agent's step has that agent's limits. If the agent has since been switched off, nothing is left."""
        if step.agent is None and step.action.startswith((*OUTSIDE_ACTIONS, ROUTINE_ACTIONS)):
            # A plugin's or a routine's own sentence, or a script's use of a tool, is no built-in agent's business.
            return replace(self.situation, grant=replace(self.situation.grant, agents=None))
        if step.agent is None:
            return self.situation
        scope = self.agents.scopes.get(step.agent)
        return replace(self.situation, grant=self.situation.grant.through([scope] if scope else []))
