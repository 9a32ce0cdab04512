"""Injects faults between a real Home Assistant and a real hub, and checks the hub's promises after each."""

import argparse
import itertools
import random
import re
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import nullcontext
from functools import partial
from operator import attrgetter
from pathlib import Path

from rig.errors import RigError
from rig.faults import outages, services, storage
from rig.faults.ledger import Injection, Ledger, Promise
from rig.faults.scene import Moment, Scene
from rig.faults.stage import LAMPS, LOCKS, Stage, open_stage, until
from rig.instance import CALLS_FILE
from rig.process import run_main, tail
from rig.report import table

type Fault = Callable[[Scene], Awaitable[None]]

KINDS: dict[str, tuple[int, Fault]] = {
    **{
        f"{name} cut {moment} an effect": (15, partial(outages.cut, attrgetter(proxy), moment))
        for name, proxy in (("socket to the hub", "to_hub"), ("socket to HA", "to_home"))
        for moment in (Moment.BEFORE, Moment.DURING, Moment.AFTER)
    },
    "disk full": (20, storage.full_disk),
    "model hangs": (8, partial(services.bad_model, services.hanging)),
    "model fails": (10, partial(services.bad_model, services.failing)),
    "model sends garbage": (14, partial(services.bad_model, services.garbage)),
    "MCP server dies": (6, services.dying_server),
    "HA restarted": (6, outages.restart_home),
    "kill -9 at any time": (14, partial(outages.kill, Moment.ANY)),
    "kill -9 during an effect": (10, partial(outages.kill, Moment.DURING)),
    "kill -9 during config writes": (8, outages.kill_while_configuring),
    "database damaged at rest": (8, storage.damage_at_rest),
    "database damaged in use": (3, storage.damage_in_use),
    "documents' index damaged": (3, storage.damage_index),
}
"""Each with its share of the injections."""
LAST_DEBT_S = 90
"""A command that a crash cut short is told of after a minute."""
_STYLES = (
    "baked boiled braised candied crispy dried fried frozen glazed grilled mashed pickled roasted salted smoked spicy"
)
_FOODS = """
    almond apple apricot bacon banana barley basil bean beet bread broccoli cabbage carrot cashew celery cheese
    cherry chicken chickpea coconut cod corn cucumber duck eggplant fennel fig garlic ginger grape haddock ham
    herring kale kiwi lamb leek lentil mango melon mushroom noodle oat onion papaya parsnip pasta peanut pear pecan
    pepper pork potato prawn pumpkin radish raisin rhubarb rice sardine sausage shrimp spinach squid tofu trout tuna
    turkey turnip walnut yam"""


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/faults", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=200, help="how many injections (default: 200)")
    parser.add_argument("--each-once", action="store_true", help="the short run: one injection of each kind")
    parser.add_argument("--only", type=re.compile, default="", metavar="REGEX", help="only the kinds that hold it")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="a new folder, in which logs and data stay")
    arguments = parser.parse_args()
    if arguments.count < 1 or not any(map(arguments.only.search, KINDS)):
        parser.error(f"that leaves nothing to inject. The kinds are: {'; '.join(KINDS)}")
    return arguments


def _order(arguments: argparse.Namespace) -> list[str]:
    """Each kind comes once before any comes twice. The rest are drawn from a deck that holds each by its share."""
    kinds, chance = [*filter(arguments.only.search, KINDS)], random.Random(arguments.seed)
    if arguments.each_once:
        return kinds
    order, deck = [*kinds], [kind for kind in kinds for _ in range(KINDS[kind][0] - 1)]
    while len(order) < arguments.count:
        order += chance.sample(deck, len(deck))
    return order[: arguments.count]


def _labels() -> Iterator[str]:
    for length in itertools.count(1):
        for *styles, food in itertools.product(*[_STYLES.split()] * length, _FOODS.split()):
            yield " ".join((*styles, food))


async def _inject(stage: Stage, arguments: argparse.Namespace, done: list[Injection]) -> None:
    ledger, labels = Ledger(stage.work / CALLS_FILE, LAMPS, LOCKS), _labels()
    if not stage.addresses_tried() & stage.configured:
        raise RigError("the hub's connections cannot be seen")
    for number, kind in enumerate(_order(arguments), 1):
        done.append(injection := Injection(number, kind))
        chance, started = random.Random(f"{arguments.seed} {number}"), time.monotonic()
        scene = Scene(
            stage=stage, ledger=ledger, injection=injection, chance=chance, labels=labels, is_brief=arguments.each_once
        )
        try:
            await scene.prepare()
            await KINDS[kind][1](scene)
            await scene.review()
        except RigError as error:
            injection.require(False, Promise.RECOVERY, f"{error}\n{tail(stage.log)}")
            return
        injection.seconds = time.monotonic() - started
        print(
            f"{_name(injection)}: {'BROKEN' if injection.broken else 'ok'}, {injection.seconds:.1f} s", file=sys.stderr
        )

    async def is_settled() -> bool:
        ledger.check(done[-1])
        return not ledger.debts

    await until(is_settled, LAST_DEBT_S)
    for debt in ledger.debts:
        debt.wish.require(False, Promise.NOTHING_LOST, "Nothing came of it, and nobody was told.")


def _name(injection: Injection) -> str:
    return f"injection {injection.number}, {injection.kind} ({', '.join(injection.details)})"


def _row(name: str, injections: list[Injection]) -> list[str]:
    wishes = [wish for one in injections for wish in one.wishes if wish.text]
    counts = (len(wishes), sum(wish.calls for wish in wishes), sum(wish.is_in_doubt for wish in wishes))
    broken, seconds = sum(len(one.broken) for one in injections), round(sum(one.seconds for one in injections))
    return [name, *map(str, (len(injections), *counts, broken, seconds))]


async def _run(arguments: argparse.Namespace, done: list[Injection]) -> None:
    if arguments.keep:
        arguments.keep.mkdir(parents=True)
    with nullcontext(arguments.keep) if arguments.keep else tempfile.TemporaryDirectory(prefix="agenthub-") as work:
        async with open_stage(Path(work).absolute()) as stage:  # noqa: ASYNC240 - It touches no disk.
            await _inject(stage, arguments, done)


def main() -> int:
    arguments, done = _arguments(), list[Injection]()
    status = run_main("faults", _run(arguments, done))
    rows = [_row(kind, some) for kind in KINDS if (some := [one for one in done if one.kind == kind])]
    head = ["fault", "injections", "requests", "effects", "not confirmed", "broken promises", "s"]
    print(*table([head, *rows, _row("all", done)], labels=1), sep="\n")
    broken = [f"Seed {arguments.seed}, {_name(one)}: {text}" for one in done for text in one.broken]
    print(*broken, sep="\n", end="\n" if broken else "")
    return status or int(bool(broken))


if __name__ == "__main__":
    sys.exit(main())
