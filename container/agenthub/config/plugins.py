"""The switch and the time limits of each plugin."""

from pydantic import Field

from agenthub.core.plan import Model

PLUGIN_ACTIONS = "plugin."
PLUGIN_AGENTS = "plugin-"


class PluginConfig(Model):
    enabled: bool = False
    timeout_s: float = Field(default=10, gt=0, le=60, description="For one action, and for handling one event")
    start_timeout_s: float = Field(default=30, gt=0, le=600, description="For its import, and for its start hooks")


def plugin_action(plugin: str, action: str) -> str:
    return f"{PLUGIN_ACTIONS}{plugin}.{action}"
