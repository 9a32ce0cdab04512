"""An OpenAI-compatible model on loopback that takes seconds, and says back every ticket that its prompt holds."""

import asyncio
import json
import random
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from rig.instant_model import serving

TICKET = r"q\d{9}"
ANSWER = "People have wondered about that for a long time. The answer still surprises most of those who hear it."


@asynccontextmanager
async def slow_model(between_s: tuple[float, float]) -> AsyncIterator[list[str]]:
    """Give the settings that make it the hub's model. Half of its time passes before its first word."""
    chance = random.Random(1)

    async def complete(request: web.Request) -> web.StreamResponse:
        tickets, half_s = sorted(set(re.findall(TICKET, await request.text()))), chance.uniform(*between_s) / 2
        await asyncio.sleep(half_s)
        await (response := web.StreamResponse(headers={"Content-Type": "text/event-stream"})).prepare(request)
        for word in (words := f"{ANSWER} Your reference is {' '.join(tickets)}.".split()):
            await response.write(_chunk({"content": f"{word} "}))
            await asyncio.sleep(half_s / len(words))
        await response.write_eof(_chunk({}, "stop") + b"data: [DONE]\n\n")
        return response

    async with serving(complete) as url:
        yield ["models.default=openai/slow", f"models.providers.openai.api_base={url}"]


def _chunk(delta: dict[str, str], finish: str | None = None) -> bytes:
    head = {"id": "slow", "object": "chat.completion.chunk", "created": 1, "model": "slow"}
    return (
        f"data: {json.dumps(head | {'choices': [{'index': 0, 'delta': delta, 'finish_reason': finish}]})}\n\n".encode()
    )
