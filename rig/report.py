"""Turns measurements into tables and a list of failures."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from statistics import median

from rig.judge import Outcome
from rig.measure import BUILT_IN, FLOOR, HUB, ByAgent, CaseResult, Measurement


def speed(measurement: Measurement) -> Iterator[str]:
    yield (
        f"{len(measurement.suite.home.entities):,} entities: the hub was ready in {measurement.ready_s:.2f} s, "
        f"and ended with {measurement.resident_mb:.0f} MB resident"
    )
    cases = measurement.cases
    rows = [["turn time, ms", HUB, BUILT_IN, "ratio", FLOOR, "ratio"]]
    rows += [_times("median", cases, median), _times("p95", cases, p95)]
    for category in dict.fromkeys(case.category for case in measurement.suite.cases):
        some = {agent: [one for one in cases[agent] if one.case.category == category] for agent in cases}
        rows.append(_times(f"median, {category}", some, median))
    rows.append(_times("median after a rename", measurement.after_rename, median))
    for label, played in (("cases passed", cases), ("passed after a rename", measurement.after_rename)):
        rows.append([label, _passed(played[HUB]), _passed(played[BUILT_IN]), "", "", ""])
    yield from table(rows, labels=1)


def accuracy(measurements: Sequence[Measurement]) -> Iterator[str]:
    groups = [(measurement.suite.name, measurement.cases) for measurement in measurements]
    if len(groups) > 1:
        merged = {agent: [one for _, cases in groups for one in cases[agent]] for agent in (HUB, BUILT_IN)}
        groups.append(("all", merged))
    failing = [outcome for outcome in reversed(Outcome) if outcome is not Outcome.PASS]
    rows = [["cases", "agent", "passed", "share", *failing, "median ms"]]
    for name, cases in groups:
        for agent, results in cases.items():
            counts = Counter(result.outcome for result in results)
            share = f"{counts[Outcome.PASS] / len(results):.1%}"
            failed = [str(counts[outcome]) for outcome in failing]
            rows.append([name, agent, _passed(results), share, *failed, f"{median(_milliseconds(results)):.1f}"])
    yield from table(rows, labels=2)


def failures(measurement: Measurement, agent: str) -> Iterator[str]:
    for result in (*measurement.cases[agent], *measurement.after_rename[agent]):
        if result.outcome is Outcome.PASS:
            continue
        yield f"{agent}, {result.outcome}: {measurement.suite.name}, {result.case.id}"
        for played in result.turns:
            wanted = f", wanted {played.turn.answer}" if played.turn.answer else ""
            yield f"  {played.turn.say!r} -> {played.reply.speech!r}{wanted}"
            for item in played.verdict.differences:
                yield f"    {item.entity_id} {item.key}: {item.before!r} -> {item.after!r}, wanted {item.expected!r}"


def _milliseconds(results: list[CaseResult]) -> list[float]:
    return [turn.ms for result in results for turn in result.turns]


def p95(values: list[float]) -> float:
    """Return the nearest-rank percentile."""
    return sorted(values)[math.ceil(0.95 * len(values)) - 1]


def _times(label: str, cases: ByAgent, summary: Callable[[list[float]], float]) -> list[str]:
    hub, built_in, floor = (summary(_milliseconds(cases[agent])) for agent in (HUB, BUILT_IN, FLOOR))
    return [label, f"{hub:.1f}", f"{built_in:.1f}", f"{hub / built_in:.2f}", f"{floor:.1f}", f"{hub / floor:.2f}"]


def _passed(results: list[CaseResult]) -> str:
    return f"{sum(result.outcome is Outcome.PASS for result in results)}/{len(results)}"


def table(rows: list[list[str]], *, labels: int) -> Iterator[str]:
    """Align the first `labels` columns to the left, and the figures to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (cell.ljust(widths[n]) if n < labels else cell.rjust(widths[n]) for n, cell in enumerate(row))
        yield "  ".join(cells).rstrip()
