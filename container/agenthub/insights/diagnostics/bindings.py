"""What a recipe has prepared for each task: its rules, and the embedding model if it may use that."""

import re
from typing import Literal, TypeAlias

from agenthub import __version__
from agenthub.core.errors import InvalidInputError, NotFoundError
from agenthub.insights.diagnostics.trials import Finding, Omitted, Trial
from agenthub.insights.diagnostics.vectors import embedder_of, longest_text
from agenthub.llm.endpoints import prefix_of
from agenthub.understanding.parser import LONGEST_SENTENCE_WORDS
from agenthub.understanding.routing.clues import MOST_WORDS

Task: TypeAlias = Literal["labels", "label-scores", "tokens", "embeddings", "rerank"]

_RULES: dict[str, tuple[Task, str, int | None]] = {
    "agents": ("labels", "routing", MOST_WORDS),
    "agent-scores": ("label-scores", "routing", MOST_WORDS),
    "slots": ("tokens", "parser", LONGEST_SENTENCE_WORDS),
    "personal-data": ("tokens", "flags", None),
    "injections": ("tokens", "flags", None),
    "entities": ("rerank", "routing", MOST_WORDS),
}
"""By name: the task, whose rules they are, and how many words those read."""


class TaskLimits(Finding):
    input_max_chars: int
    input_max_tokens: Omitted[int] = None
    """To rules, a token is a word."""
    max_batch_size: Omitted[int] = None


class Binding(Finding):
    name: str
    recipe: str
    task: Task
    """Its route, under /api/v1/diagnostics/models."""
    state: Literal["loading", "failed", "ready"]
    provider: str
    """`rules`, `onnxruntime`, or the prefix of a provider's model."""
    artifact: str
    repo_id: Omitted[str] = None
    revision: Omitted[str] = None
    """For rules the hub's version, and for a local model the digest of its file."""
    device: Literal["cpu", "remote"]
    precision: Omitted[str] = None
    dimension: Omitted[int] = None
    limits: TaskLimits


def bindings_of(trial: Trial) -> list[Binding]:
    settings = trial.config.diagnostics
    rules = [
        Binding(
            name=name,
            recipe=trial.recipe.key,
            task=task,
            state="ready",
            provider="rules",
            artifact=artifact,
            revision=__version__,
            device="cpu",
            limits=TaskLimits(
                input_max_chars=settings.max_input_chars,
                input_max_tokens=most_words,
                max_batch_size=settings.max_batch_size if task == "rerank" else None,
            ),
        )
        for name, (task, artifact, most_words) in _RULES.items()
    ]
    return [*rules, embedding_binding(trial)] if trial.orchestrator.embedder else rules


def embedding_binding(trial: Trial) -> Binding:
    embedder, settings = embedder_of(trial), trial.config.embeddings
    encoder, is_local = embedder.encoder, settings.source == "local"
    name = settings.local_model if is_local else str(settings.provider_model)
    return Binding(
        name="embeddings",
        recipe=trial.recipe.key,
        task="embeddings",
        state=embedder.state,
        provider="onnxruntime" if is_local else prefix_of(name),
        artifact=name,
        repo_id=name if is_local and re.fullmatch(r"\w[\w.-]*/[\w.-]+", name) else None,
        revision=encoder.revision if encoder else None,
        device="cpu" if is_local else "remote",
        precision=encoder.precision if encoder else None,
        dimension=embedder.dimension,
        limits=TaskLimits(
            input_max_chars=longest_text(trial),
            input_max_tokens=encoder.most_tokens if encoder else None,
            max_batch_size=trial.config.diagnostics.max_batch_size,
        ),
    )


def binding_named(name: str, task: Task, trial: Trial) -> Binding:
    """No other stands in for one that the recipe lacks."""
    known = {one.name: one for one in bindings_of(trial)}
    if (binding := known.get(name)) is None:
        there = ", ".join(key for key, one in known.items() if one.task == task) or "none"
        raise NotFoundError(f"The recipe {trial.recipe.key} has no such binding. For {task} it has: {there}.")
    if binding.task != task:
        raise InvalidInputError(f"binding: {name} is for {binding.task}, and not for {task}")
    return binding
