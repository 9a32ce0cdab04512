"""Knowledge bases: named sets of example sentences, each labelled with the agent that such a sentence is for."""

from collections.abc import Mapping
from typing import Annotated, TypeAlias

from pydantic import AfterValidator, Field, StringConstraints

from agenthub.config.agents import Agent, AgentId
from agenthub.config.models import Slug
from agenthub.core.plan import Model
from agenthub.core.text import words

BUILT_IN_BASE = "built-in"
"""The name under which the built-in agents' own examples are shown."""
LONGEST_SENTENCE_CHARS = 300
MOST_SENTENCES = 1000
"""In all bases together. Every version of the config holds them all."""


def _tidied(sentences: tuple[str, ...]) -> tuple[str, ...]:
    """A pasted list has blank lines and repeats."""
    kept: dict[tuple[str, ...], str] = {}
    for number, sentence in enumerate(sentences, 1):
        if text := " ".join(sentence.replace("\ufeff", "").split()):
            if not (said := words(text)):
                raise ValueError(f"sentence {number} holds no word")
            kept.setdefault(said, text)
    return tuple(kept.values())


Sentences: TypeAlias = Annotated[
    tuple[Annotated[str, StringConstraints(max_length=LONGEST_SENTENCE_CHARS)], ...],
    Field(max_length=MOST_SENTENCES),
    AfterValidator(_tidied),
]


class KnowledgeBase(Model):
    description: str = Field(default="", max_length=300)
    enabled: bool = Field(default=True, description="Off, routing leaves its sentences out")
    labels: dict[AgentId, Sentences] = Field(default_factory=dict, description="Sentences, by the agent they are for")

    @property
    def examples(self) -> list[tuple[str, str]]:
        """Each label and sentence."""
        return [(label, text) for label, texts in self.labels.items() for text in texts]


def _within_limits(bases: dict[str, KnowledgeBase]) -> dict[str, KnowledgeBase]:
    if BUILT_IN_BASE in bases:
        raise ValueError(f"the name {BUILT_IN_BASE} is taken")
    if sum(len(one.examples) for one in bases.values()) > MOST_SENTENCES:
        raise ValueError(f"together they may hold at most {MOST_SENTENCES} sentences")
    return bases


KnowledgeBases: TypeAlias = Annotated[dict[Slug, KnowledgeBase], AfterValidator(_within_limits)]


def taught(agents: Mapping[str, Agent], bases: Mapping[str, KnowledgeBase]) -> list[Agent]:
    """Give each agent the sentences that are labelled with it. Those of an agent that is gone count for nothing."""
    enabled = [one for one in bases.values() if one.enabled]
    return [
        agent.model_copy(update={"taught": tuple(text for one in enabled for text in one.labels.get(key, ()))})
        for key, agent in agents.items()
    ]
