"""What a trial has found so far."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from statistics import median
from typing import Self

from pydantic import Field

from agenthub.core.logs import REDACTED
from agenthub.core.plan import Model
from agenthub.core.text import searchable
from agenthub.core.traces import Usage
from agenthub.insights.replays.comparing import Comparison, Side
from agenthub.insights.replays.fates import Aspect, Fate
from agenthub.insights.replays.reading import Spending
from agenthub.insights.replays.samples import Sample

MOST_CHANGES = 500


class Changed(Model):
    """Turns with the same words that change in the same way. All but the count are of the latest."""

    replay_id: str
    trace_id: str
    text: str
    said_at: datetime
    area_id: str | None
    count: int
    aspects: list[Aspect]
    before: Fate
    after: Fate
    unasked: str | None = Field(description="Why a model that would decide was not asked")

    def without_words(self) -> Self:
        fates = {"before": self.before.without_words(), "after": self.after.without_words()}
        return self.model_copy(update={"text": REDACTED, **fates})


class Figures(Spending):
    """The calls, tokens and cost are what this config would use for the turns for which models were asked."""

    paths: dict[str, int]
    understood: int = Field(description="Turns that would be done, answered or asked about")
    own_ms: float | None = Field(description="The median of the hub's own time to understand a turn")
    model_ms: float | None = Field(description="The median of the time that a turn waits for models")
    model_failures: int


@dataclass
class _Measures:
    paths: Counter[str] = field(default_factory=Counter)
    outcomes: Counter[str | None] = field(default_factory=Counter)
    own_ms: list[float] = field(default_factory=list)
    model_ms: list[float] = field(default_factory=list)
    spending: Counter[str] = field(default_factory=Counter)
    failures: int = 0

    def add(self, side: Side) -> None:
        self.paths[side.fate.path] += 1
        self.outcomes[side.fate.outcome] += 1
        self.own_ms.append(side.own_ms)
        self.failures += bool(side.fate.model_failure)
        if side.usage:
            self.spending.update(dict(spending_of(list(side.usage))))
        if side.usage and not side.fate.model_failure:
            self.model_ms.append(sum(one.duration_ms for one in side.usage))

    def figures(self) -> Figures:
        return Figures(
            **self.spending,
            paths=self.paths,
            understood=sum(self.outcomes[one] for one in ("done", "answered", "asked")),
            own_ms=round(median(self.own_ms), 2) if self.own_ms else None,
            model_ms=round(median(self.model_ms), 1) if self.model_ms else None,
            model_failures=self.failures,
        )


@dataclass
class Tally:
    compared: int = 0
    changed: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    unasked: Counter[str] = field(default_factory=Counter)
    aspects: Counter[str] = field(default_factory=Counter)
    before: _Measures = field(default_factory=_Measures)
    after: _Measures = field(default_factory=_Measures)
    _changes: dict[tuple[str, str], Changed] = field(default_factory=dict)

    @property
    def done(self) -> int:
        return self.compared + self.left_out.total()

    @property
    def changes(self) -> list[Changed]:
        """Those in which something else would be done come first, and then the commonest."""
        deeds = {"outcome", "plan", "targets"}
        return sorted(self._changes.values(), key=lambda one: (deeds.isdisjoint(one.aspects), -one.count))

    def add(self, sample: Sample, found: Comparison) -> None:
        self.compared += 1
        self.before.add(found.before)
        self.after.add(found.after)
        self.unasked.update(filter(None, [found.unasked]))
        before, after = found.fates
        if not (aspects := before.differences(after)):
            return
        self.changed += 1
        self.aspects.update(aspects)
        key = searchable(sample.turn.text), repr((before.aspects(), after.aspects()))
        if known := self._changes.get(key):
            self._changes[key] = known.model_copy(update={"count": known.count + 1})
        elif len(self._changes) < MOST_CHANGES:
            self._changes[key] = Changed(
                replay_id=sample.id,
                trace_id=str(sample.row),
                text=sample.turn.text,
                said_at=datetime.fromtimestamp(sample.at, UTC),
                area_id=sample.turn.principal.area_id,
                count=1,
                aspects=aspects,
                before=before,
                after=after,
                unasked=found.unasked,
            )


def spending_of(usage: list[Usage]) -> Spending:
    return Spending(
        model_calls=len(usage),
        prompt_tokens=sum(one.prompt_tokens for one in usage),
        completion_tokens=sum(one.completion_tokens for one in usage),
        cost_usd=sum(one.cost_usd or 0 for one in usage),
        unpriced_calls=sum(one.cost_usd is None and not one.failure for one in usage),
    )
