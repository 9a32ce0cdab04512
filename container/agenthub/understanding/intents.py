"""From what a clause says to do, to the actions that it could mean. A cue that no rule uses leaves none."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from pydantic import JsonValue

from agenthub.core.plan import Selector, Step
from agenthub.language.cues import Cue, meaning
from agenthub.understanding.clauses import Clause


@dataclass(frozen=True, slots=True)
class Intent:
    action: str
    args: Mapping[str, JsonValue] = field(default_factory=dict)
    implies: Selector | None = None
    """What is meant in a place when no thing is named: "bedroom off" is its lights."""
    bare: bool = False
    """Not even a place is needed: "pause"."""
    cost: float = 0
    tentative: bool = False
    everywhere: bool = False
    """Without a place, the whole home is meant and not the speaker's room."""
    targetless: bool = False
    in_the_dark: bool = False
    """It applies only if every target is off."""
    placeless: bool = False
    """A place alone is no target: "start cleaning the kitchen" is not the whole house."""


LIGHTS = Selector(kind="light", many=True)
PLAYER = Selector(kind="player")
ANYTHING = Selector()


def _operate(command: str, implies: Selector | None = ANYTHING, cost: float = 0) -> Intent:
    return Intent("device.operate", {"command": command}, implies, bare=implies is not None, cost=cost)


def _only(action: str, kind: str, **args: JsonValue) -> Intent:
    return Intent(action, args, Selector(kind=kind), bare=True)


# The cues that a rule needs, those that it also allows, and what they mean.
_RULES = [
    (meaning(needs), meaning(allows), intent)
    for needs, allows, intent in (
        ("on", "set", Intent("device.turn", {"state": "on"}, LIGHTS)),
        ("off", "set fully", Intent("device.turn", {"state": "off"}, LIGHTS)),
        ("off brightness", "set", Intent("light.set", {"brightness": 0}, LIGHTS)),
        (
            "complaint up brightness",
            "little much",
            Intent("device.turn", {"state": "on"}, LIGHTS, bare=True, cost=-1, in_the_dark=True),
        ),
        ("toggle", "", Intent("device.turn", {"state": "toggle"})),
        ("activate", "", Intent("device.turn", {"state": "on"})),
        ("activate", "", Intent("device.activate", cost=1)),
        ("run", "", Intent("device.activate")),
        ("run", "", _operate("start", None, cost=1)),
        ("press", "", Intent("device.activate")),
        ("open", "set fully", Intent("cover.move", {"direction": "open"})),
        ("open", "", Intent("lock.set", {"command": "unlatch"}, cost=1, tentative=True)),
        ("close", "set fully", Intent("cover.move", {"direction": "close"})),
        ("up", "set fully", Intent("cover.move", {"direction": "open"})),
        ("down", "set fully", Intent("cover.move", {"direction": "close"})),
        ("open tilt", "set", Intent("cover.move", {"tilt": 100})),
        ("close tilt", "set", Intent("cover.move", {"tilt": 0})),
        ("start", "", _operate("start", None)),
        ("stop", "", _operate("stop")),
        ("pause", "", _operate("pause")),
        ("pause track", "", _operate("pause", PLAYER)),
        ("resume", "", _operate("resume")),
        ("resume clean", "", _operate("resume", Selector(kind="vacuum"))),
        ("stop clean", "", _operate("stop", Selector(kind="vacuum"))),
        ("next", "track", _only("media.skip", "player", direction="next")),
        ("previous", "track", _only("media.skip", "player", direction="previous")),
        ("mute", "volume", _only("media.volume", "player", mute=True)),
        ("unmute", "volume", _only("media.volume", "player", mute=False)),
        ("off volume", "set", _only("media.volume", "player", mute=True)),
        ("on volume", "set", _only("media.volume", "player", mute=False)),
        ("lock", "", _only("lock.set", "lock", command="lock")),
        ("unlock", "", _only("lock.set", "lock", command="unlock")),
        ("unlatch", "", _only("lock.set", "lock", command="unlatch")),
        ("disarm", "", _only("alarm.set", "alarm", mode="disarm")),
        ("arm", "", _only("alarm.set", "alarm", mode="arm")),
        *(
            (f"arm {mode}", "", _only("alarm.set", "alarm", mode=mode))
            for mode in ("home", "away", "night", "vacation")
        ),
        *((f"set {mode}", "", Intent("alarm.set", {"mode": mode})) for mode in ("home", "away", "night", "vacation")),
        ("dock", "set home", Intent("robot.send", {"command": "dock"})),
        ("set home", "", Intent("robot.send", {"command": "dock"})),
        ("locate", "", Intent("robot.send", {"command": "locate"})),
        (
            "start clean",
            "",
            Intent("device.operate", {"command": "start"}, Selector(kind="vacuum"), bare=True, placeless=True),
        ),
        ("mow", "", _operate("start", Selector(kind="mower"))),
        ("oscillate", "set on start", _only("fan.set", "fan", oscillate=True)),
        ("oscillate off", "set", _only("fan.set", "fan", oscillate=False)),
        ("oscillate stop", "", _only("fan.set", "fan", oscillate=False)),
        ("forward", "set", Intent("fan.set", {"direction": "forward"})),
        ("reverse", "set", Intent("fan.set", {"direction": "reverse"})),
        ("undo", "", Intent("turn.undo", targetless=True)),
        ("reset", "", Intent("helper.set_number", {"reset": True})),
    )
]


def room_cleaning(clause: Clause) -> Step | None:
    """In "vacuum the kitchen" the place is where the vacuum is to go, not where it is."""
    phrase = clause.phrase
    plain = not (clause.value or clause.without or phrase.every or phrase.pronoun)
    places = len(phrase.segments) + (phrase.scope == "here")
    if clause.cues - {Cue.START} != {Cue.CLEAN} or not plain or places != 1 or phrase.scope == "everywhere":
        return None
    room = " ".join(phrase.segments[0].words) if phrase.segments else None
    return Step(action="vacuum.clean_room", target=Selector(kind="vacuum"), args={"room": room})


def commands(clause: Clause) -> Iterator[Intent]:
    if clause.value is None:
        for needs, allows, intent in _RULES:
            if needs <= clause.cues <= needs | allows:
                yield intent
