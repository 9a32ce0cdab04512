"""The users of Home Assistant: who administers it, and to whom a token can be bound."""

import asyncio

from pydantic import BaseModel, TypeAdapter

from agenthub.core.errors import ForbiddenError, HomeRefusedError, HomeUnreachableError
from agenthub.home.connection import CommandError
from agenthub.home.link import HomeLink, Speaker

TIMEOUT_S = 10


class HomeUser(BaseModel):
    id: str
    name: str | None
    is_owner: bool
    is_active: bool
    system_generated: bool
    group_ids: list[str]


_USERS = TypeAdapter(list[HomeUser])


async def _active_users(link: HomeLink, turn_id: str) -> list[HomeUser]:
    async with asyncio.timeout(TIMEOUT_S):
        home = await link.enter(Speaker(None, turn_id))
        return [user for user in _USERS.validate_python(await home.send("config/auth/list")) if user.is_active]


async def administrator(link: HomeLink, user_id: str | None) -> HomeUser:
    """Ask anew each time, so that whoever loses the role is out at once."""
    try:
        users = await _active_users(link, "ingress")
    except (HomeUnreachableError, CommandError, TimeoutError) as error:
        raise HomeUnreachableError(
            "The hub cannot ask Home Assistant who you are. Try again in a moment, or look at the app's log."
        ) from error
    for user in users:
        if user.id == user_id and (user.is_owner or "system-admin" in user.group_ids):
            return user
    raise ForbiddenError("Only administrators of Home Assistant may open the hub.")


async def user_names(link: HomeLink) -> dict[str, str]:
    """Give the names of the people who can log in, by their user ids."""
    try:
        users = await _active_users(link, "tokens")
    except TimeoutError as error:
        raise HomeUnreachableError("Home Assistant did not name its users in time.") from error
    except CommandError as error:
        raise HomeRefusedError("Home Assistant names its users only to an administrator's access token.") from error
    return {user.id: user.name or user.id for user in users if not user.system_generated}
