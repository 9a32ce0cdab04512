"""Wires the sandbox, scripts, routines and the MCP server."""

from agenthub.api.access import RateLimit
from agenthub.api.catalogue import Route
from agenthub.api.mcp.endpoint import McpEndpoint
from agenthub.api.scripts.evaluation import Evaluating
from agenthub.api.scripts.routines import routine_routes
from agenthub.config.live import LiveConfig
from agenthub.runs.turns import Turns
from agenthub.sandbox.process import Sandbox
from agenthub.scripting.programs import Runner
from agenthub.scripting.routines import Routines
from agenthub.scripting.scripts import Scripts
from agenthub.store.database import Database


class Scripting:
    def __init__(self, turns: Turns, live: LiveConfig, database: Database, rate: RateLimit) -> None:
        self.sandbox, self._rate = Sandbox(), rate
        runner = Runner(self.sandbox, database)
        self.scripts, self.routines = Scripts(turns, runner), Routines(live, turns.registry, runner)
        self.mcp = McpEndpoint(self.scripts, rate)

    def routes(self) -> list[Route]:
        routines = routine_routes(self.routines, self.scripts, self._rate)
        return [*Evaluating(self.scripts, self._rate).routes(), *routines, *self.mcp.routes()]

    async def aclose(self) -> None:
        await self.mcp.aclose()
        await self.sandbox.aclose()
