"""An administrator's changes to the agents, checked against what the running hub has."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from pydantic import ValidationError

from agenthub.actions.definition import Registry
from agenthub.actions.visibility import Rules, tidied
from agenthub.config.agents import CUSTOM_PREFIX, GENERAL_AGENT, Agent, AgentSettings, McpTool, slug_of
from agenthub.config.document import Config, explain
from agenthub.config.live import LiveConfig, Update
from agenthub.config.servers import check_servers
from agenthub.config.settings import renamed
from agenthub.config.versions import Edit
from agenthub.core.errors import ConflictError, InvalidInputError, NotFoundError
from agenthub.home.link import HomeLink
from agenthub.runs.turns import Lineup

_INHERITED = {"model", "timeout_s", "temperature", "max_tokens", "reasoning_effort"}
"""What a new custom agent takes over, where it has been set for the general agent."""


@dataclass(frozen=True)
class AgentEditor:
    live: LiveConfig
    lineup: Callable[[], Lineup]
    registry: Registry
    link: HomeLink

    @property
    def agents(self) -> Mapping[str, Agent]:
        return self.lineup().agents.all

    def agent(self, agent_id: str) -> Agent:
        if (agent := self.agents.get(agent_id.strip().lower())) is None:
            raise NotFoundError(f"There is no such agent. There are: {', '.join(self.agents)}.")
        return agent

    def custom(self, name: str) -> Agent:
        """Find a custom agent by its name or its id."""
        for key in (CUSTOM_PREFIX + (slug := slug_of(name)), slug):
            if key.startswith(CUSTOM_PREFIX) and key in self.live.config.agents:
                return self.agent(key)
        raise NotFoundError("There is no such custom agent.")

    async def create(self, name: str, fields: Mapping[str, object], names: Mapping[str, str]) -> Agent:
        key = CUSTOM_PREFIX + slug_of(name)

        def edit(config: Config) -> Update:
            if key in self.agents:
                raise ConflictError(f"name: the agent {key} exists already")
            general = config.agents.get(GENERAL_AGENT, AgentSettings()).model_dump(include=_INHERITED)
            given = {field: value for field, value in fields.items() if value is not None}
            return Update({("agents", key): general | self._checked(given, names, config)})

        await self.live.change(edit)
        return self.agent(key)

    async def change(
        self, agent_id: str, fields: Mapping[str, object], names: Mapping[str, str] | None = None
    ) -> Agent:
        """None puts a field back to its default. `names` are the caller's own for fields, to use in a refusal."""

        def edit(config: Config) -> Update:
            key, checked = self.agent(agent_id).id, self._checked(fields, names or {}, config)
            return Update({("agents", key, field): value for field, value in checked.items()})

        await self.live.change(edit)
        return self.agent(agent_id)

    async def remove(self, name: str) -> None:
        await self.live.change(lambda _: Update({("agents", self.custom(name).id): Edit.REMOVE}))

    async def reassign(self, agent_id: str, change: Callable[[Sequence[McpTool]], Sequence[McpTool]]) -> None:
        def edit(config: Config) -> Update:
            agent = self.agent(agent_id)
            tools = list(dict.fromkeys(change(agent.mcp_tools)))
            check_servers([tool for tool in tools if tool not in agent.mcp_tools], config)
            return Update({("agents", agent.id, "mcp_tools"): tools})

        await self.live.change(edit)

    async def share(self, agent_ids: Collection[str], rules_of: Callable[[Agent, bool], Rules]) -> None:
        """Give something to exactly these agents. `rules_of` is told whether an agent is one of them."""

        def edit(_: Config) -> Update:
            if unknown := [key for key in agent_ids if key not in self.agents]:
                raise InvalidInputError(f"agent_ids: there is no agent {', '.join(unknown)}")
            rules = {key: rules_of(agent, key in agent_ids) for key, agent in self.agents.items()}
            changed = {key: new for key, new in rules.items() if new != self.agents[key].visibility}
            return Update({("agents", key, "visibility"): new for key, new in changed.items()})

        await self.live.change(edit)

    def _checked(self, fields: Mapping[str, object], names: Mapping[str, str], config: Config) -> dict[str, object]:
        try:
            settings = AgentSettings.model_validate(fields)
        except ValidationError as error:
            raise InvalidInputError(renamed(explain(error), names)) from error
        if unknown := self.registry.unknown(settings.actions or ()):
            raise InvalidInputError(f"actions: there is no action {', '.join(unknown)}")
        check_servers(settings.mcp_tools or (), config)
        if settings.visibility:
            settings = settings.model_copy(update={"visibility": tidied(settings.visibility, self.link.index)})
        return settings.model_dump(include=set(fields))
