"""Facts that a user, or the household, has asked the hub to remember."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from pydantic import Field, StringConstraints

from agenthub.actions.definition import NO_MATCH_COST, Action, Prepared, Ready, Refused
from agenthub.actions.secrecy import may_hold_code
from agenthub.actions.situation import Situation
from agenthub.core.clock import Clock
from agenthub.core.plan import Model
from agenthub.core.principal import HOUSEHOLD
from agenthub.core.results import Outcome, Result
from agenthub.core.text import words
from agenthub.home.link import Home
from agenthub.language.cues import Cue
from agenthub.store.database import Database

R = TypeVar("R", bound=Model)

LONGEST_MEMORY_CHARS = 300
MOST_MEMORIES = 500
"""For each owner."""
MOST_READ = 5


@dataclass(frozen=True, slots=True)
class Memory:
    owner: str
    text: str
    wording: str
    words: frozenset[str]

    @classmethod
    def of(cls, owner: str, text: str) -> "Memory":
        said = words(text)
        return cls(owner, text, " ".join(said), frozenset(said))


class Memories:
    """The stored memories, with a copy in RAM, because a call is prepared without waiting for the database."""

    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock
        self._owned: dict[str, dict[str, Memory]] = {}

    async def load(self) -> None:
        """Read what is stored. Call this once, before the first turn."""
        rows = await self._database.read(
            lambda db: db.execute("SELECT owner, text FROM memories ORDER BY id").fetchall()
        )
        for owner, text in rows:
            self._hold(Memory.of(owner, text))

    async def relevant(self, text: str, situation: Situation) -> list[str]:
        """Give the speaker's and the household's memories that share the most telling words with a sentence."""
        config = situation.config.memory
        return [one.text for one in self.touching(text, situation)[: config.max_matches]] if config.enabled else []

    def visible(self, situation: Situation) -> list[Memory]:
        """The speaker's own come first, and the newest of each."""
        owners = dict.fromkeys((situation.owner, HOUSEHOLD))
        return [memory for owner in owners for memory in reversed(self._owned.get(owner, {}).values())]

    def touching(self, text: str, situation: Situation) -> list[Memory]:
        """Rank those that hold any telling word. A word counts for less the more memories hold it."""
        visible, scores = self.visible(situation), dict[Memory, float]()
        for forms in _telling(text, situation, negations=False):
            holders = [memory for memory in visible if not forms.isdisjoint(memory.words)]
            for memory in holders:
                scores[memory] = scores.get(memory, 0) + 1 / len(holders)
        return sorted(scores, key=lambda memory: -scores[memory])

    def about(self, text: str, situation: Situation) -> list[Memory]:
        """Give the one with just these words, or else those that hold every telling word."""
        visible, wording = self.visible(situation), " ".join(words(text))
        if same := [memory for memory in visible if memory.wording == wording]:
            return same[:1]
        wanted = _telling(text, situation, negations=True)
        return [one for one in visible if wanted and all(not forms.isdisjoint(one.words) for forms in wanted)]

    def count(self, owner: str) -> int:
        return len(self._owned.get(owner, ()))

    def __contains__(self, memory: Memory) -> bool:
        return memory.wording in self._owned.get(memory.owner, ())

    async def add(self, memory: Memory) -> None:
        row = memory.owner, memory.text, memory.wording, self._clock()
        await self._change("INSERT OR IGNORE INTO memories (owner, text, wording, created_at) VALUES (?, ?, ?, ?)", row)
        self._hold(memory)

    async def remove(self, memory: Memory) -> None:
        await self._change("DELETE FROM memories WHERE owner = ? AND text = ?", (memory.owner, memory.text))
        self._owned[memory.owner].pop(memory.wording, None)

    async def clear(self, owners: Sequence[str] | None) -> int:
        """Forget all that these owners have, or with None everybody's. Give how many that were."""
        statement = f"DELETE FROM memories WHERE {owned_by(owners)}"
        count = await self._database.write(lambda db: db.execute(statement, owners or ()).rowcount)
        for owner, held in self._owned.items():
            if owners is None or owner in owners:
                held.clear()
        return count

    def _hold(self, memory: Memory) -> None:
        self._owned.setdefault(memory.owner, {}).setdefault(memory.wording, memory)

    async def _change(self, statement: str, values: Sequence[object]) -> None:
        def change(db: sqlite3.Connection) -> None:
            db.execute(statement, values)

        await self._database.write(change)


def owned_by(owners: Sequence[str] | None) -> str:
    """Give a condition on the stored memories, with a parameter for each owner. None is everybody."""
    return "TRUE" if owners is None else f"owner IN ({', '.join('?' * len(owners))})"


def _telling(text: str, situation: Situation, *, negations: bool) -> list[set[str]]:
    """Give the forms of each word that says what a text is about."""
    vocabulary = situation.language.vocabulary
    return [
        vocabulary.forms(word)
        for word in dict.fromkeys(words(text))
        if (negations if {Cue.NEGATION} in vocabulary.cues[(word,)] else word not in vocabulary.common)
    ]


class Remember(Model):
    """Keep a fact that the speaker asks you to remember. Never a code or a password."""

    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    household: bool = Field(default=False, description="Only if the speaker says that it is for everyone")


class Recall(Model):
    """Tell what is remembered."""

    text: str = Field(default="", description="The subject. Empty for everything")


class Forget(Model):
    """Forget one remembered fact."""

    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)] = Field(
        description="The fact, or its subject"
    )


class _MemoryAction(Action[R]):
    def __init__(self, memories: Memories) -> None:
        self._memories = memories

    def is_offered(self, situation: Situation) -> bool:
        return situation.config.memory.enabled

    def _objection(self, text: str, situation: Situation) -> Refused | None:
        """No refusal quotes the text, since replies are stored."""
        if not self.is_offered(situation):
            return _refusal("disabled", situation)
        if len(text) > LONGEST_MEMORY_CHARS:
            return _refusal("too_long", situation)
        return _refusal("code", situation) if may_hold_code(text, situation) else None


class RememberAction(_MemoryAction[Remember]):
    name, request_type = "memory.remember", Remember

    def prepare(self, request: Remember, situation: Situation) -> Prepared:
        if refused := self._objection(request.text, situation):
            return refused
        memory = self._memory(request, situation)
        if not memory.words:
            return Refused(situation.language.replies.say("refusals.invalid"), outcome=Outcome.FAILED)
        full = memory not in self._memories and self._memories.count(memory.owner) >= MOST_MEMORIES
        return _refusal("full", situation) if full else Ready()

    def describe(self, request: Remember, ready: Ready, situation: Situation) -> str:
        return situation.language.replies.say("memory.to_remember", value=request.text)

    async def perform(
        self, request: Remember, ready: Ready, situation: Situation, home: Home, code: str | None
    ) -> Result:
        memory, say = self._memory(request, situation), situation.language.replies.say
        if memory in self._memories:
            return Result(speech=say("memory.already"))
        await self._memories.add(memory)
        return Result(speech=say("memory.shared" if memory.owner == HOUSEHOLD else "memory.kept"))

    def _memory(self, request: Remember, situation: Situation) -> Memory:
        return Memory.of(HOUSEHOLD if request.household else situation.owner, " ".join(request.text.split()))


class RecallAction(_MemoryAction[Recall]):
    name, request_type, has_effects = "memory.recall", Recall, False

    def prepare(self, request: Recall, situation: Situation) -> Prepared:
        """The cost tells the parser whether a memory holds all that was asked about."""
        return self._objection(request.text, situation) or Ready(
            cost=0 if self._memories.about(request.text, situation) else NO_MATCH_COST
        )

    async def perform(
        self, request: Recall, ready: Ready, situation: Situation, home: Home, code: str | None
    ) -> Result:
        memories, text, say = self._memories, request.text.strip(), situation.language.replies.say
        if text:
            found = memories.about(text, situation) or memories.touching(text, situation)
        else:
            found = memories.visible(situation)
        if not found:
            return Result(speech=say("memory.unknown" if text else "memory.none"))
        return Result(speech=say("memory.recalled", value=_read_out(found, situation)))


class ForgetAction(_MemoryAction[Forget]):
    name, request_type = "memory.forget", Forget

    def prepare(self, request: Forget, situation: Situation) -> Prepared:
        found = self._objection(request.text, situation) or self._the_one(request, situation)
        return found if isinstance(found, Refused) else Ready()

    def describe(self, request: Forget, ready: Ready, situation: Situation) -> str:
        found = self._the_one(request, situation)
        text = found.text if isinstance(found, Memory) else request.text
        return situation.language.replies.say("memory.to_forget", value=text)

    async def perform(
        self, request: Forget, ready: Ready, situation: Situation, home: Home, code: str | None
    ) -> Result:
        found = self._the_one(request, situation)
        if isinstance(found, Refused):
            return Result(speech=found.speech, failed=True)
        await self._memories.remove(found)
        return Result(speech=situation.language.replies.say("memory.forgotten", value=_read_out([found], situation)))

    def _the_one(self, request: Forget, situation: Situation) -> Memory | Refused:
        found = self._memories.about(request.text, situation)
        if len(found) > 1:
            return _refusal("several", situation, value=_read_out(found, situation))
        return found[0] if found else Refused(situation.language.replies.say("memory.unknown"))


def _refusal(key: str, situation: Situation, value: str = "") -> Refused:
    return Refused(situation.language.replies.say(f"memory.{key}", value=value), outcome=Outcome.FAILED)


def _read_out(found: Sequence[Memory], situation: Situation) -> str:
    texts = [memory.text.rstrip(".!") for memory in found[:MOST_READ]]
    if len(found) > MOST_READ:
        texts.append(situation.language.replies.say("memory.more", count=len(found) - MOST_READ))
    return "; ".join(texts)


def actions(memories: Memories) -> tuple[Action[Any], ...]:
    return RememberAction(memories), RecallAction(memories), ForgetAction(memories)
