"""What one request costs."""

from dataclasses import dataclass


@dataclass
class Meter:
    """Filled in as the provider reports, so that a request which fails later is still counted."""

    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost_usd: float | None = None
