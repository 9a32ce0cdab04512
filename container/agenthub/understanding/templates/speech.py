"""Tells of a result in Home Assistant's words, but only where those words are true."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from agenthub.actions.naming import labels, name_all
from agenthub.actions.situation import Situation
from agenthub.core.plan import Phrasing, Step
from agenthub.core.results import Result, Status, TargetResult
from agenthub.home.model import Entity
from agenthub.understanding.templates.steps import CONDITIONS, FORMS

if TYPE_CHECKING:
    from agenthub.language.responses import Responses

MOST_READINGS = 8
_ERRORS = {Status.FAILED: "handle_error", Status.UNSUPPORTED: "feature_not_supported"}
_STATES = (*CONDITIONS, "opening", "closing", "home", "not_home")
_OPENINGS = ("door", "garage_door", "window")
# Devices round what they are told. A reply quotes the value that was sent, from this field of the service call.
_SENT_AS = {
    "HassClimateSetTemperature": ("temperature", "temperature"),
    "HassLightSet": ("temperature", "color_temp_kelvin"),
    "HassFanSetSpeed": ("percentage", "percentage"),
}


@dataclass(frozen=True, slots=True)
class _State:
    """What a template sees of an entity."""

    entity_id: str
    domain: str
    name: str
    state: str
    attributes: Mapping[str, object]

    @property
    def state_with_unit(self) -> str:
        unit = self.attributes.get("unit_of_measurement")
        return f"{self.state} {unit}" if unit else self.state


def spoken(step: Step, result: Result, situation: Situation) -> str:
    """Fall back on the result's own speech, which is always true, and in English."""
    language = situation.language
    if step.phrasing is None or language.templates is None or language.has_grammar:
        return result.speech
    phrasing = step.phrasing.model_copy(update={"slots": step.phrasing.slots | result.facts})
    own = None if result.failed else _Speaker(phrasing, language.templates.responses, situation).tell(result.targets)
    return own or result.speech


@dataclass(frozen=True)
class _Speaker:
    phrasing: Phrasing
    responses: "Responses"
    situation: Situation

    def tell(self, targets: Sequence[TargetResult]) -> str | None:
        statuses = {target.status for target in targets}
        if not all(status.succeeded for status in statuses):
            error = _ERRORS.get(statuses.pop()) if len(statuses) == 1 else None
            return self.responses.error(error) if error else None
        entities = self.situation.index.entities(dict.fromkeys(target.entity_id for target in targets))
        if statuses == {Status.READ}:
            return self._readings(entities)
        # A cover that has set off will arrive. A lock that is still turning may yet jam.
        if any(target.status is Status.UNDERWAY and target.entity_id.startswith("lock.") for target in targets):
            return None
        if self.phrasing.intent == "HassBroadcast" and statuses != {Status.DONE}:
            return None
        extra: dict[str, object] = {"media": {"title": targets[0].value}} if targets else {}
        slot, sent_as = _SENT_AS.get(self.phrasing.intent, ("", ""))
        if sent := [target.service_data[sent_as] for target in targets if sent_as in target.service_data]:
            if any(value != sent[0] for value in sent):
                return None
            extra[slot] = _short(str(sent[0]))
        return self._render(list(map(_state, entities)), [], extra)

    def _readings(self, entities: Sequence[Entity]) -> str | None:
        silent = [entity for entity in entities if entity.state in ("unavailable", "unknown")]
        heard = [entity for entity in entities if entity not in silent]
        asked = self.phrasing.state
        if not heard or (asked and asked not in _STATES and heard[0].domain != "person"):
            return None
        if self.phrasing.response in FORMS:
            # "Yes, they are all off" cannot be known while one is silent.
            if silent and FORMS[self.phrasing.response] == "all":
                return None
            speech = self._query(list(map(_state, heard)))
        else:
            speech = self._one_by_one(heard)
        if not (speech and silent):
            return speech
        names, replies = name_all(silent, self.situation), self.situation.language.replies
        return f"{speech.rstrip('.。')}. {replies.say('statuses.unavailable', many=len(silent) > 1, names=names)}"

    def _one_by_one(self, entities: Sequence[Entity]) -> str | None:
        """These templates tell of one entity only."""
        states = [_thermometer(one) if "Temperature" in self.phrasing.intent else _state(one) for one in entities]
        parts = [self._query([state]) if state else None for state in states[:MOST_READINGS]]
        if len(entities) > MOST_READINGS or not all(parts):
            return None
        if len(parts) == 1:
            return parts[0]
        return "; ".join(f"{name}: {part}" for name, part in zip(labels(entities, self.situation), parts, strict=True))

    def _query(self, states: Sequence[_State]) -> str | None:
        asked = self.phrasing.state
        if asked in ("open", "closed"):
            states = list(map(_as_opening, states))
        matched = [one for one in states if asked is None or one.state.casefold() == asked.casefold()]
        return self._render(matched, [one for one in states if one not in matched], {})

    def _render(
        self, matched: Sequence[_State], unmatched: Sequence[_State], extra: Mapping[str, object]
    ) -> str | None:
        now = self.situation.now()
        attributes = {state.entity_id: state.attributes for state in (*matched, *unmatched)}
        return self.responses.answer(
            self.phrasing.intent,
            self.phrasing.response,
            slots={**self.phrasing.slots, "time": now.time(), "date": now.date(), **extra},
            state=next(iter([*matched, *unmatched]), None),
            query={"matched": matched, "unmatched": unmatched},
            state_attr=lambda entity_id, name: attributes.get(entity_id, {}).get(name),
        )


def _state(entity: Entity) -> _State:
    state = _short(entity.state) if "unit_of_measurement" in entity.attributes else entity.state
    return _State(entity.id, entity.domain, entity.name, state, entity.attributes)


def _as_opening(state: _State) -> _State:
    """A contact sensor answers for its window, in a cover's words."""
    if state.domain != "binary_sensor" or state.attributes.get("device_class") not in _OPENINGS:
        return state
    return replace(state, state="open" if state.state == "on" else "closed")


def _thermometer(entity: Entity) -> _State | None:
    """The templates expect a thermostat, and the reading may come from a sensor."""
    value = entity.number("temperature" if entity.domain == "weather" else "current_temperature")
    try:
        degrees = round(float(entity.state) if value is None else value, 1)
    except ValueError:
        return None
    attributes = {**entity.attributes, "current_temperature": int(degrees) if degrees % 1 == 0 else degrees}
    return replace(_state(entity), attributes=attributes)


def _short(number: str) -> str:
    try:
        return f"{float(number):.2f}".rstrip("0").rstrip(".")
    except ValueError:
        return number
