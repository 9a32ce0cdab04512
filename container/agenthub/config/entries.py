"""Sections of the config whose entries have a name that can change, and a number that cannot."""

import asyncio
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import count
from typing import Generic, TypeVar

from agenthub.config.calendars import CalendarUser
from agenthub.config.delivery import SendDevice
from agenthub.config.document import Config
from agenthub.config.live import LiveConfig, Update
from agenthub.config.versions import Dates, Edit
from agenthub.core.errors import ConflictError, NotFoundError

M = TypeVar("M", CalendarUser, SendDevice)

_NUMBER = re.compile(r"[1-9][0-9]{0,8}")
_FIRST_DIGEST = 10**12
"""Above every key that is a number. With its digest, an id still fits a JavaScript number."""


@dataclass(frozen=True)
class Listed(Generic[M]):
    id: int
    name: str
    value: M
    dates: Dates


@dataclass(frozen=True)
class Entries(Generic[M]):
    """An entry keeps its key for life. One that was written by hand may have any key, and its id is a digest."""

    live: LiveConfig
    section: str
    entries: Callable[[Config], Mapping[str, M]]
    noun: str
    _adding: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def listed(self) -> list[Listed[M]]:
        entries = self.entries(self.live.config)
        dates = await self.live.dates([self._place(key) for key in entries])
        return [
            Listed(_id_of(key), one.display_name or key, one, dates[self._place(key)]) for key, one in entries.items()
        ]

    async def get(self, number: int) -> Listed[M]:
        if found := next((one for one in await self.listed() if one.id == number), None):
            return found
        raise self._missing()

    async def add(self, fields: Mapping[str, object]) -> int:
        """Give it a number that no entry has had in any version that is kept."""
        async with self._adding:
            used = await self.live.keys_ever(self.section)
            highest = max((int(key) for key in used if _NUMBER.fullmatch(key)), default=0)
            key = next(key for key in map(str, count(highest + 1)) if key not in used)

            def edit(config: Config) -> Update:
                self._check_name(config, fields, None)
                return Update({self._place(key): fields})

            await self.live.change(edit)
        return _id_of(key)

    async def change(self, number: int, fields: Mapping[str, object]) -> None:
        """Fields that are not given stay."""

        def edit(config: Config) -> Update:
            key: str = self._key_of(number, config)
            self._check_name(config, fields, key)
            return Update({(*self._place(key), name): value for name, value in fields.items()})

        await self.live.change(edit)

    async def remove(self, number: int) -> None:
        await self.live.change(lambda config: Update({self._place(self._key_of(number, config)): Edit.REMOVE}))

    def _check_name(self, config: Config, fields: Mapping[str, object], own: str | None) -> None:
        """Entries that were given one name by hand keep it."""
        names = {key: _folded(one.display_name or key) for key, one in self.entries(config).items()}
        name = _folded(str(fields.get("display_name", "")))
        if name and name in names.values() and (own is None or names[own] != name):
            raise ConflictError(f"display_name: another {self.noun} has this name")

    def _key_of(self, number: int, config: Config) -> str:
        key = next((key for key in self.entries(config) if _id_of(key) == number), None)
        if key is None:
            raise self._missing()
        return key

    def _place(self, key: str) -> tuple[str, ...]:
        return *self.section.split("."), key

    def _missing(self) -> NotFoundError:
        return NotFoundError(f"There is no {self.noun} with that id.")


def calendar_users(live: LiveConfig) -> Entries[CalendarUser]:
    return Entries(live, "calendars.users", lambda config: config.calendars.users, "calendar user")


def send_devices(live: LiveConfig) -> Entries[SendDevice]:
    return Entries(live, "delivery.send_devices", lambda config: config.delivery.send_devices, "send device")


def _id_of(key: str) -> int:
    if _NUMBER.fullmatch(key):
        return int(key)
    return _FIRST_DIGEST + int.from_bytes(blake2b(key.encode(), digest_size=6).digest())


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())
