"""The built-in agents, and the domains that each looks after."""

GENERAL_AGENT = "general-agent"

_DOMAINS = {
    "light-agent": ("light", "switch"),
    "climate-agent": ("climate", "weather", "fan", "humidifier", "water_heater"),
    "cover-agent": ("cover", "valve"),
    "media-agent": ("media_player", "remote"),
    "vacuum-agent": ("vacuum", "lawn_mower"),
    "scene-agent": ("scene",),
    "automation-agent": ("automation", "script"),
    "security-agent": ("lock", "alarm_control_panel", "siren"),
    "lists-agent": ("todo",),
}


def agent_for(domain: str) -> str:
    return next((agent for agent, domains in _DOMAINS.items() if domain in domains), GENERAL_AGENT)
