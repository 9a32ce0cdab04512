"""What a model needs for each turn of a case, worked out from the case file alone."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any

from rig.case_files import Case, Home, States, Turn, Values
from rig.judge import CHANGED, same

type Prompt = dict[str, Any]  # the body of a request for a chat completion

# Attribute -> the tool that sets it, its field, and the field's units in one of the attribute's.
LEVELS = {
    "brightness": ("light_set", "brightness", 100 / 255),
    "color_temp_kelvin": ("light_set", "kelvin", 1),
    "percentage": ("fan_set", "speed", 1),
    "current_position": ("cover_move", "position", 1),
    "current_tilt_position": ("cover_move", "tilt", 1),
    "temperature": ("temperature_set", "temperature", 1),
    "humidity": ("humidity_set", "humidity", 1),
    "volume_level": ("media_volume", "volume", 100),
}
STEPS = {"temperature": 1, "kelvin": 500}  # for a level that is to change by any amount; else 10
STATES = {
    "on": ("device_turn", {"state": "on"}),
    "off": ("device_turn", {"state": "off"}),
    "open": ("cover_move", {"direction": "open"}),
    "closed": ("cover_move", {"direction": "close"}),
    "locked": ("lock_set", {"command": "lock"}),
    "unlocked": ("lock_set", {"command": "unlock"}),
    "playing": ("device_operate", {"command": "resume"}),
    "paused": ("device_operate", {"command": "pause"}),
    "cleaning": ("device_operate", {"command": "start"}),
    "returning": ("robot_send", {"command": "dock"}),
    CHANGED: ("device_activate", {}),
}
# Categories of cases in which a turn that changes nothing, and has no answer, is met with a question.
ASKING_BACK = ("conversation", "duplicate")


@dataclass(frozen=True)
class Call:
    tool: str
    entity_id: str | None = None
    arguments: Values = field(default_factory=dict)
    otherwise: Values | None = None  # if those are sent back: a step in place of a level, or a step the other way


@dataclass(frozen=True)
class Need:
    calls: list[Call]
    words: str = "I cannot help with that."  # said if there are no calls

    def missing_from(self, prompt: Prompt) -> list[str]:
        """List the tools that a prompt does not offer, and the entities that it does not list."""
        offered = {tool["function"]["name"] for tool in prompt.get("tools", ())}
        listed = {line.partition(" ")[0] for line in prompt["messages"][-1]["content"].splitlines()}
        tools = {call.tool for call in self.calls} - offered
        return sorted(tools) + sorted({call.entity_id for call in self.calls if call.entity_id} - listed)


def needs(home: Home, case: Case) -> Iterator[Need]:
    """Give one for each turn. Every entity in `expect` is needed, even if it is as wanted already."""
    wanted = {key for turn in case.turns for key in turn.expect}
    states: States = {one.id: one.values | case.setup.get(one.id, {}) for one in home.entities if one.id in wanted}
    for at, turn in enumerate(case.turns):
        following = case.turns[at + 1] if at + 1 < len(case.turns) else None
        if turn.expect and at and case.category == "undo":
            yield Need([Call("turn_undo")])
        elif turn.expect:
            yield Need([_call(key, states[key], values, turn) for key, values in turn.expect.items()])
        elif turn.answer:
            yield Need([], f"{turn.answer[0].capitalize()}.")
        elif following and following.expect and case.category == "learn":
            yield Need([Call("name_learn", next(iter(following.expect)), {"text": _shared(turn, following)})])
        else:
            yield Need([], "Which one?") if following and case.category in ASKING_BACK else Need([])
        states |= {key: states[key] | values for key, values in turn.expect.items()}


def _call(entity_id: str, before: Values, wanted: Values, turn: Turn) -> Call:
    changed = {key: value for key, value in wanted.items() if value == CHANGED or not same(value, before.get(key))}
    changed = changed or wanted
    if entity_id.startswith("todo."):
        more = int(wanted["state"]) - int(before.get("state", len(before.get("items", ()))))
        items = turn.say.split()[: more or 1] if more >= 0 else [one["summary"] for one in before["items"][:-more]]
        return Call("list_add" if more >= 0 else "list_complete", entity_id, {"items": items})
    if "media_track" in changed:
        direction = "previous" if changed["media_track"] == before.get("media_track", 0) - 1 else "next"
        return Call("media_skip", entity_id, {"direction": direction})
    if "is_volume_muted" in changed:
        return Call("media_volume", entity_id, {"mute": changed["is_volume_muted"]})
    if changed.keys() & {"rgb_color", "hs_color"}:
        return Call("light_set", entity_id, {"color": "red"})
    for key, (tool, name, scale) in LEVELS.items():
        if key in changed and not (key == "current_position" and changed[key] in (0, 100) and "state" in wanted):
            if changed[key] == CHANGED:
                step = STEPS.get(name, 10)
                return Call(tool, entity_id, {f"{name}_step": step}, {f"{name}_step": -step})
            value, old = changed[key] * scale, (0 if before.get(key) in (None, CHANGED) else before[key]) * scale
            rounded = round(value, 1 if scale == 1 else None)
            return Call(tool, entity_id, {name: rounded}, {f"{name}_step": round(value - old, 1)})
    state = wanted.get("state", next(iter(changed.values())))
    tool, arguments = STATES.get(state, ("mode_set", {"text": state}))
    return Call(tool, entity_id, arguments)


def _shared(turn: Turn, following: Turn) -> str:
    """Find the name that one sentence teaches and the next uses."""
    taught, used = (one.say.lower().split() for one in (turn, following))
    match = SequenceMatcher(None, taught[::-1], used[::-1]).find_longest_match()
    return " ".join(taught[::-1][match.a : match.a + match.size][::-1])
