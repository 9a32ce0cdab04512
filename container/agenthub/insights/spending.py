"""Figures on requests to models: tokens, speed and cost."""

import sqlite3
from collections import Counter

from agenthub.core.plan import Model
from agenthub.insights.windows import Chart, Window, mean

_TIMED = "FILTER (WHERE first_token_ms NOT NULL AND failure IS NULL AND completion_tokens)"
_SUMS = f"""
    SELECT model, count(*) AS calls, count(nullif(failure, 'cancelled')) AS failed_calls,
        count(*) FILTER (WHERE cost_usd IS NULL AND failure IS NULL) AS unpriced_calls,
        sum(prompt_tokens) AS prompt_tokens, sum(completion_tokens) AS completion_tokens, total(cost_usd) AS cost_usd,
        total(duration_ms) AS duration_ms, count(first_token_ms) AS streamed, total(first_token_ms) AS first_token_ms,
        total(completion_tokens) {_TIMED} AS timed_tokens, total(duration_ms - first_token_ms) {_TIMED} AS writing_ms
    FROM model_calls INDEXED BY model_calls_by_model WHERE at >= ? GROUP BY model"""


class TokenFigures(Model):
    calls: int
    failed_calls: int
    unpriced_calls: int
    """Those that were answered at a price that is not known, and so are not in the cost."""
    prompt_tokens: int
    completion_tokens: int
    cost_usd: float
    avg_latency_ms: float | None
    avg_ttft_ms: float | None
    """Until the first piece of text or of a tool call."""
    avg_tps: float | None
    """Completion tokens for each second after that."""


class TokenReport(Chart, TokenFigures):
    models: dict[str, TokenFigures]


def token_report(db: sqlite3.Connection, window: Window) -> TokenReport:
    series = {
        "Cost (USD)": "total(cost_usd)",
        "Prompt tokens": "coalesce(sum(prompt_tokens), 0)",
        "Completion tokens": "coalesce(sum(completion_tokens), 0)",
    }
    chart = window.chart(db, "model_calls WHERE 1", series)
    models = {sums.pop("model"): Counter[str](sums) for sums in map(dict, db.execute(_SUMS, (window.since,)))}
    return TokenReport(
        **dict(chart),
        **dict(_figures(sum(models.values(), Counter()))),
        models={model: _figures(sums) for model, sums in models.items()},
    )


def _figures(sums: Counter[str]) -> TokenFigures:
    return TokenFigures(
        **{key: sums[key] for key in TokenFigures.model_fields if not key.startswith("avg_")},
        avg_latency_ms=mean(sums["duration_ms"], sums["calls"]),
        avg_ttft_ms=mean(sums["first_token_ms"], sums["streamed"]),
        avg_tps=mean(1000 * sums["timed_tokens"], sums["writing_ms"]),
    )
