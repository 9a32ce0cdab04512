"""The household's daily budget, and prices for models that have none."""

from collections.abc import Awaitable, Callable
from datetime import datetime

from pydantic import Field

from agenthub.api.admin.wire import Body, View, admin, write
from agenthub.api.catalogue import Route
from agenthub.config.budget import Price
from agenthub.config.live import LiveConfig
from agenthub.llm.purse import Purse


class Budget(View):
    daily_usd: float | None
    conversation_usd: float | None
    prices: dict[str, Price]
    spent_usd: float
    is_spent: bool
    renews_at: datetime
    unpriced: list[str]
    """Models that answered today at a price that is still not known. The budget does not see them."""


class BudgetChange(Body):
    echoed = ("spent_usd", "is_spent", "renews_at", "unpriced")
    daily_usd: float | None = Field(default=None, strict=True, description="Null removes the limit")
    conversation_usd: float | None = Field(default=None, strict=True, description="For each new chat and task")
    prices: dict[str, Price] = Field(default_factory=dict, description="Replaces all prices")


def budget_routes(purse: Purse, live: LiveConfig, unpriced: Callable[[float], Awaitable[list[str]]]) -> list[Route]:
    async def read() -> Budget:
        """Today's limit and spend. A day is the home's."""
        start, end = purse.today
        return Budget(
            **dict(purse.config),
            spent_usd=purse.spent_usd,
            is_spent=purse.is_empty,
            renews_at=end,
            unpriced=[model for model in await unpriced(start.timestamp()) if model not in purse.config.prices],
        )

    async def change(body: BudgetChange) -> Budget:
        """Change the fields that are sent."""
        await write(live, {name: f"budget.{name}" for name in BudgetChange.model_fields}, body.given())
        return await read()

    return [admin("GET", "/budget", read), admin("PUT", "/budget", change)]
