"""The tools that a chat's own page performs, as one agent's model is offered them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from agenthub.config.agents import Agent
from agenthub.core.plan import CLIENT_ACTIONS, Step
from agenthub.llm.messages import Tool, ToolCall
from agenthub.runs.agents.tools import BadCallError, arguments_of
from agenthub.runs.run import Run


@dataclass(frozen=True)
class ClientTools:
    run: Run
    lead: Agent

    @property
    def by_action(self) -> dict[str, Tool]:
        """A run that keeps coming back for more gets none."""
        run = self.run
        if not (writing := run.entry.writing) or len(run.outputs) >= self.lead.max_iterations:
            return {}
        if run.redo and run.redo.told:
            return {}
        return {CLIENT_ACTIONS + one.name: replace(one, name=f"client_{one.name}") for one in writing.client_tools}

    def action_of(self, call: ToolCall) -> str | None:
        return next((action for action, tool in self.by_action.items() if tool.name == call.name), None)

    def ask_for(self, calls: Sequence[ToolCall]) -> bool:
        """Tell whether the run now waits. The page is asked for one thing at a time, after the other calls."""
        actions = list(map(self.action_of, calls))
        if not (all(actions) and (action := actions[0])):
            return False
        try:
            self.run.ask_client(Step(action=action, args=arguments_of(calls[0]), agent=self.lead.id))
        except (BadCallError, ValueError):
            return False
        return True
