"""Traces, and the history of the cache's validator."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Query
from pydantic import BaseModel

from agenthub.api.catalogue import Route
from agenthub.core.errors import NotFoundError
from agenthub.core.principal import Permission
from agenthub.runs.agents.validator import Validation, Validator
from agenthub.runs.traces import TraceDetail, Traces, TraceSummary


class TracePage(BaseModel):
    traces: list[TraceSummary]
    total: int
    page: int
    per_page: int


class ValidationHistory(BaseModel):
    history: list[Validation]


def trace_routes(traces: Traces, validator: Callable[[], Validator]) -> list[Route]:
    async def list_traces(
        page: Annotated[int, Query(ge=1, le=1_000_000)] = 1, per_page: Annotated[int, Query(ge=1, le=200)] = 50
    ) -> TracePage:
        """The latest turns, newest first."""
        found, total = await traces.page((page - 1) * per_page, per_page)
        return TracePage(traces=[*found], total=total, page=page, per_page=per_page)

    async def get_trace(trace_id: str) -> TraceDetail:
        """One turn, with its spans and its requests to models."""
        if trace := await traces.get(trace_id):
            return trace
        raise NotFoundError("There is no such trace. It may be older than the retention period.")

    async def validate_cache() -> Validation:
        """Have a model judge the next batch of cached plans now."""
        return await validator().validate()

    async def validation_history() -> ValidationHistory:
        """The latest validations, newest first."""
        return ValidationHistory(history=await validator().history())

    return [
        Route("GET", "/api/admin/traces", Permission.ADMIN, list_traces),
        Route("GET", "/api/admin/traces/{trace_id}", Permission.ADMIN, get_trace),
        Route("POST", "/api/admin/cache/validate", Permission.ADMIN, validate_cache),
        Route("GET", "/api/admin/cache/validate/history", Permission.ADMIN, validation_history),
    ]
