"""Home Assistant's voice assistants, which it calls pipelines, as far as they concern one hub."""

from homeassistant.components import assist_pipeline
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er

from .const import DOMAIN


def agent_of(hass: HomeAssistant, entry_id: str) -> str | None:
    """Give the conversation entity, unless it is disabled or the home has no pipelines that could use it."""
    registry = er.async_get(hass)
    entity = registry.async_get(registry.async_get_entity_id(Platform.CONVERSATION, DOMAIN, entry_id) or "")
    usable = entity and not entity.disabled and assist_pipeline.DOMAIN in hass.config.components
    return entity.entity_id if entity and usable else None


def using(hass: HomeAssistant, agent_id: str | None) -> list[assist_pipeline.Pipeline]:
    """Give the pipelines whose conversation agent this is."""
    pipelines = assist_pipeline.async_get_pipelines(hass) if agent_id else []
    return [one for one in pipelines if one.conversation_engine == agent_id]
