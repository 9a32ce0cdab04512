"""The config that the running hub follows, and the one way to change it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field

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
from agenthub.core.errors import HubError
from agenthub.store.folder import Store

_LOGGER = logging.getLogger(__name__)

CHECK_INTERVAL_S = 1


@dataclass(frozen=True)
class Update:
    changes: Changes
    secrets: Mapping[str, str | None] = field(default_factory=dict, repr=False)
    """Stored in the same transaction, by name. None removes one."""


class LiveConfig:
    def __init__(self, store: Store, clock: Clock, activate: Callable[[Config], Awaitable[None]]) -> None:
        self._store, self._clock, self._activate = store, clock, activate
        self._version = Version(0, Config())
        self._writing = asyncio.Lock()
        self._outside_writes: int | None = None

    @property
    def config(self) -> Config:
        return self._version.config

    async def set(self, changes: Changes) -> None:
        await self.change(lambda _: Update(changes))

    async def change(self, edit: Callable[[Config], Update]) -> None:
        """Apply an edit to the latest config, whole or not at all. Once this returns, the hub follows it."""
        async with self._writing:
            version = await load_config(self._store.database)
            update = edit(version.config)
            config = edited(version.config, update.changes)
            if config != version.config or update.secrets:
                secrets = await self._store.secrets.storing(update.secrets)
                version = await save_config(self._store.database, version, config, self._clock, secrets)
            await self._follow(version)

    async def reapply(self) -> None:
        """Follow the same config again, because something else that goes into the hub's parts has changed."""
        async with self._writing:
            await self._follow(self._version)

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
                await self._follow(await load_config(self._store.database))

    async def keep_current(self) -> None:
        problem = ""
        while True:
            await asyncio.sleep(CHECK_INTERVAL_S)
            try:
                await self.catch_up()
                problem = ""
            except HubError as error:
                if str(error) != problem:
                    _LOGGER.warning("The stored config cannot be applied, so the earlier one stays: %s", error)
                problem = str(error)

    async def _follow(self, version: Version) -> None:
        await self._activate(version.config)
        self._version = version
