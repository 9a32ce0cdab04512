"""Applies a turn's policies to each request of one team of agents. With none bound, it changes nothing."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from agenthub.actions.definition import Action
from agenthub.actions.profiles import Selection
from agenthub.config.agents import GENERAL_AGENT, Agent
from agenthub.config.policies import Policies
from agenthub.core.traces import Trace
from agenthub.llm.messages import Message, Prompt, ToolCall
from agenthub.runs.agents.prompts import PromptInputs
from agenthub.runs.agents.tools import BadCallError, arguments_of
from agenthub.runs.policies.compression import GONE, RECALL, Recovery, compress
from agenthub.runs.policies.guards import Guards
from agenthub.runs.policies.requests import instructed, selected, with_params
from agenthub.search.embeddings import Embedder
from agenthub.understanding.routing.clues import Clues
from agenthub.understanding.routing.routes import Route


@dataclass(frozen=True, kw_only=True)
class Shaper:
    profiles: Selection
    embedder: Embedder | None
    """Only if the profiles allow it."""
    recovery: Recovery
    trace: Trace

    def policies(self, team: Sequence[Agent]) -> Policies:
        return self.profiles.policies([one.id for one in team])

    def fixed_reply(self, route: Route) -> str | None:
        policy = self.policies(route.agents[:1]).fast_response
        return policy.message if policy else None

    async def offered(self, route: Route, clues: Clues) -> Sequence[Action[Any]]:
        policy = self.policies(route.agents).tool_selection
        return await selected(route.actions, clues, policy, self.embedder, self.trace.usage)

    def messages(
        self, inputs: PromptInputs, route: Route, notes: Sequence[str], exchange: Sequence[Message]
    ) -> tuple[Message, ...]:
        policies = self.policies(route.agents)
        if policies.memory or not self.profiles.has_agent(GENERAL_AGENT):
            inputs = replace(inputs, memories=())
        team = instructed(route.agents, policies.system_prompt)
        system, *history, request = inputs.messages(team, route.candidates, notes)
        if policy := policies.context_compression:
            compressed = compress(history, exchange, inputs.text, policy)
            self.recovery.note(compressed, recoverable=policy.recovery)
            history, exchange = compressed.history, compressed.exchange
        return (system, *history, request, *exchange)

    def finished(self, prompt: Prompt, route: Route) -> Prompt:
        policies = self.policies(route.agents)
        tools = (*prompt.tools, RECALL) if policies.context_compression and self.recovery.originals else prompt.tools
        return replace(with_params(prompt, policies.request_params), tools=tools, headers=policies.header_mutation)

    def guards(self, prompt: Prompt, route: Route, clues: Clues, *, has_read: bool, acted: bool) -> Guards:
        """Figures are checked if the sentence is about the home, or the model has read something for it."""
        policies = self.policies(route.agents)
        is_checked = policies.hallucination and (has_read or clues.is_about_the_home)
        evidence = "\n".join(one.content for one in prompt.messages) if is_checked else None
        return Guards(policies, clues.situation.language, self.trace, evidence, acted)

    def recall(self, call: ToolCall) -> str | None:
        """Give None for a call that asks for something else."""
        if call.name != RECALL.name:
            return None
        with suppress(BadCallError):
            return self.recovery.recall(str(arguments_of(call).get("key")))
        return GONE
