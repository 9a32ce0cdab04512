"""Automations as a household has them: in configuration.yaml, loaded by a reload."""

import shutil
from dataclasses import dataclass, field
from pathlib import Path

import pytest
import yaml
from homeassistant.core import Context, HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError

from rig.instance import ROOT
from tests.support.hub import eventually
from tests.support.messages import message

DOMAIN = "ha_agenthub"
CONNECTION = "binary_sensor.ha_agenthub_connection"


@dataclass
class Automations:
    hass: HomeAssistant
    _configs: list[dict] = field(default_factory=list)

    async def add(self, config):
        self._configs.append({"id": str(len(self._configs)), **config})
        await self.hass.async_add_executor_job(self._write)
        await self.hass.services.async_call("automation", "reload", blocking=True)
        assert [one.state for one in self.hass.states.async_all("automation")] == ["on"] * len(self._configs)

    async def from_blueprint(self, name, **inputs):
        await self.add({"use_blueprint": {"path": f"{DOMAIN}/{name}.yaml", "input": inputs}})

    async def noting(self, trigger, note, *actions):
        """Add an automation that ends by rendering a template, and give the list to which its values are added."""
        notes, event_type = [], f"note_{len(self._configs)}"
        self.hass.bus.async_listen(event_type, callback(lambda event: notes.append(event.data["note"])))
        noted = {"event": event_type, "event_data": {"note": note}}
        await self.add({"mode": "queued", "triggers": [trigger], "actions": [*actions, noted]})
        return notes

    async def on_event(self, name):
        return await self.noting({"trigger": "event", "event_type": f"{DOMAIN}_{name}"}, "{{ trigger.event.data }}")

    async def on_state(self, entity_id):
        return await self.noting(
            {"trigger": "state", "entity_id": entity_id, "to": None}, "{{ trigger.to_state.state }}"
        )

    async def run(self, action, **data):
        """Have an automation use a service, and give the response as its next step sees it."""
        start = f"start_{len(self._configs)}"
        step = {"action": _named(action), "data": data, "response_variable": "response"}
        responses = await self.noting({"trigger": "event", "event_type": start}, "{{ response }}", step)
        self.hass.bus.async_fire(start)
        await self.hass.async_block_till_done()
        (response,) = responses
        return response

    async def call(self, action, *, user=None, respond=True, **data):
        """Use a service as a dashboard or a user's script does."""
        context = Context(user_id=user.id if user else None)
        return await self.hass.services.async_call(
            *_named(action).split("."), data, blocking=True, context=context, return_response=respond
        )

    async def refused(self, action, *, invalid=True, **options):
        """Give the key and the English text of the error that a call raises."""
        with pytest.raises(HomeAssistantError) as raised:
            await self.call(action, **options)
        error = raised.value
        assert (isinstance(error, ServiceValidationError), error.translation_domain) == (invalid, DOMAIN), error
        return error.translation_key, message(error.translation_key).format(**error.translation_placeholders)

    async def until(self, entity_id, state):
        await eventually(lambda: self.hass.states.is_state(entity_id, state))

    def _write(self):
        folder = Path(self.hass.config.config_dir)
        shutil.copytree(ROOT / "blueprints", folder / "blueprints", dirs_exist_ok=True)
        (folder / "configuration.yaml").write_text(yaml.safe_dump({"automation": self._configs}), encoding="utf-8")


def _named(action):
    return action if "." in action else f"{DOMAIN}.{action}"
