"""The entity index: every lookup that a turn needs, each without a scan of the house."""

from collections.abc import Iterable, Iterator, Mapping
from collections.abc import Set as AbstractSet
from hashlib import blake2b

from agenthub.home.model import Device, Entity, Locale, Place, PlaceKind
from agenthub.home.names import NameIndex, Postings


class HomeIndex:
    """Lookups return exposed entities only, unless their name says otherwise."""

    def __init__(self) -> None:
        self.locale = Locale()
        self.devices: dict[str, Device] = {}
        self.names: NameIndex[str] = NameIndex()
        self.hidden_names: NameIndex[str] = NameIndex()
        self.place_names: NameIndex[Place] = NameIndex()
        self.places: tuple[Place, ...] = ()
        self.learned: Mapping[str, tuple[str, ...]] = {}
        """The names that were taught by voice, by entity id, exposed or not."""
        self._digest = self._places_digest = 0
        self._entities: dict[str, Entity] = {}
        self._facets: Postings[tuple[str | None, ...], str] = Postings()
        self._areas: dict[str, Place] = {}
        self._areas_under: Postings[tuple[PlaceKind, str], str] = Postings()

    def __len__(self) -> int:
        return len(self._entities)

    @property
    def digest(self) -> str:
        """It changes with the names, places and exposure, and not with states or a restart."""
        return f"{self._digest ^ self._places_digest ^ _digest(sorted(self.learned.items())):x}"

    def everything(self) -> Iterator[Entity]:
        """Scan the whole home, exposed or not. This is for an administrator's eyes."""
        return iter(self._entities.values())

    def exposed(self) -> Iterator[Entity]:
        """Scan the whole home. This is for chores, and never for a turn."""
        return (entity for entity in self._entities.values() if entity.exposed)

    def entity(self, entity_id: str) -> Entity | None:
        """Return any entity, exposed or not."""
        return self._entities.get(entity_id)

    def entities(self, entity_ids: Iterable[str]) -> list[Entity]:
        """Return those that exist, exposed or not."""
        return [entity for key in entity_ids if (entity := self._entities.get(key))]

    def area(self, area_id: str | None) -> Place | None:
        return self._areas.get(area_id) if area_id else None

    def areas(self) -> list[Place]:
        return list(self._areas.values())

    def in_domain(self, domain: str) -> AbstractSet[str]:
        return self._facets["domain", domain]

    def in_class(self, domain: str, device_class: str | None) -> AbstractSet[str]:
        return self._facets["class", domain, device_class]

    def on_device(self, device_id: str) -> AbstractSet[str]:
        return self._facets["device", device_id]

    def hidden_in_domain(self, domain: str) -> AbstractSet[str]:
        return self._facets["hidden", domain]

    def in_place(self, place: Place) -> AbstractSet[str]:
        areas = [(PlaceKind.AREA, area_id) for area_id in self._areas_under[place.kind, place.id]]
        return self._facets.any_of([(place.kind, place.id), *areas])

    def expand(self, entity: Entity) -> Iterator[Entity]:
        """Yield an entity and everything that it drives, through any depth of groups and scenes."""
        seen, waiting = {entity.id}, [entity]
        while waiting:
            yield (current := waiting.pop())
            waiting += self.entities(member for member in current.members if member not in seen)
            seen.update(current.members)

    def put(self, entity: Entity) -> None:
        old = self._entities.get(entity.id)
        if old is None or _filing(old) != _filing(entity):
            self.remove(entity.id)
            self._put_names(entity)
            self._digest ^= _entity_digest(entity)
            for facet in _facets(entity):
                self._facets.add(facet, entity.id)
        self._entities[entity.id] = entity

    def put_learned(self, learned: Mapping[str, tuple[str, ...]]) -> None:
        """Replace the learned names. They count as aliases, so an entity that is not exposed stays hidden."""
        if learned is not self.learned:
            old, self.learned = self.learned, learned
            for entity in self.entities(key for key in {*old, *learned} if old.get(key) != learned.get(key)):
                self._put_names(entity)

    def _put_names(self, entity: Entity) -> None:
        names = (*entity.names, *self.learned.get(entity.id, ()))
        (self.names if entity.exposed else self.hidden_names).put(entity.id, names)

    def remove(self, entity_id: str) -> None:
        if entity := self._entities.pop(entity_id, None):
            (self.names if entity.exposed else self.hidden_names).remove(entity_id)
            self._digest ^= _entity_digest(entity)
            for facet in _facets(entity):
                self._facets.discard(facet, entity_id)

    def put_places(self, places: Iterable[Place]) -> None:
        """Replace the rooms, floors and labels. Entities refer to them by id, so none is touched."""
        self.place_names, self._areas, self._areas_under = NameIndex(), {}, Postings()
        self._places_digest, self.places = 0, tuple(places)
        for place in self.places:
            self._places_digest ^= _digest((place.kind, place.id, place.name, sorted(place.aliases), place.floor_id))
            self.place_names.put(place, (place.name, *place.aliases))
            if place.kind is PlaceKind.AREA:
                self._areas[place.id] = place
                if place.floor_id:
                    self._areas_under.add((PlaceKind.FLOOR, place.floor_id), place.id)
                for label in place.labels:
                    self._areas_under.add((PlaceKind.LABEL, label), place.id)


def _digest(value: object) -> int:
    return int.from_bytes(blake2b(repr(value).encode(), digest_size=8).digest())


def _entity_digest(entity: Entity) -> int:
    facts = entity.id, sorted(entity.names), entity.area_id, entity.device_class, sorted(entity.labels)
    return _digest(facts) if entity.exposed else 0


def _filing(entity: Entity) -> tuple[object, ...]:
    return entity.exposed, entity.names, entity.area_id, entity.device_id, entity.device_class, entity.labels


def _facets(entity: Entity) -> list[tuple[str | None, ...]]:
    if not entity.exposed:
        return [("hidden", entity.domain)]
    return [
        ("domain", entity.domain),
        ("class", entity.domain, entity.device_class),
        ("device", entity.device_id),
        (PlaceKind.AREA, entity.area_id),
        *((PlaceKind.LABEL, label) for label in entity.labels),
    ]
