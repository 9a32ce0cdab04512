"""How each part of the hub fares now."""

import sqlite3
import time
from dataclasses import dataclass, field
from enum import StrEnum

from agenthub import __version__
from agenthub.core.errors import StorageError
from agenthub.core.plan import Model
from agenthub.home.link import HomeLink
from agenthub.insights.caching import count_entries
from agenthub.runs.agents.cache import Tier, is_on
from agenthub.runs.turns import Turns
from agenthub.schedule.book import Schedule
from agenthub.skills.mcp_tools import McpServers
from agenthub.store.database import Database

OVERDUE_S = 60


class State(StrEnum):
    HEALTHY = "healthy"
    WARNING = "warning"
    ERROR = "error"
    DISABLED = "disabled"


class Part(Model):
    status: State = State.HEALTHY
    detail: str | None = None
    """What is wrong."""


class IndexHealth(Part):
    count: int = 0
    exposed: int = 0


class CacheHealth(Part):
    entries: dict[Tier, int] | None = None


class DatabaseHealth(Part):
    size_bytes: int | None = None


class ServerHealth(Part):
    name: str
    connected: bool
    tool_count: int


class ServersHealth(Part):
    total: int
    """Of those that are enabled."""
    connected: int
    servers: list[ServerHealth]


class ModelsHealth(Part):
    default: str | None
    down: dict[str, str]
    """Those that are being left alone, each with its failure."""


class Uptime(Part):
    seconds: int
    version: str = __version__


class QueueHealth(Part):
    running_turns: int
    scheduled: int
    overdue: int


class Health(Model):
    ha_connection: Part
    entity_index: IndexHealth
    cache: CacheHealth
    database: DatabaseHealth
    mcp_servers: ServersHealth
    models: ModelsHealth
    uptime: Uptime
    task_queue: QueueHealth


@dataclass(frozen=True, kw_only=True)
class Status:
    link: HomeLink
    turns: Turns
    schedule: Schedule
    mcp_servers: McpServers
    database: Database
    _started: float = field(default_factory=time.monotonic)

    @property
    def agent_count(self) -> int:
        return len(self.turns.lineup.agents.by_id)

    async def health(self) -> Health:
        cache, database = await self._storage()
        problem = self.link.problem
        return Health(
            ha_connection=Part(status=State.ERROR, detail=problem) if problem else Part(),
            entity_index=self.entities(),
            cache=cache,
            database=database,
            mcp_servers=self.servers(),
            models=self._models(),
            uptime=Uptime(seconds=int(time.monotonic() - self._started)),
            task_queue=self._queue(),
        )

    def entities(self) -> IndexHealth:
        if (index := self.link.index) is None:
            return IndexHealth(status=State.ERROR, detail="The home is not mirrored.")
        if exposed := sum(1 for _ in index.exposed()):
            return IndexHealth(count=len(index), exposed=exposed)
        return IndexHealth(status=State.WARNING, detail="Nothing is exposed to Assist.", count=len(index))

    def servers(self) -> ServersHealth:
        servers = [self._server(name) for name in self.turns.lineup.config.mcp_servers]
        enabled = [one for one in servers if one.status is not State.DISABLED]
        down = [one.name for one in enabled if not one.connected]
        return ServersHealth(
            status=State.WARNING if down else State.HEALTHY,
            detail=f"Not connected: {', '.join(down)}." if down else None,
            total=len(enabled),
            connected=len(enabled) - len(down),
            servers=servers,
        )

    def _server(self, name: str) -> ServerHealth:
        if (server := self.mcp_servers.get(name)) is None:
            return ServerHealth(status=State.DISABLED, name=name, connected=False, tool_count=0)
        if server.is_connected:
            return ServerHealth(name=name, connected=True, tool_count=len(server.tools))
        status, detail = (State.ERROR, server.problem) if server.problem else (State.WARNING, "it is connecting")
        return ServerHealth(status=status, detail=detail, name=name, connected=False, tool_count=0)

    def _models(self) -> ModelsHealth:
        orchestrator = self.turns.lineup.orchestrator
        down = orchestrator.models.down
        return ModelsHealth(
            status=State.WARNING if down else State.HEALTHY if orchestrator.is_available else State.DISABLED,
            detail=f"Failed a moment ago: {', '.join(down)}." if down else None,
            default=orchestrator.models.default,
            down={**down},
        )

    def _queue(self) -> QueueHealth:
        late = self.turns.clock() - OVERDUE_S
        overdue = sum(item.due is not None and item.due < late for item in self.schedule)
        return QueueHealth(
            status=State.WARNING if overdue else State.HEALTHY,
            detail="Some scheduled items are over a minute late." if overdue else None,
            running_turns=self.turns.running,
            scheduled=len(self.schedule),
            overdue=overdue,
        )

    async def _storage(self) -> tuple[CacheHealth, DatabaseHealth]:
        config = self.turns.lineup.config.cache
        status = State.HEALTHY if any(is_on(config, tier) for tier in Tier) else State.DISABLED
        problem = await self.database.problem()

        def read(db: sqlite3.Connection) -> tuple[CacheHealth, DatabaseHealth]:
            (size,) = db.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()
            entries = {tier: count_entries(db, tier) for tier in Tier}
            database = DatabaseHealth(status=State.ERROR if problem else State.HEALTHY, detail=problem, size_bytes=size)
            return CacheHealth(status=status, entries=entries), database

        try:
            return await self.database.scan(read)
        except StorageError as error:
            detail = str(error)
            return CacheHealth(status=State.ERROR, detail=detail), DatabaseHealth(status=State.ERROR, detail=detail)
