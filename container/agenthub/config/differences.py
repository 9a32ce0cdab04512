"""Config documents as plain JSON: merging, comparing, and hiding what may hold a secret."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from pydantic import JsonValue

from agenthub.core.logs import REDACTED

Keys: TypeAlias = tuple[str, ...]

SENSITIVE: tuple[Keys, ...] = (
    ("mcp_servers", "*", "command_or_url"),
    ("profiles", "*", "policies", "*", "header_mutation", "add"),
    ("profiles", "*", "policies", "*", "header_mutation", "update"),
)
"""Secrets are only referred to, but people put keys into these. `*` stands for any key or index."""
_ADDRESS_WITH_A_KEY = re.compile(r"[a-z][a-z0-9+.-]*://(?:[^/\s@]*@|[^\s?]*\?)\S*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Difference:
    keys: Keys
    before: JsonValue
    after: JsonValue


def is_within(keys: Keys, pattern: Keys) -> bool:
    return len(keys) >= len(pattern) and all(want in ("*", key) for key, want in zip(keys, pattern, strict=False))


def merged(document: JsonValue, patch: JsonValue) -> JsonValue:
    """Apply a JSON merge patch (RFC 7386): objects merge, null removes, and anything else replaces."""
    if not isinstance(patch, dict):
        return patch
    result = dict(document) if isinstance(document, dict) else {}
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        else:
            result[key] = merged(result.get(key), value)
    return result


def differences(before: JsonValue, after: JsonValue, keys: Keys = ()) -> list[Difference]:
    """Go down to single values and lists. What is absent is None."""
    if before == after:
        return []
    old, new = ({} if one is None else one for one in (before, after))
    inner = []
    if isinstance(old, dict) and isinstance(new, dict):
        inner = [one for key in old | new for one in differences(old.get(key), new.get(key), (*keys, key))]
    return inner or [Difference(keys, before, after)]


def leaves(value: JsonValue, keys: Keys = ()) -> Iterator[tuple[Keys, JsonValue]]:
    if isinstance(value, dict | list):
        for key, one in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(one, (*keys, str(key)))
    else:
        yield keys, value


def redacted(value: JsonValue, keys: Keys = ()) -> JsonValue:
    """`keys` is the value's place in the document."""
    if isinstance(value, dict):
        return {key: redacted(one, (*keys, key)) for key, one in value.items()}
    if isinstance(value, list):
        return [redacted(one, (*keys, str(at))) for at, one in enumerate(value)]
    if isinstance(value, str) and (
        _ADDRESS_WITH_A_KEY.fullmatch(value) or any(is_within(keys, one) for one in SENSITIVE)
    ):
        return REDACTED
    return value


def unredacted(value: JsonValue, stored: JsonValue) -> JsonValue:
    """Put back what is stored at each redacted place. Where nothing is, the marker stays."""
    if isinstance(value, dict):
        known = stored if isinstance(stored, dict) else {}
        return {key: unredacted(one, known.get(key)) for key, one in value.items()}
    if isinstance(value, list):
        # In a list that has grown or shrunk, a position no longer tells which entry is meant.
        entries = stored if isinstance(stored, list) and len(stored) == len(value) else [None] * len(value)
        return [unredacted(one, old) for one, old in zip(value, entries, strict=True)]
    return stored if value == REDACTED and isinstance(stored, str) else value
