"""The config that the running hub follows, and the one way to change it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from agenthub.config.document import Config
from agenthub.config.versions import (
    Changes,
    Dates,
    Place,
    Version,
    dates_of,
    edited,
    keys_ever,
    load_config,
    save_config,
)
from agenthub.core.clock import Clock
from agenthub.core.errors import HubError, SetupError, StorageError
from agenthub.store.folder import Store

_LOGGER = logging.getLogger(__name__)

CHECK_INTERVAL_S = 1


@dataclass(frozen=True)
class Update:
    changes: Changes
    secrets: Mapping[str, str | None] = field(default_factory=dict, repr=False)
    """Stored in the same transaction, by name. None removes one."""


@dataclass(frozen=True)
class Attempt:
    """One try at having the hub follow a version."""

    number: int
    version: Version
    started_at: float
    finished_at: float | None = None
    error: Exception | None = None


class LiveConfig:
    def __init__(self, store: Store, clock: Clock, activate: Callable[[Config], Awaitable[None]]) -> None:
        self._store, self._clock, self._activate = store, clock, activate
        self._defaults = Config()
        self._writing = asyncio.Lock()
        self._outside_writes: int | None = None
        self.attempt: Attempt | None = None
        """The latest."""
        self.active: Version | None = None

    @property
    def config(self) -> Config:
        return self.active.config if self.active else self._defaults

    async def set(self, changes: Changes) -> None:
        await self.change(lambda _: Update(changes))

    async def change(self, edit: Callable[[Config], Update]) -> None:
        """Apply an edit to the latest config, whole or not at all. Once this returns, the hub follows it."""
        if error := (await self.submit(lambda version: edit(version.config))).error:
            raise error

    async def submit(self, edit: Callable[[Version], Update]) -> Attempt:
        """As `change`, but a version that is saved and then cannot be activated is told of, and raises nothing."""
        async with self._writing:
            version = await load_config(self._store.database)
            update = edit(version)
            config = edited(version.config, update.changes)
            if config != version.config or update.secrets:
                secrets = await self._store.secrets.storing(update.secrets)
                version = await save_config(self._store.database, version, config, self._clock, secrets)
            return await self._follow(version)

    async def reapply(self) -> None:
        """Follow the same config again, because something else that goes into the hub's parts has changed."""
        async with self._writing:
            await self._activate(self.config)

    async def dates(self, places: Iterable[Place]) -> dict[Place, Dates]:
        return await dates_of(self._store.database, places)

    async def keys_ever(self, section: str) -> Collection[str]:
        return await keys_ever(self._store.database, section)

    async def catch_up(self) -> None:
        """Follow what is stored, if another process, such as `agenthub config`, has written since the last time."""
        async with self._writing:
            (count,) = await self._store.database.read(lambda db: db.execute("PRAGMA data_version").fetchone())
            if count != self._outside_writes:
                self._outside_writes = count
                error = (await self._follow(version := await load_config(self._store.database))).error
                if error and (self.active or not await self._fall_back(version, error)):
                    raise error

    async def keep_current(self) -> None:
        problem = ""
        while True:
            await asyncio.sleep(CHECK_INTERVAL_S)
            try:
                await self.catch_up()
                problem = ""
            except Exception as error:  # noqa: BLE001 - The top of a background task.
                if str(error) != problem:
                    _LOGGER.warning("The stored config cannot be applied, so the earlier one stays: %s", error)
                problem = str(error)

    async def _follow(self, version: Version) -> Attempt:
        self.attempt = attempt = Attempt(self.attempt.number + 1 if self.attempt else 1, version, self._clock())
        error = await self._try(version)
        if error and self.active:
            # Some parts may have followed the new one already.
            await self._try(self.active)
        self.attempt = replace(attempt, finished_at=self._clock(), error=error)
        return self.attempt

    async def _fall_back(self, version: Version, error: Exception) -> bool:
        """At the start, go back to a version that works. No earlier one would mend what the operator must."""
        if isinstance(error, SetupError | StorageError):
            return False
        while version.number and not self.active:
            await self._try(version := await load_config(self._store.database, before=version.number))
        if self.active:
            _LOGGER.warning("The stored config cannot be applied, so the hub follows version %d", version.number)
        return self.active is not None

    async def _try(self, version: Version) -> Exception | None:
        try:
            await self._activate(version.config)
        except Exception as error:
            if not isinstance(error, HubError):
                _LOGGER.exception("Version %d of the config could not be activated", version.number)
            return error
        self.active = version
        return None
