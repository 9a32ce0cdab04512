"""Reads and changes calendars, through Home Assistant."""

from agenthub.skills.calendars.adding import AddEventAction
from agenthub.skills.calendars.changing import DeleteEventAction, MoveEventAction
from agenthub.skills.calendars.reading import FindEventAction, ReadCalendarAction

ACTIONS = (ReadCalendarAction(), FindEventAction(), AddEventAction(), MoveEventAction(), DeleteEventAction())
