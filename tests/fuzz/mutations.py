"""Bends real inputs, and gathers what goes wrong with them."""

import random
import time
from contextlib import contextmanager
from dataclasses import dataclass, field

LONGEST_S = 5
"""Of processor time, for one input. It is to catch work that explodes, and measures no speed."""
NUMBERS = (
    *("0", "00", "1", "-1", "12", "13", "24", "25", "29", "31", "32", "59", "60", "61", "100", "101", "366", "9999"),
    *(
        "1.5",
        "0,5",
        ".5",
        "1e9",
        "1e999",
        "99999999999",
        "9" * 30,
        "9" * 400,
        "9" * 5000,
        "0.0000001",
        "1/0",
        "1/2",
        "½",
    ),
    *("²", "①", "٣", "１２", "Ⅳ", "nan", "inf", "7:30", "24:00", "25:61", "0:00", "7.30", "7h30", "31.02.", "2/30"),
    *("2027-02-30", "0001-01-01", "9999-12-31", "31st", "0th", "50%", "-5°", "1,000", "1.000,5", "1_0"),
)
ODDITIES = (
    *"\0\t\n\r\x1b\x85\xa0\u200b\u202e\ufeff\u0301İßﬁ🙂'’\"`\\/-–.,;:!?¿%&*_#|<>()[]{}$",
    *("{0}", "%s", "''", "...", "</", "${", "\U0010ffff"),
)
VALUES = (
    None,
    True,
    0,
    -1,
    1.5,
    2**63,
    10**400,
    1e308,
    "",
    " ",
    "\0",
    "\ud800",
    "x" * 3000,
    [],
    {},
    [[]],
    [None],
    {"": {}},
)


@dataclass
class Fuzzer:
    chance: random.Random
    rounds: int
    faults: dict[str, str] = field(default_factory=dict)
    """The shortest input for each kind of fault."""

    def times(self, count):
        return range(count * self.rounds)

    @contextmanager
    def trying(self, given, refusals=()):
        """Only `refusals` may be raised. Other faults are kept, so that one run shows them all."""
        started, fault = time.process_time(), None
        try:
            yield
        except refusals:
            pass
        except Exception as error:  # noqa: BLE001
            fault = f"{type(error).__name__}: {str(error).partition(chr(10))[0][:200]}"
        if fault := fault or (time.process_time() - started > LONGEST_S and f"slow {len(self.faults)}"):
            shown = ascii(given) if len(ascii(given)) < 500 else f"{ascii(given)[:300]} … {ascii(given)[-200:]}"
            self.faults[fault] = min(self.faults.get(fault, shown), shown, key=len)

    def report(self):
        assert not self.faults, "\n".join(f"{fault}\n    {given}" for fault, given in self.faults.items())

    def pieces(self, pieces, others):
        """Drop, swap, repeat, replace or add a few of a list's pieces."""
        pieces, chance = [*pieces], self.chance
        for _ in range(chance.choice([1, 1, 2, 4])):
            at, new = chance.randint(0, len(pieces)), chance.choice(others)
            some = pieces[at : at + chance.randint(1, 3)]
            often = chance.choice([2, 2, 2, 3, 10, 300])
            pieces[at : at + len(some)] = chance.choice(
                [some[1:], some[::-1], some * often, [new, *some], [new, *some[1:]], [new, *some[1:]]]
            )
        return pieces

    def text(self, text, others=ODDITIES):
        return "".join(self.pieces(text, others))

    def data(self, data):
        at, chance = self.chance.randrange(len(data) + 1), self.chance
        noise = chance.choice([chance.randbytes(chance.randint(1, 8)), b"\0" * 4, b"\xff" * 4])
        over = data[:at] + noise + data[at + len(noise) :]
        return chance.choice([over, over, over, data[:at], data[:at] + noise + data[at:], data[:at] + data[at + 7 :]])

    def document(self, value, others=VALUES):
        """Change one place in what is to be JSON."""
        chance = self.chance
        if not value or not isinstance(value, dict | list) or chance.random() < 0.1:
            is_text = isinstance(value, str) and chance.random() < 0.5
            return self.text(value, ODDITIES + NUMBERS) if is_text else chance.choice(others)
        changed, key = value.copy(), chance.choice([*value] if isinstance(value, dict) else range(len(value)))
        changed[key] = self.document(value[key], others)
        if chance.random() < 0.1:
            del changed[key]
        return changed
