"""From what a clause says to do, to the actions that it could mean. A cue that no rule uses leaves none."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from pydantic import JsonValue

from agenthub.core.plan import UNDO, Selector, Step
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
    only_while: frozenset[str] = frozenset()
    """An implied target counts only if all of it is in these states."""
    is_it: bool = False
    """A pronoun is a real thing here, as in "pause it", and not empty, as in "make it warmer"."""
    name_alone: bool = False
    """No verb was said, so only a scene or script with exactly that name fits."""
    placeless: bool = False
    """A place alone is no target: "start cleaning the kitchen" is not the whole house."""


LIGHTS = Selector(kind="light", many=True)
PLAYER = Selector(kind="player")
ANYTHING = Selector()
_DARK = frozenset({"off", "unavailable", "unknown"})


def _operate(command: str, implies: Selector | None = ANYTHING, cost: float = 0) -> Intent:
    return Intent("device.operate", {"command": command}, implies, bare=implies is not None, cost=cost, is_it=True)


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
            Intent("device.turn", {"state": "on"}, LIGHTS, bare=True, cost=-1, only_while=_DARK),
        ),
        ("toggle", "set", Intent("device.turn", {"state": "toggle"})),
        ("activate", "", Intent("device.turn", {"state": "on"})),
        ("activate", "", Intent("device.activate", cost=1)),
        ("run", "", Intent("device.activate")),
        ("run", "", _operate("start", None, cost=1)),
        ("press", "", Intent("device.activate")),
        ("open", "set fully up", Intent("cover.move", {"direction": "open"})),
        ("open", "set", Intent("lock.set", {"command": "unlatch"}, cost=1, tentative=True)),
        ("open", "set", Intent("lock.set", {"command": "unlock"}, cost=2, tentative=True)),
        ("close", "set", Intent("lock.set", {"command": "lock"}, cost=1)),
        ("close", "set fully down", Intent("cover.move", {"direction": "close"})),
        ("up", "set fully position", Intent("cover.move", {"direction": "up"}, tentative=True)),
        ("down", "set fully position", Intent("cover.move", {"direction": "down"})),
        ("open tilt", "set", Intent("cover.move", {"tilt": 100})),
        ("close tilt", "set", Intent("cover.move", {"tilt": 0})),
        ("start", "set", _operate("start", None)),
        ("stop", "", _operate("stop")),
        ("pause", "set", _operate("pause")),
        ("pause track", "set", _operate("pause", PLAYER)),
        ("resume", "", _operate("resume")),
        ("resume track", "", _operate("resume", PLAYER)),
        ("stop track", "", _operate("stop", PLAYER)),
        ("pause clean", "", _operate("pause", Selector(kind="vacuum"))),
        ("resume clean", "", _operate("resume", Selector(kind="vacuum"))),
        ("stop clean", "", _operate("stop", Selector(kind="vacuum"))),
        ("next", "track set resume", _only("media.skip", "player", direction="next")),
        ("previous", "track set resume", _only("media.skip", "player", direction="previous")),
        ("mute", "volume set", _only("media.volume", "player", mute=True)),
        ("unmute", "volume", _only("media.volume", "player", mute=False)),
        ("off volume", "set", _only("media.volume", "player", mute=True)),
        ("on volume", "set", _only("media.volume", "player", mute=False)),
        ("lock", "set close", _only("lock.set", "lock", command="lock")),
        ("unlock", "set open", _only("lock.set", "lock", command="unlock")),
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
        ("mow", "start", _operate("start", Selector(kind="mower"))),
        ("oscillate", "set on start", _only("fan.set", "fan", oscillate=True)),
        ("oscillate off", "set", _only("fan.set", "fan", oscillate=False)),
        ("oscillate stop", "", _only("fan.set", "fan", oscillate=False)),
        ("forward", "set", Intent("fan.set", {"direction": "forward"})),
        ("reverse", "set", Intent("fan.set", {"direction": "reverse"})),
        ("undo", "", Intent(UNDO, targetless=True, cost=-1)),
        ("reset", "set", Intent("helper.set_number", {"reset": True})),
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
    if not clause.says_what_to_do and [one.link for one in clause.phrase.segments] == [None]:
        yield Intent("device.activate", name_alone=True)
    if clause.value is None:
        for needs, allows, intent in _RULES:
            if needs <= clause.cues <= needs | allows:
                yield intent
