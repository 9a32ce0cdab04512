"""The HA-AgentHub hub: turns sentences into checked changes in Home Assistant."""

__version__ = "0.1.0"
