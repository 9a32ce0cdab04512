"""Measures what the sandbox and the journal add to a script's actions."""

import sqlite3
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles

import aiohttp
import psutil

from rig.errors import RigError
from rig.hub import run_hub
from rig.instance import home_assistant
from rig.report import table
from rig.synthetic import synthetic

ENTITIES = 2000
TRIVIAL_RUNS, CALLING_RUNS, CALLS = 50, 5, 100
TRIVIAL = "const sum: number = 1 + 1; data.sum = sum;"
CALLING = {
    "reading": "await stateRead({ target: data.lamp })",
    "switching": "await deviceTurn({ target: data.lamp, state: 'toggle' })",
}
_OWN_MS = """SELECT sum(value ->> 'duration_ms') FROM json_each((SELECT spans FROM traces ORDER BY turn DESC LIMIT 1))
    WHERE value ->> 'name' = 'call'"""


async def scripting(settings: Sequence[str]) -> Iterator[str]:
    home = synthetic(ENTITIES).home
    data = {"lamp": next(entity.id for entity in home.entities if entity.id.startswith("light."))}
    with tempfile.TemporaryDirectory(prefix="agenthub-benchmark-") as work:
        async with (
            home_assistant(home, Path(work)) as instance,
            run_hub(instance, Path(work), settings=settings) as hub,
            aiohttp.ClientSession(hub.url, headers={"Authorization": f"Bearer {hub.admin_token}"}) as http,
        ):

            async def timed(script: str) -> float:
                started = time.perf_counter()
                async with http.post("/api/eval", json={"script": script, "data": data}) as response:
                    if (reply := await response.json()).get("status") != "completed":
                        raise RigError(f"a script did not complete: {str(reply)[:300]}")
                return (time.perf_counter() - started) * 1000

            first_ms, trivial = await timed(TRIVIAL), [await timed(TRIVIAL) for _ in range(TRIVIAL_RUNS)]
            rows = [
                ["first script after a start, ms", f"{first_ms:.0f}"],
                ["trivial script, median ms", f"{median(trivial):.1f}"],
                ["trivial script, 95th percentile ms", f"{quantiles(trivial, n=20)[-1]:.1f}"],
            ]
            for name, call in CALLING.items():
                script = f"for (let i = 0; i < {CALLS}; i++) {call};"
                used_ms = _processor_ms(hub.pid)
                runs = [(await timed(script), _own_ms(Path(work))) for _ in range(CALLING_RUNS)]
                added = median(whole - own - median(trivial) for whole, own in runs)
                rows.append([f"{name}: the action's own ms", f"{median(own for _, own in runs) / CALLS:.2f}"])
                rows.append([f"{name}: added to a call, ms", f"{added / CALLS:.2f}"])
                used_ms = (_processor_ms(hub.pid) - used_ms) / CALLS / CALLING_RUNS
                rows.append([f"{name}: processor ms for a whole call", f"{used_ms:.2f}"])
            rows.append(["resident MB, with the sandbox", f"{hub.resident_mb():.0f}"])
    return table(rows, labels=1)


def _processor_ms(pid: int) -> float:
    """Of the hub, the sandbox and its ended children. Other work on the machine changes this less than the clock's."""
    hub = psutil.Process(pid)
    return float(sum(sum(process.cpu_times()[:4]) for process in (hub, *hub.children())) * 1000)


def _own_ms(work: Path) -> float:
    """Sum the time that the last run spent inside its actions, as its trace has it."""
    with closing(sqlite3.connect(f"file:{work / 'hub-data' / 'hub.db'}?mode=ro", uri=True)) as db:
        return float(db.execute(_OWN_MS).fetchone()[0])
