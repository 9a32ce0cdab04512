"""Finds the items that a request means. Where several fit and one is meant, the speaker is asked."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from math import inf
from typing import Literal, TypeAlias

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema
from rapidfuzz.distance import Prefix

from agenthub.actions.definition import Hazard, Refused
from agenthub.actions.places import find_place
from agenthub.actions.risk import hazard_of
from agenthub.actions.situation import Situation
from agenthub.core.plan import Detail, Model
from agenthub.core.principal import HOUSEHOLD
from agenthub.core.results import Outcome
from agenthub.core.text import words
from agenthub.core.when import DAY_MINUTES, WEEK_DAYS, Mention, When
from agenthub.schedule.book import Schedule
from agenthub.schedule.items import Item, Kind, Phase
from agenthub.skills.days import midnight
from agenthub.skills.schedule.edits import refusal
from agenthub.skills.schedule.telling import MOST_NAMED, labels

Sort: TypeAlias = Literal["timer", "alarm", "reminder", "command", "watch"]
_KINDS: dict[Sort, tuple[Kind, ...]] = {
    "timer": (Kind.TIMER,),
    "alarm": (Kind.ALARM,),
    "reminder": (Kind.REMINDER,),
    "command": (Kind.COMMAND, Kind.REVERT),
    "watch": (Kind.WATCH,),
}
_HOURS = {
    "am": range(12),
    "morning": range(12),
    "pm": range(12, 24),
    "afternoon": range(12, 19),
    "evening": range(17, 24),
    "night": (*range(17, 24), *range(6)),
}
_SHORTEST_STEM = 4


class Which(Model):
    kind: Sort | None = None
    name: str | None = Field(default=None, max_length=200, description="Words of its name, text, device or room")
    at: Mention | None = Field(default=None, description="Only if the user says which by its time or day")
    many: bool = Field(default=False, description="All that fit")
    length_s: SkipJsonSchema[int | None] = None
    """What a timer was started with."""
    pick: SkipJsonSchema[Literal["next", "newest"] | None] = None
    ids: SkipJsonSchema[tuple[str, ...]] = ()


def is_visible(item: Item, situation: Situation) -> bool:
    """A user's items are their own. What touches a device is hidden from those who may not touch it."""
    if item.origin.owner not in (HOUSEHOLD, situation.owner):
        return False
    grant = situation.grant
    if item.step and not all(limit.has(item.step.action) for limit in grant.limits):
        return False
    is_own = item.origin.user_id or is_here(item, situation)
    if not (is_own or all(limit.reaches(item.origin.area_id) for limit in grant.limits)):
        return False
    entities = situation.index.entities(item.entity_ids)
    # Cancelling "lock the door at ten" leaves the door unlocked, and moving a script's time runs the script.
    from_afar = situation.origin.remote and not item.origin.remote
    if from_afar and hazard_of(((entity, False) for entity in entities), situation) is not Hazard.NONE:
        return False
    return all(limit.sees(entity) for limit in grant.limits for entity in entities)


def is_here(item: Item, situation: Situation) -> bool:
    theirs, ours = item.origin, situation.origin
    if theirs.area_id or ours.area_id:
        return theirs.area_id == ours.area_id
    return (theirs.device_id, theirs.user_id) == (ours.device_id, ours.user_id)


def fitting(which: Which, schedule: Schedule, situation: Situation) -> list[Item]:
    """Give the waiting items that fit, those of the speaker's room first, and then the soonest."""
    kinds = _KINDS[which.kind] if which.kind else [kind for some in _KINDS.values() for kind in some]
    items = [
        item
        for item in schedule.of_kind(*kinds)
        if item.phase is Phase.WAITING
        and (not which.ids or item.id in which.ids)
        and which.length_s in (None, item.total_s)
        and is_visible(item, situation)
        and (which.at is None or _is_at(item, which.at, situation))
    ]
    items = _named(items, which.name, situation) if which.name else items
    return sorted(items, key=lambda item: (not is_here(item, situation), item.due or inf, item.created_at))


def choose(which: Which, items: Sequence[Item], situation: Situation) -> list[Item] | Refused:
    """Narrow fitting items to the speaker's room, if any is there, and then to one, unless all are meant."""
    if not items:
        return none_fits(which, situation)
    near = [] if which.ids else [item for item in items if is_here(item, situation)]
    chosen = near or list(items)
    if which.pick:
        return [chosen[0] if which.pick == "next" else max(chosen, key=lambda item: item.created_at)]
    if len(chosen) == 1 or which.many:
        return chosen
    question = refusal("which", situation, Detail.WHICH, options=labels(chosen, situation, "or"))
    return replace(question, options=tuple(item.id for item in chosen[:MOST_NAMED]))


def none_fits(which: Which, situation: Situation) -> Refused:
    narrowed = which.name or which.at or which.length_s or which.ids
    key = f"{'no_such' if narrowed else 'none'}.{which.kind or 'any'}"
    return Refused(situation.language.replies.say(f"schedule.{key}"), outcome=Outcome.FAILED)


def occurrence_on(item: Item, day: date, situation: Situation) -> datetime | None:
    """Give the time at which an item next happens on a day, if it does."""
    zone, start = situation.zone, midnight(day, situation).timestamp()
    then = item.next_after(start - 1, zone) if item.due is not None and item.due < start else item
    moment = datetime.fromtimestamp(then.due, zone) if then and then.due is not None else None
    return moment if moment and moment.date() == day else None


def days_of(when: When, situation: Situation) -> Iterable[date]:
    """A weekday that is today's may be next week's, too. After midnight, "tomorrow" may be this morning."""
    now = situation.now()
    if (day := when.first_day(now.date())) is None:
        return ()
    if when.day == 1 and when.weekday is None and now.hour < 4:
        return now.date(), day
    return (day, day + timedelta(days=WEEK_DAYS)) if when.weekday is not None and day == now.date() else (day,)


def _is_at(item: Item, when: When, situation: Situation) -> bool:
    if item.due is None or (when.repeat and not _repeats_alike(item, when)):
        return False
    moments = [datetime.fromtimestamp(item.due, situation.zone)]
    if when.names_a_day:
        moments = [one for day in days_of(when, situation) if (one := occurrence_on(item, day, situation))]
    if when.time:
        wanted = {minutes % DAY_MINUTES for minutes in when.minutes()}
        return any(one.hour * 60 + one.minute in wanted for one in moments)
    return any(when.part is None or one.hour in _HOURS[when.part] for one in moments)


def _repeats_alike(item: Item, when: When) -> bool:
    own, said = item.repeat, when.repeat
    return own is not None and said is not None and (own.every, own.weekdays) == (said.every, said.weekdays)


def _named(items: Sequence[Item], name: str, situation: Situation) -> list[Item]:
    """The whole name beats a part of it, and that beats the room."""
    minor = situation.language.vocabulary.common
    said = [word for word in words(name) if word not in minor] or list(words(name))

    def own(item: Item) -> list[str]:
        names = [item.name, *(name for one in situation.index.entities(item.entity_ids) for name in one.names)]
        return [word for word in words(" ".join(names)) if word not in minor]

    holding = [item for item in items if said and all(any(_alike(word, one) for one in own(item)) for word in said)]
    if holding:
        return [item for item in holding if len(own(item)) == len(said)] or holding
    where = find_place(name, replace(situation, ceiling=0))
    return [item for item in items if where and any(place.id == item.origin.area_id for place in where.places)]


def _alike(said: str, own: str) -> bool:
    """Endings differ: "egg" and "eggs", "Nudel" and "Nudeln"."""
    stem = Prefix.similarity(said, own)
    shortest = min(_SHORTEST_STEM, max(len(said), len(own)) - 1)
    return said == own or (stem >= max(shortest, 3) and stem >= max(len(said), len(own)) - 2)
