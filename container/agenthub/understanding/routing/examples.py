"""Routing by the words that a sentence shares with the examples of the knowledge bases."""

from collections.abc import Iterable

from agenthub.config.agents import Agent
from agenthub.core.text import Words, words
from agenthub.language.vocabulary import Vocabulary

LEAST_LIKENESS = 0.6
COMMON_WEIGHT, CUE_WEIGHT = 0.1, 0.25
"""Of a word such as "the", and of one such as "turn". Else "turn on the fan" would be like "turn on the sprinkler"."""


class Examples:
    def __init__(self, agents: Iterable[Agent]) -> None:
        self._holding: dict[str, list[tuple[str, frozenset[str]]]] = {}
        for agent in agents:
            for own in map(frozenset, map(words, agent.taught)):
                for word in own:
                    self._holding.setdefault(word, []).append((agent.id, own))

    def nearest(self, said: Words, vocabulary: Vocabulary) -> list[str]:
        """Give the agents of the examples that are most like a sentence, if any is like enough."""
        if not self._holding:
            return []

        def weight(word: str) -> float:
            return COMMON_WEIGHT if word in vocabulary.common else CUE_WEIGHT if vocabulary.cues[(word,)] else 1

        shared: dict[tuple[str, frozenset[str]], float] = {}
        weights = {word: weight(word) for word in said}
        for word, own in weights.items():
            for example in {one for form in vocabulary.forms(word) for one in self._holding.get(form, ())}:
                shared[example] = shared.get(example, 0) + own
        whole = sum(weights.values())
        # Dice's coefficient. The first test spares weighing the many examples that share only a small word.
        alike = [
            (round(2 * part / (whole + max(part, sum(map(weight, example)))), 6), key)
            for (key, example), part in shared.items()
            if 2 * part / (whole + part) >= LEAST_LIKENESS
        ]
        best = max([LEAST_LIKENESS, *(likeness for likeness, _ in alike)])
        return sorted({key for likeness, key in alike if likeness == best})
