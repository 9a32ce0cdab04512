"""One turn's entry in the journal: its run, calls, pause and events, in as few commits as safety allows."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from enum import StrEnum

from agenthub.actions.situation import Past
from agenthub.core.bus import Bus, BusEvent
from agenthub.core.clock import Clock
from agenthub.core.errors import UnwritableError
from agenthub.core.events import EventKind
from agenthub.core.plan import Chooser, Pause, Plan, Recent, dump_plan
from agenthub.core.results import LearnedName, Outcome, Reply, Result
from agenthub.core.traces import Trace, Usage
from agenthub.runs.budgets import Held, charge, cost_of, hold
from agenthub.runs.names import claim_offer, write_names
from agenthub.runs.past import Standpoint, read_past
from agenthub.runs.recall import Conversation, PausedRun
from agenthub.runs.traces import write_trace
from agenthub.runs.writing import Writing
from agenthub.store.database import Database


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
                set_status(db, self._paused.id, RunStatus.SUPERSEDED)
            row = (self._conversation, chooser, dump_plan(plan), self._clock())
            (self._run,) = db.execute(
                "INSERT INTO runs VALUES (NULL, ?, ?, ?, 'running', ?) RETURNING id", row
            ).fetchone()

        self._waiting += [insert, self._insert_turn]
        self._event(EventKind.HEARD, detail=self.writing.note if self.writing else None)

    def resume_run(self, run: PausedRun, plan: Plan = ()) -> None:
        """`plan` has the step as its answer has completed or changed it."""
        self._run = run.id
        if plan and plan[run.pause.position].args != run.plan[run.pause.position].args:
            dumped = dump_plan(plan)
            self.also(lambda db: db.execute("UPDATE runs SET plan = ? WHERE id = ?", (dumped, run.id)))
        self._waiting += [lambda db: set_status(db, run.id, RunStatus.RUNNING), self._insert_turn]
        self._event(EventKind.RESUMED, run.pause.position, self.writing.note if self.writing else None)

    def replan(self, plan: Plan, chooser: Chooser) -> None:
        dumped = dump_plan(plan)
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
                (dump(result), at, self._run, position),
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
                "INSERT INTO pauses VALUES (?, ?, ?, ?)", (self._conversation, self._run, dump(pause), expires_at)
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
            set_status(db, self._run, status)
            db.execute("UPDATE turns SET reply = ? WHERE id = ?", (dump(reply), self._turn))
            db.execute("UPDATE conversations SET recent = ? WHERE id = ?", (dump(recent), self._conversation))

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
        self._waiting.append(lambda db: add_event(db, self._run, at, kind, position, detail))


class DryEntry(Entry):
    """Reads as any other, and writes nothing."""

    async def commit(self) -> None:
        pass


def dump(model: Reply | Result | Pause | Recent) -> str:
    return model.model_dump_json(exclude_defaults=True)


def set_status(db: sqlite3.Connection, run: int, status: RunStatus) -> None:
    db.execute("UPDATE runs SET status = ? WHERE id = ?", (status, run))


def add_event(
    db: sqlite3.Connection, run: int, at: float, kind: EventKind, position: int | None = None, detail: str | None = None
) -> None:
    """It belongs to the run's latest turn."""
    db.execute(
        "INSERT INTO events SELECT ?1, coalesce(max(sequence), 0) + 1, ?2, ?3,"
        " coalesce((SELECT max(id) FROM turns WHERE run = ?1), 0), ?4, ?5 FROM events WHERE run = ?1",
        (run, at, kind, position, detail),
    )
