"""Bounds how many diagnostics run at once, and for how long, so that they cannot crowd turns out. Counts them too."""

import asyncio
import time
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from agenthub.core.errors import DeadlineError, RateLimitedError

T = TypeVar("T")


@dataclass
class Workers:
    _busy: set[asyncio.Task[Any]] = field(default_factory=set)
    _freed: asyncio.Event = field(default_factory=asyncio.Event)

    async def run(self, work: Callable[[], Coroutine[None, None, T]], most: int, timeout_s: float) -> T:
        """Work that outlasts its deadline or its caller keeps its worker, since a model's thread cannot be stopped."""
        deadline = asyncio.get_running_loop().time() + timeout_s
        try:
            async with asyncio.timeout_at(deadline):
                while len(self._busy) >= most:
                    self._freed.clear()
                    await self._freed.wait()
        except TimeoutError:
            raise RateLimitedError(f"No worker of {most} came free in {timeout_s:g} s.", 1) from None
        self._busy.add(task := asyncio.create_task(work()))
        task.add_done_callback(self._release)
        await asyncio.wait([task], timeout=max(0, deadline - asyncio.get_running_loop().time()))
        if not task.done():
            raise DeadlineError(f"It took longer than {timeout_s:g} s.", details={"limit": timeout_s})
        return task.result()

    def _release(self, task: asyncio.Task[Any]) -> None:
        self._busy.discard(task)
        self._freed.set()
        # Its caller may have left, and asyncio would log a refusal that nobody has read.
        if not task.cancelled():
            task.exception()


@dataclass
class Tally:
    calls: int = 0
    errors: int = 0
    total_ms: float = 0
    slowest_ms: float = 0

    @contextmanager
    def counting(self) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        except Exception:
            self.errors += 1
            raise
        finally:
            took_ms = (time.perf_counter() - started) * 1000
            self.calls += 1
            self.total_ms += took_ms
            self.slowest_ms = max(self.slowest_ms, took_ms)
