"""Tells whom some words name as a message's recipient, and what the speaker may use to reach them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property

from agenthub.actions.grants import Grant
from agenthub.actions.lookup import Grade
from agenthub.actions.places import find_place
from agenthub.actions.situation import Situation
from agenthub.config.delivery import SendDevice
from agenthub.core.text import Words, words
from agenthub.delivery.channels import SATELLITE, Channels
from agenthub.home.model import Entity, Place, PlaceKind
from agenthub.home.registry import Entry, build_entity

SEND = "message.send"
TABLE = "messages"
ME, EVERYWHERE = "me", "everywhere"
"""These are understood in every language."""


class Sort(Enum):
    ME = auto()
    EVERYONE = auto()
    PERSON = auto()
    PLACE = auto()
    DEVICE = auto()
    MAPPED = auto()


@dataclass(frozen=True, slots=True)
class Recipient:
    sort: Sort
    name: str = ""
    entities: tuple[Entity, ...] = ()
    """The people or devices that bear the name."""
    places: tuple[Place, ...] = ()
    devices: tuple[SendDevice, ...] = ()


@dataclass(frozen=True, slots=True)
class Reach:
    rooms: tuple[tuple[Entity, ...], ...] = ()
    """For each room its speakers, best first. One of them is to speak."""
    notifiers: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.rooms or self.notifiers)


@dataclass(frozen=True)
class Directory:
    situation: Situation
    _tags: dict[Words, set[str]] = field(default_factory=dict, init=False, compare=False)

    @cached_property
    def channels(self) -> Channels:
        return Channels(self.situation.index, self.situation.config.delivery)

    @cached_property
    def _strictly(self) -> Situation:
        return replace(self.situation, ceiling=Grade.INFLECTED)

    def identify(self, said: Words) -> Recipient | None:
        """A message cannot be called back, so a name must be said as it is: nothing misheard or partial will do."""
        if said == (ME,) or self._is(said, "me"):
            return Recipient(Sort.ME)
        # In "tell Sam the door is open", the article belongs to the message.
        if len(said) > 1 and self._is(said[-1:], "article", "of"):
            return None
        bare = self._without(said, "article")
        mapped = [one for one in self.channels.config.send_devices.values() if self._is_called(one, bare)]
        if mapped and not self._is(said, "my_phone"):
            return Recipient(Sort.MAPPED, mapped[0].display_name, devices=tuple(mapped))
        if self._is(said, "my_phone"):
            return Recipient(Sort.ME, devices=tuple(mapped))
        if said == (EVERYWHERE,) or self._is(said, "everyone", "everywhere"):
            return Recipient(Sort.EVERYONE)
        if self._is(said, "here") and (room := self.situation.index.area(self.situation.area_id)):
            return Recipient(Sort.PLACE, room.name, places=(room,))
        return self._person(bare) or self._place(said) or self._device(bare)

    def reach(self, recipient: Recipient) -> Reach:
        channels = self.channels
        match recipient.sort:
            case Sort.ME:
                own = channels.phones_for(self.situation.origin)
                return Reach(notifiers=tuple(own)) or self._through(recipient.devices) or self._the_only_phone()
            case Sort.PERSON:
                person = recipient.entities[0]
                mapped = (one for one in channels.config.send_devices.values() if one.person_entity_id == person.id)
                return Reach(notifiers=tuple(channels.phones_of(person))) or self._through(mapped)
            case Sort.MAPPED:
                return self._through(recipient.devices)
            case Sort.DEVICE:
                device = recipient.entities[0]
                return Reach(notifiers=(device.id,)) if device.domain == "notify" else Reach(rooms=((device,),))
        rooms: dict[str, list[Entity]] = {}
        for speaker in channels.speakers():
            if self.covers(recipient, speaker):
                rooms.setdefault(speaker.area_id or speaker.id, []).append(speaker)
        return Reach(rooms=tuple(map(tuple, rooms.values())))

    def covers(self, recipient: Recipient, speaker: Entity) -> bool:
        """A player that is in no room may be anywhere, such as a browser or a car."""
        if recipient.sort is Sort.EVERYONE:
            return speaker.domain == SATELLITE or speaker.area_id is not None
        room = self.situation.index.area(speaker.area_id)
        return any(_holds(place, room, speaker) for place in recipient.places)

    def allowed(self, reach: Reach) -> Reach:
        rooms = (tuple(filter(self._may_use, room)) for room in reach.rooms)
        notifiers = (target for target in reach.notifiers if self._may_use(self.notifier(target)))
        return Reach(tuple(filter(None, rooms)), tuple(notifiers))

    def notifier(self, target: str) -> Entity:
        """A notify service gets a stand-in, which visibility rules can judge."""
        entity_id = f"notify.{target.removeprefix('notify.')}"
        known = self.situation.index.entity(target)
        return known or build_entity(entity_id, "unknown", {}, entry=Entry(), devices={}, exposed=False)

    def _may_use(self, channel: Entity) -> bool:
        """Limits bind, and exposure does not. To an agent, whatever speaks is a satellite."""
        grant, channel = self.situation.grant, replace(channel, exposed=True)
        as_agents_see_it = channel if channel.domain == "notify" else replace(channel, domain=SATELLITE)
        return Grant(grant.limits).allows(channel) and Grant(agents=grant.agents).allows(as_agents_see_it)

    def _through(self, devices: Iterable[SendDevice]) -> Reach:
        targets = [(one.device_type, one.ha_service_target) for one in devices]
        speakers = self.situation.index.entities(target for kind, target in targets if kind == "tts")
        return Reach(tuple((one,) for one in speakers), tuple(target for kind, target in targets if kind == "notify"))

    def _the_only_phone(self) -> Reach:
        """A satellite does not know who speaks, which is no matter in a household of one."""
        people = self.channels.every("person")
        alone = len(people) == 1 and not self.situation.origin.user_id
        return Reach(notifiers=tuple(self.channels.phones_of(people[0])) if alone else ())

    def _person(self, said: Words) -> Recipient | None:
        owner = self._without(said, "phone", "of", "article") if self._has(said, "phone") else said
        if not owner:
            return None
        # "Sam's phone" is two words, and the first has lost its apostrophe.
        forms = {owner, (*owner[:-1], owner[-1].removesuffix("s"))} if owner != said else {said}
        people = [(one, [words(name) for name in one.names]) for one in self.channels.every("person")]
        found = [one for one, names in people if forms.intersection(names)]
        found = found or [one for one, names in people if forms.intersection(name[:1] for name in names)]
        return Recipient(Sort.PERSON, found[0].name, entities=tuple(found)) if found else None

    def _place(self, said: Words) -> Recipient | None:
        index, bare = self.situation.index, self._without(said, "article")
        wrapped = self._has(said, "crowd") or self._has(said, "speaker")
        inner = self._without(said, "crowd", "speaker", "of", "article") if wrapped else ()
        for name in dict.fromkeys((said, bare, inner)):
            known = name and all(index.place_names.knows(word) or len(name) == 1 for word in name)
            where = find_place(" ".join(name), self._strictly) if known else None
            if where and where.grade <= Grade.INFLECTED:
                return Recipient(Sort.PLACE, where.places[0].name, places=where.places)
        return None

    def _device(self, said: Words) -> Recipient | None:
        index = self.situation.index
        named = index.entities(sorted({*index.names.exactly(said), *index.hidden_names.exactly(said)}))
        speakers = self.channels.speakers() if named else []
        found = [one for one in named if one.domain == "notify" or one in speakers]
        return Recipient(Sort.DEVICE, found[0].name, entities=tuple(found)) if found else None

    def _is_called(self, device: SendDevice, bare: Words) -> bool:
        return bool(bare) and self._without(words(device.display_name), "article") == bare

    def _is(self, said: Words, *wanted: str) -> bool:
        return any(tags.intersection(wanted) for tags in self.situation.language.vocabulary.times.tables[TABLE][said])

    def _has(self, said: Words, tag: str) -> bool:
        return tag in self._tags_in(said)

    def _tags_in(self, said: Words) -> set[str]:
        if said not in self._tags:
            table = self.situation.language.vocabulary.times.tables[TABLE]
            self._tags[said] = {tag for at in table.starts(said) for _, tags in table.at(said, at) for tag in tags}
        return self._tags[said]

    def _without(self, said: Words, *unwanted: str) -> Words:
        table, kept, at = self.situation.language.vocabulary.times.tables[TABLE], list[str](), 0
        if self._tags_in(said).isdisjoint(unwanted):
            return said
        while at < len(said):
            end = next((end for end, tags in table.at(said, at) if tags.intersection(unwanted)), None)
            kept += [] if end else [said[at]]
            at = end or at + 1
        return tuple(kept)


def _holds(place: Place, room: Place | None, speaker: Entity) -> bool:
    if place.kind is PlaceKind.LABEL:
        return place.id in speaker.labels or (room is not None and place.id in room.labels)
    return room is not None and place.id == (room.id if place.kind is PlaceKind.AREA else room.floor_id)
