"""Sends orders to devices together, and watches for a bounded time what becomes of them."""

import asyncio
import json
import logging
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from pydantic import JsonValue

from agenthub.core.errors import HomeUnreachableError
from agenthub.core.results import Status, TargetResult
from agenthub.home.connection import CommandError
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.skills.devices.orders import Order

_LOGGER = logging.getLogger(__name__)

MOST_CALLS_PER_ORDER = 32
"""Up to this many entities each get a call of their own, so that one's error is not taken for another's."""


@dataclass(slots=True)
class _Job:
    before: Entity
    order: Order
    accepted: bool = False
    refusal: Status | None = None

    def status(self, now: Entity | None, *, final: bool) -> Status | None:
        """Say what became of the order, or None if it is too early to tell."""
        order, before = self.order, self.before
        if now is None or not now.available:
            return self.refusal or (Status.UNCONFIRMED if final else None)
        if now.state == "jammed" and (final or self.refusal is Status.FAILED or before.state != "jammed"):
            return Status.JAMMED
        reached = order.reached is not None and order.reached(now)
        unchanged = reached and order.reached is not None and order.reached(before)
        if self.refusal and (unchanged or not reached or order.optimistic):
            return self.refusal
        if order.optimistic and not self.accepted:
            return Status.UNCONFIRMED if final else None
        if order.reached is None or now.attributes.get("assumed_state"):
            return Status.SENT if self.accepted else Status.UNCONFIRMED if final else None
        if reached:
            return Status.DONE if not unchanged else Status.ALREADY if self.accepted or final else None
        if order.underway and order.underway(now):
            heard = self.accepted or not order.underway(before)
            return Status.UNDERWAY if final or (heard and not order.patient) else None
        return Status.UNCONFIRMED if final else None


async def drive(
    home: Home, orders: Sequence[tuple[Entity, Order]], timeout_s: float, code: str | None = None
) -> list[TargetResult]:
    jobs = [_Job(entity, order) for entity, order in orders]
    news = asyncio.Event()
    with home.watch((job.before.id for job in jobs), news.set):
        calls = [asyncio.create_task(_call(home, batch, code, news)) for batch in _batches(jobs)]
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(timeout_s):
                    while not all(job.status(home.index.entity(job.before.id), final=False) for job in jobs):
                        await news.wait()
                        news.clear()
        finally:
            # This ends our waiting only. Home Assistant finishes a call that it has begun.
            for call in calls:
                call.cancel()
    return [
        TargetResult(
            entity_id=job.before.id,
            name=job.before.name,
            status=job.status(home.index.entity(job.before.id), final=True) or Status.UNCONFIRMED,
            deed=job.order.deed,
            value=job.order.value,
            service=job.order.service,
            service_data=dict(job.order.data),
        )
        for job in jobs
    ]


def refusal_status(error: CommandError | HomeUnreachableError) -> Status:
    if isinstance(error, HomeUnreachableError):
        return Status.UNKNOWN
    return Status.DENIED if error.reason == "unauthorized" else Status.FAILED


def _batches(jobs: Sequence[_Job]) -> Iterator[list[_Job]]:
    alike: dict[str, list[_Job]] = {}
    for job in jobs:
        alike.setdefault(json.dumps([job.order.service, job.order.data, job.order.needs_code]), []).append(job)
    for group in alike.values():
        size = math.ceil(len(group) / MOST_CALLS_PER_ORDER)
        yield from (group[start : start + size] for start in range(0, len(group), size))


async def _call(home: Home, batch: Sequence[_Job], code: str | None, news: asyncio.Event) -> None:
    order, entity_ids = batch[0].order, [job.before.id for job in batch]
    data: dict[str, JsonValue] = {**order.data, **({"code": code} if code and order.needs_code else {})}
    refusal = None
    try:
        await home.call_service(order.service, entity_ids, data)
    except (CommandError, HomeUnreachableError) as error:
        _LOGGER.warning("%s on %s: %s", order.service, ", ".join(entity_ids), error)
        refusal = refusal_status(error)
    for job in batch:
        job.accepted, job.refusal = refusal is None, refusal
    news.set()
