"""Learned names and memories, for an administrator. The rules are those of teaching by voice."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from agenthub.actions.definition import Refused
from agenthub.core.errors import ConflictError, InvalidInputError, NotFoundError
from agenthub.core.plan import Model
from agenthub.core.principal import Origin, user_of
from agenthub.core.results import LearnedName
from agenthub.core.text import words
from agenthub.delivery.channels import Channels
from agenthub.insights.admin_view import AdminView, Thing, entity_of, thing_of
from agenthub.runs.names import write_names
from agenthub.skills.memories import Memories, Memory, Remember, RememberAction, owned_by
from agenthub.skills.names import objection

_OBJECTIONS = {
    "taken": "name: another device or a room already answers to this",
    "too_general": "name: these words already mean something else, so choose others",
}


class Taught(Model):
    name: str
    entity_id: str
    device: Thing | None
    """None if Home Assistant no longer has it."""


class Remembered(Model):
    id: int
    text: str
    user_id: str | None
    """None for the household."""
    person: str | None
    created_at: datetime


@dataclass(frozen=True)
class LearnedNames:
    admin_view: AdminView

    async def page(self, search: str, offset: int, limit: int) -> tuple[list[Taught], int]:
        situation = await self.admin_view.look()
        index, wanted = situation.index, " ".join(words(search))
        found = sorted(
            (words(name), name, key)
            for key, names in index.learned.items()
            for name in names
            if any(wanted in " ".join(words(one)) for one in (name, *(own.name for own in index.entities([key]))))
        )
        return [
            Taught(name=name, entity_id=key, device=thing_of(one, situation) if (one := index.entity(key)) else None)
            for _, name, key in found[offset : offset + limit]
        ], len(found)

    async def add(self, name: str, entity_id: str, language: str) -> None:
        situation, name = await self.admin_view.look(language), " ".join(name.split())
        if not (entity := entity_of(entity_id, situation.index)).exposed:
            raise InvalidInputError("entity_id: it is not exposed to Assist, so no name would reach it")
        if entity.id in situation.index.names.exactly(words(name)):
            raise ConflictError("name: it answers to this already")
        if reason := objection(name, entity, situation):
            raise InvalidInputError(_OBJECTIONS[reason])
        await self.admin_view.database.write(
            lambda db: write_names(db, [LearnedName(name=name, entity_id=entity.id)], ())
        )

    async def remove(self, name: str, entity_id: str) -> None:
        known = (await self.admin_view.look()).index.learned.get(entity_id, ())
        if not (gone := [LearnedName(name=one, entity_id=entity_id) for one in known if words(one) == words(name)]):
            raise NotFoundError("The hub has not learned that name for this entity.")
        await self.admin_view.database.write(lambda db: write_names(db, (), gone))


@dataclass(frozen=True)
class KeptMemories:
    admin_view: AdminView
    memories: Memories

    async def page(
        self, search: str, offset: int, limit: int, owners: Sequence[str] | None = None
    ) -> tuple[list[Remembered], int]:
        """Give these owners', or everybody's, the newest first."""
        rows = f"FROM memories WHERE instr(wording, ?) AND {owned_by(owners)}"
        values = (" ".join(words(search)), *(owners or ()))
        found, (total,) = await self.admin_view.database.scan(
            lambda db: (
                db.execute(f"SELECT * {rows} ORDER BY id DESC LIMIT ? OFFSET ?", (*values, limit, offset)).fetchall(),
                db.execute(f"SELECT count(*) {rows}", values).fetchone(),
            )
        )
        return self._shown(found), total

    async def one(self, row_id: str, owners: Sequence[str] | None) -> Remembered | None:
        query, values = f"SELECT * FROM memories WHERE id = ? AND {owned_by(owners)}", (row_id, *(owners or ()))
        found = await self.admin_view.database.read(lambda db: db.execute(query, values).fetchall())
        return next(iter(self._shown(found)), None)

    def _shown(self, found: Sequence[sqlite3.Row]) -> list[Remembered]:
        index, config = self.admin_view.turns.link.index, self.admin_view.turns.lineup.config
        people = Channels(index, config.delivery).every("person") if index else []
        names = {one.text("user_id"): one.name for one in people}
        return [
            Remembered(
                id=row["id"],
                text=row["text"],
                user_id=(user_id := user_of(row["owner"])),
                person=names.get(user_id) if user_id else None,
                created_at=datetime.fromtimestamp(row["created_at"], UTC),
            )
            for row in found
        ]

    async def add(self, text: str, user_id: str | None) -> None:
        situation = replace(await self.admin_view.look("en"), origin=Origin(user_id=user_id))
        if user_id and not Channels(situation.index, situation.config.delivery).person_of(user_id):
            raise InvalidInputError("user_id: no person in Home Assistant has this user")
        memory = Memory.of(situation.owner, " ".join(text.split()))
        if not memory.words:
            raise InvalidInputError("text: it must hold a word")
        # The word for a code is looked for in the home's language, and in the dashboard's.
        for one in (situation, replace(situation, language=(await self.admin_view.look()).language)):
            if isinstance(refused := RememberAction(self.memories).prepare(Remember(text=text), one), Refused):
                raise InvalidInputError(f"text: {refused.speech}")
        if memory in self.memories:
            raise ConflictError("text: this is remembered already")
        await self.memories.add(memory)

    async def remove(self, memory_id: int) -> None:
        query = "SELECT owner, text FROM memories WHERE id = ?"
        if (row := await self.admin_view.database.read(lambda db: db.execute(query, (memory_id,)).fetchone())) is None:
            raise NotFoundError("There is no such memory.")
        await self.memories.remove(Memory.of(*row))
