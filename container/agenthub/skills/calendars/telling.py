"""Puts events into words."""

from collections.abc import Sequence
from datetime import date, timedelta

from agenthub.actions.situation import Situation
from agenthub.skills.calendars.events import Event
from agenthub.skills.days import say_day, say_time
from agenthub.skills.moments import say_date, say_moment
from agenthub.skills.reading import MOST_LISTED

LONGEST_TITLE_CHARS = 120


def say_title(event: Event, situation: Situation) -> str:
    return " ".join(event.summary.split())[:LONGEST_TITLE_CHARS] or situation.language.replies.say("events.untitled")


def say_when(event: Event, situation: Situation) -> str:
    """Say "tomorrow at 3:00 PM", or the days of an all-day event."""
    if not event.all_day:
        return say_moment(event.start, situation)
    first, last = (say_date(day.date(), situation) for day in (event.start, event.end - timedelta(days=1)))
    say, count = situation.language.replies.say, (event.end - event.start).days
    return say("events.all_day", day=first) if first == last else say("events.days", day=first, count=count)


def say_event(event: Event, situation: Situation) -> str:
    return f"{say_title(event, situation)} {say_when(event, situation)}"


def say_agenda(events: Sequence[Event], first: date, situation: Situation) -> str:
    replies = situation.language.replies
    by_day: dict[date, list[str]] = {}
    for event in events[:MOST_LISTED]:
        day, summary = max(event.start.date(), first), say_title(event, situation)
        if event.all_day:
            told = replies.say("calendar.all_day", summary=summary)
        elif event.start.date() < first:
            told = summary
        else:
            told = replies.say("calendar.timed", summary=summary, time=say_time(event.start, situation))
        by_day.setdefault(day, []).append(told)
    sentences = [
        replies.say("calendar.day", day=say_day(day, situation), events=replies.join(told))
        for day, told in by_day.items()
    ]
    if len(events) > MOST_LISTED:
        sentences.append(replies.say("readings.more", count=len(events) - MOST_LISTED))
    return " ".join(sentences)
