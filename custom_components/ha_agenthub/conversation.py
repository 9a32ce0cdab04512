"""The conversation entity."""

from collections.abc import AsyncGenerator, Iterable
from contextlib import aclosing
from typing import Literal

from homeassistant.components import conversation
from homeassistant.const import MATCH_ALL
from homeassistant.core import HomeAssistant
from homeassistant.helpers import intent, llm
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.util.ulid import ulid_now

from .bridge import speaking
from .const import FILLER_TOOL
from .coordinator import AgentHubConfigEntry
from .entity import device_of
from .messages import message_of
from .models import Filler, HubError, Reply, Turn
from .own_sentences import Leave, OpenQuestions, OwnSentences

PARALLEL_UPDATES = 0

type Delta = conversation.AssistantContentDeltaDict | conversation.ToolResultContentDeltaDict

_ERROR_CODES = {
    "not_understood": intent.IntentResponseErrorCode.NO_INTENT_MATCH,
    "no_target": intent.IntentResponseErrorCode.NO_VALID_TARGETS,
    "failed": intent.IntentResponseErrorCode.FAILED_TO_HANDLE,
}
_NOTHING_DONE = (intent.IntentResponseErrorCode.NO_INTENT_MATCH, intent.IntentResponseErrorCode.NO_VALID_TARGETS)


async def async_setup_entry(
    hass: HomeAssistant, entry: AgentHubConfigEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    """Add the entity."""
    async_add_entities([AgentHubConversation(entry, OwnSentences(hass))])


class AgentHubConversation(conversation.ConversationEntity):
    """Relays turns; Home Assistant does the listening and the speaking."""

    _attr_has_entity_name = True
    _attr_name = None
    _attr_supports_streaming = True
    _attr_supported_features = conversation.ConversationEntityFeature.CONTROL

    def __init__(self, entry: AgentHubConfigEntry, own_sentences: OwnSentences) -> None:
        self._client = entry.runtime_data.client
        self._own_sentences = own_sentences
        self._leave = Leave(self._client)
        self._questions = OpenQuestions()
        self._attr_unique_id = entry.entry_id
        self._attr_device_info = device_of(entry)

    async def async_added_to_hass(self) -> None:
        """Follow changes to the household's own sentences."""
        await super().async_added_to_hass()
        for stop in self._own_sentences.async_listen():
            self.async_on_remove(stop)

    @property
    def supported_languages(self) -> Literal["*"]:
        """The hub decides what it can do in each language."""
        return MATCH_ALL

    async def _async_handle_message(
        self, user_input: conversation.ConversationInput, chat_log: conversation.ChatLog
    ) -> conversation.ConversationResult:
        asked = self._questions.close(chat_log.conversation_id)
        is_own = await self._own_sentences.async_match(user_input, chat_log)
        is_own = is_own and await self._leave.async_is_given(user_input)
        if is_own and not asked:
            return await self._own_sentences.async_answer(user_input, chat_log)
        turn = Turn(
            turn_id=ulid_now(),
            text=user_input.text,
            conversation_id=chat_log.conversation_id,
            language=user_input.language,
            user_id=user_input.context.user_id,
            device_id=user_input.device_id,
            satellite_id=user_input.satellite_id,
            extra_system_prompt=user_input.extra_system_prompt,
            local_only=is_own,
        )
        result = conversation.ConversationResult(
            intent.IntentResponse(language=user_input.language), chat_log.conversation_id
        )
        with speaking(self.hass, turn.turn_id, user_input.context):
            # After a filler only deltas are spoken, and the answer to an own sentence comes as none.
            async with aclosing(self._deltas(turn, result, fillers=not is_own)) as deltas:
                # What may answer the hub's question is the hub's first. Its speech waits, in case it is no answer.
                held = [delta async for delta in deltas] if is_own else None
                if held and result.response.error_code in _NOTHING_DONE:
                    return await self._own_sentences.async_answer(user_input, chat_log)
                stream = _replay(held) if held else deltas
                async for _ in chat_log.async_add_delta_content_stream(self.entity_id, stream):
                    pass
        if result.continue_conversation:
            self._questions.open(chat_log.conversation_id)
        return result

    async def _deltas(
        self, turn: Turn, result: conversation.ConversationResult, *, fillers: bool
    ) -> AsyncGenerator[Delta]:
        """Stream the speech, and fill in the result."""
        yield {"role": "assistant"}
        spoken = ""
        try:
            async with aclosing(self._client.converse(turn)) as pieces:
                async for piece in pieces:
                    if isinstance(piece, Reply):
                        _fill(result, piece)
                    elif isinstance(piece, Filler):
                        for delta in _at_once(piece) if fillers else ():
                            yield delta
                    else:
                        spoken += piece
                        yield {"content": piece}
        except HubError as error:
            # Once speech has begun to stream, only deltas are spoken, so the failure is one too.
            message = (" " if spoken else "") + await message_of(self.hass, error.key, turn.language)
            result.response.async_set_error(intent.IntentResponseErrorCode.UNKNOWN, spoken + message)
            yield {"content": message}


def _at_once(filler: Filler) -> list[Delta]:
    """A pipeline starts to speak a short text only when a tool call follows it, in a delta of its own."""
    call = llm.ToolInput(FILLER_TOOL, {}, external=True)
    return [
        # Without the blank line, a speech engine may wait to see whether the sentence goes on.
        {"role": "assistant", "content": f"{filler.text.strip()}\n\n"},
        {"tool_calls": [call]},
        {"role": "tool_result", "tool_call_id": call.id, "tool_name": FILLER_TOOL, "result": llm.ToolResult(data={})},
        {"role": "assistant"},
    ]


async def _replay[T](items: Iterable[T]) -> AsyncGenerator[T]:
    for item in items:
        yield item


def _fill(result: conversation.ConversationResult, reply: Reply) -> None:
    response = result.response
    result.continue_conversation = reply.voice_followup
    if reply.outcome in _ERROR_CODES:
        response.async_set_error(_ERROR_CODES[reply.outcome], reply.speech)
        return
    response.async_set_speech(reply.speech)
    if reply.outcome == "answered":
        response.response_type = intent.IntentResponseType.QUERY_ANSWER
    for target in reply.targets:
        results = response.success_results if target.success else response.failed_results
        results.append(
            intent.IntentResponseTarget(target.name, intent.IntentResponseTargetType.ENTITY, target.entity_id)
        )
