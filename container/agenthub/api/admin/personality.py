"""The personality, and the model that rephrases replies in it."""

from collections.abc import Iterator, Mapping
from typing import Annotated

from pydantic import Field

from agenthub.api.admin.typed import LOWER, Clearable
from agenthub.api.admin.wire import Body, Done, admin, write
from agenthub.api.catalogue import Route
from agenthub.config.live import LiveConfig
from agenthub.config.models import PersonalityConfig
from agenthub.config.versions import value_at
from agenthub.runs.direct.personality import Sample, sample_of
from agenthub.runs.turns import Turns

_PERSONALITY = {
    "prompt": "personality.prompt",
    "preset": "personality.preset",
    "mediation_temperature": "personality.rewrite.temperature",
    "filler_enabled": "personality.filler.enabled",
    "filler_threshold_ms": "personality.filler.threshold_ms",
}
_REWRITE = {field: f"personality.rewrite.{field}" for field in ("enabled", "model", "temperature", "timeout_s")}


class Personality(Body):
    prompt: str | None = None
    preset: Annotated[str | None, LOWER] = None
    mediation_temperature: float | None = None
    filler_enabled: bool | None = None
    filler_threshold_ms: float | None = None


class Rewrite(Body):
    enabled: bool | None = None
    model: Clearable = None
    temperature: float | None = None
    timeout_s: float | None = None


class Trial(Body):
    question: str = Field(default="Good morning! How are you today?", min_length=1, max_length=500)
    personality: PersonalityConfig | None = Field(default=None, description="Null takes the stored one")


def personality_routes(live: LiveConfig, turns: Turns) -> Iterator[Route]:
    def read(places: Mapping[str, str]) -> dict[str, object]:
        document = live.config.model_dump(include={"personality"})
        return {field: value_at(document, place) for field, place in places.items()}

    async def get_personality() -> Personality:
        """The assistant's manner, and its fillers."""
        return Personality.model_validate(read(_PERSONALITY))

    async def put_personality(body: Personality) -> Done:
        """Change the fields that are sent."""
        await write(live, _PERSONALITY, body.given())
        return Done()

    async def get_rewrite() -> Rewrite:
        """Whether and how a model rephrases the hub's own replies."""
        return Rewrite.model_validate(read(_REWRITE))

    async def put_rewrite(body: Rewrite) -> Done:
        """Change the fields that are sent."""
        await write(live, _REWRITE, body.given())
        return Done()

    async def preview(body: Trial) -> Sample:
        """Have a model answer in a personality. Nothing is saved or done."""
        return await sample_of(body.personality or live.config.personality, body.question, turns)

    yield admin("POST", "/personality/preview", preview)
    yield admin("GET", "/personality/config", get_personality)
    yield admin("PUT", "/personality/config", put_personality)
    yield admin("GET", "/rewrite/config", get_rewrite)
    yield admin("PUT", "/rewrite/config", put_rewrite)
