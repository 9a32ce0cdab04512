"""Every saved version of the config document, behind one compare-and-swap writer."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import Enum, auto
from typing import Any, TypeAlias

from pydantic import ValidationError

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


async def load_config(database: Database) -> Version:
    row = await database.read(
        lambda db: db.execute("SELECT version, document FROM config_versions ORDER BY version DESC").fetchone()
    )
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

    return await database.read(read)


async def keys_ever(database: Database, section: str) -> set[str]:
    """Give the keys that a section has had in any saved version."""
    query = "SELECT DISTINCT key FROM config_versions, json_each(document, ?)"
    return await database.read(lambda db: {key for (key,) in db.execute(query, (f"$.{section}",))})


def _keys(place: Place) -> tuple[str, ...]:
    return tuple(place.split(".")) if isinstance(place, str) else place
