"""What each kind of token may do."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from agenthub.core.principal import Permission


class Role(StrEnum):
    MEMBER = "member"
    SCRIPT = "script"
    APPROVING_SCRIPT = "approving_script"
    INTEGRATION = "integration"
    MONITOR = "monitor"
    VIEWER = "viewer"
    OPERATOR = "operator"
    ADMIN = "admin"


@dataclass(frozen=True)
class Rights:
    title: str
    description: str
    permissions: frozenset[Permission]


# What is said counts as a person's own word, so no role may talk without also being trusted to approve.
_MEMBER = frozenset({Permission.CONVERSE, Permission.APPROVE, Permission.DOCS_READ})
_SCRIPT = frozenset({Permission.SCRIPT, Permission.DOCS_READ})
_MONITOR = frozenset({Permission.READY_READ, Permission.METRICS_READ, Permission.DOCS_READ})
_VIEWER = _MONITOR | {Permission.CONFIG_READ, Permission.CACHE_READ, Permission.REPLAY_READ, Permission.AUDIT_READ}
_OPERATOR = _VIEWER | {
    Permission.CONFIG_WRITE,
    Permission.DATA_READ,
    Permission.DATA_WRITE,
    Permission.CLASSIFY_INVOKE,
    Permission.LEARNING_INGEST,
    Permission.REPLAY_DETAIL,
    Permission.CACHE_INVALIDATE,
    Permission.CACHE_MANAGE,
}

ROLES: Mapping[Role, Rights] = {
    Role.MEMBER: Rights("Chat app", "Talks to the assistant, and answers its questions.", _MEMBER),
    Role.SCRIPT: Rights(
        "Script or MCP client", "Runs actions. Whatever is risky waits for a person to approve it.", _SCRIPT
    ),
    Role.APPROVING_SCRIPT: Rights(
        "Script that may approve",
        "Runs actions, and can itself approve a risky one, such as unlocking a door.",
        _SCRIPT | {Permission.APPROVE},
    ),
    Role.INTEGRATION: Rights(
        "Home Assistant", "Does all that the API key does, for a second client.", _MEMBER | {Permission.INTEGRATION}
    ),
    Role.MONITOR: Rights("Monitor", "Reads the hub's status and figures.", _MONITOR),
    Role.VIEWER: Rights("Viewer", "Also reads the settings and the audit log, but not what people said.", _VIEWER),
    Role.OPERATOR: Rights(
        "Operator",
        "Changes settings, documents and caches, and reads what people said. It cannot change keys or add programs.",
        _OPERATOR,
    ),
    Role.ADMIN: Rights("Administrator", "Does everything, on every API.", frozenset(Permission)),
}
