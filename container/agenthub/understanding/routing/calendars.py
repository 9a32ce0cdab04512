"""Routes sentences about events, and holds a model's change to a calendar against the speaker's words."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from pydantic import JsonValue

from agenthub.actions.definition import Registry
from agenthub.core.plan import Recent, Step
from agenthub.core.text import words
from agenthub.core.when import When
from agenthub.home.model import Entity
from agenthub.understanding.routing.clues import Clues
from agenthub.understanding.routing.moods import Mood, Stretch
from agenthub.understanding.routing.rulings import QUESTION, Ruling, Verdict, Veto
from agenthub.understanding.times.calendars.changes import DEEDS, Command, commands
from agenthub.understanding.times.calendars.layout import TABLE, Layout, without_genitives
from agenthub.understanding.times.speech import Speech

_TELLING = frozenset({"calendar", "noun", "read", "free", "busy", "when", "topic", "delete_sure", "move_sure"})
_WITH_A_TIME = frozenset({"add", "add_sure", "add_split", "move", "delete", "delete_split", "daytime", "evening"})
_NOT_TOLD = frozenset({"article", "link", "with", "empty"})
_WORKING_HOURS = range(9 * 60, 18 * 60)


def may_be_about_events(stretch: Stretch, clues: Clues) -> bool:
    table, said = clues.situation.language.vocabulary.times.tables[TABLE], clues.sentence.words
    # A bare "when" opens too many other sentences.
    tags = {tag for at in stretch.span for _, found in table.at(said, at) if "ask" not in found for tag in found}
    return bool(tags & _TELLING or (stretch.mood is Mood.LATER and tags & _WITH_A_TIME))


def without_a_guessed_calendar(arguments: Mapping[str, JsonValue], clues: Clues) -> dict[str, JsonValue]:
    """A model has to name a calendar. If the speaker named none, the hub's own rules choose."""
    if any(one.entity.domain == "calendar" for one in clues.named.values()) and _names_a_calendar(clues):
        return dict(arguments)
    return {key: value for key, value in arguments.items() if key not in ("devices", "place", "kind")}


def _names_a_calendar(clues: Clues) -> bool:
    return Layout(_speech(clues.sentence.text, clues)).with_calendar().calendar is not None


def check_event(step: Step, targets: Sequence[Entity], clues: Clues, *, tainted: bool) -> Iterator[Ruling]:
    """It goes ahead only if the words command this deed, and hold its title and its times."""
    moods, sentence = {stretch.mood for stretch in clues.stretches}, clues.sentence
    rests = (sentence.quote(one.span.start, len(sentence.words)) for one in clues.stretches)
    own = [one for text in rests for one in commands(_speech(text, clues)) if step.action == f"calendar.{one.deed}"]
    whole = _speech(sentence.text, clues)
    if moods == {Mood.ASKS} and not own:
        yield QUESTION
    elif moods == {Mood.DENIES}:
        yield Veto(clues.situation.language.replies.say("models.not_asked"))
    doubtful = tainted or whole.has_doubts(0, len(whole.words)) or not _has_its_title(step, whole)
    if doubtful or not any(_bears_out(command, step, targets) for command in own):
        yield Verdict.ASK


def _speech(text: str, clues: Clues) -> Speech:
    return without_genitives(Speech(text, Recent(), Registry(()), clues.situation))


def _has_its_title(step: Step, speech: Speech) -> bool:
    table = speech.vocabulary.times.tables[TABLE]
    title = words(str(step.args.get("text", "")))
    telling = [word for word in title if not any(tags & _NOT_TOLD for tags in table[(word,)])]
    return bool(telling) and set(telling) <= {*speech.words, *words(speech.text)}


def _bears_out(command: Command, step: Step, targets: Sequence[Entity]) -> bool:
    layout, today = command.layout, command.layout.speech.atoms.today
    if layout.calendar and {one.id for one in targets} != set(layout.calendar.entity_ids):
        return False
    for spans, said in command.timings():
        tags = {tag for phrase in layout.phrases(spans) for tag in phrase.tags}
        is_meant = command.is_sure or "calendar" in layout.marks or ("noun" in tags and not command.is_loose)
        # Another verb, "next month" or "the reminder for" may change what the rest means.
        if is_meant and not tags & {"vague", "foreign", "many", "next", *(f"{deed}_sure" for deed in DEEDS)}:
            to, wanted = said.get("to", {}), step.args.get("to", {})
            if _same_times(said, step.args, today) and isinstance(wanted, dict) and _same_times(to, wanted, today):
                return True
    return False


def _same_times(said: Mapping[str, JsonValue], called: Mapping[str, JsonValue], today: date) -> bool:
    one, other = (When.model_validate({k: v for k, v in it.items() if k in When.model_fields}) for it in (said, called))
    days = [when.first_day(today) if when.names_a_day else None for when in (one, other)]
    usual = {"days": 1, "length_minutes": 60}
    extras = ("days", "length_minutes", "all_day", "each", "by_minutes", "ids", "name", "at", "next")
    until, ends = (When(time=str(it["until"])) if it.get("until") else When() for it in (said, called))
    return (
        days[0] == days[1]
        and (one.seconds, one.repeat) == (other.seconds, other.repeat)
        and _same_hour(one, other)
        and _same_hour(until.model_copy(update={"either_half": bool(said.get("until_either_half"))}), ends)
        and all((said.get(key) or usual.get(key)) == (called.get(key) or usual.get(key)) for key in extras)
    )


def _same_hour(said: When, called: When) -> bool:
    """If the half of the day was left open, a model's choice is trusted only for working hours."""
    meant = said.minutes()
    if not meant:
        return said.time is None and called.time is None
    return called.minutes() in [(one,) for one in meant if len(meant) == 1 or one in _WORKING_HOURS]
