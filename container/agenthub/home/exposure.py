"""Which entities Home Assistant exposes to Assist."""

import time
from collections.abc import Callable, Iterable

from agenthub.home.connection import CommandError, Connection, Json
from agenthub.home.registry import Entry

MARK_LIFE_S = 0.5
"""After this, a mark no longer shows that the connection is alive."""

# Home Assistant's rule for an entity that nobody has decided on yet.
_DEFAULT_DOMAINS = frozenset({
    "climate", "cover", "fan", "humidifier", "light", "media_player", "scene", "switch", "todo", "vacuum",
    "water_heater",
})  # fmt: skip
_DEFAULT_CLASSES = {
    "binary_sensor": ("door", "garage_door", "lock", "motion", "opening", "presence", "window"),
    "sensor": (
        "aqi", "carbon_monoxide", "carbon_dioxide", "humidity", "pm10", "pm25", "temperature",
        "volatile_organic_compounds",
    ),
}  # fmt: skip


class Exposure:
    """The integration streams the truth. Without it, exposure is worked out from the registry."""

    def __init__(self, connection: Connection, changed: Callable[[Iterable[str] | None], None]) -> None:
        """`changed` is told which entities to look at again; None means all."""
        self._connection = connection
        self._changed = changed
        self._listed: set[str] = set()
        self._expose_new = False
        self._marks: dict[str, float] = {}
        self.bridged = False
        """Whether the integration's commands exist."""

    def covers(self, entity_id: str, entry: Entry | None, device_class: object) -> bool:
        if self.bridged or entry is None:
            return entity_id in self._listed
        if entry.should_expose is not None:
            return entry.should_expose
        domain = entity_id.partition(".")[0]
        by_default = domain in _DEFAULT_DOMAINS or device_class in _DEFAULT_CLASSES.get(domain, ())
        return self._expose_new and by_default and not entry.in_background

    def has_reached(self, turn_id: str) -> bool:
        """Tell whether the integration's mark for a turn has just come. Every event before the turn then has too."""
        return time.monotonic() < self._marks.pop(turn_id, 0)

    async def refresh(self) -> None:
        """Catch up. This always takes a round trip, so every event that was sent before it has then been read."""
        if self.bridged:
            await self._connection.send("ping")
            return
        try:
            await self._connection.send("ha_agenthub/subscribe_exposure", self._on_event)
        except CommandError:
            await self._read_settings()
        else:
            await self._connection.send("ping")  # The first event follows the result.

    async def _read_settings(self) -> None:
        setting = await self._connection.send("homeassistant/expose_new_entities/get", assistant="conversation")
        if setting["expose_new"] != self._expose_new:
            self._expose_new = setting["expose_new"]
            self._changed(None)
        # Exposing or hiding an entity that is in no registry fires no event, so the list is read for every turn.
        exposed = (await self._connection.send("homeassistant/expose_entity/list"))["exposed_entities"]
        if not self.bridged:  # Another turn may have found the integration meanwhile.
            before, self._listed = self._listed, {key for key, to in exposed.items() if to.get("conversation")}
            self._changed(before ^ self._listed)

    def _on_event(self, event: Json) -> None:
        if "all" in event:
            self._listed, self.bridged = set(event["all"]), True
            self._changed(None)
            return
        if turn_id := event.get("turn_id"):
            now = time.monotonic()
            self._marks = {key: end for key, end in self._marks.items() if now < end} | {turn_id: now + MARK_LIFE_S}
            return
        self._listed.update(event["exposed"])
        self._listed.difference_update(event["hidden"])
        self._changed([*event["exposed"], *event["hidden"]])
