"""Turns the slots that name a target into a selector, or into Home Assistant's words for why there is none."""

from collections.abc import Collection
from collections.abc import Set as AbstractSet
from dataclasses import dataclass

from agenthub.actions.definition import Refused
from agenthub.actions.kinds import KINDS, kind_of_domain
from agenthub.actions.places import find_place, here
from agenthub.actions.situation import Situation
from agenthub.core.plan import Selector
from agenthub.core.text import words
from agenthub.language.matches import Match
from agenthub.understanding.templates.names import Mentioned
from agenthub.understanding.templates.steps import Meaning

SHOPPING_LIST = "todo.shopping_list"
SHORTEST_LIST_NAME_BYTES = 7
"""A shorter name can be part of another word by chance. In bytes, so that a Chinese character counts as three."""
_SHADING = ("blind", "shade", "curtain", "shutter")
_KINDS_OF_CLASSES = {"shade": "blind", "blinds": "blind"}
_SENSOR_CLASSES = {"garage": "garage_door", "door": "door", "window": "window"}


@dataclass(frozen=True)
class Slots:
    match: Match
    meaning: Meaning
    domains: Collection[str | None]
    """Those in which the name fits the sentence."""
    mentioned: Mentioned
    situation: Situation

    def selector(self) -> Selector | Refused:
        if "name" in self.match.values:
            return self._by_name(str(self.match.values["name"]))
        if self.match.intent.startswith("HassShoppingList"):
            return self._shopping_list()
        selector = self._placed()
        domain = self.match.values.get("domain")
        if self._device_class or domain == "cover" or self.meaning.kind == "cover":
            return self._covers(selector)
        kind = kind_of_domain(str(domain)) if domain else self.meaning.kind
        if domain and not kind:
            return self.nothing()
        return self._narrowed(selector.model_copy(update={"kind": kind}), None)

    def nothing(self) -> Refused:
        """Say that nothing fits: "I am not aware of any light in the kitchen"."""
        match, index = self.match, self.situation.index
        kind = KINDS.get(self.meaning.kind or "")
        domain = str(match.values.get("domain") or next(iter(kind.classes) if kind else iter(()), "climate"))
        hidden = False
        if "name" in match.values:
            subject, value = "entity", match.said["name"]
            bearers = self.mentioned.entities[str(match.values["name"])]
            hidden = not any(entity.exposed for entity in bearers if entity.domain in self.domains)
        elif self._device_class:
            subject, value = "device_class", self._device_class
        else:
            subject, value = "domain", domain
            hidden = bool(index.hidden_in_domain(domain)) and not index.in_domain(domain)
        room = index.area(self.situation.area_id) if match.here and self._takes_place else None
        slot, place = self._place or ("area", room.name if room else None)
        key = f"no_{subject}{f'_in_{slot}' if place else ''}{'_exposed' if hidden else ''}"
        language = self.situation.language
        speech = language.templates and language.templates.responses.error(key, **{subject: value, slot: place})
        return Refused(speech or language.replies.say("refusals.none_at_all"))

    @property
    def _takes_place(self) -> bool:
        """The room that a vacuum is to clean is not where the vacuum is."""
        return "area" not in self.meaning.slots

    @property
    def _place(self) -> tuple[str, str] | None:
        slots = [slot for slot in ("area", "floor") if slot in self.match.values and self._takes_place]
        return (slots[0], str(self.match.values[slots[0]])) if slots else None

    @property
    def _device_class(self) -> str | None:
        value = self.match.values.get("device_class")
        return str(value[0] if isinstance(value, list) else value) if value else None

    def _by_name(self, name: str) -> Selector | Refused:
        bearers = {
            entity.id
            for entity in self.mentioned.entities[name]
            if entity.domain in self.domains and self.situation.grant.allows(entity)
        }
        selector = Selector(name=name, place=self._place[1] if self._place else None)
        # The index reads past accents and vowel signs, and knows nothing of the domains that a template is for.
        return self._narrowed(
            selector, None if bearers and bearers == self.situation.index.names.exactly(words(name)) else bearers
        )

    def _shopping_list(self) -> Selector:
        index = self.situation.index
        if index.entity(SHOPPING_LIST):
            return Selector(entity_ids=(SHOPPING_LIST,))
        lists = index.in_domain("todo")
        if named := self._named_outside_item() & lists or index.names.using(["shopping"]) & lists:
            return Selector(kind="list", scope="everywhere", among=tuple(sorted(named)))
        return Selector(kind="list", scope="everywhere", tentative=True)

    def _named_outside_item(self) -> set[str]:
        """Find a list that bears the template's own words for it, such as "Inköpslista"."""
        item = "".join(words(str(self.match.values.get("item", ""))))
        return {
            entity.id
            for name, entities in self.mentioned.entities.items()
            if self.mentioned.holds(name)
            and len((letters := "".join(words(name))).encode()) >= SHORTEST_LIST_NAME_BYTES
            and letters not in item
            for entity in entities
        }

    def _placed(self) -> Selector:
        match, many = self.match, self.meaning.many
        if self._place:
            return Selector(place=self._place[1], many=many)
        if match.everywhere or match.intent == "HassGetState":
            return Selector(scope="everywhere", many=True)
        if not match.here or not self._takes_place:
            return Selector()
        if self.situation.area_id:
            return Selector(scope="here", many=many)
        # The sentence may have said "here". With no room known, `many` asks for one and does not guess by state.
        return Selector(many=many, tentative=True)

    def _covers(self, selector: Selector) -> Selector | Refused:
        """Go by class alone: a cover that has none may be a gate, under a name that cannot be read here."""
        index, wanted = self.situation.index, self._device_class
        kind = _KINDS_OF_CLASSES.get(wanted or "", wanted or "cover")
        reads = self.meaning.action == "state.read"
        classes = _SHADING if kind in (*_SHADING, "cover") else (kind,)
        ids: AbstractSet[str] = set().union(*(index.in_class("cover", one) for one in classes))
        if reads and wanted is None:
            ids = index.in_domain("cover")
        elif reads and kind in _SENSOR_CLASSES:
            ids = ids | index.in_class("binary_sensor", _SENSOR_CLASSES[kind])
        if where := find_place(self._place[1], self.situation) if self._place else None:
            ids = ids & where.entity_ids
        elif self._place:
            return selector.model_copy(update={"kind": "cover"})
        elif selector.scope == "here" and (room := here(self.situation)):
            ids = ids & room.entity_ids
        if ids and reads and (wanted is None or kind not in KINDS):
            return Selector(entity_ids=tuple(sorted(ids)))
        return self._narrowed(selector.model_copy(update={"kind": kind if kind in KINDS else None}), ids)

    def _narrowed(self, selector: Selector, ids: AbstractSet[str] | None) -> Selector | Refused:
        index = self.situation.index
        places = self.mentioned.places.get(self._place, []) if self._place else []
        # Two places can differ by no more than the index reads past.
        if places and selector.place and len(index.place_names.exactly(words(selector.place))) > len(places):
            inside = set().union(*map(index.in_place, places))
            ids = inside if ids is None else ids & inside
        if ids is None:
            return selector
        return selector.model_copy(update={"among": tuple(sorted(ids))}) if ids else self.nothing()
