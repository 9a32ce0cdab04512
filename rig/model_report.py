"""Turns measurements with the instant model into tables, and a list of what the prompts lacked."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from statistics import mean, median

from rig.instant_model import Consultation
from rig.measure import BUILT_IN, HUB, ByAgent, CaseResult, Measurement, TurnResult
from rig.report import p95, table
from rig.tokens import TOKENIZER, count_tokens

type Consulted = list[tuple[TurnResult, Consultation]]


def speed(measurement: Measurement) -> Iterator[str]:
    cases, turns = measurement.cases, _consulted(measurement.cases[HUB])
    commands, sizes = _commands(turns), _sizes(turns)
    size = len(measurement.suite.home.entities)
    yield f"{size:,} entities: the hub ended with {measurement.resident_mb:.0f} MB resident"
    yield f"first prompt with tools, in {TOKENIZER} tokens: median {median(sizes):.0f}, largest {max(sizes)}"
    yield (
        f"{len(commands)} commands: {mean(len(asked.prompts) for _, asked in commands):.2f} model calls each, "
        f"{sum(not asked.missing for _, asked in commands)} with all that they need in the first prompt, "
        f"{sum(not (turn.verdict.differences or turn.approvals) for turn, _ in commands)} done with no question"
    )
    groups: list[tuple[str, Callable[[list[float]], float], ByAgent]] = [("median", median, cases), ("p95", p95, cases)]
    for category in dict.fromkeys(case.category for case in measurement.suite.cases):
        some = {agent: [one for one in cases[agent] if one.case.category == category] for agent in cases}
        groups.append((f"median, {category}", median, some))
    rows = [["turn time less the model's, ms", HUB, BUILT_IN, "ratio"]]
    for label, summary, some in (*groups, ("median after a rename", median, measurement.after_rename)):
        hub = summary([turn.ms - asked.ms for turn, asked in _consulted(some[HUB])])
        built_in = summary([turn.ms for result in some[BUILT_IN] for turn in result.turns])
        rows.append([label, f"{hub:.1f}", f"{built_in:.1f}", f"{hub / built_in:.2f}"])
    yield from table(rows, labels=1)


def accuracy(measurements: Sequence[Measurement]) -> Iterator[str]:
    """Give a row for each file, each folder and all of them."""
    files = {one.suite.name: _consulted(one.cases[HUB]) for one in measurements}
    groups = dict(files)
    for prefix in (*dict.fromkeys(f"{name.partition('/')[0]}/" for name in files), ""):
        members = [turns for name, turns in files.items() if name.startswith(prefix)]
        if len(members) > 1 and (not prefix or len(members) < len(files)):
            groups[f"all {prefix}".strip(" /")] = [one for turns in members for one in turns]
    yield f"Commands whose first prompt holds the action and all entities. Sizes are medians, in {TOKENIZER} tokens."
    rows = [["cases", "commands", "share", "tokens", "tools", "calls each", "asked first"]]
    for name, turns in groups.items():
        commands = _commands(turns)
        if prompts := [asked.prompts[0] for _, asked in commands if asked.prompts]:
            held = sum(not asked.missing for _, asked in commands)
            rows.append(
                [
                    name,
                    f"{held}/{len(commands)}",
                    f"{held / len(commands):.1%}",
                    f"{median(_sizes(commands)):.0f}",
                    f"{median(len(prompt['tools']) for prompt in prompts):.0f}",
                    f"{mean(len(asked.prompts) for _, asked in commands):.2f}",
                    str(sum(bool(turn.approvals) for turn, _ in commands)),
                ]
            )
    yield from table(rows, labels=1)


def misses(measurement: Measurement) -> Iterator[str]:
    for result in measurement.cases[HUB]:
        for turn, asked in _commands(_consulted([result])):
            if asked.missing:
                yield f"{measurement.suite.name}, {result.case.id}: {turn.turn.say!r} lacked {', '.join(asked.missing)}"


def _consulted(results: Iterable[CaseResult]) -> Consulted:
    return [(turn, turn.consultation) for result in results for turn in result.turns if turn.consultation]


def _commands(turns: Consulted) -> Consulted:
    return [(turn, asked) for turn, asked in turns if turn.turn.expect]


def _sizes(turns: Consulted) -> list[int]:
    return [count_tokens(asked.prompts[0]) for _, asked in turns if asked.prompts]
