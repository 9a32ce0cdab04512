"""Decides whether a sentence is about a calendar, where its words could also be about something else."""

from collections.abc import Iterator
from dataclasses import replace

from agenthub.actions.definition import Refused
from agenthub.core.plan import Selector, Step
from agenthub.core.results import Outcome
from agenthub.understanding.parser import NotUnderstood, Parsed
from agenthub.understanding.times.calendars.changes import VERB_TAGS, Reading, changes
from agenthub.understanding.times.calendars.layout import TABLE, stem_before, without_genitives
from agenthub.understanding.times.calendars.questions import QUESTION_TAGS, questions
from agenthub.understanding.times.later import LATER
from agenthub.understanding.times.schedule import schedule_sentence
from agenthub.understanding.times.speech import Speech

_EVERY_CALENDAR = Selector(kind="calendar", many=True, scope="everywhere")


def calendar_sentence(speech: Speech) -> Parsed | None:
    index = speech.situation.index
    if not (index.in_domain("calendar") or index.hidden_in_domain("calendar")):
        return None
    reading = next((one for one in _readings(speech) if not _means_something_else(one, speech)), None)
    if reading is None or _hides_a_time(reading, speech):
        return None
    target = reading.layout.calendar or _EVERY_CALENDAR.model_copy(update={"tentative": not reading.says_so})
    step = Step(action=reading.action, target=target, args=reading.args)
    if isinstance(refused := speech.prepared(step), Refused) and refused.outcome is Outcome.NO_TARGET:
        is_far_fetched = not reading.says_so and not index.in_domain("calendar")
        return None if is_far_fetched else NotUnderstood(refused.speech, refused.outcome)
    return (step,)


def _readings(speech: Speech) -> Iterator[Reading]:
    """Most sentences have none of the words that a reading needs, and are not taken apart."""
    table, said = speech.vocabulary.times.tables[TABLE], speech.words
    tags = {tag for at in range(len(said)) for _, found in table.at(said, at) for tag in found}
    has_a_noun = tags & {"noun", "calendar"} or any(
        stem_before(word, speech, "noun", "calendar") for word in said if not table[(word,)]
    )
    if not tags.isdisjoint(VERB_TAGS) and (has_a_noun or any(tag.endswith(("_sure", "_split")) for tag in tags)):
        yield from changes(without_genitives(speech))
    last = speech.recent.step
    if has_a_noun or not tags.isdisjoint(QUESTION_TAGS) or (last and last.action == "calendar.read"):
        yield from questions(without_genitives(speech))


def _hides_a_time(reading: Reading, speech: Speech) -> bool:
    """In "add lunch next month at twelve", the month is no part of the title."""
    title = reading.title.for_a_new_event() if reading.title and reading.action == "calendar.add" else None
    if not title or not replace(speech, text=title).find(LATER, "unread", "unread_beside"):
        return False
    return speech.hides_a_time(speech.spans(by_clock=True), 0, len(speech.words))


def _means_something_else(reading: Reading, speech: Speech) -> bool:
    """Unless it says "calendar", a sentence that also fits a device or a timer is about that."""
    if "calendar" in reading.layout.marks:
        return False
    if isinstance(plain := speech.plainly, tuple) and any(step.action != "calendar.read" for step in plain):
        return True
    return not reading.says_so and isinstance(schedule_sentence(speech), tuple)
