"""Measures the hub beside Home Assistant's built-in agent, in one run in a real Home Assistant."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path

from rig import report
from rig.case_files import Suite, load_all
from rig.errors import RigError
from rig.measure import BUILT_IN, HUB, Measurement, measure
from rig.process import run_main
from rig.synthetic import synthetic

DEFAULT_ENTITIES = 2000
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
    return parser.parse_args()


async def _benchmark(arguments: argparse.Namespace) -> None:
    # Everything is read first, so that a mistake in the last file does not waste a run.
    generated = [synthetic(size) for size in arguments.entities or ([] if arguments.cases else [DEFAULT_ENTITIES])]
    written = [suite for suite in load_all(arguments.cases) if suite.cases] if arguments.cases else []
    if arguments.cases and not written:
        raise RigError("these files hold no cases")
    listed = [agent for agent, asked in ((HUB, arguments.failures), (BUILT_IN, arguments.built_in_failures)) if asked]

    for suite in generated:
        _show(report.speed(await _measure(suite, listed, RENAMES)))
    if written:
        _show(report.accuracy([await _measure(suite, listed, 0) for suite in written]))


async def _measure(suite: Suite, listed: list[str], renames: int) -> Measurement:
    print(f"Playing {len(suite.cases)} cases of {suite.name}...", file=sys.stderr)
    measurement = await measure(suite, renames=renames)
    for agent in listed:
        _show(report.failures(measurement, agent))
    return measurement


def _show(lines: Iterable[str]) -> None:
    if text := "\n".join(lines):
        print(text, end="\n\n", flush=True)


if __name__ == "__main__":
    sys.exit(run_main("benchmark", _benchmark(_arguments())))
