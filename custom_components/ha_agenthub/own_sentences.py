"""The household's own sentences: `custom_sentences`, `conversation: intents:` and sentence triggers.

Home Assistant's built-in agent matches and runs them. It is not exported, so only this module reaches for it.
"""

import logging
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import Any

from homeassistant.components import conversation
from homeassistant.components.conversation.agent_manager import IntentSourceConfig, get_agent_manager
from homeassistant.components.conversation.const import METADATA_CUSTOM_SENTENCE, IntentSource
from homeassistant.components.conversation.default_agent import DefaultAgent
from homeassistant.const import ATTR_DOMAIN, ATTR_SERVICE, EVENT_CALL_SERVICE, MATCH_ALL, SERVICE_RELOAD
from homeassistant.core import CALLBACK_TYPE, Event, HomeAssistant, callback
from homeassistant.helpers.chat_session import CONVERSATION_TIMEOUT
from homeassistant.helpers.script import script_stack_cv
from homeassistant.util import language as language_util

from .client import HubClient
from .const import FILLER_TOOL
from .models import HubError

_LOGGER = logging.getLogger(__name__)


class OwnSentences:
    """Finds out whether a turn is one of the household's own sentences, and has Home Assistant answer it."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._in_configuration = False
        self._folders: set[str] | None = None
        self._reported = False

    @callback
    def async_listen(self) -> list[CALLBACK_TYPE]:
        """Look again whenever Home Assistant does. Returns the functions that stop this."""
        return [
            get_agent_manager(self._hass).subscribe_intents(self._intents_changed),
            self._hass.bus.async_listen(EVENT_CALL_SERVICE, self._reloaded, event_filter=_is_reload),
        ]

    async def async_match(self, user_input: conversation.ConversationInput, chat_log: conversation.ChatLog) -> bool:
        """Tell whether the turn is one of them, with no effects."""
        # A script that passes its own sentence on to this agent must not be started by it again.
        if script_stack_cv.get() or _tried_by_pipeline(chat_log):
            return False
        user_input = self._as_heard(user_input, chat_log)
        try:
            if await self._agent.async_recognize_sentence_trigger(user_input):
                return True
            if not await self._exist(user_input.language):
                return False
            # Of all the sentences that fit, Home Assistant prefers the household's.
            best = await self._agent.async_recognize_intent(user_input, strict_intents_only=True)
        except Exception:
            # A mistake in a sentence file can raise anything, and must not silence the hub.
            if not self._reported:
                _LOGGER.exception("Custom sentences are skipped, because Home Assistant cannot read them")
            self._reported = True
            return False
        return bool(best and best.intent_metadata and best.intent_metadata.get(METADATA_CUSTOM_SENTENCE))

    async def async_answer(
        self, user_input: conversation.ConversationInput, chat_log: conversation.ChatLog
    ) -> conversation.ConversationResult:
        """Run a sentence that matched. The built-in agent writes to the chat log that is open."""
        return await self._agent.async_process(self._as_heard(user_input, chat_log))

    @property
    def _agent(self) -> DefaultAgent:
        agent = get_agent_manager(self._hass).default_agent
        assert agent is not None
        return agent

    def _as_heard(
        self, user_input: conversation.ConversationInput, chat_log: conversation.ChatLog
    ) -> conversation.ConversationInput:
        language = self._hass.config.language if user_input.language in (MATCH_ALL, "auto", "") else user_input.language
        return replace(user_input, language=language, conversation_id=chat_log.conversation_id)

    async def _exist(self, language: str) -> bool:
        """Spare a home that has none the loading and matching of Home Assistant's built-in sentences."""
        if self._in_configuration:
            return True
        if self._folders is None:
            root = Path(self._hass.config.path("custom_sentences"))
            self._folders = await self._hass.async_add_executor_job(_folders_with_sentences, root)
        return bool(self._folders and language_util.matches(language, self._folders))

    @callback
    def _intents_changed(self, sources: dict[IntentSource, IntentSourceConfig]) -> None:
        if IntentSource.CONFIG in sources:
            self._in_configuration = bool(sources[IntentSource.CONFIG].get("intents"))

    @callback
    def _reloaded(self, event: Event) -> None:
        self._folders, self._reported = None, False


class Leave:
    """Asks the hub whether a speaker's profile allows them. While it does not answer, its last word holds."""

    def __init__(self, client: HubClient) -> None:
        self._client = client
        self._for_everyone = True
        self._allowed: dict[tuple[str | None, ...], bool] = {}

    async def async_is_given(self, user_input: conversation.ConversationInput) -> bool:
        speaker = {
            "user_id": user_input.context.user_id or None,
            "device_id": user_input.device_id or None,
            "satellite_id": user_input.satellite_id or None,
        }
        key = tuple(speaker.values())
        with suppress(HubError):
            told = await self._client.leave_for_own_sentences(speaker)
            self._for_everyone = told["for_everyone"]
            self._allowed = {} if self._for_everyone else self._allowed | {key: told["allowed"]}
        return self._for_everyone or self._allowed.get(key, False)


class OpenQuestions:
    """The conversations in which the hub has just asked something."""

    def __init__(self) -> None:
        self._deadlines: dict[str, float] = {}

    def open(self, conversation_id: str) -> None:
        now = monotonic()
        self._deadlines = {key: deadline for key, deadline in self._deadlines.items() if deadline > now}
        self._deadlines[conversation_id] = now + CONVERSATION_TIMEOUT.total_seconds()

    def close(self, conversation_id: str) -> bool:
        """Tell whether a question was open."""
        return self._deadlines.pop(conversation_id, 0) > monotonic()


def _tried_by_pipeline(chat_log: conversation.ChatLog) -> bool:
    """A pipeline that prefers local intents hands over one whose handler found no target, and leaves this trace."""
    before = chat_log.content[-2] if len(chat_log.content) > 1 else None
    return isinstance(before, conversation.ToolResultContent) and before.tool_name != FILLER_TOOL


@callback
def _is_reload(data: Mapping[str, Any]) -> bool:
    return (data[ATTR_DOMAIN], data[ATTR_SERVICE]) == (conversation.DOMAIN, SERVICE_RELOAD)


def _folders_with_sentences(root: Path) -> set[str]:
    return {folder.name for folder in root.glob("*") if any(folder.rglob("*.yaml"))}
