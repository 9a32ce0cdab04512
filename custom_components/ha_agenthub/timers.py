"""Admin-only WebSocket commands that show the hub's timers on the satellites where they were set."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import voluptuous as vol
from homeassistant.components.websocket_api import async_register_command
from homeassistant.components.websocket_api.connection import ActiveConnection
from homeassistant.components.websocket_api.decorators import require_admin, websocket_command
from homeassistant.core import Event, EventStateChangedData, HomeAssistant, callback
from homeassistant.helpers.event import TrackStates, async_track_state_change_filtered
from homeassistant.util.hass_dict import HassKey

from .const import DOMAIN, SATELLITE
from .countdowns import Countdown, can_ring

_TIMERS: HassKey[_Timers] = HassKey(f"{DOMAIN}_timers")
_SECONDS = vol.All(int, vol.Range(min=0))
_WANTED = {
    **{vol.Required(field): str for field in ("key", "stamp", "device_id", "name", "language")},
    vol.Required("total_s"): _SECONDS,
    vol.Required("left_s"): _SECONDS,
    vol.Required("paused"): bool,
}
_SYNC: Any = {
    vol.Required("type"): f"{DOMAIN}/timers/sync",
    vol.Required("timers"): [_WANTED],
    vol.Required("ringing"): [str],
}
_RING: Any = {vol.Required("type"): f"{DOMAIN}/timers/ring", vol.Required("key"): str}


@dataclass(frozen=True, kw_only=True)
class _Wanted:
    key: str
    stamp: str
    """It changes whenever the hub changes the timer."""
    device_id: str
    name: str
    language: str
    total_s: int
    left_s: int
    paused: bool


class _Timers:
    """What it holds outlives the hub, which so learns what happened while it was away."""

    def __init__(self, hass: HomeAssistant) -> None:
        self.waiting: set[Callable[[], None]] = set()
        self.has_news = False
        self._hass = hass
        self._countdowns: dict[str, Countdown] = {}
        self._stamps: dict[str, str] = {}
        self._awaited_devices: set[str] = set()

    def sync(self, wanted: list[_Wanted], ringing: list[str]) -> dict[str, object]:
        """Follow the hub, except where a timer was changed here and not there. Give those."""
        self.has_news, self._awaited_devices = False, set()
        for key in self._countdowns.keys() - {*ringing, *(one.key for one in wanted)}:
            self._countdowns.pop(key).cancel()
        news: dict[str, object] = {}
        for one in wanted:
            countdown = self._countdowns.get(one.key)
            if countdown and (countdown.touched or countdown.is_over) and self._stamps.get(one.key) == one.stamp:
                news[one.key] = _report(countdown)
            else:
                self._follow(one, countdown)
        self._stamps = {one.key: one.stamp for one in wanted}
        return news

    def _follow(self, wanted: _Wanted, countdown: Countdown | None) -> None:
        # The manager cannot rename a timer.
        if countdown and countdown.name != wanted.name and wanted.left_s:
            countdown.cancel()
        if countdown is None or countdown.is_over:
            if not wanted.left_s:
                return
            self._countdowns.pop(wanted.key, None)
            if not can_ring(self._hass, wanted.device_id):
                self._awaited_devices.add(wanted.device_id)
                return
            total_s = wanted.total_s or wanted.left_s
            countdown = Countdown(self._hass, wanted.device_id, wanted.name, wanted.language, total_s, self._tell)
            self._countdowns[wanted.key] = countdown
        countdown.set(wanted.left_s, paused=wanted.paused)

    def ring(self, key: str) -> dict[str, object]:
        countdown = self._countdowns.get(key)
        if countdown and countdown.touched and (countdown.cancelled or not countdown.is_over):
            return {"rang": False, "news": _report(countdown)}
        return {"rang": bool(countdown and countdown.ring())}

    @callback
    def on_satellite(self, _event: Event[EventStateChangedData]) -> None:
        if any(can_ring(self._hass, device_id) for device_id in self._awaited_devices):
            self._tell()

    def _tell(self) -> None:
        self.has_news = not self.waiting
        while self.waiting:
            self.waiting.pop()()


def _report(countdown: Countdown) -> dict[str, object]:
    return {"left_s": countdown.left_s, "paused": countdown.is_paused, "cancelled": countdown.cancelled}


@callback
def async_setup(hass: HomeAssistant) -> None:
    """Register the commands."""
    hass.data[_TIMERS] = timers = _Timers(hass)
    async_track_state_change_filtered(hass, TrackStates(False, set(), {SATELLITE}), timers.on_satellite)
    for command in (_sync, _ring, _wait):
        async_register_command(hass, command)


@require_admin
@websocket_command(_SYNC)
@callback
def _sync(hass: HomeAssistant, connection: ActiveConnection, message: dict[str, Any]) -> None:
    """Take the whole list of the hub's timers. One that is not on it is cancelled."""
    wanted = [_Wanted(**one) for one in message["timers"]]
    connection.send_result(message["id"], hass.data[_TIMERS].sync(wanted, message["ringing"]))


@require_admin
@websocket_command(_RING)
@callback
def _ring(hass: HomeAssistant, connection: ActiveConnection, message: dict[str, Any]) -> None:
    """Ring a timer that has come due, at most once."""
    connection.send_result(message["id"], hass.data[_TIMERS].ring(message["key"]))


@require_admin
@websocket_command({"type": f"{DOMAIN}/timers/wait"})
@callback
def _wait(hass: HomeAssistant, connection: ActiveConnection, message: dict[str, Any]) -> None:
    """Answer when there is a reason to sync."""
    timers = hass.data[_TIMERS]

    def answer() -> None:
        connection.subscriptions.pop(message["id"], None)
        connection.send_result(message["id"])

    if timers.has_news:
        timers.has_news = False
        answer()
    else:
        timers.waiting.add(answer)
        connection.subscriptions[message["id"]] = lambda: timers.waiting.discard(answer)
