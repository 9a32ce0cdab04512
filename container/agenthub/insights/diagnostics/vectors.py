"""Embeddings and similarity, from the model that a recipe's turns use."""

import asyncio
from collections.abc import Sequence
from typing import TYPE_CHECKING

from agenthub.core.errors import UnavailableError
from agenthub.insights.diagnostics.trials import Trial, past_the_limit
from agenthub.search.embeddings import Embedder
from agenthub.understanding.routing.meanings import LONGEST_TEXT

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray


def embedder_of(trial: Trial) -> Embedder:
    if embedder := trial.orchestrator.embedder:
        return embedder
    if trial.config.embeddings.source == "off":
        why = "There is no embedding model. Set embeddings.source to local or provider."
    else:
        why = f"The recipe {trial.recipe.key}, or models.local_only, keeps texts away from the provider of embeddings."
    raise UnavailableError(why, case="NO_EMBEDDING_MODEL")


def longest_text(trial: Trial) -> int:
    """A provider gets no more than a turn sends it. If it refused a text, turns would go without it for a while."""
    limit = trial.config.diagnostics.max_input_chars
    return min(limit, LONGEST_TEXT) if trial.config.embeddings.source == "provider" else limit


async def vectors_of(field: str, texts: Sequence[str], trial: Trial) -> "NDArray[float32]":
    """Give a unit vector for each text. One that the model would read only the start of is refused."""
    embedder, limit = embedder_of(trial), longest_text(trial)
    if any(len(text) > limit for text in texts):
        raise past_the_limit(field, limit, "characters")
    if encoder := embedder.encoder:
        cuts = map(encoder.is_cut, texts)
        if await asyncio.to_thread(any, cuts):
            raise past_the_limit(field, encoder.most_tokens, "tokens")
    if (vectors := await embedder.embed(texts, [])) is None:
        why = "has failed. The hub's log tells why" if embedder.state == "failed" else "is still loading"
        raise UnavailableError(f"The embedding model {why}.", case="MODEL_NOT_READY")
    return vectors


async def similarities(field: str, text: str, others: Sequence[str], trial: Trial) -> list[float]:
    """Give the cosine between a text and each of the others."""
    vectors = await vectors_of(field, [text, *others], trial)
    return [round(float(one), 6) for one in (vectors[1:] @ vectors[0]).clip(-1, 1)]
