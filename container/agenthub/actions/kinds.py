"""Kinds: what people mean by "blind" or "heater", in terms of Home Assistant's domains and classes."""

from collections.abc import Mapping
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, field

from agenthub.core.text import Words
from agenthub.home.index import HomeIndex
from agenthub.home.model import Entity
from agenthub.language.vocabulary import Vocabulary

ENTRANCE_KINDS = ("garage", "gate", "door")
SECURING_DOMAINS = ("lock", "alarm_control_panel")
SECURED_KINDS = frozenset({"lock", "alarm", *ENTRANCE_KINDS})
"""What a code may open."""
_DOOR_DRIVERS = ("cover", "switch", "button", "script", "input_button", "input_boolean")
_FEEDERS = frozenset({"plug", "switch"})
_ONE_PURPOSE = ("cover", "light", "climate", "media_player")
_DOOR_HEADS = (*ENTRANCE_KINDS, *_FEEDERS, "button", "script", "lock", "cover")


@dataclass(frozen=True)
class Kind:
    classes: Mapping[str, tuple[str | None, ...]] = field(default_factory=dict)
    """The domains that belong to the kind, each with its device classes, or with none for all of them."""
    named: tuple[str, ...] = ()
    """Domains in which the name decides: a switch called "Desk Fan" is a fan."""
    also_called: tuple[str, ...] = ()
    """Other kinds whose words count in such a name."""
    fallback: str | None = None
    """What the word means where there is none of this kind."""
    collective: bool = False
    """Even the singular means all of them in a room."""
    entrances: bool = False
    """It may hold a way into the house."""

    @property
    def domains(self) -> frozenset[str]:
        return frozenset((*self.classes, *self.named))


def _all(*domains: str) -> dict[str, tuple[str | None, ...]]:
    return dict.fromkeys(domains, ())


_APPLIANCES = _all("light", "fan", "media_player", "lock", "cover")
CATCH_ALLS: Mapping[str, Kind] = {
    # A plug may feed a freezer, so it is changed only if its name says that it feeds one of these.
    "everything": Kind(_APPLIANCES, named=("switch",), also_called=("light", "lamp", "fan", "tv", "speaker")),
    "anything": Kind(
        _APPLIANCES | _all("switch", "humidifier") | {"binary_sensor": ("door", "garage_door", "window", "opening")},
        entrances=True,
    ),
}
"""What "everything" means in a command, and in a question. They are cues, and have no words under `[kinds]`."""
KINDS: Mapping[str, Kind] = {
    "light": Kind(_all("light"), named=("switch",), also_called=("lamp",), collective=True),
    "lamp": Kind(named=("light", "switch"), fallback="light"),
    "switch": Kind(_all("switch", "input_boolean")),
    "plug": Kind({"switch": ("outlet",)}, named=("switch",)),
    "fan": Kind(_all("fan"), named=("switch",)),
    "cover": Kind({"cover": ("blind", "shade", "curtain", "shutter", None)}),
    "blind": Kind({"cover": ("blind", "shade")}, named=("cover",), fallback="cover"),
    "curtain": Kind({"cover": ("curtain",)}, named=("cover",), fallback="cover"),
    "shutter": Kind({"cover": ("shutter",)}, named=("cover",), fallback="cover"),
    "awning": Kind({"cover": ("awning",)}, named=("cover",)),
    "garage": Kind({"cover": ("garage",), "binary_sensor": ("garage_door",)}, named=("cover",)),
    "gate": Kind({"cover": ("gate",)}, named=("cover", "lock", "binary_sensor")),
    "door": Kind({"lock": (), "cover": ("door",), "binary_sensor": ("door",)}, named=("cover", "binary_sensor")),
    "window": Kind({"cover": ("window",), "binary_sensor": ("window",)}, named=("cover", "binary_sensor")),
    "valve": Kind(_all("valve"), named=("switch",)),
    "lock": Kind(_all("lock")),
    "alarm": Kind(_all("alarm_control_panel")),
    "thermostat": Kind(_all("climate")),
    "heater": Kind(_all("climate"), named=("switch",)),
    "cooler": Kind(_all("climate"), named=("switch",)),
    "water_heater": Kind(_all("water_heater"), named=("switch", "climate")),
    "humidifier": Kind({"humidifier": ("humidifier", None)}, named=("switch",)),
    "dehumidifier": Kind({"humidifier": ("dehumidifier",)}, named=("switch", "humidifier")),
    "player": Kind(_all("media_player")),
    "speaker": Kind({"media_player": ("speaker", "receiver", None)}),
    "tv": Kind({"media_player": ("tv",)}, named=("media_player", "switch")),
    "vacuum": Kind(_all("vacuum")),
    "mower": Kind(_all("lawn_mower")),
    "scene": Kind(_all("scene")),
    "script": Kind(_all("script")),
    "automation": Kind(_all("automation")),
    "button": Kind(_all("button", "input_button")),
    "list": Kind(_all("todo")),
    "sensor": Kind(_all("sensor", "binary_sensor")),
    "weather": Kind(_all("weather")),
    "person": Kind(_all("person")),
    "calendar": Kind(_all("calendar")),
    "battery": Kind({"sensor": ("battery",), "binary_sensor": ("battery",)}),
    **CATCH_ALLS,
}
_NEEDED_MODES = {"heater": {"heat", "heat_cool", "auto"}, "cooler": {"cool", "heat_cool"}}


def lineage(kind: str) -> list[str]:
    """Give a kind, then what it falls back to."""
    fallback = KINDS[kind].fallback
    return [kind, *(lineage(fallback) if fallback else [])]


def kind_of_domain(domain: str) -> str | None:
    """Give the kind that best stands for a whole domain."""
    return next((name for name, kind in KINDS.items() if list(kind.classes) == [domain] and not kind.classes[domain]),
                domain if domain in KINDS else None)  # fmt: skip


@dataclass(frozen=True)
class Kinds:
    """Sorts one home's entities into kinds, reading their names in one language."""

    index: HomeIndex
    vocabulary: Vocabulary

    def members(self, kind: str, within: AbstractSet[str] | None) -> AbstractSet[str]:
        """Give the ids that may be of a kind. `includes` has the last word."""
        spec, index = KINDS[kind], self.index
        sets = [index.in_domain(domain) for domain, classes in spec.classes.items() if not classes]
        sets += [index.in_class(domain, one) for domain, classes in spec.classes.items() for one in classes]
        if self.vocabulary.compounds:
            # The word for the kind can hide inside another, where the index does not see it.
            sets += map(index.in_domain, spec.named)
        if within is not None:
            sets = [ids & within for ids in sets]
        heads = [word for other in (kind, *spec.also_called) for word in self.vocabulary.head_words(other)]
        for named in (index.names.using([word]) for word in heads):
            narrowed = named if within is None else named & within
            sets += [narrowed & index.in_domain(domain) for domain in spec.named]
        return set().union(*sets)

    def includes(self, kind: str, entity: Entity) -> bool:
        spec = KINDS[kind]
        classes = spec.classes.get(entity.domain)
        if not (
            (classes is not None and (not classes or entity.device_class in classes))
            or (entity.domain in spec.named and not self.called(entity).isdisjoint((kind, *spec.also_called)))
        ):
            return False
        if entity.domain == "climate" and kind in _NEEDED_MODES:
            named_otherwise = self.called(entity) & _NEEDED_MODES.keys() - {kind}
            return not named_otherwise and not _NEEDED_MODES[kind].isdisjoint(entity.texts("hvac_modes"))
        # However it is classed, named or grouped, a way into the house is never one of "the blinds".
        return (
            entity.domain != "cover"
            or kind in ENTRANCE_KINDS
            or spec.entrances
            or not any(map(self.is_entrance, self.index.expand(entity)))
        )

    def called(self, entity: Entity) -> set[str]:
        """Give the kinds that an entity's names call it."""
        heads = {kind for name in self._names(entity) for kind in self._called_by(name, entity.domain)}
        return heads | self._entrances_named(entity)

    def _called_by(self, name: Words, domain: str) -> list[str]:
        vocabulary = self.vocabulary
        heads = [word.kind for word in vocabulary.head_kinds(name)]
        # A plug is also what it feeds, as in "Lava Lamp Plug". A vendor's words can hide a head: "Blind Driver E1".
        if (domain == "switch" and not _FEEDERS.isdisjoint(heads)) or (domain in _ONE_PURPOSE and not heads):
            others = [kind for kind in vocabulary.kinds_within(name) if kind not in (*_FEEDERS, *ENTRANCE_KINDS)]
            heads += others[-1:] if vocabulary.data.names.head == "last" else others[:1]
        return heads

    def is_entrance(self, entity: Entity) -> bool:
        """Tell whether this moves a garage door, gate or door. Many have no class, so the name counts too."""
        if entity.domain == "cover" and entity.device_class:
            return entity.device_class in ENTRANCE_KINDS
        return bool(self._entrances_named(entity))

    def _entrances_named(self, entity: Entity) -> set[str]:
        """Find the door in "Garage Door Opener" and "Gate Relay", but not in "Door Curtain" or "Garage Freezer"."""
        found = set()
        for name in self._names(entity) if entity.domain in _DOOR_DRIVERS else ():
            named = [kind for kind in self.vocabulary.kinds_within(name) if kind in ENTRANCE_KINDS]
            is_other = any(word.kind not in _DOOR_HEADS for word in self.vocabulary.head_kinds(name))
            only_the_room = named == ["garage"] and entity.domain != "cover" and not self._is_bare(name)
            if named and not is_other and not only_the_room:
                found.add(named[0])
        return found

    def _is_bare(self, name: Words) -> bool:
        cues = self.vocabulary.cues
        return all(
            word in self.vocabulary.kind_words or cues[(word,)] or word in self.vocabulary.drives for word in name
        )

    def _names(self, entity: Entity) -> tuple[Words, ...]:
        return (self.index.names if entity.exposed else self.index.hidden_names).names(entity.id)
