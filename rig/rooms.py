"""A home of rooms that are alike, each with a satellite, and conversations whose replies can only be one room's."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rig.case_files import Home, parse
from rig.errors import RigError
from rig.slow_model import TICKET
from rig.synthetic import LAMP, ROOMS, TEMPERATURE, TOPICS, WINGS

type Change = tuple[str, str, int | None]
"""An entity, its new state, and its brightness in percent."""

NAMES = [f"{wing} {room}" for wing in WINGS[1:] for room in ROOMS]
FANS = ("Desk", "Window")
_MARKS = re.compile("|".join((*NAMES, TICKET, r"\d+\.\d+")))
"""What ties a reply to a room: its name, the ticket of its question to the model, or its temperature."""


@dataclass(frozen=True)
class Line:
    say: str
    mark: str
    """The reply must hold this, and no other mark."""
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True)
class Room:
    name: str
    temperature: str

    @property
    def id(self) -> str:
        """Of its area and its satellite."""
        return self.name.lower().replace(" ", "_")

    def has(self, entity_id: str) -> bool:
        return entity_id.partition(".")[2].startswith(f"{self.id}_")

    def conversation(self, chance: random.Random) -> list[Line]:
        """Only the satellite, or the sentence before, tells which room is meant. Each leaves the room as it was."""
        lamp, name, which = f"light.{self.id}_lamp", self.name, chance.choice(FANS).lower()
        fan, (level, other) = f"fan.{self.id}_{which}_fan", chance.sample(range(5, 100), 2)
        please, off = chance.choice(("", "please ", "could you ")), chance.choice(("turn it off", "switch it off"))
        dimming = [
            Line(f"{please}set the lamp to {level} percent", name, ((lamp, "on", level),)),
            Line(f"set it to {other} percent", name, ((lamp, "on", other),)),
            Line(off, name, ((lamp, "off", None),)),
        ]
        choosing = [
            Line(f"{please}turn on the fan", name),
            Line(f"the {which} one", name, ((fan, "on", None),)),
            Line(off, name, ((fan, "off", None),)),
        ]
        asking = [Line("what's the temperature in here", self.temperature), Line("is the lamp on", name)]
        return chance.choice((dimming, choosing, asking))

    def for_a_model(self, chance: random.Random) -> Line:
        ticket = f"q{chance.randrange(10**9):09}"
        return Line(f"tell me something surprising about {chance.choice(TOPICS)}, reference {ticket}", ticket)

    def fault_in(self, line: Line, speech: str) -> str | None:
        marks = set(_MARKS.findall(speech))
        if marks - {line.mark, self.name}:
            return "replies for another satellite"
        return None if line.mark in marks and "Sorry" not in speech else "failed turns"


def rooms(count: int) -> list[Room]:
    if not 1 <= count <= len(NAMES):
        raise RigError(f"there are 1 to {len(NAMES)} satellites")
    return [Room(name, f"{10 + at // 9}.{1 + at % 9}") for at, name in enumerate(NAMES[:count])]


def home_of(places: Sequence[Room]) -> Home:
    def entities(room: Room) -> list[dict[str, Any]]:
        things = [
            ("light", "Lamp", LAMP),
            *(("fan", f"{one} Fan", {"features": ["turn_on", "turn_off"]}) for one in FANS),
            ("sensor", "Temperature", TEMPERATURE[2] | {"state": float(room.temperature)}),
        ]
        return [
            {"id": f"{domain}.{room.id}_{slug}", "name": f"{room.name} {name}", "area": room.id, "values": values}
            for domain, name, values in things
            for slug in [name.lower().replace(" ", "_")]
        ]

    home = {
        "areas": [{"id": one.id, "name": one.name} for one in places],
        "devices": [{"id": one.id, "name": f"{one.name} Satellite", "area": one.id} for one in places],
        "entities": [entity for one in places for entity in entities(one)],
    }
    return parse("rooms", {"home": home}).home
