"""Fetches the typed client from a running hub, which alone knows its plugins' and MCP servers' actions."""

from http import HTTPStatus

import aiohttp

from agenthub.config.document import origin_of
from agenthub.core.errors import InvalidInputError, SetupError

TIMEOUT_S = 30
_FIRST_WORDS = b"// A client for one HA-AgentHub"
_REFUSALS: dict[int, str] = {
    HTTPStatus.UNAUTHORIZED: "The hub does not know this token. Make one under Settings, Keys.",
    HTTPStatus.FORBIDDEN: "This token lacks the permission script. Make one that has it under Settings, Keys.",
}


async def fetch_client(address: str, token: str) -> bytes:
    try:
        origin = origin_of(address)
    except ValueError as error:
        raise InvalidInputError(f"{address}: must be the hub's address, such as http://localhost:8080") from error
    headers, timeout = {"Authorization": f"Bearer {token}"}, aiohttp.ClientTimeout(TIMEOUT_S)
    try:
        async with aiohttp.request("GET", f"{origin}/api/eval/client", headers=headers, timeout=timeout) as response:
            module = await response.read()
    except (aiohttp.ClientError, TimeoutError, ValueError) as error:
        raise SetupError(f"Cannot reach a hub at {origin}: {str(error) or 'no answer in time'}") from error
    if not module.startswith(_FIRST_WORDS):
        raise SetupError(_REFUSALS.get(response.status, f"{origin} answered {response.status}, but not as a hub does."))
    return module
