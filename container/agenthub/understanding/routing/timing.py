"""Routes sentences about time, and holds the time that a model chose against the time that was said."""

from collections.abc import Iterator, Sequence
from typing import Any

from agenthub.actions.definition import Registry
from agenthub.core.plan import WATCH, Recent, Step
from agenthub.core.when import Habit, Trouble, When, moment_of
from agenthub.home.model import Entity
from agenthub.understanding.routing.clues import Clues, gather
from agenthub.understanding.routing.moods import Mood
from agenthub.understanding.routing.rulings import QUESTION, Mistake, Ruling, Verdict
from agenthub.understanding.times.later import command_spans, times_of
from agenthub.understanding.times.requests import NOUNS, TABLE
from agenthub.understanding.times.spans import when_of
from agenthub.understanding.times.speech import Speech

TIMER_AGENT = "timer-agent"
GIVE_THE_TIME = Mistake("The user said when. Give that time in the call.", "not_now")
_HABITS = {"timer.start": Habit.DEVICE, "alarm_clock.set": Habit.WAKING, "reminder.set": Habit.ERRAND}
_VERBS = {
    "timer.change": ("more", "less", "move", "pause", "resume", "restart", "again", "instead"),
    "schedule.cancel": ("cancel", "stop"),
    "schedule.skip": ("skip", "cancel", "stop"),
    "schedule.move": ("move", "instead"),
    "ringing.stop": ("stop",),
    "ringing.snooze": ("snooze",),
}
"""The tags that ask for each action."""
ON_THE_SCHEDULE = frozenset({*_HABITS, *_VERBS, "schedule.list", WATCH})


def speech_of(clues: Clues) -> Speech:
    return Speech(
        clues.sentence.text[: clues.sentence.tokens[-1].end] if clues.sentence.tokens else "",
        Recent(),
        Registry(()),
        clues.situation,
    )


def is_for_later(clues: Clues) -> bool:
    return any(stretch.mood is Mood.LATER for stretch in clues.stretches)


def names_the_schedule(clues: Clues) -> bool:
    """Words that are as often about something else, such as "time" and "tell me", need a time beside them."""
    speech = speech_of(clues)
    found = (speech.find(TABLE, *NOUNS[:3], "wake", "snooze"), speech.find("reminders", "remind", "last"))
    return any(one and (one.tags.isdisjoint({"make", "warns"}) or is_for_later(clues)) for one in found)


def suits(action: str, clues: Clues) -> bool:
    """Each of these schemas costs many tokens, so only those that the words suggest are shown."""
    speech = speech_of(clues)
    if action == WATCH:
        return bool(speech.find("watches", "when") and speech.find("watches", "notify"))
    if action == "schedule.list":
        return clues.only_asks or bool(speech.find(TABLE, "ask", "left"))
    if clues.only_asks:
        return False
    return action in _HABITS or not clues.situation.language.has_grammar or bool(speech.find(TABLE, *_VERBS[action]))


def without_times(clues: Clues) -> Clues:
    """Give the clues of the command that is left when its time is cut out."""
    speech = speech_of(clues)
    cut = {at for span in command_spans(speech) for at in span.positions}
    return gather(speech.without(cut).text, clues.situation) if cut else clues


def check_deferral(step: Step, clues: Clues) -> Iterator[Ruling]:
    said = times_of(command_spans(speech_of(clues))) or {}
    chosen: dict[str, object] = {side: step.args[side] for side in ("start", "end") if side in step.args}
    if said.keys() != chosen.keys() or not all(_agree(said[side], chosen[side], Habit.DEVICE, clues) for side in said):
        yield Verdict.ASK
    # With several commands, nobody can tell which of them the time is for.
    if sum(stretch.outright for stretch in clues.stretches) > 1:
        yield Verdict.ASK


def check_schedule(step: Step, targets: Sequence[Entity], clues: Clues) -> Iterator[Ruling]:
    speech = speech_of(clues)
    is_a_watch = step.action == WATCH and suits(WATCH, clues)
    if not is_a_watch and any(stretch.mood is Mood.ASKS for stretch in clues.stretches):
        yield QUESTION if clues.only_asks else Verdict.ASK
    if clues.sentence.negated or any(stretch.mood is Mood.DENIES for stretch in clues.stretches):
        yield Verdict.ASK
    if step.action == WATCH:
        is_sure = is_a_watch and all(map(clues.ties, targets))
    elif step.action in _HABITS:
        said = when_of(speech.spans(by_clock=step.action != "timer.start"))
        is_sure = said is not None and _agree(said.model_dump(), step.args, _HABITS[step.action], clues)
    else:
        # Which one is meant, and by how much, is the model's reading alone where the sentence has a time in it.
        asked = speech.find(TABLE, *_VERBS[step.action]) and names_the_schedule(clues)
        takes_all = step.args.get("many") and not speech.find(TABLE, "many")
        is_sure = bool(asked) and not takes_all and not speech.spans(by_clock=False)
    if not is_sure:
        yield Verdict.ASK


def _agree(said: Any, chosen: Any, habit: Habit, clues: Clues) -> bool:
    now = clues.situation.now()
    whens = [When(**{key: value for key, value in one.items() if key in When.model_fields}) for one in (said, chosen)]
    moments = [moment_of(when, now, habit) for when in whens]
    return not isinstance(moments[0], Trouble) and moments[0] == moments[1] and whens[0].repeat == whens[1].repeat
