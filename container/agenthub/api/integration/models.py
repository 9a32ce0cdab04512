"""Tasks for the model, and the switch that keeps everything away from it."""

from collections.abc import Callable

from fastapi import Request
from pydantic import Field, JsonValue

from agenthub.api.access import RateLimit
from agenthub.api.admin.wire import Body, View
from agenthub.api.catalogue import Route
from agenthub.api.integration.wire import integration
from agenthub.config.live import LiveConfig
from agenthub.runs.direct.generating import Correction, Generated, generate
from agenthub.runs.turns import Turns


class Task(Body):
    instructions: str = Field(min_length=1)
    background: str = Field(default="", description="Goes into the system prompt")
    structure: dict[str, JsonValue] | None = Field(default=None, description="The JSON schema of an object")
    correction: Correction | None = None


class Switch(Body):
    enabled: bool


class LocalOnly(View):
    local_only: bool


def model_routes(turns: Turns, live: LiveConfig, rate: RateLimit, note_spending: Callable[[], None]) -> list[Route]:
    async def run_task(body: Task, request: Request) -> Generated:
        """Ask the default model once. It gets no tools, and nothing of the home."""
        rate.spend(request)
        lineup = turns.lineup
        try:
            return await generate(
                body.instructions,
                background=body.background,
                structure=body.structure,
                correction=body.correction,
                models=lineup.orchestrator.models,
                config=lineup.config.models,
            )
        finally:
            note_spending()

    async def set_local_only(body: Switch) -> LocalOnly:
        """This is the only setting that the conversation key may change."""
        await live.set({"models.local_only": body.enabled})
        return LocalOnly(local_only=live.config.models.local_only)

    return [integration("POST", "/generate", run_task), integration("PUT", "/local-only", set_local_only)]
