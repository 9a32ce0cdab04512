"""The webhook: a sentence in, the reply out. The hub keeps such a turn from everything that is risky."""

import math
from collections import deque
from collections.abc import Mapping
from http import HTTPStatus
from time import monotonic

from aiohttp import hdrs, web
from homeassistant.components import webhook
from homeassistant.const import MATCH_ALL
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError
from homeassistant.util.ulid import ulid_now

from . import cloudhook
from .client import HubClient
from .const import DOMAIN
from .coordinator import AgentHubConfigEntry
from .failures import translated_failures
from .messages import message_of
from .payloads import sentence_in

LARGEST_BODY_BYTES = 8192
MOST_REQUESTS = 30
WINDOW_S = 60

_STATUSES: Mapping[str | None, HTTPStatus] = {
    "hub_busy": HTTPStatus.TOO_MANY_REQUESTS,
    "hub_too_old": HTTPStatus.NOT_IMPLEMENTED,
    "hub_unreachable": HTTPStatus.SERVICE_UNAVAILABLE,
    "home_unreachable": HTTPStatus.SERVICE_UNAVAILABLE,
}


@callback
def async_setup(hass: HomeAssistant, entry: AgentHubConfigEntry, webhook_id: str) -> None:
    """Listen until the entry is unloaded."""
    handler = _Handler(entry.runtime_data.client)
    webhook.async_register(hass, DOMAIN, entry.title, webhook_id, handler.handle, allowed_methods=[hdrs.METH_POST])
    entry.async_on_unload(lambda: webhook.async_unregister(hass, webhook_id))
    cloudhook.async_keep(hass, entry, webhook_id)


class _Handler:
    def __init__(self, client: HubClient) -> None:
        self._client = client
        self._admitted: deque[float] = deque(maxlen=MOST_REQUESTS)

    async def handle(self, hass: HomeAssistant, webhook_id: str, request: web.Request) -> web.Response:
        if wait_s := self._admit():
            response = await _refusal(hass, HTTPStatus.TOO_MANY_REQUESTS, "hub_busy")
            response.headers[hdrs.RETRY_AFTER] = str(wait_s)
            return response
        if len(body := await _read(request)) > LARGEST_BODY_BYTES:
            return await _refusal(hass, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "refused")
        return await self._answer(hass, body, request.headers.get(hdrs.CONTENT_TYPE, ""))

    async def _answer(self, hass: HomeAssistant, body: bytes, content_type: str) -> web.Response:
        sentence: dict[str, str] = {}
        try:
            sentence = sentence_in(body, content_type)
            with translated_failures():
                reply = await self._client.ask_remotely(sentence | {"turn_id": ulid_now()})
        except HomeAssistantError as error:
            key, language = str(error.translation_key), sentence.get("language", MATCH_ALL)
            default = HTTPStatus.BAD_REQUEST if isinstance(error, ServiceValidationError) else HTTPStatus.BAD_GATEWAY
            return await _refusal(hass, _STATUSES.get(key, default), key, language, error.translation_placeholders)
        return web.json_response(reply)

    def _admit(self) -> int:
        """Give the seconds to wait, if any. There is one allowance for all: through the cloud, senders look alike."""
        now = monotonic()
        if len(self._admitted) == MOST_REQUESTS and (wait_s := self._admitted[0] + WINDOW_S - now) > 0:
            return math.ceil(wait_s)
        self._admitted.append(now)
        return 0


async def _read(request: web.Request) -> bytes:
    """Read one byte past the limit at most. What the cloud relays has no length, and no `read` of its own."""
    body, stream = b"", request.content
    while len(body) <= LARGEST_BODY_BYTES and (chunk := await stream.read(LARGEST_BODY_BYTES + 1 - len(body))):
        body += chunk
    return body


async def _refusal(
    hass: HomeAssistant,
    status: HTTPStatus,
    key: str,
    language: str = MATCH_ALL,
    placeholders: Mapping[str, str] | None = None,
) -> web.Response:
    """It has speech too, so that a client which only reads that aloud says what is wrong."""
    speech = (await message_of(hass, key, language)).format_map(placeholders or {})
    return web.json_response({"speech": speech, "error": key}, status=status)
