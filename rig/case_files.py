"""The case file format (see docs/benchmarks.md): one home and the cases played in it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from rig.errors import RigError

type Values = dict[str, Any]  # "state" and attributes, side by side
type States = dict[str, Values]  # by entity id


@dataclass(frozen=True, kw_only=True)
class Floor:
    id: str
    name: str
    aliases: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Area(Floor):
    floor: str | None = None
    icon: str | None = None  # shown by the demo


@dataclass(frozen=True, kw_only=True)
class Device:
    id: str
    name: str
    area: str | None = None
    manufacturer: str | None = None
    model: str | None = None


@dataclass(frozen=True, kw_only=True)
class Entity:
    id: str
    name: str
    area: str | None = None
    device: str | None = None
    aliases: list[str] = field(default_factory=list)
    exposed: bool = True
    values: Values = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Home:
    language: str = "en"
    floors: list[Floor]
    areas: list[Area]
    devices: list[Device]
    entities: list[Entity]
    config: dict[str, Any] = field(default_factory=dict)  # added to configuration.yaml


@dataclass(frozen=True, kw_only=True)
class Turn:
    say: str
    expect: States = field(default_factory=dict)
    ignore: dict[str, list[str]] = field(default_factory=dict)
    answer: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Case:
    id: str
    turns: list[Turn]
    language: str
    category: str = "other"
    tags: list[str] = field(default_factory=list)
    device: str | None = None
    setup: States = field(default_factory=dict)


@dataclass(frozen=True)
class Suite:
    name: str
    home: Home
    cases: list[Case]


def load_all(paths: Iterable[Path]) -> list[Suite]:
    """Load case files, and those below directories."""
    files = [file for path in paths for file in (sorted(path.rglob("*.yaml")) if path.is_dir() else [path])]
    if not files:
        raise RigError("no case files found")
    return [load(file) for file in files]


def load(path: Path) -> Suite:
    try:
        return parse(f"{path.resolve().parent.name}/{path.stem}", yaml.safe_load(path.read_text(encoding="utf-8")))
    except KeyError as error:
        raise RigError(f"{path}: missing key {error}") from error
    except (OSError, yaml.YAMLError, AttributeError, TypeError, ValueError) as error:
        raise RigError(f"{path}: {error}") from error


def parse(name: str, data: dict[str, Any]) -> Suite:
    if not isinstance(data, dict) or set(data) - {"cases"} != {"home"}:
        raise ValueError("the file must hold home, and may hold cases")
    home = _home(**data["home"])
    cases = [_case(home, **{"id": f"{name}-{n}", **raw}) for n, raw in enumerate(data.get("cases", []), 1)]
    _check(home, cases)
    return Suite(name, home, cases)


def _values(raw: Values) -> Values:
    """Make the state a string: YAML reads a bare on or off as a boolean."""
    if (state := raw.get("state")) is None:
        return raw
    return raw | {"state": ("on" if state else "off") if isinstance(state, bool) else str(state)}


def _states(raw: States) -> States:
    return {entity_id: _values(values) for entity_id, values in raw.items()}


def _home(**raw: Any) -> Home:
    return Home(
        floors=[Floor(**floor) for floor in raw.pop("floors", [])],
        areas=[Area(**area) for area in raw.pop("areas", [])],
        devices=[Device(**device) for device in raw.pop("devices", [])],
        entities=[Entity(**e | {"values": _values(e.get("values", {}))}) for e in raw.pop("entities")],
        **raw,
    )


def _turn(**raw: Any) -> Turn:
    turn = Turn(expect=_states(raw.pop("expect", {})), **raw)
    if not isinstance(turn.answer, list) or not all(isinstance(text, str) for text in [turn.say, *turn.answer]):
        raise ValueError(f"{turn.say!r}: say must be a string, and answer a list of quoted strings")
    return turn


def _case(home: Home, **raw: Any) -> Case:
    inline = {key: raw.pop(key) for key in Turn.__dataclass_fields__ if key in raw}
    if bool(inline) == bool(raw.get("turns")):
        raise ValueError(f"{raw['id']}: needs either say or turns")
    if area := raw.pop("area", None):
        raw["device"] = f"satellite_{area}"
        if (satellite := Device(id=raw["device"], name="Voice Satellite", area=area)) not in home.devices:
            home.devices.append(satellite)
    turns = [_turn(**turn) for turn in raw.pop("turns", [inline])]
    return Case(turns=turns, setup=_states(raw.pop("setup", {})), language=raw.pop("language", home.language), **raw)


def _check(home: Home, cases: list[Case]) -> None:
    """Refuse duplicate ids and references to things the home does not have."""

    def refer(kind: str, known: list[str], used: Iterable[str | None]) -> None:
        if len(set(known)) < len(known):
            raise ValueError(f"duplicate {kind} ids")
        if unknown := {item for item in used if item} - set(known):
            raise ValueError(f"unknown {kind}: {', '.join(sorted(unknown))}")

    turns = [turn for case in cases for turn in case.turns]
    refer("floor", [floor.id for floor in home.floors], (area.floor for area in home.areas))
    refer("area", [a.id for a in home.areas], [d.area for d in home.devices] + [e.area for e in home.entities])
    refer("device", [d.id for d in home.devices], [e.device for e in home.entities] + [c.device for c in cases])
    refer(
        "entity",
        [entity.id for entity in home.entities],
        [key for case in cases for key in case.setup] + [key for turn in turns for key in (*turn.expect, *turn.ignore)],
    )
