"""Tells who is speaking, and which calendars are not theirs to know."""

from agenthub.config.calendars import CalendarsConfig, CalendarUser
from agenthub.core.principal import Origin
from agenthub.home.index import HomeIndex


def calendar_user(origin: Origin, config: CalendarsConfig, index: HomeIndex) -> str | None:
    """Give the user's key. Somebody who is logged in is never taken for a satellite's owner or the default user."""
    users = config.users.items()
    if origin.user_id:
        return next(
            (name for name, user in users if origin.user_id in (user.user_id, _persons_login(user, index))), None
        )
    at_their_own = (name for name, user in users if origin.device_id in user.device_ids)
    return next(at_their_own, None) or next((name for name, user in users if user.is_default_user), None)


def own_calendars(origin: Origin, config: CalendarsConfig, index: HomeIndex) -> tuple[str, ...]:
    name = calendar_user(origin, config, index)
    return () if name is None else config.users[name].calendar_entity_ids


def withheld_calendars(origin: Origin, config: CalendarsConfig, index: HomeIndex) -> frozenset[str]:
    private = config.owned - config.universal
    return frozenset(config.disabled | private.difference(own_calendars(origin, config, index)))


def satellite_user(device_id: str | None, config: CalendarsConfig, index: HomeIndex) -> str | None:
    """Give the Home Assistant user whose satellite this is."""
    return next((login_of(user, index) for user in config.users.values() if device_id in user.device_ids), None)


def login_of(user: CalendarUser, index: HomeIndex) -> str | None:
    return user.user_id or _persons_login(user, index)


def _persons_login(user: CalendarUser, index: HomeIndex) -> str | None:
    person = index.entity(user.person_entity_id or "")
    return person.text("user_id") if person else None
