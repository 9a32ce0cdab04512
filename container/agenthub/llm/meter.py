"""What one request costs."""

import time
from dataclasses import dataclass, field

from agenthub.core.traces import Usage


@dataclass
class Meter:
    """Filled in as the provider reports, so that a request which fails later is still counted."""

    prompt_tokens: int = 0
    cached_tokens: int = 0
    completion_tokens: int = 0
    cost_usd: float | None = None
    first_token_ms: float | None = None
    _started: float = field(default_factory=time.perf_counter)

    @property
    def elapsed_ms(self) -> float:
        return round((time.perf_counter() - self._started) * 1000, 2)

    def usage(self, model: str, failure: str | None) -> Usage:
        return Usage(
            model=model,
            duration_ms=self.elapsed_ms,
            prompt_tokens=self.prompt_tokens,
            cached_tokens=self.cached_tokens,
            completion_tokens=self.completion_tokens,
            cost_usd=self.cost_usd,
            failure=failure,
            first_token_ms=self.first_token_ms,
        )
