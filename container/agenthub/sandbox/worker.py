"""The sandbox's process. It loads the engine once, and forks a child for each script, so that none meets another's."""

import json
import os
import re
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import _quickjs  # type: ignore[import-not-found]

from agenthub.sandbox import limits
from agenthub.sandbox.stripping import BadSyntaxError, javascript

NICENESS = 5
ADDRESS_SPACE_BYTES = 512 * 2**20
REPORT_CPU_S = 0.5
PRELUDE_LINE = 2 * limits.SCRIPT_CHARS
"""The engine gives all code one file name, so the prelude's frames are told by lines that no script can have."""
LONGEST_MESSAGE_CHARS = 1000
_SIGNS = {"out of memory": "memory", "Maximum call stack size": "stack", "stack overflow": "stack"}

Json = dict[str, Any]


class _Engine:
    def __init__(self) -> None:
        self._context = _quickjs.Context()
        self._context.set_max_stack_size(limits.STACK_BYTES)
        bounds = {
            "calls": limits.MOST_CALLS,
            "data": limits.DATA_CHARS,
            "output": limits.CONSOLE_CHARS,
            "entries": limits.CONSOLE_ENTRIES,
        }
        prelude = Path(__file__).with_name("prelude.js").read_text(encoding="utf-8")
        self._drive = self._context.eval("\n" * PRELUDE_LINE + f"({prelude})({json.dumps(bounds)})")
        self._deadline = float(limits.CPU_S)

    def run(self, line: str) -> None:
        job, failure = json.loads(line), None
        os.environ["TZ"] = job["zone"]
        time.tzset()
        _confine()
        self._context.set_memory_limit(limits.MEMORY_BYTES)
        try:
            self._timed(self._drive, "begin", line)
            script = self._timed(self._context.eval, f'async () => {{"use strict";{javascript(job["source"])}\n}}')
        except BadSyntaxError as error:
            failure = {"kind": "syntax", "message": f"SyntaxError: {error}", "line": error.line}
        except _quickjs.JSException as error:
            failure = self._thrown(error, "syntax")
        else:
            failure = None if job["only_check"] else self._follow(script)
        self._report(failure)

    def _follow(self, script: object) -> Json | None:
        try:
            self._timed(self._drive, "run", script)
            while True:
                while self._timed(self._context.execute_pending_job):
                    pass
                step = json.loads(self._timed(self._drive, "next"))
                if "name" not in step:
                    return self._failure(step["failure"]) if step else None
                call = {"name": step["name"], "input": step["input"], "line": _line(step.get("stack"))}
                _send({"call": call, "console": json.loads(self._timed(self._drive, "console"))})
                if not (answer := sys.stdin.readline().strip()):
                    return None
                self._timed(self._drive, "deliver", answer)
        except _quickjs.JSException as error:
            return self._thrown(error, "runtime")

    def _timed(self, work: Callable[..., Any], *arguments: object) -> Any:
        if (left_s := self._deadline - time.process_time()) <= 0:
            raise _quickjs.JSException("InternalError: interrupted")
        self._context.set_time_limit(left_s)
        return work(*arguments)

    def _thrown(self, error: Exception, kind: str) -> Json:
        message, _, stack = str(error).partition("\n")
        name, message = message.split(": ", 1) if ": " in message else ("Error", message)
        return self._failure({"name": name, "message": message, "stack": stack}, kind)

    def _failure(self, thrown: Json, kind: str = "runtime") -> Json:
        message, line = thrown.get("message", ""), _line(thrown.get("stack"))
        limit = thrown.get("limit") or next((name for sign, name in _SIGNS.items() if message.startswith(sign)), None)
        if time.process_time() >= self._deadline:
            # The engine knows only the line of the last call, which need not be that of the loop.
            limit, line = "time", None
        # With no room left for an error, the engine throws null.
        elif message == "null" and _has_filled_memory():
            limit = "memory"
        if limit:
            return _exceeded(limit, line)
        text = f"{thrown['name']}: {message}"[:LONGEST_MESSAGE_CHARS]
        return {
            "kind": "action" if "code" in thrown else kind,
            "message": text,
            "line": line,
            "code": thrown.get("code"),
        }

    def _report(self, failure: Json | None) -> None:
        self._deadline = time.process_time() + REPORT_CPU_S
        self._context.set_memory_limit(2 * limits.MEMORY_BYTES)
        printed, data = [], None
        try:
            printed = json.loads(self._timed(self._drive, "console"))
            if first := json.loads(self._timed(self._drive, "exceeded")):
                failure = _exceeded(first["limit"], _line(first.get("stack")))
            data = self._timed(self._drive, "data") or "null"
        except _quickjs.JSException as error:
            unfit = self._thrown(error, "runtime")
            failure = failure or unfit | {"message": f"data cannot be written as JSON. {unfit['message']}"}
        if data and len(data) > limits.DATA_CHARS:
            data, failure = None, failure or _exceeded("data", None)
        _send({"end": {"data": data, "failure": failure}, "console": printed})


def _exceeded(limit: str, line: int | None) -> Json:
    return {"kind": "limit", "code": limit, "message": limits.EXCEEDED[limit], "line": line}


def _has_filled_memory() -> bool:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 > limits.MEMORY_BYTES


def _line(stack: object) -> int | None:
    """A place outside any function is in text that was being parsed: the script's own only if nothing ran yet."""
    found = re.findall(r"\(<input>:(\d+)", str(stack)) or re.findall(r"<input>:(\d+)", str(stack))
    return next((line for line in map(int, found) if line < PRELUDE_LINE), None)


def _confine() -> None:
    """The engine offers a script no way out. These hold even if it has a flaw, or hangs without counting time."""
    for name, most in (
        (resource.RLIMIT_CPU, limits.CPU_S + 2),
        (resource.RLIMIT_AS, ADDRESS_SPACE_BYTES),
        *((name, 0) for name in (resource.RLIMIT_NOFILE, resource.RLIMIT_FSIZE, resource.RLIMIT_NPROC)),
        (resource.RLIMIT_CORE, 0),
    ):
        resource.setrlimit(name, (most, most))


def _send(message: Json) -> None:
    print(json.dumps(message), flush=True)


def serve() -> None:
    """Only the children read. The hub sends nothing ahead, so none takes what is meant for the next."""
    engine = _Engine()
    os.nice(NICENESS)
    while child := os.fork():
        _, status, usage = os.wait4(child, 0)
        if status:
            out_of_time = usage.ru_utime + usage.ru_stime >= limits.CPU_S
            _send({"lost": _exceeded("time", None) if out_of_time else None})
            return
    code = 1
    try:
        if line := sys.stdin.readline():
            engine.run(line)
            code = 0
    finally:
        os._exit(code)
