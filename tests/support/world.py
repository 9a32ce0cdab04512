"""Home Assistant, the integration and the hub, joined as in a household."""

from dataclasses import dataclass

from homeassistant.components import conversation
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import Context
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import intent

from tests.support.home import ServedHome
from tests.support.hub import API_KEY, Hub


@dataclass
class Answer:
    speech: str
    response: intent.IntentResponse
    conversation_id: str
    listens: bool
    commanded: dict[str, int]
    """How many commands reached each simulated device during the turn."""


async def add_integration(hass, url, api_key=API_KEY):
    form = await hass.config_entries.flow.async_init("ha_agenthub", context={"source": "user"})
    done = await hass.config_entries.flow.async_configure(form["flow_id"], {"url": url, "api_key": api_key})
    await hass.async_block_till_done()
    return done["result"]


@dataclass
class World:
    home: ServedHome
    hub: Hub
    entry: ConfigEntry

    @property
    def hass(self):
        return self.home.hass

    @property
    def agent_id(self):
        return er.async_get(self.hass).async_get_entity_id("conversation", "ha_agenthub", self.entry.entry_id)

    async def say(self, text, *, room=None, after=None, user=None, **options):
        """Speak to Assist: at the satellite of a `room`, and in the conversation of the answer `after`."""
        devices = self.home.simulated.entities
        before = {key: device.commands for key, device in devices.items()}
        result = await conversation.async_converse(
            self.hass,
            text,
            after.conversation_id if after else None,
            options.pop("context", None) or Context(user_id=user.id if user else None),
            agent_id=self.agent_id,
            device_id=self.home.simulated.devices[room] if room else options.pop("device_id", None),
            **options,
        )
        commanded = {
            key: device.commands - before[key] for key, device in devices.items() if device.commands > before[key]
        }
        speech = result.response.speech["plain"]["speech"]
        return Answer(speech, result.response, result.conversation_id, result.continue_conversation, commanded)

    def set(self, entity_id, **values):
        """Put a simulated device back to the home file's values, with these changed."""
        self.home.simulated.entities[entity_id].reset(values)

    def reset(self):
        for device in self.home.simulated.entities.values():
            device.reset({})

    def state(self, entity_id, attribute="state"):
        state = self.hass.states.get(entity_id)
        return state.state if attribute == "state" else state.attributes.get(attribute)
