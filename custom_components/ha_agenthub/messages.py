"""The integration's own messages, for a person who hears or reads a reply."""

from homeassistant.const import MATCH_ALL
from homeassistant.core import HomeAssistant
from homeassistant.helpers import translation

from .const import DOMAIN


async def message_of(hass: HomeAssistant, key: str, language: str) -> str:
    """Use the turn's language, which need not be Home Assistant's."""
    language = hass.config.language if language == MATCH_ALL else language
    base = language.replace("_", "-").partition("-")[0].lower()
    messages = await translation.async_get_translations(hass, base, "exceptions", {DOMAIN})
    return messages[f"component.{DOMAIN}.exceptions.{key}.message"]
