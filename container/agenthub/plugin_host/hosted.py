"""One enabled plugin: starts it, starts it again after a crash, hands it events, and notes what goes wrong."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path

from pydantic import JsonValue

from agenthub.actions.definition import Registry
from agenthub.actions.situation import Situation
from agenthub.config.agents import Agent
from agenthub.config.plugins import PluginConfig, plugin_action
from agenthub.core.clock import Clock
from agenthub.plugin import Event
from agenthub.plugin_host.actions import PluginAction, declared_agents
from agenthub.plugin_host.discovery import discover
from agenthub.plugin_host.events import caller_of
from agenthub.plugin_host.process import Process, Read, spawned
from agenthub.plugin_host.protocol import Ending, Manifest, Report, Verb

_LOGGER = logging.getLogger(__name__)

STOP_TIMEOUT_S = 2
FIRST_RESTART_S, LONGEST_RESTART_S = 0.25, 300
MOST_WAITING_EVENTS = 1000
_FAULTS = (Ending.RAISED, Ending.UNKNOWN)


class Status(StrEnum):
    DISABLED = auto()
    STARTING = auto()
    RUNNING = auto()
    FAILED = auto()


@dataclass(frozen=True, kw_only=True)
class Surroundings:
    """What all plugins share."""

    data_dir: Path
    registry: Registry
    read: Read
    clock: Clock
    agents_changed: Callable[[], None]

    async def discover(self) -> dict[str, str]:
        return await asyncio.to_thread(discover, self.data_dir / "plugins")


class Hosted:
    def __init__(self, name: str, config: PluginConfig, around: Surroundings) -> None:
        self.name, self.config, self.status = name, config, Status.STARTING
        self.manifest, self.agents = Manifest(), tuple[Agent, ...]()
        self.failures = 0
        self.last_failure: tuple[float, str] | None = None
        self.settled = asyncio.Event()
        """Set once its first start has succeeded or failed."""
        self._around, self._log = around, logging.getLogger(f"agenthub.plugins.{name}")
        self._process: Process | None = None
        self._events = asyncio.Queue[Event](MOST_WAITING_EVENTS)
        self._task = asyncio.create_task(self._keep_running(), name=f"plugin {name}")

    def tell(self, event: Event) -> None:
        if type(event).__name__ in self.manifest.events:
            # That it cannot keep up is already on record, as the timeouts of its handlers.
            with suppress(asyncio.QueueFull):
                self._events.put_nowait(event)

    async def stop(self) -> None:
        if self._process:
            timeout_s = min(self.config.timeout_s, STOP_TIMEOUT_S)
            self._note("Its stop hook", await self._process.ask(Verb.HOOK, "stop", timeout_s))
        self._task.cancel()
        await asyncio.wait([self._task])
        self._around.registry.replace_all(plugin_action(self.name, ""), ())
        self.settled.set()

    async def _keep_running(self) -> None:
        """One that never started waits for an admin. One that did is started again, ever more slowly."""
        delay_s, has_run, loop = FIRST_RESTART_S, False, asyncio.get_running_loop()
        while True:
            began = loop.time()
            try:
                await self._run()
                has_run = True
            except (OSError, ValueError) as error:
                self._fail(f"It could not start: {error}")
            except Exception:
                _LOGGER.exception("Running the plugin %s failed", self.name)
                self._fail("The hub could not run it. The log has the details.")
            self.status = Status.FAILED
            self.settled.set()
            if not has_run:
                return
            delay_s = FIRST_RESTART_S if loop.time() - began > LONGEST_RESTART_S else delay_s
            await asyncio.sleep(delay_s)
            delay_s = min(delay_s * 2, LONGEST_RESTART_S)

    async def _run(self) -> None:
        """Run until its process ends. Raise ValueError or OSError if it does not start."""
        source = (await self._around.discover()).get(self.name)
        if source is None:
            raise ValueError("there is no such file in the plugins folder, and no such entry point")
        folder = self._around.data_dir / "plugin-data" / self.name
        await asyncio.to_thread(folder.mkdir, parents=True, exist_ok=True)
        async with spawned(folder, self._around.read, self._log) as process:
            await self._start(process, source)
            self._process, self.status, failures = process, Status.RUNNING, self.failures
            self.settled.set()
            telling = asyncio.create_task(self._keep_telling(process))
            try:
                cause = await asyncio.shield(process.ended)
            finally:
                self._process = None
                telling.cancel()
                await asyncio.wait([telling])
            self.status = Status.FAILED
            # What was cut off has told of it better.
            if self.failures == failures or not (self.last_failure and self.last_failure[1].endswith(cause)):
                self._fail(f"It stopped: {cause}")

    async def _start(self, process: Process, source: str) -> None:
        loaded = await process.ask(Verb.LOAD, source, self.config.start_timeout_s)
        if loaded.ending is not Ending.DONE:
            raise ValueError(f"its import failed: {loaded.text}")
        manifest = Manifest.model_validate_json(loaded.text)
        agents = tuple(declared_agents(self.name, manifest))
        actions = [
            PluginAction(self.name, name, declared, self._perform, lambda: self._process is not None)
            for name, declared in manifest.actions.items()
        ]
        started = await process.ask(Verb.HOOK, "start", self.config.start_timeout_s)
        if started.ending is not Ending.DONE:
            raise ValueError(f"its start hook failed: {started.text}")
        self._around.registry.replace_all(plugin_action(self.name, ""), actions)
        self.manifest, before, self.agents = manifest, self.agents, agents
        if agents != before:
            self._around.agents_changed()

    async def _keep_telling(self, process: Process) -> None:
        while not process.ended.done():
            event = await self._events.get()
            name = type(event).__name__
            report = await process.ask(Verb.EVENT, name, self.config.timeout_s, event)
            self._note(f"Its handler of {name}", report)

    async def _perform(self, name: str, arguments: Mapping[str, JsonValue], situation: Situation) -> Report:
        if self._process is None:
            return Report(ending=Ending.UNREACHABLE)
        on_behalf = caller_of(situation.origin), situation.grant
        report = await self._process.ask(Verb.ACTION, name, self.config.timeout_s, arguments, on_behalf)
        self._note(f"Its action {name}", report)
        return report

    def _note(self, what: str, report: Report) -> None:
        if report.ending in _FAULTS:
            self._fail(f"{what} failed: {report.text}")

    def _fail(self, cause: str) -> None:
        self.failures, self.last_failure = self.failures + 1, (self._around.clock(), cause)
        self._log.warning("%s", cause)
