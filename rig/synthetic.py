"""Generates a home of a given size, and cases for it. The same size gives the same home."""

import itertools
import random
from collections.abc import Iterator
from typing import Any

from rig.case_files import Suite, parse
from rig.errors import RigError

type Raw = dict[str, Any]

FLOORS = ("Ground Floor", "First Floor", "Second Floor", "Basement")
WINGS = ("", "East", "West", "North", "South", "Annex", "Lodge", "Cottage", "Barn")
ROOMS = (
    "Kitchen", "Living Room", "Bedroom", "Bathroom", "Office", "Hallway", "Garage", "Dining Room", "Nursery",
    "Laundry", "Pantry", "Patio", "Gym", "Library", "Workshop", "Cellar", "Attic", "Porch", "Studio", "Sauna",
    "Playroom", "Cinema", "Greenhouse", "Mudroom",
)  # fmt: skip
SPOTS = ("", "Corner", "Desk", "Wall", "Shelf", "Alcove", "Mirror", "Bench", "Table", "Cabinet", "Stair", "Bay")
TOPICS = (
    "otters", "volcanoes", "chess", "Saturn", "jazz", "bread", "glaciers", "bees", "Rome", "origami", "whales", "tea",
    "comets", "violins", "deserts", "cheese", "owls", "bridges", "coral", "maps",
)  # fmt: skip

LAMP = {"supported_color_modes": ["brightness"], "brightness": 200}
BATTERY = ("sensor", "Battery", {"state": 80, "device_class": "battery", "unit_of_measurement": "%"})
POWER = ("sensor", "Power", {"state": 12, "device_class": "power", "unit_of_measurement": "W"})
ENERGY = ("sensor", "Energy", {"state": 3.4, "device_class": "energy", "unit_of_measurement": "kWh"})
TEMPERATURE = ("sensor", "Temperature", {"state": 21.5, "device_class": "temperature", "unit_of_measurement": "°C"})
HUMIDITY = ("sensor", "Humidity", {"state": 45, "device_class": "humidity", "unit_of_measurement": "%"})
PLAYER = {"device_class": "speaker", "features": ["play", "pause", "volume_set", "volume_mute", "next_track"]}
# Kind of device -> its entities, as (domain, end of the name, values).
DEVICES: dict[str, list[tuple[str, str, Raw]]] = {
    "Lamp": [("light", "", LAMP)],
    "Sensor": [TEMPERATURE, HUMIDITY, BATTERY],
    "Spotlight": [("light", "", LAMP)],
    "Plug": [("switch", "", {"device_class": "outlet"}), POWER, ENERGY],
    "Motion": [("binary_sensor", "", {"device_class": "motion"}), BATTERY],
    "Blind": [("cover", "", {"device_class": "blind", "features": ["open", "close", "set_position"]})],
    "Speaker": [("media_player", "", PLAYER)],
    "Thermostat": [("climate", "", {"state": "heat", "temperature": 20, "current_temperature": 19.5})],
    "Fan": [("fan", "", {"features": ["turn_on", "turn_off", "set_speed"]})],
    "Lock": [("lock", "", {}), BATTERY],
}


def synthetic(size: int) -> Suite:
    if not 100 <= size <= 20_000:
        raise RigError("a synthetic home has 100 to 20,000 entities")
    names = [f"{wing} {room}".strip() for wing in WINGS for room in ROOMS]
    names = names[: min(size // 16, round(1.5 * size**0.5))]
    areas = [{"id": _slug(name), "name": name, "floor": _slug(FLOORS[n % 4])} for n, name in enumerate(names)]
    pairs = list(itertools.islice(_entities(areas), size))
    home = {
        "floors": [{"id": _slug(name), "name": name} for name in FLOORS],
        "areas": areas,
        "devices": list({device["id"]: device for device, _ in pairs}.values()),
        "entities": [entity for _, entity in pairs],
    }
    return parse(f"synthetic-{size}", {"home": home, "cases": list(_cases(areas, pairs))})


def _slug(name: str) -> str:
    return name.lower().replace(" ", "_")


def _entities(areas: list[dict[str, str]]) -> Iterator[tuple[Raw, Raw]]:
    for spot, (kind, parts), area in itertools.product(SPOTS, DEVICES.items(), areas):
        name = " ".join(filter(None, (area["name"], spot, kind)))
        device = {"id": _slug(name), "name": name, "area": area["id"]}
        for domain, end, values in parts:
            full = f"{name} {end}".strip()
            yield device, {"id": f"{domain}.{_slug(full)}", "name": full, "device": device["id"], "values": values}


def _cases(areas: list[dict[str, str]], pairs: list[tuple[Raw, Raw]]) -> Iterator[Raw]:
    """Up to twenty sentences of each of five kinds, no two alike, so that no cache of sentences helps."""
    pick = random.Random(len(pairs)).sample
    lights = [(device["area"], entity) for device, entity in pairs if entity["id"].startswith("light.")]
    blinds = [entity for _, entity in pairs if entity["id"].startswith("cover.")]
    count = min(len(TOPICS), len(areas), len(blinds))
    for (_, one), (_, other), area, blind, topic in zip(
        pick(lights, count), pick(lights, count), pick(areas, count), pick(blinds, count), TOPICS[:count], strict=True
    ):
        lit = {"state": "on", "brightness": 200, "color_mode": "brightness"}
        yield {"category": "name", "say": f"turn on the {one['name'].lower()}", "expect": {one["id"]: lit}}
        yield {
            "category": "area",
            "say": f"turn on the lights in the {area['name'].lower()}",
            "expect": {entity["id"]: lit for where, entity in lights if where == area["id"]},
        }
        yield {
            "category": "value",
            "say": f"set the {other['name'].lower()} brightness to 40 percent",
            "expect": {other["id"]: lit | {"brightness": 102}},
        }
        yield {"category": "question", "say": f"is the {blind['name'].lower()} open", "answer": ["no", "closed"]}
        yield {"category": "unrelated", "say": f"tell me something surprising about {topic}"}
