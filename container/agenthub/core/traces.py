"""Traces: how a turn came to its answer."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum

from pydantic import Field, JsonValue

from agenthub.core.plan import Model


class Path(StrEnum):
    """What understood a turn."""

    ANSWER = "answer"
    """It answered an open question."""
    LOCAL = "local"
    CACHE = "cache"
    MODEL = "model"
    SCHEDULE = "schedule"
    """Nothing was said: its time had come."""
    ADMIN = "admin"
    """Nothing was said: the administrator filled in a form."""
    SCRIPT = "script"
    """Nothing was said: a program sent a script, or called one action."""


class Usage(Model):
    """One request to one model, whether or not it succeeded."""

    model: str
    duration_ms: float
    prompt_tokens: int = 0
    cached_tokens: int = 0
    """Those of the prompt's that the provider read from its cache."""
    completion_tokens: int = 0
    cost_usd: float | None = None
    """None if the model's price is not known."""
    failure: str | None = None
    first_token_ms: float | None = None
    """Until the first piece of text or of a tool call. None if none came."""


class Span(Model):
    name: str
    start_ms: float
    duration_ms: float
    details: dict[str, JsonValue] = Field(default_factory=dict)


@dataclass
class Trace:
    """Filled in as the turn goes."""

    path: Path = Path.LOCAL
    agents: list[str] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    usage: list[Usage] = field(default_factory=list)
    action_hit: bool | None = None
    """None if that cache was not asked."""
    routing_hit: bool | None = None
    rewritten: bool | None = None
    """False if the plain reply was kept, and None if no rewrite was wanted."""
    model_failure: str | None = None
    """Why no model answered."""
    _started: float = field(default_factory=time.perf_counter)
    _owed: list[tuple[Span, Callable[[], dict[str, JsonValue]]]] = field(default_factory=list)

    @property
    def elapsed_ms(self) -> float:
        return round((time.perf_counter() - self._started) * 1000, 2)

    @contextmanager
    def span(self, name: str, **details: JsonValue) -> Iterator[dict[str, JsonValue]]:
        """Time a block, which may add to the details."""
        start_ms = self.elapsed_ms
        try:
            yield details
        finally:
            duration_ms = round(self.elapsed_ms - start_ms, 2)
            self.spans.append(Span(name=name, start_ms=start_ms, duration_ms=duration_ms, details=details))

    def add_later(self, details: Callable[[], dict[str, JsonValue]]) -> None:
        """Add to the last span's details at `settle`, so that no effect waits while they are worked out."""
        self._owed.append((self.spans[-1], details))

    def settle(self) -> None:
        while self._owed:
            span, details = self._owed.pop()
            span.details.update(details())
