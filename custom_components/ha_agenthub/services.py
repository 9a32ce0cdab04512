"""The services. Each runs as the user of its call's context, or else as the household."""

import math
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import voluptuous as vol
from homeassistant.const import ATTR_CONFIG_ENTRY_ID
from homeassistant.core import HomeAssistant, ServiceCall, ServiceResponse, SupportsResponse, callback
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.json import json_bytes
from homeassistant.util.json import json_loads
from homeassistant.util.ulid import ulid_now

from . import fields
from .bridge import speaking
from .client import HubClient
from .const import DOMAIN
from .coordinator import AgentHubConfigEntry
from .failures import failed, invalid, translated_failures
from .fields import DAYS, KIND, MOMENT, TEXT, TEXTS, Fields

_SETTLED = ("done", "answered", "cancelled")


@dataclass(frozen=True)
class _Call:
    """A call whose fields have been checked."""

    hass: HomeAssistant
    client: HubClient
    values: Mapping[str, Any]
    user_id: str | None
    wants_response: bool
    id: str = field(default_factory=ulid_now)

    def body(self, *passed_on: str, **more: object) -> dict[str, object]:
        given = {key: self.values[key] for key in (*passed_on, "language") if key in self.values}
        return {"user_id": self.user_id, **given, **more}

    @property
    def area_id(self) -> str | None:
        return fields.area_id(self.hass, self.values["area_id"]) if "area_id" in self.values else None

    @property
    def audience(self) -> dict[str, object]:
        return {
            "call_id": self.id,
            "area_ids": [fields.area_id(self.hass, one) for one in self.values.get("area_id", ())],
            "satellite_ids": [fields.satellite_id(self.hass, one) for one in self.values.get("satellite", ())],
        }


async def _ask(call: _Call) -> dict[str, Any]:
    body = call.body("text", "agent", "conversation_id", "may_approve", turn_id=call.id, area_id=call.area_id)
    reply = await call.client.ask(body)
    if reply["outcome"] not in _SETTLED and not call.wants_response:
        raise failed("not_done", reason=reply["speech"])
    shown = {key: reply[key] for key in ("speech", "outcome", "conversation_id", "targets")}
    return shown | {"agent": reply["routed_agent"]}


async def _run_routine(call: _Call) -> dict[str, Any]:
    body = call.body("routine", "data", turn_id=call.id, area_id=call.area_id)
    ran = await call.client.call("POST", "routine", body)
    if ran["status"] != "completed" and not call.wants_response:
        raise failed("not_done", reason=ran["error"] or ran["speech"])
    return ran


async def _set(kind: str, call: _Call) -> dict[str, Any]:
    values = call.values
    if ("duration" in values) == ("time" in values):
        raise invalid("time_or_duration")
    if "area_id" in values and "satellite" in values:
        raise invalid("area_or_satellite")
    body = call.body(
        "weekdays",
        "briefing",
        kind=kind,
        name=values.get("message", values.get("name")),
        seconds=math.ceil(values["duration"].total_seconds()) if "duration" in values else None,
        at=fields.moment(values),
        area_id=call.area_id,
        device_id=fields.satellite_device_id(call.hass, values["satellite"]) if "satellite" in values else None,
    )
    return await call.client.call("POST", "schedule", body)


async def _list(call: _Call) -> dict[str, Any]:
    return await call.client.call("POST", "schedule/find", call.body("id", "kind", "name", area_id=call.area_id))


async def _cancel(call: _Call) -> dict[str, Any]:
    if not call.values.keys() & {"id", "kind", "name"}:
        raise invalid("nothing_chosen")
    body = call.body("id", "kind", "name", area_id=call.area_id)
    cancelled = await call.client.call("POST", "schedule/cancel", body)
    if "id" in call.values and not cancelled["items"]:
        raise invalid("not_scheduled", id=call.values["id"])
    return cancelled


async def _announce(call: _Call) -> dict[str, Any]:
    return _heard(await call.client.call("POST", "announce", call.body("message", "verbatim", **call.audience)))


async def _give_briefing(call: _Call) -> dict[str, Any]:
    if not (call.wants_response or call.values.keys() & {"area_id", "satellite"}):
        raise invalid("nobody_listens")
    return _heard(await call.client.call("POST", "briefing", call.body(**call.audience)))


def _heard(told: dict[str, Any]) -> dict[str, Any]:
    if told["report"] and not any(target["success"] for target in told["targets"]):
        raise failed("not_heard", reason=told["report"])
    return {"text": told["text"], "targets": told["targets"]}


def _as_json(value: object) -> object:
    """YAML and templates give dates and tuples too."""
    try:
        return json_loads(json_bytes(vol.Schema(dict)(value)))
    except TypeError as error:
        raise vol.Invalid(str(error)) from error


@dataclass(frozen=True)
class _Service:
    perform: Callable[[_Call], Awaitable[dict[str, Any]]]
    required: Fields
    optional: Fields
    response: SupportsResponse = SupportsResponse.OPTIONAL

    async def handle(self, call: ServiceCall) -> ServiceResponse:
        values = fields.checked(call.data, self.required, {**self.optional, ATTR_CONFIG_ENTRY_ID: TEXT})
        client = _entry(call.hass, values.get(ATTR_CONFIG_ENTRY_ID)).runtime_data.client
        checked = _Call(call.hass, client, values, call.context.user_id, call.return_response)
        with translated_failures(), speaking(call.hass, checked.id, call.context):
            response = await self.perform(checked)
        return response if call.return_response else None


_PLACE: Fields = {"area_id": TEXT, "satellite": TEXT, "language": TEXT}
_WHEN: Fields = {"time": MOMENT, "date": cv.date, "duration": cv.positive_time_period, "weekdays": DAYS}
_CHOICE: Fields = {"id": TEXT, "kind": KIND, "name": TEXT, "area_id": TEXT}
_AUDIENCE: Fields = {"area_id": TEXTS, "satellite": TEXTS, "language": TEXT}
_ASK: Fields = {
    "agent": TEXT,
    "area_id": TEXT,
    "conversation_id": vol.Any(None, TEXT),
    "language": TEXT,
    "may_approve": cv.boolean,
}
SERVICES: Mapping[str, _Service] = {
    "ask": _Service(_ask, {"text": TEXT}, _ASK),
    "run_routine": _Service(_run_routine, {"routine": TEXT}, {"data": _as_json, "area_id": TEXT, "language": TEXT}),
    "set_timer": _Service(partial(_set, "timer"), {"duration": cv.positive_time_period}, {"name": TEXT, **_PLACE}),
    "set_alarm": _Service(partial(_set, "alarm"), {}, {**_WHEN, "name": TEXT, "briefing": cv.boolean, **_PLACE}),
    "set_reminder": _Service(partial(_set, "reminder"), {"message": TEXT}, {**_WHEN, **_PLACE}),
    "list_scheduled": _Service(_list, {}, _CHOICE, SupportsResponse.ONLY),
    "cancel_scheduled": _Service(_cancel, {}, _CHOICE),
    "announce": _Service(_announce, {"message": TEXT}, {**_AUDIENCE, "verbatim": cv.boolean}),
    "give_briefing": _Service(_give_briefing, {}, _AUDIENCE),
}


@callback
def async_setup(hass: HomeAssistant) -> None:
    """Register the services."""
    for name, service in SERVICES.items():
        hass.services.async_register(DOMAIN, name, service.handle, supports_response=service.response)


def _entry(hass: HomeAssistant, entry_id: str | None) -> AgentHubConfigEntry:
    """With several hubs, one that happens to be the only one loaded does not stand in for the others."""
    if entry_id is None and len(hass.config_entries.async_entries(DOMAIN, False, False)) > 1:
        raise invalid("several_hubs")
    loaded: list[AgentHubConfigEntry] = hass.config_entries.async_loaded_entries(DOMAIN)
    if entry := next((one for one in loaded if entry_id in (None, one.entry_id)), None):
        return entry
    raise invalid("no_hub")
