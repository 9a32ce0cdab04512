"""What actions do."""

from agenthub.actions.definition import Registry
from agenthub.schedule.book import Schedule
from agenthub.skills import (
    calendars,
    climate,
    covers,
    fans,
    helpers,
    history,
    lights,
    lists,
    media,
    memories,
    modes,
    names,
    people,
    playing,
    power,
    reading,
    robots,
    security,
    undo,
    weather,
    web,
)
from agenthub.skills.schedule.actions import schedule_actions


def builtin_actions(remembered: memories.Memories, schedule: Schedule) -> Registry:
    devices = (power, lights, fans, covers, security, climate, modes, media, playing, robots, helpers, lists)
    questions = (reading, weather, calendars, people, history, web)
    fixed = (action for module in (*devices, *questions, names) for action in module.ACTIONS)
    registry = Registry((*fixed, undo.UndoAction(schedule), *memories.actions(remembered)))
    registry.add(schedule_actions(schedule, registry))
    return registry
