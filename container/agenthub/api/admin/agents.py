"""Agents, built in or not, and their prompts."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from agenthub.api.admin.typed import LOWER, Clearable
from agenthub.api.admin.wire import Body, Done, View, admin
from agenthub.api.catalogue import Route
from agenthub.config.agents import CUSTOM_PREFIX, Agent, McpTool
from agenthub.config.live import LiveConfig
from agenthub.runs.agents.prompts import preamble
from agenthub.runs.direct.agents import AgentEditor
from agenthub.skills.titles import Titled, titled_actions


class AgentFields(Body):
    """Null puts a field back to its default."""

    echoed = ("agent_id", "name", "is_custom", "effective_model", "updated_at", "status")
    enabled: bool | None = None
    description: str | None = None
    model: Clearable = Field(default=None, description="Null follows the default model")
    timeout: float | None = Field(default=None, description="Seconds")
    max_iterations: int | None = None
    temperature: float | None = None
    max_tokens: int | None = None
    reasoning_effort: Annotated[Clearable, LOWER] = None
    actions: list[str] | None = None
    examples: list[str] | None = None
    intent_patterns: list[str] | None = None
    prompt: str | None = None
    mcp_tools: list[McpTool] | None = None


class AgentView(View):
    agent_id: str
    name: str
    is_custom: bool
    enabled: bool
    description: str
    model: str | None
    effective_model: str | None
    timeout: float
    max_iterations: int
    temperature: float
    max_tokens: int
    reasoning_effort: str | None
    actions: tuple[str, ...]
    examples: tuple[str, ...]
    intent_patterns: tuple[str, ...]
    prompt: str
    mcp_tools: tuple[McpTool, ...]
    updated_at: datetime | None


class AgentSaved(AgentView, Done):
    pass


class AgentList(View):
    agents: list[AgentView]


class PromptView(View):
    agent_id: str
    filename: None = Field(default=None, description="Prompts are kept in the config, and not in files")
    content: str = Field(description="The agent's own words, or the compiled prompt while it has none")
    compiled: str = Field(description="The whole system prompt")


class PromptText(Body):
    echoed = ("agent_id", "filename", "compiled")
    content: str


def agent_routes(editor: AgentEditor, live: LiveConfig) -> list[Route]:
    async def views(*agents: Agent) -> list[AgentView]:
        dates = await live.dates(("agents", agent.id) for agent in agents)
        default = editor.lineup().orchestrator.models.default
        return [_view(agent, default, dates["agents", agent.id].updated_at) for agent in agents]

    async def list_agents() -> AgentList:
        """Every agent, enabled or not."""
        return AgentList(agents=await views(*editor.agents.values()))

    async def get_agent(agent_id: str) -> AgentView:
        """One agent."""
        return (await views(editor.agent(agent_id)))[0]

    async def put_agent(agent_id: str, body: AgentFields) -> AgentSaved:
        """Change the fields that are sent."""
        fields = {"timeout_s" if field == "timeout" else field: value for field, value in body.given().items()}
        (view,) = await views(await editor.change(agent_id, fields, {"timeout_s": "timeout"}))
        return AgentSaved(**dict(view))

    async def get_prompt(agent_id: str) -> PromptView:
        """What an agent's model is told."""
        agent = editor.agent(agent_id)
        compiled = f"{preamble(live.config)}\n{agent.prompt}".strip()
        return PromptView(agent_id=agent.id, content=agent.prompt or compiled, compiled=compiled)

    async def put_prompt(agent_id: str, body: PromptText) -> Done:
        """Set the agent's own words. They follow the fixed rules, which cannot be changed."""
        own = body.content.replace("\r\n", "\n").removeprefix(preamble(live.config)).strip()
        await editor.change(agent_id, {"prompt": own or None}, {"prompt": "content"})
        return Done()

    async def list_actions() -> list[Titled]:
        """The actions that an agent can be given, in words."""
        return [*titled_actions(editor.registry)]

    return [
        admin("GET", "/actions", list_actions),
        admin("GET", "/agents", list_agents),
        admin("GET", "/agents/{agent_id}", get_agent),
        admin("PUT", "/agents/{agent_id}", put_agent),
        admin("GET", "/agents/{agent_id}/prompt", get_prompt),
        admin("PUT", "/agents/{agent_id}/prompt", put_prompt),
    ]


def _view(agent: Agent, default_model: str | None, updated_at: datetime | None) -> AgentView:
    name = agent.id.removeprefix(CUSTOM_PREFIX).removesuffix("-agent").replace("-", " ").capitalize()
    derived = {"agent_id": agent.id, "name": name, "is_custom": agent.is_custom, "timeout": agent.timeout_s}
    return AgentView.model_validate(
        dict(agent) | derived | {"effective_model": agent.model or default_model, "updated_at": updated_at}
    )
