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


def builtin_actions(remembered: memories.Memories, schedule: Schedule) -> Registry:
    devices = (power, lights, fans, covers, security, climate, modes, media, playing, robots, helpers, lists)
    questions = (reading, weather, calendars, people, history, web)
    fixed = (action for module in (*devices, *questions, names, undo) for action in module.ACTIONS)
    return Registry((*fixed, *memories.actions(remembered)))
