"""The knowledge bases as an operator sees them: beside the built-in agents' own examples, and each as a map."""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from agenthub.config.agents import CUSTOM_PREFIX, agents_of
from agenthub.config.document import Config
from agenthub.config.knowledge import BUILT_IN_BASE, KnowledgeBase
from agenthub.config.versions import hash_of
from agenthub.runs.turns import Turns
from agenthub.search.embeddings import Embedder
from agenthub.search.projection import Projection, by_vectors, by_words

MOST_MAPS_KEPT = 4
_BUILT_IN = "The built-in agents' own examples. They count only with an embedding model."


@dataclass(frozen=True, slots=True)
class Map:
    revision: str
    model: str | None
    """Whose embeddings it shows. Without one, it shows words."""
    examples: list[tuple[str, str]]
    projection: Projection


def bases_of(config: Config) -> dict[str, KnowledgeBase]:
    own = {key: one.examples for key, one in agents_of(config.agents).items() if not one.is_custom}
    # An agent's examples are not held to the limits of a base.
    built_in = KnowledgeBase.model_construct(description=_BUILT_IN, labels=own)
    return {BUILT_IN_BASE: built_in, **config.knowledge_bases}


@dataclass(frozen=True)
class Knowledge:
    turns: Turns
    embedding: Callable[[], tuple[str, Embedder] | None]
    """The model's name, and what embeds with it."""
    _maps: dict[str, Map] = field(default_factory=dict)
    _drawing: asyncio.Lock = field(default_factory=asyncio.Lock)

    def label_for(self, typed: str) -> str:
        """Take "Light" for `light-agent`, and "Gardener" for `custom-gardener`."""
        key, agents = "-".join(typed.lower().split()), self.turns.lineup.agents.all
        return next((one for one in (key, f"{key}-agent", CUSTOM_PREFIX + key) if one in agents), key)

    def idle_labels(self, base: KnowledgeBase) -> Iterator[tuple[str, str]]:
        """Give each label that no sentence can be routed to, and why."""
        agents = self.turns.lineup.agents
        for label in base.labels:
            if label not in agents.by_id:
                yield label, "this agent is switched off" if label in agents.all else "there is no such agent now"

    async def map_of(self, base: KnowledgeBase) -> Map:
        """By words, while there is no embedding model or it cannot answer."""
        examples = base.examples
        texts = [text for _, text in examples]
        async with self._drawing:
            if texts and (embedding := self.embedding()):
                model, embedder = embedding
                if known := self._maps.get(revision := _revision(model, examples)):
                    return known
                if (vectors := await embedder.embed(texts, [])) is not None:
                    return self._kept(Map(revision, model, examples, await asyncio.to_thread(by_vectors, vectors)))
            known = self._maps.get(revision := _revision(None, examples))
            return known or self._kept(Map(revision, None, examples, await asyncio.to_thread(by_words, texts)))

    def _kept(self, drawn: Map) -> Map:
        self._maps[drawn.revision] = drawn
        for old in list(self._maps)[:-MOST_MAPS_KEPT]:
            del self._maps[old]
        return drawn


def _revision(model: str | None, examples: list[tuple[str, str]]) -> str:
    return hash_of([model, [[label, text] for label, text in examples]])
