"""Which step each of Home Assistant's timer intents asks for."""

from pydantic import JsonValue

from agenthub.core.plan import Step
from agenthub.language.matches import Match

COMMAND_SLOT = "conversation_command"
_UNITS = {"hours": 3600, "minutes": 60, "seconds": 1}
_STEPS: dict[str, tuple[str, dict[str, JsonValue]]] = {
    "HassStartTimer": ("timer.start", {}),
    "HassCancelTimer": ("schedule.cancel", {"kind": "timer"}),
    "HassCancelAllTimers": ("schedule.cancel", {"kind": "timer", "many": True}),
    "HassTimerStatus": ("schedule.list", {"kind": "timer"}),
    "HassIncreaseTimer": ("timer.change", {"command": "add"}),
    "HassDecreaseTimer": ("timer.change", {"command": "remove"}),
    "HassPauseTimer": ("timer.change", {"command": "pause"}),
    "HassUnpauseTimer": ("timer.change", {"command": "resume"}),
}


def timer_step(match: Match) -> Step | None:
    if match.intent not in _STEPS or COMMAND_SLOT in match.values:
        return None
    action, args = _STEPS[match.intent]
    name = str(match.values.get("name") or match.values.get("area") or "").strip()
    given: dict[str, JsonValue] = {"name": name, "seconds": seconds_of(match), "length_s": seconds_of(match, "start_")}
    return Step(action=action, args=args | {key: value for key, value in given.items() if value})


def seconds_of(match: Match, prefix: str = "") -> int:
    return round(sum(float(str(match.values.get(prefix + unit, 0))) * size for unit, size in _UNITS.items()))
