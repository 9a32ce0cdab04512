"""Reads, plans and writes the config as one document, with each write bound to the version that was read."""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, TypeAlias

from pydantic import JsonValue

from agenthub.config.differences import Keys, differences, merged
from agenthub.config.document import Config
from agenthub.config.drafts import CONNECTION, Draft, Strays, draft, refusal
from agenthub.config.environment import Environment
from agenthub.config.live import Attempt, LiveConfig, Update
from agenthub.config.versions import Version, edited, hash_of, load_config, saved_versions, value_at
from agenthub.core.errors import ConflictError, NotFoundError, SetupError, StaleError
from agenthub.store.folder import Store

Document: TypeAlias = dict[str, Any]

_STALE = "The config has changed since it was read. Read it again, and send its ETag."


@dataclass(frozen=True)
class Proposal:
    rewrite: Callable[[Document], JsonValue]
    """Is given a copy of the whole stored document, and gives the new one. It may raise a refusal."""
    was_saved: bool = False

    @classmethod
    def replacing(cls, document: JsonValue) -> "Proposal":
        return cls(lambda _: document)

    @classmethod
    def merging(cls, patch: JsonValue) -> "Proposal":
        return cls(lambda stored: merged(stored, patch))

    @classmethod
    def restoring(cls, version: Version) -> "Proposal":
        """The connection stays: secrets have no history, so an old address would be sent today's token."""

        def rewrite(stored: Document) -> JsonValue:
            kept = {place: value_at(stored, place) for place in CONNECTION}
            return edited(version.config, kept).model_dump(mode="json")

        return cls(rewrite, was_saved=True)


@dataclass(frozen=True, slots=True)
class Revision:
    number: int
    saved_at: datetime
    source_hash: str
    changed: list[Keys]
    """Since the one before."""


@dataclass(frozen=True)
class ConfigEditor:
    live: LiveConfig
    store: Store
    environment: Environment
    strays: Callable[[Config, Config], Awaitable[Strays]]
    """Is given the stored config and the candidate."""

    async def stored(self) -> Version:
        """Give the latest version. It is the active one, unless its activation is under way or has failed."""
        return await load_config(self.store.database)

    async def version(self, number: int) -> Version:
        """Version 0 is the defaults."""
        if (version := await self.before(number + 1)).number != number:
            raise NotFoundError(f"There is no version {number} of the config.")
        return version

    async def before(self, number: int) -> Version:
        """Before the oldest version that is kept come the defaults."""
        try:
            return await load_config(self.store.database, before=number)
        except SetupError as error:
            raise ConflictError(str(error)) from error

    async def history(self, *, before: int | None, most: int) -> list[Revision]:
        saved = await saved_versions(self.store.database, before=before, most=most + 1)
        earlier: list[JsonValue] = [*(one.document for one in saved[1:]), {}]
        return [
            Revision(one.number, one.at, hash_of(one.document), [at.keys for at in differences(old, one.document)])
            for one, old in zip(saved[:most], earlier, strict=False)
        ]

    async def plan(self, proposal: Proposal) -> Draft:
        return await self._draft(await self.stored(), proposal)

    async def write(self, proposal: Proposal, based_on: Collection[str], *, as_admin: bool) -> tuple[Draft, Attempt]:
        """Save and activate, if the latest version's source hash is among `based_on`."""
        if (base := await self.stored()).source_hash not in based_on:
            raise StaleError(_STALE)
        made = await self._draft(base, proposal)
        made.check_rights(as_admin=as_admin)

        def edit(latest: Version) -> Update:
            if latest.source_hash != base.source_hash:
                raise StaleError(_STALE)
            return Update(made.candidate.config.model_dump(mode="json"))

        try:
            return made, await self.live.submit(edit)
        except ConflictError:
            # Another process has saved first.
            raise StaleError(_STALE) from None

    async def _draft(self, base: Version, proposal: Proposal) -> Draft:
        proposed, secrets = proposal.rewrite(base.config.model_dump(mode="json")), await self.store.secrets.seals()
        made = draft(base, proposed, self.environment, secrets, was_saved=proposal.was_saved)
        strays = await self.strays(base.config, made.candidate.config)
        if strays.faults and not proposal.was_saved:
            raise refusal(strays.faults)
        return replace(made, warnings=[*made.warnings, *strays.faults, *strays.warnings])
