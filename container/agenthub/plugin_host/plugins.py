"""Keeps the enabled plugins running, and tells of all that there are."""

import asyncio
import logging
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path

from agenthub.actions.definition import Registry
from agenthub.actions.grants import Grant
from agenthub.config.agents import Agent
from agenthub.config.live import LiveConfig
from agenthub.config.plugins import PluginConfig, plugin_action
from agenthub.core.bus import BusEvent
from agenthub.core.clock import Clock
from agenthub.core.errors import HubError, NotFoundError
from agenthub.core.plan import Model
from agenthub.home.link import HomeLink
from agenthub.plugin import State
from agenthub.plugin_host.discovery import name_of
from agenthub.plugin_host.events import for_plugins
from agenthub.plugin_host.hosted import Hosted, Status, Surroundings

_LOGGER = logging.getLogger(__name__)


class PluginInfo(Model):
    """What only its code can tell is empty until it has run."""

    name: str
    source: str | None
    """Its file or entry point. None if it is enabled, and gone."""
    enabled: bool = False
    loaded: bool = False
    status: Status = Status.DISABLED
    description: str = ""
    version: str = ""
    actions: tuple[str, ...] = ()
    agents: tuple[str, ...] = ()
    events: tuple[str, ...] = ()
    failures: int = 0
    """Since it was enabled, or the hub started."""
    error: str | None = None
    error_at: datetime | None = None


class Plugins:
    def __init__(self, data_dir: Path, live: LiveConfig, registry: Registry, link: HomeLink, clock: Clock) -> None:
        self._live, self._link, self._news = live, link, asyncio.Event()
        self._around = Surroundings(
            data_dir=data_dir, registry=registry, read=self._states, clock=clock, agents_changed=self._news.set
        )
        self._hosted: dict[str, Hosted] = {}
        self._stale: set[Hosted] = set()

    @property
    def agents(self) -> list[Agent]:
        return [agent for name in sorted(self._hosted) for agent in self._hosted[name].agents]

    def tell(self, event: BusEvent) -> None:
        for public in for_plugins(event) if self._hosted else ():
            for hosted in self._hosted.values():
                hosted.tell(public)

    async def follow(self, plugins: Mapping[str, PluginConfig]) -> None:
        """Start and stop what differs. This waits for no plugin to start."""
        enabled = {name: config for name, config in plugins.items() if config.enabled}
        await self._stop([name for name, one in self._hosted.items() if name not in enabled or one in self._stale])
        for name, config in enabled.items():
            if name not in self._hosted:
                self._hosted[name] = Hosted(name, config, self._around)
            self._hosted[name].config = config

    async def keep_agents_current(self) -> None:
        """A plugin's agents are known only once it has started, which is after the config was applied."""
        while True:
            await self._news.wait()
            self._news.clear()
            try:
                await self._live.reapply()
            except HubError as error:
                _LOGGER.warning("A plugin's agents could not be added: %s", error)

    async def aclose(self) -> None:
        await self._stop([*self._hosted])

    async def all(self) -> list[PluginInfo]:
        found = await self._around.discover()
        return [self._info(name, found.get(name)) for name in sorted({*found, *self._hosted})]

    async def switch(self, name: str, *, enabled: bool) -> PluginInfo:
        """Enabling loads a plugin anew, and returns once it runs or has failed."""
        name = name_of(name.strip().removesuffix(".py"))
        source = (await self._around.discover()).get(name)
        if source is None and (enabled or name not in self._live.config.plugins):
            raise NotFoundError(f"There is no plugin {name}. Put its file in {self._around.data_dir / 'plugins'}.")
        self._stale.update(filter(None, [self._hosted.get(name)]))
        await self._live.set({("plugins", name, "enabled"): enabled})
        if hosted := self._hosted.get(name):
            await hosted.settled.wait()
            await self._live.reapply()
        return self._info(name, source)

    async def _stop(self, names: Iterable[str]) -> None:
        """Each is let go of only once it has stopped, so that `aclose` finishes what was cancelled here."""
        ending = [self._hosted[name] for name in names]
        await asyncio.gather(*(one.stop() for one in ending))
        for one in ending:
            self._hosted.pop(one.name, None)
            self._stale.discard(one)

    def _info(self, name: str, source: str | None) -> PluginInfo:
        if (hosted := self._hosted.get(name)) is None:
            return PluginInfo(name=name, source=source)
        manifest, failure = hosted.manifest, hosted.last_failure
        return PluginInfo(
            name=name,
            source=source,
            enabled=True,
            loaded=hosted.status is Status.RUNNING,
            status=hosted.status,
            description=manifest.description,
            version=manifest.version,
            actions=tuple(plugin_action(name, one) for one in manifest.actions),
            agents=tuple(one.id for one in hosted.agents),
            events=manifest.events,
            failures=hosted.failures,
            error=failure[1] if failure else None,
            error_at=datetime.fromtimestamp(failure[0], UTC) if failure else None,
        )

    def _states(self, domain: str, grant: Grant) -> list[State] | None:
        if (index := self._link.index) is None:
            return None
        return [
            State(entity_id=one.id, name=one.name, state=one.state, attributes=one.attributes, area_id=one.area_id)
            for one in (index.entities(sorted(index.in_domain(domain))) if domain else index.exposed())
            if grant.allows(one)
        ]
