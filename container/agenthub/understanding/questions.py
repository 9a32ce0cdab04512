"""From what a question asks, to the actions that could answer it."""

from collections.abc import Iterator

from pydantic import JsonValue

from agenthub.core.plan import Selector
from agenthub.language.cues import Cue, Meaning, meaning
from agenthub.language.schema import Day
from agenthub.understanding.clauses import Clause
from agenthub.understanding.intents import ANYTHING, PLAYER, Intent

OUTDOOR_SENSOR_FIRST_COST = 4.0
_CONDITIONS = {
    Cue.ON: "on",
    Cue.OFF: "off",
    Cue.OPEN: "open",
    Cue.UP: "open",
    Cue.CLOSE: "closed",
    Cue.DOWN: "closed",
    Cue.LOCK: "locked",
    Cue.UNLOCK: "unlocked",
    Cue.ARM: "armed",
    Cue.DISARM: "disarmed",
    Cue.RESUME: "playing",
    Cue.PAUSE: "paused",
    Cue.DOCK: "docked",
}
_FORMS = {Cue.COUNT: "count", Cue.ANY: "any", Cue.WHICH: "which", Cue.WHAT: "which"}
_READABLE = meaning("temperature setpoint humidity battery brightness volume position speed")
_TOPICS = meaning("rain snow sun wind temperature")
_ASKING = meaning("ask what which count any state level")
_COMPARING = meaning("above below")


def questions(clause: Clause) -> Iterator[Intent]:
    subject, value = clause.cues - _ASKING, clause.value
    if value is None or value.day:
        yield from _about_days(subject, value.day if value else None)
    if value and value.number is not None and subject & _COMPARING:
        yield from _comparison(subject, value.number, value.unit)
    elif value is None:
        yield from _about_people(subject)
        yield from _about_devices(subject, clause.cues)


def _about_days(subject: Meaning, day: Day | None) -> Iterator[Intent]:
    when: dict[str, JsonValue] = day.model_dump(include={"day", "weekday"}, exclude_none=True) if day else {}
    if Cue.FUTURE in subject:
        subject, when = subject - {Cue.FUTURE}, when or {"day": 0}
    topics = subject & _TOPICS
    if subject and subject <= _TOPICS | {Cue.WEATHER, Cue.OUTSIDE} and len(topics) <= 1:
        if when or subject != {Cue.TEMPERATURE}:
            cost = OUTDOOR_SENSOR_FIRST_COST if Cue.OUTSIDE in subject and not when else -1
            args = when | {"topic": str(next(iter(topics), "summary"))}
            yield Intent("weather.read", args, Selector(kind="weather"), bare=True, cost=cost, everywhere=True)
    elif subject <= meaning("calendar on next"):
        args = {"next": True} if Cue.NEXT in subject else when | ({"days": day.days} if day else {})
        bare = Cue.CALENDAR in subject or day is not None
        yield Intent("calendar.read", args, Selector(kind="calendar"), bare=bare, cost=-1, everywhere=True)


def _comparison(subject: Meaning, number: float, unit: Cue | None) -> Iterator[Intent]:
    sides, aspects = subject & _COMPARING, subject - _COMPARING
    if len(sides) != 1 or len(aspects) > 1 or not aspects <= _READABLE or unit in (Cue.CELSIUS, Cue.FAHRENHEIT):
        return
    args: dict[str, JsonValue] = {side.value: number for side in sides}
    if aspects:
        yield Intent("state.read", args | {"aspect": min(aspects).value}, ANYTHING, bare=True)
        return
    # "It is below 19" is about the temperature, unless it names something that has a number of its own.
    if unit is not Cue.PERCENT:
        yield Intent("state.read", args | {"aspect": "temperature"}, ANYTHING, bare=True)
    yield Intent("state.read", args, cost=1)


def _about_people(subject: Meaning) -> Iterator[Intent]:
    forms = {Cue.HOME: "home", Cue.AWAY: "away", Cue.WHERE: "where"}
    asked = subject - {Cue.WHO}
    if len(asked) == 1 and (form := forms.get(next(iter(asked)))):
        everyone = Cue.WHO in subject
        yield Intent("people.read", {"form": form}, Selector(kind="person"), bare=everyone, everywhere=everyone)
    if subject == {Cue.WHERE}:
        yield Intent("state.read", cost=1)


def _about_devices(subject: Meaning, cues: Meaning) -> Iterator[Intent]:
    form = next((form for asked, form in _FORMS.items() if asked in cues), "all")
    if Cue.WHY in subject:
        states = [_CONDITIONS.get(cue) for cue in subject - {Cue.WHY, Cue.SET}]
        if len(states) <= 1 and None not in states:
            yield Intent("history.why", {"condition": next(iter(states), None)}, cost=0 if states else 1)
        return
    if subject - {Cue.BATTERY} == {Cue.LOW}:
        args = {"aspect": "battery", "condition": "low", "form": form}
        yield Intent("state.read", args, Selector(kind="battery"), bare=True, everywhere=form != "all")
        return
    if Cue.SETPOINT in subject:
        subject -= {Cue.TEMPERATURE, Cue.HUMIDITY}
    # "Did I turn it off" asks whether it is off.
    subject = subject - {Cue.SET} if subject & _CONDITIONS.keys() else subject
    subject = subject - {Cue.TRACK} if Cue.RESUME in subject else subject
    if len(subject) > 1:
        return
    cue = next(iter(subject), None)
    if cue is None:
        # In "are the lights on upstairs", "on" is rather a state than a preposition.
        yield Intent("state.read", cost=0.25)
    elif cue is Cue.SET:
        yield Intent("state.read", {"aspect": "setpoint"})
    elif cue is Cue.NAMES:
        yield Intent("name.list", targetless=True)
    elif cue in (Cue.TIME, Cue.DATE):
        yield Intent("clock.read", {"part": cue.value}, targetless=True)
    elif cue in _READABLE:
        yield Intent("state.read", {"aspect": cue.value}, ANYTHING, bare=cue is not Cue.BATTERY)
    elif cue in _CONDITIONS:
        playing = cue is Cue.RESUME
        args = {"condition": _CONDITIONS[cue], "form": form}
        implies = PLAYER if playing else Selector(kind="anything") if form == "which" else None
        yield Intent("state.read", args, implies, bare=implies is not None, everywhere=form != "all")
