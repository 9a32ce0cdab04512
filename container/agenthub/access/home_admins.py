"""Who administers Home Assistant."""

import asyncio

from pydantic import BaseModel, TypeAdapter

from agenthub.core.errors import ForbiddenError, HomeUnreachableError
from agenthub.home.connection import CommandError
from agenthub.home.link import HomeLink, Speaker

TIMEOUT_S = 10


class HomeUser(BaseModel):
    id: str
    name: str | None
    is_owner: bool
    is_active: bool
    group_ids: list[str]


_USERS = TypeAdapter(list[HomeUser])


async def administrator(link: HomeLink, user_id: str | None) -> HomeUser:
    """Ask anew each time, so that whoever loses the role is out at once."""
    try:
        async with asyncio.timeout(TIMEOUT_S):
            home = await link.enter(Speaker(None, "ingress"))
            users = _USERS.validate_python(await home.send("config/auth/list"))
    except (HomeUnreachableError, CommandError, TimeoutError) as error:
        raise HomeUnreachableError(
            "The hub cannot ask Home Assistant who you are. Try again in a moment, or look at the app's log."
        ) from error
    for user in users:
        if user.id == user_id and user.is_active and (user.is_owner or "system-admin" in user.group_ids):
            return user
    raise ForbiddenError("Only administrators of Home Assistant may open the hub.")
