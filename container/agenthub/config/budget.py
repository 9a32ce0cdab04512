"""What models may cost, and what those cost that have no list price."""

from pydantic import Field

from agenthub.config.models import ModelName
from agenthub.core.plan import Model


class Price(Model):
    """In US dollars for a million tokens."""

    input: float = Field(ge=0, le=1_000_000)
    output: float = Field(ge=0, le=1_000_000)


class BudgetConfig(Model):
    daily_usd: float | None = Field(
        default=None, ge=0, le=1_000_000, description="The most that models may cost in a day, in US dollars"
    )
    conversation_usd: float | None = Field(
        default=None, gt=0, le=1_000_000, description="The limit that a new chat or task starts with, in US dollars"
    )
    prices: dict[ModelName, Price] = Field(default_factory=dict, description="By model; these outrank list prices")
