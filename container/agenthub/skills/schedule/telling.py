"""Puts the things on the schedule into words."""

from collections.abc import Sequence
from datetime import datetime

from agenthub.actions.naming import name_all
from agenthub.actions.situation import Situation
from agenthub.core.when import DAY_S, MINUTE_S
from agenthub.schedule.items import Item, Kind
from agenthub.skills.moments import say_at, say_length, say_moment, say_repeat

MOST_NAMED = 5


def say_due(item: Item, situation: Situation) -> str:
    """Say "in 20 minutes" of what was set that way, and else the day and the time."""
    if item.due is None:
        return ""
    say, left = situation.language.replies.say, item.left(situation.clock())
    if item.repeat:
        first = datetime.fromtimestamp(item.due, situation.zone)
        repeat, moment = say_repeat(item.repeat, first, situation), say_moment(first, situation)
        if item.repeat.every == "minute" or item.repeat.interval > 1 or item.skips:
            return say("schedule.repeating_from", repeat=repeat, moment=moment)
        return say("moments.day_and_time", day=repeat, at=say_at(first, situation))
    if item.wall or item.kind is Kind.ALARM or not 0 < left <= DAY_S:
        return say_moment(item.due, situation)
    left = round(left / MINUTE_S) * MINUTE_S if left > 10 * MINUTE_S else left
    return say("moments.after", length=say_length(left, situation))


def label(item: Item, situation: Situation) -> str:
    """Name an item as the object of a sentence, with its room if that is not the speaker's."""
    replies, index = situation.language.replies, situation.index
    entities = index.entities(item.entity_ids)
    key = f"named_{item.kind}" if item.name and item.kind in (Kind.TIMER, Kind.ALARM) else item.kind
    text = replies.say(
        f"schedule.labels.{key}",
        name=item.name,
        names=name_all(entities, situation) if entities else "",
        length=say_length(item.total_s or 0, situation),
        when=say_due(item, situation),
    )
    room = index.area(item.origin.area_id)
    elsewhere = room and room.id != situation.area_id and item.kind in (Kind.TIMER, Kind.ALARM)
    return replies.say("names.in_area", name=text, area=room.name) if room and elsewhere else text


def labels(items: Sequence[Item], situation: Situation, joiner: str = "and") -> str:
    replies = situation.language.replies
    rest = [replies.say("names.more", count=len(items) - MOST_NAMED)] if len(items) > MOST_NAMED else []
    return replies.join([*(label(item, situation) for item in items[:MOST_NAMED]), *rest], joiner)


def sentence(key: str, item: Item, situation: Situation, **values: str) -> str:
    """Fill a reply that may use the item's label and the time that it has left."""
    left = say_length(item.left(situation.clock()), situation)
    text = situation.language.replies.say(
        f"schedule.{key}", many=False, item=label(item, situation), left=left, **values
    )
    return text[0].upper() + text[1:]


def time_left(timer: Item, situation: Situation) -> str:
    return sentence("left_paused" if timer.due is None else "left", timer, situation)
