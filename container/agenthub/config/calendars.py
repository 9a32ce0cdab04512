"""Whose calendars are whose, and when their events are mentioned."""

from typing import Annotated, Self, TypeAlias

from pydantic import Field, model_validator

from agenthub.config.limits import EntityId
from agenthub.core.plan import Model

LONGEST_LOOKAHEAD_HOURS = 14 * 24

Offsets: TypeAlias = tuple[Annotated[int, Field(ge=1, le=LONGEST_LOOKAHEAD_HOURS * 60)], ...]
"""Minutes before an event."""


class CalendarUser(Model):
    display_name: str | None = Field(default=None, min_length=1, max_length=100, description="Null takes the key")
    person_entity_id: EntityId | None = Field(default=None, description="Stands for that person's Home Assistant user")
    user_id: str | None = None
    device_ids: tuple[str, ...] = Field(default=(), description="Satellites that only this person speaks to")
    calendar_entity_ids: tuple[EntityId, ...] = Field(default=(), description="New events go to the first")
    reminder_offsets: Offsets | None = Field(default=None, description="Null follows reminders.offsets")
    is_default_user: bool = Field(default=False, description="Whoever speaks without a user counts as this one")


class CalendarSettings(Model):
    enabled: bool = Field(default=True, description="Off, the hub neither reads nor changes it")
    is_universal: bool = Field(default=False, description="It is everybody's, and reminds everybody")


class ReminderSettings(Model):
    enabled: bool = Field(default=True, description="Mention coming events at the end of a reply")
    offsets: Offsets = Field(default=(1440, 60, 15), description="How many minutes before an event")
    lookahead_hours: int = Field(default=24, ge=1, le=LONGEST_LOOKAHEAD_HOURS, description="Nothing later is mentioned")


class CalendarsConfig(Model):
    users: dict[str, CalendarUser] = Field(default_factory=dict, description="By a name or a number of your choice")
    entities: dict[EntityId, CalendarSettings] = Field(default_factory=dict)
    reminders: ReminderSettings = ReminderSettings()

    @model_validator(mode="after")
    def _one_default(self) -> Self:
        if sum(user.is_default_user for user in self.users.values()) > 1:
            raise ValueError("is_default_user: only one user can be the default user")
        return self

    @property
    def universal(self) -> set[str]:
        return {key for key, settings in self.entities.items() if settings.is_universal}

    @property
    def owned(self) -> set[str]:
        return {key for user in self.users.values() for key in user.calendar_entity_ids}

    @property
    def disabled(self) -> set[str]:
        return {key for key, settings in self.entities.items() if not settings.enabled}
