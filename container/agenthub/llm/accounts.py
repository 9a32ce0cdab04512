"""The household's accounts with model providers: storing them, removing them, and trying one before it is stored."""

import asyncio
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import aiohttp
from pydantic import BaseModel, TypeAdapter, ValidationError

from agenthub.config.document import Config, explain, origin_of
from agenthub.config.environment import Environment
from agenthub.config.live import LiveConfig, Update
from agenthub.config.models import BaseAddress, ModelsConfig, ProviderConfig
from agenthub.config.versions import Edit, Place
from agenthub.core.errors import ConflictError, InvalidInputError, NotFoundError, RejectedError
from agenthub.llm.endpoints import Endpoint, prefix_of
from agenthub.llm.messages import Failure, Message, ModelError, Prompt
from agenthub.llm.providers import Providers

HOSTED = {
    "openrouter": "openai/gpt-oss-120b",
    "groq": "openai/gpt-oss-20b",
    "anthropic": "claude-haiku-4-5",
    "cerebras": "gpt-oss-120b",
    "openai": "gpt-5.4-mini",
}
"""Each with the model that is taken if none is named."""
SELF_HOSTED = ("custom_openai", "ollama")
PROVIDERS = (*HOSTED, *SELF_HOSTED)
OLLAMA_URL = "http://localhost:11434"
LIST_TIMEOUT_S = 5
TRIAL_TIMEOUT_S = 60
"""Ollama loads a model on its first use."""

_ADDRESS = TypeAdapter[str](BaseAddress)
CAUSES = {
    Failure.DENIED: "The provider refused the API key, or its account has no credit.",
    Failure.BUSY: "The provider is busy, or the account's rate limit is spent.",
    Failure.SLOW: "The model did not answer in time.",
    Failure.CUT: "The server did not answer as a model server does. Check the address, which often ends in /v1.",
    Failure.UNREACHABLE: "The provider does not answer. Check its address.",
    Failure.REJECTED: "Unknown model, or a wrong path in the address: the provider turned the request down.",
    Failure.BUDGET: "No model is asked until the daily budget is raised, or the day ends.",
}


@dataclass(frozen=True, kw_only=True)
class Account:
    """As it was typed. What is blank stays as it is stored."""

    provider: str
    api_key: str | None = field(default=None, repr=False)
    url: str | None = None
    headers: Mapping[str, str] | None = field(default=None, repr=False)
    name: str | None = None
    model: str | None = None
    """With or without the provider's prefix."""


@dataclass(frozen=True, slots=True)
class Standing:
    configured: bool
    url: str | None
    name: str | None
    has_key: bool
    header_names: tuple[str, ...]


class _Listed(BaseModel):
    id: str


class _Listing(BaseModel):
    data: list[_Listed] | None


@dataclass(frozen=True)
class Accounts:
    live: LiveConfig
    providers: Providers
    environment: Environment

    async def standings(self) -> dict[str, Standing]:
        models = self.live.config.models
        endpoints = await self.providers.endpoints(models)

        def standing(provider: str) -> Standing:
            one, stored = endpoints.get(prefix_of(provider), Endpoint()), _stored(models, provider)[1]
            return Standing(bool(one.key or one.api_base), one.api_base, stored.name, bool(one.key), (*one.headers,))

        return {provider: standing(provider) for provider in self._known()}

    async def check(self, account: Account) -> None:
        """Raise what `save` would, for a caller that saves several or none."""
        self._refuse_if_settled(account := self._tidy(account))
        await self._endpoint(account)

    async def save(self, account: Account) -> None:
        """A model that is named becomes the default. So does the provider's usual one, if there is no default yet."""
        account, variable = self._tidy(account), self.environment.llm_model
        self._refuse_if_settled(account)
        endpoint, model = await self._endpoint(account), account.model
        if not (model or variable or self.live.config.models.default):
            try:
                model = await _usual_model(account.provider, endpoint)
            except RejectedError:
                model = None
        await self.live.change(lambda config: _saving(replace(account, model=model), config))

    async def remove(self, provider: str) -> None:
        """Also stop using its models, or sentences would still be sent there."""
        provider = self.provider(provider)

        def edit(config: Config) -> Update:
            key, stored = _stored(config.models, provider)
            if key not in config.models.providers:
                raise NotFoundError(f"Nothing is stored for {provider}.")
            changes = {("models", "providers", key): Edit.REMOVE, **dict(_without_models(provider, config))}
            return Update(changes, dict.fromkeys(one for one in stored.secret_names if one.startswith(f"llm.{key}.")))

        await self.live.change(edit)

    async def try_out(self, account: Account) -> str:
        """Ask a model for one word, and give its name. Raise RejectedError with the cause if it does not answer."""
        account = self._tidy(account)
        endpoint, models = await self._endpoint(account), self.live.config.models
        default = self.environment.llm_model or models.default or ""
        in_use = default if prefix_of(default) == prefix_of(account.provider) else None
        model = account.model or in_use or await _usual_model(account.provider, endpoint)
        trial = self.providers.at({prefix_of(account.provider): endpoint}, ModelsConfig(), model)
        try:
            await trial.warm_up()
            deadline = asyncio.get_running_loop().time() + TRIAL_TIMEOUT_S
            messages = (Message("user", "Say OK."),)
            await trial.complete(
                Prompt(messages=messages, max_tokens=64, timeout_s=TRIAL_TIMEOUT_S, deadline=deadline), []
            )
        except ModelError as error:
            tls = error.failure is Failure.UNREACHABLE and re.search(r"\[SSL|SSL\w*Error", str(error))
            cause = "TLS failed. Check http or https, and the certificate." if tls else CAUSES[error.failure]
            raise RejectedError(f"{cause} ({error})") from error
        return model

    def _known(self) -> list[str]:
        others = (key for key in self.live.config.models.providers if key != "ollama_chat")
        return list(dict.fromkeys((*PROVIDERS, *others)))

    def provider(self, typed: str) -> str:
        """Give the id of a provider as it was typed."""
        for provider in (known := self._known()):
            if provider.replace("-", "_") == typed.strip().lower().replace("-", "_"):
                return provider
        raise RejectedError(f"provider: must be one of {', '.join(known)}")

    def _tidy(self, account: Account) -> Account:
        provider = self.provider(account.provider)
        key, url, model = ((one or "").strip() or None for one in (account.api_key, account.url, account.model))
        headers = None if account.headers is None else {k.strip(): v.strip() for k, v in account.headers.items()}
        if key and not (key.isascii() and key.isprintable()):
            raise InvalidInputError("api_key: must be one line of plain characters")
        for name, value in (headers or {}).items():
            if not (re.fullmatch(r"[\w-]+", name, re.ASCII) and value and value.isascii() and value.isprintable()):
                raise InvalidInputError("extra_headers: each needs a plain name, and one line as its value")
        try:
            url = url and _ADDRESS.validate_python(url).removesuffix("/chat/completions")
        except ValidationError as error:
            raise InvalidInputError(f"url: {explain(error)}") from error
        if url and provider == "ollama":
            url = url.removesuffix("/v1").removesuffix("/api")
        if model and prefix_of(model) != prefix_of(provider):
            model = f"{provider}/{model}"
        return replace(account, provider=provider, api_key=key, url=url, headers=headers, model=model)

    async def _endpoint(self, account: Account) -> Endpoint:
        """Lay what was typed over what is stored. Stored secrets are for the stored address."""
        provider = account.provider
        stored = (await self.providers.endpoints(self.live.config.models)).get(prefix_of(provider), Endpoint())
        moved = account.url and (not stored.api_base or origin_of(account.url) != origin_of(stored.api_base))
        if moved and ((stored.key and not account.api_key) or (stored.headers and account.headers is None)):
            raise InvalidInputError("api_key, extra_headers: give the stored ones again, for a new address")
        headers = stored.headers if account.headers is None else account.headers
        endpoint = Endpoint(account.url or stored.api_base, account.api_key or stored.key, headers)
        if provider == "custom_openai" and not endpoint.api_base:
            raise InvalidInputError("url: the server's address is needed")
        if provider in HOSTED and not (endpoint.key or endpoint.api_base):
            raise InvalidInputError(f"api_key: {provider} needs one")
        return endpoint

    def _refuse_if_settled(self, account: Account) -> None:
        given = self.environment
        same = given.llm_model and prefix_of(given.llm_model) == prefix_of(account.provider)
        for name, clash in (
            ("MODEL", given.llm_model and account.model not in (None, given.llm_model)),
            ("API_BASE", same and given.llm_api_base and account.url not in (None, given.llm_api_base)),
            ("API_KEY", same and given.llm_api_key and account.api_key),
        ):
            if clash:
                raise ConflictError(f"AGENTHUB_LLM_{name} sets this. Change or remove that variable.")


def _stored(models: ModelsConfig, provider: str) -> tuple[str, ProviderConfig]:
    found = ((key, one) for key, one in models.providers.items() if prefix_of(key) == prefix_of(provider))
    return next(found, (provider, ProviderConfig()))


def _saving(account: Account, config: Config) -> Update:
    key, stored = _stored(config.models, account.provider)
    url = account.url or stored.api_base or (OLLAMA_URL if account.provider == "ollama" else None)
    fields: dict[str, object] = {"api_base": url, "name": account.name or stored.name}
    secrets: dict[str, str | None] = {}
    if account.api_key:
        fields["key_secret"], secrets[f"llm.{key}.key"] = f"llm.{key}.key", account.api_key
    if account.headers is not None:
        names = fields["header_secrets"] = {header: f"llm.{key}.header.{header}" for header in account.headers}
        secrets |= dict.fromkeys(one for one in stored.header_secrets.values() if one.startswith(f"llm.{key}."))
        secrets |= {names[header]: value for header, value in account.headers.items()}
    default = {"models.default": account.model} if account.model else {}
    return Update({("models", "providers", key): stored.model_dump() | fields, **default}, secrets)


def _without_models(provider: str, config: Config) -> Iterator[tuple[Place, object]]:
    def is_theirs(model: str | None) -> bool:
        return model is not None and prefix_of(model) == prefix_of(provider)

    named: dict[Place, str | None] = {
        "models.default": config.models.default,
        "personality.rewrite.model": config.personality.rewrite.model,
        "cache.validator.model": config.cache.validator.model,
        **{("agents", key, "model"): agent.model for key, agent in config.agents.items()},
        **{("profiles", key, "model"): profile.model for key, profile in config.profiles.items()},
    }
    yield from ((place, None) for place, model in named.items() if is_theirs(model))
    yield "models.fallbacks", [model for model in config.models.fallbacks if not is_theirs(model)]
    if is_theirs(config.embeddings.provider_model):
        yield "embeddings.provider_model", None
        yield "embeddings.source", config.embeddings.source.replace("provider", "off")


async def _usual_model(provider: str, endpoint: Endpoint) -> str:
    """A server of one's own is asked what it has."""
    if provider in HOSTED:
        return f"{provider}/{HOSTED[provider]}"
    if not (base := endpoint.api_base or (OLLAMA_URL if provider == "ollama" else None)):
        raise InvalidInputError("model: name one")
    url = f"{base}/v1/models" if provider == "ollama" else f"{base}/models"
    headers = {**({"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}), **endpoint.headers}
    timeout = aiohttp.ClientTimeout(LIST_TIMEOUT_S)
    try:
        async with aiohttp.request("GET", url, headers=headers, timeout=timeout, allow_redirects=False) as response:
            if response.status in (401, 403):
                raise RejectedError(CAUSES[Failure.DENIED])
            listed = _Listing.model_validate_json(await response.read()).data or []
    except aiohttp.ClientSSLError as error:
        raise RejectedError(f"TLS failed with {base}. Check http or https, and the certificate.") from error
    except (aiohttp.ClientError, TimeoutError) as error:
        raise RejectedError(f"Nothing answers at {base}. Check the address.") from error
    except ValidationError as error:
        raise RejectedError(f"{url} lists no models. Name one, or check the address's path.") from error
    if model := next((one.id for one in listed if "embed" not in one.id.lower()), None):
        return f"{provider}/{model}"
    raise RejectedError(f"The server at {base} has no model to talk with yet. Install one.")
