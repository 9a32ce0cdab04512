"""Traces."""

from typing import Annotated

from fastapi import Query
from fastapi.responses import StreamingResponse
from pydantic import Field

from agenthub.api.admin.history import Filtering, Listing
from agenthub.api.admin.wire import Body, Done, View, admin
from agenthub.api.catalogue import Route
from agenthub.home.link import HomeLink
from agenthub.insights.export import export
from agenthub.insights.reasons import Why, why
from agenthub.insights.traces import TraceDetail, Traces, TraceSummary


class TracePage(View):
    traces: list[TraceSummary]
    total: int
    page: int
    per_page: int


class Labels(View):
    labels: list[str]
    counts: dict[str, int]


class LabelChange(Body):
    label: str | None = Field(max_length=100)


class Labelled(Done):
    trace_id: str
    label: str | None


def trace_routes(traces: Traces, link: HomeLink) -> list[Route]:
    async def list_traces(query: Annotated[Listing, Query()]) -> TracePage:
        """The turns that fit every filter, newest first."""
        found, total = await traces.page(query.chosen, query.offset, query.per_page)
        return TracePage(traces=found, total=total, page=query.page, per_page=query.per_page)

    async def export_traces(query: Annotated[Filtering, Query()]) -> StreamingResponse:
        """All that fit the filters, as CSV."""
        pieces = await export(traces.records, query.chosen, traces.zone(), redacts=traces.redacts())
        headers = {"Content-Disposition": 'attachment; filename="traces.csv"'}
        return StreamingResponse(pieces, media_type="text/csv", headers=headers)

    async def list_labels() -> Labels:
        """The labels in use, and how many traces have each."""
        counts = await traces.labels()
        return Labels(labels=[*counts], counts=counts)

    async def get_trace(trace_id: str) -> TraceDetail:
        """One turn, with its spans, its requests to models and its calls."""
        return await traces.get(trace_id)

    async def explain(trace_id: str) -> Why:
        """A trace, with how each word was read and what else was weighed."""
        return why(await traces.get(trace_id), link.index)

    async def set_label(trace_id: str, change: LabelChange) -> Labelled:
        """Null or a blank clears it."""
        return Labelled(trace_id=trace_id, label=await traces.set_label(trace_id, change.label or ""))

    return [
        admin("GET", "/traces", list_traces),
        admin("GET", "/traces/export", export_traces),
        admin("GET", "/traces/labels", list_labels),
        admin("GET", "/traces/{trace_id}", get_trace),
        admin("GET", "/traces/{trace_id}/why", explain),
        admin("PUT", "/traces/{trace_id}/label", set_label),
    ]
