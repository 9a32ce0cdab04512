"""Constants."""

from typing import Final

DOMAIN: Final = "ha_agenthub"
SATELLITE: Final = "assist_satellite"
DEFAULT_NAME: Final = "HA-AgentHub"
DEFAULT_URL: Final = "http://localhost:8080"

CONF_TIMEOUT: Final = "ws_receive_timeout"
DEFAULT_TIMEOUT_S: Final = 120
CONF_WEBHOOK: Final = "webhook"
"""The form's switch. What is stored is the webhook's id, or none."""

FILLER_TOOL: Final = "wait_for_hub"
"""The name of the tool call that follows a filler in the chat log. It runs nothing."""
