"""The household's daily budget. Every request to a model is admitted and counted here."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo

from agenthub.config.budget import BudgetConfig, Price
from agenthub.core.clock import Clock
from agenthub.core.traces import Usage
from agenthub.llm.messages import Failure, ModelError

LONGEST_DAY_S = 26 * 3600
_SLOT_S = 900
"""Every zone's day begins on a quarter of an hour, so the sums hold when the home's zone becomes known or changes."""
_FREE = Price(input=0, output=0)


@dataclass
class Purse:
    clock: Clock = time.time
    zone: Callable[[], tzinfo] = lambda: UTC
    record: Callable[[Usage, bool], None] = lambda _usage, _urgent: None
    """Is told of every request, and whether a budget depends on its being stored soon."""
    config: BudgetConfig = field(default_factory=BudgetConfig)
    _slots: defaultdict[int, float] = field(default_factory=lambda: defaultdict(float))

    @property
    def today(self) -> tuple[datetime, datetime]:
        """The home's last midnight, and its next."""
        start = datetime.fromtimestamp(self.clock(), self.zone()).replace(
            hour=0, minute=0, second=0, microsecond=0, fold=0
        )
        return start, start + timedelta(days=1)

    @property
    def spent_usd(self) -> float:
        start, end = (moment.timestamp() for moment in self.today)
        return math.fsum(cost for slot, cost in self._slots.items() if start <= slot * _SLOT_S < end)

    @property
    def is_empty(self) -> bool:
        return self.config.daily_usd is not None and self.spent_usd >= self.config.daily_usd

    def restore(self, costs: Iterable[tuple[float, float]]) -> None:
        """Take in stored costs, each after its time."""
        for at, cost in costs:
            self._slots[int(at // _SLOT_S)] += cost

    def admit(self, model: str) -> None:
        """A model whose price is not known may cost anything, so only one that is declared free goes on."""
        if self.is_empty and self.config.prices.get(model) != _FREE:
            raise ModelError(Failure.BUDGET, "Today's budget for models is spent.")

    def charge(self, usage: Usage) -> Usage:
        """Count a request, and give it with the cost that was counted."""
        if price := self.config.prices.get(usage.model):
            cost = (usage.prompt_tokens * price.input + usage.completion_tokens * price.output) / 1e6
            usage = usage.model_copy(update={"cost_usd": cost})
        if usage.cost_usd:
            self.restore([(now := self.clock(), usage.cost_usd)])
            for slot in [slot for slot in self._slots if slot * _SLOT_S < now - LONGEST_DAY_S]:
                del self._slots[slot]
        self.record(usage, bool(usage.cost_usd) and self.config.daily_usd is not None)
        return usage
