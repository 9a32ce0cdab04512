"""Agents that the household has made."""

from dataclasses import asdict
from datetime import datetime

from agenthub.api.admin.typed import Clearable
from agenthub.api.admin.wire import Body, Done, View, admin
from agenthub.api.catalogue import Route
from agenthub.config.agents import CUSTOM_PREFIX, Agent, McpTool, slug_of
from agenthub.config.limits import VisibilityRule
from agenthub.config.live import LiveConfig
from agenthub.core.errors import InvalidInputError
from agenthub.runs.direct.agents import AgentEditor

_WIRE_NAMES = {"prompt": "system_prompt", "model": "model_override", "visibility": "entity_visibility"}
_FIELDS = {wire: field for field, wire in _WIRE_NAMES.items()}


class CustomFields(Body):
    echoed = ("agent_id", "created_at", "updated_at", "status")
    name: str | None = None
    enabled: bool | None = None
    description: str | None = None
    system_prompt: str | None = None
    model_override: Clearable = None
    mcp_tools: list[McpTool] | None = None
    entity_visibility: list[VisibilityRule] | None = None
    intent_patterns: list[str] | None = None
    examples: list[str] | None = None
    actions: list[str] | None = None

    def fields(self) -> dict[str, object]:
        return {_FIELDS.get(wire, wire): value for wire, value in self.given().items() if wire != "name"}


class NewCustomAgent(CustomFields):
    name: str


class CustomAgent(View):
    name: str
    agent_id: str
    enabled: bool
    description: str
    system_prompt: str
    model_override: str | None
    mcp_tools: tuple[McpTool, ...]
    entity_visibility: tuple[VisibilityRule, ...]
    intent_patterns: tuple[str, ...]
    examples: tuple[str, ...]
    actions: tuple[str, ...]
    created_at: datetime | None
    updated_at: datetime | None


def custom_agent_routes(editor: AgentEditor, live: LiveConfig) -> list[Route]:
    async def views(*agents: Agent) -> list[CustomAgent]:
        dates = await live.dates(("agents", agent.id) for agent in agents)
        return [
            CustomAgent.model_validate(
                {_WIRE_NAMES.get(field, field): value for field, value in agent}
                | {"name": agent.id.removeprefix(CUSTOM_PREFIX), "agent_id": agent.id}
                | asdict(dates["agents", agent.id])
            )
            for agent in agents
        ]

    async def list_custom() -> list[CustomAgent]:
        """Every custom agent."""
        return await views(*(editor.agent(key) for key in live.config.agents if key.startswith(CUSTOM_PREFIX)))

    async def create(body: NewCustomAgent) -> CustomAgent:
        """Add an agent. Its id is `custom-` and its name as a slug."""
        return (await views(await editor.create(body.name, body.fields(), _WIRE_NAMES)))[0]

    async def get_custom(name: str) -> CustomAgent:
        """One custom agent."""
        return (await views(editor.custom(name)))[0]

    async def put_custom(name: str, body: CustomFields) -> CustomAgent:
        """Change the fields that are sent."""
        agent = editor.custom(name)
        if body.name and agent.id != CUSTOM_PREFIX + slug_of(body.name):
            raise InvalidInputError("name: cannot be changed. Create an agent with the new name.")
        return (await views(await editor.change(agent.id, body.fields(), _WIRE_NAMES)))[0]

    async def delete_custom(name: str) -> Done:
        """Remove an agent, with its tools and its rules."""
        await editor.remove(name)
        return Done()

    return [
        admin("GET", "/custom-agents", list_custom),
        admin("POST", "/custom-agents", create),
        admin("GET", "/custom-agents/{name}", get_custom),
        admin("PUT", "/custom-agents/{name}", put_custom),
        admin("DELETE", "/custom-agents/{name}", delete_custom),
    ]
