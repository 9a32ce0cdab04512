"""Agents are data. The built-in ones are in agents.toml, and the config document changes them or adds others."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from typing import Annotated, TypeAlias

from pydantic import AfterValidator, Field

from agenthub.config.limits import Limits, VisibilityRule
from agenthub.config.models import LARGEST, ModelName, ModelsConfig, ReasoningEffort
from agenthub.config.plugins import PLUGIN_ACTIONS, PLUGIN_AGENTS
from agenthub.core.errors import InvalidInputError
from agenthub.core.plan import Model
from agenthub.core.text import fold

GENERAL_AGENT = "general-agent"
LONGEST_SLUG = 63
CUSTOM_PREFIX = "custom-"
BUILT_IN_SERVERS = {"duckduckgo-search": "web.search", "wikipedia-search": "web.wikipedia"}
"""Names by which the hub's own searches can be assigned as if they were MCP servers."""
OUTSIDE_ACTIONS = ("mcp.", PLUGIN_ACTIONS)
_ADDED_ID = re.compile(r"custom-[a-z0-9_-]{1,63}|plugin-[a-z0-9_-]{3,127}")


class McpTool(Model):
    server_name: str
    tool_name: str = Field(default="*", description="One tool, or * for all of the server's")


class AgentSettings(Model):
    """What the config says of one agent. Null leaves a field as it is built in."""

    enabled: bool | None = None
    description: str | None = Field(default=None, max_length=300)
    prompt: str | None = Field(default=None, max_length=20_000)
    model: ModelName | None = None
    timeout_s: float | None = Field(default=None, gt=0, le=LARGEST)
    temperature: float | None = Field(default=None, ge=0, le=2)
    max_tokens: int | None = Field(default=None, ge=16, le=LARGEST)
    max_iterations: int | None = Field(default=None, ge=1, le=20)
    reasoning_effort: ReasoningEffort | None = None
    actions: tuple[str, ...] | None = None
    visibility: tuple[VisibilityRule, ...] | None = None
    examples: tuple[str, ...] | None = None
    intent_patterns: tuple[str, ...] | None = None
    mcp_tools: tuple[McpTool, ...] | None = None


class Agent(Model):
    id: str
    enabled: bool = True
    description: str = ""
    prompt: str = ""
    model: str | None = None
    timeout_s: float = 15
    temperature: float = 0.2
    max_tokens: int = 512
    max_iterations: int = 4
    """How often the model is asked in one turn, at most."""
    reasoning_effort: str | None = None
    actions: tuple[str, ...] = ("state.read",)
    domains: tuple[str, ...] = ()
    """What a built-in agent sees, unless its visibility names domains."""
    visibility: tuple[VisibilityRule, ...] = ()
    examples: tuple[str, ...] = ()
    """Sentences that are meant for it. Routing compares their meaning with a turn's."""
    taught: tuple[str, ...] = ()
    """Those that knowledge bases label with it. Routing compares their words too."""
    intent_patterns: tuple[str, ...] = ()
    """Words and phrases that route a turn to it."""
    mcp_tools: tuple[McpTool, ...] = ()

    @property
    def is_custom(self) -> bool:
        return self.id not in built_in()

    @property
    def limits(self) -> Limits:
        tools = tuple(tool_action(tool.server_name, tool.tool_name) for tool in self.mcp_tools)
        tools += tuple(filter(None, (BUILT_IN_SERVERS.get(tool.server_name) for tool in self.mcp_tools)))
        named = any(rule.rule_type == "domain_include" for rule in self.visibility)
        rules = [VisibilityRule(rule_type="domain_include", rule_value=one) for one in self.domains if not named]
        if self.id == GENERAL_AGENT and not named:
            taken = (domain for agent in built_in().values() for domain in agent.domains)
            rules += [VisibilityRule(rule_type="domain_exclude", rule_value=domain) for domain in taken]
        return Limits(actions=(*self.actions, *tools), visibility=(*rules, *self.visibility))


def tool_action(server: str, tool: str) -> str:
    """Give the name of the action that stands for an MCP server's tool."""
    return f"mcp.{server}.{tool}"


@cache
def built_in() -> Mapping[str, Agent]:
    tables = tomllib.loads(files("agenthub.config").joinpath("agents.toml").read_text(encoding="utf-8"))
    shared = tables.pop("shared_actions")
    return {key: Agent(id=key, **table | {"actions": (*table["actions"], *shared)}) for key, table in tables.items()}


def agents_of(
    settings: Mapping[str, AgentSettings], of_plugins: Iterable[Agent] = (), models: ModelsConfig | None = None
) -> dict[str, Agent]:
    """Give every agent, enabled or not. Settings for that of a plugin wait until the plugin runs."""
    agents = {**built_in(), **{agent.id: agent for agent in of_plugins}}
    for key, changes in settings.items():
        if key.startswith(PLUGIN_AGENTS) and key not in agents:
            continue
        given = {name: value for name, value in changes if value is not None}
        agents[key] = agents.get(key, Agent(id=key)).model_copy(update=given)
    usual = {"timeout_s": models.agent_timeout_s, "max_iterations": models.agent_iterations} if models else {}
    return {
        key: agent.model_copy(update={name: usual[name] for name in usual.keys() - agent.model_fields_set})
        for key, agent in agents.items()
    }


def slug_of(name: str) -> str:
    """Turn a name as it was typed into the end of an id."""
    slug = re.sub(r"[^a-z0-9_-]+", "-", fold(name)).strip("-")
    if not 0 < len(slug) <= LONGEST_SLUG:
        raise InvalidInputError(f"name: must have 1 to {LONGEST_SLUG} Latin letters or digits")
    return slug


def agent_for(domain: str) -> str:
    return next((agent.id for agent in built_in().values() if domain in agent.domains), GENERAL_AGENT)


def _known_id(key: str) -> str:
    if key not in built_in() and not _ADDED_ID.fullmatch(key):
        raise ValueError(f"must be custom-<name> in lower case, a plugin's agent, or one of {', '.join(built_in())}")
    return key


AgentId: TypeAlias = Annotated[str, AfterValidator(_known_id)]
