"""Routing by meaning. It may suggest an agent or an entity, and never an action: "on" and "off" embed almost alike."""

import asyncio
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from agenthub.config.agents import Agent
from agenthub.core.traces import Usage
from agenthub.home.index import HomeIndex
from agenthub.home.link import HomeLink
from agenthub.search.embeddings import Embedder

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

LEAST_SIMILARITY = 0.35
"""With the default model, unrelated sentences stay below about 0.3, and hints such as "I am sweating" lie above."""
NEAR_THE_BEST = 0.08
MOST_AGENTS, MOST_ENTITIES = 2, 4
MOST_NAMES = 5000
"""Of a larger home, only this many names are embedded."""
BATCH = 16
LONGEST_TEXT = 500
CHECK_INTERVAL_S = 2
RETRY_S = 60


class _Table:
    """Texts, the ids that each stands for, and their vectors."""

    def __init__(self) -> None:
        self._ids: list[list[str]] = []
        self._vectors: dict[str, NDArray[float32]] = {}
        self._matrix: NDArray[float32] | None = None

    async def fill(self, texts: dict[str, list[str]], embedder: Embedder) -> bool:
        # A hub without embeddings never pays for numpy.
        import numpy  # noqa: PLC0415

        missing = [text for text in texts if text not in self._vectors]
        for start in range(0, len(missing), BATCH):
            vectors = await embedder.embed(batch := missing[start : start + BATCH], [])
            if vectors is None:
                return False
            self._vectors.update(zip(batch, vectors, strict=True))
        self._vectors = {text: self._vectors[text] for text in texts}
        self._ids, self._matrix = list(texts.values()), numpy.stack([*self._vectors.values()]) if texts else None
        return True

    def nearest(self, vector: "NDArray[float32]", most: int) -> list[str]:
        if self._matrix is None:
            return []
        scores = self._matrix @ vector
        least = max(LEAST_SIMILARITY, float(scores.max()) - NEAR_THE_BEST)
        ids = (key for at in (-scores).argsort()[: most * 4] if scores[at] >= least for key in self._ids[at])
        return list(dict.fromkeys(ids))[:most]


class Meanings:
    def __init__(self, embedder: Embedder, agents: Iterable[Agent]) -> None:
        self._embedder = embedder
        self._examples: dict[str, list[str]] = {}
        for agent in agents:
            for text in filter(None, (agent.description, *agent.examples, *agent.taught, *agent.intent_patterns)):
                self._examples.setdefault(text, []).append(agent.id)
        self._agents, self._entities = _Table(), _Table()

    async def nearest(self, text: str, usage: list[Usage]) -> tuple[Sequence[str], Sequence[str]]:
        """Give the ids of the agents and the entities that are closest. Until the model is loaded there are none."""
        vectors = await self._embedder.embed([text[:LONGEST_TEXT]], usage)
        if vectors is None:
            return (), ()
        return self._agents.nearest(vectors[0], MOST_AGENTS), self._entities.nearest(vectors[0], MOST_ENTITIES)

    async def keep_current(self, link: HomeLink) -> None:
        await self._embedder.ready()
        while not await self._agents.fill(self._examples, self._embedder):  # noqa: ASYNC110
            await asyncio.sleep(RETRY_S)
        digest = None
        while True:
            if (index := link.index) is not None and (latest := index.digest) != digest:
                digest = latest if await self._entities.fill(_names(index), self._embedder) else None
                await asyncio.sleep(0 if digest else RETRY_S)
            await asyncio.sleep(CHECK_INTERVAL_S)


def _names(index: HomeIndex) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for entity in index.exposed():
        for name in entity.names:
            if name in names or len(names) < MOST_NAMES:
                names.setdefault(name, []).append(entity.id)
    return names
