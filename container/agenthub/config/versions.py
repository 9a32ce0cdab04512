"""Every saved version of the config document, behind one compare-and-swap writer."""

import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass

from pydantic import JsonValue, ValidationError

from agenthub.config.document import Config, explain
from agenthub.core.clock import Clock
from agenthub.core.errors import ConflictError, InvalidInputError, SetupError
from agenthub.store.database import Database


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


async def save_config(database: Database, base: Version, config: Config, clock: Clock) -> Version:
    """Save the successor of `base`, or raise ConflictError if it already has one."""

    def insert(db: sqlite3.Connection) -> None:
        # Defaults stay out, so that a release can improve them.
        row = (base.number + 1, clock(), config.model_dump_json(exclude_defaults=True))
        if not db.execute("INSERT OR IGNORE INTO config_versions VALUES (?, ?, ?)", row).rowcount:
            raise ConflictError("The config was changed by someone else meanwhile. Read it again.")

    await database.write(insert)
    return Version(base.number + 1, config)


def edited(config: Config, changes: Mapping[str, JsonValue]) -> Config:
    """Return the config with values replaced at dotted paths, or raise InvalidInputError."""
    document = config.model_dump(mode="json")
    for path, value in changes.items():
        *parents, last = path.split(".")
        section = document
        for key in parents:
            section = section.setdefault(key, {})
            if not isinstance(section, dict):
                raise InvalidInputError(f"{path}: {key} is a value, not a section")
        section[last] = value
    try:
        return Config.model_validate(document)
    except ValidationError as error:
        raise InvalidInputError(explain(error)) from error
