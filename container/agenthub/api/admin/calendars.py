"""Whose calendars are whose, and when their events are mentioned."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, TypeAlias

from pydantic import Field

from agenthub.api.admin.typed import BLANK_IS_NULL, LOWER
from agenthub.api.admin.wire import Added, Body, Ok, View, admin
from agenthub.api.catalogue import Route
from agenthub.config.calendars import CalendarSettings, CalendarUser, Offsets, ReminderSettings
from agenthub.config.document import Config
from agenthub.config.entries import Entries, Listed, calendar_users
from agenthub.config.live import LiveConfig, Update
from agenthub.config.versions import Edit
from agenthub.core.errors import NotFoundError
from agenthub.delivery.courier import Courier
from agenthub.home.model import Entity

_ENTITIES = ("calendars", "entities")

CalendarId: TypeAlias = Annotated[str, Field(pattern=r"^calendar\.[a-z0-9_]+$"), LOWER]
PersonId: TypeAlias = Annotated[Annotated[str, Field(pattern=r"^person\.[a-z0-9_]+$"), LOWER] | None, BLANK_IS_NULL]


class UserChange(Body):
    echoed = ("id", "created_at", "updated_at")
    display_name: str = Field(default="", min_length=1, max_length=100)
    calendar_entity_ids: tuple[CalendarId, ...] = ()
    reminder_offsets: Offsets | None = Field(default=None, description="Minutes; null follows the settings")
    is_default_user: bool = False
    person_entity_id: PersonId = None
    user_id: Annotated[str | None, BLANK_IS_NULL] = None
    device_ids: tuple[str, ...] = ()


class NewUser(UserChange):
    display_name: str = Field(min_length=1, max_length=100)


class User(View):
    id: int
    display_name: str
    calendar_entity_ids: tuple[str, ...]
    reminder_offsets: tuple[int, ...] | None
    is_default_user: bool
    person_entity_id: str | None
    user_id: str | None
    device_ids: tuple[str, ...]
    created_at: datetime | None
    updated_at: datetime | None


class Calendar(View):
    entity_id: str
    friendly_name: str
    enabled: bool
    is_universal: bool
    exposed: bool


class CalendarChange(Body):
    echoed = ("entity_id", "friendly_name", "exposed")
    enabled: bool = True
    is_universal: bool = False


class RemindersChange(Body):
    enabled: bool = True
    offsets: Offsets = ()
    lookahead_hours: int = 0


class Synced(View):
    synced: int


class Cleared(View):
    cleared: int


def _user(user: Listed[CalendarUser]) -> User:
    dates = {"created_at": user.dates.created_at, "updated_at": user.dates.updated_at}
    return User.model_validate(user.value.model_dump() | dates | {"id": user.id, "display_name": user.name})


@dataclass
class _Users:
    users: Entries[CalendarUser]

    async def list_users(self) -> list[User]:
        """The people who have calendars of their own."""
        return [_user(one) for one in await self.users.listed()]

    async def create_user(self, body: NewUser) -> Added:
        """Add a user. The calendars that they list become private."""
        return Added(id=await self.users.add(body.given()))

    async def get_user(self, user_id: int) -> User:
        """One user."""
        return _user(await self.users.get(user_id))

    async def change_user(self, user_id: int, body: UserChange) -> Ok:
        """Change the fields that are sent."""
        await self.users.change(user_id, body.given())
        return Ok()

    async def delete_user(self, user_id: int) -> Ok:
        """Remove a user. Calendars that nobody else lists become shared."""
        await self.users.remove(user_id)
        return Ok()


@dataclass
class _Calendars:
    live: LiveConfig
    courier: Courier
    forget_mentions: Callable[[], Awaitable[int]]

    async def list_calendars(self) -> list[Calendar]:
        """Home Assistant's calendars, exposed or not."""
        return [self._calendar(key, one) for key, one in (await self._present()).items()]

    async def list_entity_settings(self) -> list[Calendar]:
        """The calendars that have stored settings. Any other is on, and not universal."""
        present = await self._present()
        return [self._calendar(key, present.get(key)) for key in sorted(self.live.config.calendars.entities)]

    async def change_entity_settings(self, entity_id: CalendarId, body: CalendarChange) -> Ok:
        """Switch a calendar on or off, or make it everybody's."""
        if entity_id not in self.live.config.calendars.entities and entity_id not in await self._present():
            raise NotFoundError(f"Home Assistant has no calendar {entity_id}.")
        await self.live.set({(*_ENTITIES, entity_id, name): value for name, value in body.given().items()})
        return Ok()

    async def sync_entity_settings(self) -> Synced:
        """Store settings for each calendar. Those of one that is gone stay if they were changed: it may come back."""
        present = await self._present()

        def edit(config: Config) -> Update:
            stored = config.calendars.entities
            gone = (key for key, one in stored.items() if key not in present and one == CalendarSettings())
            changes = dict.fromkeys(gone, Edit.REMOVE) | {key: dict[str, bool]() for key in present.keys() - stored}
            return Update({(*_ENTITIES, key): value for key, value in changes.items()})

        await self.live.change(edit)
        return Synced(synced=len(present))

    async def get_reminders(self) -> ReminderSettings:
        """When coming events are mentioned."""
        return self.live.config.calendars.reminders

    async def change_reminders(self, body: RemindersChange) -> Ok:
        """Change the fields that are sent."""
        await self.live.set({f"calendars.reminders.{name}": value for name, value in body.given().items()})
        return Ok()

    async def clear_reminder_state(self) -> Cleared:
        """Forget what was mentioned, so that it is mentioned again."""
        return Cleared(cleared=await self.forget_mentions())

    async def _present(self) -> dict[str, Entity]:
        return {one.id: one for one in (await self.courier.channels()).every("calendar")}

    def _calendar(self, entity_id: str, entity: Entity | None) -> Calendar:
        settings = self.live.config.calendars.entities.get(entity_id, CalendarSettings())
        name, exposed = (entity.name, entity.exposed) if entity else (entity_id, False)
        return Calendar(entity_id=entity_id, friendly_name=name, exposed=exposed, **settings.model_dump())


def calendar_routes(live: LiveConfig, courier: Courier, forget_mentions: Callable[[], Awaitable[int]]) -> list[Route]:
    users, calendars = _Users(calendar_users(live)), _Calendars(live, courier, forget_mentions)
    return [
        admin("GET", "/calendar/users", users.list_users),
        admin("POST", "/calendar/users", users.create_user),
        admin("GET", "/calendar/users/{user_id}", users.get_user),
        admin("PUT", "/calendar/users/{user_id}", users.change_user),
        admin("PATCH", "/calendar/users/{user_id}", users.change_user),
        admin("DELETE", "/calendar/users/{user_id}", users.delete_user),
        admin("GET", "/calendar/calendars", calendars.list_calendars),
        admin("GET", "/calendar/entity-settings", calendars.list_entity_settings),
        admin("POST", "/calendar/entity-settings/sync", calendars.sync_entity_settings),
        admin("PUT", "/calendar/entity-settings/{entity_id}", calendars.change_entity_settings),
        admin("GET", "/calendar/settings", calendars.get_reminders),
        admin("PUT", "/calendar/settings", calendars.change_reminders),
        admin("POST", "/calendar/settings", calendars.change_reminders),
        admin("DELETE", "/calendar/reminder-state", calendars.clear_reminder_state),
    ]
