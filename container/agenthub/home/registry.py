"""Reads Home Assistant's registry records, and joins them with a state into an entity."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from agenthub.home.connection import Json
from agenthub.home.model import Device, Entity, Locale, Place, PlaceKind


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """An entity's registry record. The defaults describe an entity that has none."""

    name: str | None = None
    original_name: str | None = None
    aliases: tuple[str | None, ...] = ()
    """None stands for the entity's own name."""
    next_name_part: str | None = None
    device_id: str | None = None
    area_id: str | None = None
    labels: frozenset[str] = frozenset()
    should_expose: bool | None = None
    """None until something in Home Assistant has asked."""
    in_background: bool = False
    has_default_code: bool = False
    mapped_areas: frozenset[str] = frozenset()


def read_entry(record: Json) -> Entry:
    options = record["options"]
    return Entry(
        name=record["name"],
        original_name=record["original_name"],
        aliases=tuple(record["aliases"]),
        next_name_part=record.get("next_name_part"),
        device_id=record["device_id"],
        area_id=record["area_id"],
        labels=frozenset(record["labels"]),
        should_expose=options.get("conversation", {}).get("should_expose"),
        in_background=bool(record["hidden_by"] or record["entity_category"]),
        has_default_code=any(options.get(key, {}).get("default_code") for key in ("lock", "alarm_control_panel")),
        mapped_areas=frozenset(options.get("vacuum", {}).get("area_mapping") or ()),
    )


def read_device(record: Json) -> Device:
    return Device(
        name=record["name_by_user"] or record["name"],
        area_id=record["area_id"],
        parent_id=record.get("parent_device_id"),
        labels=frozenset(record["labels"]),
    )


def read_place(kind: PlaceKind, record: Json) -> Place:
    return Place(
        kind=kind,
        id=record[f"{kind}_id"],
        name=record["name"],
        aliases=tuple(record.get("aliases", ())),
        floor_id=record["floor_id"] if kind is PlaceKind.AREA else None,
        labels=frozenset(record.get("labels", ())),
        sensors=tuple(filter(None, (record.get("temperature_entity_id"), record.get("humidity_entity_id")))),
    )


def read_locale(config: Json) -> Locale:
    return Locale(
        language=config["language"],
        time_zone=config["time_zone"],
        temperature_unit=config["unit_system"]["temperature"],
    )


def area_of_device(devices: Mapping[str, Device], device_id: str | None) -> str | None:
    device = devices.get(device_id or "")
    parent = devices.get(device.parent_id or "") if device else None
    return (device.area_id if device else None) or (parent.area_id if parent else None)


def build_entity(
    entity_id: str,
    state: str,
    attributes: Mapping[str, Any],
    *,
    entry: Entry,
    devices: Mapping[str, Device],
    exposed: bool,
    changed_at: float = 0,
) -> Entity:
    domain, _, object_id = entity_id.partition(".")
    device = devices.get(entry.device_id or "")
    friendly = str(attributes.get("friendly_name") or object_id.replace("_", " "))
    own = (friendly, _computed_name(entry, devices) or friendly)
    names = [name for alias in entry.aliases or (None,) for name in (own if alias is None else (alias,))]
    device_class = attributes.get("device_class")
    return Entity(
        id=entity_id,
        domain=domain,
        name=names[0],
        names=tuple(dict.fromkeys(names)),
        state=state,
        attributes=attributes,
        device_class=device_class if isinstance(device_class, str) else None,
        device_id=entry.device_id,
        area_id=entry.area_id or area_of_device(devices, entry.device_id),
        labels=entry.labels | device.labels if device and device.labels else entry.labels,
        exposed=exposed,
        changed_at=changed_at,
        has_default_code=entry.has_default_code,
        mapped_areas=entry.mapped_areas,
    )


def _computed_name(entry: Entry, devices: Mapping[str, Device]) -> str:
    """Give the name that Assist uses: parent device, device and entity, from the first with a room of its own."""
    if entry.name:
        return entry.name
    device = devices.get(entry.device_id or "") if entry.next_name_part == "device" else None
    parent = devices.get(device.parent_id or "") if device and not device.area_id else None
    return " ".join(filter(None, (*(owner.name for owner in (parent, device) if owner), entry.original_name)))
