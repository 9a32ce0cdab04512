"""The agents that one can chat with."""

from agenthub import __version__
from agenthub.api.catalogue import Route
from agenthub.api.chat.views import agent_name
from agenthub.api.chat.wire import View, route
from agenthub.chat.conversations import Conversations
from agenthub.chat.feedback import LONGEST_COMMENT, REASONS
from agenthub.chat.records import ORCHESTRATOR, Data
from agenthub.config.agents import Agent
from agenthub.runs.turns import Lineup

MOST_STARTERS = 4
_OF_THE_ORCHESTRATOR = "Everything that the hub can do. It chooses the agents for each message."
_STARTERS = ("Which lights are on?", "What time is it?", "Set a timer for ten minutes")


class AgentView(View):
    id: str
    name: str
    description: str
    version: str
    capabilities: Data
    metadata: Data


class AgentList(View):
    agents: list[AgentView]


def agent_routes(conversations: Conversations) -> list[Route]:
    async def list_agents() -> AgentList:
        """The orchestrator, and then each enabled agent."""
        lineup = conversations.turns.lineup
        return AgentList(agents=[await _view(one, lineup) for one in (None, *lineup.agents.by_id.values())])

    async def get_agent(agent_id: str) -> AgentView:
        """One agent."""
        return await _view(conversations.agent(agent_id), conversations.turns.lineup)

    return [route("GET", "/agents", list_agents), route("GET", "/agents/{agent_id}", get_agent)]


async def _view(agent: Agent | None, lineup: Lineup) -> AgentView:
    has_model = lineup.orchestrator.models.has(agent.model) if agent else lineup.orchestrator.is_available
    chat = lineup.config.chat
    files, sees = lineup.config.files, await lineup.orchestrator.models.takes_images(agent.model if agent else None)
    limits: Data = {"maxFiles": files.max_files, "maxFileSize": files.max_file_bytes, "acceptsImages": sees}
    attachments: Data = limits | {"enabled": files.attachments, "retentionDays": files.retention_days}
    attachments["allowedMimeTypes"] = [*files.allowed_types]
    experience: Data = {
        "messageActions": {"copy": True, "regenerate": chat.allow_regenerate, "edit": chat.allow_edit},
        "history": {"rename": chat.allow_rename, "pin": chat.allow_pin, "bulkDelete": chat.allow_bulk_delete},
        "feedback": {
            "enabled": chat.allow_feedback,
            "comments": True,
            "reasons": [*REASONS],
            "maxCommentLength": LONGEST_COMMENT,
        },
        "export": {
            "enabled": files.export,
            "includeTools": files.export_tools,
            "formats": ["md", "json", "html", "pdf"],
        },
        "titles": False,
    }
    # An agent's examples are mostly beyond the parser.
    starters = _STARTERS if agent is None else agent.examples[:MOST_STARTERS] if has_model else ()
    return AgentView(
        id=agent.id if agent else ORCHESTRATOR,
        name=agent_name(agent.id if agent else ORCHESTRATOR),
        description=agent.description if agent else _OF_THE_ORCHESTRATOR,
        version=__version__,
        capabilities={"toolApproval": True, "askUser": True, "clientTools": has_model, "attachments": attachments},
        metadata={
            "welcome": f"Ask me about {agent.description}." if agent and not agent.is_custom else "How can I help?",
            "starters": [*starters],
            "hasModel": has_model,
            "enableFileUpload": files.attachments,
            "allowedFileTypes": [*files.allowed_types],
            **limits,
            "experience": experience,
        },
    )
