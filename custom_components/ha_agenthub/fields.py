"""The services' fields: what each takes, and how it is checked."""

from collections.abc import Callable, Mapping
from datetime import datetime, time
from typing import Any

import voluptuous as vol
from homeassistant.const import WEEKDAYS
from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import entity_registry as er

from .const import SATELLITE
from .failures import invalid

type Check = Callable[[Any], Any]
type Fields = Mapping[str, Check]

KINDS = ("timer", "alarm", "reminder")
_DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

# An empty value is refused. It is what a template gives that found nothing, and must not pass for "all" or "anywhere".
TEXT: Check = vol.All(cv.string, str.strip, vol.Length(min=1, msg="must not be empty"))
TEXTS: Check = vol.All(cv.ensure_list, vol.Length(min=1, msg="must not be empty"), [TEXT])
KIND: Check = vol.All(TEXT, str.lower, vol.In(KINDS))
DAYS: Check = vol.All(
    cv.ensure_list,
    [vol.All(TEXT, str.lower, lambda day: day[:3] if day in _DAY_NAMES else day, vol.In(WEEKDAYS))],
)
MOMENT: Check = vol.Any(cv.time, cv.datetime, msg='must be a time such as "07:30", or a date and a time')


def checked(data: Mapping[str, Any], required: Fields, optional: Fields) -> dict[str, Any]:
    """This takes the place of a service's schema, whose errors would not be translated."""
    checks, values = {**required, **optional}, dict[str, Any]()
    for field, value in data.items():
        if field not in checks:
            raise invalid("unknown_field", field=field, known=", ".join(checks))
        try:
            values[field] = checks[field](value)
        except (vol.Invalid, OverflowError, ValueError) as error:
            raise invalid("invalid_field", field=field, reason=str(error)) from error
    if missing := [field for field in required if field not in values]:
        raise invalid("missing_field", field=missing[0])
    return values


def area_id(hass: HomeAssistant, given: str) -> str:
    """Take a room's id, its name or an alias."""
    registry = ar.async_get(hass)
    area = registry.async_get_area(given) or registry.async_get_area_by_name(given)
    found = [area] if area else registry.async_get_areas_by_alias(given)
    if len(found) != 1:
        raise invalid("unknown_area", area=given)
    return found[0].id


def satellite_id(hass: HomeAssistant, given: str) -> str:
    """Take a satellite's entity id."""
    if (state := hass.states.get(given)) is None or state.domain != SATELLITE:
        raise invalid("unknown_satellite", satellite=given)
    return state.entity_id


def satellite_device_id(hass: HomeAssistant, given: str) -> str:
    """Timers belong to a satellite's device."""
    entry = er.async_get(hass).async_get(satellite_id(hass, given))
    if entry is None or entry.device_id is None:
        raise invalid("satellite_without_device", satellite=given)
    return entry.device_id


def moment(values: Mapping[str, Any]) -> str | None:
    """Join `date` and `time`. Without a day, the hub takes the next such time."""
    at: time | datetime | None = values.get("time")
    if "date" in values:
        if not isinstance(at, time):
            raise invalid("date_needs_time")
        at = datetime.combine(values["date"], at)
    return None if at is None else at.isoformat()
