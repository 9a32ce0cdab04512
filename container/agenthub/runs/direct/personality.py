"""Tries out a personality."""

import asyncio
from dataclasses import dataclass

from agenthub.config.agents import GENERAL_AGENT
from agenthub.config.models import PersonalityConfig
from agenthub.core.errors import RejectedError
from agenthub.llm.accounts import CAUSES, TRIAL_TIMEOUT_S
from agenthub.llm.messages import Message, ModelError, Prompt
from agenthub.runs.agents.prompts import preamble
from agenthub.runs.turns import Turns
from agenthub.wording.cleaning import clean
from agenthub.wording.rewriting import rewritten

_LAMP = "Desk Lamp"
_PLAIN = f"Turned on {_LAMP}."


@dataclass(frozen=True, kw_only=True)
class Sample:
    answer: str
    plain: str
    """A reply from a template."""
    rewritten: str | None
    """What is spoken in its place, if rewriting is on."""


async def sample_of(personality: PersonalityConfig, question: str, turns: Turns) -> Sample:
    """The general agent's model answers with no tools and no word of the home, so nothing can happen."""
    lineup = turns.lineup
    agent, models = lineup.agents.all[GENERAL_AGENT], lineup.orchestrator.models
    if not models.has(agent.model):
        raise RejectedError("This needs a model. Set up a provider, and leave Local only off.")
    system = f"{preamble(lineup.config.model_copy(update={'personality': personality}))}\n{agent.prompt}".strip()
    prompt = Prompt(
        messages=(Message("system", system), Message("user", question)),
        model=agent.model,
        temperature=agent.temperature,
        max_tokens=agent.max_tokens,
        reasoning_effort=agent.reasoning_effort,
        timeout_s=agent.timeout_s,
        deadline=asyncio.get_running_loop().time() + TRIAL_TIMEOUT_S,
    )
    try:
        completion = await models.complete(prompt, [])
    except ModelError as error:
        raise RejectedError(CAUSES[error.failure]) from error
    again = None
    if personality.rewrite.enabled:
        english = await turns.languages.first_of("en")
        again = await rewritten(_PLAIN, [_LAMP], config=personality, language=english, models=models, usage=[])
    return Sample(answer=clean(completion.text), plain=_PLAIN, rewritten=again)
