"""What actions do."""

from agenthub.actions.definition import Registry
from agenthub.schedule.book import Schedule
from agenthub.skills import calendars, causes, lists, memories, names, people, reading, undo, weather, web
from agenthub.skills.devices import (
    climate,
    covers,
    fans,
    helpers,
    lights,
    media,
    modes,
    playing,
    power,
    robots,
    security,
)
from agenthub.skills.schedule.actions import schedule_actions


def builtin_actions(remembered: memories.Memories, schedule: Schedule) -> Registry:
    devices = (power, lights, fans, covers, security, climate, modes, media, playing, robots, helpers, lists)
    questions = (reading, weather, calendars, people, causes, web)
    fixed = (action for module in (*devices, *questions, names) for action in module.ACTIONS)
    registry = Registry((*fixed, undo.UndoAction(schedule), *memories.actions(remembered)))
    registry.add(schedule_actions(schedule, registry))
    return registry
