"""Turns the hub's failures into the translated errors that an automation's trace shows."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from homeassistant.exceptions import HomeAssistantError, ServiceValidationError

from .const import DOMAIN
from .models import NO_SUCH_ROUTE, HubError

_CALLERS_FAULTS: Mapping[str | None, str] = {
    "invalid_input": "invalid_value",
    "rejected": "invalid_value",
    "too_large": "invalid_value",
    "not_allowed": "not_allowed",
}
_OTHER_FAULTS: Mapping[str | None, str] = {
    NO_SUCH_ROUTE: "hub_too_old",
    "budget_reached": "budget_reached",
    "conflict": "not_done",
    "local_only": "local_only",
    "model_failed": "model_failed",
    "no_model": "no_model",
}


def invalid(key: str, **placeholders: str) -> ServiceValidationError:
    """The call is at fault, and nothing was changed."""
    return ServiceValidationError(translation_domain=DOMAIN, translation_key=key, translation_placeholders=placeholders)


def failed(key: str, **placeholders: str) -> HomeAssistantError:
    """The call was sound, and could not be carried out."""
    return HomeAssistantError(translation_domain=DOMAIN, translation_key=key, translation_placeholders=placeholders)


@contextmanager
def translated_failures() -> Iterator[None]:
    """Wrap a request to the hub in this."""
    try:
        yield
    except HubError as error:
        if key := _CALLERS_FAULTS.get(error.code):
            raise invalid(key, reason=error.reason) from error
        raise failed(_OTHER_FAULTS.get(error.code, error.key), reason=error.reason) from error
