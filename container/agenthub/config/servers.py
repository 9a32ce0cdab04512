"""Changes to the MCP servers, and to which agents have their tools."""

import re
import shlex
from collections.abc import Mapping, Sequence
from urllib.parse import urlsplit

from agenthub.config.agents import BUILT_IN_SERVERS, McpTool
from agenthub.config.document import Config
from agenthub.config.live import Update
from agenthub.config.models import McpServerConfig
from agenthub.config.versions import Edit, Place
from agenthub.core.errors import InvalidInputError, NotFoundError
from agenthub.core.logs import REDACTED


def server_named(name: str, config: Config) -> McpServerConfig:
    if (server := config.mcp_servers.get(name)) is None:
        raise NotFoundError("There is no such MCP server.")
    return server


def saving_server(
    name: str,
    fields: Mapping[str, object],
    config: Config,
    *,
    variables: Mapping[str, str] | None,
    headers: Mapping[str, str] | None,
) -> Update:
    """Add a server or change one. Variables and headers become secrets; None keeps the stored ones."""
    before = config.mcp_servers.get(name)
    merged = (before.model_dump() if before else {}) | dict(fields)
    if before and merged["command_or_url"] == shown_address(before):
        merged["command_or_url"] = before.command_or_url
    merged["command_or_url"] = _address(str(merged["command_or_url"]), is_command=merged["transport"] == "stdio")
    secrets: dict[str, str | None] = {}
    for sort, wire, values in (("env", "env_vars", variables), ("header", "headers", headers)):
        if values is None:
            continue
        if values and (sort == "env") != (merged["transport"] == "stdio"):
            raise InvalidInputError(f"{wire}: a server over {merged['transport']} takes none")
        if not all(re.fullmatch(r"[\w-]+", key, re.ASCII) and "\0" not in value for key, value in values.items()):
            raise InvalidInputError(f"{wire}: a name may hold only letters, digits, - and _")
        prefix = f"mcp.{name}.{sort}."
        secrets |= dict.fromkeys(one for one in (before.secret_names if before else ()) if one.startswith(prefix))
        secrets |= {prefix + key: value for key, value in values.items()}
        merged[f"{sort}_secrets"] = {key: prefix + key for key in values}
    return Update({("mcp_servers", name): merged}, secrets)


def removing_server(name: str, config: Config) -> Update:
    """Its assignments go too, or a later server of that name would inherit them."""
    own = [one for one in server_named(name, config).secret_names if one.startswith(f"mcp.{name}.")]
    changes: dict[Place, object] = {("mcp_servers", name): Edit.REMOVE}
    for key, agent in config.agents.items():
        if agent.mcp_tools:
            changes["agents", key, "mcp_tools"] = [one for one in agent.mcp_tools if one.server_name != name]
    if config.briefing.news_tool.startswith(f"mcp.{name}."):
        changes |= {"briefing.news_tool": Edit.REMOVE, "briefing.sources.news": False}
    return Update(changes, dict.fromkeys(own))


def check_servers(tools: Sequence[McpTool], config: Config) -> None:
    for tool in tools:
        if tool.server_name not in config.mcp_servers and tool.server_name not in BUILT_IN_SERVERS:
            raise InvalidInputError(f"server_name: there is no MCP server called {tool.server_name}")


def shown_address(server: McpServerConfig) -> str:
    """Some services put the key into the address."""
    if server.transport == "stdio":
        return server.command_or_url
    address = re.sub(r"(?<=://)[^/]*@", f"{REDACTED}@", server.command_or_url)
    return re.sub(r"([?&][^=&]*=)[^&]*", rf"\1{REDACTED}", address)


def _address(typed: str, *, is_command: bool) -> str:
    try:
        if is_command:
            fits = bool(shlex.split(typed)) and "\0" not in typed
        else:
            parts = urlsplit(typed := typed if "://" in typed else f"http://{typed}")
            fits = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and " " not in typed
    except ValueError as error:
        raise InvalidInputError(f"command_or_url: {error}") from error
    if not fits:
        raise InvalidInputError(f"command_or_url: must be {'a command' if is_command else 'an http or https address'}")
    return typed
