"""Commands that set or step a quantity. The target decides which dial "to 50%" turns."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from pydantic import JsonValue

from agenthub.core.plan import Selector
from agenthub.language.cues import Cue, Meaning, meaning
from agenthub.understanding.clauses import Clause
from agenthub.understanding.intents import ANYTHING, LIGHTS, PLAYER, Intent

_SHARED = meaning("set level up down little much max min fully complaint")
_PERCENT = (Cue.PERCENT,)
_DEGREES = (Cue.DEGREES, Cue.CELSIUS, Cue.FAHRENHEIT)
_UNIT_NAMES = {Cue.CELSIUS: "°C", Cue.FAHRENHEIT: "°F"}
UNNAMED_COST = 1.0
LAST_HOUR = 12


@dataclass(frozen=True, slots=True)
class _Dial:
    aspect: Cue
    action: str
    field: str
    units: tuple[Cue, ...]
    steps: tuple[float, float, float]
    """A little, an ordinary step, and a lot."""
    implies: Selector | None = None
    ends: tuple[float, float] | None = None
    verbs: Meaning = frozenset()
    largest_step: float = 100
    secondary: bool = False
    """A device that has this dial has a more obvious one too."""


_DIALS = (
    _Dial(Cue.BRIGHTNESS, "light.set", "brightness", _PERCENT, (10, 20, 40), LIGHTS, (1, 100), meaning("on")),
    _Dial(
        Cue.WARMTH, "light.set", "kelvin", (Cue.KELVIN,), (-300, -600, -1200), verbs=meaning("on color"), largest_step=0
    ),
    _Dial(
        Cue.SPEED, "fan.set", "speed", _PERCENT, (10, 25, 50), Selector(kind="fan"), (1, 100), meaning("on run start")
    ),
    _Dial(Cue.POSITION, "cover.move", "position", _PERCENT, (10, 25, 50), None, (0, 100), meaning("open close")),
    _Dial(Cue.TILT, "cover.move", "tilt", _PERCENT, (10, 25, 50), None, (0, 100), meaning("open close position")),
    _Dial(Cue.VOLUME, "media.volume", "volume", _PERCENT, (5, 10, 20), PLAYER, (1, 100)),
    _Dial(
        Cue.TEMPERATURE,
        "temperature.set",
        "temperature",
        _DEGREES,
        (0.5, 1, 2),
        Selector(kind="thermostat", many=True),
        verbs=meaning("setpoint on"),
        largest_step=10,
    ),
    _Dial(Cue.HUMIDITY, "humidity.set", "humidity", _PERCENT, (5, 5, 10), ANYTHING, secondary=True),
    _Dial(Cue.LEVEL, "helper.set_number", "value", (Cue.PERCENT, Cue.DEGREES), (1, 1, 5), largest_step=1e9),
)


def settings(clause: Clause) -> Iterator[Intent]:
    cues, value = clause.cues, clause.value
    if tint := clause.tint:
        shade: dict[str, JsonValue] = {"color": tint.color} if tint.color else {"kelvin": tint.number}
        levels = settings(replace(clause, tint=None, cues=cues - {Cue.COLOR}))
        yield from (replace(one, args={**one.args, **shade}) for one in levels if "brightness" in one.args)
        return
    if value and value.color:
        if cues <= meaning("set on color") and clause.relation is not Cue.BY:
            yield Intent("light.set", {"color": value.color}, LIGHTS, bare=Cue.COLOR in cues)
        return
    for dial in _DIALS:
        if cues <= _SHARED | dial.verbs | {dial.aspect} and (args := _arguments(dial, clause)):
            yield _intent(dial, clause, args)


def _intent(dial: _Dial, clause: Clause, args: dict[str, JsonValue]) -> Intent:
    unit, named = clause.value.unit if clause.value else None, dial.aspect in clause.cues
    if unit in _UNIT_NAMES:
        args["unit"] = _UNIT_NAMES[unit]
    if dial.aspect is Cue.TEMPERATURE and Cue.ON in clause.cues:
        args["turn_on"] = True
    if dial.aspect is Cue.POSITION and _counts_upwards(clause, args):
        args["upwards"] = True
    intent = Intent(dial.action, args, cost=UNNAMED_COST if dial.secondary and not named else 0)
    if dial.aspect is Cue.POSITION and (not named or "upwards" in args) and Cue.OPEN not in clause.cues:
        # Nothing in "the garage to 50%" says that its door is meant.
        return replace(intent, tentative=True)
    if dial.aspect is Cue.WARMTH:
        # "Make the bedroom warm" is not about its lights.
        return replace(intent, implies=LIGHTS) if clause.value and not clause.value.loose else intent
    if named or unit in _DEGREES:
        return replace(intent, implies=dial.implies, bare=dial.implies is not None)
    if dial.aspect is Cue.BRIGHTNESS and unit is Cue.PERCENT:
        return replace(intent, implies=dial.implies)
    if dial.aspect is Cue.VOLUME and clause.phrase.pronoun and not clause.value:
        # With nothing else for it to mean, the "it" of "turn it down" is what is playing.
        return replace(intent, implies=PLAYER, bare=True, only_while=frozenset({"playing"}), is_it=True)
    return intent


def _counts_upwards(clause: Clause, args: dict[str, JsonValue]) -> bool:
    """A step or a share follows the verb, as in "lower it a quarter". In "to 30%" the number is the device's own."""
    by_height = clause.cues & {Cue.UP, Cue.DOWN} and clause.cues.isdisjoint({Cue.OPEN, Cue.CLOSE})
    return bool(by_height) and not ("position" in args and clause.value and clause.value.counted)


def _arguments(dial: _Dial, clause: Clause) -> dict[str, JsonValue] | None:
    cues, value = clause.cues, clause.value
    signs = {sign for cue, sign in ((Cue.UP, 1), (Cue.OPEN, 1), (Cue.DOWN, -1), (Cue.CLOSE, -1)) if cue in cues}
    sizes = cues & meaning("little much max min fully")
    needs_naming = dial.aspect is Cue.TILT or (dial.aspect is Cue.WARMTH and not (value and value.unit))
    if len(signs) > 1 or len(sizes) + bool(value) > 1 or (needs_naming and dial.aspect not in cues):
        return None
    sign, size = next(iter(signs), 0), next(iter(sizes), None)
    if sign and Cue.ON in cues:
        return None
    if value:
        return _from_value(dial, clause, sign)
    if size in (Cue.MAX, Cue.MIN, Cue.FULLY):
        if dial.ends is None or (size is Cue.FULLY and (not sign or dial.aspect is Cue.POSITION)):
            return None
        high = size is Cue.MAX or (size is Cue.FULLY and sign > 0)
        # "Close it to the max" and "dim it to the max" could mean either end.
        return None if size is Cue.MAX and sign < 0 else {dial.field: dial.ends[high]}
    # Without a size, "up" and "open" send a cover all the way, which is a plain command.
    if not sign or (size is None and dial.action == "cover.move"):
        return None
    step = sign * dial.steps[(Cue.LITTLE, None, Cue.MUCH).index(size)]
    return {"notches": int(step)} if dial.aspect is Cue.LEVEL else {f"{dial.field}_step": step}


def _from_value(dial: _Dial, clause: Clause, sign: int) -> dict[str, JsonValue] | None:
    value, relation = clause.value, clause.relation
    if value is None or value.number is None or (value.unit is not None and value.unit not in dial.units):
        return None
    # A number with nothing to mark it as a value belongs to a name: "turn on lamp 2".
    marked = (
        relation or clause.cues & {Cue.UP, Cue.DOWN, dial.aspect} or (clause.phrase.pronoun and Cue.SET in clause.cues)
    )
    if value.unit is None and (not marked or (Cue.ON in clause.cues and relation is None)):
        return None
    # "At seven" is a time. Only "set the thermostat at 21" is not.
    plain_setting = dial.aspect is Cue.TEMPERATURE and clause.cues - {dial.aspect} == {Cue.SET}
    if relation is Cue.AT and value.unit is None and not (plain_setting and value.number > LAST_HOUR):
        return None
    # "By half" is a share of the present level, and not 50 points.
    if relation is Cue.BY and not value.counted:
        return None
    opens_to = Cue.OPEN in clause.cues and relation is None
    if relation is Cue.BY or (sign and relation is None and value.counted and not opens_to):
        return {f"{dial.field}_step": sign * value.number} if sign and 0 < value.number <= dial.largest_step else None
    lowers_a_share = sign < 0 and dial.aspect is Cue.POSITION and not value.counted
    if lowers_a_share or (Cue.CLOSE in clause.cues and relation is None):
        return {dial.field: 100 - value.number}
    return {dial.field: value.number}
