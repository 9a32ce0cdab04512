"""Settings for the wake briefing."""

from typing import Annotated

from pydantic import Field, StringConstraints

from agenthub.config.limits import EntityId
from agenthub.core.plan import Model

COMPOSER_PROMPT = "Write a short, friendly briefing for someone who is starting their day."


class BriefingSources(Model):
    date: bool = True
    weather: bool = True
    calendar: bool = True
    sensors: bool = False
    news: bool = True


class BriefingConfig(Model):
    enabled: bool = True
    sources: BriefingSources = BriefingSources()
    sensor_entities: tuple[EntityId, ...] = ()
    news_tool: str = Field(
        default="web.search", pattern=r"^(web\.search|mcp\.[^.]+\..+)$", description="Or mcp.<server>.<tool>"
    )
    news_query: str = Field(default="", max_length=300, description="Empty asks for the day's news")
    news_count: int = Field(default=3, ge=1, le=10)
    timeout_seconds: float = Field(default=10, ge=1, le=60, description="For all of it; the sources get half")
    composer_prompt: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)] = COMPOSER_PROMPT
