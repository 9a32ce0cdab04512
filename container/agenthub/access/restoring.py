"""Restores a backup, without what was under way when it was made."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from agenthub.access.sessions import Sessions
from agenthub.config.versions import load_config
from agenthub.core.clock import Clock
from agenthub.files import index
from agenthub.schedule.book import Schedule
from agenthub.schedule.items import Kind
from agenthub.store.backup import put_in_place, unpacked
from agenthub.store.folder import Store, claim, open_store
from agenthub.store.formats import format_of


@dataclass(frozen=True)
class Restored:
    aside: Path | None
    """Where the folder's earlier contents are."""
    dropped: int
    """Commands whose time has passed."""


async def restore(file: Path, folder: Path, clock: Clock, ask_passphrase: Callable[[], str] = str) -> Restored:
    """This blocks, and is for a command that does nothing else."""
    with claim(folder), unpacked(file, folder, ask_passphrase) as scratch:
        async with open_store(scratch) as store:
            # Settings that this hub could not start with refuse the backup.
            await load_config(store.database)
            for kind in ("admin", "setup"):
                await store.database.write(Sessions(kind, store.database, clock).end_all)
            dropped = await _drop_overdue(store, clock())
        # A newer hub's index would keep this one from starting.
        keeps_index = format_of(index.path_in(folder)) <= index.FORMAT
        return Restored(put_in_place(scratch, folder, keeps_index=keeps_index), dropped)


async def _drop_overdue(store: Store, now: float) -> int:
    """The hub that made the backup has probably given these commands since, and none may be given twice."""
    schedule = Schedule(store.database)
    await schedule.load()
    commands = schedule.of_kind(Kind.COMMAND, Kind.REVERT)
    overdue = [item for item in commands if item.due is not None and item.due <= now and not item.repeat]
    await schedule.replace(overdue)
    return len(overdue)
