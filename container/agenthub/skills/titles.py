"""The actions that an agent can be given, in a household's words."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.resources import files

from agenthub.actions.definition import Registry
from agenthub.config.plugins import PLUGIN_ACTIONS
from agenthub.core.plan import ROUTINE_ACTIONS

_GROUPS: Mapping[str, Mapping[str, str]] = tomllib.loads(
    files("agenthub.skills").joinpath("titles.toml").read_text("utf-8")
)


@dataclass(frozen=True, slots=True)
class Titled:
    name: str
    title: str
    group: str


def titled_actions(registry: Registry) -> Iterator[Titled]:
    """The tools of MCP servers are left out: they are assigned by server."""
    for group, titles in _GROUPS.items():
        yield from (Titled(name, title, group) for name, title in titles.items() if registry.get(name))
    for action in registry:
        if action.name.startswith(PLUGIN_ACTIONS):
            title = action.name.removeprefix(PLUGIN_ACTIONS).replace(".", ": ").replace("_", " ").capitalize()
            yield Titled(action.name, title, "From plugins")
        elif action.name.startswith(ROUTINE_ACTIONS):
            yield Titled(action.name, action.description.removesuffix("."), "Scripts and routines")
