"""Models for a comparison: held to a limit that no config lifts, and asked the same thing only once."""

from collections.abc import AsyncGenerator, Collection
from dataclasses import astuple, dataclass, field, replace
from hashlib import sha256

from agenthub.config.profiles import ModelUse
from agenthub.core.traces import Usage
from agenthub.llm.endpoints import Endpoint, prefix_of
from agenthub.llm.messages import Completion, ModelError, Prompt
from agenthub.llm.models import Models


@dataclass
class Answers:
    known: dict[bytes, tuple[Completion | ModelError, list[Usage]]] = field(default_factory=dict)
    requests: list[Usage] = field(default_factory=list)
    """Those that were really made."""


class SharingModels(Models):
    """With one answer to one request, a model's whims and faults do not pass for a difference between two configs."""

    def __init__(self, models: Models, answers: Answers, limit: ModelUse, in_the_cloud: Collection[str]) -> None:
        vars(self).update(vars(models))
        self._answers, self._limit, self._in_the_cloud = answers, limit, in_the_cloud

    def allows(self, model: str) -> bool:
        is_local = self.is_local(model) and model not in self._in_the_cloud
        return super().allows(model) and (self._limit == "any" or (self._limit == "local" and is_local))

    async def stream(self, prompt: Prompt, usage: list[Usage]) -> AsyncGenerator[str | Completion, None]:
        """`usage` gets what the answer took, also if it was known."""
        ends = [(one, astuple(self._endpoints.get(prefix_of(one), Endpoint()))) for one in self.in_turn(prompt.model)]
        # A default of 15 and a stored 15.0 are written differently.
        plain = replace(prompt, model=None, deadline=0, timeout_s=float(prompt.timeout_s))
        key = sha256(ascii((ends, plain)).encode()).digest()
        if key not in self._answers.known:
            self._answers.known[key] = await self._ask(prompt)
        answer, used = self._answers.known[key]
        usage += used
        if isinstance(answer, ModelError):
            raise ModelError(answer.failure, str(answer))
        yield answer.text
        yield answer

    async def _ask(self, prompt: Prompt) -> tuple[Completion | ModelError, list[Usage]]:
        used: list[Usage] = []
        try:
            (completion,) = [one async for one in super().stream(prompt, used) if isinstance(one, Completion)]
        except ModelError as error:
            # A new one, since the traceback would keep the whole turn in memory.
            return ModelError(error.failure, str(error)), used
        finally:
            self._answers.requests += used
        return completion, used
