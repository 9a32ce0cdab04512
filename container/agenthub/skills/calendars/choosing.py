"""Finds the one event that is to be moved or deleted, or the question that will find it."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from agenthub.actions.definition import Refused
from agenthub.actions.situation import Situation
from agenthub.core.plan import Detail
from agenthub.core.results import Outcome
from agenthub.core.text import words
from agenthub.core.when import When
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.skills.calendars.events import Event, Gathered, events_with_ids, gather
from agenthub.skills.calendars.periods import Period, searched, starts_then
from agenthub.skills.calendars.telling import say_event
from agenthub.skills.calendars.titles import Title
from agenthub.skills.speech import report

MOST_OPTIONS = 4


class OneEvent(Period):
    text: str = Field(default="", max_length=200, description="Words of the title")
    days: SkipJsonSchema[int] = Field(default=1, ge=1, le=62)
    next: SkipJsonSchema[bool] = False
    ids: SkipJsonSchema[tuple[str, ...]] = ()
    name: SkipJsonSchema[str] = ""
    at: SkipJsonSchema[When | None] = None
    """The last three hold the answer to "which one?"."""


@dataclass(frozen=True, slots=True)
class Chosen:
    event: Event
    calendar: Entity
    is_sure: bool


async def choose(request: OneEvent, calendars: Sequence[Entity], situation: Situation, home: Home) -> Chosen | Refused:
    if isinstance(window := searched(request, situation), Refused):
        return window
    got = await gather(home, calendars, window, events_with_ids)
    title = Title(request.text, situation.language.vocabulary)
    found = _narrowed(title.among(one for one in got.events if starts_then(one, request)), request, situation)
    if not found:
        return not_found(request.text if title.telling else "", request, got, situation)
    event, series = found[0], {(one.calendar_id, (one.details and one.details.uid) or one.id) for one in found}
    if len(series) > 1:
        return _which(found, got, situation)
    named = title.is_all_of(event) or (not title.telling and bool(request.time and request.names_a_day))
    answered = bool(request.ids or request.name or request.at)
    # Of a series the next one is offered. A calendar that did not answer may hold a better match.
    is_sure = len(found) == 1 and (answered or (named and not got.failures))
    return Chosen(event, next(one for one in calendars if one.id == event.calendar_id), is_sure)


def not_found(text: str, period: Period, got: Gathered, situation: Situation) -> Refused:
    failures = report(got.failures, situation).speech
    if not got.read:
        return Refused(failures, outcome=Outcome.FAILED)
    key = "events.no_such" if not text else "events.not_then" if period.names_a_day or period.time else "events.missing"
    return Refused(f"{situation.language.replies.say(key, title=text)} {failures}".strip())


def _narrowed(events: list[Event], request: OneEvent, situation: Situation) -> list[Event]:
    now = situation.now()
    if request.next:
        coming = [one for one in events if one.start >= now]
        events = [one for one in coming if one.start == coming[0].start]
    if request.ids:
        return [one for one in events if one.id in request.ids]
    if at := request.at:
        day = at.first_day(now.date()) if at.names_a_day else None
        events = [one for one in events if starts_then(one, at) and (not at.names_a_day or one.start.date() == day)]
    vocabulary = situation.language.vocabulary
    if said := [word for word in words(request.name) if "padding" not in vocabulary.answers[(word,)]]:
        answer = Title(" ".join(said), vocabulary)
        names = {one.id: one.name for one in situation.index.entities({event.calendar_id for event in events})}
        there = [one for one in events if all(map(Title(names[one.calendar_id], vocabulary).holds, answer.telling))]
        return answer.among(events) or there
    return events


def _which(found: Sequence[Event], got: Gathered, situation: Situation) -> Refused:
    replies, names = situation.language.replies, {one.id: one.name for one in got.read}
    firsts = {(one.calendar_id, (one.details and one.details.uid) or one.id): one for one in reversed(found)}
    options = sorted(firsts.values())
    if len(options) > MOST_OPTIONS:
        return Refused(replies.say("events.which_of_many"), wants=Detail.WHICH)
    labels = [
        replies.say("events.in_calendar", event=say_event(one, situation), names=names[one.calendar_id])
        if options.count(one) > 1
        else say_event(one, situation)
        for one in options
    ]
    question = replies.say("questions.which", options=replies.join(labels, "or"))
    return Refused(question, wants=Detail.WHICH, options=tuple(one.id for one in options))
