"""Makes the Supervisor's backups consistent. It copies the add-on's files one by one, while the hub writes to them."""

import logging
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from agenthub.access.restoring import restore
from agenthub.config.environment import Environment
from agenthub.core.clock import Clock
from agenthub.core.errors import SetupError
from agenthub.store.backup import write_backup
from agenthub.store.folder import DATABASE_FILE

_LOGGER = logging.getLogger(__name__)


@dataclass(frozen=True)
class Snapshots:
    """These block, and are for a process that does nothing else yet."""

    folder: Path
    data_dir: Path

    @classmethod
    def of(cls, environment: Environment) -> Self:
        if not environment.supervisor_url:
            raise SetupError("Only the add-on has snapshots. Use `agenthub backup`.")
        return cls(environment.addon_dir / "snapshot", environment.data_dir)

    @property
    def _file(self) -> Path:
        return self.folder / "hub.tar.gz"

    @property
    def _mark(self) -> Path:
        """The add-on's manifest keeps this out of backups, so files without it have come from one."""
        return self.folder / "original"

    def take(self) -> None:
        self.discard()
        if (self.data_dir / DATABASE_FILE).exists():
            write_backup(self.data_dir, unfinished := self.folder / "unfinished")
            unfinished.rename(self._file)

    def discard(self) -> None:
        for file in (self._file, self.folder / "unfinished"):
            file.unlink(missing_ok=True)

    async def settle(self, clock: Clock) -> None:
        """Finish a restore, if the Supervisor has made one. A snapshot that a power cut left behind is not used."""
        try:
            self.folder.mkdir(mode=0o700, exist_ok=True)
            if not self._mark.exists():
                await self._restore(clock)
                self._mark.touch()
            self.discard()
        except OSError as error:
            raise SetupError(f"Cannot use the folder {self.folder}: {error.strerror}.") from error

    async def _restore(self, clock: Clock) -> None:
        # A stopped add-on is copied with no snapshot. Its files are sound, but may hold commands that were given since.
        if not self._file.exists():
            self.take()
        if self._file.exists():
            restored = await restore(self._file, self.data_dir, clock)
            if restored.aside:
                shutil.rmtree(restored.aside)
            _LOGGER.info("Restored the backup. Commands left out, because their time has passed: %d", restored.dropped)
