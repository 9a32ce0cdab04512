"""Refuses a data folder that a newer hub has used, before anything in it is opened for writing."""

from pathlib import Path

from pydantic import ValidationError

from agenthub.config.document import Config, explain
from agenthub.core.errors import SetupError
from agenthub.files import index
from agenthub.store.database import migration_scripts
from agenthub.store.folder import DATABASE_FILE
from agenthub.store.formats import format_of, peek

_ADVICE = "Install the newer hub again, or restore a backup. The data folder was left as it is."


def refuse_newer(folder: Path) -> None:
    """This blocks, and is for a process that does nothing else yet."""
    main, passages, latest = folder / DATABASE_FILE, index.path_in(folder), max(migration_scripts())
    own = format_of(main)
    for path, found, known in (main, own, latest), (passages, format_of(passages), index.FORMAT):
        if found > known:
            raise SetupError(f"The database {path} has format {found}, and this hub knows up to {known}. {_ADVICE}")
    # The config has no number of its own. That of an older database may still be changed by a migration.
    document = peek(main, "SELECT document FROM config_versions ORDER BY version DESC") if own == latest else None
    try:
        if isinstance(document, str):
            Config.model_validate_json(document)
    except ValidationError as error:
        raise SetupError(
            f"The stored config does not fit this version of the hub: {explain(error)}. {_ADVICE}"
        ) from error
