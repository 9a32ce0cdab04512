"""Where each provider is, and what opens it."""

import logging
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from ipaddress import ip_address
from urllib.parse import urlsplit

from agenthub.config.environment import Environment
from agenthub.config.models import ModelsConfig
from agenthub.config.policies import HeaderMutation
from agenthub.store.secrets import Secrets

_LOGGER = logging.getLogger(__name__)

_HOME_NETWORKS = (".local", ".lan", ".home", ".home.arpa", ".internal", ".localhost", ".localdomain")


@dataclass(frozen=True, slots=True)
class Endpoint:
    api_base: str | None = None
    key: str | None = field(default=None, repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)

    @property
    def secrets(self) -> list[str]:
        return [secret for secret in (self.key, *self.headers.values()) if secret]


def prefix_of(model: str) -> str:
    """Name the provider. Ollama's two prefixes are one: only its chat API has tool calls."""
    prefix = model.partition("/")[0]
    return "ollama_chat" if prefix == "ollama" else prefix


def is_in_the_house(model: str, endpoints: Mapping[str, Endpoint]) -> bool:
    """Judge by its server's address. Ollama passes models whose tag ends in "cloud" on to its own service."""
    prefix = prefix_of(model)
    address = endpoints.get(prefix, Endpoint()).api_base
    if prefix == "ollama_chat":
        address = address or os.environ.get("OLLAMA_API_BASE") or "http://localhost"
    if not (host := urlsplit(address or "").hostname) or model.lower().endswith((":cloud", "-cloud")):
        return False
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(_HOME_NETWORKS)


def mutated(headers: Mapping[str, str], policy: HeaderMutation) -> dict[str, str]:
    """Give the headers after a policy, with their names in lower case."""
    result = {name.lower(): value for name, value in headers.items()}
    for name in policy.delete:
        result.pop(name.lower(), None)
    result |= {name.lower(): value for name, value in policy.update.items()}
    for name, value in policy.add.items():
        result[name.lower()] = ", ".join(filter(None, (result.get(name.lower()), value)))
    return result


async def read_endpoints(config: ModelsConfig, environment: Environment, secrets: Secrets) -> dict[str, Endpoint]:
    """Return the endpoints by prefix."""

    async def reveal(name: str) -> str | None:
        if (secret := await secrets.get(name)) is None:
            _LOGGER.warning("No secret is named %s. Store it with `agenthub secret %s`.", name, name)
        return secret

    endpoints = {
        prefix_of(prefix): Endpoint(
            provider.api_base,
            await reveal(provider.key_secret) if provider.key_secret else None,
            {header: value for header, name in provider.header_secrets.items() if (value := await reveal(name))},
        )
        for prefix, provider in config.providers.items()
    }
    api_base, key = environment.llm_api_base, environment.llm_api_key
    if environment.llm_model:
        prefix = prefix_of(environment.llm_model)
        endpoint = endpoints.get(prefix, Endpoint())
        if api_base and api_base != endpoint.api_base:
            # The stored secrets are for the stored address.
            endpoint = Endpoint(api_base)
        endpoints[prefix] = replace(endpoint, key=key.get_secret_value()) if key else endpoint
    elif api_base or key:
        _LOGGER.warning("AGENTHUB_LLM_API_BASE and AGENTHUB_LLM_API_KEY are ignored without AGENTHUB_LLM_MODEL.")
    return endpoints
