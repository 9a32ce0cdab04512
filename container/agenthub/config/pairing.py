"""How the hub and Home Assistant reach each other: the address, the access token and the API key."""

import secrets
from dataclasses import dataclass, field

from pydantic import SecretStr

from agenthub.config.document import Config, home_address
from agenthub.config.environment import Environment
from agenthub.config.live import LiveConfig, Update
from agenthub.core.errors import ConflictError, InvalidInputError
from agenthub.store.secrets import Secrets

SHORTEST_KEY = 16


@dataclass(frozen=True, slots=True)
class Paired:
    """What holds now, from the variables or else from the config."""

    url: str | None
    token: str | None = field(repr=False)
    api_key: str | None = field(repr=False)


async def read_pairing(config: Config, environment: Environment, stored: Secrets) -> Paired:
    async def secret(variable: SecretStr | None, name: str | None) -> str | None:
        return variable.get_secret_value() if variable else await stored.get(name)

    return Paired(
        environment.ha_url or config.home.url,
        await secret(environment.ha_token, config.home.token_secret),
        await secret(environment.api_key, config.api.key_secret),
    )


def new_key() -> str:
    return secrets.token_urlsafe(32)


def home_update(url: str, token: str | None) -> Update:
    if token is None:
        return Update({"home.url": url})
    return Update({"home.url": url, "home.token_secret": "ha_token"}, {"ha_token": token})


def key_update(key: str) -> Update:
    return Update({"api.key_secret": "api_key"}, {"api_key": key})


@dataclass(frozen=True)
class Pairing:
    """What a variable has settled cannot be changed here: the change would have no effect."""

    live: LiveConfig
    environment: Environment
    stored: Secrets

    async def read(self) -> Paired:
        return await read_pairing(self.live.config, self.environment, self.stored)

    async def candidate(self, url: str | None, token: str | None) -> tuple[str, str]:
        """Tidy an address and a token as they were pasted. A blank one stands for the present one."""
        now = await self.read()
        try:
            url = home_address(url) if url and url.strip() else now.url
        except ValueError as error:
            raise InvalidInputError(f"ha_url: {error}") from error
        if self.environment.supervisor_url and (url != now.url or (token or "").strip()):
            raise ConflictError("ha_url: the add-on reaches Home Assistant through the Supervisor, and in no other way")
        token = (token or "").strip() or now.token
        if not url or not token:
            raise InvalidInputError(f"{'ha_token' if url else 'ha_url'}: none is stored, so it must be given")
        return url, token

    async def set_home(self, url: str | None, token: str | None) -> None:
        now, (url, token) = await self.read(), await self.candidate(url, token)
        if url != now.url:
            self._refuse_if_settled("ha_url")
        if token != now.token:
            self._refuse_if_settled("ha_token")
        await self.live.change(lambda _: home_update(url, None if token == now.token else token))

    async def set_api_key(self, key: str) -> None:
        self._refuse_if_settled("api_key")
        key, admin_token = key.strip(), self.environment.admin_token
        if len(key) < SHORTEST_KEY or not key.isprintable():
            raise InvalidInputError(f"api_key: must be one line of at least {SHORTEST_KEY} characters")
        if admin_token and key == admin_token.get_secret_value():
            raise InvalidInputError("api_key: must differ from the admin token")
        await self.live.change(lambda _: key_update(key))

    async def rotate_api_key(self) -> str:
        await self.set_api_key(key := new_key())
        return key

    def _refuse_if_settled(self, name: str) -> None:
        if getattr(self.environment, name):
            raise ConflictError(f"{name}: AGENTHUB_{name.upper()} sets this. Change or remove that variable.")
