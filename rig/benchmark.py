"""Measures the hub beside Home Assistant's built-in agent, in one run in a real Home Assistant."""

import argparse
import sys
from collections.abc import Awaitable, Iterable, Iterator
from pathlib import Path

from rig import model_report, report
from rig.case_files import Suite, load_all
from rig.chat import chat
from rig.documents import documents
from rig.endurance import endurance
from rig.errors import RigError
from rig.history import history
from rig.measure import BUILT_IN, HUB, Measurement, measure
from rig.pages import pages
from rig.process import run_main
from rig.punctuality import punctuality
from rig.replays import replays
from rig.satellites import satellites
from rig.scripting import scripting
from rig.stalls import stalls
from rig.synthetic import synthetic
from rig.tasks import tasks

DEFAULT_ENTITIES = 2000
MOST_ENTITIES = 20_000
RENAMES = 10  # two sentences of each kind


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("cases", nargs="*", type=Path, help="case files or folders, to measure accuracy")
    parser.add_argument(
        "--entities",
        type=int,
        nargs="+",
        metavar="N",
        help=f"sizes of synthetic homes, to measure speed (default without cases: {DEFAULT_ENTITIES})",
    )
    parser.add_argument("--failures", action="store_true", help="list the cases that the hub failed")
    parser.add_argument("--built-in-failures", action="store_true", help="list those that the built-in agent failed")
    parser.add_argument(
        "--set",
        nargs="+",
        action="extend",
        default=[],
        metavar="PATH=VALUE",
        help="configure the hub, as `agenthub config` does; give case files before this",
    )
    parser.add_argument(
        "--instant-model",
        action="store_true",
        help="send every turn to a model that answers rightly at once, and measure the prompts and the hub's own time",
    )
    parser.add_argument(
        "--pending", type=int, metavar="N", help="fill the schedule with this many items, and measure that alone"
    )
    parser.add_argument(
        "--history", type=int, metavar="N", help="store this many turns, and measure the admin routes that read them"
    )
    parser.add_argument(
        "--passages", type=int, metavar="N", help="upload documents of this many passages, and measure searching them"
    )
    parser.add_argument(
        "--chat", type=int, metavar="N", help="write a conversation of this many messages, and measure reading it"
    )
    parser.add_argument("--tasks", type=int, metavar="N", help="measure turns beside bursts of this many tasks")
    parser.add_argument(
        "--pages",
        type=int,
        metavar="N",
        help="store this many turns, and measure the dashboard in a browser; --entities gives the home's size",
    )
    parser.add_argument("--replay", type=int, metavar="N", help="store this many turns, and try a config on them")
    parser.add_argument("--scripts", action="store_true", help="measure what the sandbox adds to a script's actions")
    parser.add_argument("--satellites", type=int, metavar="N", help="have this many satellites speak at once")
    parser.add_argument("--minutes", type=float, default=10, help="how long the satellites speak (default: 10)")
    parser.add_argument("--turns", type=int, metavar="N", help="take this many turns, and measure what grows")
    parser.add_argument(
        "--stalls",
        action="store_true",
        help=f"measure how long each long job stops the hub, in a home of --entities (default: {MOST_ENTITIES})",
    )
    return parser.parse_args()


def _chosen(arguments: argparse.Namespace) -> Iterator[Awaitable[Iterable[str]]]:
    """Give the measurements that have a flag of their own."""
    by_count = {"pending": punctuality, "history": history, "passages": documents, "chat": chat, "tasks": tasks}
    for flag, measurement in (by_count | {"turns": endurance, "replay": replays}).items():
        if (count := getattr(arguments, flag)) is not None:
            yield measurement(count, arguments.set)
    if arguments.scripts:
        yield scripting(arguments.set)
    if arguments.satellites is not None:
        yield satellites(arguments.satellites, arguments.minutes, arguments.set)
    if arguments.pages is not None:
        yield from (pages(arguments.pages, size, arguments.set) for size in arguments.entities or [DEFAULT_ENTITIES])
    if arguments.stalls:
        yield from (stalls(size, arguments.set) for size in arguments.entities or [MOST_ENTITIES])


async def _benchmark(arguments: argparse.Namespace) -> None:
    is_done = False
    for measurement in _chosen(arguments):
        _show(await measurement)
        is_done = True
    if is_done:
        return
    # Everything is read first, so that a mistake in the last file does not waste a run.
    generated = [synthetic(size) for size in arguments.entities or ([] if arguments.cases else [DEFAULT_ENTITIES])]
    written = [suite for suite in load_all(arguments.cases) if suite.cases] if arguments.cases else []
    if arguments.cases and not written:
        raise RigError("these files hold no cases")
    reports = model_report if arguments.instant_model else report
    for suite in generated:
        _show(reports.speed(await _measure(suite, arguments, timed=True)))
    if written:
        _show(reports.accuracy([await _measure(suite, arguments, timed=False) for suite in written]))


async def _measure(suite: Suite, arguments: argparse.Namespace, *, timed: bool) -> Measurement:
    print(f"Playing {len(suite.cases)} cases of {suite.name}...", file=sys.stderr)
    instant = arguments.instant_model
    prompts_only = instant and not timed
    # A cached route would carry the instant model's right answer over to a later case with the same words.
    settings = [*(["cache.routing.enabled=false"] if prompts_only else []), *arguments.set]
    measurement = await measure(
        suite, renames=RENAMES if timed else 0, settings=settings, instant=instant, alone=prompts_only
    )
    if arguments.failures:
        _show(model_report.misses(measurement) if prompts_only else report.failures(measurement, HUB))
    if arguments.built_in_failures and not prompts_only:
        _show(report.failures(measurement, BUILT_IN))
    return measurement


def _show(lines: Iterable[str]) -> None:
    if text := "\n".join(lines):
        print(text, end="\n\n", flush=True)


if __name__ == "__main__":
    sys.exit(run_main("benchmark", _benchmark(_arguments())))
