"""The fixes for the notices about pipelines."""

from typing import Any

import voluptuous as vol
from homeassistant.components import assist_pipeline
from homeassistant.components.repairs import ConfirmRepairFlow, RepairsFlow, RepairsFlowResult
from homeassistant.const import MATCH_ALL
from homeassistant.core import HomeAssistant
from homeassistant.helpers import issue_registry as ir
from homeassistant.helpers import selector

from . import pipelines
from .const import DOMAIN
from .notices import Notice

CONF_PIPELINE = "pipeline"


async def async_create_fix_flow(
    hass: HomeAssistant, issue_id: str, data: dict[str, str | int | float | None] | None
) -> RepairsFlow:
    """Return the flow that mends a notice."""
    assert data
    flow = ChoosePipeline if data["notice"] == Notice.NO_PIPELINE else StopPreferringLocal
    return flow(str(data["entry_id"]))


class ChoosePipeline(RepairsFlow):
    """Makes the hub the conversation agent of one pipeline."""

    def __init__(self, entry_id: str) -> None:
        self._entry_id = entry_id

    async def async_step_init(self, user_input: dict[str, str] | None = None) -> RepairsFlowResult:
        """Start."""
        return await self.async_step_choose()

    async def async_step_choose(self, user_input: dict[str, str] | None = None) -> RepairsFlowResult:
        """Ask which. One that was deleted meanwhile is asked about again."""
        known = {one.id: one for one in assist_pipeline.async_get_pipelines(self.hass)}
        if user_input and (pipeline := known.get(user_input[CONF_PIPELINE])):
            if agent_id := pipelines.agent_of(self.hass, self._entry_id):
                await assist_pipeline.async_update_pipeline(
                    self.hass,
                    pipeline,
                    conversation_engine=agent_id,
                    conversation_language=MATCH_ALL,
                    prefer_local_intents=False,
                )
            return self.async_create_entry(data={})
        options = [selector.SelectOptionDict(value=one.id, label=one.name) for one in known.values()]
        field = vol.Required(CONF_PIPELINE, default=assist_pipeline.async_get_pipeline(self.hass).id)
        schema: Any = vol.Schema({field: selector.SelectSelector({"options": options})})
        issue = ir.async_get(self.hass).async_get_issue(DOMAIN, self.issue_id)
        placeholders = issue.translation_placeholders if issue else None
        return self.async_show_form(step_id="choose", data_schema=schema, description_placeholders=placeholders)


class StopPreferringLocal(ConfirmRepairFlow):
    """Turns the setting off in each pipeline that uses the hub."""

    def __init__(self, entry_id: str) -> None:
        self._entry_id = entry_id

    async def async_step_confirm(self, user_input: dict[str, str] | None = None) -> RepairsFlowResult:
        """Ask first."""
        if user_input is not None:
            for pipeline in pipelines.using(self.hass, pipelines.agent_of(self.hass, self._entry_id)):
                await assist_pipeline.async_update_pipeline(self.hass, pipeline, prefer_local_intents=False)
        return await super().async_step_confirm(user_input)
