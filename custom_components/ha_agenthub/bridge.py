"""Admin-only WebSocket commands for what the hub cannot do from outside."""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import batched
from typing import Any

import voluptuous as vol
from homeassistant.auth.permissions.const import POLICY_CONTROL
from homeassistant.components.homeassistant.exposed_entities import async_listen_entity_updates, async_should_expose
from homeassistant.components.websocket_api import async_register_command
from homeassistant.components.websocket_api.connection import ActiveConnection
from homeassistant.components.websocket_api.decorators import async_response, require_admin, websocket_command
from homeassistant.const import EVENT_STATE_CHANGED
from homeassistant.core import Context, Event, EventStateChangedData, HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError, Unauthorized
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.dispatcher import async_dispatcher_connect, async_dispatcher_send
from homeassistant.util.hass_dict import HassKey
from homeassistant.util.signal_type import SignalType

from .const import DOMAIN

ASSISTANT = "conversation"
DECISIONS_AT_ONCE = 200
_CONTEXTS: HassKey[dict[str, Context]] = HassKey(f"{DOMAIN}_contexts")
_TURN_BEGINS = SignalType[str](f"{DOMAIN}_turn_begins")
# Home Assistant serves voluptuous from another package, whose types a checker takes for different ones.
_CALL_SERVICE: Any = {
    vol.Required("type"): f"{DOMAIN}/call_service",
    vol.Required("domain"): str,
    vol.Required("service"): str,
    vol.Required("entity_ids"): cv.entity_ids,
    vol.Required("service_data"): dict,
    vol.Required("return_response"): bool,
    vol.Required("turn_id"): str,
    vol.Required("user_id"): vol.Any(str, None),
}


async def async_setup(hass: HomeAssistant) -> None:
    """Register the commands."""
    hass.data[_CONTEXTS] = {}
    # Home Assistant decides an entity's exposure when first asked, and each decision is a registry event.
    # Thousands at once would overflow every client's queue.
    for entity_ids in batched(hass.states.async_entity_ids(), DECISIONS_AT_ONCE, strict=False):
        for entity_id in entity_ids:
            async_should_expose(hass, ASSISTANT, entity_id)
        await asyncio.sleep(0)
    async_register_command(hass, _call_service)
    async_register_command(hass, _subscribe_exposure)


@contextmanager
def speaking(hass: HomeAssistant, turn_id: str, context: Context) -> Iterator[None]:
    """Tell the hub's mirror that a turn begins, and let its service calls run in the speaker's context."""
    async_dispatcher_send(hass, _TURN_BEGINS, turn_id)
    hass.data[_CONTEXTS][turn_id] = context
    try:
        yield
    finally:
        del hass.data[_CONTEXTS][turn_id]


@require_admin
@websocket_command(_CALL_SERVICE)
@async_response
async def _call_service(hass: HomeAssistant, connection: ActiveConnection, message: dict[str, Any]) -> None:
    """Call a service as the speaker. Errors are answered here, because a logged message could hold a lock's code."""
    context = hass.data[_CONTEXTS].get(message["turn_id"])
    if context is None or context.user_id != message["user_id"]:
        context = Context(user_id=message["user_id"])
    if not all(async_should_expose(hass, ASSISTANT, entity_id) for entity_id in message["entity_ids"]):
        connection.send_error(message["id"], "unauthorized", "The entity is not exposed")
        return
    try:
        await _check_permission(hass, context, message["entity_ids"])
        response = await hass.services.async_call(
            message["domain"],
            message["service"],
            message["service_data"],
            blocking=True,
            context=context,
            target={"entity_id": message["entity_ids"]},
            return_response=message["return_response"],
        )
    except Unauthorized:
        connection.send_error(message["id"], "unauthorized", "The speaker may not do this")
    except (HomeAssistantError, vol.Invalid) as error:
        connection.send_error(message["id"], "home_assistant_error", str(error))
    else:
        connection.send_result(message["id"], {"response": response})


async def _check_permission(hass: HomeAssistant, context: Context, entity_ids: Iterable[str]) -> None:
    """Home Assistant checks this for entity services only, and `script.turn_on`, for one, is none."""
    if context.user_id is None:
        return
    user = await hass.auth.async_get_user(context.user_id)
    if not (user and user.is_active and all(user.permissions.check_entity(key, POLICY_CONTROL) for key in entity_ids)):
        raise Unauthorized(context)


@require_admin
@websocket_command({"type": f"{DOMAIN}/subscribe_exposure"})
@callback
def _subscribe_exposure(hass: HomeAssistant, connection: ActiveConnection, message: dict[str, Any]) -> None:
    """Send the exposed entities, then each change, and a mark where each turn begins."""
    registry = er.async_get(hass)
    exposed = {key for key in hass.states.async_entity_ids() if async_should_expose(hass, ASSISTANT, key)}
    unregistered = {key for key in hass.states.async_entity_ids() if not registry.async_is_registered(key)}

    @callback
    def check(entity_ids: Iterable[str]) -> None:
        verdicts = {key: bool(hass.states.get(key)) and async_should_expose(hass, ASSISTANT, key) for key in entity_ids}
        shown = [key for key, verdict in verdicts.items() if verdict and key not in exposed]
        hidden = [key for key, verdict in verdicts.items() if not verdict and key in exposed]
        exposed.update(shown)
        exposed.difference_update(hidden)
        if shown or hidden:
            connection.send_event(message["id"], {"exposed": shown, "hidden": hidden})

    @callback
    def on_entity(event: Event[EventStateChangedData] | Event[er.EventEntityRegistryUpdatedData]) -> None:
        entity_id = event.data["entity_id"]
        loose = hass.states.get(entity_id) and not registry.async_is_registered(entity_id)
        (unregistered.add if loose else unregistered.discard)(entity_id)
        check([entity_id])

    @callback
    def came_or_went(data: EventStateChangedData) -> bool:
        return data["old_state"] is None or data["new_state"] is None

    @callback
    def on_turn(turn_id: str) -> None:
        # To a hub that knows no marks, this is a change of nothing.
        connection.send_event(message["id"], {"exposed": [], "hidden": [], "turn_id": turn_id})

    stops = [
        async_dispatcher_connect(hass, _TURN_BEGINS, on_turn),
        hass.bus.async_listen(EVENT_STATE_CHANGED, on_entity, came_or_went),
        hass.bus.async_listen(er.EVENT_ENTITY_REGISTRY_UPDATED, on_entity),
        # This is the only sign of a change to an entity that is in no registry, and it does not say which.
        async_listen_entity_updates(hass, ASSISTANT, lambda: check(list(unregistered))),
    ]
    connection.subscriptions[message["id"]] = lambda: [stop() for stop in stops]
    connection.send_result(message["id"])
    connection.send_event(message["id"], {"all": list(exposed)})
