"""Plugins, and their switches."""

from agenthub.api.admin.wire import View, admin
from agenthub.api.catalogue import Route
from agenthub.plugin_host.plugins import PluginInfo, Plugins


class PluginList(View):
    plugins: list[PluginInfo]


def plugin_routes(plugins: Plugins) -> list[Route]:
    async def list_plugins() -> PluginList:
        """Every plugin that is installed now, with the cause of its latest failure."""
        return PluginList(plugins=await plugins.all())

    async def enable_plugin(name: str) -> PluginInfo:
        """Load a plugin, anew if it is running. The reply waits until it runs or has failed, and says which."""
        return await plugins.switch(name, enabled=True)

    async def disable_plugin(name: str) -> PluginInfo:
        """Stop a plugin, and take its actions and agents away."""
        return await plugins.switch(name, enabled=False)

    return [
        admin("GET", "/plugins", list_plugins),
        admin("POST", "/plugins/{name}/enable", enable_plugin),
        admin("POST", "/plugins/{name}/disable", disable_plugin),
    ]
