"""Asks an entity for data that its state does not hold."""

import asyncio
from collections.abc import Mapping
from typing import TypeVar

from pydantic import BaseModel, JsonValue, ValidationError

from agenthub.core.errors import HomeUnreachableError
from agenthub.core.results import Status, TargetResult
from agenthub.home.connection import CommandError
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.skills.devices.action import skipped
from agenthub.skills.devices.driving import refusal_status
from agenthub.skills.devices.orders import Skip

M = TypeVar("M", bound=BaseModel)

FETCH_TIMEOUT_S = 10
"""Forecasts, calendars and searches often come from a server outside the house."""


async def fetch(
    home: Home, target: Entity, service: str, data: Mapping[str, JsonValue], shape: type[M]
) -> M | TargetResult:
    """Return the entity's response, or the result that says why there is none."""
    if not target.available:
        return skipped(target, None)
    try:
        async with asyncio.timeout(FETCH_TIMEOUT_S):
            response = await home.call_service(service, [target.id], data, respond=True)
        return shape.model_validate(response.get(target.id) if isinstance(response, dict) else None)
    except (CommandError, HomeUnreachableError) as error:
        return skipped(target, Skip(refusal_status(error), "read"))
    except (TimeoutError, ValidationError):
        return skipped(target, Skip(Status.FAILED, "read"))
