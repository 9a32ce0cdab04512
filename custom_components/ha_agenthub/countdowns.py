"""One timer in Home Assistant's timer manager. The only module that uses that API, which is not exported."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from homeassistant.components.intent import async_device_supports_timers
from homeassistant.const import STATE_UNAVAILABLE
from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er

from .const import SATELLITE

if TYPE_CHECKING:
    from homeassistant.components.intent.timers import TimerManager

TOLERANCE_S = 1
"""The manager counts whole seconds."""
# Not imported: if a release moves it, native timers fail and the rest of the integration still loads.
_MANAGER = "intent.timer"


def can_ring(hass: HomeAssistant, device_id: str) -> bool:
    """Tell whether a satellite is there to ring. A phone takes timers too, but has no countdown, and fails unseen."""
    entries = er.async_entries_for_device(er.async_get(hass), device_id)
    states = (hass.states.get(entry.entity_id) for entry in entries if entry.domain == SATELLITE)
    present = any(state and state.state != STATE_UNAVAILABLE for state in states)
    return present and async_device_supports_timers(hass, device_id)


class Countdown:
    """A running timer, which reports what others do to it."""

    def __init__(
        self, hass: HomeAssistant, device_id: str, name: str, language: str, total_s: int, changed: Callable[[], None]
    ) -> None:
        """Start it with the length that was asked for, by which Home Assistant's intents find it."""
        self.touched = False
        """Someone else has changed or cancelled it since it was last set."""
        self.name = name
        self.rang = self.cancelled = False
        self._hass, self._device_id, self._changed = hass, device_id, changed
        self._manager: TimerManager = hass.data[_MANAGER]
        self._setting = False
        hours, minutes, seconds = (part or None for part in (total_s // 3600, total_s // 60 % 60, total_s % 60))
        timer_id = self._manager.start_timer(device_id, hours, minutes, seconds, language, name or None)
        self._timer = self._manager.timers[timer_id]
        # The manager has no observers, and a second handler would replace the satellite's own.
        for deed in ("add_time", "pause", "unpause", "cancel", "finish"):
            setattr(self._timer, deed, partial(self._observe, deed, getattr(self._timer, deed)))

    @property
    def is_over(self) -> bool:
        """Tell whether it has finished or was cancelled."""
        return self._timer.id not in self._manager.timers

    @property
    def is_paused(self) -> bool:
        """Tell whether it waits to be resumed."""
        return not (self._timer.is_active or self.is_over)

    @property
    def left_s(self) -> int:
        """Give the seconds that the satellite shows."""
        return int(self._timer.seconds_left)

    def set(self, left_s: int, *, paused: bool) -> None:
        """Make it show this."""
        self._setting, self.touched = True, False
        try:
            if paused:
                self._manager.pause_timer(self._timer.id)
            if abs(left_s - self.left_s) > TOLERANCE_S:
                self._manager.add_time(self._timer.id, left_s - self.left_s)
            if not paused:
                self._manager.unpause_timer(self._timer.id)
        finally:
            self._setting = False

    def ring(self) -> bool:
        """Finish it now, unless it has finished. Tell whether the satellite was there for that."""
        if self.is_over or not can_ring(self._hass, self._device_id):
            self.cancel()
            return self.rang
        self.set(-2 * TOLERANCE_S, paused=False)
        return True

    def cancel(self) -> None:
        """Take it off the satellite."""
        if not self.is_over:
            self._setting = True
            self._manager.cancel_timer(self._timer.id)

    def _observe(self, deed: str, original: Callable[..., None], *args: int) -> None:
        original(*args)
        if deed == "finish":
            self.rang = can_ring(self._hass, self._device_id)
        elif self._setting:
            return
        else:
            self.touched, self.cancelled = True, deed == "cancel"
        self._changed()
