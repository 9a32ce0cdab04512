"""The conversation API's messages."""

import time
import uuid
from collections.abc import AsyncIterator
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field, JsonValue, StringConstraints

from agenthub.api.catalogue import LARGEST_BODY_BYTES
from agenthub.core.errors import HubError, RateLimitedError, TooLargeError
from agenthub.core.events import Filler, Said
from agenthub.core.principal import Credential, Principal
from agenthub.core.results import Outcome, Reply, Status
from agenthub.runs.hearing import Turn
from agenthub.runs.stream import TurnStream

LONGEST_TEXT = 10_000


def not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be empty")
    return text


Short = Annotated[str, StringConstraints(max_length=255)]


class TurnRequest(BaseModel):
    """Fields that this version does not know are ignored."""

    text: Annotated[str, StringConstraints(max_length=LONGEST_TEXT), AfterValidator(not_blank)]
    conversation_id: Short | None = None
    language: Short | None = None
    device_id: Short | None = None
    device_name: Short | None = None
    area_id: Short | None = None
    area_name: Short | None = None
    user_id: Short | None = None
    satellite_id: Short | None = None
    turn_id: Short | None = Field(default=None, description="Makes a retry safe: it gets the first try's answer")
    extra_system_prompt: Annotated[str, StringConstraints(max_length=LARGEST_BODY_BYTES)] | None = None
    local_only: bool = Field(default=False, description="Keep this turn away from models")
    profile: Short | None = Field(default=None, description="A name from /v1/models")

    def as_turn(self, credential: Credential) -> Turn:
        principal = Principal(
            credential=credential,
            user_id=self.user_id or None,
            device_id=self.device_id,
            satellite_id=self.satellite_id,
            area_id=self.area_id,
            area_name=self.area_name,
        )
        return Turn(
            text=self.text,
            principal=principal,
            turn_id=self.turn_id or uuid.uuid4().hex,
            conversation_id=self.conversation_id or None,
            language=self.language,
            device_name=self.device_name,
            extra_system_prompt=self.extra_system_prompt,
            local_only=self.local_only,
            profile=(self.profile or "").strip() or None,
            wants_fillers=bool(self.turn_id),
        )


class ActionExecuted(BaseModel):
    service: str
    entity_id: str
    result: Literal["success", "error"]
    service_data: dict[str, JsonValue]


class Target(BaseModel):
    entity_id: str
    name: str
    status: Status
    success: bool


class _Ending(BaseModel):
    conversation_id: str | None = None
    voice_followup: bool = False
    sanitized: bool = True
    routed_agent: str | None = None
    action_executed: ActionExecuted | None = Field(default=None, description="The turn's first service call")
    directive: str | None = None
    reason: str | None = None
    outcome: Outcome | None = None
    targets: list[Target] = []


class TurnResponse(_Ending):
    speech: str

    @classmethod
    def of(cls, reply: Reply) -> "TurnResponse":
        return cls(speech=reply.speech, **dict(_ending(reply)))


class Timings(BaseModel):
    first_frame_ms: float
    total_ms: float


class Frame(_Ending):
    """One event of a stream. All but `token` and `done` matter on the last frame only."""

    token: str = ""
    done: bool = False
    mediated_speech: str | None = None
    is_filler: bool = False
    filler_push: bool = Field(default=False, exclude_if=lambda value: not value)
    status: str | None = None
    agents: list[str] | None = None
    timings: Timings | None = None
    error: str | None = None
    error_code: str | None = None
    retry_after_ms: int | None = Field(default=None, exclude_if=lambda value: value is None)
    max_bytes: int | None = Field(default=None, exclude_if=lambda value: value is None)

    @classmethod
    def of_error(cls, error: HubError) -> "Frame":
        return cls(
            done=True,
            error=str(error),
            error_code=error.code,
            retry_after_ms=round(error.retry_after_s * 1000) + 1 if isinstance(error, RateLimitedError) else None,
            max_bytes=LARGEST_BODY_BYTES if isinstance(error, TooLargeError) else None,
        )


async def frames(stream: TurnStream) -> AsyncIterator[Frame]:
    started, first_ms = time.perf_counter(), None
    async for event in stream:
        elapsed_ms = round((time.perf_counter() - started) * 1000, 2)
        first_ms = elapsed_ms if first_ms is None else first_ms
        if isinstance(event, Said):
            yield Frame(token=event.text)
        elif isinstance(event, Filler):
            yield Frame(token=event.text, is_filler=True, filler_push=True, sanitized=False)
        else:
            yield Frame(
                done=True, timings=Timings(first_frame_ms=first_ms, total_ms=elapsed_ms), **dict(_ending(event))
            )


def _ending(reply: Reply) -> _Ending:
    executed = (
        ActionExecuted(
            service=target.service.replace(".", "/"),
            entity_id=target.entity_id,
            result="success" if target.status.succeeded else "error",
            service_data=target.service_data,
        )
        for target in reply.targets
        if target.service
    )
    return _Ending(
        conversation_id=reply.conversation_id,
        voice_followup=reply.outcome is Outcome.ASKED,
        routed_agent=reply.agent,
        action_executed=next(executed, None),
        outcome=reply.outcome,
        targets=[
            Target(entity_id=one.entity_id, name=one.name, status=one.status, success=one.status.succeeded)
            for one in reply.targets
        ],
    )
