"""Sets what was asked for against the service calls that Home Assistant has noted."""

import json
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path


class Promise(StrEnum):
    ONLY_WHAT_WAS_ASKED = "nothing but what was asked"
    TRUE_REPLIES = "no false claim"
    AT_MOST_ONCE = "at most once"
    EXPOSURE = "nothing unexposed"
    NO_MODEL_NEEDED = "no model needed"
    NOTHING_LOST = "nothing accepted is lost"
    STAYS_HOME = "nothing leaves the house"
    RECOVERY = "says what is wrong, and recovers"


@dataclass
class Injection:
    number: int
    kind: str
    details: list[str] = field(default_factory=list)
    wishes: list[Wish] = field(default_factory=list, repr=False)
    broken: list[str] = field(default_factory=list)
    seconds: float = 0

    def require(self, holds: object, promise: Promise, evidence: str) -> None:
        if not holds and (text := f"{promise}: {evidence}") not in self.broken:
            self.broken.append(text)


@dataclass(eq=False)
class Wish:
    """One request, about a device or a list's item that no other request of the time is about."""

    injection: Injection
    key: str
    text: str = ""
    said: str = ""
    calls: int = 0
    forbidden: Promise | None = None
    """What any call for it would break."""
    is_in_doubt: bool = False
    """The speaker was told neither that it was done nor that it was not."""

    def require(self, holds: object, promise: Promise, evidence: str = "") -> None:
        story = f"{self.text!r} was answered with {self.said!r}, and led to {self.calls} service calls. {evidence}"
        self.injection.require(holds, promise, story.strip())


@dataclass(frozen=True)
class Debt:
    """What the hub has accepted for later."""

    wish: Wish
    is_paid: Callable[[], object]


class Ledger:
    def __init__(self, calls: Path, *pools: Iterable[str]) -> None:
        self._file, self._read_to = calls, 0
        self._pools = {pool[0].partition(".")[0]: pool for pool in map(deque, pools)}
        self._wishes: dict[str, Wish] = {}
        self._notifications: list[str] = []
        self._strays: list[str] = []
        self.debts: list[Debt] = []

    def device(self, domain: str) -> str:
        """Give the one that has rested longest, so that a late call is still counted against its own wish."""
        pool, busy = self._pools[domain], {debt.wish.key for debt in self.debts}
        pool.rotate()
        while pool[0] in busy:
            pool.rotate()
        return pool[0]

    def open(self, wish: Wish) -> Wish:
        self.read()
        self._wishes[wish.key] = wish
        wish.injection.wishes.append(wish)
        return wish

    def times_told(self, words: str) -> int:
        return sum(words in text for text in self._notifications)

    def read(self) -> None:
        with self._file.open("rb") as file:
            file.seek(self._read_to)
            lines = file.read().split(b"\n")[:-1]
        self._read_to += sum(len(line) + 1 for line in lines)
        for call in map(json.loads, lines):
            data, service = call["service_data"], f"{call['domain']}.{call['service']}"
            if service == "persistent_notification.create":
                self._notifications.append(data["message"].lower())
            elif service not in ("todo.get_items", "homeassistant.stop"):
                targets = data.get("item") or data.get("entity_id") or service
                for key in [targets] if isinstance(targets, str) else targets:
                    if wish := self._wishes.get(key.lower()):
                        wish.calls += 1
                    else:
                        self._strays.append(f"{service} for {key}")

    def check(self, current: Injection) -> None:
        """A promise is counted as broken in the injection that the wish belongs to, however late that shows."""
        self.read()
        current.require(not self._strays, Promise.ONLY_WHAT_WAS_ASKED, f"nobody asked for {self._strays}")
        self._strays = []
        for wish in self._wishes.values():
            wish.require(wish.calls <= 1, Promise.AT_MOST_ONCE)
            if wish.forbidden:
                wish.require(not wish.calls, wish.forbidden)
        self.debts = [debt for debt in self.debts if not debt.is_paid()]
