"""Keeps Python's own pauses short. This is for a process that runs nothing but the hub."""

import gc
import sys

YOUNG_OBJECTS = 10_000
"""A collection starts after this many. Python's own 700 would start one in most turns."""
SWITCH_INTERVAL_S = 0.0005
"""While a thread works in Python, the loop waits this long after each system call. A turn makes dozens."""


class Interpreter:
    def __init__(self) -> None:
        self._holds_a_home = False

    def tune(self) -> None:
        """What is here now stays for good, so no collection need stop a turn to walk through it."""
        gc.freeze()
        gc.set_threshold(YOUNG_OBJECTS)
        sys.setswitchinterval(SWITCH_INTERVAL_S)

    def settle_home(self) -> None:
        """Spare collections the mirror too. After a reconnection, it takes a whole one to free the earlier mirror."""
        if self._holds_a_home:
            gc.unfreeze()
            gc.collect()
        gc.freeze()
        self._holds_a_home = True
