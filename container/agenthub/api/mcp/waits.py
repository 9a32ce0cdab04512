"""Waiting for a person, which must not hold the hub up when it stops."""

from collections.abc import Iterator
from contextlib import contextmanager

import anyio


class Waits:
    def __init__(self) -> None:
        self._open: set[anyio.CancelScope] = set()
        self._is_ended = False

    @contextmanager
    def at_most(self, seconds: float) -> Iterator[None]:
        """Leave the block quietly when the time is up, or the hub stops."""
        with anyio.move_on_after(0 if self._is_ended else seconds) as scope:
            self._open.add(scope)
            try:
                yield
            finally:
                self._open.discard(scope)

    def end(self) -> None:
        self._is_ended = True
        for scope in self._open:
            scope.cancel()
