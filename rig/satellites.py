"""Has many satellites speak at once, and checks that each reply and each effect is that satellite's own."""

import asyncio
import itertools
import random
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path
from statistics import median

from rig.client import Client, Reply, connect
from rig.errors import CallError, RigError
from rig.hub import run_hub
from rig.instance import Instance, home_assistant
from rig.report import p95, table
from rig.rooms import Change, Line, Room, home_of, rooms
from rig.slow_model import slow_model

ROUND_S = 15
PAUSE_S = 1
"""The mean, between one satellite's sentences."""
MODEL_S = (2, 6)
BURSTS = 3
"""In each round."""
MOST_SHOWN = 10
ALONE, BESIDE = "no model turns", "beside model turns"


@dataclass
class _Tally:
    ms: defaultdict[tuple[str, str], list[float]] = field(default_factory=lambda: defaultdict(list))
    asked_for: defaultdict[str, list[Change]] = field(default_factory=lambda: defaultdict(list))
    faults: list[tuple[str, str]] = field(default_factory=list)
    in_flight: int = 0
    most_in_flight: int = 0


@dataclass
class _Satellite:
    room: Room
    clients: tuple[Client, Client]
    """The second is for turns that go to the model, so that the local ones keep their pace meanwhile."""
    agent_id: str
    tally: _Tally
    chance: random.Random
    _lines: list[Line] = field(default_factory=list)
    _conversation_id: str | None = None

    async def talk(self, until: float, phase: str) -> None:
        while time.monotonic() + (pause_s := self.chance.uniform(0, 2 * PAUSE_S)) < until:
            await asyncio.sleep(pause_s)
            await self.say_next("steady", phase)

    async def say_next(self, manner: str, phase: str) -> None:
        if not self._lines:
            self._lines, self._conversation_id = self.room.conversation(self.chance), None
        self._conversation_id, ms = await self._say(self.clients[0], self._lines.pop(0), self._conversation_id)
        self.tally.ms[manner, phase].append(ms)

    async def consult(self, over: asyncio.Event) -> None:
        while not over.is_set():
            _, ms = await self._say(self.clients[1], self.room.for_a_model(self.chance), None)
            self.tally.ms["to the model", BESIDE].append(ms)
            await asyncio.sleep(self.chance.uniform(*MODEL_S))

    async def _say(self, client: Client, line: Line, conversation_id: str | None) -> tuple[str | None, float]:
        tally, started, device_id = self.tally, time.perf_counter(), client.instance.devices[self.room.id]
        tally.asked_for[self.room.id] += line.changes
        tally.in_flight += 1
        tally.most_in_flight = max(tally.most_in_flight, tally.in_flight)
        try:
            reply = await client.converse(self.agent_id, line.say, device_id=device_id, conversation_id=conversation_id)
        except CallError as error:
            reply = Reply(str(error), conversation_id, failed=True)
        ms = (time.perf_counter() - started) * 1000
        tally.in_flight -= 1
        if fault := self.room.fault_in(line, reply.speech):
            tally.faults.append((fault, f"{self.room.name}: {line.say!r} -> {reply.speech!r}"))
        return reply.conversation_id, ms


async def satellites(count: int, minutes: float, settings: Sequence[str]) -> Iterator[str]:
    if minutes <= 0:
        raise RigError("the satellites must speak for more than 0 minutes")
    places, tally = rooms(count), _Tally()
    with tempfile.TemporaryDirectory(prefix="agenthub-benchmark-") as work:
        async with AsyncExitStack() as stack:
            model_settings = await stack.enter_async_context(slow_model(MODEL_S))
            instance = await stack.enter_async_context(home_assistant(home_of(places), Path(work)))
            hub = await stack.enter_async_context(run_hub(instance, Path(work), settings=[*model_settings, *settings]))
            speakers = []
            for room in places:
                own, second = [await stack.enter_async_context(connect(instance)) for _ in range(2)]
                speakers.append(_Satellite(room, (own, second), hub.agent_id, tally, random.Random(room.id)))
            # This waits until the hub has loaded what it needs to ask a model.
            await own.converse(hub.agent_id, "tell me about otters")
            async with _changes_in(instance) as changes:
                pairs = max(1, round(minutes * 60 / ROUND_S / 2))
                for number, phase in enumerate((ALONE, BESIDE) * pairs, 1):
                    print(f"\rRound {number} of {2 * pairs}", end="", file=sys.stderr)
                    await _round(speakers, phase, minutes * 60 / pairs / 2)
            print(file=sys.stderr)
            resident_mb = hub.resident_mb()
    for room in places:
        _compare(room, [change for change in changes if room.has(change[0])], tally)
    report = _report(count, tally, len(changes), resident_mb)
    if tally.faults:
        raise RigError("\n".join(("some replies or effects were wrong", *report)))
    return report


async def _round(speakers: Sequence[_Satellite], phase: str, length_s: float) -> None:
    """With the model, it begins with all of them asking it in the same instant."""
    over = asyncio.Event()
    async with asyncio.TaskGroup() as tasks:
        for one in speakers if phase == BESIDE else ():
            tasks.create_task(one.consult(over))
        for _ in range(BURSTS):
            until = time.monotonic() + length_s / BURSTS
            await asyncio.gather(*(one.talk(until, phase) for one in speakers))
            await asyncio.gather(*(one.say_next("all in one instant", phase) for one in speakers))
        over.set()


@asynccontextmanager
async def _changes_in(instance: Instance) -> AsyncIterator[list[Change]]:
    """Collect what happens to the devices, as Home Assistant tells it."""
    changes = list[Change]()

    async def collect(client: Client) -> None:
        while (message := await client.socket.receive_json())["type"] != "pong":
            if state := message["event"]["data"]["new_state"]:
                brightness = state["attributes"].get("brightness")
                changes.append((state["entity_id"], state["state"], brightness and round(brightness / 2.55)))

    async with connect(instance) as client, asyncio.TaskGroup() as tasks:
        await client.call("subscribe_events", event_type="state_changed")
        tasks.create_task(collect(client))
        yield changes
        await client.socket.send_json({"id": client.last_id + 1, "type": "ping"})


def _compare(room: Room, happened: list[Change], tally: _Tally) -> None:
    asked_for = tally.asked_for[room.id]
    if asked_for == happened:
        return
    for kind, start, end, first, last in SequenceMatcher(None, asked_for, happened, autojunk=False).get_opcodes():
        if kind != "equal":
            tally.faults += [("missing effects", f"{room.name}: {one}") for one in asked_for[start:end]]
            tally.faults += [("effects that the room did not ask for", str(one)) for one in happened[first:last]]


def _report(count: int, tally: _Tally, changes: int, resident_mb: float) -> Iterator[str]:
    kinds = (
        "failed turns",
        "replies for another satellite",
        "missing effects",
        "effects that the room did not ask for",
    )
    found = Counter(kind for kind, _ in tally.faults)
    times = [
        [manner, phase, f"{len(ms):,}", *(f"{one:.1f}" for one in (median(ms), p95(ms), max(ms))), ratio]
        for (manner, phase), ms in sorted(tally.ms.items(), key=lambda item: (item[0][0], item[0][1] == BESIDE))
        for ratio in [f"{median(ms) / median(tally.ms[manner, ALONE]):.2f}" if (manner, ALONE) in tally.ms else ""]
    ]
    summary = (
        f"{count} satellites: {sum(map(len, tally.ms.values())):,} turns, up to {tally.most_in_flight} at once, and "
        f"{changes:,} changes of state. The hub ended with {resident_mb:.0f} MB resident."
    )
    return itertools.chain(
        [summary, ""],
        table([[kind, str(found[kind])] for kind in kinds], labels=1),
        (f"  {kind}: {what}" for kind, what in tally.faults[:MOST_SHOWN]),
        [""],
        table([["turns", "", "count", "median ms", "p95 ms", "worst ms", "ratio of medians"], *times], labels=2),
    )
