"""Turns a proposed document into a config, or refuses it with the path of each fault."""

import json
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from pydantic import JsonValue, ValidationError

from agenthub.config.agents import BUILT_IN_SERVERS, CUSTOM_PREFIX
from agenthub.config.differences import Difference, Keys, differences, is_within, leaves, unredacted
from agenthub.config.document import Config, plain_fault
from agenthub.config.environment import Environment
from agenthub.config.versions import Version
from agenthub.core.errors import ForbiddenError, InvalidInputError
from agenthub.core.logs import REDACTED
from agenthub.language.codes import templates_code

Fault: TypeAlias = tuple[Keys, str]

MOST_FAULTS = 50
CONNECTION: tuple[Keys, ...] = (("home", "url"), ("home", "token_secret"), ("api", "key_secret"))
FOR_ADMINISTRATORS = (*CONNECTION, ("models", "providers"), ("mcp_servers",), ("plugins",))
"""These start programs, or say where secrets are sent. Whoever may change them can take the hub over."""
_VARIABLES: dict[Keys, str] = {
    ("home", "url"): "ha_url",
    ("home", "token_secret"): "ha_token",
    ("api", "key_secret"): "api_key",
    ("models", "default"): "llm_model",
}


@dataclass(frozen=True)
class Strays:
    """What a change refers to, and the home or the hub does not have."""

    faults: list[Fault]
    warnings: list[Fault]


@dataclass(frozen=True)
class Draft:
    base: Version
    candidate: Version
    changes: list[Difference]
    warnings: list[Fault]

    @property
    def needs_administrator(self) -> list[Keys]:
        return [one.keys for one in self.changes if any(is_within(one.keys, place) for place in FOR_ADMINISTRATORS)]

    def check_rights(self, *, as_admin: bool) -> None:
        if not as_admin and (places := ", ".join(".".join(keys) for keys in self.needs_administrator)):
            raise ForbiddenError(f"{places}: a change needs the permission admin", details={"permission": "admin"})


def refusal(faults: Iterable[Fault]) -> InvalidInputError:
    named = [(".".join(keys), message) for keys, message in faults][:MOST_FAULTS]
    return InvalidInputError(
        "; ".join(f"{path}: {message}".removeprefix(": ") for path, message in named),
        details={"faults": [{"path": path, "message": message} for path, message in named]},
    )


def draft(
    base: Version, proposed: JsonValue, environment: Environment, secrets: Collection[str], *, was_saved: bool = False
) -> Draft:
    """Only what is new is judged beyond the schema. In a version that `was_saved`, such faults are warnings."""
    try:
        json.dumps(proposed, ensure_ascii=False).encode()
    except UnicodeEncodeError as error:
        raise InvalidInputError("The document holds half of a surrogate pair, which is not text.") from error
    stored = base.config.model_dump(mode="json")
    proposed = unredacted(proposed, stored)
    lost = "is redacted, and nothing is stored here. Give the value."
    faults = [(keys, lost) for keys, value in leaves(proposed) if value == REDACTED]
    try:
        config = Config.model_validate(proposed)
    except ValidationError as error:
        # Without the value, which may be a secret.
        faults += map(plain_fault, error.errors())
        raise refusal(faults) from error
    changes = differences(stored, dumped := config.model_dump(mode="json"))
    # Pydantic takes true for 1, so `"retention_days": true` would delete all but a day of the history.
    switches = {keys for keys, value in leaves(proposed) if isinstance(value, bool)}
    faults += [(keys, "must be a number") for keys, one in leaves(dumped) if keys in switches and type(one) is not bool]
    doubts = [fault for change in changes for fault in _doubts(change, config, secrets)]
    if faults or (doubts and not was_saved):
        raise refusal(faults + doubts)
    number = base.number + (config != base.config)
    return Draft(base, Version(number, config), changes, [*doubts, *_warnings(changes, environment)])


def _doubts(change: Difference, config: Config, secrets: Collection[str]) -> Iterator[Fault]:
    for keys, value in leaves(change.after, change.keys):
        if not isinstance(value, str):
            continue
        if _refers_to_a_secret(keys) and value not in secrets:
            yield keys, "must name a stored secret. The secret itself is entered in the dashboard or the admin API."
        if keys == ("language",) and value.lower() != "auto" and not templates_code(value):
            yield keys, "must be auto, or a code that Home Assistant has sentences for, such as de"
        is_server = is_within(keys, ("agents", "*", "mcp_tools", "*", "server_name"))
        if is_server and value not in config.mcp_servers and value not in BUILT_IN_SERVERS:
            yield keys, "there is no such MCP server"
        is_label = is_within(keys, ("knowledge_bases", "*", "labels", "*", "0"))
        if is_label and keys[3].startswith(CUSTOM_PREFIX) and keys[3] not in config.agents:
            yield keys[:4], "there is no such agent"


def _refers_to_a_secret(keys: Keys) -> bool:
    return keys[-1].endswith("_secret") or (len(keys) > 1 and keys[-2].endswith("_secrets"))


def _warnings(changes: Iterable[Difference], environment: Environment) -> Iterator[Fault]:
    for change in changes:
        if (variable := _VARIABLES.get(change.keys)) and getattr(environment, variable):
            yield change.keys, f"has no effect while AGENTHUB_{variable.upper()} is set"
        elif change.keys in CONNECTION and change.after is None:
            yield change.keys, "without it, the hub and Home Assistant no longer reach each other"
