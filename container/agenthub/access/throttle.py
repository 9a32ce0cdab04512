"""Limits guessing: at passwords, and at the wizard's code."""

import math
from collections import OrderedDict

from agenthub.core.clock import Clock
from agenthub.core.errors import RateLimitedError

MOST_FAILURES = 5
WINDOW_S = 15 * 60
MOST_ADDRESSES = 4096


class Throttle:
    """No other guess may start between `check` and `fail`, or parallel ones would go uncounted."""

    def __init__(self, steady: Clock) -> None:
        self._steady = steady
        self._failures: OrderedDict[str, list[float]] = OrderedDict()

    def check(self, address: str) -> None:
        failures = self._failures.get(address, [])
        if len(failures) == MOST_FAILURES and (wait_s := failures[0] + WINDOW_S - self._steady()) > 0:
            minutes = math.ceil(wait_s / 60)
            raise RateLimitedError(
                f"Too many wrong tries. Try again in {minutes} minute{'' if minutes == 1 else 's'}.", wait_s
            )

    def fail(self, address: str) -> None:
        self._failures[address] = [*self._failures.pop(address, []), self._steady()][-MOST_FAILURES:]
        if len(self._failures) > MOST_ADDRESSES:
            self._failures.popitem(last=False)
