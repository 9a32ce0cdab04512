"""What actions do."""

from agenthub.actions.definition import Registry
from agenthub.skills import (
    climate,
    covers,
    fans,
    helpers,
    lights,
    lists,
    media,
    modes,
    power,
    reading,
    robots,
    security,
)


def builtin_actions() -> Registry:
    modules = (power, lights, fans, covers, security, climate, modes, media, robots, helpers, lists, reading)
    return Registry(action for module in modules for action in module.ACTIONS)
