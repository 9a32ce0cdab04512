"""What the chat API's routes share."""

from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self

from fastapi import Depends, Header, Query, Request
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, JsonValue, model_validator
from pydantic.alias_generators import to_camel
from pydantic_core import to_json

from agenthub.api.catalogue import Route, credential_of
from agenthub.chat.conversations import Caller
from agenthub.core.principal import Permission

ROOT = "/api/agents"
LARGEST_METADATA_BYTES = 16 * 1024
LARGEST_NUMBER = 2**53
LARGEST_PAGE = 200
Order = Literal["asc", "desc"]
Count = Annotated[int, Query(ge=0, le=LARGEST_NUMBER)]
Limit = Annotated[int, Query(ge=1, description="More than a page may hold is cut to that")]
UserId = Annotated[str, Field(max_length=255, description="A Home Assistant user's id, or household")]


def route(method: str, path: str, endpoint: Callable[..., Awaitable[object]], **options: Any) -> Route:
    return Route(method, f"{ROOT}{path}", Permission.CONVERSE, endpoint, **options)


class View(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, defer_build=True)


def _is_none(value: object) -> bool:
    return value is None


def omitted() -> Any:
    """Declare a field that is left out while it has no value."""
    return Field(default=None, exclude_if=_is_none)


class Part(BaseModel):
    """A field that would have no effect is refused, so that a slip of the pen does not pass for a change."""

    model_config = ConfigDict(alias_generator=to_camel, extra="forbid", allow_inf_nan=False, defer_build=True)


class Body(Part):
    user_id: UserId | None = None

    @model_validator(mode="after")
    def _is_text(self) -> Self:
        """JSON can hold half of a surrogate pair, which could be neither stored nor sent back."""
        try:
            self.model_dump_json()
        except ValueError:
            raise ValueError("holds text that is not valid Unicode, or is nested too deeply") from None
        return self


def _small(metadata: dict[str, JsonValue]) -> dict[str, JsonValue]:
    if len(to_json(metadata)) > LARGEST_METADATA_BYTES:
        raise ValueError(f"must be at most {LARGEST_METADATA_BYTES} bytes of JSON")
    return metadata


Metadata = Annotated[dict[str, JsonValue], AfterValidator(_small)]


async def _caller(
    request: Request,
    user_id: Annotated[UserId | None, Query(alias="userId")] = None,
    x_user_id: Annotated[UserId | None, Header()] = None,
) -> Caller:
    return Caller(credential_of(request), (user_id or x_user_id or "").strip() or None)


Who = Annotated[Caller, Depends(_caller)]


def named_in(body: Body | None, caller: Caller) -> Caller:
    """A body may name the user too."""
    return Caller(caller.credential, caller.asserted or ((body and body.user_id) or "").strip() or None)


def moment(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
