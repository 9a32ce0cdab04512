"""The wake briefing's settings."""

from typing import Annotated

from pydantic import ConfigDict, StringConstraints

from agenthub.api.admin.wire import Done, admin
from agenthub.api.catalogue import Route
from agenthub.config.briefing import BriefingConfig
from agenthub.config.live import LiveConfig
from agenthub.runs.direct.briefing import preview_briefing
from agenthub.runs.turns import Turns


class BriefingBody(BriefingConfig):
    """What is left out goes back to its default, except for `news_tool`."""

    model_config = ConfigDict(str_strip_whitespace=True)
    composer_prompt: Annotated[str, StringConstraints(min_length=1)]

    def over(self, stored: BriefingConfig) -> BriefingConfig:
        return BriefingConfig.model_validate({"news_tool": stored.news_tool} | self.model_dump(exclude_unset=True))


class Saved(Done):
    settings: BriefingConfig


class Preview(Done):
    preview: str


def briefing_routes(live: LiveConfig, turns: Turns) -> list[Route]:
    async def get_briefing() -> BriefingConfig:
        """What the briefing tells, and how it is worded."""
        return live.config.briefing

    async def replace_briefing(body: BriefingBody) -> Saved:
        """Replace the briefing's settings."""
        await live.set({"briefing": body.over(live.config.briefing).model_dump(mode="json")})
        return Saved(settings=live.config.briefing)

    async def try_briefing(body: BriefingBody | None = None) -> Preview:
        """Compose a briefing from the settings that are sent, or else the stored ones. Nothing is saved or spoken."""
        stored = live.config.briefing
        return Preview(preview=await preview_briefing(body.over(stored) if body else stored, turns))

    return [
        admin("GET", "/settings/wake-briefing", get_briefing),
        admin("PUT", "/settings/wake-briefing", replace_briefing),
        admin("POST", "/settings/wake-briefing/test", try_briefing),
    ]
