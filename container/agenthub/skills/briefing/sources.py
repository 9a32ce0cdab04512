"""Gathers what a briefing tells. Each source is an action that only reads, within the speaker's own grant."""

import asyncio
import json
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import JsonValue

from agenthub.actions.definition import Action, Hazard, Ready, Registry
from agenthub.actions.situation import Situation
from agenthub.core.errors import HubError
from agenthub.core.plan import Selector, Step
from agenthub.core.results import Result
from agenthub.home.link import Home
from agenthub.skills.devices.orders import is_silent
from agenthub.skills.web import NOTHING_FOUND
from agenthub.wording.cleaning import Sentences

_LOGGER = logging.getLogger(__name__)

LONGEST_HEADLINE_CHARS = 200
_TITLE_KEYS = ("title", "headline")


@dataclass(frozen=True, slots=True)
class Material:
    facts: Sequence[str]
    """Sentences that are ready to be spoken."""
    headlines: Sequence[str]


@dataclass(frozen=True)
class Sources:
    registry: Registry
    situation: Situation
    home: Home

    async def gather(self, deadline: float) -> Material:
        *facts, news = await asyncio.gather(*(self._read(step, deadline) for step in (*self._steps(), self._news())))
        count = self.situation.config.briefing.news_count
        headlines = list(dict.fromkeys(_headlines(news.data)))[:count] if news else []
        return Material([one.reading or one.speech for one in facts if one], headlines)

    def _steps(self) -> Iterator[Step]:
        config = self.situation.config.briefing
        if config.sources.date:
            yield Step(action="clock.read", args={"part": "date"})
        if config.sources.weather:
            yield Step(action="weather.read", args={"day": 0})
        if config.sources.calendar:
            yield Step(action="calendar.read")
        for sensor in self.situation.index.entities(config.sensor_entities if config.sources.sensors else ()):
            if not is_silent(sensor):
                yield Step(action="state.read", target=Selector(entity_ids=(sensor.id,)))

    def _news(self) -> Step | None:
        config = self.situation.config.briefing
        tool = self.registry.get(config.news_tool) if config.sources.news else None
        if tool is None or (tool.has_effects and not self._is_marked_safe(tool)):
            return None
        query = config.news_query or self.situation.language.replies.say("briefing.news_query")
        field = _query_field(tool)
        return Step(action=tool.name, args={field: query} if field else {})

    def _is_marked_safe(self, tool: Action[Any]) -> bool:
        _, server, name = tool.name.split(".", 2)
        return name in self.situation.config.mcp_servers[server].safe_tools

    async def _read(self, step: Step | None, deadline: float) -> Result | None:
        if step is None:
            return None
        situation = self.situation
        if step.action == situation.config.briefing.news_tool:
            # The tool is assigned to the briefing, and need not be any agent's.
            situation = replace(situation, grant=replace(situation.grant, agents=None))
        proposal = self.registry.propose(step, situation)
        if not isinstance(ready := proposal.prepared, Ready) or ready.hazard is not Hazard.NONE:
            return None
        try:
            async with asyncio.timeout_at(deadline):
                result = await proposal.action.perform(proposal.request, ready, situation, self.home, None)
        except (TimeoutError, HubError) as error:
            _LOGGER.warning("The briefing leaves out %s: %s", step.action, type(error).__name__)
            return None
        failed = result.failed or (result.targets and not any(one.status.succeeded for one in result.targets))
        return None if failed else result


def _query_field(tool: Action[Any]) -> str | None:
    """Give the field that takes the search words: `query`, or else the first text that is required."""
    schema = tool.schema()
    fields, required = schema.get("properties"), schema.get("required")
    if not isinstance(fields, dict):
        return None
    texts = [name for name, field in fields.items() if isinstance(field, dict) and field.get("type") == "string"]
    needed = (name for name in texts if isinstance(required, list) and name in required)
    return "query" if "query" in fields else next(needed, None)


def _headlines(data: str) -> Iterator[str]:
    """Take the titles out of JSON, or else the first sentence of each line."""
    try:
        lines = list(_titles(json.loads(data)))
    except (ValueError, RecursionError):
        lines = [] if data == NOTHING_FOUND else data.splitlines()
    for line in lines:
        if first := next(iter(Sentences().whole(line)), ""):
            short = first if len(first) <= LONGEST_HEADLINE_CHARS else first[:LONGEST_HEADLINE_CHARS].rsplit(" ", 1)[0]
            yield f"{short.rstrip('.!?:;, ')}."


def _titles(value: JsonValue) -> Iterator[str]:
    if isinstance(value, dict):
        title = next((text for key in _TITLE_KEYS if isinstance(text := value.get(key), str)), None)
        nested = (one for part in value.values() if not isinstance(part, str) for one in _titles(part))
        yield from [title] if title else nested
    elif isinstance(value, list):
        yield from (one for part in value for one in _titles(part))
    elif isinstance(value, str):
        yield from value.splitlines()
