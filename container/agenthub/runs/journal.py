"""The journal: turns, runs, calls, pauses and events, written in as few commits as safety allows."""

import asyncio
import json
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from enum import StrEnum

from pydantic import TypeAdapter

from agenthub.actions.situation import Past
from agenthub.core.bus import Bus, BusEvent
from agenthub.core.clock import Clock
from agenthub.core.errors import ConflictError, UnwritableError
from agenthub.core.events import EventKind
from agenthub.core.plan import Chooser, Pause, Plan, Recent
from agenthub.core.results import LearnedName, Outcome, Reply, Result
from agenthub.core.traces import Trace, Usage
from agenthub.runs.budgets import Held, charge, cost_of, hold
from agenthub.runs.names import claim_offer, read_names, write_names
from agenthub.runs.past import Standpoint, read_past, spent_readings
from agenthub.runs.stream import Place, Watchers
from agenthub.runs.traces import write_trace
from agenthub.runs.writing import Writing
from agenthub.store.database import Database

QUESTION_ID = (
    "(SELECT id || '-' || CAST(heard_at * 1000 AS INTEGER) FROM turns WHERE run = pauses.run ORDER BY id DESC LIMIT 1)"
)
"""Names a pause by the turn that asked it. The time is there because the ids of pruned rows can be used again."""
_STILL_RUNNING = "id = ? AND status = 'running'"
_PLAN = TypeAdapter[Plan](Plan)


class RunStatus(StrEnum):
    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    SUPERSEDED = "superseded"
    INTERRUPTED = "interrupted"


@dataclass(frozen=True, kw_only=True)
class Heard:
    """A row of `turns`, in the order of its columns."""

    principal: str
    turn_id: str
    envelope: str
    text: str
    masked: bool
    language: str
    device_id: str | None
    device_name: str | None
    area_id: str | None


@dataclass(frozen=True, kw_only=True)
class PastTurn:
    row: int
    run: int
    conversation_id: str
    envelope: str
    text: str | None
    """None if it was masked."""
    language: str
    reply: Reply | None
    """None if the turn was interrupted."""
    results: tuple[Result | None, ...]
    """One for each call that it started; None if the result is not known."""
    calls_left: bool


@dataclass(frozen=True, kw_only=True)
class PausedRun:
    id: int
    question_id: str
    plan: Plan
    pause: Pause
    expires_at: float
    conditions: Mapping[int, Result]
    """The readings of what the run has itself changed since, by the position of their step."""


@dataclass(frozen=True, kw_only=True)
class Conversation:
    owner: str
    id: str
    row: int = 0
    recent: Recent = field(default_factory=Recent)
    updated_at: float = 0
    paused: PausedRun | None = None
    extra_system_prompt: str | None = None
    left_usd: float | None = None
    """Of its budget, if it has one."""
    is_held: bool = False
    learned: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The household's learned names, which come along to spare the turn a second read."""


class Journal:
    def __init__(self, database: Database, clock: Clock, bus: Bus) -> None:
        self._database = database
        self._clock = clock
        self._bus = bus
        self.watchers = Watchers()
        self._void: set[str] = set()
        """Questions that are over, though that could not be stored."""

    async def recall(self, principal: str, turn_id: str, owner: str, conversation_id: str) -> PastTurn | Conversation:
        """Return the turn if it was heard before, and otherwise the conversation that it is to join."""
        return await self._database.read(
            lambda db: _past_turn(db, principal, turn_id) or _conversation(db, owner, conversation_id)
        )

    async def conversation(self, owner: str, conversation_id: str) -> Conversation:
        return await self._database.read(lambda db: _conversation(db, owner, conversation_id))

    def begin(self, heard: Heard, conversation: Conversation, prompt: str | None, *, dry: bool = False) -> "Entry":
        entry = (_DryEntry if dry else Entry)(self._database, self._clock, self._bus, heard, conversation, prompt)
        entry.committed = lambda: self.watchers.tell((conversation.owner, conversation.id))
        return entry

    async def recover(self) -> None:
        """Settle what a crash left. A call that was started may or may not have happened, and is never retried."""
        await self._database.write(lambda db: _interrupt(db, "status = 'running'", (), self._clock()))

    async def abandon(self, entry: "Entry", place: Place) -> None:
        """Settle a run that failed, as after a crash."""
        loop = asyncio.get_running_loop()

        def settle(db: sqlite3.Connection) -> None:
            _interrupt(db, _STILL_RUNNING, (entry.run_id(),), self._clock())
            loop.call_soon_threadsafe(self.watchers.tell, place)

        # Until then, its id may be given to another run.
        if entry.is_stored:
            await self._database.write_when_possible(settle)

    async def void_question(self, paused: PausedRun) -> None:
        """End a question that was refused or passed over in a turn that failed. A later yes must not approve it."""

        def drop(db: sqlite3.Connection) -> None:
            if db.execute(f"SELECT 1 FROM pauses WHERE {QUESTION_ID} = ?", (paused.question_id,)).fetchone():
                _drop_pause(db, paused.id, self._clock())

        self._void.add(paused.question_id)
        await self._database.write_when_possible(drop)

    def is_open(self, paused: PausedRun) -> bool:
        return self._clock() < paused.expires_at and paused.question_id not in self._void

    async def drop_question(self, place: Place) -> None:
        """End the run that waits in a conversation, with no answer. The caller has the floor."""

        def drop(db: sqlite3.Connection) -> None:
            if paused := _conversation(db, *place).paused:
                _drop_pause(db, paused.id, self._clock())

        await self._database.write(drop)
        self.watchers.tell(place)

    async def close_interrupted(self, turn: PastTurn, reply: Reply) -> None:
        def close(db: sqlite3.Connection) -> None:
            _interrupt(db, _STILL_RUNNING, (turn.run,), self._clock())
            db.execute("UPDATE turns SET reply = ? WHERE id = ?", (_dump(reply), turn.row))

        await self._database.write_when_possible(close)


class Entry:
    """What one turn writes. Changes wait until an effect or the reply makes it necessary to commit them."""

    def __init__(
        self,
        database: Database,
        clock: Clock,
        bus: Bus,
        heard: Heard,
        conversation: Conversation,
        extra_system_prompt: str | None,
    ) -> None:
        self._database = database
        self._clock = clock
        self._bus = bus
        self._heard = heard
        self._owner, self._paused = conversation.owner, conversation.paused
        self._conversation, self._run, self._turn = conversation.row, 0, 0
        self.is_paused = self.is_stored = self.has_ended = False
        self.effects = self._effects_waiting = 0
        """How many calls with effects may have begun."""
        self.usage: Sequence[Usage] = ()
        """The turn's requests to models. Each commit charges the conversation for the new ones."""
        self._left_usd, self._charged = conversation.left_usd, 0
        self.writing: Writing | None = None
        self.committed: Callable[[], None] = lambda: None
        self._waiting: list[Callable[[sqlite3.Connection], object]] = []
        self._unpublished: list[BusEvent] = []

        def join(db: sqlite3.Connection) -> None:
            (self._conversation,) = db.execute(
                "INSERT INTO conversations VALUES (NULL, ?, ?, ?, '{}', ?) ON CONFLICT (owner, public_id) DO UPDATE SET"
                " extra_system_prompt = coalesce(excluded.extra_system_prompt, extra_system_prompt),"
                " updated_at = excluded.updated_at RETURNING id",
                (conversation.owner, conversation.id, extra_system_prompt, clock()),
            ).fetchone()
            if self._paused:
                db.execute("DELETE FROM pauses WHERE conversation = ?", (self._conversation,))

        self._waiting.append(join)
        if conversation.is_held:
            self.hold(None)

    @property
    def is_over_budget(self) -> bool:
        return self._left_usd is not None and cost_of(self.usage) >= self._left_usd

    def hold(self, held: Held | None) -> None:
        self.also(lambda db: hold(db, self._conversation, held))

    @property
    def row(self) -> int:
        return self._turn

    def run_id(self) -> int:
        """A new run has none before its first commit, so this is for the changes given to `also`."""
        return self._run

    def start_run(self, plan: Plan, chooser: Chooser) -> None:
        """Begin a new run. It supersedes one that was waiting for an answer."""

        def insert(db: sqlite3.Connection) -> None:
            if self._paused:
                _set_status(db, self._paused.id, RunStatus.SUPERSEDED)
            row = (self._conversation, chooser, _PLAN.dump_json(plan, exclude_defaults=True).decode(), self._clock())
            (self._run,) = db.execute(
                "INSERT INTO runs VALUES (NULL, ?, ?, ?, 'running', ?) RETURNING id", row
            ).fetchone()

        self._waiting += [insert, self._insert_turn]
        self._event(EventKind.HEARD, detail=self.writing.note if self.writing else None)

    def resume_run(self, run: PausedRun, plan: Plan = ()) -> None:
        """`plan` has the step as its answer has completed or changed it."""
        self._run = run.id
        if plan and plan[run.pause.position].args != run.plan[run.pause.position].args:
            dumped = _PLAN.dump_json(plan, exclude_defaults=True).decode()
            self.also(lambda db: db.execute("UPDATE runs SET plan = ? WHERE id = ?", (dumped, run.id)))
        self._waiting += [lambda db: _set_status(db, run.id, RunStatus.RUNNING), self._insert_turn]
        self._event(EventKind.RESUMED, run.pause.position, self.writing.note if self.writing else None)

    def replan(self, plan: Plan, chooser: Chooser) -> None:
        dumped = _PLAN.dump_json(plan, exclude_defaults=True).decode()
        self.also(
            lambda db: db.execute("UPDATE runs SET plan = ?, chooser = ? WHERE id = ?", (dumped, chooser, self._run))
        )

    def also(self, change: Callable[[sqlite3.Connection], object]) -> None:
        """Let another change share the next commit."""
        self._waiting.append(change)

    def publish(self, event: BusEvent) -> None:
        """Put an event on the bus once the next commit has made it true."""
        self._unpublished.append(event)

    async def first_text(self) -> str:
        """Give the sentence that started the run."""
        query = "SELECT text FROM turns WHERE run = ? ORDER BY id"
        return await self._database.read(lambda db: str(db.execute(query, (self._run,)).fetchone()[0]))

    def call_started(self, position: int, action: str, entity_ids: Sequence[str], *, has_effects: bool) -> None:
        at = self._clock()
        # Only a condition can be read again at the same position. For any other call that must fail.
        insert = "INSERT OR REPLACE" if position < 0 else "INSERT"
        self._waiting.append(
            lambda db: db.execute(
                f"{insert} INTO calls VALUES (?, ?, ?, ?, ?, ?, 'started', NULL, ?, NULL)",
                (self._run, position, self._turn, action, has_effects, json.dumps(entity_ids), at),
            )
        )
        self._event(EventKind.CALL_STARTED, position)
        self._effects_waiting += has_effects

    def call_finished(self, position: int, result: Result) -> None:
        at = self._clock()
        self._waiting.append(
            lambda db: db.execute(
                "UPDATE calls SET status = 'finished', result = ?, ended_at = ? WHERE run = ? AND position = ?",
                (_dump(result), at, self._run, position),
            )
        )
        self._waiting.append(lambda db: write_names(db, result.learned, result.forgotten))
        self._event(EventKind.CALL_FINISHED, position)

    def forget_names(self, names: Sequence[LearnedName]) -> None:
        self._waiting.append(lambda db: write_names(db, (), names))

    def call_refused(self, position: int) -> None:
        self._event(EventKind.CALL_REFUSED, position)

    def paused(self, pause: Pause, expires_at: float) -> None:
        self.is_paused = True
        self._waiting.append(
            lambda db: db.execute(
                "INSERT INTO pauses VALUES (?, ?, ?, ?)", (self._conversation, self._run, _dump(pause), expires_at)
            )
        )
        asked = pause.model_dump(mode="json", exclude_defaults=True, exclude={"outputs", "done"})
        self._event(EventKind.PAUSED, pause.position, json.dumps({"pause": asked, "expires_at": expires_at}))

    async def look_back(self, position: int, plan: Plan, entity_ids: Sequence[str]) -> Past:
        """Read the calls on these entities or, with none, the speaker's own runs, this one included."""
        await self.commit()
        standpoint = Standpoint(
            run=self._run,
            position=position,
            plan=plan,
            conversation=self._conversation,
            owner=self._owner,
            device_id=self._heard.device_id,
            now=self._clock(),
        )
        # Finding the calls on an entity goes through days of them.
        read = self._database.scan if entity_ids else self._database.read
        return await read(lambda db: read_past(db, standpoint, entity_ids))

    async def claim_offer(self, name: str) -> bool:
        return await self._database.write(lambda db: claim_offer(db, name))

    async def end(self, reply: Reply, recent: Recent, trace: Trace) -> None:
        ended = RunStatus.CANCELLED if reply.outcome is Outcome.CANCELLED else RunStatus.FINISHED
        status = RunStatus.PAUSED if self.is_paused else ended
        trace.settle()

        def update(db: sqlite3.Connection) -> None:
            write_trace(db, self._turn, trace)
            _set_status(db, self._run, status)
            db.execute("UPDATE turns SET reply = ? WHERE id = ?", (_dump(reply), self._turn))
            db.execute("UPDATE conversations SET recent = ? WHERE id = ?", (_dump(recent), self._conversation))

        self._waiting.append(update)
        self.has_ended = True
        if status is not RunStatus.PAUSED:
            self._event(EventKind.ENDED)
        await self.commit()

    async def commit(self) -> None:
        unpaid_usd, self._charged = cost_of(self.usage[self._charged :]), len(self.usage)
        if unpaid_usd:
            self.also(lambda db: charge(db, self._conversation, unpaid_usd))
        changes, self._waiting = self._waiting, []
        events, self._unpublished = self._unpublished, []
        changes += [self.writing.on_commit] if self.writing else []
        effects, self._effects_waiting = self._effects_waiting, 0
        self.effects += effects
        try:
            await self._database.write(lambda db: [change(db) for change in changes])
        except UnwritableError:
            self.effects -= effects
            raise
        self.is_stored = True
        self.committed()
        for event in events:
            self._bus.publish(event)

    def _insert_turn(self, db: sqlite3.Connection) -> None:
        row = (self._run, *astuple(self._heard), self._clock())
        (self._turn,) = db.execute(
            f"INSERT INTO turns VALUES (NULL, {'?, ' * len(row)}NULL) RETURNING id", row
        ).fetchone()

    def _event(self, kind: EventKind, position: int | None = None, detail: str | None = None) -> None:
        at = self._clock()
        self._waiting.append(lambda db: _add_event(db, self._run, at, kind, position, detail))


class _DryEntry(Entry):
    """Reads as any other, and writes nothing."""

    async def commit(self) -> None:
        pass


def _dump(model: Reply | Result | Pause | Recent) -> str:
    return model.model_dump_json(exclude_defaults=True)


def _set_status(db: sqlite3.Connection, run: int, status: RunStatus) -> None:
    db.execute("UPDATE runs SET status = ? WHERE id = ?", (status, run))


def _drop_pause(db: sqlite3.Connection, run: int, now: float) -> None:
    db.execute("DELETE FROM pauses WHERE run = ?", (run,))
    _set_status(db, run, RunStatus.CANCELLED)
    _add_event(db, run, now, EventKind.DROPPED)


def _interrupt(db: sqlite3.Connection, condition: str, values: tuple[int, ...], now: float) -> None:
    for (run,) in db.execute(f"SELECT id FROM runs WHERE {condition}", values).fetchall():
        db.execute("UPDATE calls SET status = 'unknown' WHERE run = ? AND status = 'started'", (run,))
        _set_status(db, run, RunStatus.INTERRUPTED)
        _add_event(db, run, now, EventKind.INTERRUPTED)


def _add_event(
    db: sqlite3.Connection, run: int, at: float, kind: EventKind, position: int | None = None, detail: str | None = None
) -> None:
    """It belongs to the run's latest turn."""
    db.execute(
        "INSERT INTO events SELECT ?1, coalesce(max(sequence), 0) + 1, ?2, ?3,"
        " coalesce((SELECT max(id) FROM turns WHERE run = ?1), 0), ?4, ?5 FROM events WHERE run = ?1",
        (run, at, kind, position, detail),
    )


def _past_turn(db: sqlite3.Connection, principal: str, turn_id: str) -> PastTurn | None:
    row = db.execute(
        "SELECT turns.*, public_id, json_array_length(plan) AS steps,"
        " EXISTS (SELECT 1 FROM erased_turns WHERE principal = ?1 AND turn_id = ?2) AS is_erased"
        " FROM (SELECT 1) LEFT JOIN turns ON principal = ?1 AND turn_id = ?2 LEFT JOIN runs ON runs.id = run"
        " LEFT JOIN conversations ON conversations.id = conversation",
        (principal, turn_id),
    ).fetchone()
    if row["is_erased"]:
        raise ConflictError("This turn was already taken, and its conversation has been deleted since.")
    if row["id"] is None:
        return None
    calls = db.execute(
        "SELECT position, result FROM calls WHERE run = ? AND turn = ? AND position >= 0 ORDER BY position",
        (row["run"], row["id"]),
    ).fetchall()
    return PastTurn(
        row=row["id"],
        run=row["run"],
        conversation_id=row["public_id"],
        envelope=row["envelope"],
        text=None if row["masked"] else row["text"],
        language=row["language"],
        reply=Reply.model_validate_json(row["reply"]) if row["reply"] else None,
        results=tuple(Result.model_validate_json(call["result"]) if call["result"] else None for call in calls),
        calls_left=not calls or calls[-1]["position"] + 1 < row["steps"],
    )


def _conversation(db: sqlite3.Connection, owner: str, conversation_id: str) -> Conversation:
    row = db.execute(
        "SELECT conversations.id, recent, updated_at, run, pause, expires_at, plan, extra_system_prompt,"
        f" {QUESTION_ID} AS question_id, max_usd - spent_usd AS left_usd, held NOT NULL AS is_held FROM conversations"
        " LEFT JOIN budgets ON budgets.conversation = conversations.id"
        " LEFT JOIN pauses ON pauses.conversation = conversations.id LEFT JOIN runs ON runs.id = run"
        " WHERE owner = ? AND public_id = ?",
        (owner, conversation_id),
    ).fetchone()
    if row is None:
        return Conversation(owner=owner, id=conversation_id, learned=read_names(db))
    paused = row["run"] and PausedRun(
        id=row["run"],
        question_id=row["question_id"],
        plan=_PLAN.validate_json(row["plan"]),
        pause=Pause.model_validate_json(row["pause"]),
        expires_at=row["expires_at"],
        conditions=spent_readings(db, row["run"]),
    )
    recent = Recent.model_validate_json(row["recent"])
    return Conversation(
        owner=owner,
        id=conversation_id,
        row=row["id"],
        recent=recent,
        updated_at=row["updated_at"],
        paused=paused,
        extra_system_prompt=row["extra_system_prompt"],
        left_usd=row["left_usd"],
        is_held=bool(row["is_held"]),
        learned=read_names(db),
    )
