"""Who asks, and from where."""

from dataclasses import dataclass
from enum import StrEnum

from agenthub.core.plan import Model

HOUSEHOLD = "household"


class Permission(StrEnum):
    CONVERSE = "converse"
    ADMIN = "admin"


@dataclass(frozen=True, slots=True, kw_only=True)
class Credential:
    """What a key or token proves."""

    name: str
    permissions: frozenset[Permission]


@dataclass(frozen=True, slots=True, kw_only=True)
class Principal:
    credential: Credential
    user_id: str | None = None
    """A Home Assistant user. Satellites carry none, and speak for the household unless they are somebody's."""
    satellite_user_id: str | None = None
    """Whose satellite it is. The hub fills this in."""
    device_id: str | None = None
    satellite_id: str | None = None
    area_id: str | None = None
    """The room, where the caller states it. Otherwise it follows from the satellite or the device."""
    area_name: str | None = None

    @property
    def known_user_id(self) -> str | None:
        return self.user_id or self.satellite_user_id

    @property
    def owner(self) -> str:
        """Whose conversations this principal sees."""
        return _owner(self.known_user_id)

    @property
    def key(self) -> str:
        """The space in which its turn ids are unique. A retry stays in it if its satellite changes hands."""
        return f"{self.credential.name}/{_owner(self.user_id)}"


class Origin(Model):
    """Who asked for something, where, and in which language. It is kept with what is to happen later."""

    user_id: str | None = None
    device_id: str | None = None
    satellite_id: str | None = None
    area_id: str | None = None
    language: str = "en"
    at_own_satellite: bool = False
    """The user did not log in: they are known by their satellite."""
    remote: bool = False
    """It came through the webhook, whose address is all the proof there is. Nothing hazardous is done for it."""

    @property
    def owner(self) -> str:
        return _owner(self.user_id)


def _owner(user_id: str | None) -> str:
    return f"user:{user_id}" if user_id else HOUSEHOLD
