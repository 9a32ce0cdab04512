"""What the admin routes share."""

from collections.abc import Awaitable, Callable, Mapping
from typing import ClassVar, Literal, get_args

from pydantic import BaseModel, ConfigDict, ValidationInfo, field_validator, model_validator

from agenthub.api.catalogue import LARGEST_BODY_BYTES, Route
from agenthub.config.live import LiveConfig
from agenthub.config.settings import renamed
from agenthub.core.errors import InvalidInputError
from agenthub.core.principal import Permission
from agenthub.home.index import HomeIndex
from agenthub.home.link import HomeLink, Speaker


def admin(
    method: str,
    path: str,
    endpoint: Callable[..., Awaitable[object]],
    *,
    status: int = 200,
    largest_body_bytes: int = LARGEST_BODY_BYTES,
) -> Route:
    return Route(method, f"/api/admin{path}", Permission.ADMIN, endpoint, status, largest_body_bytes)


class View(BaseModel):
    """A reply. Its schema is built on first use, which keeps the start quick."""

    model_config = ConfigDict(defer_build=True)


class Body(BaseModel):
    """A request. A field that would have no effect is refused, so that a slip of the pen does not pass for a change."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, allow_inf_nan=False)
    echoed: ClassVar[tuple[str, ...]] = ()
    """Fields of the matching reply that cannot be changed. They are ignored, so what was read can be sent back."""

    @model_validator(mode="before")
    @classmethod
    def _without_echoes(cls, given: object) -> object:
        return {key: one for key, one in given.items() if key not in cls.echoed} if isinstance(given, dict) else given

    @field_validator("*", mode="before")
    @classmethod
    def _no_switch_for_a_number(cls, given: object, info: ValidationInfo) -> object:
        if isinstance(given, bool) and info.field_name:
            kind = cls.model_fields[info.field_name].annotation
            if {kind, *get_args(kind)} & {int, float}:
                raise ValueError("must be a number")
        return given

    def given(self) -> dict[str, object]:
        """Give the fields that were sent."""
        return self.model_dump(mode="json", exclude_unset=True)


class Added(View):
    id: int


class Ok(View):
    ok: Literal[True] = True


async def write(live: LiveConfig, places: Mapping[str, str], given: Mapping[str, object]) -> None:
    """Store fields at their dotted places in the config. A refusal names the field, and not its place."""
    try:
        await live.set({places[field]: value for field, value in given.items()})
    except InvalidInputError as error:
        raise InvalidInputError(renamed(str(error), {places[field]: field for field in given})) from error


async def home_of(link: HomeLink) -> HomeIndex:
    """Give the home as it is now, or raise HomeUnreachableError."""
    return (await link.enter(Speaker(None, "admin"))).index


class Done(View):
    status: Literal["ok"] = "ok"
