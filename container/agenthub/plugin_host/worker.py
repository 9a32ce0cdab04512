"""The program that a plugin runs in. It imports little, because every enabled plugin costs one of these."""

import asyncio
import importlib.util
import inspect
import json
import logging
import os
import pkgutil
import socket
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import suppress
from contextvars import ContextVar
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from agenthub.plugin import ActionError, Event, Plugin, State
from agenthub.plugin_host.protocol import (
    LONGEST_TEXT_CHARS,
    DeclaredAction,
    DeclaredAgent,
    Ending,
    Manifest,
    Order,
    Reading,
    Report,
    Verb,
    line,
)

_EVENTS = {event.__name__: event for event in Event.__subclasses__()}
_ADAPTERS = {name: TypeAdapter[Any](event) for name, event in _EVENTS.items()}
_STATES = TypeAdapter(list[State])
_ACTION_ORDER = ContextVar[int | None]("action_order", default=None)


class _Worker:
    def __init__(self, channel: socket.socket) -> None:
        self._channel, self._plugin, self._loop = channel, Plugin(), asyncio.new_event_loop()
        self._tasks: set[asyncio.Task[None]] = set()
        self._readings: dict[int, asyncio.Future[object]] = {}
        self._ids = count()

    def run(self) -> None:
        """The import comes before the loop runs, so that it may call `asyncio.run`."""
        orders = map(Order.model_validate_json, self._channel.makefile("rb"))
        first = next(orders)
        threading.Thread(target=self._listen, args=(orders,), daemon=True).start()
        try:
            self._plugin = _load(first.name)
            report = Report(order=first.id, ending=Ending.DONE, text=_manifest(self._plugin).model_dump_json())
        except BaseException as error:  # noqa: BLE001
            report = Report(order=first.id, ending=Ending.RAISED, text=_cause(error))
        self._plugin._read = self._read
        self._channel.sendall(line(report))
        self._loop.run_forever()

    def _listen(self, orders: Iterator[Order]) -> None:
        """On a thread, so that even a plugin that blocks ends with a hub that was killed."""
        try:
            for order in orders:
                self._loop.call_soon_threadsafe(self._take, order)
        finally:
            os._exit(0)

    def _take(self, order: Order) -> None:
        if order.verb is not Verb.STATES:
            self._tasks.add(task := self._loop.create_task(self._see_through(order)))
            task.add_done_callback(self._tasks.discard)
        elif not (waiting := self._readings.pop(order.id)).done():
            waiting.set_result(order.payload)

    async def _see_through(self, order: Order) -> None:
        limit = asyncio.timeout(order.timeout_s)
        try:
            async with limit:
                ending, text = await self._obey(order)
        except BaseException as error:  # noqa: BLE001
            late = Ending.UNKNOWN, f"it took longer than {order.timeout_s:g} s"
            ending, text = late if limit.expired() else (Ending.RAISED, _cause(error))
        fit = text[:LONGEST_TEXT_CHARS].encode(errors="replace").decode()
        self._channel.sendall(line(Report(order=order.id, ending=ending, text=fit)))

    async def _obey(self, order: Order) -> tuple[Ending, str]:
        if order.verb is Verb.ACTION:
            return await self._perform(order)
        if order.verb is Verb.EVENT:
            await self._handle(_ADAPTERS[order.name].validate_python(order.payload))
        else:
            for hook in self._plugin._hooks[order.name]:
                await hook()
        return Ending.DONE, ""

    async def _perform(self, order: Order) -> tuple[Ending, str]:
        action = self._plugin._actions[order.name]
        try:
            request = action.request.model_validate_json(json.dumps(order.payload))
        except ValidationError:
            return Ending.INVALID, ""
        _ACTION_ORDER.set(order.id)
        try:
            return Ending.DONE, str(await action.perform(request, order.caller) or "")
        except ActionError as error:
            return Ending.DECLINED, str(error)

    async def _handle(self, event: Event) -> None:
        """A handler that raises does not keep the event from the others."""
        handlers = (handler(event) for kind, handler in self._plugin._handlers if isinstance(event, kind))
        for result in await asyncio.gather(*handlers, return_exceptions=True):
            if isinstance(result, BaseException):
                raise result

    async def _read(self, domain: str) -> list[State]:
        reading = Reading(id=next(self._ids), domain=domain, action_order=_ACTION_ORDER.get())
        waiting = self._readings[reading.id] = self._loop.create_future()
        self._channel.sendall(line(reading))
        if (states := await waiting) is None:
            raise ConnectionError("Home Assistant is not connected.")
        return _STATES.validate_python(states)


def _load(source: str) -> Plugin:
    """`source` is a file's absolute path, or an entry point's `module:name`."""
    path = Path(source)
    if path.is_absolute():
        # Compiled files are matched by size and the second of the last change, and so can outlive a quick edit.
        sys.dont_write_bytecode = True
        # Last, so that a plugin named calendar.py hides no module of Python's.
        sys.path.append(str(path.parent))
        spec = importlib.util.spec_from_file_location("agenthub_plugin", path)
        assert spec
        assert spec.loader
        sys.modules[spec.name] = found = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(found)
    else:
        found = pkgutil.resolve_name(source)
    if not isinstance(plugin := getattr(found, "plugin", found), Plugin):
        raise TypeError("it must set `plugin = Plugin()`, with Plugin from agenthub.plugin")
    return plugin


def _manifest(plugin: Plugin) -> Manifest:
    actions = {
        name: DeclaredAction(
            description=inspect.cleandoc(one.perform.__doc__ or one.request.__doc__ or ""),
            request_schema=one.request.model_json_schema(),
            effects=one.effects,
            risky=one.risky,
            sentences={
                sentence: request.model_dump(mode="json", by_alias=True, exclude_unset=True)
                for sentence, request in one.sentences.items()
            },
        )
        for name, one in plugin._actions.items()
    }
    wanted = tuple(kind for kind, _ in plugin._handlers)
    return Manifest(
        description=plugin._description,
        version=str(plugin._version),
        actions=actions,
        agents={name: DeclaredAgent.model_validate(one) for name, one in plugin._agents.items()},
        events=tuple(name for name, event in _EVENTS.items() if issubclass(event, wanted)),
    )


def _cause(error: BaseException) -> str:
    """Put the traceback in the log, and give one line that says what went wrong and where."""
    with suppress(OSError):
        print("".join(traceback.format_exception(error)), file=sys.stderr, end="")
    frames = traceback.extract_tb(error.__traceback__)
    own = [one for one in frames if not one.filename.startswith(("<", str(Path(__file__).parent.parent) + os.sep))]
    where = f" ({Path(own[0].filename).name}, line {own[0].lineno})" if own else ""
    return f"{type(error).__name__}: {error}".removesuffix(": ") + where


def main() -> None:
    descriptor, folder = sys.argv[1:]
    os.chdir(folder)
    logging.basicConfig(level=logging.INFO, format="%(levelname)s %(message)s")
    channel = socket.socket(fileno=int(descriptor))
    channel.set_inheritable(False)
    try:
        _Worker(channel).run()
    finally:
        # Python would first wait for the plugin's threads.
        traceback.print_exc()
        os._exit(1)


if __name__ == "__main__":
    main()
