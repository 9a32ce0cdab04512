"""The one exception tree. Each API surface renders it in its own way."""

from collections.abc import Mapping
from typing import ClassVar

from pydantic import JsonValue


class HubError(Exception):
    """A failure whose message is fit to show to whoever caused it."""

    code: ClassVar[str] = "internal_error"

    def __init__(self, message: str, *, case: str = "", details: Mapping[str, JsonValue] | None = None) -> None:
        """`case` is a narrower code than that of the class, for the APIs that tell such cases apart."""
        super().__init__(message)
        self.case = case
        self.details = details or {}


class SetupError(HubError):
    """The hub cannot start, or a command cannot run, until its operator changes something."""

    code = "setup_needed"


class StorageError(HubError):
    """The database cannot be read or written."""

    code = "storage_failed"


class UnwritableError(StorageError):
    """The disk takes no more, as when it is full. Nothing can be stored until somebody sees to that."""


class DamagedError(UnwritableError):
    """The database is damaged, so the hub writes no more to it."""


class InvalidInputError(HubError):
    code = "invalid_input"


class RejectedError(HubError):
    """The request has the right shape, and still cannot be used."""

    code = "rejected"


class TooLargeError(HubError):
    code = "too_large"


class UnauthenticatedError(HubError):
    """No credential was given."""

    code = "missing_key"


class ForbiddenError(HubError):
    """A credential was given, and it is wrong or not enough."""

    code = "wrong_key"


class WrongKeyError(ForbiddenError):
    """The hub knows no such key."""


class NotAllowedError(ForbiddenError):
    """The credential is right, and the user for whom it speaks may not do this."""

    code = "not_allowed"


class NoModelError(HubError):
    code = "no_model"


class LocalOnlyError(HubError):
    code = "local_only"


class NotFoundError(HubError):
    code = "not_found"


class ConflictError(HubError):
    code = "conflict"


class UnguardedError(HubError):
    """A write does not say which version it is based on."""

    code = "precondition_required"


class StaleError(ConflictError):
    """A write is based on a version that is no longer the latest."""

    code = "precondition_failed"


class ExpiredError(HubError):
    code = "expired"


class BudgetError(HubError):
    code = "budget_reached"


class UnsupportedTypeError(HubError):
    code = "unsupported_file_type"


class RateLimitedError(HubError):
    code = "rate_limited"

    def __init__(self, message: str, retry_after_s: float) -> None:
        super().__init__(message)
        self.retry_after_s = retry_after_s


class ScriptError(HubError):
    """A script did not reach its end. The details tell how far it came."""

    code = "script_failed"


class UnavailableError(HubError):
    """Something that the request needs is not set up, or is not working."""

    code = "unavailable"


class DeadlineError(HubError):
    code = "deadline_exceeded"


class HomeRefusedError(HubError):
    """Home Assistant answered, and did not do it."""

    code = "home_refused"


class HomeUnreachableError(HubError):
    """Home Assistant is not connected, or stopped answering."""

    code = "home_unreachable"
