"""Keeps the index equal to Home Assistant, one change at a time, for the life of one connection."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeAlias

from agenthub.core.pacing import paced
from agenthub.home.connection import Connection, Json
from agenthub.home.exposure import Exposure
from agenthub.home.index import HomeIndex
from agenthub.home.model import Entity, PlaceKind
from agenthub.home.names import Postings
from agenthub.home.registry import Entry, build_entity, read_device, read_entry, read_locale, read_place

ENTRIES_PER_REQUEST = 1000
GATHER_EVENTS_S = 0.05
_NO_ENTRY = Entry()
_DEVICE_FIELDS = frozenset({"name", "name_by_user", "area_id", "labels", "parent_device_id"})

Observer: TypeAlias = Callable[[Entity | None, Entity], None]
"""Is given an entity as it was, if this connection has seen it before, and as it is."""

_LISTS = ("core_config", "devices", "places")


class Mirror:
    def __init__(self, connection: Connection, observers: Iterable[Observer]) -> None:
        self.index = HomeIndex()
        self.exposure = Exposure(connection, self._on_exposure)
        self._connection = connection
        self._observers = observers
        self._states: dict[str, tuple[str, Json]] = {}
        self._changed_at: dict[str, float] = {}
        self._entries: dict[str, Entry] = {}
        self._on_device: Postings[str | None, str] = Postings()
        self._watchers: Postings[str, Callable[[], None]] = Postings()
        self._stale_entries: set[str] = set()
        self._stale_lists = set(_LISTS)
        self._has_stale = asyncio.Event()
        self._fetching = asyncio.Lock()

    async def load(self) -> None:
        """Subscribe first and read afterwards, so that no change falls between the two."""
        listeners: dict[str, Callable[[Json], None]] = {
            "entity_registry_updated": self._on_entry,
            "device_registry_updated": self._on_device_event,
            "core_config_updated": partial(self._on_list, "core_config"),
            **{f"{kind}_registry_updated": partial(self._on_list, "places") for kind in PlaceKind},
        }
        await self._connection.send("supported_features", features={"coalesce_messages": 1})
        for event_type, listener in listeners.items():
            await self._connection.send("subscribe_events", listener, event_type=event_type)
        await self._connection.send("subscribe_entities", self._on_states)
        await self.exposure.refresh()
        await self._fetch_stale()

    async def follow(self) -> None:
        """Fetch what events mark as stale, a burst at a time."""
        while True:
            await self._has_stale.wait()
            await asyncio.sleep(GATHER_EVENTS_S)
            await self._fetch_stale()

    async def catch_up(self, turn_id: str = "") -> None:
        """Return once everything that Home Assistant did before now, or before that turn, is in the index."""
        if not self.exposure.has_reached(turn_id):
            await self.exposure.refresh()
        await self._fetch_stale()

    async def reload(self) -> None:
        """Read every registry again, whether or not an event has marked it. A turn waits for one request at most."""
        self._stale_lists.update(_LISTS)
        await self.catch_up()
        entity_ids = list(self._states)
        for start in range(0, len(entity_ids), ENTRIES_PER_REQUEST):
            self._stale_entries.update(entity_ids[start : start + ENTRIES_PER_REQUEST])
            await self._fetch_stale()

    @contextmanager
    def watch(self, entity_ids: Iterable[str], changed: Callable[[], None]) -> Iterator[None]:
        watched = list(entity_ids)
        for entity_id in watched:
            self._watchers.add(entity_id, changed)
        try:
            yield
        finally:
            for entity_id in watched:
                self._watchers.discard(entity_id, changed)

    def _on_states(self, event: Json) -> None:
        for entity_id, state in event.get("a", {}).items():
            self._states[entity_id] = state["s"], state["a"]
            self._changed_at[entity_id] = state["lc"]
            self._stale_entries.add(entity_id)
            self._has_stale.set()
        for entity_id, difference in event.get("c", {}).items():
            if known := self._states.get(entity_id):
                added, gone = difference.get("+", {}), difference.get("-", {}).get("a", ())
                attributes = {key: value for key, value in (known[1] | added.get("a", {})).items() if key not in gone}
                self._states[entity_id] = added.get("s", known[0]), attributes
                self._changed_at[entity_id] = added.get("lc", self._changed_at[entity_id])
                self._rebuild([entity_id])
        for entity_id in event.get("r", ()):
            self._states.pop(entity_id, None)
            self._changed_at.pop(entity_id, None)
            self._put_entry(entity_id, None)
            self.index.remove(entity_id)

    def _on_exposure(self, entity_ids: Iterable[str] | None) -> None:
        if entity_ids is None:
            entity_ids = [one.id for one in self.index.everything() if one.exposed != self._is_exposed(one.id)]
        self._rebuild(entity_ids)

    def _on_entry(self, event: Json) -> None:
        if (entity_id := event["data"]["entity_id"]) in self._states:
            self._stale_entries.add(entity_id)
            self._has_stale.set()

    def _on_device_event(self, event: Json) -> None:
        changes = event["data"].get("changes")
        if changes is None or not _DEVICE_FIELDS.isdisjoint(changes):
            self._on_list("devices", event)

    def _on_list(self, name: str, _event: Json) -> None:
        self._stale_lists.add(name)
        self._has_stale.set()

    async def _fetch_stale(self) -> None:
        async with self._fetching:
            self._has_stale.clear()
            lists, self._stale_lists = self._stale_lists, set()
            entries, self._stale_entries = list(self._stale_entries), set()
            try:
                await self._fetch(lists, entries)
            except BaseException:
                self._stale_lists |= lists
                self._stale_entries.update(entries)
                self._has_stale.set()
                raise

    async def _fetch(self, lists: set[str], entity_ids: list[str]) -> None:
        send = self._connection.send
        if "core_config" in lists:
            self.index.locale = read_locale(await send("get_config"))
        if "places" in lists:
            records = [(kind, await send(f"config/{kind}_registry/list")) for kind in PlaceKind]
            self.index.put_places(read_place(kind, record) for kind, listed in records for record in listed)
        if "devices" in lists:
            await self._put_devices(await send("config/device_registry/list"))
        for start in range(0, len(entity_ids), ENTRIES_PER_REQUEST):
            batch = entity_ids[start : start + ENTRIES_PER_REQUEST]
            entries = await send("config/entity_registry/get_entries", entity_ids=batch)
            async for entity_id, record in paced(entries.items()):
                if entity_id in self._states:
                    self._put_entry(entity_id, read_entry(record) if record else _NO_ENTRY)
                    self._rebuild([entity_id])

    async def _put_devices(self, records: list[Json]) -> None:
        before, devices = self.index.devices, {record["id"]: read_device(record) async for record in paced(records)}
        keys = paced(before.keys() | devices.keys())
        changed = {key async for key in keys if before.get(key) != devices.get(key)}
        children = {key for key, device in devices.items() if device.parent_id in changed}
        self.index.devices = devices
        self._rebuild(self._on_device.any_of(changed | children))

    def _put_entry(self, entity_id: str, entry: Entry | None) -> None:
        if old := self._entries.pop(entity_id, None):
            self._on_device.discard(old.device_id, entity_id)
        if entry:
            self._entries[entity_id] = entry
            self._on_device.add(entry.device_id, entity_id)

    def _is_exposed(self, entity_id: str) -> bool:
        entry, (_, attributes) = self._entries[entity_id], self._states[entity_id]
        return self.exposure.covers(entity_id, None if entry is _NO_ENTRY else entry, attributes.get("device_class"))

    def _rebuild(self, entity_ids: Iterable[str]) -> None:
        """An entity enters the index only when its registry record is known, so never under a wrong room."""
        for entity_id in entity_ids:
            if entry := self._entries.get(entity_id):
                state, attributes = self._states[entity_id]
                exposed, devices, at = self._is_exposed(entity_id), self.index.devices, self._changed_at[entity_id]
                entity = build_entity(
                    entity_id, state, attributes, entry=entry, devices=devices, exposed=exposed, changed_at=at
                )
                before = self.index.entity(entity_id)
                self.index.put(entity)
                for observe in self._observers:
                    observe(before, entity)
                for changed in self._watchers[entity_id]:
                    changed()
