"""The connection to Home Assistant, and the API key."""

from typing import Literal

from agenthub.api.admin.wire import Body, Done, View, admin
from agenthub.api.catalogue import Route
from agenthub.config.pairing import Pairing
from agenthub.core.errors import ConflictError, HomeUnreachableError, InvalidInputError
from agenthub.home.connection import connect


class HomeConnection(View):
    ha_url: str | None
    token_configured: bool


class HomeLogin(Body):
    echoed = ("token_configured",)
    ha_url: str | None = None
    ha_token: str | None = None


class Failed(View):
    """A test that ran, and found a fault."""

    status: Literal["error"] = "error"
    detail: str


class KeyState(View):
    configured: bool


class OwnKey(Body):
    api_key: str


class NewKey(Done):
    api_key: str


def pairing_routes(pairing: Pairing) -> list[Route]:
    async def get_connection() -> HomeConnection:
        """Where Home Assistant is. The token is never given."""
        paired = await pairing.read()
        return HomeConnection(ha_url=paired.url, token_configured=bool(paired.token))

    async def put_connection(body: HomeLogin) -> Done:
        """Store an address and a token, and connect with them. A blank one stays as it is."""
        await pairing.set_home(body.ha_url, body.ha_token)
        return Done()

    async def test_connection(body: HomeLogin | None = None) -> Done | Failed:
        """Log in with an address and a token, and store nothing."""
        body = body or HomeLogin()
        try:
            async with connect(*await pairing.candidate(body.ha_url, body.ha_token)):
                return Done()
        except (HomeUnreachableError, InvalidInputError) as error:
            return Failed(detail=str(error))

    async def get_key() -> KeyState:
        """Whether there is an API key."""
        return KeyState(configured=bool((await pairing.read()).api_key))

    async def create_key(body: OwnKey | None = None) -> NewKey | Done:
        """Make the first API key and give it this once, or take the one that is sent."""
        if (await get_key()).configured:
            raise ConflictError("There is an API key already. Rotate it, or replace it with PUT.")
        return await (put_key(body) if body else rotate_key())

    async def put_key(body: OwnKey) -> Done:
        """Replace the API key. Sockets that use the old one are closed."""
        await pairing.set_api_key(body.api_key)
        return Done()

    async def rotate_key() -> NewKey:
        """Replace the API key with a new one, and give it this once."""
        return NewKey(api_key=await pairing.rotate_api_key())

    return [
        admin("GET", "/ha-connection", get_connection),
        admin("PUT", "/ha-connection", put_connection),
        admin("POST", "/ha-connection/test", test_connection),
        admin("GET", "/container-api-key", get_key),
        admin("POST", "/container-api-key", create_key),
        admin("PUT", "/container-api-key", put_key),
        admin("POST", "/container-api-key/rotate", rotate_key),
    ]
