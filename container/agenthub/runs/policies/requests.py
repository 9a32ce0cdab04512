"""The policies that edit a request: its instructions, its parameters and its tools."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from agenthub.actions.definition import Action
from agenthub.actions.grants import Scope
from agenthub.config.agents import Agent
from agenthub.config.limits import Limits
from agenthub.config.policies import RequestParams, SystemPrompt, Tools, ToolSelection
from agenthub.core.plan import DEFER
from agenthub.core.traces import Usage
from agenthub.llm.messages import Prompt
from agenthub.search.embeddings import Embedder
from agenthub.understanding.routing.clues import Clues
from agenthub.understanding.routing.meanings import LONGEST_TEXT
from agenthub.understanding.routing.routes import likeliest


def instructed(team: Sequence[Agent], policy: SystemPrompt | None) -> Sequence[Agent]:
    if policy is None:
        return team
    own = [one.prompt for one in team] if policy.mode == "append" else []
    return [team[0].model_copy(update={"prompt": "\n".join(filter(None, (*own, policy.text)))})]


def with_params(prompt: Prompt, policy: RequestParams | None) -> Prompt:
    if policy is None:
        return prompt
    values: dict[str, Any] = policy.model_dump(
        include={"temperature", "max_tokens", "reasoning_effort"}, exclude_none=True
    )
    if limit := policy.max_tokens_limit:
        values["max_tokens"] = min(values.get("max_tokens") or prompt.max_tokens or limit, limit)
    values.update(dict.fromkeys(policy.blocked))
    return replace(prompt, **values)


class WithTools(Scope):
    """An agent's scope under a tool policy. The reading of calls asks it too, so a tool's name cannot be guessed."""

    def __init__(self, agent: Agent, policy: Tools) -> None:
        super().__init__(agent.limits)
        # "Later" is no tool of its own: it is a field of the tools that are allowed.
        allowed = None if policy.allow is None else (*policy.allow, DEFER)
        self._allowed, self._blocked = Scope(Limits(actions=allowed)), Scope(Limits(actions=policy.block))

    def has(self, action: str) -> bool:
        return super().has(action) and self._allowed.has(action) and not self._blocked.has(action)


async def selected(
    actions: Sequence[Action[Any]],
    clues: Clues,
    policy: ToolSelection | None,
    embedder: Embedder | None,
    usage: list[Usage],
) -> Sequence[Action[Any]]:
    """Keep the actions in their order, so that a provider can cache the prompt's head."""
    if policy is None or len(actions) <= policy.top_k:
        return actions
    best = likeliest(actions, clues, policy.top_k)
    if policy.method == "meaning" and embedder:
        texts = [clues.sentence.text, *(f"{one.name}: {one.description}" for one in actions)]
        if (vectors := await embedder.embed([text[:LONGEST_TEXT] for text in texts], usage)) is not None:
            best = [actions[at] for at in (-(vectors[1:] @ vectors[0])).argsort(kind="stable")[: policy.top_k]]
    names = {one.name for one in best}
    return [one for one in actions if one.name in names]
