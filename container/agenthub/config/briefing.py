"""Settings for the wake briefing."""

from typing import Annotated

from pydantic import Field, StringConstraints

from agenthub.config.limits import EntityId
from agenthub.core.plan import Model

COMPOSER_PROMPT = "Write a short, friendly briefing for someone who is starting their day."


class BriefingSources(Model):
    date: bool = Field(default=True, description="Tell the date")
    weather: bool = Field(default=True, description="Tell the weather")
    calendar: bool = Field(default=True, description="Tell the day's events")
    sensors: bool = Field(default=False, description="Read out the chosen sensors")
    news: bool = Field(default=True, description="Tell the news, if its tool is on")


class BriefingConfig(Model):
    enabled: bool = Field(default=True, description="Give a briefing when asked, or after an alarm")
    sources: BriefingSources = BriefingSources()
    sensor_entities: tuple[EntityId, ...] = Field(default=(), description="The sensors to read out")
    news_tool: str = Field(
        default="web.search", pattern=r"^(web\.search|mcp\.[^.]+\..+)$", description="Or mcp.<server>.<tool>"
    )
    news_query: str = Field(default="", max_length=300, description="Empty asks for the day's news")
    news_count: int = Field(default=3, ge=1, le=10, description="How many headlines")
    timeout_seconds: float = Field(default=10, ge=1, le=60, description="For all of it; the sources get half")
    composer_prompt: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)] = Field(
        default=COMPOSER_PROMPT, description="What the model is asked to make of it"
    )
