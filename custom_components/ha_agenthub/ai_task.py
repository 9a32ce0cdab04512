"""The AI task entity: text or data from the hub's default model."""

from typing import Any

import probatio
from homeassistant.components import ai_task, conversation
from homeassistant.core import HomeAssistant
from homeassistant.helpers import llm
from homeassistant.helpers.entity import EntityDescription
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .coordinator import AgentHubConfigEntry
from .entity import HubEntity
from .failures import failed, invalid, translated_failures

PARALLEL_UPDATES = 0

_TASK = EntityDescription(key="ai_task", translation_key="ai_task")


async def async_setup_entry(
    hass: HomeAssistant, entry: AgentHubConfigEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    """Add the entity."""
    async_add_entities([AgentHubTask(entry, _TASK)])


class AgentHubTask(HubEntity, ai_task.AITaskEntity):
    """The model gets no tools, so a task changes nothing."""

    _attr_supported_features = ai_task.AITaskEntityFeature.GENERATE_DATA

    async def _async_generate_data(
        self, task: ai_task.GenDataTask, chat_log: conversation.ChatLog
    ) -> ai_task.GenDataTaskResult:
        if task.llm_api:
            raise invalid("no_tools")
        background = "\n".join(one.content for one in chat_log.content if isinstance(one, conversation.SystemContent))
        request: dict[str, Any] = {"instructions": task.instructions, "background": background}
        answer = await (self._data(request, task.structure) if task.structure else self._generate(request))
        chat_log.async_add_assistant_content_without_tools(
            conversation.AssistantContent(agent_id=self.entity_id, content=answer["text"])
        )
        return ai_task.GenDataTaskResult(chat_log.conversation_id, answer["data" if task.structure else "text"])

    async def _data(self, request: dict[str, Any], structure: probatio.Schema) -> dict[str, Any]:
        """A model whose answer does not fit is told why, and asked once more."""
        schema = probatio.to_openapi(structure, custom_serializer=llm.selector_serializer, openapi_version="3.1.0")
        answer = await self._generate(request := request | {"structure": schema})
        if fault := _fault(answer, structure):
            answer = await self._generate(request | {"correction": {"answer": answer["text"], "fault": fault}})
            if fault := _fault(answer, structure):
                raise failed("wrong_structure", reason=fault)
        return answer

    async def _generate(self, request: dict[str, Any]) -> dict[str, Any]:
        with translated_failures():
            return await self.coordinator.client.call("POST", "generate", request)


def _fault(answer: dict[str, Any], structure: probatio.Schema) -> str | None:
    """Both checks are needed: a JSON schema knows no entities or dates, and a selector takes "false" for true."""
    if answer["data"] is None:
        return "it holds no JSON object"
    try:
        structure(answer["data"])
    except probatio.Invalid as error:
        return str(error)
    return None if answer["fits"] else "a value has the wrong type"
