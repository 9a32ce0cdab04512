"""Who asks, and from where."""

from dataclasses import dataclass
from enum import StrEnum

from agenthub.core.errors import ForbiddenError
from agenthub.core.plan import Model

HOUSEHOLD = "household"


class Permission(StrEnum):
    CONVERSE = "converse"
    """The voice and chat APIs."""
    INTEGRATION = "integration"
    SCRIPT = "script"
    """Scripts and MCP."""
    APPROVE = "approve"
    """Say yes to a call that has paused."""
    ADMIN = "admin"
    READY_READ = "ready.read"
    DOCS_READ = "docs.read"
    METRICS_READ = "metrics.read"
    CONFIG_READ = "config.read"
    CONFIG_WRITE = "config.write"
    SECRET_VIEW = "secret_view"
    DATA_READ = "data.read"
    DATA_WRITE = "data.write"
    CLASSIFY_INVOKE = "classify.invoke"
    AUDIT_READ = "audit.read"
    LEARNING_INGEST = "learning.ingest"
    REPLAY_READ = "replay.read"
    REPLAY_DETAIL = "replay.detail"
    CACHE_READ = "cache.read"
    CACHE_INVALIDATE = "cache.invalidate"
    CACHE_MANAGE = "cache.manage"


@dataclass(frozen=True, slots=True, kw_only=True)
class Credential:
    """What a key or token proves."""

    name: str
    permissions: frozenset[Permission]
    user_id: str | None = None
    """The Home Assistant user to whom it is bound."""
    role: str = ""
    label: str = ""
    """What people call it. Unlike `name`, a later token can have the same."""

    def user(self, asserted: str | None) -> str | None:
        """Tell for whom it speaks. Its own user overrides the one that a request names."""
        return self.user_id or asserted or None

    def require(self, permission: Permission) -> None:
        if permission not in self.permissions:
            raise ForbiddenError(
                f"This key lacks the permission {permission}.", details={"permission": permission.value}
            )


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

    def __post_init__(self) -> None:
        # Done here, so that no surface can forget it.
        object.__setattr__(self, "user_id", self.credential.user(self.user_id))

    @property
    def known_user_id(self) -> str | None:
        return self.user_id or self.satellite_user_id

    @property
    def owner(self) -> str:
        """Whose conversations this principal sees."""
        return owner_of(self.known_user_id)

    @property
    def key(self) -> str:
        """The space in which its turn ids are unique. A retry stays in it if its satellite changes hands."""
        return f"{self.credential.name}/{owner_of(self.user_id)}"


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
    profile: str | None = None
    """The name of a profile that was asked for."""

    @property
    def owner(self) -> str:
        return owner_of(self.user_id)


def owner_of(user_id: str | None) -> str:
    return f"user:{user_id}" if user_id else HOUSEHOLD


def user_of(owner: str) -> str | None:
    return None if owner == HOUSEHOLD else owner.removeprefix("user:")
