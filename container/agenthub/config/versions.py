"""The saved versions of the config document, behind one compare-and-swap writer."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import Enum, auto
from functools import cached_property
from typing import Any, TypeAlias

from pydantic import JsonValue, ValidationError

from agenthub.config.document import Config, explain
from agenthub.core.clock import Clock
from agenthub.core.errors import ConflictError, InvalidInputError, SetupError
from agenthub.store.database import Database

Place: TypeAlias = str | tuple[str, ...]
"""A dotted path into the document, or its keys, where one may hold a dot."""
Changes: TypeAlias = Mapping[Any, object]
"""New values by their `Place`."""


class Edit(Enum):
    REMOVE = auto()
    """In place of a value: drop the entry, or go back to the default."""


@dataclass(frozen=True, slots=True)
class Dates:
    created_at: datetime | None = None
    updated_at: datetime | None = None
    """None while it has always had its default."""


@dataclass(frozen=True)
class Version:
    number: int
    """0 until something is saved."""
    config: Config

    @cached_property
    def source_hash(self) -> str:
        """Of what is stored, which leaves the defaults out."""
        return hash_of(self.config.model_dump(mode="json", exclude_defaults=True))

    @cached_property
    def runtime_hash(self) -> str:
        """Of the document with this release's defaults filled in."""
        return hash_of(self.config.model_dump(mode="json"))


@dataclass(frozen=True, slots=True)
class Saved:
    """A version as it is stored. It may no longer fit this release."""

    number: int
    at: datetime
    document: JsonValue


def hash_of(document: JsonValue) -> str:
    return hashlib.sha256(json.dumps(document, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


async def saved_versions(database: Database, *, before: int | None, most: int) -> list[Saved]:
    """Give the latest first."""
    query = "SELECT * FROM config_versions WHERE ?1 IS NULL OR version < ?1 ORDER BY version DESC LIMIT ?2"
    rows = await database.read(lambda db: db.execute(query, (before, most)).fetchall())
    return [Saved(number, datetime.fromtimestamp(at, UTC), json.loads(text)) for number, at, text in rows]


async def load_config(database: Database, *, before: int | None = None) -> Version:
    query = "SELECT version, document FROM config_versions WHERE ?1 IS NULL OR version < ?1 ORDER BY version DESC"
    row = await database.read(lambda db: db.execute(query, (before,)).fetchone())
    try:
        return Version(row["version"], Config.model_validate_json(row["document"])) if row else Version(0, Config())
    except ValidationError as error:
        raise SetupError(f"The stored config does not fit this version of the hub: {explain(error)}") from error


async def save_config(
    database: Database,
    base: Version,
    config: Config,
    clock: Clock,
    also: Callable[[sqlite3.Connection], None] = lambda _: None,
) -> Version:
    """Save the successor of `base` together with `also`, or raise ConflictError if it already has one."""

    def insert(db: sqlite3.Connection) -> None:
        # Defaults stay out, so that a release can improve them.
        row = (base.number + 1, clock(), config.model_dump_json(exclude_defaults=True))
        if not db.execute("INSERT OR IGNORE INTO config_versions VALUES (?, ?, ?)", row).rowcount:
            raise ConflictError("The config was changed by someone else meanwhile. Read it again.")
        also(db)

    await database.write(insert)
    return Version(base.number + 1, config)


def edited(config: Config, changes: Changes) -> Config:
    """Return the config with values replaced, or raise InvalidInputError."""
    document = config.model_dump(mode="json")
    for place, value in changes.items():
        *parents, last = keys = _keys(place)
        section = document
        for key in parents:
            section = section.setdefault(key, {})
            if not isinstance(section, dict):
                raise InvalidInputError(f"{'.'.join(keys)}: {key} is a value, not a section")
        if value is Edit.REMOVE:
            section.pop(last, None)
        else:
            section[last] = value
    try:
        return Config.model_validate(document)
    except ValidationError as error:
        raise InvalidInputError(explain(error)) from error


def value_at(document: object, place: Place) -> object:
    """Look into a dumped document. What is not there is None."""
    for key in _keys(place):
        document = document.get(key) if isinstance(document, dict) else None
    return document


async def dates_of(database: Database, places: Iterable[Place]) -> dict[Place, Dates]:
    """Tell from the saved versions since when each place has had a value, and when that last changed."""

    def read(db: sqlite3.Connection) -> dict[Place, Dates]:
        dates, before = dict.fromkeys(places, Dates()), None
        for saved_at, text in db.execute("SELECT saved_at, document FROM config_versions ORDER BY version"):
            at, document = datetime.fromtimestamp(saved_at, UTC), json.loads(text)
            for place, known in dates.items():
                if (old := value_at(before, place)) != value_at(document, place):
                    dates[place] = Dates(at if old is None else known.created_at, at)
            before = document
        return dates

    return await database.scan(read)


async def keys_ever(database: Database, section: str) -> set[str]:
    """Give the keys that a section has had in any saved version."""
    query = "SELECT DISTINCT key FROM config_versions, json_each(document, ?)"
    return await database.scan(lambda db: {key for (key,) in db.execute(query, (f"$.{section}",))})


def _keys(place: Place) -> tuple[str, ...]:
    return tuple(place.split(".")) if isinstance(place, str) else place
