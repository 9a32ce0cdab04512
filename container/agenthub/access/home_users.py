"""The users of Home Assistant to whom a token can be bound."""

import asyncio

from pydantic import BaseModel, TypeAdapter

from agenthub.access.home_admins import TIMEOUT_S
from agenthub.core.errors import HomeRefusedError, HomeUnreachableError
from agenthub.home.connection import CommandError
from agenthub.home.link import HomeLink, Speaker


class _User(BaseModel):
    id: str
    name: str | None
    is_active: bool
    system_generated: bool


async def user_names(link: HomeLink) -> dict[str, str]:
    """Give the names of the people who can log in, by their user ids."""
    try:
        async with asyncio.timeout(TIMEOUT_S):
            home = await link.enter(Speaker(None, "tokens"))
            users = TypeAdapter(list[_User]).validate_python(await home.send("config/auth/list"))
    except TimeoutError as error:
        raise HomeUnreachableError("Home Assistant did not name its users in time.") from error
    except CommandError as error:
        raise HomeRefusedError("Home Assistant names its users only to an administrator's access token.") from error
    return {user.id: user.name or user.id for user in users if user.is_active and not user.system_generated}
